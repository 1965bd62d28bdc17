# Defines hwy::hwy, if the project has added Highway or the system has 1.0.3 or later. It is
# installed too, for users of the static library.

function(skerry_find_highway)
  set(least 1.0.3)
  if(NOT TARGET hwy::hwy AND NOT TARGET hwy)
    find_package(hwy ${least} CONFIG QUIET)
  endif()
  if(TARGET hwy::hwy)
    return()
  endif()

  # Highway's own CMakeLists.txt gives its library no alias.
  if(TARGET hwy)
    add_library(hwy::hwy INTERFACE IMPORTED)
    target_link_libraries(hwy::hwy INTERFACE hwy)
    return()
  endif()

  # Upstream's 1.0.3 installs no CMake package.
  if(CMAKE_DISABLE_FIND_PACKAGE_hwy)
    return()
  endif()
  find_path(SKERRY_HIGHWAY_INCLUDE hwy/highway.h)
  find_library(SKERRY_HIGHWAY_LIBRARY hwy)
  # WebAssembly has no instruction set to detect, so it needs only the headers.
  if(NOT SKERRY_HIGHWAY_INCLUDE OR NOT (SKERRY_HIGHWAY_LIBRARY OR EMSCRIPTEN))
    return()
  endif()
  set(numbers)
  foreach(header highway.h base.h)
    file(STRINGS ${SKERRY_HIGHWAY_INCLUDE}/hwy/${header} lines
      REGEX "^#define HWY_(MAJOR|MINOR|PATCH) ")
    string(REGEX MATCHALL "[0-9]+" more "${lines}")
    list(APPEND numbers ${more})
  endforeach()
  list(JOIN numbers . version)
  if(version VERSION_GREATER_EQUAL least)
    add_library(hwy::hwy INTERFACE IMPORTED)
    target_include_directories(hwy::hwy INTERFACE ${SKERRY_HIGHWAY_INCLUDE})
    if(SKERRY_HIGHWAY_LIBRARY)
      target_link_libraries(hwy::hwy INTERFACE ${SKERRY_HIGHWAY_LIBRARY})
    endif()
  endif()
endfunction()

skerry_find_highway()
