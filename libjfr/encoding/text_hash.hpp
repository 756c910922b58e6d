#pragma once

#include <xxhash.h>

#include <string_view>

namespace jfr {

// For tables with text as their key. It is faster than std::hash, and takes the views that Debian's Abseil does not.
struct TextHash {
  using is_transparent = void;
  std::size_t operator()(std::string_view text) const { return XXH3_64bits(text.data(), text.size()); }
};

}  // namespace jfr
