// Adding, editing and removing joints. Input has been checked already.
#pragma once

#include <skerry/joint.h>

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/dynamics/state.h"

namespace skerry::internal::dynamics {

std::uint32_t add_joint(State& state, const JointDef& def);
void remove_joint(State& state, std::uint32_t joint);  // With its couplings.
void tune_joint(State& state, std::uint32_t joint, const JointTuning& tuning);
void set_joint_target(State& state, const JointTarget& target);

// Only keeps it. The row is left as it is.
void store_tuning(State& state, JointEntry& joint, const JointTuning& tuning);

// A joint keeps its handle while its constraint is taken away and made anew. A coupling's joints
// must be attached before it.
simd::JointRow detach_joint(State& state, std::uint32_t joint);
void attach_joint(State& state, std::uint32_t joint, simd::JointRow row,
                  std::optional<Colour> colour = {}, bool is_direct = false);

// The two bodies that a coupling links, so that its joints sleep and wake together.
std::array<std::uint32_t, 2> ends_for_coupling(const State& state, std::uint32_t coupling);

// A body's joints and those joints' couplings, oldest first.
std::vector<std::uint32_t> joints_around(const State& state, std::uint32_t body);

// Keeps a body's anchors in place when its centre of mass moves by -`shift`, in its own frame.
void shift_anchors(State& state, std::uint32_t body, Vec3 shift);

// After an edit of a body's velocity, the rotors of its joints take their speeds from it anew.
void forget_rotor_speeds(State& state, std::uint32_t body);

inline std::array<std::uint32_t, 2> ends_of_joint(const State& state, std::uint32_t joint) {
  return state.graph.edges().ends(state.joints[joint].constraint);
}

// Whether some joint keeps two bodies from colliding.
bool joint_forbids_contact(const State& state, std::uint32_t a, std::uint32_t b);

}  // namespace skerry::internal::dynamics
