# The extension of the Python package. pyproject.toml turns it on.

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)
if(NOT SKERRY_HAS_ASSIMP OR NOT SKERRY_RAPIDJSON_INCLUDE
   OR NOT SKERRY_MESHOPTIMIZER_INCLUDE OR NOT SKERRY_MESHOPTIMIZER_LIBRARY
   OR NOT SKERRY_HAS_URDFDOM)
  message(FATAL_ERROR "The Python package needs Assimp, meshoptimizer, RapidJSON and urdfdom "
                      "(Debian: libassimp-dev, libmeshoptimizer-dev, rapidjson-dev, "
                      "liburdfdom-dev; conda-forge: assimp, meshoptimizer, rapidjson, urdfdom).")
endif()

skerry_manifest_list(python_sources sources python)
skerry_manifest_list(robot_sources sources robot)
list(REMOVE_ITEM robot_sources formats/robot/scene_robot.cc)
skerry_manifest_list(reader_sources sources command)
list(FILTER reader_sources INCLUDE REGEX
  "^formats/(model/|scene/(decimal|parse_json|read_file|text|transcode|value)\\.cc)")
nanobind_add_module(skerry_python NOMINSIZE ${python_sources} ${robot_sources} ${reader_sources})
skerry_compile(skerry_python)
set_target_properties(skerry_python PROPERTIES OUTPUT_NAME _core CXX_VISIBILITY_PRESET hidden
  INSTALL_RPATH_USE_LINK_PATH ON)
skerry_link_engine(skerry_python)
skerry_link_model_libraries(skerry_python)
if(NOT APPLE AND NOT WIN32)
  # Another extension may bring another release of the engine.
  target_link_options(skerry_python PRIVATE LINKER:-Bsymbolic)
endif()
skerry_link_urdfdom(skerry_python)
install(TARGETS skerry_python LIBRARY DESTINATION skerry)
