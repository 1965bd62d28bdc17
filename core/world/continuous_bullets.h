// Continuous collision of bullets with bodies that are not static.
#pragma once

#include <span>

#include "core/base/crew.h"
#include "core/world/continuous.h"
#include "core/world/state.h"

namespace skerry::internal {

// Settles the bodies that are flying. All have been swept past the statics already.
void sweep_bullets(const WorldState& state, std::span<FastBody> bodies, Crew& crew);

}  // namespace skerry::internal
