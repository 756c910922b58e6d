set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME jfr-tool)
set(CPACK_PACKAGE_CONTACT "The jfr-tool project")
set(CPACK_PACKAGE_DESCRIPTION
    "Removes secrets and unwanted events from a recording, so that it can be shared,
and turns recordings into text, tables and profiles. The package also holds the
C++ libraries, their headers and their CMake package.")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian_layout.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, g++")

# dpkg-shlibdeps finds what the program needs. The list is what library_dependencies.cmake looks for.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(development_packages
    libabsl-dev libfmt-dev libhwy-dev libisal-dev liblz4-dev libpsl-dev libre2-dev libsodium-dev
    libtbb-dev libtomlplusplus-dev libutf8proc-dev libxxhash-dev libzip-dev libzstd-dev pkg-config zlib1g-dev)
list(JOIN development_packages ", " CPACK_DEBIAN_PACKAGE_DEPENDS)

include(CPack)
