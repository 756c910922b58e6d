# Compiled with the tests, though not linked, so that it keeps up with the code.
add_library(plain_threads OBJECT ${CMAKE_CURRENT_LIST_DIR}/plain_threads.cpp)
target_link_libraries(plain_threads PRIVATE test_support)
