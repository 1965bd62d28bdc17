// What a Shape refers to.
#pragma once

#include <skerry/math.h>
#include <skerry/shape.h>

#include <cstdint>
#include <memory>

#include "core/collision/shapes/shape_traits.h"

namespace skerry::internal::collision {

struct Hull;
struct Compound;
struct Mesh;
class HeightField;
struct SurfaceMaterials;

}  // namespace skerry::internal::collision

// <skerry/shape.h> names these two, so they stay in its namespace.
namespace skerry::internal {

struct ShapeData {
  ShapeType type = ShapeType::kSphere;
  // Whether some part has its own material, filter or density, or is a sensor.
  bool is_mixed = false;
  float radius = 0;       // Sphere, capsule, cylinder.
  float half_height = 0;  // Capsule, cylinder.
  Vec3 half_extents;      // Box.

  Bounds bounds;
  MassProperties mass;  // At a density of one. A surface has only a centre: the origin.
  // From the centre of mass to the farthest point.
  float outer_radius = 0;
  // A turn about the centre of mass moves the surface no more than it moves a point this far out.
  // Zero for a sphere.
  float turning_radius = 0;
  // Half the least thickness, or a little less; of the thinnest child; zero for a surface.
  float inner_radius = 0;

  std::shared_ptr<const collision::Hull> hull;  // Hull and box.
  std::shared_ptr<const collision::Compound> compound;
  std::shared_ptr<const collision::Mesh> mesh;
  std::shared_ptr<const collision::HeightField> height_field;
  std::shared_ptr<const collision::SurfaceMaterials> materials;  // Of either, if it has any.
  // Of a compound: the classes of children that are left out, one bit for each. In a Shape they are
  // its sensors. A copy may hide others.
  std::uint64_t hidden = 0;
};

struct ShapeAccess {
  static const ShapeData& data(const Shape& shape) { return *shape.data_; }
  static Shape wrap(ShapeData data) {
    Shape shape;
    shape.data_ = std::make_shared<const ShapeData>(std::move(data));
    return shape;
  }
};

}  // namespace skerry::internal

namespace skerry::internal::collision {

struct PlacedShape {
  const ShapeData* shape = nullptr;
  Pose pose;
};

// Holds the whole shape, and is tight for convex ones.
Bounds world_bounds(const PlacedShape& placed);

}  // namespace skerry::internal::collision
