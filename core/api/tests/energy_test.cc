// Ordinary scenes in which energy can come from nowhere, or be lost. Each is named after the fault.

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/testing/grounds.h"
#include "core/testing/random_source.h"
#include "core/testing/test_world.h"

namespace skerry::internal {
namespace {

// The most that the energy rises from a low, as a share of the first.
float greatest_rise(TestWorld& world, float seconds) {
  const float first = world.energy();
  float least = first;
  float rise = 0;
  world.run(seconds, [&] {
    least = std::min(least, world.energy());
    rise = std::max(rise, world.energy() - least);
  });
  return rise / first;
}

TEST(Energy, HingedBarsDoNotGainItAsTheyTumble) {
  for (const int substeps : {4, 32}) {
    TestWorld world({}, substeps);
    const Shape bar = box(0.03f, 0.15f, 0.03f);
    const BodyId a = world.add({.shape = bar, .angular_velocity = {4, 1, 3}});
    const BodyId b =
        world.add({.shape = bar, .position = 0.3f * kY, .angular_velocity = {-4, 1, -3}});
    world.join({.type = JointType::kHinge, .a = a, .b = b, .anchor = 0.15f * kY, .axis = kX});
    world.run_steps();
    const float energy = world.kinetic_energy();
    world.run(30, [&] { ASSERT_LT(world.kinetic_energy(), 1.02f * energy); });
    EXPECT_GT(world.kinetic_energy(), 0.8f * energy);
  }
}

TEST(Energy, ASpinningRodDoesNotLoseIt) {
  TestWorld world(Vec3{});
  world.add({.shape = box(0.02f, 0.5f, 0.021f), .angular_velocity = {3, 40, 0}});
  const float energy = world.kinetic_energy();
  world.run(20);
  EXPECT_NEAR(world.kinetic_energy() / energy, 1, 0.005);
}

TEST(Energy, AFallingPoleDoesNotGainIt) {
  for (const float lean : {0.1f, 0.2f, 0.3f}) {
    TestWorld world;
    world.add({.shape = Shape::cylinder(0.01f, 3).value(),
               .position = (3 * std::cos(lean) + 0.01f * std::sin(lean)) * kY,
               .rotation = turn_about({0.3f, 0, 1}, lean)});
    world.add_ground();
    EXPECT_LT(greatest_rise(world, 5), 0.05f) << lean;
  }
}

TEST(Energy, LinksOnStiffSpringsDoNotExplode) {
  for (const float frequency : {30.0f, 60.0f, 1000.0f}) {
    for (const int links : {2, 6}) {
      TestWorld world(Vec3{});
      BodyId last;
      for (int i = 0; i < links; ++i) {
        const Vec3 anchor = 0.3f * static_cast<float>(i) * kY;
        const BodyId link = world.add({.shape = Shape::capsule(0.05f, 0.1f).value(),
                                       .position = anchor + 0.15f * kY,
                                       .mass = 2});
        world.join({.type = JointType::kHinge,
                    .a = last,
                    .b = link,
                    .anchor = anchor,
                    .axis = kZ,
                    .tuning = {.spring = Spring{frequency}}});
        last = link;
      }
      world.apply_impulse(last, 0.01f * kX).value();
      world.run(4, [&] { ASSERT_LT(length(world[last].linear_velocity), 0.01f) << frequency; });
    }
  }
}

// Hung by one end, a bar is far lighter to the spring when it lies across it than along it.
TEST(Energy, ASpringIsNotStifferInOnePoseThanInAnother) {
  for (const float angle : {0.0f, kPi / 2}) {
    TestWorld world(Vec3{});
    const Quat rotation = turn_about(kZ, angle);
    const Vec3 end = rotate(rotation, 0.5f * kY);
    const BodyId bar =
        world.add({.shape = box(0.05f, 0.5f, 0.05f), .rotation = rotation, .mass = 2});
    const JointId spring = world.join({.type = JointType::kDistance,
                                       .b = bar,
                                       .anchor = end + 2 * kY,
                                       .anchor_b = end,
                                       .tuning = {.spring = Spring{0.1f, 0, 1.0f}}});
    world.run_steps();
    EXPECT_NEAR(world[spring].force.y, 2 * square(2 * kPi * 0.1f), 0.01) << angle;
  }
}

TEST(Energy, ACupThatRollsOnItsRimDoesNotGainIt) {
  for (const float lean : {0.2f, 0.4f, 1.0f}) {
    TestWorld world;
    world.add_ground();
    const Quat rotation = turn_about({0.3f, 0, 1}, lean);
    world.add({.shape = Shape::cylinder(0.04f, 0.05f).value(),
               .position = (0.05f * std::cos(lean) + 0.04f * std::sin(lean)) * kY,
               .rotation = rotation,
               .angular_velocity = rotate(rotation, 8 * kY)});
    EXPECT_LT(greatest_rise(world, 20), 0.02f) << lean;
  }
}

TEST(Energy, AMarbleInAHalfPipeDoesNotClimb) {
  for (const float friction : {0.0f, 0.6f}) {
    TestWorld world;
    world.add({.shape = terrain(48, 0.02f,
                                [](float x, float) { return 0.5f - std::sqrt(0.25f - x * x); }),
               .type = BodyType::kStatic});
    const Vec3 start{0.48f * std::sin(0.5f), 0.5f - 0.48f * std::cos(0.5f), 0};
    const BodyId marble =
        world.add({.shape = ball(0.02f), .position = start, .friction = friction});
    world.run(30, [&] { ASSERT_LT(world[marble].position.y, start.y + 0.003f); });
  }
}

// Rounding must not pass for curvature, and be paid for.
TEST(Energy, ABallThatRollsFarOnATiltedFloorDoesNotLoseIt) {
  const Quat tilt = turn_about({1, 0, 2}, 0.7f);
  TestWorld world(rotate(tilt, -kG * kY));
  world.add({.shape = box(100, 1, 100), .type = BodyType::kStatic, .rotation = tilt});
  const BodyId marble = world.add({.shape = ball(),
                                   .position = rotate(tilt, {60, 1.5f, 0}),
                                   .linear_velocity = rotate(tilt, 0.5f * kX),
                                   .angular_velocity = rotate(tilt, -kZ)});
  world.run(30);
  EXPECT_NEAR(length(world[marble].linear_velocity), 0.5, 0.005);
}

TEST(Energy, BodiesThatAreSpawnedAtOnePointDoNotBurst) {
  for (const Shape& shape : {ball(), box(), ball(0.02f)}) {
    TestWorld world(Vec3{});
    std::vector<BodyId> bodies(40);
    for (BodyId& body : bodies) body = world.add({.shape = shape});
    world.run(1.5f, [&] {
      for (const BodyId body : bodies) ASSERT_LT(length(world[body].linear_velocity), 6);
    });
    std::vector<Contact> contacts;
    for (const BodyId body : bodies) {
      world.contacts(body, contacts).value();
      for (const Contact& contact : contacts) EXPECT_GT(contact.points[0].separation, -0.01f);
    }
  }
}

TEST(Energy, CompoundsThatAreSpawnedInEachOtherDoNotSpinUp) {
  const Shape pair = Shape::compound(std::array<ChildShape, 2>{{{box(splat(0.3f)), -0.3f * kX},
                                                                {box(splat(0.3f)), 0.3f * kX}}})
                         .value();
  for (const float scatter : {0.0f, 0.1f}) {
    TestWorld world(Vec3{});
    RandomSource random;
    std::vector<BodyId> bodies(8);
    for (BodyId& body : bodies)
      body = world.add({.shape = pair, .position = random.vector(scatter)});
    world.run(2, [&] {
      for (const BodyId body : bodies) ASSERT_LT(length(world[body].linear_velocity), 6) << scatter;
    });
  }
}

// The pebble changes the pace of the whole stack, which must not change its stiffness.
TEST(Energy, APebbleDoesNotMakeAStackJump) {
  FloorWorld world;
  BodyId top;
  for (int i = 0; i < 12; ++i) top = world.add({.position = (0.5f + static_cast<float>(i)) * kY});
  ASSERT_GE(world.run_until_asleep(top), 0);
  const float height = world[top].position.y;
  world.add({.shape = ball(0.01f), .position = 12.5f * kY, .restitution = 0.85f});
  world.run(5, [&] { ASSERT_NEAR(world[top].position.y, height, 0.001); });
  EXPECT_TRUE(world.asleep(top));
}

// Each foot would give back the whole blow.
TEST(Energy, AnElasticLandingOnTwoManifoldsDoesNotGainIt) {
  TestWorld world(Vec3{});
  for (const float x : {-0.1f, 0.1f}) {
    world.add({.shape = box(0.05f, 0.5f, 1), .type = BodyType::kStatic, .position = {x, -0.5f, 0}});
  }
  const BodyId beam = world.add({.shape = box(0.3f, 0.1f, 0.1f),
                                 .position = 0.11f * kY,
                                 .linear_velocity = -2 * kY,
                                 .restitution = 1});
  world.run(0.1f);
  EXPECT_NEAR(world.energy() / (2 * world[beam].mass), 1, 0.01);
  // Friction keeps a little of the order in which the two were solved.
  EXPECT_TRUE(near(world[beam].linear_velocity, 2 * kY, 0.1f));
}

TEST(Energy, JointedBodiesThatASweepStopsDoNotKeepTheSpeedOfTheWholeFall) {
  for (int phase = 0; phase < 8; ++phase) {
    TestWorld world;
    world.add_ground();
    const Vec3 at = (3 + 0.02f * static_cast<float>(phase)) * kY;
    const BodyId a = world.add({.shape = ball(0.05f), .position = at});
    const BodyId b = world.add({.shape = ball(0.05f), .position = at + 0.2f * kX});
    world.join({.a = a, .b = b, .anchor = at});
    EXPECT_LT(greatest_rise(world, 1), 0.005f) << phase;
  }
}

// In a step they turn so far that a rod's long axis lies where a short one did.
TEST(Energy, HingedRodsThatThrashOnIceDoNotGainIt) {
  RandomSource random;
  for (int i = 0; i < 100; ++i) {
    TestWorld world({0, -kG, 0}, 16);
    world.add_ground(0);
    const Shape rod = Shape::cylinder(0.02f, 0.14f).value();
    BodyId last;
    for (const float height : {0.15f, 0.43f, 0.71f}) {
      const BodyId body = world.add({.shape = rod,
                                     .position = height * kY,
                                     .angular_velocity = random.vector(60),
                                     .filter = {.group = 1}});
      if (last != BodyId{}) {
        world.join({.type = JointType::kHinge,
                    .a = last,
                    .b = body,
                    .anchor = (height - 0.14f) * kY,
                    .axis = random.direction()});
      }
      last = body;
    }
    const float first = world.energy();
    for (int step = 0; step < 30; ++step) {
      world.step(2 * kStep).value();
      ASSERT_LT(world.energy(), first) << i;
    }
  }
}

// Eight capsules, each on a ball joint with a cone and limits on its twist. Returns the first.
BodyId add_ragdoll(TestWorld& world, const Pose& pose) {
  struct Bone {
    int parent;
    Vec3 from, to;
    float radius, mass;
  };
  constexpr std::array<Bone, 8> kBones{{{0, {0, 0.95f, 0}, {0, 1.5f, 0}, 0.13f, 34},
                                        {0, {0, 1.5f, 0}, {0, 1.75f, 0}, 0.09f, 5},
                                        {0, {0.2f, 1.45f, 0}, {0.7f, 1.45f, 0}, 0.05f, 3},
                                        {0, {-0.2f, 1.45f, 0}, {-0.7f, 1.45f, 0}, 0.05f, 3},
                                        {0, {0.1f, 0.95f, 0}, {0.1f, 0.5f, 0}, 0.07f, 8},
                                        {0, {-0.1f, 0.95f, 0}, {-0.1f, 0.5f, 0}, 0.07f, 8},
                                        {4, {0.1f, 0.5f, 0}, {0.1f, 0.08f, 0}, 0.05f, 4},
                                        {5, {-0.1f, 0.5f, 0}, {-0.1f, 0.08f, 0}, 0.05f, 4}}};
  std::vector<BodyId> bodies;
  for (const auto& [parent, from, to, radius, mass] : kBones) {
    bodies.push_back(
        world.add({.shape = Shape::capsule(radius, length(to - from) / 2 - radius).value(),
                   .position = to_world(pose, 0.5f * (from + to)),
                   .rotation = pose.rotation * turn_about(kZ, from.x == to.x ? 0 : kPi / 2),
                   .mass = mass,
                   .filter = {.group = 1}}));
    if (bodies.size() == 1) continue;
    world.join({.type = JointType::kBall,
                .a = bodies[parent],
                .b = bodies.back(),
                .anchor = to_world(pose, from),
                .axis = rotate(pose.rotation, to - from),
                .tuning = {.limits = Limits{-0.4f, 0.4f}, .cone = 0.9f}});
  }
  return bodies[0];
}

TEST(Energy, LimpRagdollsDoNotTwitchForEver) {
  FloorWorld world;
  RandomSource random;
  std::vector<BodyId> dolls(10);
  float x = -30;
  for (BodyId& doll : dolls) doll = add_ragdoll(world, {{x += 6, 2.5f, 0}, random.rotation()});
  world.run(20);
  EXPECT_TRUE(std::ranges::all_of(dolls, [&](BodyId doll) { return world.asleep(doll); }));
}

}  // namespace
}  // namespace skerry::internal
