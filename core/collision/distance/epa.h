// The penetration depth, by EPA: the expanding polytope algorithm (van den Bergen, 2001). A
// polytope inside the Minkowski difference grows by the support point beyond its nearest face,
// until the bounds meet:
//
//   that face's offset <= depth <= the least reach seen.
#pragma once

#include "core/collision/distance/minkowski.h"
#include "core/collision/distance/simplex.h"
#include "core/math/double3.h"

namespace skerry::internal::collision {

// Takes any simplex, and a unit direction with the difference's reach along it. Replaces them with
// the direction of least reach and the simplex, with weights, at the surface there. Should the
// polytope fill up first, the reach is still true for its direction.
void epa_penetration(const ConvexPair& pair, double precision, Simplex& simplex, Double3& direction,
                     double& reach);

}  // namespace skerry::internal::collision
