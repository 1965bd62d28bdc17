# The C++ library, skerry::skerry, and the C library, skerry::skerry_c.

include(${CMAKE_CURRENT_LIST_DIR}/exports.cmake)

# The engine is compiled once, for both.
skerry_manifest_list(engine_sources sources engine)
add_library(skerry_engine OBJECT ${engine_sources})
skerry_compile(skerry_engine engine)
target_link_libraries(skerry_engine PRIVATE hwy::hwy)
target_precompile_headers(skerry_engine PRIVATE
  <algorithm> <array> <cmath> <memory> <optional> <span> <string> <variant> <vector>)
skerry_options(kernel_flags kernels)
set(kernel_sources ${engine_sources})
list(FILTER kernel_sources INCLUDE REGEX "^simd/")
set_source_files_properties(${kernel_sources} PROPERTIES COMPILE_OPTIONS "${kernel_flags}")
if(EMSCRIPTEN AND NOT SKERRY_DEBUG)
  # Saving and loading bytes would else be a third of the download.
  list(FILTER engine_sources INCLUDE REGEX "^core/(snapshot/|dynamics/(load|save)_)")
  set_source_files_properties(${engine_sources} PROPERTIES
    COMPILE_OPTIONS -Os SKIP_PRECOMPILE_HEADERS ON)
endif()

# Makes a target into one that holds the engine.
function(skerry_link_engine target)
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:skerry_engine> ${SKERRY_HIGHWAY_OBJECTS})
  target_link_libraries(${target} PRIVATE ${SKERRY_LIBRARIES})
  if(NOT APPLE AND NOT WIN32 AND NOT EMSCRIPTEN)
    # A shared library keeps to its own copies of inline functions.
    target_link_options(${target} PRIVATE LINKER:-Bsymbolic-functions)
  endif()
endfunction()

function(skerry_add_library target)
  add_library(${target} ${ARGN})
  add_library(skerry::${target} ALIAS ${target})
  skerry_compile(${target})
  skerry_link_engine(${target})
  target_include_directories(${target} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endfunction()

# A DLL of C++ would tie its users to one compiler and one run-time library.
if(WIN32 OR EMSCRIPTEN)
  skerry_add_library(skerry STATIC)
else()
  skerry_add_library(skerry)
endif()
target_compile_features(skerry INTERFACE cxx_std_20)
# Any minor release may change the C++ ABI.
set_target_properties(skerry PROPERTIES SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# Its sources catch exceptions, whatever the host's flags say.
skerry_manifest_list(c_sources sources c)
if(EMSCRIPTEN)
  skerry_add_library(skerry_c STATIC ${c_sources})
  target_compile_options(skerry_c PRIVATE -fwasm-exceptions)
  target_link_options(skerry_c INTERFACE -fwasm-exceptions)
else()
  skerry_add_library(skerry_c SHARED ${c_sources})
  target_compile_options(skerry_c PRIVATE $<IF:$<BOOL:${MSVC}>,/EHsc,-fexceptions>)
  skerry_export_c_functions(skerry_c)
  skerry_link_runtime_statically(skerry_c)
endif()
if(WIN32)
  # One pair of names, whichever compiler built them and whichever links them.
  set_target_properties(skerry_c PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib)
endif()
target_precompile_headers(skerry_c PRIVATE <skerry/solver.h> <skerry/world.h>)
