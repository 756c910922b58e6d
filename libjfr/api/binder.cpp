#include "libjfr/api/binder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "jfr/limits.hpp"
#include "jfr/typed.hpp"
#include "libjfr/model/field_form.hpp"
#include "libjfr/model/field_reader.hpp"
#include "libjfr/model/scalars.hpp"

namespace jfr::detail {
namespace {

using Kind = CppType::Kind;

bool fits(const CppType& shape, const Slot& slot, const FieldForm& form) {
  if (shape.kind == Kind::anything) return true;
  if (shape.kind == Kind::key) return slot.field->pooled && (slot.is_element || !slot.field->array);
  if (form.array != nullptr) return shape.kind == Kind::array;
  switch (shape.kind) {
    case Kind::boolean: return form.type->kind == TypeKind::boolean;
    case Kind::integer: return form.is_integer && form.bytes <= shape.size;
    case Kind::character: return form.type->kind == TypeKind::character;
    case Kind::real: return form.is_real && form.bytes <= shape.size;
    case Kind::text: return form.type->kind == TypeKind::string;
    case Kind::timestamp: return form.time_kind == TimeKind::timestamp;
    case Kind::timespan: return form.time_kind == TimeKind::timespan;
    case Kind::ticks: return form.time_kind != TimeKind::none && slot.field->time_unit == TimeUnit::ticks;
    case Kind::structure: return form.type->kind == TypeKind::structure;
    default: return false;
  }
}

std::string describe(const CppType& shape) {
  switch (shape.kind) {
    case Kind::boolean: return "a bool";
    case Kind::integer: return fmt::format("an integer of {} bits", shape.size * 8);
    case Kind::character: return "a char16_t";
    case Kind::real: return fmt::format("a floating-point number of {} bits", shape.size * 8);
    case Kind::text: return "a string";
    case Kind::timestamp: return "a time point";
    case Kind::timespan: return "a duration";
    case Kind::ticks: return "a count of ticks";
    case Kind::key: return "the key of a constant";
    case Kind::array: return "an array";
    default: return "a struct";
  }
}

std::string describe(const FieldForm& form) {
  if (form.array != nullptr) return fmt::format("{}[]", visible(form.array->type->name));
  return visible(form.type->name) + (form.time_kind == TimeKind::timestamp  ? " (a timestamp)"
                                     : form.time_kind == TimeKind::timespan ? " (a timespan)"
                                                                            : "");
}

Slot::Storage storage_of(const CppType& shape, const Slot& slot, const FieldForm& form) {
  using Storage = Slot::Storage;
  if (slot.field->array && !slot.is_element) return Storage::array;
  if (slot.field->type->simple) return Storage::other;
  if (slot.field->pooled) return form.type->kind == TypeKind::structure ? Storage::key : Storage::other;
  if (shape.kind == Kind::timestamp || shape.kind == Kind::timespan) {
    return slot.field->time_unit == TimeUnit::ticks && form.bytes == 8 ? Storage::ticks : Storage::other;
  }
  if (form.is_integer && form.bytes > 1) return Storage::varint;
  if (form.type->kind == TypeKind::float64) return Storage::float64;
  if (form.type->kind == TypeKind::string) return Storage::string;
  return form.type->kind == TypeKind::boolean ? Storage::boolean : Storage::other;
}

void plan_seeks(std::vector<Slot>& slots, const Type& type) {
  Slot* previous = nullptr;
  for (Slot& slot : slots) {
    if (slot.field == nullptr) continue;
    slot.rewinds = previous != nullptr && slot.field <= previous->field;
    slot.skipped = {previous == nullptr || slot.rewinds ? type.fields.data() : previous->field + 1, slot.field};
    slot.seeks = slot.rewinds || !slot.skipped.empty();
    if (previous != nullptr) previous->is_last = slot.rewinds;
    slot.is_last = true;
    previous = &slot;
  }
}

}  // namespace

BoundStruct::BoundStruct(const CppType& shape, const Type& type)
    : root_(bind(shape, type, visible(type.modern_name))) {}

const Binding* BoundStruct::bind(const CppType& shape, const Type& type, const std::string& path) {
  const std::vector<Member>& members = shape.members();
  const auto [entry, is_new] = bindings_.try_emplace({&members, &type});
  Binding& binding = entry->second;
  if (!is_new) return &binding;
  if (std::count(path.begin(), path.end(), '/') > static_cast<std::ptrdiff_t>(limits::rendered_depth)) {
    throw BindingError("types refer to each other beyond the limit of 1000 levels");
  }
  for (const Member& member : members) {
    const std::string member_path = fmt::format("{}/{}", path, visible(member.field_name));
    Slot slot{.field = type.field(member.field_name)};
    if (slot.field != nullptr) {
      bind_field(slot, member.shape, member_path);
    } else if (!member.shape.optional) {
      throw BindingError(fmt::format("{}: {} has no such field; correct the name, or make the member a std::optional",
                                     member_path, visible(type.modern_name)));
    }
    binding.slots.push_back(slot);
  }
  plan_seeks(binding.slots, type);
  return &binding;
}

void BoundStruct::bind_field(Slot& slot, const CppType& shape, const std::string& path) {
  const FieldForm form = FieldForm::of(*slot.field, slot.is_element);
  if (!fits(shape, slot, form)) {
    throw BindingError(
        fmt::format("{}: the field's type is {}, but the member is {}", path, describe(form), describe(shape)));
  }
  slot.storage = storage_of(shape, slot, form);
  slot.unused_bits = 64 - 8 * form.bytes;
  slot.is_unsigned = slot.field->is_unsigned;
  if (shape.kind == Kind::structure) slot.nested = bind(shape, *form.type, path);
  if (shape.kind != Kind::array) return;
  Slot& element = elements_.emplace_back(Slot{.field = form.array, .is_element = true});
  slot.element = &element;
  bind_field(element, shape.element(), path + "[]");
}

Value Slot::value(Cursor& cursor, Scope& scope) const {
  return field->array && !is_element ? Value::read(scope.chunk(), *field, cursor)
                                     : Value::read_element(scope.chunk(), *field, cursor, scope);
}

const std::uint8_t* seek(const Slot& slot, const std::uint8_t* start, Cursor cursor) {
  if (slot.rewinds) cursor = Cursor(start, cursor.at() + cursor.remaining());
  skip_fields(slot.skipped, cursor);
  return cursor.at();
}

void descend(Scope& scope, const Cursor& cursor) {
  if (++scope.depth > limits::nesting) {
    throw_decode_error(cursor.at(), "vectors are nested beyond the limit of 64 levels; jfr::Array has no such limit");
  }
}

}  // namespace jfr::detail
