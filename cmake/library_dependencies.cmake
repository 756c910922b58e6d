# What the static libraries link with. An installation finds them with this same file, and packaging/control names their
# Debian packages.

find_package(PkgConfig REQUIRED QUIET)
find_package(Threads REQUIRED QUIET)
find_package(TBB REQUIRED QUIET)
find_package(absl REQUIRED QUIET)
find_package(fmt REQUIRED QUIET)

pkg_check_modules(JFR_CODECS REQUIRED QUIET IMPORTED_TARGET libzstd liblz4 libisal libzip)
pkg_check_modules(JFR_VECTORS REQUIRED QUIET IMPORTED_TARGET libhwy libxxhash)
pkg_check_modules(JFR_RULES REQUIRED QUIET IMPORTED_TARGET re2 libsodium tomlplusplus libutf8proc libpsl)
