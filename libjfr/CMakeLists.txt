jfr_sources(sources)
add_library(jfr STATIC ${sources})
add_library(jfr::jfr ALIAS jfr)
target_compile_features(jfr PUBLIC cxx_std_20)
target_include_directories(jfr
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(jfr
  PRIVATE TBB::tbb absl::flat_hash_map absl::strings absl::time fmt::fmt PkgConfig::JFR_CODECS PkgConfig::JFR_VECTORS Threads::Threads)
