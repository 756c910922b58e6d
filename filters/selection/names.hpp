#pragma once

#include <string_view>

namespace jfr::filters {

// Case-sensitive and over the whole text: `*` is any run of characters, and `?` is one.
bool glob_matches(std::string_view glob, std::string_view text);

// Tries the glob on a type's full name, on the part after its last dot, and on today's spelling of a JDK 9 name.
bool type_name_matches(std::string_view glob, std::string_view type_name);

}  // namespace jfr::filters
