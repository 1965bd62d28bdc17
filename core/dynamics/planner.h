// Turns an order of elimination into the tables that the direct solver's kernels follow.
#pragma once

#include <cstdint>
#include <vector>

#include "core/dynamics/elimination_order.h"
#include "core/dynamics/plan.h"
#include "core/dynamics/state.h"

namespace skerry::internal::dynamics {

// A contact between a link and a body that is not dynamic.
struct GroundContact {
  std::uint32_t link = 0;
  std::uint32_t system = 0;
  std::uint64_t ground_age = 0;  // The other body's creation index.
  std::uint32_t part = 0;
  std::uint32_t constraint = 0;
};

// Its memory is kept from one use to the next.
struct Planner {
  EliminationOrder order;
  std::vector<std::uint32_t> constraints;
  std::vector<std::uint32_t> bundle_of_system;
  std::vector<std::uint64_t> sort_keys;
  std::vector<std::uint32_t> link_of_node;
  std::vector<std::uint32_t> spring_of_edge;
  std::vector<std::uint32_t> link_of_body;  // An entry counts only if that link names the body.
  std::vector<GroundContact> ground_contacts;
};

void make_plan(const State& state, Group& group, Planner& planner);

}  // namespace skerry::internal::dynamics
