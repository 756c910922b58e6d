jfr_sources(sources)
add_library(jfr_analysis STATIC ${sources})
target_include_directories(jfr_analysis PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(jfr_analysis
  PUBLIC jfr::filters
  PRIVATE absl::flat_hash_map absl::strings absl::time fmt::fmt PkgConfig::JFR_CODECS PkgConfig::JFR_RULES
          PkgConfig::JFR_VECTORS)
jfr_embed(jfr_analysis pages profiles/*.html)
jfr_embed(jfr_analysis views views/*.toml)
