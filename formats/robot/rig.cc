#include "formats/robot/rig.h"

#include "core/api/simulation.h"
#include "core/base/check.h"
#include "formats/scene/text.h"

namespace skerry::robot {

using internal::inside;

void count_start_turns(World& world, JointId joint, const std::array<float, 6>& start) {
  internal::WorldAccess::simulation(world).state.dynamics.expect_coordinates(joint.index, start);
}

Result<RigHandles> add_rig(const Rig& rig, World& world) {
  RigHandles handles;
  for (const RigBody& body : rig.bodies) {
    const Result<BodyId> added = world.add_body(body.def);
    if (!added) return inside("link " + scene::quote(body.name), added.error());
    handles.bodies.push_back(added.value());
  }
  for (const RigJoint& joint : rig.joints) {
    JointDef def = joint.def;
    if (joint.a != kWorld) def.a = handles.bodies[joint.a];
    if (joint.b != kWorld) def.b = handles.bodies[joint.b];
    if (joint.coupled) {
      def.joint_a = handles.joints[joint.coupled->front()];
      def.joint_b = handles.joints[joint.coupled->back()];
    }
    const Result<JointId> added = world.add_joint(def);
    if (!added) return inside("joint " + scene::quote(joint.name), added.error());
    count_start_turns(world, added.value(), joint.start);
    handles.joints.push_back(added.value());
  }
  for (const auto [a, b] : rig.exclusions) {
    SKERRY_TRY(world.set_pair_rule(handles.bodies[a], handles.bodies[b], {.collide = false}));
  }
  return handles;
}

}  // namespace skerry::robot
