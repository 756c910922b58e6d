# A processor runs only its widest vector code, so the tests of that code are built again for narrower ones.
set(vector_sources filters/text/gram_filter.cpp filters/text/byte_patterns.cpp libjfr/encoding/varint_runs.cpp)
list(TRANSFORM vector_sources PREPEND ${PROJECT_SOURCE_DIR}/)
foreach(bits 0 256)
  add_library(vectors_${bits} OBJECT ${vector_sources})
  target_compile_definitions(vectors_${bits} PRIVATE JFR_WIDEST_VECTOR=${bits})
  target_link_libraries(vectors_${bits} PRIVATE test_support PkgConfig::JFR_VECTORS)
  add_executable(test_vectors_${bits} filters/text/known_values_test.cpp filters/text/sieve_test.cpp
                                      libjfr/core/encoding_test.cpp)
  target_link_libraries(test_vectors_${bits} PRIVATE vectors_${bits} test_support)
  set_target_properties(vectors_${bits} test_vectors_${bits} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_test(NAME test_vectors_${bits} COMMAND test_vectors_${bits} --gtest_brief=1)
endforeach()
