// Takes a state apart into its lasting content and its caches. Equal states give equal records,
// whatever threads made them.
#pragma once

#include <cstdint>
#include <vector>

#include "core/backend/backend_state.h"
#include "core/dynamics/dynamics.h"
#include "core/snapshot/caches.h"
#include "core/snapshot/saved_content.h"
#include "core/world/world_state.h"

namespace skerry::internal {

// Returns the index of each pair in `cached.pairs`.
std::vector<std::uint32_t> save_dynamics(const Dynamics& dynamics, SavedDynamics& saved,
                                         CachedDynamics& cached);
// A pair's constraints, by part.
std::vector<std::uint32_t> contacts_of_pair(const Dynamics& dynamics, std::uint32_t pair);

void save(const WorldState& state, SavedWorld& saved, CachedWorld& cached);
void save(const BackendState& state, SavedSolver& saved, CachedSolver& cached);

}  // namespace skerry::internal
