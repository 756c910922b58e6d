jfr_sources(sources)
add_library(jfr_filters STATIC ${sources})
add_library(jfr::filters ALIAS jfr_filters)
target_include_directories(jfr_filters
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(jfr_filters
  PUBLIC jfr
  PRIVATE absl::flat_hash_map absl::strings absl::time fmt::fmt PkgConfig::JFR_RULES PkgConfig::JFR_VECTORS)
jfr_embed(jfr_filters policies policies/*.toml)
