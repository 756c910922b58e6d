#include "analysis/query/numbers.hpp"

#include <cmath>

namespace jfr::query {
namespace {

template <class Number>
Number at_rank(std::vector<Number>& numbers, double fraction) {
  // 0.07 is a little more than 7/100 in binary, and must still give the 7th of 100.
  const double rank = std::ceil(fraction * static_cast<double>(numbers.size()) * (1 - 1e-14));
  const auto place = numbers.begin() + std::max<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(rank) - 1, 0);
  std::nth_element(numbers.begin(), place, numbers.end());
  return *place;
}

}  // namespace

void Totals::merge(const Totals& other) {
  if (other.count_ == 0) return;
  if (count_ == 0) min_ = max_ = other.min_;
  widen(other.min_, other.max_);
  whole_ += other.whole_;
  real_ += other.real_;
  count_ += other.count_;
  has_reals_ |= other.has_reals_;
}

Datum Totals::sum() const {
  const Unit unit = min_.unit() == Unit::timestamp ? Unit::none : min_.unit();
  return has_reals_ ? Datum::real(real_ + static_cast<double>(whole_), unit) : Datum::integer(whole_, unit);
}

Datum Totals::average() const {
  if (count_ == 0) return {};
  if (min_.unit() == Unit::timestamp && !has_reals_) return Datum::integer(whole_ / count_, Unit::timestamp);
  return Datum::real(static_cast<double>((static_cast<long double>(whole_) + real_) / count_), min_.unit());
}

void Spread::merge(const Spread& other) {
  if (other.count_ == 0) return;
  const long double difference = other.mean_ - mean_;
  const long double share = other.count_ / (count_ + other.count_);
  squares_ += other.squares_ + difference * difference * count_ * share;
  mean_ += difference * share;
  count_ += other.count_;
}

double Spread::deviation() const { return static_cast<double>(std::sqrt(squares_ / count_)); }

void Sample::add(const Datum& number) {
  if (number.kind() == Datum::Kind::integer && static_cast<std::int64_t>(number.integer()) == number.integer()) {
    longs_.push_back(static_cast<std::int64_t>(number.integer()));
  } else {
    others_.push_back(widened(number));
  }
}

void Sample::merge(Sample& other) {
  longs_.insert(longs_.end(), other.longs_.begin(), other.longs_.end());
  others_.insert(others_.end(), other.others_.begin(), other.others_.end());
}

Datum Sample::quantile(double fraction, const Datum& like) {
  if (others_.empty()) return Datum::integer(at_rank(longs_, fraction), like.unit());
  others_.insert(others_.end(), longs_.begin(), longs_.end());
  longs_.clear();
  const long double number = at_rank(others_, fraction);
  if (like.kind() == Datum::Kind::integer && number == std::floor(number) && std::abs(number) < 0x1p100L) {
    return Datum::integer(static_cast<jfrpath::Integer>(number), like.unit());
  }
  return Datum::real(static_cast<double>(number), like.unit(), like.is_single_precision());
}

}  // namespace jfr::query
