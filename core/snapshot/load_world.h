// The two ways to give a world its pairs, once its bodies and joints are loaded.
#pragma once

#include <skerry/result.h>

#include "core/snapshot/caches.h"
#include "core/snapshot/saved_content.h"
#include "core/world/world_state.h"

namespace skerry::internal {

Result<void> load_caches(const SavedWorld& saved, const CachedWorld& cached, WorldState& state);
// Wakes no sleeper, and leaves no event due but for a real change.
Result<void> rebuild_caches(const SavedWorld& saved, WorldState& state);

}  // namespace skerry::internal
