// Decides which overloaded joints break.
//
// A step's loads are those of a structure that held throughout. In a hard blow they can be far more
// than its weakest link could have passed on, and would break the strong links with it. So a joint
// is spared for this step if a *fuse* broke: a joint of the same structure, of under half its
// strength, that bore at least half its load. If its load lasts, it breaks in the next step.
#pragma once

#include <cstdint>
#include <vector>

#include "core/dynamics/state.h"

namespace skerry::internal::dynamics {

// Takes the constraints of the overloaded joints, and removes those that are spared.
void spare_joints_behind_fuses(const State& state, std::vector<std::uint32_t>& overloaded);

}  // namespace skerry::internal::dynamics
