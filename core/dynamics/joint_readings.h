// Works out a joint's coordinates and their speeds from its bodies, as the kernels do.
#pragma once

#include <skerry/joint.h>

#include <array>
#include <cstdint>

#include "core/dynamics/state.h"

namespace skerry::internal::dynamics {

// A float counts no further.
inline constexpr float kMaxTurns = 1 << 24;

// Those of a general joint, by Axis. A hinge or a slider has only the first. Angles include their
// whole turns.
struct JointCoordinates {
  std::array<float, 6> values{};
  std::array<float, 6> speeds{};
};

JointCoordinates coordinates_of(const State& state, std::uint32_t joint);
void expect_coordinates(State& state, std::uint32_t joint, const std::array<float, 6>& values);

JointState joint_state(const State& state, std::uint32_t joint);
// With a frame in each body.
JointDef joint_def(const State& state, std::uint32_t joint);
// Of a hinge, with its whole turns, or of a slider or a distance joint.
double coordinate_of(const State& state, std::uint32_t joint);

// Brings the counts of turns up to date. No kernel does that for a joint with no dynamic body.
void count_turns(State& state, std::uint32_t joint);

}  // namespace skerry::internal::dynamics
