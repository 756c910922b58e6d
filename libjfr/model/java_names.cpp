#include "libjfr/model/java_names.hpp"

#include <algorithm>
#include <array>

namespace jfr {
namespace {

// Reads one type off the front of a descriptor.
std::string take_type(std::string_view& descriptor) {
  constexpr std::string_view codes = "BCDFIJSZ";
  constexpr std::array primitives{"byte", "char", "double", "float", "int", "long", "short", "boolean"};

  const std::size_t dimensions = std::min(descriptor.find_first_not_of('['), descriptor.size());
  descriptor.remove_prefix(dimensions);
  std::string name;
  std::size_t length = 1;
  if (descriptor.starts_with('L')) {
    length = std::min(descriptor.find(';'), descriptor.size());
    name = descriptor.substr(1, length++ - 1);
  } else if (!descriptor.empty()) {
    const std::size_t index = codes.find(descriptor.front());
    name = index == std::string_view::npos ? "<unknown>" : primitives[index];
  }
  descriptor.remove_prefix(std::min(length, descriptor.size()));
  for (std::size_t count = 0; count < dimensions; ++count) name += "[]";
  return name;
}

// async-profiler gives native code this descriptor, and its library for a class.
constexpr std::string_view native_descriptor = "()L;";

std::string text_of(const Value& value) {
  std::string scratch;
  return std::string(value.text(scratch));
}

}  // namespace

Role role_of(const Type& type) {
  constexpr auto roles = std::to_array<std::pair<std::string_view, Role>>({
      {"java.lang.Thread", Role::thread},
      {"java.lang.Class", Role::java_class},
      {"jdk.types.ClassLoader", Role::class_loader},
      {"jdk.types.Method", Role::method},
      {"jdk.types.StackFrame", Role::frame},
      {"jdk.types.StackTrace", Role::stack_trace},
      {"jdk.types.OldObject", Role::old_object},
  });
  const auto* found = std::ranges::find(roles, type.modern_name, &std::pair<std::string_view, Role>::first);
  return found == roles.end() ? Role::other : found->second;
}

std::string class_name(const Value& java_class) {
  std::string name = text_of(java_class.get("name"));
  std::ranges::replace(name, '/', '.');
  std::string_view rest = name;
  if (!name.starts_with('[')) return name;
  std::string spelled = take_type(rest);
  return rest.empty() && !spelled.starts_with("<unknown>") ? spelled : name;
}

std::string method_name(const Value& method) {
  const bool is_native = text_of(method.get("descriptor")) == native_descriptor;
  const std::string owner = is_native ? "" : class_name(method.get("type"));
  const std::string name = text_of(method.get("name"));
  return owner.empty() ? name : owner + "." + name;
}

std::string method_signature(const Value& method) {
  const std::string descriptor = text_of(method.get("descriptor"));
  if (!descriptor.starts_with('(') || descriptor == native_descriptor) return method_name(method);
  return method_name(method) + "(" + parameter_list(descriptor) + ")";
}

std::string parameter_list(std::string_view descriptor) {
  if (!descriptor.starts_with('(')) return {};
  descriptor = descriptor.substr(1, descriptor.rfind(')') - 1);
  std::string list;
  while (!descriptor.empty()) {
    const std::string type = take_type(descriptor);
    list.append(list.empty() ? "" : ", ").append(type, type.find_last_of("./") + 1);
  }
  return list;
}

Value thread_name(const Value& thread) {
  const Value java_name = thread.get("javaName");
  if (java_name.kind() == Value::Kind::string && !java_name.string().content.empty()) return java_name;
  const Value os_name = thread.get("osName");
  if (os_name.kind() == Value::Kind::string) return os_name;
  return java_name.kind() == Value::Kind::string ? java_name : Value();
}

std::string thread_label(const Value& thread) {
  std::string name = text_of(thread_name(thread));
  if (!name.empty()) return name;
  const Value id = thread.get("javaThreadId");
  return id.kind() == Value::Kind::integer && id.integer() > 0 ? "#" + std::to_string(id.integer()) : name;
}

}  // namespace jfr
