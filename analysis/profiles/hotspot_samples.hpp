#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

// What HotSpot's samples stand for, where that is not what they say.
namespace jfr::profiles {

struct ThreadIds {
  std::int64_t java = 0;
  std::int64_t os = 0;
};

struct TimedSample {
  std::int64_t time = 0;
  ThreadIds thread;
  std::int64_t period = 0;
};

// For a recording that lacks its settings. `times` are in order. Nothing if there are too few.
std::optional<std::int64_t> guess_period(std::span<const std::int64_t> times);

// HotSpot's sampler goes round the threads, and stops for the tick once it has `per_tick` samples. With more threads
// than that, it comes by each less often. Returns how many periods each sample stands for. They are in order of time.
std::vector<double> periods_per_sample(std::span<const TimedSample> samples, int per_tick);

// An ObjectAllocationSample weighs what its thread has allocated since its last one, or else ever (JDK-8307488).
class AllocationCounters {
 public:
  struct Sample {
    std::uint64_t thread = 0;
    std::uint64_t weight = 0;
    bool on_virtual_thread = false;  // Then the weight is that of an unnamed carrier.
  };
  // The first sample that one thread's counter gave in the chunk.
  struct First {
    std::size_t index = 0;
    std::uint64_t thread = 0;
    std::uint64_t own_weight = 0;  // What was allocated since the chunk began.
  };

  // The chunk's ThreadStart and ThreadAllocationStatistics events, in any order. Threads are any unique numbers.
  void started(std::uint64_t thread) { started_.insert(thread); }
  void observed(std::uint64_t thread, std::int64_t time, std::uint64_t allocated, bool is_carrier);

  // The samples are in order of time. An observation before `middle` can be from the chunk's start.
  std::vector<First> first_samples(std::span<const Sample> samples, std::int64_t middle) const;
  // The threads whose next sample holds nothing from before the chunk, besides those that have a first sample.
  std::vector<std::uint64_t> accounted_for() const;

 private:
  struct Counter {
    std::int64_t first_time = INT64_MAX;
    std::int64_t last_time = INT64_MIN;
    std::uint64_t first = 0;
    std::uint64_t last = 0;
    bool is_carrier = false;
  };

  void add_carriers(std::span<const Sample> samples, std::vector<First>& firsts) const;

  absl::flat_hash_set<std::uint64_t> started_;
  absl::flat_hash_map<std::uint64_t, Counter> counters_;
  std::int64_t first_observation_ = INT64_MAX;
};

}  // namespace jfr::profiles
