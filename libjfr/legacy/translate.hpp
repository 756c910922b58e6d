#pragma once

#include <vector>

#include "jfr/bytes.hpp"
#include "libjfr/encoding/buffer.hpp"

namespace jfr {

// Turns one whole chunk of format 0.9 into one of format 2.0, header included; see docs/legacy-format.md.
// Throws a DecodeError that points into `chunk`.
Buffer translate_legacy_chunk(Bytes chunk);

// A chunk of format 0.9 again, without the damaged records, which are put in `lost`. Throws as the translation does.
Buffer salvage_legacy_chunk(Bytes chunk, std::vector<Bytes>& lost);

}  // namespace jfr
