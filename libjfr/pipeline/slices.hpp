#pragma once

#include "libjfr/pipeline/pass.hpp"

namespace jfr {

// The slice that starts at `begin`, a record of `chunk`. Damage is left for whoever reads the slice to find.
Bytes cut_slice(const Chunk& chunk, const std::uint8_t* begin, SliceSize size);

}  // namespace jfr
