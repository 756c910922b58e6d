#pragma once

#include <memory>
#include <set>
#include <string>

#include "libjfr/io/window.hpp"

namespace jfr {

// The content of a series of gzip, zstd and lz4 frames. After an UnpackError, it goes on with the next frame that
// it can find. It names in `skipped` what the frames hold besides, such as a comment.
std::unique_ptr<Window> unpack(std::unique_ptr<Window> packed, std::set<std::string>& skipped);

}  // namespace jfr
