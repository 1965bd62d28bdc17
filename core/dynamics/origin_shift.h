// Moves every body by one vector. Contacts are measured from their bodies, so they stay as they
// are.
#pragma once

#include <skerry/result.h>

#include "core/dynamics/state.h"

namespace skerry::internal::dynamics {

// Whether all would stay within the limit on coordinates.
Result<void> check_origin(const State& state, Vec3 origin);
// `origin` is the point that becomes the origin.
void shift_origin(State& state, Vec3 origin);

}  // namespace skerry::internal::dynamics
