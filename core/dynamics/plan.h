// How a group's direct constraints are to be solved. It follows from those constraints and their
// bodies alone, and is made anew when they change. It is the same at every vector width.
#pragma once

#include <cstdint>
#include <vector>

#include "simd/direct_plan.h"

namespace skerry::internal::dynamics {

// Whole systems, enough to fill the lanes, that one thread takes together.
struct Bundle {
  simd::Inputs systems, links, loops, couplings, contacts;
  std::uint32_t terms = simd::kFirstOutput;  // How many it needs.
  std::uint32_t blocks = simd::kFirstOutput;
};

struct Plan {
  std::vector<Bundle> bundles;
  std::vector<simd::PlannedSystem> systems;
  std::vector<simd::PlannedLink> links;  // By bundle, and then by level.
  std::vector<simd::PlannedColumn> columns;
  std::vector<std::uint32_t> crossings;
  std::vector<simd::PlannedSpring> loops, couplings, contacts;
  bool is_current = true;
};

}  // namespace skerry::internal::dynamics
