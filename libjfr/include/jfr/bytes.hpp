#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace jfr {

using Bytes = std::span<const std::uint8_t>;

// Decoders load whole words and vectors, and check bounds afterwards. So this many bytes past the end of
// anything that they decode must be readable. Their values never affect a result.
inline constexpr std::size_t read_padding = 128;

inline std::string_view as_text(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }
inline Bytes as_bytes(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

}  // namespace jfr
