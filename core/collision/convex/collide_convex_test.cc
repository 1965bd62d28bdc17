#include "core/collision/convex/collide_convex.h"

#include <gtest/gtest.h>
#include <skerry/shape.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <set>
#include <vector>

#include "core/base/tolerances.h"
#include "core/collision/convex/collide_triangle.h"
#include "core/collision/shapes/hull.h"
#include "core/testing/convex_case.h"
#include "core/testing/shape_builders.h"

namespace skerry::internal::collision {
namespace {

constexpr CollideSettings kSettings{kContactMargin, kSlop};

Shape floor_box() { return box({100, 1, 100}); }

// With a face, not an edge, on the side of +X.
Shape turned_prism(int sides, float radius, float half_height) {
  std::vector<Vec3> points;
  for (int i = 0; i < sides; ++i) {
    const float angle = kPi * static_cast<float>(2 * i + 1) / static_cast<float>(sides);
    for (const float y : {-half_height, half_height}) {
      points.push_back({radius * std::cos(angle), y, radius * std::sin(angle)});
    }
  }
  return Shape::hull(points).value();
}
Shape hull_cube() { return Shape::hull(box_hull(splat(0.5f)).vertices).value(); }

struct Outcome {
  Gap gap;
  Vec3 normal;
  std::vector<ManifoldPoint> points;

  [[nodiscard]] std::set<std::uint32_t> features() const {
    std::set<std::uint32_t> all;
    for (const ManifoldPoint& point : points) all.insert(point.feature);
    return all;
  }
  [[nodiscard]] float deepest() const {
    return std::ranges::min(points, {}, &ManifoldPoint::separation).separation;
  }
};

// `a` is at the origin, unturned.
Outcome collide(const Shape& a, const Shape& b, const Pose& pose, PairCache& cache) {
  Manifold manifold;
  const Gap gap = collide_convex({&ShapeAccess::data(a), {}}, {&ShapeAccess::data(b), pose},
                                 kSettings, cache, manifold);
  return {gap,
          manifold.normal,
          {manifold.points.begin(), manifold.points.begin() + manifold.point_count}};
}

Outcome collide(const Shape& a, const Shape& b, const Pose& pose) {
  PairCache cache;
  return collide(a, b, pose, cache);
}

// The points may come in any order.
testing::AssertionResult has(const Outcome& outcome, Vec3 normal, float separation,
                             const std::vector<Vec3>& offsets, float error = 1e-5f) {
  if (outcome.points.size() != offsets.size()) {
    return testing::AssertionFailure() << outcome.points.size() << " points";
  }
  if (length(outcome.normal - normal) > 1e-5f) return testing::AssertionFailure() << "normal";
  for (const Vec3 offset : offsets) {
    if (std::ranges::none_of(outcome.points, [&](const ManifoldPoint& point) {
          return length(point.offset - offset) < error &&
                 std::abs(point.separation - separation) < 1e-5f;
        })) {
      return testing::AssertionFailure()
             << "no point at " << offset.x << ", " << offset.y << ", " << offset.z;
    }
  }
  return testing::AssertionSuccess();
}

std::vector<Vec3> rectangle(float x_low, float x_high, float y, float z) {
  return {{x_low, y, -z}, {x_low, y, z}, {x_high, y, -z}, {x_high, y, z}};
}

TEST(CollideConvex, SphereMeetsEveryShapeMidwayBetweenTheSurfaces) {
  const Shape ball = Shape::sphere(0.25f).value();
  for (const Shape& shape : {Shape::sphere(0.5f).value(), Shape::capsule(0.5f, 1).value(), box(),
                             Shape::cylinder(0.5f, 1).value(), hull_cube()}) {
    EXPECT_TRUE(has(collide(shape, ball, {{0.74f, 0, 0}}), kX, -0.01f, {{-0.245f, 0, 0}}));
    EXPECT_TRUE(has(collide(ball, shape, {{0.74f, 0, 0}}), kX, -0.01f, {{-0.495f, 0, 0}}));
    const Outcome apart = collide(shape, ball, {{2, 0, 0}});
    EXPECT_TRUE(apart.points.empty());
    EXPECT_NEAR(apart.gap.distance, 1.25f, 1e-5f);
  }
}

TEST(CollideConvex, OffsetCubesShareTheirOverlap) {
  for (const Shape& shape : {box(), hull_cube()}) {
    EXPECT_TRUE(has(collide(shape, shape, {{0.5f, 0.998f, 0}}), kY, -0.002f,
                    rectangle(-0.5f, 0, -0.499f, 0.5f), 1e-3f));
  }
}

TEST(CollideConvex, CubesSideBySideTouchAtFourCorners) {
  for (const Shape& shape : {box(), hull_cube()}) {
    EXPECT_TRUE(
        has(collide(shape, shape, {{0, 1, 0}}), kY, 0, rectangle(-0.5f, 0.5f, -0.5f, 0.5f)));
  }
}

TEST(CollideConvex, CubesThatMeetAtAnEdgeOrACornerGetNoSlantedNormal) {
  for (const Vec3 position : {Vec3{1, 1, 0}, Vec3{1, 1, 1}, Vec3{1.000001f, 1.000001f, 0}}) {
    EXPECT_TRUE(collide(box(), box(), {position}).points.empty());
    EXPECT_EQ(largest(abs(collide(hull_cube(), hull_cube(), {position}).normal)), 1);
  }
}

TEST(CollideConvex, CoincidentShapesPartTheShortestWay) {
  for (const Shape& shape :
       {box({1, 0.25f, 2}), turned_prism(8, 1, 0.25f), Shape::sphere(0.25f).value(),
        Shape::cylinder(1, 0.25f).value(), Shape::capsule(0.25f, 1).value()}) {
    const Outcome outcome = collide(shape, shape, {});
    ASSERT_FALSE(outcome.points.empty());
    EXPECT_NEAR(outcome.deepest(), -0.5f, 1e-5f);
  }
}

TEST(CollideConvex, CrossedEdgesMeetAtOnePoint) {
  const Quat first = turn_about(kZ, kPi / 4);
  const Vec3 up = unrotate(first, kY);
  const Pose pose{(std::sqrt(2.0f) + 0.01f) * up, conjugate(first) * turn_about(kX, kPi / 4)};
  for (const Shape& shape : {box(), hull_cube()}) {
    EXPECT_TRUE(has(collide(shape, shape, pose), up, 0.01f, {-(std::sqrt(0.5f) + 0.005f) * up}));
  }
}

TEST(CollideConvex, RollersTouchAtBothEndsOfTheLineBelowTheirAxis) {
  for (const Shape& roller : {Shape::capsule(0.5f, 1).value(), Shape::cylinder(0.5f, 1).value()}) {
    for (const Shape& ground :
         {floor_box(), turned_prism(6, 10, 1), Shape::cylinder(10, 1).value()}) {
      PairCache cache;
      for (int step = 0; step < 9; ++step) {
        const Pose pose{{0.1f * step, 1.5f, 0},
                        turn_about(kZ, 0.37f * step) * turn_about(kX, kPi / 2)};
        EXPECT_TRUE(
            has(collide(ground, roller, pose, cache), kY, 0, {{0, -0.5f, -1}, {0, -0.5f, 1}}));
      }
    }
  }
}

TEST(CollideConvex, ParallelRollersTouchAtBothEndsOfTheirOverlap) {
  for (const Shape& a : {Shape::capsule(0.5f, 1).value(), Shape::cylinder(0.5f, 1).value()}) {
    for (const Shape& b : {Shape::capsule(0.5f, 1).value(), Shape::cylinder(0.5f, 1).value()}) {
      EXPECT_TRUE(has(collide(a, b, {{1, 0.5f, 0}}), kX, 0, {{-0.5f, -1, 0}, {-0.5f, 0.5f, 0}}));
    }
  }
}

TEST(CollideConvex, RollerAlongABoxEdgeTouchesAtBothEnds) {
  const Vec3 normal = normalized(Vec3{1, 0, 1});
  for (const Shape& roller :
       {Shape::capsule(0.2f, 0.3f).value(), Shape::cylinder(0.2f, 0.3f).value()}) {
    const Outcome outcome = collide(box(), roller, {Vec3{0.5f, 0, 0.5f} + 0.2f * normal});
    ASSERT_EQ(outcome.points.size(), 2U);
    EXPECT_NEAR(std::abs(outcome.points[0].offset.y - outcome.points[1].offset.y), 0.6f, 1e-4f);
    EXPECT_GT(dot(outcome.normal, normal), 0.9999f);
  }
}

TEST(CollideConvex, TiltedDiscKeepsItsLowestRimPoint) {
  for (const float tilt : {0.0f, 0.002f, 0.015f, 0.3f, 1.2f}) {
    const float drop = 0.5f * std::sin(tilt) + 0.05f * std::cos(tilt);
    const Outcome outcome =
        collide(floor_box(), Shape::cylinder(0.5f, 0.05f).value(),
                {{0, 1 + drop, 0}, turn_about(kZ, tilt) * turn_about(kY, 0.2f)});
    ASSERT_FALSE(outcome.points.empty());
    EXPECT_NEAR(outcome.deepest(), 0, 2e-5f) << tilt;
    EXPECT_EQ(outcome.points.size() == 4, tilt < 0.1f) << tilt;
  }
}

TEST(CollideConvex, DiscOnASmallFaceRestsOnThatFacesCorners) {
  EXPECT_TRUE(has(collide(box(splat(0.1f)), Shape::cylinder(1, 0.05f).value(), {{0, 0.15f, 0}}), kY,
                  0, rectangle(-0.1f, 0.1f, -0.05f, 0.1f)));
}

TEST(CollideConvex, StacksKeepTheirFeaturesWhileTheyCreep) {
  for (const Shape& shape :
       {box(), Shape::cylinder(0.5f, 0.5f).value(), turned_prism(16, 1, 0.5f)}) {
    PairCache cache;
    std::set<std::uint32_t> first;
    for (int step = 0; step < 10; ++step) {
      const Pose pose{{0.13f + 1e-5f * step, 0.999f, 0.05f},
                      turn_about(kX, 3e-4f + 1e-6f * step) * turn_about(kY, 0.17f)};
      const Outcome outcome = collide(shape, shape, pose, cache);
      ASSERT_EQ(outcome.points.size(), 4U);
      EXPECT_EQ(outcome.normal, kY);
      // Equal shapes overlap symmetrically, so which four are kept is a tie.
      CandidatePatch patch;
      convex_patch({&ShapeAccess::data(shape), {}}, {&ShapeAccess::data(shape), pose}, kY,
                   kSettings, patch);
      const Outcome whole{{}, kY, {patch.points().begin(), patch.points().end()}};
      if (step == 0) first = whole.features();
      EXPECT_EQ(whole.features(), first);
      EXPECT_TRUE(std::ranges::includes(first, outcome.features()));
    }
  }
}

TEST(CollideConvex, SmallShapesAreExactFarOutOnAHugeFloor) {
  const Shape ground = box({50'000, 1, 50'000});
  for (const float half : {0.5f, 0.005f}) {
    const Pose pose{{3000, 1 + half, 0}};
    EXPECT_TRUE(
        has(collide(ground, box(splat(half)), pose), kY, 0, rectangle(-half, half, -half, half)));
    EXPECT_TRUE(has(collide(ground, turned_prism(4, half * std::sqrt(2.0f), half), pose), kY, 0,
                    rectangle(-half, half, -half, half)));
    const Outcome reversed = collide(Shape::cylinder(half, half).value(), ground, {-pose.position});
    ASSERT_EQ(reversed.points.size(), 4U);
    EXPECT_NEAR(reversed.deepest(), 0, 1e-6f);
  }
}

TEST(CollideConvex, ImposedNormalGivesTheFacesThatFaceAlongIt) {
  const Shape shape = box();
  const ShapeData* data = &ShapeAccess::data(shape);
  CandidatePatch patch;
  convex_patch({data, {}}, {data, {{0.99f, 0.9f, 0}}}, kY, kSettings, patch);
  EXPECT_TRUE(has({{}, kY, {patch.points().begin(), patch.points().end()}}, kY, -0.1f,
                  rectangle(-0.5f, -0.49f, -0.45f, 0.5f), 1e-3f));
}

// The triangle has corners at the origin, at Z and at X, and faces up.
TriangleContact collide_with_triangle(const Shape& shape, const Pose& pose, CandidatePatch& patch) {
  const Vec3 corner = -pose.position;
  return collide_triangle({{corner, corner + kZ, corner + kX}, kY},
                          OrientedShape(ShapeAccess::data(shape), pose.rotation), kSettings, patch);
}

TEST(CollideTriangle, NamesTheFeatureThatIsTouched) {
  struct Case {
    Vec3 on_triangle;
    Vec3 normal;
    TriangleFeature feature;
    int index;
  };
  for (const auto& [place, normal, feature, index] :
       {Case{{0.2f, 0, 0.2f}, kY, TriangleFeature::kFace, 0},
        Case{{0.2f, 0, 0.2f}, -kY, TriangleFeature::kFace, 0},
        Case{{0, 0, 0.5f}, {-0.6f, 0.8f, 0}, TriangleFeature::kEdge, 0},
        Case{{0.5f, 0, 0}, {0, 0.8f, -0.6f}, TriangleFeature::kEdge, 2},
        Case{kZ, {0, 0.6f, 0.8f}, TriangleFeature::kVertex, 1}}) {
    const Vec3 axis = cross(kY, normal);
    const Quat upright = axis == Vec3{} ? Quat{} : turn_about(axis, std::acos(normal.y));
    for (const Shape& shape : {Shape::sphere(0.1f).value(), Shape::capsule(0.05f, 0.05f).value(),
                               box(splat(0.1f)), Shape::cylinder(0.1f, 0.1f).value()}) {
      CandidatePatch patch;
      const TriangleContact contact =
          collide_with_triangle(shape, {place + 0.099f * normal, upright}, patch);
      EXPECT_FALSE(patch.empty());
      EXPECT_LT(length(contact.normal - normal), 1e-5f);
      EXPECT_NEAR(contact.separation, -0.001f, 1e-5f);
      EXPECT_EQ(contact.feature, feature);
      EXPECT_EQ(contact.index, index);
    }
  }
}

TEST(CollideTriangle, CubeAgainstAKerbIsNotLiftedOntoIt) {
  CandidatePatch patch;
  const TriangleContact contact =
      collide_with_triangle(box(splat(0.1f)), {{-0.099f, 0.07f, 0.4f}}, patch);
  EXPECT_LT(length(contact.normal + kX), 1e-5f);
  EXPECT_NEAR(contact.separation, -0.001f, 1e-5f);
}

TEST(ConvexCases, AgreeWithTheOracle) {
  for (std::uint32_t seed = 0; seed < 2000; ++seed) {
    std::mt19937 random(seed);
    std::vector<std::uint8_t> bytes(400);
    for (std::uint8_t& byte : bytes) byte = random();
    ASSERT_EQ(run_convex_case(bytes), "") << "seed " << seed;
  }
}

}  // namespace
}  // namespace skerry::internal::collision
