#pragma once

#include <memory>

#include "jfr/detail/chunk.hpp"

namespace jfr {

// The JDK takes an event's first field for its start and the second for its duration, whatever they are called, and
// Mission Control's writer can put them later. Returns a copy of such a chunk with them in front, or else `chunk`.
std::shared_ptr<const Chunk> with_times_first(std::shared_ptr<const Chunk> chunk);

}  // namespace jfr
