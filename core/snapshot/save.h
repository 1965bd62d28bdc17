// Takes a state apart into its saved content and its caches. Equal states give equal records,
// whatever threads made them.
#pragma once

#include <cstdint>
#include <vector>

#include "core/backend/backend_state.h"
#include "core/dynamics/dynamics.h"
#include "core/snapshot/caches.h"
#include "core/snapshot/saved_content.h"
#include "core/world/world_state.h"

namespace skerry::internal::snapshot {

// Shapes that `saved` has already keep their numbers, whether they are used or not.
void save(const world::WorldState& state, SavedWorld& saved, CachedWorld& cached);
void save(const backend::BackendState& state, SavedSolver& saved, CachedSolver& cached);

}  // namespace skerry::internal::snapshot
