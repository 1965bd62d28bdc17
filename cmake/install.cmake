# Installs the libraries with their headers, and what find_package and pkg-config read. Nothing
# that is installed names the prefix, so it can be moved.

include(CMakePackageConfigHelpers)

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/skerry)
set(pc_dir ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
set(libraries skerry skerry_c)
get_target_property(SKERRY_LIBRARY_TYPE skerry TYPE)

# lib/skerry is where a package keeps the libraries that it brings along.
set_property(TARGET ${libraries} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/skerry")
install(TARGETS ${libraries} EXPORT skerry)
install(DIRECTORY core/include/ TYPE INCLUDE FILES_MATCHING PATTERN "*.h")
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/licenses/skerry)

install(EXPORT skerry NAMESPACE skerry:: FILE skerry-targets.cmake DESTINATION ${config_dir})
configure_file(cmake/skerry-config.cmake.in skerry-config.cmake @ONLY)
write_basic_package_version_file(skerry-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/skerry-config.cmake ${PROJECT_BINARY_DIR}/skerry-config-version.cmake
  DESTINATION ${config_dir})

file(RELATIVE_PATH pc_to_include
  ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
foreach(library IN LISTS libraries)
  get_target_property(type ${library} TYPE)
  set(pc_requires "")
  if(type STREQUAL "STATIC_LIBRARY")
    set(pc_requires libhwy)
  endif()
  configure_file(cmake/skerry.pc.in ${library}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${library}.pc DESTINATION ${pc_dir})
endforeach()
