#include "core/collision/shapes/compound.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "core/base/check.h"
#include "core/base/float_mode.h"
#include "core/collision/shapes/hull.h"
#include "core/collision/shapes/input_limits.h"
#include "core/collision/shapes/mass.h"
#include "core/math/bounds.h"
#include "core/schema/check_fields.h"
#include "core/schema/material_fields.h"

namespace skerry {

using namespace internal;
using namespace internal::collision;

namespace {

Result<void> check_child(const ChildShape& child) {
  if (!child.shape) return invalid("shape", "is empty");
  const ShapeType type = ShapeAccess::data(child.shape).type;
  if (type == ShapeType::kCompound) {
    return invalid("shape", "must be convex, not a compound: list its children here instead");
  }
  if (is_surface(type)) {
    return invalid("shape", "must be convex, not a mesh or height field: use hulls of its parts");
  }
  SKERRY_TRY(check_point("position", child.position));
  schema::FieldChecker checker;
  schema::child_fields(checker, child);
  SKERRY_TRY(std::move(checker).result());
  return check_rotation("rotation", child.rotation);
}

bool has_own_properties(const ChildShape& child) {
  return child.material || child.filter || child.density || child.sensor;
}

// Spheres and capsules are a point or a segment, padded by their radius.
float padding(const ShapeData& shape) { return is_swept_sphere(shape.type) ? shape.radius : 0; }

// From a point in a convex shape's frame to the farthest point of the shape, less its padding.
float unpadded_reach(const ShapeData& shape, Vec3 from) {
  if (is_swept_sphere(shape.type) || shape.type == ShapeType::kCylinder) {
    const float across = length(Vec3{from.x, 0, from.z}) + (shape.radius - padding(shape));
    return std::sqrt(square(across) + square(std::abs(from.y) + shape.half_height));
  }
  // The bounding sphere gives an upper bound for any other curved shape.
  if (!is_polyhedron(shape.type)) return length(from - shape.mass.center) + shape.outer_radius;
  float reach = 0;
  for (const Vec3 vertex : shape.hull->vertices) reach = max(reach, length_squared(vertex - from));
  return std::sqrt(reach);
}

ShapeData measure(const Compound& compound) {
  ShapeData data;
  data.type = ShapeType::kCompound;
  data.bounds = kEmptyBounds;
  data.mass = compound_mass(compound, {});
  data.inner_radius = kMaxSize;
  data.is_mixed = !compound.substances.empty();
  for (const CompoundChild& child : compound.children) {
    const ShapeData& shape = ShapeAccess::data(child.shape);
    const float reach = unpadded_reach(shape, to_local(child.pose, data.mass.center));
    data.bounds = merge(data.bounds, child.bounds);
    data.outer_radius = max(data.outer_radius, reach + padding(shape));
    data.turning_radius = max(data.turning_radius, reach);
    if (compound.classes[child.kind].sensor) {
      data.hidden |= std::uint64_t{1} << child.kind;
    } else {
      data.inner_radius = min(data.inner_radius, shape.inner_radius);
    }
  }
  return data;
}

}  // namespace

Result<Shape> Shape::compound(std::span<const ChildShape> children) {
  const FloatMode mode;
  if (children.empty()) return invalid("children", "must not be empty");
  if (children.size() > kMaxChildren) return over_limit("children", children.size(), kMaxChildren);
  Compound compound;
  std::vector<Bounds> bounds;
  for (std::size_t i = 0; i < children.size(); ++i) {
    const ChildShape& child = children[i];
    if (const Result<void> checked = check_child(child); !checked) {
      return inside(indexed("children", i), checked.error());
    }
    const Pose pose{child.position, unit_rotation(child.rotation)};
    bounds.push_back(world_bounds({&ShapeAccess::data(child.shape), pose}));
    const ChildClass kind{child.filter, child.sensor};
    const auto number = std::ranges::find(compound.classes, kind) - compound.classes.begin();
    if (number == kMaxChildClasses) {
      return Error{
          ErrorCode::kLimitExceeded, indexed("children", i) + ".filter",
          "is one too many: solid children and sensors may have 64 different filters in all"};
    }
    if (number == std::ssize(compound.classes)) compound.classes.push_back(kind);
    compound.children.push_back(
        {child.shape, pose, bounds.back(), static_cast<std::uint8_t>(number)});
  }
  if (std::ranges::all_of(children, &ChildShape::sensor)) {
    return invalid("children", "must not all be sensors: make the body a sensor instead");
  }
  if (std::ranges::any_of(children, has_own_properties)) {
    for (const ChildShape& child : children)
      compound.substances.push_back({child.material, child.density});
  }
  compound.bvh = build_bvh(bounds);
  ShapeData data = measure(compound);
  data.compound = std::make_shared<const Compound>(std::move(compound));
  return ShapeAccess::wrap(std::move(data));
}

}  // namespace skerry
