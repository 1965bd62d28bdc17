// Reads users' models. See docs/models.md.
#pragma once

#include <skerry/result.h>

#include <string>

#include "formats/scene/model.h"

namespace skerry::model {

// Every mesh of an OBJ, STL, PLY, glTF or GLB file, placed by its node and joined into one.
Result<scene::Model> read_model_file(const std::string& path);
// The same for a robot's mesh, which may be COLLADA too. As in ROS, that file's unit of length
// counts, and its up axis does not.
Result<scene::Model> read_robot_mesh(const std::string& path);

}  // namespace skerry::model
