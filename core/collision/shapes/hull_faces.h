#pragma once

#include <skerry/math.h>

#include <span>

#include "core/collision/shapes/hull.h"
#include "core/collision/shapes/quickhull.h"

namespace skerry::internal::collision {

// Merges a hull's triangles, which must use every vertex, into convex faces that are flat within
// the tolerance.
Hull merge_faces(std::span<const Vec3> vertices, std::span<const HullTriangle> triangles,
                 double tolerance);

}  // namespace skerry::internal::collision
