#pragma once

#include <string>
#include <string_view>

#include "jfr/bytes.hpp"

namespace jfr {

bool is_ascii(Bytes bytes);

// A surrogate becomes U+FFFD.
void append_utf8(std::string& out, char32_t code_point);

}  // namespace jfr
