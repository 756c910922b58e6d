#include "analysis/query/aggregates.hpp"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <array>
#include <cmath>
#include <deque>
#include <set>

#include "analysis/query/key_table.hpp"
#include "filters/jfrpath/label.hpp"

namespace jfr::query {
namespace {

using jfrpath::Integer;

// An accumulator with a State for each group. `Self` adds to a state, merges two and reads one.
template <class Self, class State>
class ForEachGroup : public Accumulator {
 public:
  void resize(std::size_t groups) final { states_.resize(groups); }

  void add(std::uint32_t group, const Datum& value, std::int64_t time, RowContext& context) final {
    self().add_to(states_[group], value, time, context);
  }

  void merge(Accumulator& part, std::span<const std::uint32_t> groups, RowContext& context) final {
    std::deque<State>& theirs = static_cast<ForEachGroup&>(part).states_;
    for (std::size_t at = 0; at < groups.size(); ++at) self().merge_into(states_[groups[at]], theirs[at], context);
  }

  Datum result(std::uint32_t group, const Aggregate& aggregate) final { return self().read(states_[group], aggregate); }

 private:
  friend Self;
  ForEachGroup() = default;

  Self& self() { return static_cast<Self&>(*this); }

  std::deque<State> states_;  // It grows without a copy.
};

struct Counts : ForEachGroup<Counts, std::uint64_t> {
  static void add_to(std::uint64_t& count, const auto&... /*value*/) { ++count; }
  static void merge_into(std::uint64_t& count, std::uint64_t more, RowContext& /*context*/) { count += more; }
  static Datum read(std::uint64_t count, const Aggregate& /*aggregate*/) { return Datum::integer(count); }
};

// Whole numbers stay exact.
struct Sum {
  Integer whole = 0;
  double real = 0;
  std::uint64_t count : 48 = 0;
  Unit unit : 8 = Unit::none;
  bool has_reals : 1 = false;
};

struct Sums : ForEachGroup<Sums, Sum> {
  static void add_to(Sum& sum, const Datum& number, const auto&... /*time*/) {
    if (number.kind() == Datum::Kind::integer) {
      sum.whole += number.integer();
    } else {
      sum.real += number.number();
      sum.has_reals = true;
    }
    if (sum.unit == Unit::none) sum.unit = number.unit();
    ++sum.count;
  }

  static void merge_into(Sum& sum, const Sum& more, RowContext& /*context*/) {
    sum.whole += more.whole;
    sum.real += more.real;
    sum.count += more.count;
    sum.has_reals |= more.has_reals;
    if (sum.unit == Unit::none) sum.unit = more.unit;
  }

  static Datum read(const Sum& sum, const Aggregate& aggregate) {
    if (aggregate.function->name == "sum") {
      const Unit unit = sum.unit == Unit::timestamp ? Unit::none : sum.unit;
      return sum.has_reals ? Datum::real(sum.real + static_cast<double>(sum.whole), unit)
                           : Datum::integer(sum.whole, unit);
    }
    if (aggregate.function->name != "avg") return Datum::integer(sum.count);
    if (sum.count == 0) return {};
    if (sum.unit == Unit::timestamp && !sum.has_reals) return Datum::integer(sum.whole / sum.count, Unit::timestamp);
    return Datum::real(static_cast<double>((static_cast<long double>(sum.whole) + sum.real) / sum.count), sum.unit);
  }
};

// Exact for any long, signed or not.
long double widened(const Datum& number) {
  if (number.kind() == Datum::Kind::real) return number.number();
  const auto narrow = static_cast<std::int64_t>(number.integer());
  return narrow == number.integer() ? static_cast<long double>(narrow) : static_cast<long double>(number.integer());
}

struct Spread {
  long double mean = 0;
  long double squares = 0;
  double count = 0;
  Unit unit = Unit::none;
};

// The standard deviation of a population, by Welford's and Chan's updates, which lose no digits to a large mean.
struct Spreads : ForEachGroup<Spreads, Spread> {
  static void add_to(Spread& spread, const Datum& number, std::int64_t /*time*/, RowContext& context) {
    merge_into(spread, {widened(number), 0, 1, number.unit()}, context);
  }

  static void merge_into(Spread& spread, const Spread& more, RowContext& /*context*/) {
    if (more.count == 0) return;
    const long double difference = more.mean - spread.mean;
    const long double share = static_cast<long double>(more.count) / (spread.count + more.count);
    spread.squares += more.squares + difference * difference * spread.count * share;
    spread.mean += difference * share;
    spread.count += more.count;
    if (spread.unit == Unit::none) spread.unit = more.unit;
  }

  static Datum read(const Spread& spread, const Aggregate& /*aggregate*/) {
    if (spread.count == 0) return {};
    return Datum::real(static_cast<double>(std::sqrt(spread.squares / spread.count)),
                       spread.unit == Unit::timestamp ? Unit::timespan : spread.unit);
  }
};

// Every number, for exact quantiles.
struct Numbers {
  std::vector<std::int64_t> longs;
  std::unique_ptr<std::vector<long double>> others;
  Unit unit = Unit::none;
  bool has_reals = false;
  bool has_doubles = false;

  std::vector<long double>& wide() {
    return *(others ? others : others = std::make_unique<std::vector<long double>>());
  }
};

struct Quantiles : ForEachGroup<Quantiles, Numbers> {
  static void add_to(Numbers& numbers, const Datum& number, const auto&... /*time*/) {
    if (numbers.unit == Unit::none) numbers.unit = number.unit();
    const bool whole = number.kind() == Datum::Kind::integer;
    if (whole && static_cast<std::int64_t>(number.integer()) == number.integer())
      return numbers.longs.push_back(static_cast<std::int64_t>(number.integer()));
    numbers.wide().push_back(widened(number));
    numbers.has_reals |= !whole;
    numbers.has_doubles |= !whole && !number.is_single_precision();
  }

  static void merge_into(Numbers& numbers, Numbers& more, RowContext& /*context*/) {
    numbers.longs.insert(numbers.longs.end(), more.longs.begin(), more.longs.end());
    if (more.others) std::ranges::copy(*more.others, std::back_inserter(numbers.wide()));
    if (numbers.unit == Unit::none) numbers.unit = more.unit;
    numbers.has_reals |= more.has_reals;
    numbers.has_doubles |= more.has_doubles;
  }

  static Datum read(Numbers& numbers, const Aggregate& aggregate) {
    if (aggregate.function->name != "percentile") return at_fraction(numbers, aggregate.fraction);
    // Between the two numbers around the rank (n + 1) * fraction.
    const auto count = static_cast<double>(numbers.longs.size() + (numbers.others ? numbers.others->size() : 0));
    if (count == 0) return {};
    const double rank = std::clamp((count + 1) * aggregate.fraction, 1.0, count);
    const Datum below = at_fraction(numbers, std::floor(rank) / count);
    const double step =
        (at_fraction(numbers, std::ceil(rank) / count).number() - below.number()) * (rank - std::floor(rank));
    if ((numbers.unit == Unit::timestamp || numbers.unit == Unit::timespan) && !numbers.has_reals)
      return Datum::integer(below.integer() + static_cast<Integer>(step), numbers.unit);
    return step == 0 ? below : Datum::real(below.number() + step, numbers.unit);
  }

  static Datum at_fraction(Numbers& numbers, double fraction) {
    if (!numbers.others)
      return numbers.longs.empty() ? Datum() : Datum::integer(at_rank(numbers.longs, fraction), numbers.unit);
    numbers.has_doubles |= !numbers.longs.empty();
    std::ranges::copy(std::exchange(numbers.longs, {}), std::back_inserter(*numbers.others));
    const long double number = at_rank(*numbers.others, fraction);
    return numbers.has_reals ? Datum::real(static_cast<double>(number), numbers.unit, !numbers.has_doubles)
                             : Datum::integer(static_cast<Integer>(number), numbers.unit);
  }

  template <class Number>
  static Number at_rank(std::vector<Number>& numbers, double fraction) {
    // 0.07 is a little more than 7/100 in binary, and must still give the 7th of 100.
    const double rank = std::ceil(fraction * static_cast<double>(numbers.size()) * (1 - 1e-14));
    const auto place = numbers.begin() + std::max<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(rank) - 1, 0);
    std::nth_element(numbers.begin(), place, numbers.end());
    return *place;
  }
};

// Structs go by their names.
template <bool least>
struct Extremes : ForEachGroup<Extremes<least>, Datum> {
  void add_to(Datum& best, const Datum& value, std::int64_t /*time*/, RowContext& context) {
    if (beats(value, best, context)) best = value.is_number() ? value : RowContext::hold(value, arena);
  }
  void merge_into(Datum& best, const Datum& value, RowContext& context) {
    context.arena().clear();
    if (beats(value, best, context)) best = context.detach(value, arena);
  }
  static Datum read(const Datum& best, const Aggregate& /*aggregate*/) { return best; }

  static bool beats(const Datum& value, const Datum& best, RowContext& context) {
    return sorts_before(as_scalar(value, context.arena()), as_scalar(best, context.arena()), least);
  }

  Arena arena;
};

struct Timed {
  Datum value;
  std::int64_t time = 0;
};

// Among rows with the same time, or none, their order decides.
template <bool first>
struct Ends : ForEachGroup<Ends<first>, Timed> {
  void add_to(Timed& end, const Datum& value, std::int64_t time, RowContext& /*context*/) {
    if (replaces(end, time)) end = {RowContext::hold(value, arena), time};
  }
  void merge_into(Timed& end, const Timed& other, RowContext& context) {
    if (!other.value.is_null() && replaces(end, other.time)) end = {context.detach(other.value, arena), other.time};
  }
  static Datum read(const Timed& end, const Aggregate& /*aggregate*/) { return end.value; }

  static bool replaces(const Timed& end, std::int64_t time) {
    return end.value.is_null() || (time < end.time) == first;
  }

  Arena arena;
};

// The names of the distinct values, in order.
struct NameSets : ForEachGroup<NameSets, std::set<std::string>> {
  static void add_to(std::set<std::string>& names, const Datum& value, std::int64_t /*time*/, RowContext& context) {
    names.emplace(display_name(value, context.arena()));
  }
  static void merge_into(std::set<std::string>& names, std::set<std::string>& more, RowContext& /*context*/) {
    names.merge(more);
  }
  Datum read(const std::set<std::string>& names, const Aggregate& /*aggregate*/) {
    const std::span<Datum> items = arena.array<Datum>(names.size());
    std::ranges::transform(names, items.begin(), [](const std::string& name) { return Datum::text(name); });
    return Datum::list(items);
  }

  Arena arena;
};

class DistinctCounts : public Accumulator {
  void resize(std::size_t groups) override { counts_.resize(groups); }

  void add(std::uint32_t group, const Datum& value, std::int64_t /*time*/, RowContext& context) override {
    note(group, values_.add_local(value, context));
  }

  void merge(Accumulator& part, std::span<const std::uint32_t> groups, RowContext& context) override {
    const auto& other = static_cast<DistinctCounts&>(part);
    const std::vector<std::uint32_t> numbers = values_.merge(other.values_, context);
    for (const auto& [group, value] : other.seen_) note(groups[group], numbers[value]);
  }

  Datum result(std::uint32_t group, const Aggregate& /*aggregate*/) override { return Datum::integer(counts_[group]); }

  void note(std::uint32_t group, std::uint32_t value) { counts_[group] += seen_.insert({group, value}).second ? 1 : 0; }

  KeyTable values_;
  absl::flat_hash_set<std::pair<std::uint32_t, std::uint32_t>> seen_;
  std::vector<std::uint32_t> counts_;
};

template <class Made>
std::unique_ptr<Accumulator> make() {
  return std::make_unique<Made>();
}

using enum AggregateFunction::Takes;
using enum AggregateFunction::Gives;

constexpr auto functions = std::to_array<AggregateFunction>({
    {"quantile", make<Quantiles>, numbers, number},
    {"percentile", make<Quantiles>, numbers, number},
    {"count", make<Counts>, anything, number},
    {"countNumbers", make<Sums>, numbers, number},
    {"sum", make<Sums>, numbers, number},
    {"avg", make<Sums>, numbers, number},
    {"stddev", make<Spreads>, numbers, number},
    {"min", make<Extremes<true>>, anything, one_of_them},
    {"max", make<Extremes<false>>, anything, one_of_them},
    {"first", make<Ends<true>>, anything_in_time, one_of_them},
    {"last", make<Ends<false>>, anything_in_time, one_of_them},
    {"distinct", make<DistinctCounts>, anything, number},
    {"set", make<NameSets>, anything, names},
    {"countDistinct", make<DistinctCounts>, anything, number},
});

// p50 is 0.5, p100 is 1, and p999 is 0.999.
std::optional<double> fraction_named(std::string_view name) {
  if (name == "median") return 0.5;
  if (name.size() < 2 || name.size() > 7 || name[0] != 'p' || name.find_first_not_of("0123456789", 1) != name.npos)
    return std::nullopt;
  const double digits = std::stod(std::string(name.substr(1)));
  return digits / (digits <= 100 ? 100 : std::pow(10, name.size() - 1));
}

}  // namespace

std::optional<Aggregate> aggregate_called(std::string_view name) {
  if (const auto fraction = fraction_named(name)) return Aggregate{std::string(name), functions.data(), {}, *fraction};
  const auto* found = std::ranges::find(functions, name, &AggregateFunction::name);
  return found == functions.end() ? std::nullopt : std::optional(Aggregate{std::string(name), found});
}

Aggregate quantile_aggregate(double fraction) {
  return {fmt::format("p{:.10g}", fraction * 100), functions.data(), {}, fraction};
}

std::vector<std::string> aggregate_names() {
  return {"count", "sum", "avg", "min", "max", "stddev", "median", "p90", "p99", "first", "last", "distinct", "set"};
}

}  // namespace jfr::query
