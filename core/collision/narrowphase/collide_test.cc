#include "core/collision/narrowphase/collide.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <string>

#include "core/base/check.h"
#include "core/base/tolerances.h"
#include "core/math/bounds.h"
#include "core/testing/grounds.h"
#include "core/testing/patch_area.h"
#include "core/testing/shape_builders.h"

namespace skerry::internal::collision {
namespace {

using Manifolds = std::vector<Manifold>;
using Statics = std::vector<ChildShape>;

constexpr CollideSettings kSettings{kContactMargin, kSlop};
constexpr Vec3 kUp{0, 1, 0};

Shape compound(const Statics& children) { return Shape::compound(children).value(); }

PlacedShape place(const ChildShape& body, const Pose& frame = {}) {
  return {&ShapeAccess::data(body.shape), to_world(frame, Pose{body.position, body.rotation})};
}

// The body with its lowest point at a given height.
ChildShape standing(ChildShape body, Vec3 foot) {
  body.position = {};
  body.position = foot - Vec3{0, world_bounds(place(body)).min.y, 0};
  return body;
}

// The body's manifolds with all the statics, each of which has the others as its neighbours.
Manifolds collide_all(const Statics& statics, const ChildShape& body, const Pose& frame = {}) {
  NarrowPhase collider;
  Manifolds all;
  for (const ChildShape& ground : statics) {
    const auto neighbours = [&](const Bounds&, FunctionRef<void(const PlacedShape&)> visit) {
      for (const ChildShape& other : statics) {
        if (&other != &ground) visit(place(other, frame));
      }
    };
    PairCache cache;
    Manifolds found;
    collider.collide(place(ground, frame), place(body, frame), kSettings, neighbours, cache, found);
    all.insert(all.end(), found.begin(), found.end());
  }
  return all;
}

float deepest_along(const Manifolds& manifolds, Vec3 direction) {
  float deepest = 1;
  for (const Manifold& manifold : manifolds) {
    if (dot(manifold.normal, direction) < 0.99f) continue;
    for (const ManifoldPoint& point : points_of(manifold)) deepest = min(point.separation, deepest);
  }
  return deepest;
}

std::string describe(const Manifolds& manifolds) {
  std::string text;
  for (const Manifold& manifold : manifolds) {
    text += "\n  normal " + to_text(manifold.normal);
    for (const ManifoldPoint& point : points_of(manifold)) {
      text += "\n    " + to_text(point.separation) + " at " + to_text(point.offset);
    }
  }
  return text;
}

std::map<std::string, ChildShape> sliders() {
  const Shape capsule = Shape::capsule(0.2f, 0.3f).value();
  const Shape cylinder = Shape::cylinder(0.3f, 0.25f).value();
  const Quat lying = turn_about(kZ, kPi / 2);
  return {{"cube", {box(0.3f, 0.3f, 0.3f)}},
          {"cube, a little tilted", {box(0.3f, 0.3f, 0.3f), {}, turn_about({1, 0, 2}, 0.004f)}},
          {"cube on an edge", {box(0.3f, 0.3f, 0.3f), {}, turn_about(kZ, 0.5f)}},
          {"cube on a corner", {box(0.3f, 0.3f, 0.3f), {}, turn_about({1, 0, 1}, 0.9f)}},
          {"sphere", {Shape::sphere(0.5f).value()}},
          {"marble", {Shape::sphere(0.03f).value()}},
          {"upright capsule", {capsule}},
          {"lying capsule", {capsule, {}, lying}},
          {"upright cylinder", {cylinder}},
          {"lying cylinder", {cylinder, {}, lying}},
          {"prism", {prism(7, 0.3f, 0.2f)}},
          {"rolling prism", {prism(12, 0.3f, 0.2f), {}, turn_about(kUp, 0.1f) * lying}}};
}

// Each is flat at y = 0 for a metre around the origin, where its seams meet.
std::map<std::string, Statics> floors() {
  const auto quarters = [](const Shape& tile, float y) {
    return Statics{{tile, {-1, y, -1}}, {tile, {1, y, -1}}, {tile, {-1, y, 1}}, {tile, {1, y, 1}}};
  };
  const Shape tile = box(1, 0.5f, 1);
  const Statics t_junction{
      {sheet(1, 4), {-2, 0, 0}}, {sheet(5, 0.4f), {1, 0, 1}}, {sheet(1, 2), {1, 0, -1}}};
  Statics cobbles;
  for (int i = 0; i < 100; ++i) {
    const int row = i / 10;
    cobbles.push_back({box(0.1f, 0.1f, 0.1f), {0.2f * (i % 10) - 0.9f, -0.1f, 0.2f * row - 0.9f}});
  }
  return {{"mesh", {{as_mesh(sheet(8, 0.5f))}}},
          {"fine mesh", {{as_mesh(sheet(40, 0.05f))}}},
          {"height field", {{sheet(8, 0.5f)}}},
          {"fine height field", {{sheet(40, 0.05f)}}},
          {"boxes", quarters(tile, -0.5f)},
          {"thin boxes", quarters(box(1, 0.01f, 1), -0.01f)},
          {"overlapping boxes", quarters(box(1.05f, 0.5f, 1.05f), -0.5f)},
          {"hulls", quarters(prism(4, 2.01f, 0.5f), -0.5f)},
          {"discs", quarters(Shape::cylinder(1.45f, 0.5f).value(), -0.5f)},
          {"sheets", quarters(sheet(4, 0.5f), 0)},
          {"open meshes", quarters(as_mesh(sheet(4, 0.5f)), 0)},
          {"closed meshes", quarters(merged_mesh({{tile}}), -0.5f)},
          {"mesh with inner walls", {{merged_mesh(quarters(tile, -0.5f))}}},
          {"mesh with a T-junction", {{merged_mesh(t_junction)}}},
          {"sheets with a T-junction", t_junction},
          {"compound", {{compound(quarters(tile, -0.5f))}}},
          {"cobbles", {{compound(cobbles)}}},
          {"one of each",
           {{tile, {-1, -0.5f, -1}},
            {sheet(4, 0.5f), {1, 0, -1}},
            {compound({{tile}}), {-1, -0.5f, 1}},
            {merged_mesh({{tile}}), {1, -0.5f, 1}}}}};
}

TEST(NarrowPhase, FlushGroundActsAsOnePlane) {
  std::mt19937 random(1);
  const auto within = [&](float size) { return size * (random() / 2147483648.0f - 1); };
  const auto bodies = sliders();
  for (const auto& [floor_name, statics] : floors()) {
    for (const auto& [body_name, slider] : bodies) {
      for (int index = 0; index < 120; ++index) {
        const Pose frame = index % 4 < 2 ? Pose{} : Pose{{30, -5, 12}, turn_about({1, 2, 3}, 2)};
        ChildShape body = slider;
        if (index % 2 == 1) body.rotation = turn_about(kUp, within(kPi)) * body.rotation;
        // Ghosts are found where an end or the middle of the body is just at a seam.
        const Bounds bounds = world_bounds(place(body));
        const Vec3 foot{(index % 3 == 0 ? 0 : -bounds.max.x) + within(0.02f),
                        within(0.006f) - 0.001f, within(index % 5 == 0 ? 0.01f : 0.4f)};
        const Manifolds manifolds = collide_all(statics, standing(body, foot), frame);
        const Vec3 up = rotate(frame.rotation, kUp);
        float tilt = 0;
        for (const Manifold& manifold : manifolds) tilt = max(length(manifold.normal - up), tilt);
        const float deepest = deepest_along(manifolds, up);
        if (tilt < 0.005f && std::abs(deepest - foot.y) < 0.001f) continue;
        ADD_FAILURE() << body_name << " on " << floor_name << ", case " << index << ": tilt "
                      << tilt << ", separation " << deepest << " for " << foot.y
                      << describe(manifolds);
        break;
      }
    }
  }
}

TEST(NarrowPhase, RollingBodyDoesNotHopOnPointsAheadOfIt) {
  const auto bodies = sliders();
  for (const auto& [floor_name, statics] : floors()) {
    for (const char* name : {"sphere", "lying capsule", "lying cylinder"}) {
      for (int index = 0; index < 60; ++index) {
        ChildShape body = bodies.at(name);
        body.rotation = turn_about(kUp, 0.2f * (index % 3)) * body.rotation;
        const Vec3 heading = rotate(turn_about(kUp, 0.2f * (index % 3)), kZ);
        const Vec3 foot{0.1f, -0.001f * (index % 2), -3e-5f * index * index};
        const Manifolds manifolds = collide_all(statics, standing(body, foot));
        float lead = 0;
        for (const Manifold& manifold : manifolds) {
          for (const ManifoldPoint& point : points_of(manifold)) {
            lead = max(std::abs(dot(point.offset, heading)), lead);
          }
        }
        if (lead < 0.001f) continue;
        ADD_FAILURE() << name << " on " << floor_name << ", case " << index << describe(manifolds);
        break;
      }
    }
  }
}

// Each has a road at y = 0 for negative x, and a pavement beyond.
std::map<std::string, Statics> kerbs(float height) {
  const Shape slab = box(2, 0.5f, 2);
  const Statics slabs{{slab, {-2, -0.5f, 0}}, {slab, {2, height - 0.5f, 0}}};
  std::vector<Vec3> vertices;
  std::vector<Triangle> triangles;
  for (const Vec3 profile : {Vec3{-2, 0, 0}, {0, 0, 0}, {0, height, 0}, {2, height, 0}}) {
    for (int k = 0; k <= 20; ++k) vertices.push_back(profile + (0.2f * k - 2) * kZ);
  }
  for (std::uint32_t i = 0; i < 3 * 21; ++i) {
    if (i % 21 == 20) continue;
    triangles.insert(triangles.end(), {{i, i + 1, i + 21}, {i + 21, i + 1, i + 22}});
  }
  return {{"boxes", slabs},
          {"compound", {{compound(slabs)}}},
          {"merged mesh", {{merged_mesh(slabs)}}},
          {"box on a sheet", {{sheet(8, 0.5f)}, slabs[1]}},
          {"closed mesh by a box", {slabs[0], {merged_mesh({slabs[1]})}}},
          {"stepped mesh", {{Shape::mesh(vertices, triangles).value()}}}};
}

TEST(NarrowPhase, LowKerbStopsABodyAndDoesNotLiftIt) {
  const auto bodies = sliders();
  for (const float height : {0.03f, 0.005f}) {
    for (const auto& [kerb_name, statics] : kerbs(height)) {
      for (const char* name : {"cube", "upright cylinder", "prism"}) {
        for (const float gap : {0.01f, 0.0f, -0.002f}) {
          SCOPED_TRACE(::testing::Message()
                       << name << ", " << kerb_name << ", " << height << ", " << gap);
          const ChildShape& body = bodies.at(name);
          const Manifolds manifolds =
              collide_all(statics, standing(body, {-0.3f - gap, -0.001f, 0.07f}));
          EXPECT_NEAR(deepest_along(manifolds, -kX), gap, 2e-4f);
          EXPECT_NEAR(deepest_along(manifolds, kUp), -0.001f, 2e-4f);
        }
      }
    }
  }
}

TEST(NarrowPhase, BallMeetsTheEdgeOfAKerb) {
  for (const auto& [name, statics] : kerbs(0.03f)) {
    const Vec3 normal{-std::sqrt(1 - square(0.94f)), 0.94f, 0};
    const Vec3 center = Vec3{0, 0.03f, 0.07f} + 0.5f * normal;
    const Manifolds manifolds = collide_all(statics, {Shape::sphere(0.5f).value(), center});
    EXPECT_NEAR(deepest_along(manifolds, normal), 0, 1e-4f) << name;
    EXPECT_NEAR(deepest_along(manifolds, kUp), 0, 1e-4f) << name;
  }
}

TEST(NarrowPhase, FootOfARampDoesNotCatch) {
  const Quat slope = turn_about(kZ, 0.3f);
  const Statics statics{{box(2, 0.5f, 2), {-2, -0.5f, 0}},
                        {box(2, 0.5f, 2), rotate(slope, {2, -0.5f, 0}), slope}};
  for (const float gap : {0.01f, 0.0f, -0.0005f}) {
    const auto cube = standing({box(0.3f, 0.3f, 0.3f)}, {-0.3f - gap, -0.002f, 0});
    const Manifolds manifolds = collide_all(statics, cube);
    ASSERT_EQ(manifolds.size(), 2U);
    for (const Manifold& manifold : manifolds) EXPECT_GT(manifold.normal.y, 0.95f) << gap;
  }
}

TEST(NarrowPhase, ValleyAndRidgeHoldBodies) {
  const Statics valley{{terrain(8, 0.5f, [](float x, float) { return std::abs(x); })}};
  const Shape cube = box(0.5f, 0.5f, 0.5f);
  for (const Manifolds& manifolds :
       {collide_all(valley, standing({cube, {}, turn_about(kZ, kPi / 4)}, {0, -0.001f, 0.1f})),
        collide_all(valley, {Shape::sphere(0.5f).value(), {0, std::sqrt(0.5f) - 0.001f, 0.1f}})}) {
    EXPECT_EQ(manifolds.size(), 2U);
    EXPECT_NEAR(deepest_along(manifolds, normalized(Vec3{1, 1, 0})), -0.0007f, 1e-4f);
    EXPECT_NEAR(deepest_along(manifolds, normalized(Vec3{-1, 1, 0})), -0.0007f, 1e-4f);
  }
  for (const float slope : {0.1f, 3.0f}) {
    const Statics ridge{{terrain(8, 0.5f, [&](float x, float) { return -slope * std::abs(x); })}};
    const Statics peak{
        {terrain(8, 0.5f, [&](float x, float z) { return -slope * std::hypot(x, z); })}};
    const auto bodies = sliders();
    for (const char* name : {"cube", "sphere", "lying capsule", "lying cylinder", "prism"}) {
      const ChildShape body = standing(bodies.at(name), {0, -0.001f, 0});
      EXPECT_NEAR(deepest_along(collide_all(ridge, body), kUp), -0.001f, 2e-4f) << name << slope;
      EXPECT_NEAR(deepest_along(collide_all(peak, body), kUp), -0.001f, 2e-4f) << name << slope;
    }
  }
}

TEST(NarrowPhase, MeshIsOneSidedButLiftsWhatHasSunk) {
  const Statics floor{{sheet(8, 0.5f)}};
  for (const Shape& shape : {Shape::sphere(0.03f).value(), box(1, 0.03f, 1)}) {
    EXPECT_NEAR(deepest_along(collide_all(floor, {shape, {0.1f, -0.01f, 0.2f}}), kUp), -0.04f,
                1e-4f);
    EXPECT_TRUE(collide_all(floor, {shape, {0.1f, -0.035f, 0.2f}}).empty());
  }
}

TEST(NarrowPhase, PostLeaningOutFromUnderAShelfIsNotLiftedOntoIt) {
  const ChildShape post{box(0.02f, 1, 0.02f), {1.3f, 0.2f, 0.1f}, turn_about(kZ, -0.6f)};
  EXPECT_TRUE(collide_all({{sheet(4, 0.5f)}}, post).empty());
}

TEST(NarrowPhase, CubeOnAFineMeshKeepsItsWholeFace) {
  const Manifolds manifolds =
      collide_all({{sheet(50, 0.04f)}}, {box(0.5f, 0.5f, 0.5f), {0.01f, 0.499f, 0.03f}});
  ASSERT_EQ(manifolds.size(), 1U);
  EXPECT_NEAR(patch_area(points_of(manifolds[0]), kUp), 1, 1e-3);
}

TEST(NarrowPhase, SpeculativePointsDoNotDisplaceThoseThatBearTheLoad) {
  Statics feet;
  const Shape foot = Shape::sphere(0.1f).value();
  for (const Vec3 corner : {Vec3{1, 0, 1}, {1, 0, -1}, {-1, 0, 1}, {-1, 0, -1}}) {
    feet.insert(feet.end(), {{foot, corner}, {foot, 2 * corner + 0.01f * kUp}});
  }
  const Manifolds manifolds = collide_all({{box(5, 1, 5), -kUp}}, {compound(feet), 0.1f * kUp});
  ASSERT_EQ(manifolds.size(), 2U);
  EXPECT_NEAR(patch_area(points_of(manifolds[0]), kUp), 4, 1e-4);
  EXPECT_NEAR(patch_area(points_of(manifolds[1]), kUp), 16, 1e-4);
}

TEST(NarrowPhase, EveryLevelOfAStairGetsAManifold) {
  Statics steps;
  Statics balls;
  for (int i = 0; i < 20; ++i) {
    steps.push_back({box(0.5f, 0.1f, 0.5f), {1.0f * i, 0.2f * i - 0.1f, 0}});
    balls.push_back({Shape::sphere(0.1f).value(), {1.0f * i, 0.2f * i + 0.1f, 0}});
  }
  std::map<std::uint32_t, int> ids;
  for (const Manifold& manifold : collide_all({{compound(steps)}}, {compound(balls)})) {
    ++ids[manifold.id];
  }
  EXPECT_EQ(ids.size(), 20U);
}

TEST(NarrowPhase, IdsFollowTheirFacesAlongAValley) {
  const ChildShape valley{terrain(8, 0.5f, [](float x, float) { return std::abs(x); })};
  NarrowPhase collider;
  PairCache cache;
  Manifolds manifolds;
  std::map<std::uint32_t, bool> faces_right;
  for (int step = 0; step < 20; ++step) {
    const float sway = step % 2 == 0 ? 0.001f : -0.001f;
    const ChildShape ball{Shape::sphere(0.5f).value(), {sway, std::sqrt(0.5f), 0.09f * step}};
    collider.collide(place(valley), place(ball), kSettings, {}, cache, manifolds);
    ASSERT_EQ(manifolds.size(), 2U);
    for (const Manifold& manifold : manifolds) {
      const bool right = manifold.normal.x > 0;
      EXPECT_EQ(faces_right.try_emplace(manifold.id, right).first->second, right);
    }
  }
  EXPECT_EQ(faces_right.size(), 2U);
}

TEST(NarrowPhase, MovingCompoundHasNoSeams) {
  const ChildShape raft = floors().at("compound")[0];
  const ChildShape cube{box(0.3f, 0.3f, 0.3f), {-0.305f, 0.299f, 0.5f}};
  NarrowPhase collider;
  PairCache cache;
  Manifolds manifolds;
  collider.collide(place(cube), place(raft), kSettings, {}, cache, manifolds);
  ASSERT_EQ(manifolds.size(), 1U);
  EXPECT_NEAR(manifolds[0].normal.y, -1, 1e-6f);
  EXPECT_NEAR(manifolds[0].points[0].offset.y, -0.0005f, 1e-5f);
}

TEST(NarrowPhase, RaftDoesNotCatchOnTheEdgeThatItSlidesOver) {
  const Shape table = box(20, 1, 20);
  for (const Shape& ground : {table, merged_mesh({{table}})}) {
    for (const float gap : {0.01f, -0.001f}) {
      const ChildShape raft = standing(floors().at("compound")[0], {gap, -0.002f, 0});
      const Manifolds manifolds = collide_all({{ground, {-20, -1, 0}}}, raft);
      EXPECT_NEAR(deepest_along(manifolds, kUp), -0.002f, 1e-4f);
      for (const Manifold& manifold : manifolds) EXPECT_GT(manifold.normal.y, 0.9999f);
    }
  }
}

TEST(NarrowPhase, ConvexPairsAwayFromEdgesDoNotSearch) {
  int searches = 0;
  const auto neighbours = [&](const Bounds&, FunctionRef<void(const PlacedShape&)>) { ++searches; };
  NarrowPhase collider;
  Manifolds manifolds;
  for (const ChildShape& ground : Statics{{box(5, 1, 5), -kUp}, {sheet(1, 10)}}) {
    for (const auto& [name, slider] : sliders()) {
      PairCache cache;
      collider.collide(place(ground), place(standing(slider, {})), kSettings, neighbours, cache,
                       manifolds);
      EXPECT_FALSE(manifolds.empty()) << name;
    }
  }
  EXPECT_EQ(searches, 0);
}

TEST(NarrowPhase, ProvesAGapAndTellsOverlapFromIt) {
  const Shape ball = Shape::sphere(0.5f).value();
  NarrowPhase collider;
  Manifolds manifolds;
  for (const ChildShape& ground :
       Statics{{box(5, 1, 5), -kUp}, {sheet(8, 0.5f)}, floors().at("compound")[0]}) {
    for (const Shape& shape : {ball, box(0.5f, 0.5f, 0.5f), compound({{ball}, {ball, kUp}})}) {
      PairCache cache;
      const PlacedShape above = place({shape, {0.1f, 0.6f, 0.2f}});
      Gap gap = collider.collide(place(ground), above, kSettings, {}, cache, manifolds);
      EXPECT_TRUE(manifolds.empty());
      EXPECT_NEAR(gap.distance, 0.1f, 1e-4f);
      cache = {};
      EXPECT_FALSE(NarrowPhase::overlap(place(ground), above, cache, gap));
      EXPECT_NEAR(gap.distance, 0.1f, 1e-4f);
      EXPECT_TRUE(NarrowPhase::overlap(place(ground), place({shape, 0.499f * kUp}), cache, gap));
    }
  }
}

}  // namespace
}  // namespace skerry::internal::collision
