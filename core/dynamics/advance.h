// The solver's part of a step, and what can be read of it as a whole.
#pragma once

#include <skerry/events.h>

#include <cstdint>
#include <vector>

#include "core/base/scheduler.h"
#include "core/dynamics/state.h"
#include "core/dynamics/substeps.h"
#include "simd/kernels.h"

namespace skerry::internal::dynamics {

// Leaves all the contacts that need new points in the first workspace's `reports.stale`.
void advance(State& state, const simd::Kernels& kernels, float time_step, Scheduler& scheduler,
             std::vector<Workspace>& workspaces);
void conclude(State& state);

Events events_of(const State& state);
Statistics statistics_of(const State& state);

}  // namespace skerry::internal::dynamics
