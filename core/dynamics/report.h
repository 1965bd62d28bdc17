// Turns what changed into a step's events, in an order that depends only on handles.
#pragma once

#include "core/dynamics/state.h"

namespace skerry::internal::dynamics {

// Also brings `state.moving` up to date.
void report_moved(State& state);
void report_contacts(State& state);
void report_hits(State& state, std::vector<std::uint32_t>& contacts);  // It reorders them.
void report_sleep(State& state);

}  // namespace skerry::internal::dynamics
