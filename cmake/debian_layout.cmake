# Run by CPack on the staged files. Debian compresses manual pages, and its zsh has another folder for packages.

set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
execute_process(COMMAND gzip -9n ${share}/man/man1/jfr-tool.1 COMMAND_ERROR_IS_FATAL ANY)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)

# The program holds code of these libraries, from their archives or their headers, so their notices go with it.
foreach(package libabsl-dev libbsd-dev libcli11-dev libedit-dev libfmt-dev libhwy-dev libmd-dev libprotozero-dev
                libre2-dev libsodium-dev libspdlog-dev libtbb-dev libtinfo6 libtomlplusplus-dev libxxhash-dev tao-pegtl-dev)
  configure_file(/usr/share/doc/${package}/copyright ${share}/doc/jfr-tool/notices/${package} COPYONLY)
endforeach()

# Whatever the umask of the build.
execute_process(COMMAND chmod -R u=rwX,go=rX ${CPACK_TEMPORARY_DIRECTORY} COMMAND_ERROR_IS_FATAL ANY)
