#include "analysis/diff/comparison.hpp"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace jfr::diff {
namespace {

using tables::Cell;

struct Topic {
  std::string_view name;
  Spending Run::* spending;
  Unit unit;
  double least_fraction;  // Runs of one program differ by as much for reasons other than sampling.
  double least_amount;    // Over the shorter run.
  bool is_sampled;
  bool can_fail;
};

constexpr Topic topics[] = {
    {"cpu", &Run::cpu, Unit::timespan, 0.1, 50e6, true, true},
    {"allocation", &Run::allocation, Unit::bytes, 0.1, 4 << 20, true, true},
    {"lock waits", &Run::lock_waits, Unit::timespan, 0.2, 20e6, false, true},
    {"gc pauses", &Run::gc_pauses, Unit::timespan, 0.2, 20e6, false, true},
    {"exceptions", &Run::exceptions, Unit::none, 0.1, 10, true, false},
};

// A part's change must be this much of the larger total.
constexpr double least_share = 0.02;

struct Finding {
  std::string name;
  Cell before;
  Cell after;
  double size = 0;
};

bool differ_by(double before, double after, double fraction) {
  return std::abs(after - before) > fraction * std::min(before, after);
}

// Welch's test, made stricter for few events.
bool means_differ(const Amount& before, const Amount& after, double deviations) {
  const double fewest = std::min(before.events, after.events);
  if (fewest < 3) return false;
  const auto variance_of_mean = [](const Amount& amount) {
    return std::max(0.0, amount.squares - amount.sum * amount.sum / amount.events) /
           (amount.events * (amount.events - 1));
  };
  const double difference = std::abs(after.sum / after.events - before.sum / before.events);
  return difference >
         deviations * (1 + 4 / (fewest - 1)) * std::sqrt(variance_of_mean(before) + variance_of_mean(after));
}

// The quantiles between which the true one lies, by the chance of its rank.
std::pair<double, double> bounds_of(const Latency& latency, double fraction) {
  const double margin = deviations_of_total * std::sqrt(fraction * (1 - fraction) / latency.events);
  const auto* low = std::ranges::upper_bound(latency_fractions, std::max(0.0, fraction - margin)) - 1;
  const auto* high = std::ranges::lower_bound(latency_fractions, std::min(1.0, fraction + margin));
  return {latency.quantiles[low - latency_fractions], latency.quantiles[high - latency_fractions]};
}

struct Quantile {
  double of(const Latency* latency) const {
    return latency == nullptr ? 0
                              : latency->quantiles[std::ranges::find(latency_fractions, fraction) - latency_fractions];
  }

  std::string_view name;
  double fraction;
  double least_events;
  double least_fraction;
  double least_nanos;
};

// A tail needs some events in it, and moves more with whatever else the machine does.
constexpr Quantile quantiles[] = {{"median", 0.5, 5, 0.25, 0.1e6}, {"p99", 0.99, 300, 1, 5e6}};

// One may be null.
bool latencies_differ(const Latency* before, const Latency* after, const Quantile& quantile) {
  if (before == nullptr || after == nullptr) {
    const Latency* only = before != nullptr ? before : after;
    return only != nullptr && quantile.fraction == 0.5 && only->events >= 2 * quantile.least_events;
  }
  const auto [before_low, before_high] = bounds_of(*before, quantile.fraction);
  const auto [after_low, after_high] = bounds_of(*after, quantile.fraction);
  return std::min(before->events, after->events) >= quantile.least_events &&
         (before_high < after_low || after_high < before_low) &&
         differ_by(quantile.of(before), quantile.of(after), quantile.least_fraction) &&
         std::abs(quantile.of(after) - quantile.of(before)) >= quantile.least_nanos;
}

template <class Map>
std::set<std::string> keys_of_both(const Map& left, const Map& right) {
  std::set<std::string> keys;
  for (const Map* map : {&left, &right}) {
    for (const auto& [key, value] : *map) keys.insert(key);
  }
  return keys;
}

template <class Map>
const typename Map::mapped_type* find_in(const Map& map, const std::string& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

class Comparer {
 public:
  Comparer(const Run& before, const Run& after, const Options& options)
      : before_(before),
        after_(after),
        options_(options),
        per_before_(options.per_second ? before.seconds : 1),
        per_after_(options.per_second ? after.seconds : 1) {}

  Comparison run() {
    for (const Topic& topic : topics) compare_spending(topic);
    result_.can_judge = has_events_ && !is_one_sided_;
    compare_latencies();
    compare_settings("flags", before_.flags, after_.flags);
    compare_settings("properties", before_.properties, after_.properties);
    return std::move(result_);
  }

 private:
  bool is_beyond_noise(const Topic& topic, const Amount& before, const Amount& after, double deviations) const {
    const double change = std::abs(after.sum / per_after_ - before.sum / per_before_);
    const double amount = change * std::min(per_before_, per_after_);
    if (amount < topic.least_amount) return false;
    // The same work, in a little more or less time.
    if (!differ_by(before_.seconds, after_.seconds, 0.3) && !differ_by(before.sum, after.sum, topic.least_fraction / 2))
      return false;
    if (change >
        deviations * std::hypot(std::sqrt(before.squares) / per_before_, std::sqrt(after.squares) / per_after_))
      return true;
    if (topic.is_sampled) return false;
    // Waits are measured, so they can also differ in length, or be too long for even one of them to be chance.
    const bool is_large =
        differ_by(before.sum / per_before_, after.sum / per_after_, 1) &&
        amount > std::max(0.05e9 * std::min(before_.seconds, after_.seconds), 10 * topic.least_amount);
    return is_large || means_differ(before, after, deviations);
  }

  Finding finding(std::string name, const Amount& before, const Amount& after, Unit unit) const {
    const double from = before.sum / per_before_;
    const double to = after.sum / per_after_;
    const auto cell = [&](double number) {
      const bool is_whole = (unit != Unit::none || !options_.per_second) && number < 0x1p62;
      return is_whole ? Cell::integer(std::llround(number), unit) : Cell::real(number, unit);
    };
    return {std::move(name), cell(from), cell(to), std::abs(to - from)};
  }

  void compare_spending(const Topic& topic) {
    const Spending& before = before_.*topic.spending;
    const Spending& after = after_.*topic.spending;
    const bool has_counter = topic.spending == &Run::exceptions && before_.thrown && after_.thrown &&
                             (before_.thrown->events > before.total->sum || after_.thrown->events > after.total->sum);
    const bool are_recorded = before.is_recorded && after.is_recorded;
    has_events_ |= topic.can_fail && are_recorded && before.total->events + after.total->events > 0;
    is_one_sided_ |= topic.can_fail && before.is_recorded != after.is_recorded;
    if (before.is_recorded != after.is_recorded || (!are_recorded && topic.can_fail && options_.fail_above)) {
      result_.caveats.push_back(fmt::format("{}: not compared, because {} has no such events", topic.name,
                                            after.is_recorded ? "BEFORE" : "AFTER"));
    }
    const bool share_a_source =
        std::ranges::any_of(before.sources, [&](const std::string& source) { return after.sources.contains(source); });
    if (topic.is_sampled && !before.sources.empty() && !after.sources.empty() && !share_a_source) {
      result_.caveats.push_back(fmt::format("{}: compares {} with {}, which do not see quite the same", topic.name,
                                            absl::StrJoin(before.sources, ", "), absl::StrJoin(after.sources, ", ")));
    }
    if (has_counter) compare_totals(topic, *before_.thrown, *after_.thrown);
    if (!are_recorded) return;
    if (!has_counter) compare_totals(topic, *before.total, *after.total);

    const double least = least_share * std::max(before.total->sum / per_before_, after.total->sum / per_after_);
    for (const std::string& part : keys_of_both(before.parts, after.parts)) {
      const auto amounts = [&](const Spending& side) {
        return side.parts.contains(part) ? side.parts.at(part) : std::map<std::string, Amount>();
      };
      compare_parts(topic, part, amounts(before), amounts(after), least);
    }
  }

  void compare_totals(const Topic& topic, const Amount& before, const Amount& after) {
    if (!is_beyond_noise(topic, before, after, deviations_of_total)) return;
    const double from = before.sum / per_before_;
    const double to = after.sum / per_after_;
    const bool fails = topic.can_fail && options_.fail_above && to > from * (1 + *options_.fail_above);
    if (fails) {
      result_.failures.push_back(from > 0 ? fmt::format("{} grew by {:.0f}%", topic.name, 100 * (to / from - 1))
                                          : fmt::format("{} grew from nothing", topic.name));
    }
    if (fails || differ_by(from, to, topic.least_fraction))
      add(topic.name, {finding("total", before, after, topic.unit)});
  }

  void compare_parts(const Topic& topic, const std::string& part, const std::map<std::string, Amount>& before,
                     const std::map<std::string, Amount>& after, double least) {
    std::vector<Finding> findings;
    for (const std::string& name : keys_of_both(before, after)) {
      const Amount from = before.contains(name) ? before.at(name) : Amount{};
      const Amount to = after.contains(name) ? after.at(name) : Amount{};
      Finding found = finding(name, from, to, topic.unit);
      // That something is absent from one side is more telling than a shift.
      const double deviations = from.events == 0 || to.events == 0 ? deviations_of_total + 0.5 : deviations_of_part;
      if (found.size >= least && differ_by(from.sum / per_before_, to.sum / per_after_, 2 * topic.least_fraction) &&
          is_beyond_noise(topic, from, to, deviations)) {
        findings.push_back(std::move(found));
      }
    }
    add(fmt::format("{} by {}", topic.name, part), std::move(findings));
  }

  void compare_latencies() {
    std::vector<Finding> findings;
    for (const std::string& type : keys_of_both(before_.latencies, after_.latencies)) {
      const Latency* before = find_in(before_.latencies, type);
      const Latency* after = find_in(after_.latencies, type);
      for (const Quantile& quantile : quantiles) {
        if (!latencies_differ(before, after, quantile)) continue;
        const auto cell = [&](const Latency* side) {
          return side != nullptr ? Cell::integer(static_cast<jfrpath::Integer>(quantile.of(side)), Unit::timespan)
                                 : Cell();
        };
        findings.push_back({fmt::format("{} {}", type, quantile.name), cell(before), cell(after),
                            std::abs(quantile.of(after) - quantile.of(before))});
      }
    }
    add("latency", std::move(findings));
  }

  // A side that has none did not record them.
  void compare_settings(std::string_view section, const std::map<std::string, std::string>& before,
                        const std::map<std::string, std::string>& after) {
    const bool compares_all = (before.size() > 1) == (after.size() > 1);
    std::vector<Finding> findings;
    for (const std::string& name : keys_of_both(before, after)) {
      const std::string* from = find_in(before, name);
      const std::string* to = find_in(after, name);
      const bool is_in_both = from != nullptr && to != nullptr;
      if (is_in_both ? *from == *to : !compares_all || before.empty() || after.empty()) continue;
      const auto cell = [](const std::string* text) { return text != nullptr ? Cell::text(*text) : Cell(); };
      // Another JVM explains the rest, and has many flags of its own.
      findings.push_back({name, cell(from), cell(to), name == "JVM version" ? 2.0 : is_in_both ? 1 : 0});
    }
    add(section, std::move(findings));
  }

  void add(std::string_view section, std::vector<Finding> findings) {
    std::ranges::stable_sort(findings, std::greater(), &Finding::size);
    const std::size_t shown = std::min(findings.size(), options_.rows);
    result_.left_out += findings.size() - shown;
    for (const auto& [name, before, after, size] : std::span(findings).first(shown)) {
      const auto is_nothing = [](const Cell& cell) {
        return cell.is_null() || (cell.is_number() && cell.number() == 0);
      };
      const bool are_numbers = before.is_number() && after.is_number();
      const char* verdict = is_nothing(before)                 ? "new"
                            : is_nothing(after)                ? "gone"
                            : !are_numbers                     ? "changed"
                            : after.number() > before.number() ? "more"
                                                               : "less";
      const Cell change = are_numbers && !is_nothing(before)
                              ? Cell::real(after.number() / before.number() - 1, Unit::fraction)
                              : Cell();
      result_.findings.add_row({Cell::text(section), Cell::text(name), before, after, change, Cell::text(verdict)});
    }
  }

  const Run& before_;
  const Run& after_;
  const Options& options_;
  double per_before_;
  double per_after_;
  bool has_events_ = false;
  bool is_one_sided_ = false;
  Comparison result_;
};

}  // namespace

Comparison compare(const Run& before, const Run& after, const Options& options) {
  return Comparer(before, after, options).run();
}

}  // namespace jfr::diff
