include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/jfr)
set(manual_folder ${PROJECT_BINARY_DIR}/apps/manual)

set_target_properties(jfr_filters PROPERTIES EXPORT_NAME filters)
set_target_properties(jfr-tool PROPERTIES EXPORT_NAME tool)
install(TARGETS jfr jfr_filters jfr-tool EXPORT jfr-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY libjfr/include/ filters/include/ TYPE INCLUDE)

install(EXPORT jfr-targets NAMESPACE jfr:: DESTINATION ${package_folder})
write_basic_package_version_file(jfr-config-version.cmake COMPATIBILITY SameMinorVersion)
install(
  FILES cmake/jfr-config.cmake cmake/library_dependencies.cmake cmake/generate_types.cmake
        ${PROJECT_BINARY_DIR}/jfr-config-version.cmake
  DESTINATION ${package_folder})

install(FILES ${manual_folder}/jfr-tool.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${manual_folder}/jfr-tool DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${manual_folder}/_jfr-tool DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)

set(documentation_folder ${CMAKE_INSTALL_DATADIR}/doc/jfr-tool)
install(DIRECTORY docs examples DESTINATION ${documentation_folder})
install(FILES LICENSE DESTINATION ${documentation_folder} RENAME copyright)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/package.cmake)
endif()
