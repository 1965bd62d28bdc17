# Finds the libraries that read users' files, for the command and for the Python package.

find_path(SKERRY_ASSIMP_INCLUDE assimp/Importer.hpp)
find_library(SKERRY_ASSIMP_LIBRARY assimp)
find_path(SKERRY_MESHOPTIMIZER_INCLUDE meshoptimizer.h)
find_library(SKERRY_MESHOPTIMIZER_LIBRARY meshoptimizer)
find_path(SKERRY_RAPIDJSON_INCLUDE rapidjson/document.h)
find_path(SKERRY_URDFDOM_INCLUDE urdf_parser/urdf_parser.h PATH_SUFFIXES urdfdom)
find_path(SKERRY_URDF_MODEL_INCLUDE urdf_model/model.h PATH_SUFFIXES urdfdom_headers)
find_library(SKERRY_URDFDOM_LIBRARY urdfdom_model)
find_library(SKERRY_CONSOLE_BRIDGE_LIBRARY console_bridge)

set(SKERRY_HAS_ASSIMP OFF)
if(SKERRY_ASSIMP_INCLUDE AND SKERRY_ASSIMP_LIBRARY)
  set(SKERRY_HAS_ASSIMP ON)
endif()
set(SKERRY_HAS_URDFDOM OFF)
if(SKERRY_URDFDOM_INCLUDE AND SKERRY_URDF_MODEL_INCLUDE AND SKERRY_URDFDOM_LIBRARY
   AND SKERRY_CONSOLE_BRIDGE_LIBRARY)
  set(SKERRY_HAS_URDFDOM ON)
endif()

function(skerry_link_model_libraries target)
  target_include_directories(${target} SYSTEM PRIVATE
    ${SKERRY_MESHOPTIMIZER_INCLUDE} ${SKERRY_RAPIDJSON_INCLUDE})
  target_link_libraries(${target} PRIVATE ${SKERRY_MESHOPTIMIZER_LIBRARY})
  if(SKERRY_HAS_ASSIMP)
    target_include_directories(${target} SYSTEM PRIVATE ${SKERRY_ASSIMP_INCLUDE})
    target_link_libraries(${target} PRIVATE ${SKERRY_ASSIMP_LIBRARY})
  endif()
endfunction()

function(skerry_link_urdfdom target)
  target_include_directories(${target} SYSTEM PRIVATE
    ${SKERRY_URDFDOM_INCLUDE} ${SKERRY_URDF_MODEL_INCLUDE})
  target_link_libraries(${target} PRIVATE
    ${SKERRY_URDFDOM_LIBRARY} ${SKERRY_CONSOLE_BRIDGE_LIBRARY})
endfunction()
