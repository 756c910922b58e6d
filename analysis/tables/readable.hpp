#pragma once

#include <string>

#include "analysis/tables/table.hpp"

namespace jfr::tables {

// For people: rounded, and with its unit, as in `12.3 ms` or `1.50 MiB`. Control characters are made visible.
std::string readable(const Cell& value);

// In columns of a terminal.
std::size_t text_width(std::string_view text);
// With an ellipsis at the end if it is wider.
std::string cut_to_width(std::string_view text, std::size_t width);

}  // namespace jfr::tables
