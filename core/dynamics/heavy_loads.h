// Iterating passes a force along one contact in each sweep, so it cannot hold a light body that is
// squeezed by far more than its own weight. Where that happens, all the contacts of the component
// are promoted to the direct solver, until the load has gone. Piles are left alone.
#pragma once

#include <cstdint>
#include <span>

#include "core/dynamics/graph_search.h"
#include "core/dynamics/state.h"
#include "simd/kernels.h"

namespace skerry::internal::dynamics {

// Tells the kernels which of a group's contacts to report in this step.
void set_overload_limits(const State& state, const Group& group, simd::StepConstants& constants);

// After a step. `reported` are the contacts that the kernels reported, in any order.
void review_loads(State& state, std::span<const std::uint32_t> reported, GraphSearch& search);

// Whether a contact that has just been made should be promoted before it has borne anything.
bool expects_heavy_load(const State& state, std::uint32_t contact, const simd::ContactRow& row);
void promote_contacts(State& state, std::span<const std::uint32_t> contacts, GraphSearch& search);

}  // namespace skerry::internal::dynamics
