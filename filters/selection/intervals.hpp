#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

namespace jfr::filters {

// Nanoseconds since the epoch, both ends included.
struct Interval {
  std::int64_t first = std::numeric_limits<std::int64_t>::min();
  std::int64_t last = std::numeric_limits<std::int64_t>::max();

  bool contains(std::int64_t time) const { return first <= time && time <= last; }
};

// A union of intervals.
class Intervals {
 public:
  void add(const Interval& interval) {
    // Neighbouring events mostly overlap, so this keeps the list short.
    if (!all_.empty() && interval.first <= all_.back().last && all_.back().first <= interval.last) {
      all_.back() = {std::min(all_.back().first, interval.first), std::max(all_.back().last, interval.last)};
    } else {
      all_.push_back(interval);
    }
  }
  void add(const Intervals& others) {
    for (const Interval& interval : others.all_) add(interval);
  }

  // After the last add(), and before contains().
  void sort() {
    std::ranges::sort(all_, {}, &Interval::first);
    Intervals merged;
    merged.add(*this);
    *this = std::move(merged);
  }

  bool empty() const { return all_.empty(); }
  std::int64_t last() const { return empty() ? Interval().first : all_.back().last; }
  bool overlaps(const Interval& interval) const {
    const auto found = std::ranges::lower_bound(all_, interval.first, {}, &Interval::last);
    return found != all_.end() && found->first <= interval.last;
  }
  bool contains(std::int64_t time) const { return overlaps({time, time}); }

 private:
  std::vector<Interval> all_;
};

}  // namespace jfr::filters
