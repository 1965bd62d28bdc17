// Convex shapes, fixed together.
#pragma once

#include <skerry/math.h>
#include <skerry/shape.h>

#include <vector>

#include "core/collision/shapes/bvh.h"
#include "core/collision/shapes/shape_data.h"
#include "core/math/rotation.h"

namespace skerry::internal::collision {

// The pose and the bounds are in the compound's frame.
struct CompoundChild {
  Shape shape;
  Pose pose;
  Bounds bounds;
};

struct Compound {
  std::vector<CompoundChild> children;  // In the user's order.
  Bvh bvh;                              // Its items are children.
};

// The child of a compound that stands at `frame`.
inline PlacedShape place_child(const Pose& frame, const CompoundChild& child) {
  return {&ShapeAccess::data(child.shape), to_world(frame, child.pose)};
}

}  // namespace skerry::internal::collision
