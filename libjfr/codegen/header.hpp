#pragma once

#include <string>

#include "libjfr/codegen/merged_types.hpp"

namespace jfr::codegen {

// A C++ header with a described struct for each selected event type, and for each type that those reach.
std::string header_text(const MergedTypes& merged, const std::string& namespace_name);

}  // namespace jfr::codegen
