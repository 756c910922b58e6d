#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "libjfr/io/window.hpp"

// Detectors read UTF-8. Each conversion here has an inverse that gives back every byte, valid or not.
namespace jfr::filters {

enum class Encoding : std::uint8_t { bytes, utf16_little, utf16_big };

// By a byte-order mark, or by the zeros between letters.
Encoding encoding_of(std::string_view head);

// Throws UnpackError at half a unit.
std::unique_ptr<Window> from_utf16(std::unique_ptr<Window> units, Encoding encoding);
std::string to_utf16(std::string_view text, Encoding encoding);

bool is_utf8(std::string_view text);
std::string from_latin1(std::string_view text);
std::string to_latin1(std::string_view text);

// Whether anything in these bytes is no text that detectors could read: binary data, or UTF-16 amid other text.
bool has_unreadable_part(std::string_view text);

}  // namespace jfr::filters
