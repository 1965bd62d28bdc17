// The solver's part of a step. Between the two calls, its client may correct poses, remove what was
// lost or broken, and send new manifolds.
#pragma once

#include <skerry/events.h>

#include <cstdint>
#include <vector>

#include "core/base/scheduler.h"
#include "core/dynamics/contacts.h"
#include "core/dynamics/dynamics.h"
#include "core/dynamics/substeps.h"
#include "simd/kernels.h"

namespace skerry::internal {

// What a step needs that is not state.
struct SolverScratch {
  Scheduler scheduler;
  std::vector<Workspace> workspaces;    // One for each worker.
  std::vector<ContactChanges> changes;  // Likewise.

  void bind(Executor* executor);
};

// Moves the bodies, and reports contacts, lost bodies and broken joints. It leaves the contacts
// that need new points in the workspaces' `reports.stale`.
void advance(Dynamics& dynamics, const simd::Kernels& kernels, float time_step,
             SolverScratch& scratch);

// Puts quiet islands to sleep, balances the groups, and reports who slept and woke.
void conclude(Dynamics& dynamics);

Events events_of(const Dynamics& dynamics);
Statistics statistics_of(const Dynamics& dynamics);
std::uint64_t state_hash(const Dynamics& dynamics);

}  // namespace skerry::internal
