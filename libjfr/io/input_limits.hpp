#pragma once

#include <cstdint>
#include <string>

#include "jfr/error.hpp"

namespace jfr {

// Real recordings shrink 3 to 20 times. docs/limits.md states these.
inline constexpr int max_compression_layers = 3;
inline constexpr std::uint64_t free_expansion = 256 << 20;  // Bytes that may unpack from any number of stored ones.
inline constexpr std::uint64_t max_chunk_expansion = 500;
inline constexpr std::uint64_t max_file_expansion = 50'000;  // Far higher, because chunks can repeat each other.
inline constexpr std::uint64_t max_salvage_overlap = 32;     // How often salvage may inspect each byte.

inline bool expands_too_far(std::uint64_t unpacked, std::uint64_t stored, std::uint64_t max_expansion) {
  return unpacked > free_expansion && unpacked / max_expansion > stored;
}

// Ends a reading even when it salvages. The message is the cause alone; the chunk cutter adds the place.
class ExpansionError : public Error {
 public:
  explicit ExpansionError(std::uint64_t limit)
      : Error("the compressed data expands more than " + std::to_string(limit) +
              " times, which is past the limit; unpack the file first if you trust it") {}
};

}  // namespace jfr
