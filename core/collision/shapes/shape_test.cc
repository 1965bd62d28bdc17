// Primitives, compounds, mass properties and bounds.
#include <gtest/gtest.h>
#include <skerry/shape.h>

#include <cmath>
#include <vector>

#include "core/base/check.h"
#include "core/collision/shapes/hull.h"
#include "core/collision/shapes/input_limits.h"
#include "core/collision/shapes/recipe.h"
#include "core/collision/shapes/shape_data.h"
#include "core/math/bounds.h"
#include "core/testing/random_source.h"
#include "core/testing/sample_shapes.h"
#include "core/testing/shape_validator.h"

namespace skerry::internal::collision {
namespace {

Result<Shape> compound_of(const std::vector<ChildShape>& children) {
  return Shape::compound(children);
}

std::vector<Shape> convex_shapes(float size) {
  return {Shape::sphere(size).value(), Shape::box(splat(size)).value(),
          Shape::capsule(size, size).value(), Shape::cylinder(size, size).value(),
          Shape::hull(box_hull(splat(size)).vertices).value()};
}

float moment_about(const MassProperties& mass, Vec3 axis) {
  const Vec3 local = unrotate(mass.principal_axes, axis);
  return dot(mass.moments, scale(local, local));
}

void expect_turned_box(const Shape& shape, Vec3 half_extents, const Pose& pose) {
  const auto [x, y, z] = half_extents;
  const float mass = 8 * x * y * z;
  const MassProperties box{mass, pose.position,
                           (mass / 3) * Vec3{y * y + z * z, x * x + z * z, x * x + y * y},
                           pose.rotation};
  const MassProperties found = shape.mass_properties();
  EXPECT_NEAR(found.mass / mass, 1, 1e-5);
  EXPECT_LT(length(found.center - box.center), 1e-5);
  for (const Vec3 axis : RandomSource().on_sphere(12)) {
    EXPECT_NEAR(moment_about(found, axis) / moment_about(box, axis), 1, 1e-5);
  }
  EXPECT_NEAR(ShapeAccess::data(shape).outer_radius, length(half_extents), 1e-5);
}

// Sums thin discs along Y.
template <class Radius>
void expect_solid_of_revolution(const Shape& shape, const Radius& radius_at) {
  constexpr int kDiscs = 4000;
  const double step = 2.0 * shape.bounds().max.y / kDiscs;
  double mass = 0;
  double along = 0;
  double across = 0;
  for (int i = 0; i < kDiscs; ++i) {
    const double y = shape.bounds().min.y + (i + 0.5) * step;
    const double squared = radius_at(y) * radius_at(y);
    const double disc = kPi * squared * step;
    mass += disc;
    along += disc * squared / 2;
    across += disc * (squared / 4 + y * y);
  }
  const MassProperties found = shape.mass_properties();
  EXPECT_NEAR(found.mass / mass, 1, 1e-5);
  EXPECT_NEAR(found.moments.y / along, 1, 1e-5);
  EXPECT_NEAR(found.moments.x / across, 1, 1e-5);
  EXPECT_EQ(found.moments.x, found.moments.z);
}

TEST(Mass, RoundShapesMatchASumOfDiscs) {
  expect_solid_of_revolution(Shape::sphere(2).value(),
                             [](double y) { return std::sqrt(4 - y * y); });
  expect_solid_of_revolution(Shape::cylinder(2, 3).value(), [](double) { return 2.0; });
  expect_solid_of_revolution(Shape::capsule(2, 3).value(), [](double y) {
    const double beyond = std::fmax(std::abs(y) - 3, 0);
    return std::sqrt(4 - beyond * beyond);
  });
}

TEST(Mass, BoxIsTheSameAsAPrimitiveAHullAndACompound) {
  const Vec3 half{1, 2, 3};
  expect_turned_box(Shape::box(half).value(), half, {});
  RandomSource random;
  for (int round = 0; round < 10; ++round) {
    const Pose pose{5 * random.vector(), random.rotation()};
    std::vector<Vec3> corners;
    std::vector<ChildShape> octants;
    for (const Vec3 corner : box_hull(half).vertices) {
      corners.push_back(to_world(pose, corner));
      octants.push_back(
          {Shape::box(0.5f * half).value(), to_world(pose, 0.5f * corner), pose.rotation});
    }
    const Shape hull = Shape::hull(corners).value();
    expect_turned_box(hull, half, pose);
    EXPECT_NEAR(ShapeAccess::data(hull).inner_radius, 1, 1e-5);
    expect_turned_box(compound_of(octants).value(), half, pose);
    const Pose outer{random.vector(), random.rotation()};
    expect_turned_box(compound_of({{hull, outer.position, outer.rotation}}).value(), half,
                      to_world(outer, pose));
  }
}

TEST(Mass, PyramidBalancesAQuarterOfTheWayUp) {
  const std::vector<Vec3> points{{-1, 0, -1}, {1, 0, -1}, {1, 0, 1}, {-1, 0, 1}, {0, 3, 0}};
  const MassProperties mass = Shape::hull(points).value().mass_properties();
  EXPECT_FLOAT_EQ(mass.mass, 4);
  EXPECT_LT(length(mass.center - Vec3{0, 0.75f, 0}), 1e-6);
  EXPECT_FLOAT_EQ(mass.moments.y, 4 * 4 / 10.0f);
  EXPECT_FLOAT_EQ(mass.moments.x, 4 * (4 / 20.0f + 3 * 9 / 80.0f));
}

TEST(Mass, UnequalDumbbellFollowsTheParallelAxisTheorem) {
  const Shape shape =
      compound_of({{Shape::sphere(1).value(), {-8, 0, 0}}, {Shape::sphere(2).value(), {1, 0, 0}}})
          .value();
  const ShapeData& data = ShapeAccess::data(shape);
  const float light = 4 * kPi / 3;
  EXPECT_LT(length(data.mass.center), 1e-6);
  EXPECT_FLOAT_EQ(data.mass.moments.x, 0.4f * light * 33);
  EXPECT_FLOAT_EQ(data.mass.moments.y, light * (0.4f * 33 + 64 + 8));
  EXPECT_FLOAT_EQ(data.outer_radius, 9);
  EXPECT_FLOAT_EQ(data.turning_radius, 8);
  EXPECT_EQ(data.inner_radius, 1);
}

TEST(Mass, SymmetricShapesKeepTheirAxes) {
  const std::vector<Shape> shapes = convex_shapes(0.3f);
  for (const Shape& shape : shapes) EXPECT_EQ(shape.mass_properties().principal_axes, Quat{});
  for (const int index : {0, 1, 4}) {
    const Vec3 moments = shapes[index].mass_properties().moments;
    EXPECT_EQ(moments, splat(moments.x));
  }
}

TEST(Mass, StaysInsideAFloatAtTheLimitsOfSize) {
  std::vector<Shape> shapes = convex_shapes(kMinSize);
  for (const Shape& shape : convex_shapes(kMaxSize)) shapes.push_back(shape);
  std::vector<ChildShape> heaviest(kMaxChildren, {Shape::capsule(kMaxSize, kMaxSize).value()});
  for (std::size_t i = 0; i < kMaxChildren; ++i) {
    heaviest[i].position = splat(i % 2 ? kMaxSize : -kMaxSize);
  }
  shapes.push_back(compound_of(heaviest).value());
  const Shape needle = Shape::cylinder(kMinSize, kMaxSize).value();
  shapes.push_back(compound_of({{needle, {}, RandomSource().rotation()}}).value());
  for (const Shape& shape : shapes) {
    const MassProperties mass = shape.mass_properties();
    for (const float value : {mass.mass, mass.moments.x, mass.moments.y, mass.moments.z}) {
      EXPECT_TRUE(value > 0 && std::isnormal(value) && std::isnormal(1 / value)) << value;
    }
  }
}

// How far a shape reaches along a unit vector in its own frame.
float reach_along(const Shape& shape, Vec3 direction) {
  const ShapeGeometry geometry = shape.geometry();
  const float round =
      geometry.type == ShapeType::kCylinder ? std::hypot(direction.x, direction.z) : 1;
  float reach = geometry.radius * round + geometry.half_height * std::abs(direction.y) +
                dot(geometry.half_extents, abs(direction));
  for (const Vec3 vertex : geometry.vertices) reach = max(reach, dot(vertex, direction));
  for (const ChildShape& child : geometry.children) {
    reach = max(reach, dot(child.position, direction) +
                           reach_along(child.shape, unrotate(child.rotation, direction)));
  }
  return reach;
}

std::vector<Shape> one_of_each() {
  RandomSource random;
  std::vector<Shape> shapes{Shape::sphere(1).value(), Shape::box({1, 2, 3}).value(),
                            Shape::capsule(1, 2).value(), Shape::cylinder(2, 1).value(),
                            Shape::hull(random.on_sphere(27)).value()};
  std::vector<ChildShape> children;
  children.reserve(shapes.size());
  for (const Shape& shape : shapes) {
    children.push_back({shape, random.vector(), {random.within(1), 2, random.within(1), 3}});
  }
  shapes.push_back(compound_of(children).value());
  shapes.push_back(rough_ground(6));
  const ShapeGeometry soup = unwelded(shapes.back().geometry());
  shapes.push_back(Shape::mesh(soup.vertices, soup.triangles).value());
  return shapes;
}

TEST(WorldBounds, HoldEveryShapeAndTouchConvexOnes) {
  RandomSource random;
  for (const Shape& shape : one_of_each()) {
    const ShapeData& data = ShapeAccess::data(shape);
    for (int round = 0; round < 20; ++round) {
      const Pose pose{random.vector(), random.rotation()};
      const Bounds bounds = world_bounds({&data, pose});
      for (const HullPlane& side : box_hull({1, 1, 1}).planes) {
        const float bound = max(dot(side.normal, bounds.min), dot(side.normal, bounds.max));
        const float slack = bound - dot(side.normal, pose.position) -
                            reach_along(shape, unrotate(pose.rotation, side.normal));
        EXPECT_GT(slack, -1e-5);
        EXPECT_TRUE(slack < 1e-5 || !is_convex(data.type)) << slack;
      }
    }
  }
}

TEST(Recipe, RebuildsEveryTypeOfShape) {
  for (const Shape& shape : one_of_each()) {
    EXPECT_TRUE(same_data(shape, build(recipe_of(shape)).value()));
    EXPECT_FALSE(same_data(shape, Shape::sphere(7).value()));
  }
}

TEST(Recipe, CorruptOnesAreRefused) {
  for (int type = 0; type < 10; ++type) {
    EXPECT_FALSE(build({.type = static_cast<ShapeType>(type)}).ok());
  }
}

TEST(Shape, BadSizesAreNamed) {
  EXPECT_EQ(Shape::sphere(-1).error().message(), "radius: must be positive, not -1");
  EXPECT_EQ(Shape::box({1, NAN, 1}).error().field, "half_extents");
  EXPECT_EQ(Shape::capsule(1, 0).error().field, "half_height");
  EXPECT_EQ(Shape::cylinder(2 * kMaxSize, 1).error().field, "radius");
}

TEST(Compound, BadChildrenAreNamed) {
  const ChildShape ball{Shape::sphere(1).value()};
  const auto blamed = [&](const ChildShape& child) {
    return compound_of({ball, child}).error().field;
  };
  EXPECT_EQ(blamed({}), "children[1].shape");
  EXPECT_EQ(blamed({compound_of({ball}).value()}), "children[1].shape");
  EXPECT_EQ(blamed({rough_ground(2)}), "children[1].shape");
  EXPECT_EQ(blamed({ball.shape, {INFINITY, 0, 0}}), "children[1].position");
  EXPECT_EQ(blamed({ball.shape, {}, {0, 0, 0, 0}}), "children[1].rotation");
  EXPECT_EQ(compound_of({}).error().message(), "children: must not be empty");
  EXPECT_EQ(compound_of(std::vector(kMaxChildren + 1, ball)).error().code,
            ErrorCode::kLimitExceeded);
}

}  // namespace
}  // namespace skerry::internal::collision
