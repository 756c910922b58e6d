#pragma once

#include <cstdint>
#include <span>

#include "jfr/type.hpp"

namespace jfr {

// Gives each type its plan. Errors point at `place`.
void compile_plans(std::span<Type> types, const std::uint8_t* place);

}  // namespace jfr
