#pragma once

#include <optional>

#include "filters/selection/intervals.hpp"
#include "libjfr/reading/selection.hpp"

namespace jfr::filters {

// A selection by time alone. Whoever weighs events by time can ask it, in place of letting it restrict a selector.
class Window : public Selection {
 public:
  // For each chunk, as restrict() would be called, so that the window can warn if it misses them all.
  virtual void notice(const ChunkHeader& header) = 0;

  virtual bool holds(std::int64_t time) const = 0;
  // Nothing if it holds none of the interval.
  virtual std::optional<Share> share_of(const Interval& interval) const = 0;
};

}  // namespace jfr::filters
