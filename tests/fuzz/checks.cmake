# The fuzzers are compiled with the tests, though not linked, so that they keep up with the code.
file(GLOB fuzzer_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
add_library(fuzzer_objects OBJECT ${fuzzer_sources})
target_link_libraries(fuzzer_objects PRIVATE test_support)
