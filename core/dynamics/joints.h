// Adding, reading and editing joints. Input has been checked already.
#pragma once

#include <skerry/joint.h>

#include <array>
#include <cstdint>
#include <optional>

#include "core/dynamics/state.h"

namespace skerry::internal::dynamics {

std::uint32_t add_joint(State& state, const JointDef& def);
void remove_joint(State& state, std::uint32_t joint);
void tune_joint(State& state, std::uint32_t joint, const JointTuning& tuning);

// A joint keeps its handle while its constraint is taken away and made anew.
simd::JointRow detach_joint(State& state, std::uint32_t joint);
void attach_joint(State& state, std::uint32_t joint, const simd::JointRow& row,
                  std::optional<Colour> colour = {});

simd::Kind kind_of(const JointEntry& joint);
// Writes the joint's tuning into its row.
void write_tuning(const JointEntry& joint, simd::JointRow& row);

// Keeps a body's anchors in place when its centre of mass moves by -`shift`, in its own frame.
void shift_anchors(State& state, std::uint32_t body, Vec3 shift);

JointState joint_state(const State& state, std::uint32_t joint);

inline std::array<std::uint32_t, 2> ends_of_joint(const State& state, std::uint32_t joint) {
  return state.graph.edges().ends(state.joints[joint].constraint);
}

// Whether some joint keeps two bodies from colliding.
bool joint_forbids_contact(const State& state, std::uint32_t a, std::uint32_t b);

}  // namespace skerry::internal::dynamics
