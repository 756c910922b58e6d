#pragma once

#include <array>
#include <cstdint>

#include "jfr/bytes.hpp"

namespace jfr {

// The fixed part at the start of every chunk. Offsets count from the chunk's first byte.
struct ChunkHeader {
  static constexpr std::size_t encoded_size = 68;
  static constexpr std::array<std::uint8_t, 4> magic{'F', 'L', 'R', 0};
  static constexpr std::uint8_t varints_flag = 1;

  std::uint16_t major = 2;
  std::uint16_t minor = 0;
  std::uint64_t size = 0;
  std::uint64_t checkpoint_offset = 0;
  std::uint64_t metadata_offset = 0;
  std::int64_t start_nanos = 0;
  std::int64_t duration_nanos = 0;
  std::int64_t start_ticks = 0;
  std::int64_t ticks_per_second = 1'000'000'000;
  std::uint8_t state = 0;  // 0 once the writer has finished the chunk.
  std::uint8_t flags = varints_flag;

  // Reads the first `encoded_size` bytes, and checks nothing.
  static ChunkHeader decode(Bytes bytes);
  std::array<std::uint8_t, encoded_size> encode() const;

  // Nanoseconds since the epoch, and a length in nanoseconds, rounded as the JDK rounds them.
  std::int64_t timestamp_nanos(std::int64_t ticks) const;
  std::int64_t timespan_nanos(std::int64_t ticks) const;
};

}  // namespace jfr
