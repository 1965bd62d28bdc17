# How Skerry's targets are compiled and linked.

if(NOT CMAKE_CXX_COMPILER_ID MATCHES "^(GNU|Clang)$")
  message(FATAL_ERROR "Skerry builds with GCC or Clang, not ${CMAKE_CXX_COMPILER_ID}.")
endif()

# skerry_compile(TARGET [SET...]): gives the target the flags that make its arithmetic exact, and
# the named sets of tools/build/manifest.json. They follow the host project's flags, and so win.
function(skerry_compile target)
  set(sets guest)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    list(APPEND sets gcc)
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
      list(APPEND sets gcc_x86)
    endif()
  endif()
  skerry_flags(flags ${sets} float ${ARGN})
  if(SKERRY_DEBUG)
    list(APPEND flags -O0 -g -UNDEBUG)
  else()
    list(APPEND flags -DNDEBUG)
  endif()
  # As one option, or CMake would drop those that the host has given already.
  list(JOIN flags " " flags)
  target_compile_options(${target} PRIVATE "SHELL:${flags}")
  # Linking with -ffast-math would make a library flush denormals in every program that loads it.
  target_link_options(${target} PRIVATE "SHELL:${flags}")
  target_include_directories(${target} BEFORE PRIVATE
    ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/core/include)
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 20
    CXX_STANDARD_REQUIRED ON
    CXX_EXTENSIONS OFF
    CXX_VISIBILITY_PRESET default
    INTERPROCEDURAL_OPTIMIZATION OFF
    POSITION_INDEPENDENT_CODE ON
    UNITY_BUILD OFF)
endfunction()

# Makes a library of the engine's objects into one that users link, as skerry::TARGET.
function(skerry_publish target)
  skerry_compile(${target})
  add_library(skerry::${target} ALIAS ${target})
  target_include_directories(${target} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${target} PRIVATE hwy::hwy Threads::Threads)
  # A shared library keeps to its own copies of inline functions.
  target_link_options(${target} PRIVATE LINKER:-Bsymbolic-functions)
endfunction()
