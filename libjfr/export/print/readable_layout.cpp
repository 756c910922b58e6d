#include "libjfr/export/print/readable_layout.hpp"

#include "libjfr/model/scalars.hpp"

namespace jfr {

ReadableLayout::ReadableLayout(const Type& type) : opening(visible(type.name) + " {\n") {
  constexpr std::pair<std::string_view, Role> roles[] = {
      {"java.lang.Thread", Role::thread},
      {"java.lang.Class", Role::java_class},
      {"jdk.types.ClassLoader", Role::class_loader},
      {"jdk.types.Method", Role::method},
      {"jdk.types.StackTrace", Role::stack_trace},
      {"jdk.types.OldObject", Role::old_object},
  };
  for (const auto& [name, named_role] : roles) {
    if (name == type.modern_name) role = named_role;
  }
  for (const Field& field : type.fields) {
    Member& member = members.emplace_back(Member{visible(field.name) + " = ", Quantity(field)});
    if (field.name == "duration" && field.time_kind == TimeKind::timespan) member.place = Place::unless_zero;
    if (field.name == "eventThread" || field.name == "stackTrace") member.place = Place::last;
  }
}

}  // namespace jfr
