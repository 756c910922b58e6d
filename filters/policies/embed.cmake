# Compiles the built-in rule files in: NAME.toml becomes NAME.inc, which holds one string literal.
foreach(name secrets identities)
  set(source ${CMAKE_CURRENT_LIST_DIR}/${name}.toml)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(READ ${source} rules)
  file(CONFIGURE OUTPUT generated/policies/${name}.inc CONTENT "R\"toml(@rules@)toml\"\n" @ONLY)
endforeach()
target_include_directories(jfr_filters PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
