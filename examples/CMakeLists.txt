foreach(example count_samples count_samples_untyped count_samples_parallel before_overload redact_java_home)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE jfr::filters)
endforeach()
