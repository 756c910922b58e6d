#pragma once

#include <string>
#include <string_view>

#include "jfr/value.hpp"

namespace jfr {

// A java.lang.Class value's name as source code spells it: `int[][]` for `[[I`. Empty if it has none.
std::string source_name(const Value& java_class);

// `String, int[]` for the descriptor `(Ljava/lang/String;[I)V`.
std::string parameter_list(std::string_view descriptor);

}  // namespace jfr
