// Each row of the table against a built shape of that kind, measured by rays and support points.
#include "core/collision/shapes/shape_traits.h"

#include <gtest/gtest.h>
#include <skerry/shape.h>

#include <cmath>
#include <vector>

#include "core/collision/cast/cast.h"
#include "core/collision/distance/convex.h"
#include "core/collision/shapes/hull.h"
#include "core/collision/shapes/recipe.h"
#include "core/collision/shapes/shape_data.h"
#include "core/math/vector.h"

namespace skerry::internal::collision {
namespace {

constexpr float kError = 1e-3f;

// One recipe has the fields of every kind, and each kind reads its own.
Result<Shape> sample_of(ShapeType type) {
  return build({.type = type,
                .radius = 0.5f,
                .half_height = 0.8f,
                .half_extents = {0.3f, 0.4f, 0.6f},
                .points = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}},
                .triangles = {{0, 1, 2}},
                .heights = {0, 0, 0, 1},
                .count_x = 2,
                .count_z = 2,
                .cell = 1,
                .children = {{.shape = Shape::sphere(1).value()}}});
}

std::vector<Vec3> directions() {
  std::vector<Vec3> all;
  for (const float x : {-1.0f, 0.1f, 0.7f}) {
    for (const float y : {-0.9f, 0.2f, 1.0f}) {
      for (const float z : {-0.6f, 0.3f, 1.0f}) all.push_back(normalized(Vec3{x, y, z}));
    }
  }
  return all;
}

// Whether the shape's support function is `expected` in every direction.
template <class Expected>
bool has_support_function(const ShapeData& shape, const Expected& expected) {
  const Convex convex = convex_of(shape);
  for (const Vec3 direction : directions()) {
    const float found = dot(direction, support(convex, direction)) + convex.radius;
    if (std::abs(found - expected(direction)) > kError) return false;
  }
  return true;
}

bool measures_as_swept_sphere(const ShapeData& shape) {
  return has_support_function(
      shape, [&](Vec3 d) { return shape.half_height * std::abs(d.y) + shape.radius; });
}

bool measures_as_polyhedron(const ShapeData& shape) {
  return shape.hull && has_support_function(shape, [&](Vec3 d) {
           return dot(d, shape.hull->vertices[support_vertex(*shape.hull, d)]);
         });
}

// Level rays towards the Y axis must all stop at the radius.
bool measures_as_cylindrical(const ShapeData& shape) {
  for (const Vec3 direction : directions()) {
    const Vec3 out = normalized(Vec3{direction.x, 0, direction.z});
    const Vec3 on_axis{0, direction.y * shape.half_height, 0};
    const auto hit = cast_ray({on_axis + 4 * out, -4 * out}, {&shape, {}});
    if (!hit || length(hit->point - (on_axis + shape.radius * out)) > kError) return false;
  }
  return shape.half_height > 0;
}

TEST(ShapeTraits, EachRowDescribesABuiltShape) {
  for (int value = 0; value < kShapeTypeCount; ++value) {
    SCOPED_TRACE(value);
    const auto type = static_cast<ShapeType>(value);
    const Shape shape = sample_of(type).value();
    const ShapeData& data = ShapeAccess::data(shape);
    ASSERT_EQ(data.type, type);
    EXPECT_EQ(is_surface(type), data.mesh || data.height_field);
    EXPECT_EQ(is_surface(type), data.mass.mass == 0);
    EXPECT_EQ(traits_of(type).category == ShapeCategory::kCompound, data.compound != nullptr);
    ASSERT_EQ(is_convex(type), !data.mesh && !data.height_field && !data.compound);
    const ChildShape children[] = {{.shape = shape}};
    EXPECT_EQ(is_convex(type), static_cast<bool>(Shape::compound(children)));
    EXPECT_EQ(is_swept_sphere(type), is_convex(type) && measures_as_swept_sphere(data));
    EXPECT_EQ(is_polyhedron(type), is_convex(type) && measures_as_polyhedron(data));
    EXPECT_EQ(has_cylindrical_side(type), is_convex(type) && measures_as_cylindrical(data));
  }
}

TEST(ShapeTraits, AByteThatIsNoKindHasNoTraitsAndBuildsNothing) {
  for (int value = kShapeTypeCount; value < 256; ++value) {
    const auto type = static_cast<ShapeType>(value);
    EXPECT_FALSE(is_convex(type) || is_surface(type) || is_swept_sphere(type) ||
                 is_polyhedron(type) || has_cylindrical_side(type))
        << value;
    EXPECT_FALSE(sample_of(type)) << value;
  }
}

}  // namespace
}  // namespace skerry::internal::collision
