#include "libjfr/model/java_names.hpp"

#include <algorithm>
#include <array>

#include "libjfr/model/scalars.hpp"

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

}  // namespace

std::string source_name(const Value& java_class) {
  std::string name = class_name(java_class);
  std::string_view descriptor = name;
  return name.starts_with('[') ? take_type(descriptor) : name;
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

}  // namespace jfr
