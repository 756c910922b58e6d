jfr_sources(sources)
add_executable(jfr-tool ${sources})
set_target_properties(jfr-tool PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(jfr-tool PRIVATE JFR_VERSION="${PROJECT_VERSION}")
target_include_directories(jfr-tool PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(jfr-tool
  PRIVATE jfr::filters absl::flat_hash_map absl::strings CLI11::CLI11 spdlog::spdlog PkgConfig::JFR_LINE_EDITOR)
add_executable(jfr::tool ALIAS jfr-tool)

if(JFR_INSTALL)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/manual)
  add_custom_command(
    TARGET jfr-tool POST_BUILD
    COMMAND jfr-tool generate man > manual/jfr-tool.1
    COMMAND jfr-tool generate bash > manual/jfr-tool
    COMMAND jfr-tool generate zsh > manual/_jfr-tool
    VERBATIM)
elseif(NOT PROJECT_IS_TOP_LEVEL)
  # Another project builds it only if it calls jfr_generate_types().
  set_target_properties(jfr-tool PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
include(shell/embed.cmake)
