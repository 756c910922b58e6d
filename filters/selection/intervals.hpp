#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

namespace jfr::filters {

// Nanoseconds since the epoch, both ends included.
struct Interval {
  std::int64_t first = std::numeric_limits<std::int64_t>::min();
  std::int64_t last = std::numeric_limits<std::int64_t>::max();

  bool contains(std::int64_t time) const { return first <= time && time <= last; }
  std::int64_t nanos() const {
    return static_cast<std::int64_t>(
        std::min<__int128_t>(__int128_t{last} - first, std::numeric_limits<std::int64_t>::max()));
  }
};

// What some intervals hold of another.
struct Share {
  Interval hull;
  std::int64_t nanos = 0;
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
  const std::vector<Interval>& all() const { return all_; }

  std::optional<Share> share_of(const Interval& interval) const {
    std::optional<Share> share;
    auto next = std::ranges::lower_bound(all_, interval.first, {}, &Interval::last);
    for (; next != all_.end() && next->first <= interval.last; ++next) {
      const Interval part{std::max(next->first, interval.first), std::min(next->last, interval.last)};
      share = share ? Share{{share->hull.first, part.last}, share->nanos + part.nanos()} : Share{part, part.nanos()};
    }
    return share;
  }

 private:
  std::vector<Interval> all_;
};

}  // namespace jfr::filters
