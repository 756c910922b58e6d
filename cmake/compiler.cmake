set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
endif()

# Designated initialisers leave members at their defaults on purpose. g++ 12 sees overlaps in std::string that
# are not there (GCC bug 105329), and clang a deprecated call inside libstdc++ 12's std::stable_sort.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
                    $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
if(JFR_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()

# So that the static libraries can go into a shared one, such as a Python module, with functions still inlined.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-fno-semantic-interposition)

if(JFR_SANITIZE)
  # Debian's oneTBB is built without the type information that the vptr check needs.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
  # Instrumented code takes three times as long to compile at -O2.
  add_compile_options(${sanitizers} -Og -g1 -D_GLIBCXX_ASSERTIONS)
  add_link_options(${sanitizers})
endif()

# Sets `variable` to the sources in and below the current folder.
function(jfr_sources variable)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()
