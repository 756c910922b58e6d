# Two components, which scripts/package packs apart: `program` and `development`.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/jfr)
set(manual_folder ${PROJECT_BINARY_DIR}/apps/manual)
set(documentation_folder ${CMAKE_INSTALL_DATADIR}/doc/jfr-tool)
set_target_properties(jfr_filters PROPERTIES EXPORT_NAME filters)
set_target_properties(jfr-tool PROPERTIES EXPORT_NAME tool)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(TARGETS jfr-tool EXPORT jfr-targets)
install(FILES ${manual_folder}/jfr-tool.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${manual_folder}/jfr-tool DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${manual_folder}/_jfr-tool DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
install(DIRECTORY docs DESTINATION ${documentation_folder})
install(FILES CHANGELOG.md LICENSE README.md DESTINATION ${documentation_folder})

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME development)
install(TARGETS jfr jfr_filters EXPORT jfr-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY libjfr/include/ filters/include/ TYPE INCLUDE)
install(DIRECTORY examples DESTINATION ${documentation_folder})
install(EXPORT jfr-targets NAMESPACE jfr:: DESTINATION ${package_folder})
write_basic_package_version_file(jfr-config-version.cmake COMPATIBILITY SameMinorVersion)
install(
  FILES cmake/jfr-config.cmake cmake/library_dependencies.cmake cmake/generate_types.cmake
        ${PROJECT_BINARY_DIR}/jfr-config-version.cmake
  DESTINATION ${package_folder})

add_executable(launcher EXCLUDE_FROM_ALL packaging/launcher.cpp)
target_link_options(launcher PRIVATE -static -Wl,--gc-sections)
