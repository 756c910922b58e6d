# jfr_generate_types(TARGET RECORDINGS file... [OUTPUT header] [NAMESPACE name]
#                    [INCLUDE_EVENTS name...] [EXCLUDE_EVENTS name...]
#                    [INCLUDE_CATEGORIES name...] [EXCLUDE_CATEGORIES name...])
#
# Runs `jfr-tool codegen` during the build, and again when a recording changes. The target's sources can then include
# the header by the name given as OUTPUT, which is jfr_types.hpp by default.
function(jfr_generate_types target)
  set(filters INCLUDE_EVENTS EXCLUDE_EVENTS INCLUDE_CATEGORIES EXCLUDE_CATEGORIES)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OUTPUT;NAMESPACE" "RECORDINGS;${filters}")
  if(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES OR NOT arg_RECORDINGS)
    message(FATAL_ERROR "usage: jfr_generate_types(TARGET RECORDINGS file... [OUTPUT header] [NAMESPACE name] "
                        "[INCLUDE_EVENTS|EXCLUDE_EVENTS|INCLUDE_CATEGORIES|EXCLUDE_CATEGORIES name...])")
  endif()

  set(recordings)
  foreach(recording IN LISTS arg_RECORDINGS)
    get_filename_component(recording "${recording}" ABSOLUTE)
    list(APPEND recordings "${recording}")
  endforeach()

  set(options)
  foreach(keyword NAMESPACE ${filters})
    if(DEFINED arg_${keyword})
      string(TOLOWER "--${keyword}" flag)
      string(REPLACE "_" "-" flag "${flag}")
      list(JOIN arg_${keyword} "," value)
      list(APPEND options "${flag}=${value}")
    endif()
  endforeach()

  if(NOT arg_OUTPUT)
    set(arg_OUTPUT jfr_types.hpp)
  endif()
  set(include_folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_jfr_types")
  get_filename_component(header "${arg_OUTPUT}" ABSOLUTE BASE_DIR "${include_folder}")
  get_filename_component(header_folder "${header}" DIRECTORY)
  if(IS_ABSOLUTE "${arg_OUTPUT}")
    set(include_folder "${header_folder}")
  endif()

  add_custom_command(
    OUTPUT "${header}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${header_folder}"
    COMMAND jfr::tool codegen --quiet --force --output "${header}" ${options} ${recordings}
    DEPENDS jfr::tool ${recordings}
    COMMENT "Generating ${arg_OUTPUT}"
    VERBATIM)
  target_sources(${target} PRIVATE "${header}")
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${include_folder}>")
endfunction()
