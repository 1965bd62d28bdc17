// Bodies on rough ground, against the distances to all its triangles.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "core/base/tolerances.h"
#include "core/collision/distance/distance.h"
#include "core/collision/narrowphase/collide.h"
#include "core/testing/grounds.h"
#include "core/testing/kernel_tables.h"
#include "core/testing/patch_area.h"
#include "core/testing/random_source.h"
#include "core/testing/shape_builders.h"

namespace skerry::internal::collision {
namespace {

using Manifolds = std::vector<Manifold>;

constexpr CollideSettings kSettings{kContactMargin, kSlop};

PlacedShape place(const Shape& shape, const Pose& pose = {}) {
  return {&ShapeAccess::data(shape), pose};
}

Manifolds collide(const PlacedShape& ground, const PlacedShape& body) {
  PairCache cache;
  Manifolds manifolds;
  NarrowPhase().collide(ground, body, kSettings, {}, cache, manifolds);
  return manifolds;
}

float least_separation(const Manifolds& manifolds) {
  float least = 1;
  for (const Manifold& manifold : manifolds) {
    for (const ManifoldPoint& point : points_of(manifold)) least = min(point.separation, least);
  }
  return least;
}

// By GJK, with each triangle that is anywhere near. The ground is at the origin.
float distance_to(const Shape& ground, const PlacedShape& body) {
  float least = 0.3f;
  TriangleSource(ShapeAccess::data(ground))
      .visit_overlaps(inflate(world_bounds(body), least), [&](std::uint32_t,
                                                              const TriangleCorners& corners) {
        DistanceCache cache;
        least = min(
            signed_distance(convex_of(corners), convex_of(*body.shape), body.pose, cache).distance,
            least);
        return true;
      });
  return least;
}

// Lowers it from above, until it is about that far from the ground.
PlacedShape lowered(const Shape& ground, PlacedShape body, float gap) {
  body.pose.position.y = 1.5f;
  for (int step = 0; step < 16; ++step) body.pose.position.y -= distance_to(ground, body) - gap;
  return body;
}

Shape gravel(float relief) {
  RandomSource random;
  return terrain(24, 0.2f, [&](float, float) { return random.within(relief); });
}

std::vector<Shape> bodies() {
  RandomSource random;
  std::vector<Vec3> points = random.on_sphere(18);
  for (Vec3& point : points) point = 0.5f * point;
  return {ball(0.3f),
          Shape::capsule(0.1f, 0.5f).value(),
          box(0.7f, 0.15f, 0.5f),
          Shape::cylinder(0.5f, 0.05f).value(),
          Shape::cylinder(0.15f, 0.6f).value(),
          Shape::hull(points).value()};
}

// A third lie nearly level, and a third nearly on their sides.
std::vector<PlacedShape> resting_bodies(const Shape& ground, const std::vector<Shape>& shapes,
                                        int count) {
  RandomSource random;
  std::vector<PlacedShape> placed;
  for (const Shape& shape : shapes) {
    for (int i = 0; i < count; ++i) {
      const Quat sway = turn_about(random.direction(), 0.03f) * turn_about(kY, 0.37f * i);
      const std::array rotations{random.rotation(), sway, sway * turn_about(kX, kPi / 2)};
      const Pose pose{random.vector(), rotations[i % 3]};
      placed.push_back(lowered(ground, place(shape, pose), random.within(0.002f)));
    }
  }
  return placed;
}

TEST(SurfaceContact, FindsTheDeepestPointOnRoughGround) {
  const std::vector<Shape> shapes = bodies();
  for (const float relief : {0.002f, 0.015f, 0.06f}) {
    const Shape field = gravel(relief);
    const Shape mesh = as_mesh(field);
    for (const PlacedShape& body : resting_bodies(mesh, shapes, 30)) {
      for (const Shape* ground : {&field, &mesh}) {
        EXPECT_NEAR(least_separation(collide(place(*ground), body)), distance_to(mesh, body),
                    0.001f)
            << "relief " << relief << ", shape " << static_cast<int>(body.shape->type);
      }
    }
  }
}

TEST(SurfaceContact, APointBeyondASteepRidgeIsNotDeepInItsNearSide) {
  const Shape ground = gravel(0.2f);
  const std::vector<Shape> shapes{Shape::cylinder(0.6f, 0.55f).value(), prism(7, 0.6f, 0.5f)};
  for (const PlacedShape& body : resting_bodies(ground, shapes, 300)) {
    EXPECT_GT(least_separation(collide(place(ground), body)), distance_to(ground, body) - kSlop);
  }
}

TEST(SurfaceContact, ASlabOnGravelHasOnlyAFewManifolds) {
  const Shape ground = gravel(0.005f);
  const Shape slab = box(1.5f, 0.15f, 1.5f);
  for (int i = 0; i < 20; ++i) {
    const PlacedShape body = lowered(ground, place(slab, {{}, turn_about(kY, 0.1f * i)}), 0);
    const Manifolds manifolds = collide(place(ground), body);
    ASSERT_LE(manifolds.size(), 8U);
    // It cannot tip far, since there are points on every side of its centre.
    Bounds held = kEmptyBounds;
    for (const Manifold& manifold : manifolds) {
      for (const ManifoldPoint& point : points_of(manifold)) held = merge(held, point.offset);
    }
    EXPECT_LT(max(held.min.x, held.min.z), -0.5f);
    EXPECT_GT(min(held.max.x, held.max.z), 0.5f);
  }
}

TEST(SurfaceContact, ASlabMeetsTheTopOfADomeWhoseEdgesAllCountAsFlat) {
  const Shape dome = terrain(100, 0.05f, [](float x, float z) { return -(x * x + z * z) / 200; });
  const Shape slab = box(2, 0.1f, 2);
  EXPECT_NEAR(least_separation(collide(place(dome), place(slab, {0.099f * kY}))), -0.001f, 1e-4f);
}

TEST(SurfaceContact, ManifoldsNameTheirTriangleAndChild) {
  const Shape valley = terrain(2, 2, [](float x, float) { return 0.5f * std::abs(x); });
  const float height = 0.5f + 0.1f * std::sqrt(1.25f);
  const Shape dumbbell = Shape::compound(std::array{ChildShape{ball(0.1f), {0, 5, 0}},
                                                    ChildShape{ball(0.1f), {-1, 0, 0.3f}},
                                                    ChildShape{ball(0.1f), {1, 0, 0.3f}}})
                             .value();
  const Manifolds manifolds = collide(place(valley), place(dumbbell, {height * kY}));
  ASSERT_EQ(manifolds.size(), 2U);
  for (const Manifold& manifold : manifolds) {
    // Cells go by x and then z, with two triangles each.
    EXPECT_EQ(manifold.parts, (manifold.normal.x > 0 ? Parts{2, 1} : Parts{6, 2}));
  }
}

std::vector<std::uint32_t> bits_of(const Manifolds& manifolds) {
  std::vector<std::uint32_t> words;
  for (const Manifold& manifold : manifolds) {
    for (const ManifoldPoint& point : points_of(manifold)) {
      for (const Vec3 vector : {manifold.normal, point.offset, splat(point.separation)}) {
        for (const std::uint32_t word : std::bit_cast<std::array<std::uint32_t, 3>>(vector)) {
          words.push_back(word);
        }
      }
      words.push_back(point.feature);
    }
  }
  return words;
}

TEST(SurfaceContact, BitsAreTheSameAtEveryWidthAndInAnyList) {
  const Shape ground = gravel(0.04f);
  const std::vector<Shape> shapes = bodies();
  const std::vector<PlacedShape> placed = resting_bodies(ground, shapes, 9);
  for (const simd::Kernels& table : simd::all_kernel_tables()) {
    NarrowPhase narrow_phase;
    narrow_phase.begin(table);
    for (const PlacedShape& body : placed) narrow_phase.collect(place(ground), body, kSettings, {});
    narrow_phase.search();
    for (std::uint32_t i = 0; i < placed.size(); ++i) {
      PairCache cache;
      Manifolds manifolds;
      narrow_phase.collide(i, {}, cache, manifolds);
      ASSERT_FALSE(manifolds.empty());
      ASSERT_EQ(bits_of(manifolds), bits_of(collide(place(ground), placed[i]))) << table.name;
    }
  }
}

// The floor is flat, so every true normal points up.
TEST(SurfaceContact, ACornerSunkBesideASeamBetweenStaticsHasNoGhost) {
  const std::array bodies{Shape::box({0.3f, 0.05f, 0.2f}).value(),
                          Shape::cylinder(0.04f, 0.3f).value(), prism(5, 0.3f, 0.2f)};
  const Shape block = Shape::box({3, 0.5f, 3}).value();
  const std::array kinds{block, merged_mesh({{block, {}}}), sheet(8, 0.75f)};
  RandomSource random(5);
  NarrowPhase collider;
  for (int trial = 0; trial < 4000; ++trial) {
    std::vector<PlacedShape> tiles;
    for (const Vec3 middle : {Vec3{3, 0, 3}, Vec3{-3, 0, 3}, Vec3{3, 0, -3}, Vec3{-3, 0, -3}}) {
      const int kind = random.below(3);
      tiles.push_back(place(kinds[kind], {middle - Vec3{0, kind < 2 ? 0.5f : 0, 0}}));
    }
    PlacedShape body = place(bodies[trial % bodies.size()], {{}, random.rotation()});
    const Quat rotation = body.pose.rotation;
    const Vec3 lowest =
        rotate(rotation, support(convex_of(*body.shape), unrotate(rotation, {0, -1, 0})));
    const float depth = 0.8f * kSlop;
    body.pose.position = Vec3{random.within(kSlop), -depth, random.within(0.1f)} - lowest;

    float deepest = 1;
    for (const PlacedShape& tile : tiles) {
      const auto neighbours = [&](const Bounds&, FunctionRef<void(const PlacedShape&)> visit) {
        for (const PlacedShape& other : tiles) {
          if (&other != &tile) visit(other);
        }
      };
      PairCache cache;
      Manifolds manifolds;
      collider.collide(tile, body, kSettings, neighbours, cache, manifolds);
      deepest = min(least_separation(manifolds), deepest);
      for (const Manifold& manifold : manifolds) ASSERT_GT(manifold.normal.y, 0.998f) << trial;
    }
    ASSERT_NEAR(deepest, -depth, 0.5f * kSlop) << trial;
  }
}

}  // namespace
}  // namespace skerry::internal::collision
