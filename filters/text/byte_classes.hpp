#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace jfr::filters {

// Eight sets of bytes, a bit for each, as tables for vector code. That may take other bytes for members too.
struct ByteClasses {
  using Table = std::array<std::uint8_t, 16>;

  void add(unsigned set, std::uint8_t byte) {
    by_byte[std::min<std::uint8_t>(byte, 0x7f)] |= 1U << set;
    by_low_half[byte & 15] |= 1U << set;
    by_high_half[byte >> 4] |= 1U << set;
  }
  void add_range(unsigned set, unsigned first, unsigned last) {
    for (unsigned byte = first; byte <= last; ++byte) add(set, byte);
  }

  alignas(64) std::array<std::uint8_t, 128> by_byte{};  // All beyond ASCII share the last entry.
  alignas(16) Table by_low_half{};
  alignas(16) Table by_high_half{};
};

// Eight sequences of three bytes.
using ByteSequences = std::array<ByteClasses, 3>;

}  // namespace jfr::filters
