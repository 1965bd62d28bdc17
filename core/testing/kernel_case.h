// Small random problems for the kernels, and the two ways to step them.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "core/testing/random_source.h"
#include "simd/kernels.h"

namespace skerry::internal::inline test_support {

// Two bodies and one constraint. Its ids are zero.
struct KernelCase {
  simd::JointRow joint{};
  std::array<simd::PoseRecord, 2> poses{};
  std::array<simd::BodyRow, 2> bodies{};  // If the first has no mass, it is the world.
  simd::ContactRow contact{};
};

struct KernelSetup {
  simd::Kind kind = simd::Kind::kOnePoint;
  bool linked = true;  // Otherwise the constraint is left out.
  bool gaps = true;    // Whether points and limits may be about to strike.
  int substeps = 4;

  [[nodiscard]] simd::StepConstants constants() const;
};

KernelCase random_case(const KernelSetup& setup, RandomSource& random);

// One step of all the cases, side by side in this order. Returns what the kernels reported.
simd::Reports step_in_lanes(const simd::Kernels& kernels, const KernelSetup& setup,
                            std::span<KernelCase> cases);

// One step by the textbook, which updates poses, velocities and the forces kept for warm starting.
// It has no restitution, cone damping, rotation drive or angular spring.
void step_in_doubles(const KernelSetup& setup, KernelCase& test_case);

}  // namespace skerry::internal::inline test_support
