#pragma once

#include <memory>

#include "libjfr/io/window.hpp"

namespace jfr {

// The content of a series of gzip, zstd and lz4 frames. After an UnpackError, it goes on with the next frame that
// it can find.
std::unique_ptr<Window> unpack(std::unique_ptr<Window> packed);

}  // namespace jfr
