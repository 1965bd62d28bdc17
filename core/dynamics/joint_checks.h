// Checks of users' joints.
#pragma once

#include <skerry/joint.h>
#include <skerry/result.h>

#include <string_view>

#include "core/dynamics/state.h"

namespace skerry::internal::dynamics {

inline constexpr std::uint32_t kMaxJoints = 1U << 26;

Error no_such_joint(JointId joint, std::string_view field = "joint");
Result<void> check_joint(const State& state, JointId joint, std::string_view field = "joint");
// The type has been checked.
Result<void> check_tuning(JointType type, const JointTuning& tuning);
Result<void> check_new_joint(const State& state, const JointDef& def);
// Its two joints, ratio and offset.
Result<void> check_coupling(const State& state, const JointDef& def);
Result<void> check_target(const State& state, const JointTarget& target);

}  // namespace skerry::internal::dynamics
