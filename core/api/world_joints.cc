// World's calls that concern joints.

#include <skerry/world.h>

#include "core/api/simulation.h"
#include "core/base/check.h"
#include "core/base/float_mode.h"
#include "core/dynamics/bodies.h"
#include "core/dynamics/joint_checks.h"
#include "core/dynamics/joints.h"
#include "core/world/pairs.h"
#include "core/world/world_edits.h"

namespace skerry {

using namespace internal;

Result<JointId> World::add_joint(const JointDef& def) {
  const FloatMode float_mode;
  WorldState& state = simulation_->state;
  SKERRY_TRY(check_new_joint(state.dynamics, def));
  const std::uint32_t joint = internal::add_joint(state.dynamics, def);
  remute_pair(state, def.a.index, def.b.index);
  return JointId{joint, state.dynamics.joints[joint].generation};
}

Result<void> World::remove_joint(JointId joint) {
  const FloatMode float_mode;
  SKERRY_TRY(check_joint(simulation_->state.dynamics, joint));
  destroy_joint(simulation_->state, joint.index);
  return {};
}

std::vector<JointId> World::joints() const {
  return handles_oldest_first<JointId>(simulation_->state.dynamics.joints);
}

Result<JointState> World::joint(JointId joint) const {
  const FloatMode float_mode;
  SKERRY_TRY(check_joint(simulation_->state.dynamics, joint));
  return joint_state(simulation_->state.dynamics, joint.index);
}

Result<void> World::tune_joint(JointId joint, const JointTuning& tuning) {
  const FloatMode float_mode;
  WorldState& state = simulation_->state;
  SKERRY_TRY(check_joint(state.dynamics, joint));
  SKERRY_TRY(check_tuning(state.dynamics.joints[joint.index].type, tuning));
  internal::tune_joint(state.dynamics, joint.index, tuning);
  const auto [a, b] = ends_of_joint(state.dynamics, joint.index);
  remute_pair(state, a, b);
  return {};
}

}  // namespace skerry
