# find_package(jfr) gives the targets jfr::jfr, jfr::filters and jfr::tool, and the function jfr_generate_types().

include(${CMAKE_CURRENT_LIST_DIR}/library_dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/jfr-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/generate_types.cmake)
