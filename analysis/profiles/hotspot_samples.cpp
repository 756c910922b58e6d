#include "analysis/profiles/hotspot_samples.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace jfr::profiles {
namespace {

constexpr double millisecond = 1e6;

double distance(std::int64_t from, std::int64_t to) { return static_cast<double>(to) - static_cast<double>(from); }

std::uint64_t less_by(std::uint64_t amount, std::uint64_t part) { return amount - std::min(amount, part); }

// Where the sampler is: how often it has gone round the threads, and at which.
using Position = std::pair<std::size_t, std::int64_t>;

// The list of threads is in the order of their starts, which JDK 8 reverses and which either id can betray. The order
// that needs the fewest rounds is the list's.
std::vector<Position> positions_of(std::span<const TimedSample> samples) {
  std::vector<Position> best;
  for (const auto id : {&ThreadIds::java, &ThreadIds::os}) {
    for (const bool reversed : {false, true}) {
      std::vector<Position> positions;
      positions.reserve(samples.size());
      for (const TimedSample& sample : samples) {
        const std::int64_t place = reversed ? ~(sample.thread.*id) : sample.thread.*id;
        const auto [round, last] = positions.empty() ? Position{1, INT64_MIN} : positions.back();
        positions.emplace_back(round + (place <= last ? 1 : 0), place);
      }
      if (best.empty() || positions.back().first < best.back().first) best = std::move(positions);
    }
  }
  return best;
}

std::uint64_t lower_median(std::vector<std::uint64_t> numbers) {
  if (numbers.empty()) return 0;
  const auto middle = numbers.begin() + static_cast<std::ptrdiff_t>((numbers.size() - 1) / 2);
  std::ranges::nth_element(numbers, middle);
  return *middle;
}

}  // namespace

std::optional<std::int64_t> guess_period(std::span<const std::int64_t> times) {
  std::vector<double> gaps;
  for (std::size_t index = 1; index < times.size(); ++index) {
    // Shorter ones are between the samples of one tick.
    if (const double gap = distance(times[index - 1], times[index]); gap > 0.9 * millisecond) gaps.push_back(gap);
  }
  if (gaps.size() < 8) return std::nullopt;
  std::ranges::sort(gaps);
  const double gap = gaps[gaps.size() / 4] / millisecond;
  for (const double usual : {1, 2, 5, 10, 20, 50, 100}) {
    if (gap > 0.85 * usual && gap < 1.3 * usual) return std::llround(usual * millisecond);
  }
  return gap < 1000 ? std::optional(std::llround(std::round(gap) * millisecond)) : std::nullopt;
}

// A sample stands for the ticks since the sampler last looked at its thread, one round earlier.
std::vector<double> periods_per_sample(std::span<const TimedSample> samples, int per_tick) {
  std::vector<double> periods(samples.size(), 1);
  if (samples.empty()) return periods;
  const std::vector<Position> positions = positions_of(samples);
  const auto first_round = static_cast<std::size_t>(
      std::ranges::lower_bound(positions, Position{positions.front().first + 1, positions.front().second}) -
      positions.begin());
  std::size_t looked = 0;
  std::size_t after_pause = 0;
  for (std::size_t index = 0; index < samples.size(); ++index) {
    const double long_tick = 1.5 * static_cast<double>(samples[index].period);
    if (index > 0 && distance(samples[index - 1].time, samples[index].time) > long_tick) after_pause = index;
    while (positions[looked] < Position{positions[index].first - 1, positions[index].second}) ++looked;
    // The first round has none before it, and is its own measure.
    const std::size_t until = index < first_round ? first_round - 1 : index;
    std::size_t taken = index < first_round ? first_round : index - looked;
    // A pause in a round that is otherwise full is a late tick. In a sparse one it is a tick that found no thread, and
    // so looked at them all.
    const double ticks = static_cast<double>(taken) / per_tick;
    if (distance(samples[looked].time, samples[until].time) > ticks * long_tick) {
      taken = std::min(taken, index - after_pause + 1);
    }
    periods[index] = std::max(1.0, static_cast<double>(taken) / per_tick);
  }
  return periods;
}

void AllocationCounters::observed(std::uint64_t thread, std::int64_t time, std::uint64_t allocated, bool is_carrier) {
  Counter& counter = counters_[thread];
  if (std::pair(time, allocated) < std::pair(counter.first_time, counter.first)) {
    counter.first_time = time;
    counter.first = allocated;
  }
  if (std::pair(time, allocated) > std::pair(counter.last_time, counter.last)) {
    counter.last_time = time;
    counter.last = allocated;
  }
  counter.is_carrier = is_carrier;
  first_observation_ = std::min(first_observation_, time);
}

std::vector<AllocationCounters::First> AllocationCounters::first_samples(std::span<const Sample> samples,
                                                                         std::int64_t middle) const {
  std::vector<First> firsts;
  std::vector<std::uint64_t> first_weights;
  std::vector<std::uint64_t> later_weights;
  absl::flat_hash_map<std::uint64_t, std::uint64_t> later_sums;
  for (std::size_t index = 0; index < samples.size(); ++index) {
    const Sample& sample = samples[index];
    if (sample.on_virtual_thread) continue;
    const auto [sum, is_first] = later_sums.try_emplace(sample.thread);
    (is_first ? first_weights : later_weights).push_back(sample.weight);
    is_first ? firsts.push_back({index, sample.thread, sample.weight}) : void(sum->second += sample.weight);
  }
  // With nothing to go by, a first sample weighs no more than most do.
  const std::uint64_t usual = lower_median(later_weights.empty() && firsts.size() > 2 ? first_weights : later_weights);

  const bool knows_start = first_observation_ < middle;
  for (First& first : firsts) {
    const auto found = counters_.find(first.thread);
    const bool was_there = found != counters_.end() && found->second.first_time == first_observation_;
    if (started_.contains(first.thread) || (knows_start && !was_there)) continue;
    const Counter counter = knows_start ? found->second : Counter{};
    if (knows_start && first.own_weight >= counter.first) {
      first.own_weight -= counter.first;
    } else if (counter.last_time > counter.first_time) {
      // It came before the counter was read, or an earlier recording had sampled the thread.
      const std::uint64_t unsampled = less_by(less_by(counter.last, counter.first), later_sums[first.thread]);
      first.own_weight = std::min(first.own_weight, unsampled);
    } else {
      first.own_weight = std::min(first.own_weight, usual);
    }
  }
  if (knows_start) add_carriers(samples, firsts);
  return firsts;
}

// A carrier's first sample is the earliest on a virtual thread that is large enough to hold its past.
void AllocationCounters::add_carriers(std::span<const Sample> samples, std::vector<First>& firsts) const {
  constexpr std::size_t most_carriers = 1024;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> carriers;
  for (const auto& [thread, counter] : counters_) {
    if (counter.is_carrier && counter.first_time == first_observation_) carriers.emplace_back(counter.first, thread);
  }
  std::ranges::sort(carriers, std::greater());
  carriers.resize(std::min(carriers.size(), most_carriers));
  std::vector<bool> taken(samples.size());
  for (const auto& [past, thread] : carriers) {
    for (std::size_t index = 0; index < samples.size(); ++index) {
      if (taken[index] || !samples[index].on_virtual_thread || samples[index].weight < past - past / 10) continue;
      taken[index] = true;
      firsts.push_back({index, thread, less_by(samples[index].weight, past)});
      break;
    }
  }
}

std::vector<std::uint64_t> AllocationCounters::accounted_for() const {
  std::vector<std::uint64_t> threads(started_.begin(), started_.end());
  for (const auto& [thread, counter] : counters_) {
    if (counter.is_carrier) threads.push_back(thread);
  }
  return threads;
}

}  // namespace jfr::profiles
