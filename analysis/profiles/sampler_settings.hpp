#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "jfr/value.hpp"

namespace jfr::profiles {

// What a chunk's jdk.ActiveSetting events say of its samplers.
class SamplerSettings {
 public:
  // In any order.
  void add(const Value& setting);

  // HotSpot's `period` or Datadog's `interval` for a type, as it was at that time.
  std::optional<std::int64_t> period_of(const Type& type, std::int64_t time) const;

  // What async-profiler was asked to sample, such as `cpu` or `wall`. Other writers have no such setting.
  const std::optional<std::string>& event() const { return event_; }
  // Whether its wall clock ran, alone or beside another.
  bool has_wall_clock() const { return event_ == "wall" || wall_interval_.has_value(); }
  // Nothing unless the writer is async-profiler.
  std::optional<std::int64_t> async_profiler_period(bool of_wall_clock) const;

 private:
  std::map<std::uint64_t, std::map<std::int64_t, std::int64_t>> periods_;  // By type id, and from when.
  std::optional<std::string> event_;
  std::int64_t interval_ = 0;
  std::optional<std::int64_t> wall_interval_;
};

}  // namespace jfr::profiles
