// Turns a robot's description into bodies and joints.
#pragma once

#include <skerry/result.h>

#include <cstdint>
#include <map>
#include <string>

#include "formats/robot/rig.h"

namespace skerry::robot {

struct Placement {
  Pose pose{};             // Of the description's world.
  std::int32_t group = 1;  // For filters. Each robot in a world needs its own.
  // A joint that is not named starts at its reference, or at the limit that is nearest to that.
  std::map<std::string, float> joint_positions{};
};

// The engine accepts all of the rig. A saved run numbers a robot's bodies and joints as this does,
// so their order and their count must stay as they are.
Result<Rig> assemble(const Description& description, const Placement& placement = {});

}  // namespace skerry::robot
