#include "filters/jfrpath/shape.hpp"

#include "libjfr/model/java_names.hpp"

namespace jfr::jfrpath {
namespace {

void widen(Shape& shape, const Datum& datum) {
  switch (datum.kind()) {
    case Datum::Kind::boolean: shape.kind = Shape::Kind::boolean; break;
    case Datum::Kind::text: shape.kind = Shape::Kind::text; break;
    case Datum::Kind::integer:
    case Datum::Kind::real:
      shape.kind = Shape::Kind::number;
      shape.unit = datum.unit();
      break;
    case Datum::Kind::list:
      shape.array = true;
      for (const Datum& element : datum.list()) widen(shape, element);
      break;
    case Datum::Kind::object:
      shape.kind = Shape::Kind::structure;
      for (const Member& member : datum.object().members) {
        auto known = std::ranges::find(shape.members, member.name, &Shape::Member::name);
        if (known == shape.members.end()) known = shape.members.insert(known, {std::string(member.name)});
        known->hidden = &member >= std::to_address(datum.object().shown().end());
        widen(known->shape, member.value);
      }
      break;
    default: break;
  }
}

}  // namespace

Shape Shape::of(const Type& type) {
  Shape shape{.kind = Kind::number};
  if (type.simple) {
    shape = of(type.fields.front());
  } else if (type.kind == TypeKind::structure) {
    shape.kind = Kind::structure;
  } else if (type.kind == TypeKind::string || type.kind == TypeKind::character) {
    shape.kind = Kind::text;
  } else if (type.kind == TypeKind::boolean) {
    shape.kind = Kind::boolean;
  }
  shape.type = &type;
  return shape;
}

Shape Shape::of(const Field& field) {
  Shape shape = of(*field.type);
  shape.array |= field.array;
  if (shape.kind == Kind::number) shape.unit = unit_of(field);
  return shape;
}

Shape Shape::of(std::span<const Datum> data) {
  Shape shape;
  for (const Datum& datum : data) widen(shape, datum);
  return shape;
}

Shape Shape::element() const {
  Shape one = *this;
  one.array = false;
  return one;
}

const Shape* Shape::member(std::string_view name) const {
  const auto found = std::ranges::find(members, name, &Member::name);
  return found == members.end() ? nullptr : &found->shape;
}

const Type* Shape::struct_type() const {
  const Type* inner = kind == Kind::structure ? type : nullptr;
  while (inner != nullptr && inner->simple) inner = inner->fields.front().type;
  return inner;
}

std::vector<std::string> Shape::names() const {
  std::vector<std::string> names;
  if (const Type* stored = struct_type()) {
    for (const Field& field : stored->fields) names.emplace_back(field.name);
    for (const char* name :
         {"thread", "name", "endTime", "eventType", "eventLabel", "recording", "settingFor", "settingLabel"}) {
      if (derived_field(*stored, name) != Derived::none) names.emplace_back(name);
    }
  }
  for (const Member& one : members) names.push_back(one.name);
  return names;
}

Derived derived_field(const Type& type, std::string_view name) {
  if (type.field(name) != nullptr) return Derived::none;
  if (!type.is_event) return name == "name" && role_of(type) == Role::thread ? Derived::thread_name : Derived::none;
  if (name == "thread" && type.thread_field() != nullptr) return Derived::thread;
  if (name == "endTime" && type.field("startTime") != nullptr) return Derived::end_time;
  if (name == "recording") return Derived::recording;
  if (name == "eventLabel") return Derived::event_label;
  if (type.modern_name == "jdk.ActiveSetting" && (name == "settingFor" || name == "settingLabel"))
    return name == "settingFor" ? Derived::setting_for : Derived::setting_label;
  return name == "eventType" ? Derived::event_type : Derived::none;
}

}  // namespace jfr::jfrpath
