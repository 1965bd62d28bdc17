// Small random problems for the kernels, and the two ways to step them.
#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <span>

#include "simd/kernels.h"

namespace skerry::internal {

// Two bodies and one constraint. Its ids are zero.
struct Trial {
  std::array<simd::PoseRecord, 2> poses{};
  std::array<simd::BodyRow, 2> bodies{};  // If the first has no mass, it is the world.
  simd::ContactRow contact{};
  simd::JointRow joint{};
};

struct TrialSetup {
  simd::Kind kind = simd::Kind::kOnePoint;
  bool linked = true;  // Otherwise the constraint is left out.
  bool gaps = true;    // Whether points and limits may be about to strike.
  int substeps = 4;

  [[nodiscard]] simd::StepConstants constants() const;
};

Trial random_trial(const TrialSetup& setup, std::mt19937& random);

// One step of all the trials, side by side in this order. Returns what the kernels reported.
simd::Reports step_in_lanes(const simd::Kernels& kernels, const TrialSetup& setup,
                            std::span<Trial> trials);

// One step by the textbook, which updates poses, velocities and the forces kept for warm starting.
// It has no restitution and no cone damping.
void step_in_doubles(const TrialSetup& setup, Trial& trial);

}  // namespace skerry::internal
