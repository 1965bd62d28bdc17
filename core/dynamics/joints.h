// Adding, reading and editing joints. Input has been checked already.
#pragma once

#include <skerry/joint.h>

#include <array>
#include <cstdint>
#include <optional>

#include "core/dynamics/dynamics.h"

namespace skerry::internal {

std::uint32_t add_joint(Dynamics& dynamics, const JointDef& def);
void remove_joint(Dynamics& dynamics, std::uint32_t joint);
void tune_joint(Dynamics& dynamics, std::uint32_t joint, const JointTuning& tuning);

// A joint keeps its handle while its constraint is taken away and made anew.
simd::JointRow detach_joint(Dynamics& dynamics, std::uint32_t joint);
void attach_joint(Dynamics& dynamics, std::uint32_t joint, const simd::JointRow& row,
                  std::optional<Colour> colour = {});

simd::Kind kind_of(const Joint& joint);
// Writes the joint's tuning into its row.
void write_tuning(const Joint& joint, simd::JointRow& row);

// Keeps a body's anchors in place when its centre of mass moves by -`shift`, in its own frame.
void shift_anchors(Dynamics& dynamics, std::uint32_t body, Vec3 shift);

JointState joint_state(const Dynamics& dynamics, std::uint32_t joint);

inline std::array<std::uint32_t, 2> ends_of_joint(const Dynamics& dynamics, std::uint32_t joint) {
  return dynamics.graph.edges().ends(dynamics.joints[joint].constraint);
}

// Whether some joint keeps two bodies from colliding.
bool joint_forbids_contact(const Dynamics& dynamics, std::uint32_t a, std::uint32_t b);

}  // namespace skerry::internal
