#pragma once

#include <cstddef>

#include "jfr/type.hpp"

namespace jfr {

// What a field's value is, seen through the simple types that wrap it, as Value sees it.
struct FieldForm {
  // Of the field, or of each of its elements.
  static FieldForm of(const Field& field, bool element = false);

  const Field* array = nullptr;  // The field of the array, if the value is one. The rest is then unset.
  const Type* type = nullptr;
  std::size_t bytes = 0;  // Of an integer or a floating-point number.
  bool is_integer = false;
  bool is_real = false;
  TimeKind time_kind = TimeKind::none;
};

}  // namespace jfr
