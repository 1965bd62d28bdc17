// Convex shapes, fixed together.
#pragma once

#include <skerry/math.h>
#include <skerry/shape.h>

#include <cstdint>
#include <optional>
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
  std::uint8_t kind = 0;  // Its class.
};

// Children that collide with the same things.
struct ChildClass {
  std::optional<Filter> filter;
  bool sensor = false;

  friend bool operator==(const ChildClass&, const ChildClass&) = default;
};

struct ChildSubstance {
  std::optional<Material> material;
  std::optional<float> density;
};

struct Compound {
  std::vector<CompoundChild> children;  // In the user's order.
  Bvh bvh;                              // Its items are children.
  std::vector<ChildClass> classes;
  std::vector<ChildSubstance> substances;  // One for each child, if the compound is mixed.
};

inline bool is_shown(const ShapeData& compound, std::uint32_t child) {
  return compound.hidden == 0 ||
         (compound.hidden >> compound.compound->children[child].kind & 1) == 0;
}

// The child of a compound that stands at `frame`.
inline PlacedShape place_child(const Pose& frame, const CompoundChild& child) {
  return {&ShapeAccess::data(child.shape), to_world(frame, child.pose)};
}

}  // namespace skerry::internal::collision
