// Reads the robots of a scene. See docs/robots.md.
#pragma once

#include <skerry/result.h>

#include <functional>
#include <string>

#include "formats/robot/description.h"
#include "formats/robot/mesh_files.h"
#include "formats/scene/model.h"
#include "formats/scene/robot_parts.h"

namespace skerry::robot {

// Where a scene's robots come from. Files go by the names that the scene and the URDF give them.
struct RobotFiles {
  std::function<Result<std::string>(const std::string& urdf)> text;
  std::function<Result<scene::Model>(const std::string& urdf, const std::string& mesh,
                                     const Packages& packages)>
      mesh;
  std::function<void(const std::string& robot, const std::vector<Note>& notes)> report;
};

scene::RobotReader robot_reader(RobotFiles files);

}  // namespace skerry::robot
