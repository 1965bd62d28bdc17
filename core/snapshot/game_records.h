// Saves and loads a world's pair rules, characters and vehicles.
#pragma once

#include <skerry/result.h>

#include "core/snapshot/caches.h"
#include "core/snapshot/saved_content.h"

namespace skerry::internal::snapshot {

// The bodies have been saved, or loaded, already.
void save_game_records(const world::WorldState& state, SavedWorld& saved, CachedWorld& cached);
Result<void> load_game_records(const SavedWorld& saved, world::WorldState& state);
Result<void> load_wheel_caches(const SavedWorld& saved, const CachedWorld& cached,
                               world::WorldState& state);

}  // namespace skerry::internal::snapshot
