jfr_sources(sources)
add_executable(jfr-tool ${sources})
set_target_properties(jfr-tool PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(jfr-tool PRIVATE JFR_VERSION="${PROJECT_VERSION}")
target_include_directories(jfr-tool PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(jfr-tool
  PRIVATE jfr_analysis absl::cleanup absl::flat_hash_map absl::strings absl::time CLI11::CLI11 spdlog::spdlog
          nlohmann_json::nlohmann_json PkgConfig::JFR_CHECKSUMS PkgConfig::JFR_LINE_EDITOR)

# Loading a dozen small shared libraries takes a tenth of the time for a small recording. Where their archives are
# installed, those come first, and the linker then drops the shared ones. What parses input or handles keys stays
# shared, so that security updates reach it.
set(archives)
foreach(name absl_hash absl_city absl_low_level_hash absl_raw_hash_set absl_time absl_time_zone absl_strings
             absl_strings_internal absl_int128 absl_throw_delegate absl_raw_logging_internal absl_base
             absl_spinlock_wait xxhash)
  find_library(JFR_ARCHIVE_${name} lib${name}.a)
  list(APPEND archives ${JFR_ARCHIVE_${name}})
endforeach()
if(NOT archives MATCHES NOTFOUND AND NOT JFR_SANITIZE)
  get_target_property(libraries jfr-tool LINK_LIBRARIES)
  list(JOIN archives "," archives)
  set_target_properties(jfr-tool PROPERTIES LINK_LIBRARIES "jfr_analysis;jfr::filters;jfr::jfr;$<LINK_GROUP:RESCAN,${archives}>;${libraries}")
endif()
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
jfr_embed(jfr-tool scripts shell/scripts/*.jfrs)
