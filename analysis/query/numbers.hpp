#pragma once

#include <cstdint>
#include <vector>

#include "analysis/query/context.hpp"

namespace jfr::query {

// The sum and the extremes of some numbers. Whole numbers stay exact.
class Totals {
 public:
  void add(const Datum& number) {
    if (number.kind() == Datum::Kind::integer) {
      whole_ += number.integer();
    } else {
      real_ += number.number();
      has_reals_ = true;
    }
    if (count_++ == 0) {
      min_ = max_ = number;
    } else {
      widen(number, number);
    }
  }
  void merge(const Totals& other);

  std::uint64_t count() const { return count_; }
  Datum sum() const;
  // These are null without numbers.
  Datum min() const { return min_; }
  Datum max() const { return max_; }
  Datum average() const;

 private:
  static bool less(const Datum& left, const Datum& right) {
    const bool whole = left.kind() == Datum::Kind::integer && right.kind() == Datum::Kind::integer;
    return whole ? left.integer() < right.integer() : left.number() < right.number();
  }
  void widen(const Datum& low, const Datum& high) {
    if (less(low, min_)) min_ = low;
    if (less(max_, high)) max_ = high;
  }

  jfrpath::Integer whole_ = 0;
  double real_ = 0;
  std::uint64_t count_ = 0;
  bool has_reals_ = false;
  Datum min_;
  Datum max_;
};

// The standard deviation of a population, by Welford's and Chan's updates, which lose no digits to a large mean.
class Spread {
 public:
  void add(long double number) { merge({1, number}); }
  void merge(const Spread& other);
  double deviation() const;

  Spread() = default;

 private:
  Spread(long double count, long double mean) : count_(count), mean_(mean) {}

  long double count_ = 0;
  long double mean_ = 0;
  long double squares_ = 0;
};

// Every number, for exact quantiles.
class Sample {
 public:
  void add(const Datum& number);
  void merge(Sample& other);
  // By nearest rank, and of the same kind as `like`. There must be a number.
  Datum quantile(double fraction, const Datum& like);

 private:
  std::vector<std::int64_t> longs_;
  std::vector<long double> others_;
};

// Exact for any long, signed or not.
inline long double widened(const Datum& number) {
  if (number.kind() == Datum::Kind::real) return number.number();
  const auto narrow = static_cast<std::int64_t>(number.integer());
  return narrow == number.integer() ? static_cast<long double>(narrow) : static_cast<long double>(number.integer());
}

}  // namespace jfr::query
