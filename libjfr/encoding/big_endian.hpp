#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace jfr {

template <std::integral Number>
void store_big_endian(std::uint8_t* at, Number number) {
  std::uint64_t bits = static_cast<std::make_unsigned_t<Number>>(number);
  for (std::size_t index = sizeof number; index-- > 0; bits >>= 8) at[index] = static_cast<std::uint8_t>(bits);
}

template <std::integral Number>
Number load_big_endian(const std::uint8_t* at) {
  std::uint64_t bits = 0;
  for (std::size_t index = 0; index < sizeof(Number); ++index) bits = bits << 8 | at[index];
  return static_cast<Number>(bits);
}

// Recordings have none, but their containers do.
template <std::integral Number>
Number load_little_endian(const std::uint8_t* at) {
  std::uint64_t bits = 0;
  for (std::size_t index = sizeof(Number); index-- > 0;) bits = bits << 8 | at[index];
  return static_cast<Number>(bits);
}

}  // namespace jfr
