cmake_minimum_required(VERSION 3.25)
project(jfr VERSION 0.1.0 DESCRIPTION "Scrubs, converts and queries Java Flight Recorder files" LANGUAGES CXX)

option(JFR_BUILD_TESTS "Build the tests" OFF)
option(JFR_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(JFR_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" ${PROJECT_IS_TOP_LEVEL})

include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)

add_subdirectory(libjfr)
add_subdirectory(filters)
add_subdirectory(apps)

if(JFR_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
