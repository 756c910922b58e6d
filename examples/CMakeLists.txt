cmake_minimum_required(VERSION 3.25)
project(jfr_examples LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(jfr REQUIRED)
endif()

add_custom_target(examples)
foreach(example before_overload count_samples count_samples_parallel count_samples_untyped redact_java_home
                redact_secrets)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE jfr::filters)
  add_dependencies(examples ${example})
endforeach()
