#pragma once

#include <memory>

#include "jfr/detail/chunk.hpp"

namespace jfr {

// The chunk's types without those of quirks::unwritten_fields that its events lack. Null if they lack none.
std::shared_ptr<const Metadata> without_unwritten_fields(const Chunk& chunk);

}  // namespace jfr
