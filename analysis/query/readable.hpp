#pragma once

#include <string>

#include "analysis/query/context.hpp"

namespace jfr::query {

// For people: rounded, and with its unit, as in `12.3 ms` or `1.50 MiB`. Control characters are made visible.
std::string readable(const Datum& value, Arena& arena);

// In columns of a terminal.
std::size_t text_width(std::string_view text);
// With an ellipsis at the end if it is wider.
std::string cut_to_width(std::string_view text, std::size_t width);

}  // namespace jfr::query
