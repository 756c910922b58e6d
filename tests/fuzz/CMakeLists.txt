# A project of its own, because libFuzzer needs clang and every source instrumented. scripts/fuzz builds it.
cmake_minimum_required(VERSION 3.25)
project(jfr_fuzzers LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(JFR_SANITIZE ON CACHE BOOL "")
add_compile_options(-O1 -fsanitize=fuzzer-no-link)
cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)
add_subdirectory(${root} jfr EXCLUDE_FROM_ALL)
include(${root}/cmake/compiler.cmake)
include(${root}/cmake/dependencies.cmake)

add_library(fuzz_support STATIC invariant.cpp layouts.cpp seed_recordings.cpp ../support/chunk_builder.cpp
                                ../support/process.cpp)
target_compile_definitions(fuzz_support PRIVATE JFR_SOURCE_DIR="${root}" JFR_BINARY_DIR="${PROJECT_BINARY_DIR}")
target_include_directories(fuzz_support PUBLIC ${root})
target_link_libraries(fuzz_support PUBLIC jfr_analysis absl::flat_hash_map absl::strings fmt::fmt)

add_executable(write_seeds write_seeds.cpp)
target_link_libraries(write_seeds PRIVATE fuzz_support -fsanitize=fuzzer-no-link)

file(GLOB fuzzers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} fuzz_*.cpp)
foreach(source IN LISTS fuzzers)
  cmake_path(GET source STEM program)
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE fuzz_support -fsanitize=fuzzer)
endforeach()

# The chunk fuzzer runs the program's own commands, whose speed matters less than the time to compile them.
target_compile_options(fuzz_chunks PRIVATE -O0)
foreach(property SOURCES INCLUDE_DIRECTORIES COMPILE_DEFINITIONS LINK_LIBRARIES)
  get_target_property(values jfr-tool ${property})
  list(FILTER values EXCLUDE REGEX "/main.cpp$|^::@")
  set_property(TARGET fuzz_chunks APPEND PROPERTY ${property} ${values})
endforeach()
