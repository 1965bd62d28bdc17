// Ordinary scenes in which an engine can break the laws of motion. Each is named after the fault.

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <utility>

#include "core/testing/grounds.h"
#include "core/testing/random_source.h"
#include "core/testing/shape_builders.h"
#include "core/testing/test_world.h"

namespace skerry::internal {
namespace {

TEST(Rest, APyramidDoesNotCollapseUnderUnevenSteps) {
  TestWorld world;
  world.add_ground();
  BodyId top;
  for (int row = 0; row < 10; ++row) {
    for (int i = 0; i < 10 - row; ++i) {
      top = world.add({.position = {static_cast<float>(i) + 0.5f * static_cast<float>(row),
                                    0.5f + static_cast<float>(row), 0}});
    }
  }
  RandomSource random;
  for (int i = 0; i < 1000; ++i) world.step(random.one_in(4) ? 2 * kStep : kStep).value();
  EXPECT_TRUE(near(world[top].position, {4.5f, 9.5f, 0}, 0.02f));
}

TEST(Rest, ALooseTowerDoesNotSagOrFall) {
  for (const auto& [side, count] : {std::pair(1.0f, 40), {0.02f, 10}, {0.01f, 8}}) {
    FloorWorld world;
    RandomSource random;
    BodyId top;
    for (int i = 0; i < count; ++i) {
      const Vec3 place{random.within(0.03f), 0.5f + static_cast<float>(i), random.within(0.03f)};
      top = world.add({.shape = box(splat(side / 2)),
                       .position = side * place,
                       .rotation = turn_about(kY, random.within(0.1f))});
    }
    world.run(15);
    EXPECT_TRUE(world.asleep(top)) << side;
    EXPECT_NEAR(world[top].position.y / (side * (static_cast<float>(count) - 0.5f)), 1, 0.02)
        << side;
  }
}

TEST(Rest, ADieDoesNotHaveAContactWithItsNeighboursNeighbour) {
  TestWorld world(Vec3{});
  for (int i = 0; i < 10; ++i) {
    world.add({.shape = box(splat(0.005f)), .position = 0.01f * static_cast<float>(i) * kX});
  }
  world.run_steps();
  EXPECT_EQ(world.statistics().contacts, 9);
}

// In n substeps of length h, a body falls g h² n (n + 1) / 2.
TEST(Pace, IsFineOnlyWhileASmallBodyIsInTheComponent) {
  for (const bool optimize : {false, true}) {
    TestWorld world;
    world.set_settings({.optimize_islands = optimize}).value();
    const BodyId crate = world.add({});
    const BodyId die = world.add({.shape = box(splat(0.01f)), .position = kX});
    const auto fall_in_a_step = [&] {
      for (const BodyId body : {crate, die}) world.set_velocity(body, {}, {}).value();
      const float before = world[crate].position.y;
      world.run_steps();
      return (before - world[crate].position.y) / (kG * kStep * kStep / 2);
    };
    const JointId rope = world.join({.type = JointType::kDistance,
                                     .a = crate,
                                     .b = die,
                                     .anchor_b = kX,
                                     .tuning = {.limits = Limits{0, 5}}});
    EXPECT_NEAR(fall_in_a_step(), 9.0 / 8, 1e-4);
    world.remove_joint(rope).value();
    EXPECT_NEAR(fall_in_a_step(), 5.0 / 4, 1e-4);
    world.set_shape(crate, ball(0.01f)).value();
    EXPECT_NEAR(fall_in_a_step(), 9.0 / 8, 1e-4);
    world.set_shape(crate, ball()).value();
    EXPECT_NEAR(fall_in_a_step(), 5.0 / 4, 1e-4);
  }
}

TEST(Rest, APressedPadDoesNotGoThroughTheTable) {
  for (const float ramp_seconds : {1.0f, kStep}) {
    TestWorld world(Vec3{});
    world.add({.shape = box(1, 0.02f, 1), .type = BodyType::kStatic, .position = -0.02f * kY});
    const BodyId pad =
        world.add({.shape = box(splat(0.01f)), .position = 0.01f * kY, .mass = 0.015f});
    for (int i = 0; i < 120; ++i) {
      world
          .apply_force(pad, -70 * std::min(static_cast<float>(i) * kStep / ramp_seconds, 1.0f) * kY)
          .value();
      world.run_steps();
      ASSERT_GT(world[pad].position.y, 0.009f) << ramp_seconds;
    }
  }
}

TEST(Rest, ALoadDoesNotCreepOutwardOnATurntable) {
  TestWorld world;
  world.add({.shape = box(8, 0.1f, 8),
             .type = BodyType::kKinematic,
             .position = -0.1f * kY,
             .angular_velocity = kY});
  const BodyId load = world.add({.shape = box(splat(0.2f)),
                                 .position = {2, 0.2f, 0},
                                 .linear_velocity = -2 * kZ,
                                 .angular_velocity = kY});
  world.run(20);
  EXPECT_NEAR(std::hypot(world[load].position.x, world[load].position.z), 2, 0.02);
}

// Its speed is under the threshold for 0.8 s or more. It accelerates at 5/7 g sin θ.
TEST(Sleep, DoesNotTakeABallAtTheTopOfItsRoll) {
  for (const float slope : {0.0175f, 0.005f}) {
    PlainWorld world({-kG * std::sin(slope), -kG * std::cos(slope), 0});
    world.add_ground();
    const BodyId marble = world.add({.shape = ball(0.2f),
                                     .position = 0.2f * kY,
                                     .linear_velocity = 0.2f * kX,
                                     .angular_velocity = -kZ});
    world.run(10);
    EXPECT_NEAR(world[marble].position.x, 2 - 50 * kG * std::sin(slope) * 5 / 7, 0.05) << slope;
  }
}

TEST(Sleep, DoesNotTakeALongPendulumOnItsWayDown) {
  PlainWorld world;
  const BodyId bob = world.add({.shape = ball(), .position = {0.09f, -10, 0}});
  world.join({.type = JointType::kBall, .b = bob});
  world.run(1.5f);
  EXPECT_NEAR(world[bob].position.x, 0.09 * std::cos(1.5 * std::sqrt(kG / 10)), 0.002);
}

TEST(Sleep, KeepsToARuleThatTheUserGaveWhateverTheAcceleration) {
  PlainWorld world(-0.05f * kY);
  const BodyId plain = world.add({});
  const BodyId ruled = world.add({.position = 5 * kX, .sleep_when = {.linear = 0.05f}});
  world.run(0.6f);
  EXPECT_FALSE(world.asleep(plain));
  EXPECT_TRUE(world.asleep(ruled));
}

TEST(Impact, AnUprightBoxThatIsDroppedLevelDoesNotTopple) {
  for (int i = 0; i < 24; ++i) {
    FloorWorld world;
    const BodyId crate = world.add(
        {.shape = box(0.2f, 0.5f, 0.2f), .position = (1.5f + static_cast<float>(i) / 8) * kY});
    world.run(4);
    EXPECT_TRUE(near(world[crate].position, 0.5f * kY, 0.001f)) << i;
  }
}

TEST(Impact, AFastBoxDoesNotSpinOffALevelLanding) {
  TestWorld world(Vec3{});
  world.add_ground();
  const BodyId crate =
      world.add({.shape = box(splat(1)), .position = 1.018f * kY, .linear_velocity = -60 * kY});
  world.run_steps(2);
  EXPECT_TRUE(near(world[crate].linear_velocity, {}, 0.05f));
  EXPECT_TRUE(near(world[crate].angular_velocity, {}, 0.01f));
}

TEST(Impact, ANearMissDoesNotDeflect) {
  for (const Shape& shape : {ball(0.11f), box(splat(0.11f))}) {
    for (int phase = 0; phase < 16; ++phase) {
      TestWorld world(Vec3{});
      world.add({.shape = box(splat(0.05f)), .type = BodyType::kStatic, .position = -0.05f * kX});
      const float height = 0.21f + 10 * kStep * (3 + static_cast<float>(phase) / 16);
      const BodyId shot =
          world.add({.shape = shape, .position = {0.115f, height, 0}, .linear_velocity = -10 * kY});
      world.run(0.5f);
      EXPECT_TRUE(near(world[shot].linear_velocity, -10 * kY, 0.01f)) << phase;
    }
  }
}

TEST(Impact, AFastBatDoesNotPassABulletAtRest) {
  for (const bool asleep : {false, true}) {
    PlainWorld world(Vec3{});
    world.add({.shape = Shape::capsule(0.03f, 0.4f).value(),
               .type = BodyType::kKinematic,
               .position = -2.1f * kX,
               .linear_velocity = 35 * kX});
    const BodyId shot =
        world.add({.shape = ball(0.035f), .restitution = 0.5f, .bullet = true, .asleep = asleep});
    world.run(0.5f);
    EXPECT_TRUE(near(world[shot].linear_velocity, 1.5f * 35 * kX, 0.5f)) << asleep;
  }
}

TEST(Impact, ABallDoesNotFallThroughAThinLift) {
  for (const float rise : {0.0f, 1.0f, -1.0f}) {
    for (int phase = 0; phase < 8; ++phase) {
      TestWorld world;
      const BodyId lift = world.add(
          {.shape = box(5, 0.05f, 1), .type = BodyType::kKinematic, .linear_velocity = rise * kY});
      const BodyId marble = world.add(
          {.shape = ball(0.05f), .position = (4 + 0.02f * static_cast<float>(phase)) * kY});
      world.run(2.5f);
      EXPECT_NEAR(world[marble].position.y - world[lift].position.y, 0.1, 0.005) << rise;
    }
  }
}

TEST(Impact, MarblesDoNotPassThroughEachOther) {
  for (int phase = 0; phase < 20; ++phase) {
    TestWorld world(Vec3{});
    const Vec3 start = (0.2f + 0.001f * static_cast<float>(phase)) * kX;
    const BodyId a = world.add({.shape = ball(0.008f), .linear_velocity = 1.5f * kX});
    const BodyId b = world.add({.shape = ball(0.008f), .position = start});
    world.run(0.5f);
    EXPECT_LT(world[a].position.x, world[b].position.x) << phase;
  }
}

TEST(Impact, ABulletDoesNotTripASensorThatFollowsIt) {
  TestWorld world(Vec3{});
  world.add({.shape = ball(0.05f), .linear_velocity = 20 * kX, .bullet = true});
  world.add({.shape = box(splat(0.05f)),
             .type = BodyType::kKinematic,
             .position = -0.2f * kX,
             .linear_velocity = 20 * kX,
             .sensor = true});
  world.run(0.2f, [&] { ASSERT_TRUE(world.events().sensor_enters.empty()); });
}

TEST(Impact, ABatDoesNotCarryABulletAwayFromItsJoint) {
  PlainWorld world(Vec3{});
  world.add({.shape = box(splat(0.1f)),
             .type = BodyType::kKinematic,
             .position = -2.3f * kX,
             .linear_velocity = 60 * kX});
  const BodyId shot = world.add({.shape = ball(0.05f), .bullet = true, .asleep = true});
  const BodyId tail = world.add({.shape = ball(0.05f), .position = 0.3f * kX, .asleep = true});
  const JointId rod = world.join({.a = shot, .b = tail});
  world.run(0.2f, [&] { ASSERT_TRUE(near(world[rod].anchor_a, world[rod].anchor_b, 0.15f)); });
  EXPECT_GT(world[tail].linear_velocity.x, 55);
}

TEST(Impact, ABulletDoesNotCrossASensorUnseen) {
  for (int phase = 0; phase < 8; ++phase) {
    TestWorld world(Vec3{});
    world.add({.shape = box(0.05f, 1, 1), .type = BodyType::kStatic, .sensor = true});
    const float distance = 30 * kStep * (3 + static_cast<float>(phase) / 8);
    world.add({.shape = ball(0.11f),
               .position = -distance * kX,
               .linear_velocity = 30 * kX,
               .bullet = true});
    std::string log;
    world.run(0.2f, [&] {
      log += std::string(world.events().sensor_exits.size(), ')') +
             std::string(world.events().sensor_enters.size(), '(');
    });
    EXPECT_EQ(log, "()") << phase;
  }
}

TEST(Impact, ASweepDoesNotTearAJoint) {
  for (const BodyType floor : {BodyType::kStatic, BodyType::kKinematic}) {
    for (int phase = 0; phase < 16; ++phase) {
      TestWorld world;
      world.add({.shape = box(5, 1, 5), .type = floor, .position = -kY});
      const Vec3 at = 0.5f * (1 + static_cast<float>(phase) / 80) * kY;
      const BodyId torso = world.add({.shape = ball(0.15f), .position = at + 0.3f * kY, .mass = 1});
      const BodyId foot = world.add({.shape = ball(0.022f), .position = at, .mass = 1});
      const JointId ankle = world.join({.a = torso, .b = foot, .anchor = at});
      world.run(1,
                [&] { ASSERT_TRUE(near(world[ankle].anchor_a, world[ankle].anchor_b, 0.008f)); });
    }
  }
}

// A wheel that lost a step would be left 0.58 m behind.
TEST(Impact, ASweepDoesNotPullAWheelOffAFastCar) {
  TestWorld world;
  RandomSource random;
  world.add({.shape = terrain(160, 0.5f, [&](float, float) { return random.within(0.02f); }),
             .type = BodyType::kStatic});
  const Vec3 start{-37, 0.7f, 0};
  const BodyId car = world.add(
      {.shape = box(2, 0.25f, 0.7f), .position = start, .linear_velocity = 35 * kX, .mass = 1000});
  for (const float x : {-1.4f, 1.4f}) {
    for (const float z : {-0.9f, 0.9f}) {
      const Vec3 hub = start + Vec3{x, -0.3f, z};
      const BodyId wheel = world.add({.shape = ball(0.35f),
                                      .position = hub,
                                      .linear_velocity = 35 * kX,
                                      .angular_velocity = -100 * kZ,
                                      .mass = 25});
      world.join({.type = JointType::kHinge, .a = car, .b = wheel, .anchor = hub, .axis = kZ});
    }
  }
  world.run(2, [&] {
    for (const JointId axle : world.joints()) {
      ASSERT_TRUE(near(world[axle].anchor_a, world[axle].anchor_b, 0.05f));
    }
  });
  EXPECT_GT(world[car].position.x - start.x, 0.9f * 70);
}

TEST(Impact, ASlowOneBouncesIfTheThresholdIsLowered) {
  for (const float threshold : {0.1f, 1.0f}) {
    TestWorld world;
    world.set_settings({.gravity = Vec3{}, .restitution_threshold = threshold}).value();
    world.add_ground();
    const BodyId marble = world.add({.shape = ball(),
                                     .position = 0.6f * kY,
                                     .linear_velocity = -0.5f * kY,
                                     .restitution = 0.8f});
    world.run(0.4f);
    EXPECT_NEAR(world[marble].linear_velocity.y, threshold < 0.5f ? 0.4 : 0, 1e-3);
  }
}

TEST(Motion, SlowTravelIsNotLostToRounding) {
  for (const BodyType type : {BodyType::kDynamic, BodyType::kKinematic}) {
    TestWorld world(Vec3{});
    const BodyId far =
        world.add({.type = type, .position = 1e5f * kX, .linear_velocity = 1e-3f * kX});
    for (int i = 0; i < 1000; ++i) world.step(1).value();
    EXPECT_NEAR(world[far].position.x - 1e5f, 1, 0.01);
    const BodyId often =
        world.add({.type = type, .position = 100 * kX, .linear_velocity = 1e-3f * kX});
    for (int i = 0; i < 5000; ++i) world.step(0.001f).value();
    EXPECT_NEAR(world[often].position.x - 100, 0.005, 5e-5);
  }
}

TEST(Motion, HalfOfASpinningDumbbellDoesNotStopWhenTheOtherIsCutOff) {
  TestWorld world(Vec3{});
  const std::array<ChildShape, 2> ends{{{box(), -2 * kX}, {box(), 2 * kX}}};
  const BodyId bar =
      world.add({.shape = Shape::compound(ends).value(), .angular_velocity = 3 * kY});
  world.set_shape(bar, shifted(box(), -2 * kX)).value();
  EXPECT_TRUE(near(world[bar].linear_velocity, 6 * kZ, 1e-5f));
}

}  // namespace
}  // namespace skerry::internal
