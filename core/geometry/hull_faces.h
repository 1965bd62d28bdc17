#pragma once

#include <skerry/math.h>

#include <span>

#include "core/geometry/hull.h"
#include "core/geometry/quickhull.h"

namespace skerry::internal {

// Merges a hull's triangles, which must use every vertex, into convex faces that are flat within
// the tolerance.
Hull merge_faces(std::span<const Vec3> vertices, std::span<const HullTriangle> triangles,
                 double tolerance);

}  // namespace skerry::internal
