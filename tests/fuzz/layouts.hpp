#pragma once

#include "libjfr/encoding/buffer.hpp"

namespace jfr::fuzz {

// A sound chunk of a few of the JDK's types, some with other fields than usual, and with values that fit them.
Buffer chunk_of_unusual_types(unsigned seed);

}  // namespace jfr::fuzz
