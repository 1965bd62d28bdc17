// The two ways to give a world its pairs, once its bodies and joints are loaded.
#pragma once

#include <skerry/result.h>

#include "core/snapshot/caches.h"
#include "core/snapshot/saved_content.h"
#include "core/world/world_state.h"

namespace skerry::internal::snapshot {

Result<void> load_caches(const SavedWorld& saved, const CachedWorld& cached,
                         world::WorldState& state);
// Wakes no sleeper, and leaves no event due but for a real change.
Result<void> rebuild_caches(const SavedWorld& saved, world::WorldState& state);

}  // namespace skerry::internal::snapshot
