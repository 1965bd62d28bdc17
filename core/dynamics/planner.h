// Turns an order of elimination into the tables that the direct solver's kernels follow.
#pragma once

#include <cstdint>
#include <vector>

#include "core/dynamics/elimination_order.h"
#include "core/dynamics/plan.h"
#include "core/dynamics/state.h"

namespace skerry::internal::dynamics {

// Its memory is kept from one use to the next.
struct Planner {
  EliminationOrder order;
  std::vector<std::uint32_t> constraints;
  std::vector<std::uint32_t> bundle_of_system;
  std::vector<std::uint64_t> sort_keys;
  std::vector<std::uint32_t> link_of_node;
  std::vector<std::uint32_t> spring_of_edge;
};

void make_plan(const State& state, Group& group, Planner& planner);

}  // namespace skerry::internal::dynamics
