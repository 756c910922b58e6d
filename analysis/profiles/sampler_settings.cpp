#include "analysis/profiles/sampler_settings.hpp"

#include <absl/strings/numbers.h>

#include <algorithm>
#include <array>

#include "filters/selection/time_window.hpp"

namespace jfr::profiles {
namespace {

// `20 ms`, or nanoseconds. 0 for anything else, such as `off`.
std::int64_t nanos_in(std::string text) {
  std::erase(text, ' ');
  std::int64_t nanos = 0;
  if (!absl::SimpleAtoi(text, &nanos)) nanos = filters::parse_length_of_time(text).value_or(0);
  return std::max<std::int64_t>(nanos, 0);
}

}  // namespace

void SamplerSettings::add(const Value& setting) {
  std::string scratch;
  const std::string name(setting.get("name").text(scratch));
  const Value legacy_period = setting.get("period");  // Format 0.9 has all of a type's settings in one event.
  const bool is_period = name == "period" || name == "interval" || legacy_period.time_kind() == TimeKind::timespan;
  if (!is_period && name != "event" && name != "wall") return;

  const std::string value(setting.get("value").text(scratch));
  const std::int64_t nanos =
      legacy_period.time_kind() == TimeKind::timespan ? legacy_period.nanos().value_or(0) : nanos_in(value);
  if (name == "event") event_ = std::max(event_.value_or(""), value);
  if (name == "wall" && !value.starts_with('-')) wall_interval_ = std::max(wall_interval_.value_or(0), nanos);
  if (name == "interval") interval_ = std::max(interval_, nanos);
  if (is_period && nanos > 0) {
    const Value start = setting.get("startTime");
    const std::int64_t time = start.time_kind() == TimeKind::none ? 0 : start.nanos().value_or(0);
    std::int64_t& period = periods_[setting.get("id").integer()].try_emplace(time, nanos).first->second;
    period = std::min(period, nanos);
  }
}

std::optional<std::int64_t> SamplerSettings::period_of(const Type& type, std::int64_t time) const {
  const auto found = periods_.find(type.id);
  if (found == periods_.end()) return std::nullopt;
  const auto later = found->second.upper_bound(time);
  return (later == found->second.begin() ? later : std::prev(later))->second;
}

// An interval of 0 is the profiler's default. That of a hardware counter is no time.
std::optional<std::int64_t> SamplerSettings::async_profiler_period(bool of_wall_clock) const {
  if (!event_) return std::nullopt;
  constexpr auto clocks =
      std::to_array<std::string_view>({"cpu", "itimer", "ctimer", "cpu-clock", "task-clock", "wall"});
  const bool counts_time = std::ranges::count(clocks, *event_) > 0;
  if (of_wall_clock && wall_interval_.value_or(0) > 0) return wall_interval_;
  if (counts_time && interval_ > 0 && (!of_wall_clock || !wall_interval_)) return interval_;
  return of_wall_clock ? 50'000'000 : 10'000'000;
}

}  // namespace jfr::profiles
