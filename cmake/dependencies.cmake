include(${CMAKE_CURRENT_LIST_DIR}/library_dependencies.cmake)

find_package(spdlog REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(JFR_LINE_EDITOR REQUIRED IMPORTED_TARGET libedit)
pkg_check_modules(JFR_CHECKSUMS REQUIRED IMPORTED_TARGET libcrypto)
