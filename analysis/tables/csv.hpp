#pragma once

// RFC 4180. Each cell is written with a comma after it, and the last one's becomes the end of the line.

#include <string>

#include "analysis/tables/table.hpp"
#include "libjfr/encoding/buffer.hpp"

namespace jfr::tables {

// Null is a bare cell, and empty text `""`. Text that a spreadsheet would run as a formula gets a leading apostrophe.
// `for_terminal` makes control characters visible.
void put_csv_cell(Buffer& out, const Cell& cell, bool for_terminal);
// Of the line that began at `start`.
void end_csv_line(Buffer& out, std::size_t start);
void put_csv_header(Buffer& out, std::span<const std::string> names);

}  // namespace jfr::tables
