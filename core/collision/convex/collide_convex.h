// Contact between two convex shapes: spheres, capsules, boxes, cylinders and hulls.
#pragma once

#include <skerry/math.h>

#include "core/collision/convex/pair.h"
#include "core/collision/convex/patch.h"
#include "core/collision/shapes/shape_data.h"
#include "core/contact/manifold.h"

namespace skerry::internal::collision {

// Either fills the manifold (with an id of zero) or sets its point count to zero and returns the
// gap. That gap exceeds the margin, except between boxes that only graze along an edge.
Gap collide_convex(const PlacedShape& a, const PlacedShape& b, const CollideSettings& settings,
                   PairCache& cache, Manifold& manifold);

// Replaces `patch` with the points at which the shapes face each other along a given unit normal
// (from a to b, in the world frame), within the margin. There may be none. Offsets are as in a
// manifold.
void convex_patch(const PlacedShape& a, const PlacedShape& b, Vec3 normal,
                  const CollideSettings& settings, CandidatePatch& patch);

}  // namespace skerry::internal::collision
