#pragma once

#include <string_view>

#include "filters/jfrpath/datum.hpp"
#include "libjfr/encoding/buffer.hpp"

namespace jfr::jfrpath {

// As in JSON, but without quotes or escapes, and with nothing for null.
void put_plain(Buffer& out, const Datum& scalar);

// A struct or an array breaks off soon after so many bytes.
inline constexpr std::size_t longest_label = 1 << 20;

// A datum as the text that expressions see. A thread, a class or a method goes by its name, a frame by its method and
// line, and null is empty.
std::string_view label(const Datum& datum, Arena& arena);
// The same for a cell of a table, where a method has its parameters.
std::string_view display_name(const Datum& datum, Arena& arena, std::size_t enough = longest_label);

// Lets `objectClass="java.lang.String"` and `thread="main"` compare.
inline Datum as_scalar(const Datum& datum, Arena& arena) {
  return datum.is_scalar() ? datum : Datum::text(label(datum, arena));
}

}  // namespace jfr::jfrpath
