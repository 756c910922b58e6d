# A project of its own, because every source must be instrumented. `scripts/test --threads` builds and runs it.
cmake_minimum_required(VERSION 3.25)
project(jfr_threads LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
# Unoptimised, it compiles fastest and hides no access.
add_compile_options(-O0 -g1 -fsanitize=thread)
add_link_options(-fsanitize=thread)
add_subdirectory(../.. jfr EXCLUDE_FROM_ALL)
target_sources(jfr-tool PRIVATE plain_threads.cpp)
