#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace jfr::filters {

// Insertions, deletions, replacements and swaps of neighbours, ignoring letter case. `left` may be a glob. Stops
// counting at `limit` + 1.
std::size_t edit_distance(std::string_view left, std::string_view right, std::size_t limit);

// "; did you mean 'a' or 'b'?", or nothing. It offers our word for what other tools call `mistake`, or else the
// nearest spellings, or else names that hold it.
std::string suggestion(std::string_view mistake, std::span<const std::string> candidates);

}  // namespace jfr::filters
