#pragma once

#include <string_view>

#include "libjfr/encoding/buffer.hpp"

namespace jfr {

// Appends text as one cell of RFC 4180, without a separator. Text that a spreadsheet would run as a formula gets
// a leading apostrophe, so numbers must not come this way. Empty text is `""`, which leaves the bare cell to null.
void put_csv_text(Buffer& out, std::string_view text);

}  // namespace jfr
