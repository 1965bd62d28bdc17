// How a group's direct constraints are to be solved. It follows from those constraints and their
// bodies alone, and is made anew when they change. It is the same at every vector width.
#pragma once

#include <cstdint>
#include <vector>

#include "core/base/pool.h"
#include "simd/direct_plan.h"

namespace skerry::internal::dynamics {

// Whole systems, enough to fill the lanes, that one thread takes together.
struct Bundle {
  simd::Inputs systems, links, loops, couplings, contacts;
  std::uint32_t terms = simd::kFirstOutput;  // How many it needs.
  std::uint32_t blocks = simd::kFirstOutput;
};

// A link's place in its tree. Its terms are those of its contacts, and then those of its children.
struct Branch {
  std::uint32_t parent = kNone;  // A link.
  std::uint32_t rank = 0;        // Among that one's children.
  std::uint32_t children = 0;
};

struct Plan {
  std::vector<Bundle> bundles;
  std::vector<simd::PlannedSystem> systems;
  std::vector<simd::PlannedLink> links;  // By bundle, and then by level.
  std::vector<simd::PlannedColumn> columns;
  std::vector<std::uint32_t> crossings;
  std::vector<simd::PlannedSpring> loops, couplings, contacts;
  // Beside the links, if the plan is only trees and their contacts with bodies that are not
  // dynamic. Such contacts can then come and go with no new order of elimination. Otherwise it is
  // empty.
  std::vector<Branch> branches;
  bool is_current = true;

  void outdate(bool keeps_trees) {
    is_current = false;
    if (!keeps_trees) branches.clear();
  }
};

}  // namespace skerry::internal::dynamics
