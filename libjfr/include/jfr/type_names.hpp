#pragma once

#include <string>
#include <string_view>

namespace jfr {

// The part after the last dot.
inline std::string_view simple_type_name(std::string_view name) { return name.substr(name.rfind('.') + 1); }

// JDK 9 and 10 say `com.oracle.jdk.X` and `com.oracle.jfr.types.X` for today's `jdk.X` and `jdk.types.X`.
inline std::string modern_type_name(std::string_view name) {
  constexpr std::string_view vendor = "com.oracle.";
  constexpr std::string_view old_types = "com.oracle.jfr.types.";
  if (name.starts_with("com.oracle.jdk.")) return std::string(name.substr(vendor.size()));
  if (name.starts_with(old_types)) return std::string("jdk.types.").append(name.substr(old_types.size()));
  return std::string(name);
}

}  // namespace jfr
