# Installs the libraries with their headers, and what find_package and pkg-config read. Nothing
# that is installed names the prefix, so it can be moved.

include(CMakePackageConfigHelpers)

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/skerry)
set(pc_dir ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
set(libraries skerry skerry_c)

# The users of a static library link what it needs.
set(SKERRY_USERS_LINK "")
get_target_property(type skerry TYPE)
if(type STREQUAL "STATIC_LIBRARY")
  set(SKERRY_USERS_LINK ${SKERRY_LIBRARIES})
endif()

# How a program or library names its own folder. Windows has no search path in a file, and CMake
# ignores one there.
set(SKERRY_ORIGIN $ORIGIN)
if(APPLE)
  set(SKERRY_ORIGIN @loader_path)
endif()

# lib/skerry is where a package keeps the libraries that it brings along.
set_property(TARGET ${libraries} APPEND PROPERTY INSTALL_RPATH ${SKERRY_ORIGIN}/skerry)
install(TARGETS ${libraries} EXPORT skerry)
install(DIRECTORY core/include/ TYPE INCLUDE FILES_MATCHING PATTERN "*.h")
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/licenses/skerry)
if(SKERRY_HIGHWAY_OBJECTS)
  FetchContent_GetProperties(highway)
  install(FILES ${highway_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/licenses/highway)
endif()

install(EXPORT skerry NAMESPACE skerry:: FILE skerry-targets.cmake DESTINATION ${config_dir})
configure_file(cmake/skerry-config.cmake.in skerry-config.cmake @ONLY)
configure_file(cmake/skerry-config-version.cmake.in skerry-config-version.cmake COPYONLY)
write_basic_package_version_file(skerry-same-minor-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/skerry-config.cmake
  ${PROJECT_BINARY_DIR}/skerry-config-version.cmake
  ${PROJECT_BINARY_DIR}/skerry-same-minor-version.cmake
  cmake/skerry-find-highway.cmake
  DESTINATION ${config_dir})

file(RELATIVE_PATH pc_to_include
  ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
foreach(library IN LISTS libraries)
  get_target_property(type ${library} TYPE)
  set(pc_requires "")
  if(type STREQUAL "STATIC_LIBRARY" AND NOT SKERRY_HIGHWAY_OBJECTS)
    set(pc_requires libhwy)
  endif()
  configure_file(cmake/skerry.pc.in ${library}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${library}.pc DESTINATION ${pc_dir})
endforeach()
