#pragma once

#include <string_view>

#include "filters/jfrpath/datum.hpp"

namespace jfr::jfrpath {

// A datum as one piece of text. A thread, a class or a method goes by its name, a frame by its method and line, and
// null is empty.
std::string_view label(const Datum& datum, Arena& arena);

// Lets `objectClass="java.lang.String"` and `thread="main"` compare.
inline Datum as_scalar(const Datum& datum, Arena& arena) {
  return datum.is_scalar() ? datum : Datum::text(label(datum, arena));
}

}  // namespace jfr::jfrpath
