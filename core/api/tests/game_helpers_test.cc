// The queries, helpers and derived shapes that games use.

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <vector>

#include "core/testing/grounds.h"
#include "core/testing/test_world.h"

namespace skerry::internal {
namespace {

// Three cubes in a row along X, at 0, 2 and 4.
Shape row_of_cubes() {
  return Shape::compound(
             std::array{ChildShape{box()}, ChildShape{box(), 2 * kX}, ChildShape{box(), 4 * kX}})
      .value();
}

TEST(Collide, GivesEveryContactDeepestFirst) {
  TestWorld world;
  const BodyId row = world.add({.shape = row_of_cubes(), .type = BodyType::kStatic});
  std::vector<ShapeContact> found;
  world.collide(ball(0.7f), {1.1f * kX}, 0, found).value();
  ASSERT_EQ(found.size(), 2u);
  EXPECT_EQ(found[0].body, row);
  EXPECT_EQ(found[0].part, 1u);
  EXPECT_NEAR(found[0].depth, 0.3f, 1e-4f);
  EXPECT_TRUE(near(found[0].point, 1.5f * kX, 1e-4f));
  EXPECT_TRUE(near(found[0].normal, -kX, 1e-4f));
  EXPECT_NEAR(found[1].depth, 0.1f, 1e-4f);
  world.collide(ball(0.3f), {1.1f * kX}, 0.2f, found).value();
  ASSERT_EQ(found.size(), 1u);
  EXPECT_NEAR(found[0].depth, -0.1f, 1e-4f);
}

TEST(ClosestPoint, IsFoundOnMeshesAndFromInsideSolids) {
  TestWorld world;
  const BodyId ground = world.add({.shape = sheet(8, 2), .type = BodyType::kStatic});
  const BodyId row = world.add({.shape = row_of_cubes(), .position = 5 * kY});
  const ClosestPoint low = world.closest_point({1, 2, 3}, 10).value();
  EXPECT_EQ(low.body, ground);
  EXPECT_TRUE(near(low.point, {1, 0, 3}, 1e-4f));
  const ClosestPoint inner = world.closest_point({4, 5.4f, 0}, 10).value();
  EXPECT_EQ(inner.body, row);
  EXPECT_EQ(inner.part, 2u);
  EXPECT_NEAR(inner.distance, -0.1f, 1e-4f);
  EXPECT_FALSE(world.closest_point({1, 2, 3}, 1.9f).value());
}

TEST(Casts, GiveEveryPartAndCanSkipWhatTheyStartIn) {
  TestWorld world;
  world.add({.shape = row_of_cubes(), .type = BodyType::kStatic});
  std::vector<Hit> hits;
  world.cast_ray_all({-kX, 10 * kX}, hits, {.every_part = true}).value();
  ASSERT_EQ(hits.size(), 3u);
  EXPECT_NEAR(hits[2].fraction, 0.45f, 1e-5f);
  const ShapeCast cast{ball(0.25f), {}, 10 * kX};
  world.cast_shape_all(cast, hits, {.skip_initial_overlaps = true, .every_part = true}).value();
  ASSERT_EQ(hits.size(), 2u);
  EXPECT_NEAR(hits[0].fraction, 0.125f, 1e-3f);
  EXPECT_EQ(world.cast_shape(cast).value().fraction, 0);
  EXPECT_EQ(world.cast_ray({{}, 10 * kX}, {.skip_initial_overlaps = true}).value().part, 1u);
}

TEST(MoveKinematic, ArrivesInOneStep) {
  TestWorld world;
  const BodyId door = world.add({.shape = shifted(box(), kX), .type = BodyType::kKinematic});
  const Pose target{{0.1f, 0.2f, 0}, turn_about({1, 2, 3}, 0.3f)};
  world.move_kinematic(door, target, kStep).value();
  world.run_steps();
  EXPECT_TRUE(near(world[door].position, target.position, 1e-3f));
  EXPECT_TRUE(near(rotate(world[door].rotation, kX), rotate(target.rotation, kX), 1e-3f));
}

TEST(VelocityAt, AddsTheSpinAboutTheCentreOfMass) {
  TestWorld world;
  const BodyId body =
      world.add({.shape = shifted(box(), kX), .linear_velocity = kZ, .angular_velocity = 2 * kZ});
  EXPECT_TRUE(near(world.velocity_at(body, 4 * kX).value(), {0, 6, 1}, 1e-5f));
}

TEST(SetEnabled, TakesABodyOutOfStepsAndQueriesAndPutsItBack) {
  SleepingWorld world;
  world.set_velocity(world.bottom, kX, {}).value();
  world.set_enabled(world.bottom, false).value();
  const Vec3 place = world[world.bottom].position;
  EXPECT_FALSE(world.cast_ray({{-2, 0.5f, 0}, 4 * kX}).value());
  world.run(1);
  EXPECT_NEAR(world[world.top].position.y, 0.5f, 0.005f);
  EXPECT_EQ(world[world.bottom].position, place);
  EXPECT_TRUE(world.asleep(world.apart));
  world.remove_body(world.top).value();
  world.set_enabled(world.bottom, true).value();
  EXPECT_EQ(world[world.bottom].linear_velocity, kX);
  world.run(1);
  EXPECT_NEAR(world[world.bottom].position.x, 1 / (2 * 0.6f * kG), 0.01f);
}

TEST(Blast, PushesByAreaAndFadesWithDistance) {
  TestWorld world(Vec3{});
  const BodyId round = world.add({.shape = ball(), .position = 3 * kX, .mass = 2});
  const BodyId slab = world.add({.shape = box(1, 0.5f, 2), .position = -5.5f * kY, .mass = 4});
  const BodyId far = world.add({.position = 11 * kZ});
  world.apply_blast({.radius = 10, .impulse_per_area = 8}).value();
  EXPECT_TRUE(near(world[round].linear_velocity, 8 * 0.75f * (kPi / 4) / 2 * kX, 1e-3f));
  EXPECT_TRUE(near(world[slab].linear_velocity, -8 * 0.5f * 8 / 4 * kY, 1e-3f));
  EXPECT_EQ(world[far].linear_velocity, Vec3{});
}

TEST(Buoyancy, FloatsBodiesAtTheDepthOfArchimedesAndLetsThemSleep) {
  PlainWorld world;
  const BodyId raft = world.add(
      {.shape = box(2, 0.5f, 1), .position = kY, .rotation = turn_about(kZ, 0.4f), .density = 250});
  const BodyId buoy = world.add({.shape = ball(), .position = {9, -3, 0}, .density = 500});
  const BodyId stone = world.add({.position = {19, -1, 0}, .density = 2000});
  world.run(20, [&] {
    for (const BodyId body : world.bodies()) world.apply_buoyancy(body, {}, kStep).value();
  });
  EXPECT_NEAR(world[raft].position.y, 0.25f, 0.015f);
  EXPECT_GT(rotate(world[raft].rotation, kY).y, 0.999f);
  EXPECT_NEAR(world[buoy].position.y, 0, 0.015f);
  EXPECT_TRUE(world.asleep(raft) && world.asleep(buoy));
  // Half of its weight is left, against a drag of 1 per second.
  EXPECT_NEAR(world[stone].linear_velocity.y, -kG / 2, 0.1f);
}

TEST(Buoyancy, FlatAndLightBodiesDoNotRockForEverOrLeap) {
  for (const float density : {1.2f, 20.0f, 100.0f, 500.0f}) {
    for (const Shape& shape : {box(0.5f, 0.02f, 0.2f), box(0.6f, 0.07f, 0.5f), ball(0.2f)}) {
      PlainWorld world;
      const BodyId body = world.add({.shape = shape,
                                     .position = 0.5f * kY,
                                     .rotation = turn_about({1, 0, 2}, 0.1f),
                                     .density = density});
      world.run(15, [&] {
        world.apply_buoyancy(body, {}, kStep).value();
        ASSERT_LT(world[body].position.y, 0.51f) << density;
      });
      EXPECT_TRUE(world.asleep(body)) << density << " " << shape.bounds().max.y;
    }
  }
}

TEST(Motions, SpanTheLastStepAndTellTeleportsApart) {
  TestWorld world(Vec3{});
  const BodyId body =
      world.add({.shape = ball(), .linear_velocity = 60 * kX, .angular_velocity = 6 * kY});
  const auto motion = [&] {
    Motion found;
    world.motions({&body, 1}, {&found, 1}).value();
    return found;
  };
  world.run_steps(2);
  EXPECT_FALSE(motion().teleported);
  const Pose between = interpolate(motion(), 0.25f);
  EXPECT_TRUE(near(between.position, 1.25f * kX, 1e-5f));
  EXPECT_TRUE(near(rotate(between.rotation, kZ), rotate(turn_about(kY, 0.125f), kZ), 1e-3f));
  world.set_pose(body, {50 * kY}).value();
  world.run_steps();
  EXPECT_TRUE(motion().teleported);
  EXPECT_EQ(motion().from.position, 50 * kY);
  world.run_steps();
  EXPECT_FALSE(motion().teleported);
}

TEST(Draw, GivesClosedOutwardFacesAndColoursSleepers) {
  SleepingWorld world;
  const DrawOptions options{.faces = true, .region = Bounds{{-1, 1.2f, -1}, {1, 3, 1}}};
  Drawing asleep;
  world.draw(options, asleep).value();
  EXPECT_EQ(asleep.lines.size(), 12u);
  float volume = 0;
  for (const DrawnTriangle& face : asleep.triangles)
    volume += dot(face.a, cross(face.b, face.c)) / 6;
  EXPECT_NEAR(volume, 1, 1e-4f);
  world.wake(world.top).value();
  Drawing awake;
  world.draw(options, awake).value();
  EXPECT_NE(awake.lines[0].color, asleep.lines[0].color);
  world.draw({.edges = false, .contacts = true}, awake).value();
  EXPECT_GE(awake.lines.size(), 12u);
  EXPECT_TRUE(awake.triangles.empty());
}

TEST(Scaled, ScalesTheVolumeAndTheBoundsOfEveryShape) {
  const Vec3 factors{2, -3, 0.5f};
  const Shape turned =
      Shape::compound(std::array{ChildShape{box(1, 0.2f, 0.5f), kX, turn_about(kZ, 0.5f)}}).value();
  for (const Shape& shape :
       {ball(), box(), Shape::capsule(0.5f, 1).value(), Shape::cylinder(1, 1).value(),
        prism(5, 1, 1), row_of_cubes(), turned}) {
    const Shape scaled = shape.scaled(factors).value();
    EXPECT_NEAR(scaled.mass_properties().mass / shape.mass_properties().mass, 3, 0.2f);
    EXPECT_TRUE(near(scaled.mass_properties().center,
                     scale(factors, shape.mass_properties().center), 0.01f));
    EXPECT_NEAR(scaled.bounds().min.y, -3 * shape.bounds().max.y, 0.03f);
  }
  EXPECT_EQ(ball().scaled(splat(2)).value().geometry().radius, 1);
}

TEST(Scaled, KeepsAMirroredSurfaceFacingOut) {
  TestWorld world;
  world.add({.shape = terrain(4, 1, [](float x, float) { return x; }).scaled({-2, 1, 1}).value(),
             .type = BodyType::kStatic});
  EXPECT_TRUE(near(world.cast_ray({{2, 5, 0.3f}, -10 * kY}).value().point, {2, -1, 0.3f}, 1e-4f));
}

TEST(DerivedShapes, HaveNearlyTheVolumeOfTheirIdeal) {
  const MassProperties cone = Shape::cone(1, 1).value().mass_properties();
  EXPECT_NEAR(cone.mass / (2 * kPi / 3), 1, 0.01f);
  EXPECT_NEAR(cone.center.y, -0.5f, 1e-3f);
  const Shape even = Shape::tapered_capsule(1, 1, 1).value();
  EXPECT_NEAR(even.mass_properties().mass / (10 * kPi / 3), 1, 0.05f);
  EXPECT_NEAR(Shape::tapered_capsule(1, 0.5f, 1).value().bounds().max.y, 1.5f, 1e-4f);
}

}  // namespace
}  // namespace skerry::internal
