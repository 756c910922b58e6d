#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/query/arguments.hpp"

namespace jfr::query {

// A strict order over all scalars, in which null comes last whichever way the rest go.
inline bool sorts_before(const Datum& left, const Datum& right, bool ascending) {
  if (left.kind() == Datum::Kind::integer && right.kind() == Datum::Kind::integer)
    return ascending ? left.integer() < right.integer() : right.integer() < left.integer();
  if (left.is_null() || right.is_null()) return !left.is_null();
  const bool numbers = left.is_number() && right.is_number();
  if (left.kind() != right.kind() && !numbers) return left.kind() < right.kind();
  const std::partial_ordering order = numbers ? left.number() <=> right.number() : compare(left, right);
  return ascending ? order < 0 : order > 0;
}

struct Aggregate;

// What one or more aggregates must remember of one expression's values, for each group. Null values never reach it.
class Accumulator {
 public:
  virtual ~Accumulator() = default;

  virtual void resize(std::size_t groups) = 0;
  // `time` is the row's start, if the accumulator asks for it and the row has one.
  virtual void add(std::uint32_t group, const Datum& value, std::int64_t time, RowContext& context) = 0;
  // As a Collector's. `groups` has the number here of each of the part's.
  virtual void merge(Accumulator& part, std::span<const std::uint32_t> groups, RowContext& context) = 0;
  virtual Datum result(std::uint32_t group, const Aggregate& aggregate) = 0;
};

struct AggregateFunction {
  enum class Takes : std::uint8_t { numbers, anything, anything_in_time };
  enum class Gives : std::uint8_t { number, one_of_them, names };

  std::string_view name;
  std::unique_ptr<Accumulator> (*make)();  // Functions with the same one share it.
  Takes takes;
  Gives gives;
};

// A column of a group's row.
struct Aggregate {
  std::string column;
  const AggregateFunction* function = nullptr;
  std::optional<Expression> value;  // Without one, rows are counted.
  double fraction = 0;              // Of a quantile.
};

// By a name such as `sum` or `p99`, with that as its column and without a value. Nothing if there is no such aggregate.
std::optional<Aggregate> aggregate_called(std::string_view name);
Aggregate quantile_aggregate(double fraction);
// For completion.
std::vector<std::string> aggregate_names();

}  // namespace jfr::query
