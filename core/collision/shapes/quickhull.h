#pragma once

#include <skerry/math.h>
#include <skerry/shape.h>

#include <cstddef>
#include <span>
#include <vector>

#include "core/math/double3.h"

namespace skerry::internal::collision {

struct HullTriangle {
  Triangle corners{};  // Indices into the cloud.
  Double3 area;        // Along the outward normal, in proportion to the area. Never zero.
};

// The convex hull of a cloud, exact for the points as rounded to a billionth of the cloud's size.
// Points join it farthest first, until `budget` have. Empty if the rounded points are coplanar.
std::vector<HullTriangle> quickhull(std::span<const Vec3> cloud, std::size_t budget);

// The points of the cloud that the triangles use, in the cloud's order.
std::vector<Vec3> used_points(std::span<const Vec3> cloud, std::span<const HullTriangle> triangles);

}  // namespace skerry::internal::collision
