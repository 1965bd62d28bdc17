// The bodies and joints of a robot that a scene names.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "formats/scene/scene.h"
#include "formats/scene/value.h"

namespace skerry::scene {

// Numbers count from the robot's own first body and joint, and names lack the robot's.
struct RobotParts {
  std::vector<Body> bodies{};
  std::vector<Joint> joints{};
  std::vector<std::array<BodyNumber, 2>> exclusions{};
};

// Reads an item of a scene's `robots`, or throws a Refusal. `group` is the robot's own, for
// filters.
using RobotReader =
    std::function<RobotParts(Value robot, const Settings& settings, std::int32_t group)>;

}  // namespace skerry::scene
