#pragma once

// How single values are written, for every text format.

#include <charconv>
#include <concepts>
#include <string>
#include <string_view>

#include "jfr/value.hpp"
#include "libjfr/encoding/buffer.hpp"
#include "libjfr/model/java_names.hpp"

namespace jfr {

template <std::integral Number>
void put_decimal(Buffer& out, Number number) {
  constexpr std::size_t longest = 20;
  char* at = out.reserve(longest);
  out.advance_to(std::to_chars(at, at + longest, number).ptr);
}

// Signed or unsigned, as its field says.
inline void put_integer(Buffer& out, const Value& value) {
  if (value.integer() >= 0 || value.is_unsigned()) return put_decimal(out, static_cast<std::uint64_t>(value.integer()));
  put_decimal(out, value.integer());
}

// The shortest digits that read back as the same float or double, always with a point: 1.0, 0.001, 1.0E7, 1.0E-4.
// Also NaN, Infinity and -Infinity.
void put_real(Buffer& out, double number, bool single_precision = false);
inline void put_real(Buffer& out, const Value& value) {
  put_real(out, value.real(), value.type()->kind == TypeKind::float32);
}

// RFC 3339 in UTC with nine digits: 2025-12-17T19:16:09.828263277Z.
void put_timestamp(Buffer& out, Time time);

// As java.time prints them, with the JDK's values for "not available": 1970-01-01T11:00+11:00 and PT25H1M1.001S.
void put_jdk_timestamp(Buffer& out, std::optional<Time> time, std::int32_t utc_offset_seconds);
void put_jdk_timespan(Buffer& out, std::optional<Time> time);

// In quotes. `text` is valid UTF-8. Every control character is escaped, so JSON is safe on a terminal too.
void put_json_string(Buffer& out, std::string_view text);

// For a terminal: control characters, and those that change the direction of text, become \n, \t or \u001b and the
// like.
void put_visible(Buffer& out, std::string_view text);
std::string visible(std::string_view text);

// For text from outside a recording, such as the name of a file: what is broken becomes U+FFFD.
std::string valid_utf8(std::string_view text);

// A character value as UTF-8.
std::string character_text(const Value& value);

}  // namespace jfr
