#pragma once

#include <vector>

#include "filters/text/characters.hpp"

// Objects in which one member names a secret and another holds it. Both functions give where such values start.
namespace jfr::filters {

// For `password` in `{"value":"abc","name":"db.password"}` or `{propertyPath=password, invalidValue=abc}`.
std::vector<std::size_t> values_beside(std::string_view text, Span name);

// For the brace in `"password":{"origin":"…","value":"abc"}`.
std::vector<std::size_t> values_inside(std::string_view text, std::size_t brace);

}  // namespace jfr::filters
