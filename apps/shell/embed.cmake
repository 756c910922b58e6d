# Compiles the named scripts into the program, so that they work wherever it is.
file(GLOB named_scripts CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/scripts/*.jfrs)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${named_scripts})

set(script_entries "")
foreach(script IN LISTS named_scripts)
  cmake_path(GET script STEM script_name)
  file(READ ${script} script_text)
  string(APPEND script_entries "      {\"${script_name}\", R\"jfrs(${script_text})jfrs\"},\n")
endforeach()

file(CONFIGURE OUTPUT built_in_scripts.cpp @ONLY CONTENT [[
#include "apps/shell/scripts.hpp"

std::span<const jfr::app::BuiltInScript> jfr::app::built_in_scripts() {
  static constexpr BuiltInScript all[] = {
@script_entries@  };
  return all;
}
]])
target_sources(jfr-tool PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/built_in_scripts.cpp)
target_link_libraries(jfr-tool PRIVATE absl::cleanup absl::time)
