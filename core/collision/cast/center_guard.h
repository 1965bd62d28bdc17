// The last defence of a body that is pressed into a surface, harder than contacts can resist.
#pragma once

#include <skerry/math.h>

#include "core/collision/cast/sweep.h"
#include "core/collision/shapes/shape_data.h"

namespace skerry::internal::collision {

// How far outside a surface a convex part's centre is kept, at most.
inline float center_clearance(const ShapeData& part) { return 0.25f * part.inner_radius; }

// Contacts push a convex part out on the side where its centre is. This is the move, along the
// surface's normal, that keeps each part's centre outside the target at the end of the sweep, or
// zero if none is needed. Unlike stopping the body, it leaves it free to slide and turn.
Vec3 center_correction(const Sweep& mover, const PlacedShape& target);

}  // namespace skerry::internal::collision
