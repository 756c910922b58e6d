#pragma once

#include <chrono>
#include <compare>
#include <cstdint>

namespace jfr {

using Timestamp = std::chrono::sys_time<std::chrono::nanoseconds>;

// A reading of a chunk's clock, or the distance between two. ChunkInfo converts it.
struct Ticks {
  std::int64_t count = 0;

  auto operator<=>(const Ticks&) const = default;
};

// What a field stores in place of a constant. It means nothing outside its chunk.
struct Key {
  std::uint64_t value = 0;

  auto operator<=>(const Key&) const = default;
};

}  // namespace jfr
