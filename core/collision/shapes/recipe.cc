#include "core/collision/shapes/recipe.h"

#include <algorithm>
#include <string>
#include <tuple>
#include <utility>

#include "core/base/check.h"
#include "core/collision/shapes/height_field.h"
#include "core/collision/shapes/hull_shape.h"
#include "core/collision/shapes/mesh.h"
#include "core/collision/shapes/part_materials.h"
#include "core/collision/shapes/shape_data.h"

namespace skerry::internal::collision {
namespace {

ShapeRecipe height_field_recipe(const HeightField& field) {
  ShapeRecipe recipe{.type = ShapeType::kHeightField,
                     .heights = std::vector<float>(std::size_t{field.count_x()} * field.count_z()),
                     .count_x = field.count_x(),
                     .count_z = field.count_z(),
                     .cell = field.cell(),
                     .holes = field.holes()};
  field.read_heights({0, 0, field.count_x(), field.count_z()}, recipe.heights);
  return recipe;
}

Result<Shape> build_height_field(const ShapeRecipe& recipe) {
  Result<Shape> shape =
      Shape::height_field(recipe.heights, recipe.count_x, recipe.count_z, recipe.cell);
  if (!shape || recipe.holes.empty()) return shape;
  std::vector<std::uint8_t> holes(ShapeAccess::data(shape.value()).height_field->cell_count());
  for (const std::uint32_t hole : recipe.holes) {
    if (hole >= holes.size())
      return invalid("holes", "name cell " + std::to_string(hole) + ", which is not there");
    holes[hole] = 1;
  }
  return shape.value().with_holes({0, 0, recipe.count_x - 1, recipe.count_z - 1}, holes);
}

ShapeRecipe geometry_recipe(const Shape& shape) {
  const ShapeData& data = ShapeAccess::data(shape);
  if (data.type == ShapeType::kHeightField) return height_field_recipe(*data.height_field);
  ShapeGeometry geometry = shape.geometry();
  if (data.type == ShapeType::kHull) geometry.triangles.clear();
  return {.type = data.type,
          .radius = data.radius,
          .half_height = data.half_height,
          .half_extents = data.half_extents,
          .points = std::move(geometry.vertices),
          .triangles = std::move(geometry.triangles),
          .children = std::move(geometry.children)};
}

Result<Shape> build_geometry(const ShapeRecipe& recipe) {
  switch (recipe.type) {
    case ShapeType::kSphere:
      return Shape::sphere(recipe.radius);
    case ShapeType::kCapsule:
      return Shape::capsule(recipe.radius, recipe.half_height);
    case ShapeType::kBox:
      return Shape::box(recipe.half_extents);
    case ShapeType::kCylinder:
      return Shape::cylinder(recipe.radius, recipe.half_height);
    case ShapeType::kHull:
      return hull_from_vertices(recipe.points);
    case ShapeType::kCompound:
      return Shape::compound(recipe.children);
    case ShapeType::kMesh:
      return Shape::mesh(recipe.points, recipe.triangles);
    case ShapeType::kHeightField:
      return build_height_field(recipe);
  }
  return invalid("type",
                 "must be a type of shape, not " + std::to_string(static_cast<int>(recipe.type)));
}

}  // namespace

ShapeRecipe recipe_of(const Shape& shape) {
  ShapeRecipe recipe = geometry_recipe(shape);
  if (const SurfaceMaterials* const own = ShapeAccess::data(shape).materials.get()) {
    recipe.materials = own->materials;
    recipe.material_indices = own->indices;
  }
  return recipe;
}

bool same_grid(const Shape& a, const Shape& b) {
  const ShapeData& ours = ShapeAccess::data(a);
  const ShapeData& theirs = ShapeAccess::data(b);
  return ours.height_field && theirs.height_field &&
         ours.height_field->has_grid_of(*theirs.height_field) &&
         (ours.materials == theirs.materials ||
          (ours.materials && theirs.materials && *ours.materials == *theirs.materials));
}

bool same_geometry(const Shape& a, const Shape& b) {
  if (a == b) return true;
  if (a.bounds() != b.bounds()) return false;
  const ShapeData& ours = ShapeAccess::data(a);
  const ShapeData& theirs = ShapeAccess::data(b);
  if (ours.height_field || theirs.height_field) {
    bool is_same = same_grid(a, b);
    if (is_same)
      ours.height_field->visit_changes(*theirs.height_field,
                                       [&](const Bounds&, float) { is_same = false; });
    return is_same;
  }
  const auto own_parts = [](const ShapeRecipe& r) {
    return std::tie(r.type, r.radius, r.half_height, r.half_extents, r.points, r.triangles,
                    r.materials, r.material_indices);
  };
  const auto same_child = [](const ChildShape& x, const ChildShape& y) {
    const auto own = [](const ChildShape& c) {
      return std::tie(c.position, c.rotation, c.material, c.filter, c.density, c.sensor);
    };
    return own(x) == own(y) && same_geometry(x.shape, y.shape);
  };
  const ShapeRecipe first = recipe_of(a);
  const ShapeRecipe second = recipe_of(b);
  return own_parts(first) == own_parts(second) &&
         std::ranges::equal(first.children, second.children, same_child);
}

Result<Shape> build(const ShapeRecipe& recipe) {
  Result<Shape> shape = build_geometry(recipe);
  if (!shape || (recipe.materials.empty() && recipe.material_indices.empty())) return shape;
  return shape.value().with_materials(recipe.materials, recipe.material_indices);
}

}  // namespace skerry::internal::collision
