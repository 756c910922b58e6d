#pragma once

#include <string>

#include "analysis/tables/table.hpp"

namespace jfr::tables {

// For people: rounded, and with its unit, as in `12.3 ms` or `1.50 MiB`. Control characters are made visible.
std::string readable(const Cell& value);

// In columns of a terminal.
std::size_t text_width(std::string_view text);
// As many of the first characters as fit.
std::string_view start_within(std::string_view text, std::size_t width);
// With an ellipsis if it is wider.
std::string cut_to_width(std::string_view text, std::size_t width, bool at_beginning = false);

}  // namespace jfr::tables
