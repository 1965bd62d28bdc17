#include "core/collision/shapes/hull.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/collision/shapes/recipe.h"
#include "core/collision/shapes/shape_data.h"
#include "core/testing/random_source.h"
#include "core/testing/sample_shapes.h"
#include "core/testing/shape_builders.h"
#include "core/testing/shape_validator.h"

namespace skerry::internal::collision {
namespace {

// Every hull in these tests is also validated, and rebuilt from its recipe.
Hull checked_hull(const std::vector<Vec3>& points) {
  const Shape shape = Shape::hull(points).value();
  EXPECT_EQ(hull_fault(shape), "");
  EXPECT_TRUE(same_data(shape, build(recipe_of(shape)).value()));
  return *ShapeAccess::data(shape).hull;
}

std::vector<Vec3> moved(std::vector<Vec3> points, const Pose& pose) {
  for (Vec3& point : points) point = to_world(pose, point);
  return points;
}

std::string refusal(const std::vector<Vec3>& points) {
  return Shape::hull(points).error().message();
}

TEST(Hull, BoxIsAValidHull) { EXPECT_EQ(hull_fault(Shape::box({1, 2, 3}).value()), ""); }

TEST(Hull, ValidatorNoticesDamage) {
  ShapeData data = ShapeAccess::data(Shape::box({1, 2, 3}).value());
  const auto fault_after = [&](void (*damage)(Hull&)) {
    Hull hull = box_hull({1, 2, 3});
    damage(hull);
    data.hull = std::make_shared<const Hull>(hull);
    return hull_fault(ShapeAccess::wrap(data));
  };
  EXPECT_EQ(fault_after([](Hull& hull) { hull.vertices[7].x = 1.1f; }), "not convex");
  EXPECT_EQ(fault_after([](Hull& hull) { hull.vertices[7].x = 0.9f; }), "a face is not flat");
  EXPECT_EQ(fault_after([](Hull& hull) { hull.edges.pop_back(); }), "not a sphere");
  EXPECT_NEAR(worst_escape(box_hull({1, 2, 3}), std::vector<Vec3>{{4, 6, 0}}), 5, 1e-9);
}

TEST(Hull, LatticeBecomesABoxAtAnyPlaceAndAngle) {
  std::vector<Vec3> lattice;
  for (int i = 0; i < 1000; ++i) {
    const int row = i / 10;
    const int layer = i / 100;
    lattice.push_back(0.25f * Vec3{1.0f * (i % 10), 1.0f * (row % 10), 1.0f * layer});
  }
  RandomSource random;
  for (const Pose& pose :
       {Pose{}, Pose{{}, random.rotation()}, Pose{{3000, -5000, 4000}, random.rotation()}}) {
    const Hull hull = checked_hull(moved(lattice, pose));
    EXPECT_EQ(hull.vertices.size(), 8u);
    EXPECT_EQ(hull.planes.size(), 6u);
  }
}

TEST(Hull, NoisySlabBecomesABox) {
  RandomSource random;
  for (const float noise : {0.0f, 1e-6f, 1e-4f, 1e-4f, 1e-4f, 1e-4f, 1e-4f, 1e-4f}) {
    std::vector<Vec3> points = box_hull({1, 0.05f, 0.5f}).vertices;
    for (int i = 0; i < 2000; ++i) {
      points.push_back({random.within(1), i % 2 ? 0.05f : -0.05f, 0.5f * random.within(1)});
    }
    for (Vec3& point : points) point += noise * random.vector();
    for (int i = 0; i < 200; ++i) points.push_back(points[i]);
    const Hull hull = checked_hull(points);
    EXPECT_EQ(hull.vertices.size(), 8u);
    EXPECT_EQ(hull.planes.size(), 6u);
    EXPECT_LE(worst_escape(hull, points), 2 * stated_tolerance(hull));
  }
}

TEST(Hull, PrismsKeepTheirSidesAndGetWholeCaps) {
  RandomSource random;
  for (const std::size_t sides : {3, 16, 64}) {
    const Hull hull = checked_hull(moved(prism_points(sides, 1, 0.25f), {{}, random.rotation()}));
    EXPECT_EQ(hull.vertices.size(), 2 * sides);
    EXPECT_EQ(hull.planes.size(), sides + 2);
  }
}

TEST(Hull, RockKeepsEveryVertexInOrder) {
  const std::vector<Vec3> points = RandomSource().on_sphere(24);
  EXPECT_EQ(checked_hull(points).vertices, points);
}

// Caps about 128 points cover a sphere only if they are 2 / 128 deep, and the triangles between
// the points, being hexagonally packed at best, sag by 1.21 times that.
TEST(Hull, SphereIsSimplifiedToWithinTwiceTheLeastPossibleError) {
  const std::vector<Vec3> points = RandomSource().on_sphere(3000);
  const Hull hull = checked_hull(points);
  EXPECT_EQ(hull.vertices.size(), kMaxHullVertices);
  EXPECT_LT(worst_escape(hull, points), 2 * 1.21 * 2 / 128);
}

TEST(Hull, NearlyFlatDiscKeepsItsRim) {
  RandomSource random;
  std::vector<Vec3> points = prism_points(1000, 1, 0);
  for (Vec3& point : points) point.y = 1e-4f * random.within(1);
  // A regular 32-gon would miss this much.
  EXPECT_LT(worst_escape(checked_hull(points), points), 1 - std::cos(kPi / 32));
}

TEST(Hull, SupportMatchesASearchOfTheVertices) {
  RandomSource random;
  for (const std::size_t count : {4, 9, 24, 61}) {
    const Hull hull = checked_hull(random.on_sphere(count));
    for (const Vec3 direction : random.on_sphere(50)) {
      const auto reach = [&](Vec3 vertex) { return dot(vertex, direction); };
      EXPECT_EQ(support_vertex(hull, direction),
                std::ranges::max_element(hull.vertices, {}, reach) - hull.vertices.begin());
    }
    EXPECT_EQ(support_vertex(hull, {}), 0u);
    EXPECT_EQ(support_vertex(hull, splat(NAN)), 0u);
  }
  EXPECT_EQ(most_aligned_face(box_hull({1, 1, 1}), {0.1f, -1, 0.2f}), 3u);
}

TEST(Hull, CloudsWithoutVolumeAreRefused) {
  const std::vector<Vec3> flat = prism_points(20, 1, 0);
  for (const std::vector<Vec3>& points :
       {std::vector<Vec3>{}, std::vector<Vec3>(9, {1, 2, 3}), prism_points(4, 0, 1), flat,
        moved(flat, {{100, 0, 0}, RandomSource().rotation()}), prism_points(5, 1e-8f, 1e-8f)}) {
    EXPECT_TRUE(refusal(points).starts_with("points: have no volume")) << refusal(points);
  }
}

TEST(Hull, BadPointsAreNamed) {
  EXPECT_EQ(refusal({{}, {0, NAN, 0}}), "points[1]: must be finite, not (0, NaN, 0)");
  EXPECT_EQ(refusal({{2e6f, 0, 0}}), "points[0]: must be within ±1e+06, not (2e+06, 0, 0)");
  const ShapeRecipe too_many{.type = ShapeType::kHull, .points = RandomSource().on_sphere(129)};
  EXPECT_EQ(build(too_many).error().code, ErrorCode::kLimitExceeded);
}

}  // namespace
}  // namespace skerry::internal::collision
