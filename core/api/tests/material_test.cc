// Materials, hit events, one-way platforms and pair rules, against closed forms.

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "core/testing/grounds.h"
#include "core/testing/test_world.h"

namespace skerry::internal {
namespace {

// The cells with x < 0 have the first material.
Shape two_halves(const Material& first, const Material& second) {
  constexpr std::uint32_t kCells = 20;
  std::vector<std::uint16_t> indices(kCells * kCells / 2, 0);
  indices.resize(2 * indices.size(), 1);
  return sheet(kCells, 2).with_materials(std::array{first, second}, indices).value();
}

// Of a flat box, which cannot tip, that starts at 4 m/s along Z.
float sliding_distance(TestWorld& world, float x, float friction) {
  const BodyId puck = world.add({.shape = box(0.5f, 0.1f, 0.5f),
                                 .position = {x, 0.1f, -10},
                                 .linear_velocity = 4 * kZ,
                                 .friction = friction});
  world.run(5);
  return world[puck].position.z + 10;
}

float stopping_distance(float speed, float friction) { return square(speed) / (2 * friction * kG); }

TEST(Materials, EachCellHasItsOwnFriction) {
  TestWorld world;
  const BodyId ground =
      world.add({.shape = two_halves({.friction = 0.01f, .id = 7}, {.friction = 0.64f, .id = 8}),
                 .type = BodyType::kStatic});
  EXPECT_NEAR(sliding_distance(world, -5, 1), stopping_distance(4, 0.1f), 0.05f);
  EXPECT_NEAR(sliding_distance(world, 5, 1), stopping_distance(4, 0.8f), 0.02f);
  for (const float x : {-0.1f, 0.1f}) {
    const Hit hit = world.cast_ray({{x, 1, 15}, -2 * kY}).value();
    EXPECT_EQ(world.material(ground, hit.part).value().id, x < 0 ? 7u : 8u);
  }
}

TEST(Materials, MixAsTheSettingsSay) {
  for (const auto& [mixing, friction] : {std::pair(Mixing::kGeometricMean, 0.4f),
                                         {Mixing::kMean, 0.5f},
                                         {Mixing::kMinimum, 0.2f},
                                         {Mixing::kMaximum, 0.8f},
                                         {Mixing::kProduct, 0.16f}}) {
    TestWorld world;
    world.set_settings({.friction_mixing = mixing}).value();
    world.add_ground(0.2f);
    EXPECT_NEAR(sliding_distance(world, 0, 0.8f) / stopping_distance(4, friction), 1, 0.02f);
  }
}

TEST(Materials, EachChildHasItsOwnRestitution) {
  TestWorld world;
  const std::array children{
      ChildShape{.shape = box(), .position = -kX, .material = Material{.restitution = 0.8f}},
      ChildShape{.shape = box(), .position = kX}};
  world.add({.shape = Shape::compound(children).value(), .type = BodyType::kStatic});
  const BodyId lively = world.add({.shape = ball(0.1f), .position = {-1, 1.6f, 0}});
  const BodyId dead = world.add({.shape = ball(0.1f), .position = {1, 1.6f, 0}});
  world.run(0.5f);
  float top = 0;
  world.run(0.6f, [&] { top = max(top, world[lively].position.y - 0.6f); });
  EXPECT_NEAR(top, 0.64f, 0.03f);
  EXPECT_NEAR(world[dead].position.y, 0.6f, 0.005f);
}

TEST(Children, HaveTheirOwnDensityAndSensorsHaveNone) {
  TestWorld world;
  const std::array children{ChildShape{.shape = box(), .density = 3000},
                            ChildShape{.shape = box(), .position = 4 * kX},
                            ChildShape{.shape = box(), .position = 9 * kY, .sensor = true}};
  const BodyState state = world[world.add({.shape = Shape::compound(children).value()})];
  EXPECT_NEAR(state.mass, 4000, 0.01f);
  EXPECT_TRUE(near(state.center_of_mass, kX, 1e-5f));
}

TEST(Children, HaveTheirOwnFiltersAndMayBeSensors) {
  TestWorld world;
  const std::array children{
      ChildShape{.shape = box()},
      ChildShape{.shape = box(), .position = 2 * kX, .filter = Filter{.mask = 2}},
      ChildShape{.shape = box(), .position = 4 * kX, .sensor = true}};
  const BodyId shelf =
      world.add({.shape = Shape::compound(children).value(), .type = BodyType::kStatic});
  const auto drop = [&](Vec3 position, std::uint32_t layers) {
    return world.add({.shape = ball(0.1f), .position = position, .filter = {.layers = layers}});
  };
  const BodyId held = drop(kY, 1);
  const BodyId passed = drop({2, 1, 0.2f}, 1);
  const BodyId admitted = drop({2, 1, -0.2f}, 2);
  const BodyId sensed = drop({4, 1, 0}, 1);
  std::vector<BodyPair> seen;
  world.run(1, [&] {
    for (const auto pairs : {world.events().sensor_enters, world.events().sensor_exits})
      seen.insert(seen.end(), pairs.begin(), pairs.end());
  });
  for (const BodyId body : {held, admitted}) EXPECT_NEAR(world[body].position.y, 0.6f, 0.005f);
  for (const BodyId body : {passed, sensed}) EXPECT_NEAR(world[body].linear_velocity.y, -kG, 1e-3f);
  EXPECT_EQ(seen, (std::vector<BodyPair>{{shelf, sensed}, {shelf, sensed}}));
}

// The torque c m g r slows a ball at c g / (1 + 2/5), and a cylinder at c g / (1 + 1/2).
TEST(RollingResistance, StopsBallsAndCylindersWhereMechanicsSays) {
  for (const float radius : {0.05f, 0.5f}) {
    for (const auto& [shape, inertia] :
         {std::pair(ball(radius), 1.4f), {Shape::cylinder(radius, radius).value(), 1.5f}}) {
      PlainWorld world;
      world.add_ground();
      const BodyId roller = world.add({.shape = shape,
                                       .position = radius * kY,
                                       .rotation = turn_about(kX, kPi / 2),
                                       .linear_velocity = 2 * kX,
                                       .angular_velocity = -2 / radius * kZ,
                                       .rolling_resistance = 0.05f});
      world.run(8);
      EXPECT_NEAR(world[roller].position.x / stopping_distance(2, 0.05f / inertia), 1, 0.03f)
          << radius << " " << inertia;
      EXPECT_TRUE(world.asleep(roller));
    }
  }
}

TEST(RollingResistance, HoldsABallOnAGentlerSlopeOnly) {
  for (const float slope : {0.08f, 0.12f}) {
    TestWorld world({slope * kG, -kG, 0});
    world.add_ground();
    const BodyId roller =
        world.add({.shape = ball(), .position = 0.5f * kY, .rolling_resistance = 0.1f});
    world.run(4);
    EXPECT_NEAR(world[roller].linear_velocity.x, 4 * max(slope - 0.1f, 0) * kG / 1.4f, 0.02f);
  }
}

TEST(SurfaceVelocity, CarriesABoxAlongTheBeltsOwnAxisAndWakesIt) {
  FloorWorld world;
  world.set_pose(world.floor, {-0.5f * kY, turn_about(kY, kPi / 2)}).value();
  const BodyId crate = world.add({.shape = box(0.5f, 0.2f, 0.5f), .position = 0.2f * kY});
  ASSERT_GE(world.run_until_asleep(crate), 0);
  world.edit(world.floor, [](BodyDef& def) { def.surface_velocity = 2 * kZ; });
  world.run(0.2f);
  EXPECT_TRUE(near(world[crate].linear_velocity, 0.2f * 0.6f * kG * kX, 0.03f));
  world.run(3);
  EXPECT_TRUE(near(world[crate].linear_velocity, 2 * kX, 1e-3f));
}

std::vector<ContactHit> hits_within(TestWorld& world, float seconds) {
  std::vector<ContactHit> hits;
  world.run(seconds, [&] {
    for (const ContactHit& hit : world.events().contact_hits) hits.push_back(hit);
  });
  return hits;
}

TEST(Hits, GiveTheSpeedAndImpulseOfAFallOnce) {
  for (const float height : {0.3f, 2.0f, 20.0f}) {
    TestWorld world;
    const BodyId ground = world.add_ground();
    const BodyId stone =
        world.add({.shape = ball(), .position = (0.5f + height) * kY, .mass = 3, .material_id = 5});
    const std::vector<ContactHit> hits = hits_within(world, 4);
    ASSERT_EQ(hits.size(), 1u) << height;
    const float speed = std::sqrt(2 * kG * height);
    EXPECT_EQ((BodyPair{hits[0].a, hits[0].b}), (BodyPair{ground, stone}));
    EXPECT_EQ(hits[0].material_b, 5u);
    EXPECT_NEAR(hits[0].speed, speed, kG * kStep);
    EXPECT_NEAR(hits[0].impulse, 3 * speed, 3 * 2 * kG * kStep);
    EXPECT_TRUE(near(hits[0].point, {}, 0.02f));
    EXPECT_TRUE(near(hits[0].normal, kY, 1e-4f));
  }
}

TEST(Hits, LeaveOutSlowImpactsAndNearMisses) {
  TestWorld world(Vec3{});
  world.add({.type = BodyType::kStatic});
  world.add({.shape = ball(), .position = -1.5f * kX, .linear_velocity = 0.9f * kX});
  world.add({.shape = ball(), .position = {0, 1.01f, -5}, .linear_velocity = 20 * kZ});
  EXPECT_TRUE(hits_within(world, 2).empty());
}

TEST(Hits, ReportTheWallOfTheMeshThatABallRollsOn) {
  const std::vector<Vec3> vertices{{-9, 0, -9}, {-9, 0, 9}, {2, 0, 9},
                                   {2, 0, -9},  {2, 3, 9},  {2, 3, -9}};
  const std::vector<Triangle> triangles{{0, 1, 2}, {0, 2, 3}, {3, 2, 4}, {3, 4, 5}};
  const Shape room = Shape::mesh(vertices, triangles)
                         .value()
                         .with_materials(std::array{Material{.id = 1}, Material{.id = 2}},
                                         std::array<std::uint16_t, 4>{0, 0, 1, 1})
                         .value();
  TestWorld world;
  world.add({.shape = room, .type = BodyType::kStatic});
  const BodyId roller = world.add({.shape = ball(),
                                   .position = {-2, 0.5f, 0},
                                   .linear_velocity = 3 * kX,
                                   .angular_velocity = -6 * kZ});
  const std::vector<ContactHit> hits = hits_within(world, 1.2f);
  ASSERT_EQ(hits.size(), 1u);
  EXPECT_NEAR(hits[0].speed, 3, 0.05f);
  EXPECT_EQ(hits[0].material_a, 2u);
  EXPECT_GE(hits[0].part_a, 2u);
  std::vector<Contact> contacts;
  world.contacts(roller, contacts).value();
  ASSERT_FALSE(contacts.empty());
  for (const Contact& contact : contacts) EXPECT_EQ(contact.part_a < 2, contact.normal.y > 0.5f);
}

TEST(OneWay, LetsABodyUpThroughAndThenBearsIt) {
  for (const Shape& shape : {ball(0.25f), box(splat(0.25f))}) {
    for (const float speed : {8.0f, 25.0f}) {
      TestWorld world;
      world.add({.shape = box(2, 0.05f, 2),
                 .type = BodyType::kStatic,
                 .position = 2 * kY,
                 .one_way = kY});
      const BodyId jumper = world.add({.shape = shape, .linear_velocity = speed * kY});
      world.run(0.5f);
      EXPECT_NEAR(world[jumper].linear_velocity.y, speed - 0.5f * kG, 1e-3f);
      world.run(7);
      EXPECT_NEAR(world[jumper].position.y, 2.3f, 0.005f);
    }
  }
}

TEST(OneWay, DoesNotLiftABodyThatCameOnlyHalfway) {
  TestWorld world;
  world.add(
      {.shape = box(2, 0.05f, 2), .type = BodyType::kStatic, .position = 2 * kY, .one_way = kY});
  const BodyId jumper = world.add({.linear_velocity = std::sqrt(2 * kG * 2.3f) * kY});
  world.run(2);
  EXPECT_LT(world[jumper].position.y, 0);
}

TEST(PairRules, DropASleeperThroughItsSupportAndWakeNoOther) {
  SleepingWorld world;
  world.set_pair_rule(world.top, world.bottom, {.collide = false}).value();
  EXPECT_FALSE(world.pair_rule(world.bottom, world.top).value().collide);
  world.run(1);
  EXPECT_NEAR(world[world.top].position.y, 0.5f, 0.005f);
  EXPECT_TRUE(world.asleep(world.apart));
}

TEST(PairRules, ChangeFrictionForThatPairAndEndWithTheBody) {
  FloorWorld world;
  const BodyDef def{
      .shape = box(0.5f, 0.1f, 0.5f), .position = 0.1f * kY, .linear_velocity = 3 * kX};
  const BodyId first = world.add(def);
  world.set_pair_rule(world.floor, first, {.friction = 0.2f}).value();
  world.run(3);
  EXPECT_NEAR(world[first].position.x, stopping_distance(3, 0.2f), 0.03f);
  world.remove_body(first).value();
  const BodyId second = world.add(def);
  EXPECT_EQ(world.pair_rule(world.floor, second).value(), PairRule{});
  world.run(3);
  EXPECT_NEAR(world[second].position.x, stopping_distance(3, 0.6f), 0.02f);
}

}  // namespace
}  // namespace skerry::internal
