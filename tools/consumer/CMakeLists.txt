# A user's project, which CI builds outside the checkout. It takes Skerry from a Git repository if
# one is given, and else from an installation.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)

if(HIGHWAY_HEADERS)
  # AArch64 needs only Highway's headers, which are the same for every CPU.
  # The target has the name that Highway's own CMakeLists.txt gives it.
  add_library(hwy INTERFACE)
  target_compile_options(hwy INTERFACE -idirafter ${HIGHWAY_HEADERS})
endif()

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(skerry GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
  FetchContent_MakeAvailable(skerry)
else()
  find_package(skerry 0.1 REQUIRED)
endif()

add_library(scenes OBJECT rivals.cc tools/determinism/scenes.cc)
target_include_directories(scenes PUBLIC .)
target_link_libraries(scenes PUBLIC skerry::skerry)

foreach(program hashes resume)
  add_executable(${program} tools/determinism/${program}.cc)
  target_link_libraries(${program} PRIVATE scenes)
endforeach()
