# The tests that need only GoogleTest, for platforms that Bazel's toolchain does not serve.

enable_language(C)
enable_testing()

find_package(GTest CONFIG QUIET)
if(NOT TARGET GTest::gmock)
  FetchContent_Declare(googletest
    GIT_REPOSITORY https://github.com/google/googletest.git
    GIT_TAG 52eb8108c5bdec04579160ae17225d66034bd723)  # 1.17.0
  set(INSTALL_GTEST OFF CACHE BOOL "")
  set(gtest_force_shared_crt ON CACHE BOOL "")
  FetchContent_MakeAvailable(googletest)
endif()

function(skerry_glob out)
  file(GLOB_RECURSE files RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS ${ARGN})
  set(${out} ${files} PARENT_SCOPE)
endfunction()

function(skerry_compile_test target)
  skerry_compile(${target} tests)
  target_compile_definitions(${target} PRIVATE SKERRY_WITHOUT_XSIMD)
  skerry_link_runtime_statically(${target})
endfunction()

function(skerry_register_test name)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT TEST_TMPDIR=${PROJECT_BINARY_DIR})
endfunction()

add_library(skerry_testing STATIC
  core/testing/convex_case.cc
  core/testing/convex_case_decoder.cc
  core/testing/distance_oracle.cc
  core/testing/dynamics_validator.cc
  core/testing/implicit_shapes.cc
  core/testing/kernel_case.cc
  core/testing/kernel_reference.cc
  core/testing/random_scenes.cc
  core/testing/sample_worlds.cc
  core/testing/shape_validator.cc
  core/testing/world_validator.cc
  tools/determinism/scenes.cc)
skerry_compile_test(skerry_testing)
skerry_link_engine(skerry_testing)
target_link_libraries(skerry_testing PUBLIC GTest::gmock GTest::gtest)
target_precompile_headers(skerry_testing PRIVATE
  <gmock/gmock.h> <gtest/gtest.h> <algorithm> <cmath> <numbers> <random> <span> <variant>)

skerry_glob(tests core/*_test.cc simd/*_test.cc tools/determinism/*_test.cc)
# These need their own flags, or to replace the `operator new` of a shared library.
list(REMOVE_ITEM tests simd/fused_build_test.cc core/api/c/out_of_memory_test.cc)
foreach(source IN LISTS tests)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  skerry_compile_test(${name})
  target_precompile_headers(${name} REUSE_FROM skerry_testing)
  # The precompiled header suits only a target that is compiled just like its own.
  target_link_libraries(${name} PRIVATE skerry_testing GTest::gtest_main ${SKERRY_LIBRARIES})
  skerry_register_test(${name})
endforeach()

skerry_glob(tests core/*_test.c)
foreach(source IN LISTS tests)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES C_STANDARD 99)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PRIVATE skerry_c $<$<NOT:$<PLATFORM_ID:Windows,Darwin>>:m>)
  skerry_register_test(${name})
endforeach()

if(TARGET skerry_cli)
  add_test(NAME unicode_paths_test
    COMMAND ${CMAKE_COMMAND} -DSKERRY=$<TARGET_FILE:skerry_cli>
            "-DEMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR}"
            -P ${PROJECT_SOURCE_DIR}/tools/cli/unicode_paths_test.cmake)
endif()
