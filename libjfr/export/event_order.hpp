#pragma once

#include <vector>

#include "libjfr/reading/selection.hpp"

namespace jfr {

enum class EventOrder : std::uint8_t {
  file,
  end_time,  // Within each chunk, as the JDK prints them. Events that end together stay in file order.
};

struct TimedEvent {
  std::int64_t end_ticks;
  const std::uint8_t* record;
};

// The wanted events, and all those of undeclared types.
std::vector<TimedEvent> events_by_end_time(const Chunk& chunk, const EventSelector& selector);

}  // namespace jfr
