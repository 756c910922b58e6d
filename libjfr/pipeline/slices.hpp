#pragma once

#include "libjfr/pipeline/pass.hpp"

namespace jfr {

// For work whose results take little memory. The larger the recording has turned out to be, the longer a slice may be
// before finding its end by walking is worth the time.
SliceSize coarse_slices(const Chunk& chunk);

// The slice that starts at `begin`, a record of `chunk`. Damage is left for whoever reads the slice to find.
Bytes cut_slice(const Chunk& chunk, const std::uint8_t* begin, SliceSize size);

}  // namespace jfr
