cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(JFR_URL)
  include(FetchContent)
  FetchContent_Declare(jfr GIT_REPOSITORY ${JFR_URL} GIT_TAG main)
  FetchContent_MakeAvailable(jfr)
else()
  find_package(jfr 0.1 REQUIRED)
endif()

add_library(count_requests SHARED count_requests.cpp)
target_link_libraries(count_requests PRIVATE jfr::jfr)
jfr_generate_types(count_requests RECORDINGS sample.jfr OUTPUT shop/events.hpp NAMESPACE shop
                   INCLUDE_CATEGORIES "Web Server" Database EXCLUDE_EVENTS Query)

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE count_requests)

add_executable(redact_java_home redact_java_home.cpp)
target_link_libraries(redact_java_home PRIVATE jfr::filters)
