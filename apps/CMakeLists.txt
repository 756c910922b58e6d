jfr_sources(sources)
add_executable(jfr-tool ${sources})
set_target_properties(jfr-tool PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(jfr-tool PRIVATE JFR_VERSION="${PROJECT_VERSION}")
target_include_directories(jfr-tool PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(jfr-tool
  PRIVATE jfr::filters absl::flat_hash_map absl::strings CLI11::CLI11 spdlog::spdlog PkgConfig::JFR_LINE_EDITOR)
