# What CMake shares with Bazel: the sources and flags of tools/build/manifest.json, and the version
# in <skerry/version.h>.

set(SKERRY_MANIFEST_FILE ${CMAKE_CURRENT_SOURCE_DIR}/tools/build/manifest.json)
set(SKERRY_VERSION_FILE ${CMAKE_CURRENT_SOURCE_DIR}/core/include/skerry/version.h)
set_property(DIRECTORY APPEND PROPERTY
  CMAKE_CONFIGURE_DEPENDS ${SKERRY_MANIFEST_FILE} ${SKERRY_VERSION_FILE})
file(READ ${SKERRY_MANIFEST_FILE} SKERRY_MANIFEST)

function(skerry_version out)
  file(STRINGS ${SKERRY_VERSION_FILE} line REGEX "^#define SKERRY_VERSION ")
  string(REPLACE "#define SKERRY_VERSION " "" number "${line}")
  math(EXPR major "${number} / 10000")
  math(EXPR minor "${number} / 100 % 100")
  math(EXPR patch "${number} % 100")
  set(${out} ${major}.${minor}.${patch} PARENT_SCOPE)
endfunction()

# skerry_manifest_list(OUT KEY...): the strings of the array that the keys lead to.
function(skerry_manifest_list out)
  string(JSON array GET "${SKERRY_MANIFEST}" ${ARGN})
  string(JSON count LENGTH "${array}")
  set(items)
  foreach(number RANGE 1 ${count})
    math(EXPR index "${number} - 1")
    string(JSON item GET "${array}" ${index})
    list(APPEND items ${item})
  endforeach()
  set(${out} ${items} PARENT_SCOPE)
endfunction()

# skerry_flags(OUT SET...): the flags of those sets, in order.
function(skerry_flags out)
  set(flags)
  foreach(name IN LISTS ARGN)
    string(JSON count LENGTH "${SKERRY_MANIFEST}" flags ${name})
    foreach(number RANGE 1 ${count})
      math(EXPR index "${number} - 1")
      skerry_manifest_list(more flags ${name} ${index} flags)
      list(APPEND flags ${more})
    endforeach()
  endforeach()
  set(${out} ${flags} PARENT_SCOPE)
endfunction()
