#include "libjfr/api/binder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "jfr/limits.hpp"
#include "jfr/typed.hpp"
#include "libjfr/api/field_form.hpp"
#include "libjfr/formats/scalars.hpp"

namespace jfr::detail {
namespace {

using Kind = Shape::Kind;

bool fits(const Shape& shape, const Slot& slot, const FieldForm& form) {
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

std::string describe(const Shape& shape) {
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

Slot::Storage storage_of(const Slot& slot, const FieldForm& form) {
  using Storage = Slot::Storage;
  if (slot.field->array && !slot.is_element) return Storage::array;
  if (slot.field->type->simple) return Storage::other;
  if (slot.field->pooled) return form.type->kind == TypeKind::structure ? Storage::key : Storage::other;
  if (form.is_integer && form.bytes > 1) return Storage::varint;
  return form.type->kind == TypeKind::boolean ? Storage::boolean : Storage::other;
}

// Puts the slots in the order of their fields, after those that have none.
void lay_out(std::vector<Slot>& slots, const Type& type) {
  const auto place = [](const Slot& slot) { return slot.field == nullptr ? 0 : slot.field->index + 1; };
  std::stable_sort(slots.begin(), slots.end(), [&](const Slot& a, const Slot& b) { return place(a) < place(b); });
  std::size_t next_field = 0;
  for (Slot& slot : slots) {
    if (slot.field == nullptr) continue;
    slot.repeats_field = slot.field->index < next_field;
    if (!slot.repeats_field) slot.skipped = std::span(type.fields).subspan(next_field, slot.field->index - next_field);
    slot.is_last = slot.field == slots.back().field;
    next_field = slot.field->index + 1;
  }
}

}  // namespace

BoundStruct::BoundStruct(const Shape& shape, const Type& type) : root_(bind(shape, type, visible(type.modern_name))) {}

const Binding* BoundStruct::bind(const Shape& shape, const Type& type, const std::string& path) {
  const std::vector<Member>& members = shape.members();
  const auto [entry, is_new] = bindings_.try_emplace({&members, &type});
  Binding& binding = entry->second;
  if (!is_new) return &binding;
  if (std::count(path.begin(), path.end(), '/') > static_cast<std::ptrdiff_t>(limits::rendered_depth)) {
    throw BindingError("types refer to each other beyond the limit of 1000 levels");
  }
  for (const Member& member : members) {
    const std::string member_path = fmt::format("{}/{}", path, visible(member.field_name));
    Slot slot{.read = member.read, .offset = member.offset, .field = type.field(member.field_name)};
    if (slot.field != nullptr) {
      bind_field(slot, member.shape, member_path);
    } else if (!member.shape.optional) {
      throw BindingError(fmt::format("{}: {} has no such field; correct the name, or make the member a std::optional",
                                     member_path, visible(type.modern_name)));
    }
    binding.slots.push_back(slot);
  }
  lay_out(binding.slots, type);
  return &binding;
}

void BoundStruct::bind_field(Slot& slot, const Shape& shape, const std::string& path) {
  const FieldForm form = FieldForm::of(*slot.field, slot.is_element);
  if (!fits(shape, slot, form)) {
    throw BindingError(
        fmt::format("{}: the field's type is {}, but the member is {}", path, describe(form), describe(shape)));
  }
  slot.storage = storage_of(slot, form);
  slot.unused_bits = 64 - 8 * form.bytes;
  slot.is_optional = shape.optional;
  if (shape.kind == Kind::structure) slot.nested = bind(shape, *form.type, path);
  if (shape.kind != Kind::array) return;
  Slot& element = elements_.emplace_back(Slot{.field = form.array, .is_element = true});
  slot.element = &element;
  bind_field(element, shape.element(), path + "[]");
}

void read_members(const Binding& binding, Cursor cursor, Scope& scope, void* object) {
  const std::uint8_t* const end = cursor.at() + cursor.remaining();
  const std::uint8_t* at = cursor.at();
  const std::uint8_t* field_start = at;
  for (const Slot& slot : binding.slots) {
    for (const Field& field : slot.skipped) {
      Cursor skipper(at, end);
      if (field.is_varint) {
        skipper.skip_varint();
      } else {
        Value::skip(field, skipper);
      }
      at = skipper.at();
    }
    if (!slot.repeats_field) field_start = at;
    at = slot.read(slot, Cursor(field_start, end), scope, static_cast<char*>(object) + slot.offset);
  }
}

void descend(Scope& scope, const Cursor& cursor) {
  if (++scope.depth > limits::nesting) {
    throw_decode_error(cursor.at(), "vectors are nested beyond the limit of 64 levels; jfr::Array has no such limit");
  }
}

}  // namespace jfr::detail
