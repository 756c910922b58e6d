#pragma once

#include <array>
#include <cstdint>

#include "jfr/bytes.hpp"

namespace jfr {

inline constexpr std::size_t most_located_varints = 1024;
// With room for what the vector loop writes beyond the last.
using VarintOffsets = std::array<std::uint16_t, most_located_varints + 80>;

// Sets the offset at which each of the first `count` varints starts, and then that of their end.
void locate_varints(Bytes bytes, std::size_t count, VarintOffsets& offsets);

}  // namespace jfr
