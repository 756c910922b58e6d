#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace jfr::filters {

// Case-sensitive and over the whole text: `*` is any run of characters, and `?` is one.
bool glob_matches(std::string_view glob, std::string_view text);

// Tries the glob on a type's full name, on the part after its last dot, and on today's spelling of a JDK 9 name.
bool type_name_matches(std::string_view glob, std::string_view type_name);

// Insertions, deletions, replacements and swaps of neighbours, ignoring letter case. `left` may be a glob. Stops
// counting at `limit` + 1.
std::size_t edit_distance(std::string_view left, std::string_view right, std::size_t limit);

// Up to three candidates that `name` could be a mistake for, nearest first.
std::vector<std::string> nearest_names(std::string_view name, std::span<const std::string> candidates);

}  // namespace jfr::filters
