add_custom_target(examples)
foreach(example before_overload count_samples count_samples_parallel count_samples_untyped redact_java_home
                redact_secrets)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE jfr::filters)
  add_dependencies(examples ${example})
endforeach()
