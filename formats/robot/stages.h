// Sorts a link's joints into *stages*: runs of them that one of the engine's joints can be.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "formats/robot/rig.h"

namespace skerry::robot {

struct Stage {
  JointDef def{};  // Its type and its tuning, but for drives.
  Pose frame{};    // In the link's frame.
  std::vector<Coordinate> coordinates{};
};

// The joints have unit axes, and none is free.
std::vector<Stage> stages_of(std::span<const LinkJoint> joints, std::vector<Note>& notes);

}  // namespace skerry::robot
