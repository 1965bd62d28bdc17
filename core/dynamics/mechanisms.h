// A mechanism is a component of the graph of joints over dynamic bodies. Its joints are solved
// directly, unless it is a net: one with so many loops that this would cost too much.
#pragma once

#include <cstdint>

#include "core/dynamics/elimination_order.h"
#include "core/dynamics/graph_search.h"
#include "core/dynamics/state.h"

namespace skerry::internal::dynamics {

// After a change to a body's joints, type or mass.
void note_mechanism_changed(State& state, std::uint32_t body);

// Chooses a solver for each mechanism that has changed, and finds its heaviest link.
void renew_mechanisms(State& state, GraphSearch& search, EliminationOrder& order);

}  // namespace skerry::internal::dynamics
