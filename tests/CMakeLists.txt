find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(nlohmann_json REQUIRED)

# Optimising the tests themselves would double their build time and buy nothing.
add_compile_options(-O0)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(test_support
  PRIVATE JFR_SOURCE_DIR="${PROJECT_SOURCE_DIR}" JFR_BINARY_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(test_support
  PUBLIC jfr_analysis GTest::gmock GTest::gtest_main rapidcheck nlohmann_json::nlohmann_json absl::flat_hash_map
         absl::strings fmt::fmt)

# Each folder of *_test.cpp files is one program: tests/libjfr/io builds test_libjfr_io.
file(GLOB_RECURSE tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
foreach(source IN LISTS tests)
  cmake_path(GET source PARENT_PATH folder)
  string(REPLACE "/" "_" program "test/${folder}")
  if(NOT TARGET ${program})
    add_executable(${program})
    target_link_libraries(${program} PRIVATE test_support)
    if(folder MATCHES "^apps")
      add_dependencies(${program} jfr-tool)
    endif()
    add_test(NAME ${program} COMMAND ${program} --gtest_brief=1)
  endif()
  target_sources(${program} PRIVATE ${source})
endforeach()

# These compare a JVM's samples with known work, and its sampler misses a thread that is waiting for a core.
set_tests_properties(test_apps_profiles PROPERTIES RUN_SERIAL ON)

# Checks that are not GoogleTest programs describe themselves.
file(GLOB checks CONFIGURE_DEPENDS */checks.cmake)
foreach(check IN LISTS checks)
  include(${check})
endforeach()
