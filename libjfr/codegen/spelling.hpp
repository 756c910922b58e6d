#pragma once

// Turns a recording's text, which can be anything, into pieces of C++.

#include <map>
#include <string>
#include <string_view>

namespace jfr::codegen {

// Gives out identifiers that differ from each other, from keywords and from the system's macros.
class Identifiers {
 public:
  // jdk.ExecutionSample becomes JdkExecutionSample.
  std::string for_type(std::string_view name);
  // span.id becomes spanId, and class becomes class_.
  std::string for_member(std::string_view name);

 private:
  std::string distinct(std::string identifier, bool reserved);

  std::map<std::string, std::size_t> uses_;
};

// Whether generated code can go into a namespace of this name, such as `shop::events`.
bool is_namespace_name(std::string_view name);

std::string string_literal(std::string_view text);
// One line, with its slashes.
std::string comment(std::string_view text);

}  // namespace jfr::codegen
