// Builds a state from saved records, by the paths that edits take. Nothing in them is trusted.
// With no caches, it rebuilds them. After an error the state is fit only to be destroyed.
#pragma once

#include <skerry/result.h>

#include "core/backend/backend_state.h"
#include "core/snapshot/caches.h"
#include "core/snapshot/saved_content.h"
#include "core/world/world_state.h"

namespace skerry::internal::snapshot {

// `state` is as it was constructed. Each completes the specs of the saved bodies, in place.
Result<void> load(SavedWorld& saved, const CachedWorld* cached, world::WorldState& state);
Result<void> load(SavedSolver& saved, const CachedSolver* cached, backend::BackendState& state);

}  // namespace skerry::internal::snapshot
