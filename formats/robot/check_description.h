// Refuses a description that is not one of any robot, and normalises its axes and rotations.
#pragma once

#include <skerry/result.h>

#include <cstddef>

#include "formats/robot/description.h"

namespace skerry::robot {

inline constexpr std::size_t kMaxLinks = 10'000;

// What only the engine can judge is left to it.
Result<Description> checked(Description description);

}  // namespace skerry::robot
