// The surface of a convex shape as triangles or lines, in its own frame. A round one is cut into
// flat facets whose corners lie on it.
#pragma once

#include <skerry/math.h>

#include "core/base/function_ref.h"
#include "core/collision/shapes/shape_data.h"

namespace skerry::internal::collision {

// Counter-clockwise, seen from outside.
void visit_facets(const ShapeData& convex, FunctionRef<void(Vec3, Vec3, Vec3)> visit);
// A polyhedron's edges, or a few circles and lines on a round shape.
void visit_outline(const ShapeData& convex, FunctionRef<void(Vec3, Vec3)> visit);

}  // namespace skerry::internal::collision
