# What the engine needs: threads and Highway. This sets
#
#   SKERRY_LIBRARIES        what a library or program with the engine's objects must link
#   SKERRY_HIGHWAY_OBJECTS  a fetched Highway's objects, which go into Skerry's own libraries so
#                           that these can be installed without it

include(FetchContent)
include(${CMAKE_CURRENT_LIST_DIR}/skerry-find-highway.cmake)

function(skerry_fetch_highway)
  message(STATUS "Fetching Highway, since no release from 1.0.3 on was found.")
  FetchContent_Declare(highway
    GIT_REPOSITORY https://github.com/google/highway.git
    GIT_TAG 2607d3b5b0113992fe84d3848859eae13b3b52c1)  # 1.4.0
  # These policies let the variables below override Highway's options, inside this function only.
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(CMAKE_POLICY_DEFAULT_CMP0126 NEW)
  foreach(part CONTRIB EXAMPLES INSTALL TESTS)
    set(HWY_ENABLE_${part} OFF)
  endforeach()
  set(HWY_FORCE_STATIC_LIBS ON)
  set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
  FetchContent_MakeAvailable(highway)
  set_property(DIRECTORY ${highway_SOURCE_DIR} PROPERTY EXCLUDE_FROM_ALL ON)
endfunction()

set(SKERRY_LIBRARIES)
set(SKERRY_HIGHWAY_OBJECTS)
if(TARGET hwy::hwy)
  list(APPEND SKERRY_LIBRARIES hwy::hwy)
else()
  skerry_fetch_highway()
  skerry_find_highway()
  set(SKERRY_HIGHWAY_OBJECTS $<TARGET_OBJECTS:hwy>)
endif()

# Under Emscripten, threads are the choice of the whole program, which passes -pthread.
if(NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
  list(APPEND SKERRY_LIBRARIES Threads::Threads)
endif()
