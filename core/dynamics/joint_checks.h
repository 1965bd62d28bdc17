#pragma once

#include <skerry/joint.h>
#include <skerry/result.h>

#include "core/dynamics/dynamics.h"

namespace skerry::internal {

inline constexpr std::uint32_t kMaxJoints = 1U << 26;

Result<void> check_joint(const Dynamics& dynamics, JointId joint);
Result<void> check_tuning(JointType type, const JointTuning& tuning);
Result<void> check_new_joint(const Dynamics& dynamics, const JointDef& def);

}  // namespace skerry::internal
