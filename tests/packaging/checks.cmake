add_executable(api-check ${PROJECT_SOURCE_DIR}/tools/api-bench/main.cpp ${PROJECT_BINARY_DIR}/tools/api-bench/typed_fields.cpp)
target_include_directories(api-check PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(api-check PRIVATE jfr::jfr)
jfr_generate_types(api-check RECORDINGS ${PROJECT_SOURCE_DIR}/testdata/sample.jfr)
add_dependencies(test_apps_library api-check examples)

# A sanitized library needs a sanitized consumer, and is never packaged.
if(NOT JFR_SANITIZE)
  foreach(way install packages fetch)
    add_test(NAME packaging_${way} COMMAND ${CMAKE_CURRENT_LIST_DIR}/check ${way} ${PROJECT_BINARY_DIR})
  endforeach()
  # scripts/package brings the build up to date, which must not happen under a running test.
  set_tests_properties(packaging_packages PROPERTIES RUN_SERIAL ON)
endif()
