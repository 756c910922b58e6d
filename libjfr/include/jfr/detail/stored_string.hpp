#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "jfr/bytes.hpp"

namespace jfr {

// The tag byte that starts every string.
enum class StringEncoding : std::uint8_t { null = 0, empty = 1, pooled = 2, utf8 = 3, utf16 = 4, latin1 = 5 };

// A string as the file holds it. It lives as long as its chunk.
struct StoredString {
  StringEncoding encoding = StringEncoding::null;
  Bytes content{};        // After the tag and the count.
  std::uint64_t key = 0;  // Into the string pool, if pooled.

  // Valid UTF-8: the JVM's modified UTF-8 is understood, and broken sequences and lone surrogates become U+FFFD.
  // The result points into the chunk where it can, and into `scratch` otherwise.
  std::string_view text(std::string& scratch) const;
};

}  // namespace jfr
