# How Skerry's targets are compiled.

if(NOT CMAKE_CXX_COMPILER_ID MATCHES "^(GNU|Clang|AppleClang)$")
  message(FATAL_ERROR "Skerry builds with GCC or Clang, not ${CMAKE_CXX_COMPILER_ID}. With Visual "
                      "Studio, pass -T ClangCL; MSVC can link what that builds.")
endif()

# skerry_options(OUT SET...): the flags of those sets, as this compiler takes them. clang-cl ignores
# a GNU flag unless it comes after /clang:.
function(skerry_options out)
  skerry_flags(flags ${ARGN})
  if(MSVC)
    list(TRANSFORM flags PREPEND /clang:)
  endif()
  set(${out} ${flags} PARENT_SCOPE)
endfunction()

# skerry_compile(TARGET [SET...]): gives the target the flags that make its arithmetic exact, and
# the named sets of tools/build/manifest.json. They follow the host project's flags, and so win.
function(skerry_compile target)
  set(sets guest)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    list(APPEND sets gcc)
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
      list(APPEND sets gcc_x86)
      if(WIN32)
        list(APPEND sets gcc_x86_windows)
      endif()
    endif()
  elseif(EMSCRIPTEN)
    list(APPEND sets wasm)
  endif()
  list(APPEND sets float ${ARGN})
  if(SKERRY_DEBUG)
    list(APPEND sets debug)
  else()
    list(APPEND sets release)
  endif()
  if(MSVC)
    # Microsoft's standard library must have exceptions in all of a program or in none of it.
    list(REMOVE_ITEM sets engine)
  endif()
  skerry_options(flags ${sets})
  if(MSVC)
    list(APPEND flags /Ob2)  # CMake's own flags for Debug turn inlining off.
  endif()
  # As one option, or CMake would drop those that the host has given already.
  list(JOIN flags " " flags)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:SHELL:${flags}>")
  if(NOT MSVC)
    # Linking with -ffast-math would make a library flush denormals in every program that loads it.
    target_link_options(${target} PRIVATE "SHELL:${flags}")
  endif()
  if(WIN32)
    target_compile_definitions(${target} PRIVATE NOMINMAX)
  endif()
  target_include_directories(${target} BEFORE PRIVATE
    ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/core/include)
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 20
    CXX_STANDARD_REQUIRED ON
    CXX_EXTENSIONS OFF
    CXX_SCAN_FOR_MODULES OFF
    CXX_VISIBILITY_PRESET default
    INTERPROCEDURAL_OPTIMIZATION OFF
    POSITION_INDEPENDENT_CODE ON
    UNITY_BUILD OFF)
  if(APPLE)
    # Else the loader may replace an inline function with the host's copy, and so with its flags.
    set_target_properties(${target} PROPERTIES VISIBILITY_INLINES_HIDDEN ON)
  endif()
endfunction()

# A program or a DLL from MinGW then needs only the DLLs of Windows itself.
function(skerry_link_runtime_statically target)
  if(MINGW)
    target_link_options(${target} PRIVATE -static)
  endif()
endfunction()
