#pragma once

#include "jfr/bytes.hpp"
#include "libjfr/encoding/buffer.hpp"

namespace jfr {

// Turns one whole chunk of format 0.9 into one of format 2.0, header included; see docs/legacy-format.md.
// Throws a DecodeError that points into `chunk`.
Buffer translate_legacy_chunk(Bytes chunk);

}  // namespace jfr
