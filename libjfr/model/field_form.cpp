#include "libjfr/model/field_form.hpp"

namespace jfr {
namespace {

std::size_t number_bytes(TypeKind kind) {
  switch (kind) {
    case TypeKind::int8: return 1;
    case TypeKind::int16: return 2;
    case TypeKind::int32:
    case TypeKind::float32: return 4;
    case TypeKind::int64:
    case TypeKind::float64: return 8;
    default: return 0;
  }
}

}  // namespace

FieldForm FieldForm::of(const Field& field, bool element) {
  if (field.array && !element) return {.array = &field};
  const Type* type = field.type;
  for (; type->simple; type = type->fields.front().type) {
    if (type->fields.front().array) return {.array = &type->fields.front()};
  }
  FieldForm form{.type = type, .bytes = number_bytes(type->kind)};
  form.is_real = type->kind == TypeKind::float32 || type->kind == TypeKind::float64;
  form.is_integer = form.bytes > 0 && !form.is_real;
  if (form.is_integer) form.time_kind = field.time_kind;
  return form;
}

}  // namespace jfr
