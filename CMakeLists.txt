# For users of the library and the command line. See docs/embedding.md.
cmake_minimum_required(VERSION 3.21)

include(cmake/manifest.cmake)
skerry_version(version)
project(skerry VERSION ${version} DESCRIPTION "3D rigid-body physics" LANGUAGES CXX)

set(SKERRY_CLI_DEFAULT OFF)
if(PROJECT_IS_TOP_LEVEL)
  set(SKERRY_CLI_DEFAULT AUTO)
endif()
set(SKERRY_CLI ${SKERRY_CLI_DEFAULT} CACHE STRING "Build the command line: ON, OFF or AUTO")
option(SKERRY_INSTALL "Add Skerry to `cmake --install`" ${PROJECT_IS_TOP_LEVEL})
option(SKERRY_PYTHON "Build the extension of the Python package, as pip does" OFF)
option(SKERRY_DEBUG "Build Skerry unoptimised and with assertions, to step through it" OFF)

include(GNUInstallDirs)
include(cmake/compile.cmake)

find_package(Threads REQUIRED)
if(NOT TARGET hwy::hwy)
  find_package(hwy CONFIG QUIET)
endif()
if(NOT TARGET hwy::hwy)
  message(FATAL_ERROR "Skerry needs Highway 1.0.3 or later. Install it (Debian: libhwy-dev), or "
                      "add its prefix to CMAKE_PREFIX_PATH.")
endif()

# The engine is compiled once, for both libraries.
skerry_manifest_list(engine_sources sources engine)
add_library(skerry_engine OBJECT ${engine_sources})
skerry_compile(skerry_engine engine)
target_link_libraries(skerry_engine PRIVATE hwy::hwy)
target_precompile_headers(skerry_engine PRIVATE
  <algorithm> <array> <cmath> <memory> <optional> <span> <string> <variant> <vector>)
skerry_flags(kernel_flags kernels)
list(FILTER engine_sources INCLUDE REGEX "^simd/")
set_source_files_properties(${engine_sources} PROPERTIES COMPILE_OPTIONS "${kernel_flags}")

add_library(skerry $<TARGET_OBJECTS:skerry_engine>)
skerry_publish(skerry)
target_compile_features(skerry INTERFACE cxx_std_20)
# Any minor release may change the C++ ABI.
set_target_properties(skerry PROPERTIES SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

skerry_manifest_list(c_sources sources c)
add_library(skerry_c SHARED ${c_sources} $<TARGET_OBJECTS:skerry_engine>)
skerry_publish(skerry_c)
target_compile_options(skerry_c PRIVATE -fexceptions)
target_precompile_headers(skerry_c PRIVATE <skerry/solver.h> <skerry/world.h>)
set(exports ${PROJECT_SOURCE_DIR}/core/c_api/exports.map)
target_link_options(skerry_c PRIVATE LINKER:--version-script=${exports})
set_target_properties(skerry_c PROPERTIES LINK_DEPENDS ${exports})

if(SKERRY_INSTALL)
  include(cmake/install.cmake)
endif()
if(SKERRY_CLI OR SKERRY_PYTHON)
  include(cmake/readers.cmake)
endif()
if(SKERRY_PYTHON)
  include(cmake/python.cmake)
endif()
if(SKERRY_CLI)
  include(cmake/cli.cmake)
endif()
