// Shapes that are made from others: cones, tapered capsules and scaled copies.
#include <skerry/shape.h>

#include <cmath>
#include <utility>
#include <vector>

#include "core/base/check.h"
#include "core/base/float_mode.h"
#include "core/collision/shapes/hull_shape.h"
#include "core/collision/shapes/input_limits.h"
#include "core/collision/shapes/part_materials.h"
#include "core/collision/shapes/recipe.h"
#include "core/collision/shapes/shape_data.h"
#include "core/collision/shapes/tessellation.h"
#include "core/math/trigonometry.h"

namespace skerry {

using namespace internal;
using namespace internal::collision;

namespace {

void add_ring(int sides, float radius, float height, std::vector<Vec3>& points) {
  for (int i = 0; i < sides; ++i) {
    const auto [sine, cosine] =
        sine_and_cosine(2 * kPi * static_cast<float>(i) / static_cast<float>(sides));
    points.push_back({radius * sine, height, radius * cosine});
  }
}

bool mirrors(Vec3 factors) { return ((factors.x < 0) != (factors.y < 0)) != (factors.z < 0); }
bool is_uniform(Vec3 factors) { return smallest(abs(factors)) == largest(abs(factors)); }

// The hull of a convex shape that is turned, and then stretched.
Result<Shape> stretched_hull(const ShapeData& convex, Quat rotation, Vec3 factors) {
  std::vector<Vec3> points;
  visit_facets(convex, [&](Vec3 a, Vec3 b, Vec3 c) {
    for (const Vec3 corner : {a, b, c}) points.push_back(scale(factors, rotate(rotation, corner)));
  });
  return Shape::hull(points);
}

// Stretching a turned child shears it, unless its axes lie along the compound's.
Result<void> scale_child(Vec3 factors, ChildShape& child) {
  constexpr float kSquareCosine = 0.999999f;
  const Mat3 axes = to_matrix(child.rotation);
  const Vec3 sizes = abs(factors);
  const Vec3 signs{factors.x / sizes.x, factors.y / sizes.y, factors.z / sizes.z};
  const bool is_square =
      min(min(largest(abs(axes.x)), largest(abs(axes.y))), largest(abs(axes.z))) > kSquareCosine;
  child.position = scale(factors, child.position);
  if (!is_uniform(factors) && !is_square) {
    const Result<Shape> hull =
        stretched_hull(ShapeAccess::data(child.shape), child.rotation, factors);
    SKERRY_TRY(hull);
    child.shape = hull.value();
    child.rotation = {};
    return {};
  }
  const auto size_along = [&](Vec3 axis) {
    if (std::abs(axis.x) == largest(abs(axis))) return sizes.x;
    return std::abs(axis.y) == largest(abs(axis)) ? sizes.y : sizes.z;
  };
  // With M the signs and R the rotation, M R = (M R M) M, and M R M is a rotation.
  const Vec3 turn = (mirrors(factors) ? -1.0f : 1.0f) * scale(signs, vector_part(child.rotation));
  const Result<Shape> shape = child.shape.scaled(
      scale(signs, {size_along(axes.x), size_along(axes.y), size_along(axes.z)}));
  SKERRY_TRY(shape);
  child.shape = shape.value();
  child.rotation = {turn.x, turn.y, turn.z, child.rotation.w};
  return {};
}

// A height field that is mirrored, or whose cells do not stay square, becomes a mesh.
ShapeRecipe mesh_recipe(const Shape& height_field) {
  ShapeGeometry geometry = height_field.geometry();
  ShapeRecipe recipe{.type = ShapeType::kMesh,
                     .points = std::move(geometry.vertices),
                     .triangles = std::move(geometry.triangles),
                     .materials = std::move(geometry.materials)};
  for (const std::uint16_t index : geometry.material_indices) {
    recipe.material_indices.insert(recipe.material_indices.end(), 2, index);
  }
  return recipe;
}

Result<Shape> scale_shape(const Shape& shape, Vec3 factors) {
  const ShapeData& data = ShapeAccess::data(shape);
  const Vec3 sizes = abs(factors);
  if ((is_swept_sphere(data.type) && !is_uniform(factors)) ||
      (data.type == ShapeType::kCylinder && sizes.x != sizes.z)) {
    return stretched_hull(data, {}, factors);
  }
  const bool loses_grid =
      data.type == ShapeType::kHeightField && (factors.x != factors.z || smallest(factors) < 0);
  if (loses_grid && part_count(data) > kMaxTriangles)
    return over_limit("triangles", part_count(data), kMaxTriangles);
  ShapeRecipe recipe = loses_grid ? mesh_recipe(shape) : recipe_of(shape);
  recipe.radius *= sizes.x;
  recipe.half_height *= sizes.y;
  recipe.half_extents = scale(sizes, recipe.half_extents);
  recipe.cell *= sizes.x;
  for (float& height : recipe.heights) height *= sizes.y;
  for (Vec3& point : recipe.points) point = scale(factors, point);
  for (Triangle& triangle : recipe.triangles) {
    if (mirrors(factors)) std::swap(triangle[1], triangle[2]);
  }
  for (std::size_t i = 0; i < recipe.children.size(); ++i) {
    SKERRY_TRY_ENTRY("children", i, scale_child(factors, recipe.children[i]));
  }
  return build(recipe);
}

}  // namespace

Result<Shape> Shape::cone(float radius, float half_height) {
  constexpr int kSides = 32;
  const FloatMode mode;
  SKERRY_TRY(check_size("radius", radius));
  SKERRY_TRY(check_size("half_height", half_height));
  std::vector<Vec3> points{{0, half_height, 0}};
  add_ring(kSides, radius, -half_height, points);
  Result<Shape> cone = hull(points);
  return cone ? cone : invalid("half_height", "is out of all proportion to the radius");
}

// Each end has a pole and rings, down to the one at which the side leaves it.
Result<Shape> Shape::tapered_capsule(float bottom_radius, float top_radius, float half_height) {
  constexpr int kSides = 15;
  constexpr int kRings = 4;
  const FloatMode mode;
  SKERRY_TRY(check_size("bottom_radius", bottom_radius));
  SKERRY_TRY(check_size("top_radius", top_radius));
  SKERRY_TRY(check_size("half_height", half_height));
  // The side's normal rises by the angle with this sine.
  const float rise = (bottom_radius - top_radius) / (2 * half_height);
  if (std::abs(rise) >= 1) {
    return invalid("half_height", "must be over half the difference of the radii, " +
                                      to_text(0.5f * std::abs(bottom_radius - top_radius)) +
                                      ", or one end would hold the other");
  }
  const float slant = 0.5f * rotation_vector({rise, 0, 0, std::sqrt(1 - square(rise))}).x;
  std::vector<Vec3> points;
  for (const auto& [radius, side] :
       {std::pair(bottom_radius, -1.0f), std::pair(top_radius, 1.0f)}) {
    points.push_back({0, side * (half_height + radius), 0});
    for (int ring = 1; ring <= kRings; ++ring) {
      const auto [sine, cosine] =
          sine_and_cosine((kPi / 2 - side * slant) * static_cast<float>(ring) / kRings);
      add_ring(kSides, radius * sine, side * (half_height + radius * cosine), points);
    }
  }
  Result<Shape> capsule = hull(points);
  return capsule ? capsule : invalid("half_height", "is out of all proportion to the radii");
}

Result<Shape> Shape::scaled(Vec3 factors) const {
  const FloatMode mode;
  if (!*this) return invalid("shape", "is empty");
  SKERRY_TRY(check_finite("factors", factors));
  if (smallest(abs(factors)) == 0)
    return invalid("factors", "must not be zero, as in " + to_text(factors));
  if (factors == splat(1)) return *this;
  Result<Shape> shape = scale_shape(*this, factors);
  if (shape) return shape;
  return Error{shape.error().code, "factors", "give a shape whose " + shape.error().message()};
}

}  // namespace skerry
