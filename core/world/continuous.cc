#include "core/world/continuous.h"

namespace skerry::internal {

void sweep_fast_bodies(const WorldState& /*state*/, std::span<FastBody> /*bodies*/,
                       Crew& /*crew*/) {}

}  // namespace skerry::internal
