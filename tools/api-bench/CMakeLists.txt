set(JFR_BENCH_RECORDINGS ${PROJECT_SOURCE_DIR}/testdata/sample.jfr
    CACHE STRING "The recordings whose types api-bench reads as structs")

file(CONFIGURE OUTPUT typed_fields.cpp CONTENT [[
#include "jfr_types.hpp"
#include "tools/api-bench/fields.hpp"

void add_typed_handlers(jfr::Handlers& handlers, Totals& totals) {
  add_handlers(jfr::Tag<jfr_types::event_types>{}, handlers, totals);
}
]])

add_executable(api-bench main.cpp ${CMAKE_CURRENT_BINARY_DIR}/typed_fields.cpp)
set_target_properties(api-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(api-bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(api-bench PRIVATE jfr::jfr)
jfr_generate_types(api-bench RECORDINGS ${JFR_BENCH_RECORDINGS})
