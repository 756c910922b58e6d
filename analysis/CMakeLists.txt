find_package(nlohmann_json REQUIRED)

jfr_sources(sources)
add_library(jfr_analysis STATIC ${sources})
target_include_directories(jfr_analysis PRIVATE ${PROJECT_SOURCE_DIR})
set_source_files_properties(tables/parquet/writer.cpp PROPERTIES COMPILE_DEFINITIONS JFR_VERSION="${PROJECT_VERSION}")
target_link_libraries(jfr_analysis
  PUBLIC jfr::filters
  PRIVATE absl::flat_hash_map absl::strings absl::time fmt::fmt PkgConfig::JFR_CODECS PkgConfig::JFR_RULES
          PkgConfig::JFR_VECTORS nlohmann_json::nlohmann_json)
jfr_embed(jfr_analysis pages profiles/*.html)
jfr_embed(jfr_analysis views views/*.toml)
