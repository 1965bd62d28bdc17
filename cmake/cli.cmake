# The `skerry` command, if SKERRY_CLI is ON, or AUTO and all that it needs is found.

find_path(SKERRY_CLI11_INCLUDE CLI/CLI.hpp)
find_library(SKERRY_COACD_LIBRARY _coacd)
if(CMAKE_HOST_WIN32)
  find_program(SKERRY_NPM npm.cmd)
  # The bash on PATH may be that of Windows' Linux subsystem, which has other paths.
  find_package(Git QUIET)
  cmake_path(GET GIT_EXECUTABLE PARENT_PATH git_folder)
  find_program(SKERRY_BASH bash HINTS ${git_folder}/../bin ${git_folder})
else()
  find_program(SKERRY_NPM npm)
  find_program(SKERRY_BASH bash)
endif()

set(missing)
if(NOT SKERRY_CLI11_INCLUDE)
  list(APPEND missing "CLI11 (libcli11-dev)")
endif()
if(NOT SKERRY_MESHOPTIMIZER_INCLUDE OR NOT SKERRY_MESHOPTIMIZER_LIBRARY)
  list(APPEND missing "meshoptimizer (libmeshoptimizer-dev)")
endif()
if(NOT SKERRY_RAPIDJSON_INCLUDE)
  list(APPEND missing "RapidJSON (rapidjson-dev)")
endif()
if(NOT SKERRY_NPM)
  list(APPEND missing "npm, which fetches the viewer's three.js (npm)")
endif()
if(NOT SKERRY_BASH)
  list(APPEND missing "bash, which Git for Windows has")
endif()
if(missing)
  list(JOIN missing ", " missing)
  set(text "The skerry command needs these (Debian's names in brackets): ${missing}.")
  if(NOT SKERRY_CLI STREQUAL "AUTO")
    message(FATAL_ERROR "${text} Install them, or set SKERRY_CLI=OFF.")
  endif()
  message(STATUS "${text} Building only the libraries.")
  return()
endif()

set(viewer ${PROJECT_SOURCE_DIR}/tools/viewer)
set(manifests ${viewer}/package.json ${viewer}/package-lock.json)
set(npm_dir ${PROJECT_BINARY_DIR}/viewer)
file(MAKE_DIRECTORY ${npm_dir})
file(GLOB page CONFIGURE_DEPENDS ${viewer}/page/*)
add_custom_command(
  OUTPUT ${npm_dir}/installed
  COMMAND ${CMAKE_COMMAND} -E copy ${manifests} .
  COMMAND ${SKERRY_NPM} ci --omit=dev --ignore-scripts --no-audit --no-fund
  COMMAND ${CMAKE_COMMAND} -E touch installed
  DEPENDS ${manifests}
  WORKING_DIRECTORY ${npm_dir}
  COMMENT "Fetching three.js with npm (SKERRY_CLI=OFF builds without the network)"
  VERBATIM)
add_custom_command(
  OUTPUT ${npm_dir}/page_template.cc
  COMMAND ${SKERRY_BASH} ${viewer}/bundle ${npm_dir}/node_modules > page_template.part
  COMMAND ${CMAKE_COMMAND} -E rename page_template.part page_template.cc
  DEPENDS ${npm_dir}/installed ${viewer}/bundle ${page}
  WORKING_DIRECTORY ${npm_dir}
  VERBATIM)

skerry_manifest_list(cli_sources sources command)
if(WIN32)
  list(TRANSFORM cli_sources REPLACE "_posix\\.cc$" _windows.cc)
  if(MSVC)
    list(APPEND cli_sources tools/cli/skerry.manifest)
  else()
    enable_language(RC)
    list(APPEND cli_sources tools/cli/skerry.rc)
  endif()
endif()
if(NOT SKERRY_HAS_ASSIMP)
  message(STATUS "Without Assimp (libassimp-dev), the skerry command will refuse COLLADA, "
                 "glTF 1.0 and Draco.")
  list(TRANSFORM cli_sources REPLACE assimp_reader assimp_absent)
endif()
add_executable(skerry_cli ${cli_sources} ${npm_dir}/page_template.cc)
add_executable(skerry::cli ALIAS skerry_cli)
skerry_compile(skerry_cli)
target_include_directories(skerry_cli SYSTEM PRIVATE ${SKERRY_CLI11_INCLUDE})
target_link_libraries(skerry_cli PRIVATE skerry ${CMAKE_DL_LIBS})
skerry_link_model_libraries(skerry_cli)
skerry_link_runtime_statically(skerry_cli)
if(SKERRY_COACD_LIBRARY)
  target_compile_definitions(skerry_cli PRIVATE SKERRY_COACD_LIBRARY="${SKERRY_COACD_LIBRARY}")
endif()
if(SKERRY_HAS_URDFDOM)
  skerry_manifest_list(robot_sources sources robot)
  target_sources(skerry_cli PRIVATE ${robot_sources})
  skerry_link_urdfdom(skerry_cli)
else()
  message(STATUS "Without urdfdom (liburdfdom-dev), the skerry command will refuse robots.")
  target_sources(skerry_cli PRIVATE formats/robot/mesh_files.cc)
  target_compile_definitions(skerry_cli PRIVATE SKERRY_WITHOUT_URDF)
endif()
# With Microsoft's names, its import library would overwrite the C++ library.
set_target_properties(skerry_cli PROPERTIES OUTPUT_NAME skerry ARCHIVE_OUTPUT_NAME skerry_cli)

if(SKERRY_INSTALL)
  file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_property(TARGET skerry_cli APPEND PROPERTY
    INSTALL_RPATH ${SKERRY_ORIGIN}/${bin_to_lib} ${SKERRY_ORIGIN}/${bin_to_lib}/skerry)
  install(TARGETS skerry_cli)
  install(FILES ${npm_dir}/node_modules/three/LICENSE
    DESTINATION ${CMAKE_INSTALL_DATADIR}/licenses/three.js)
endif()
