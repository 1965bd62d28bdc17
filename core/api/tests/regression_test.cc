// Faults that ordinary scenes once showed, each under the name of its symptom.
#include <gtest/gtest.h>

#include <array>
#include <utility>
#include <vector>

#include "core/testing/grounds.h"
#include "core/testing/random_source.h"
#include "core/testing/test_world.h"

namespace skerry::internal {
namespace {

TEST(Regression, ABodyAddedAsleepDoesNotFloatWhenItsFloorGoesBeforeTheFirstStep) {
  for (int edit = 0; edit < 3; ++edit) {
    TestWorld world;
    world.set_settings({}).value();
    const BodyId floor = world.add_ground();
    const BodyId cube = world.add({.shape = box(), .position = 0.5f * kY, .asleep = true});
    if (edit == 0) world.remove_body(floor).value();
    if (edit == 1) world.set_pose(floor, {.position = -50 * kY}).value();
    if (edit == 2) world.edit(floor, [](BodyDef& def) { def.filter.mask = 0; });
    world.run(1);
    EXPECT_NEAR(world[cube].linear_velocity.y, -kG, 0.01f) << edit;
  }
}

TEST(Regression, ABodyThatMayNotSleepDoesNotHangInTheAir) {
  TestWorld world;
  const BodyId cube = world.add({.shape = box(), .asleep = true});
  world.run(1);
  EXPECT_NEAR(world[cube].linear_velocity.y, -kG, 0.01f);
}

Shape on_four_legs(Vec3 top, float leg) {
  std::vector<ChildShape> children{{box(top)}};
  for (const Vec3 corner : {Vec3{1, 0, 1}, {1, 0, -1}, {-1, 0, 1}, {-1, 0, -1}}) {
    children.push_back({box(0.04f, leg, 0.04f), 0.8f * scale(corner, top) - (top.y + leg) * kY});
  }
  return Shape::compound(children).value();
}

TEST(Regression, AStoolThatATableStrikesOnStairsIsNotShotAway) {
  TestWorld world;
  std::vector<ChildShape> steps(50);
  for (int i = 0; i < 50; ++i) steps[i] = {box(0.15f, 1, 10), {0.3f * i, 0.18f * i - 1, 0}};
  world.add({.shape = merged_mesh(steps), .type = BodyType::kStatic});
  world.add_ground();
  const std::array shapes{on_four_legs({0.6f, 0.05f, 0.4f}, 0.3f),
                          on_four_legs({0.25f, 0.04f, 0.25f}, 0.2f)};
  RandomSource random;
  for (int i = 0; i < 80; ++i) {
    const float x = 1.4f * (i % 10 + 1);
    world.add({.shape = shapes[random.below(2)],
               .position = {x, 0.6f * x + 1.5f, 2.0f * (i / 10 % 8) - 7},
               .rotation = random.rotation(),
               .linear_velocity = -2 * kX});
  }
  // It would give one stool a speed of 2 m/s.
  const float most_gain = 2 * 1000 * shapes[1].mass_properties().mass;
  float energy = world.energy();
  world.run(4,
            [&] { ASSERT_LT(world.energy(), std::exchange(energy, world.energy()) + most_gain); });
}

TEST(Regression, ASweptElasticBallDoesNotClimb) {
  TestWorld world;
  world.add_ground();
  const BodyId body = world.add({.shape = ball(0.05f), .position = 1.55f * kY, .restitution = 1});
  world.run(60, [&] { ASSERT_LT(world[body].position.y, 1.6f); });
}

TEST(Regression, ACradleWithGapsPassesTheWholeBlowToItsLastBall) {
  for (const float gap : {0.001f, 0.01f}) {
    TestWorld world(Vec3{});
    std::vector<BodyId> balls{world.add(
        {.shape = ball(), .position = -2 * kX, .linear_velocity = 4 * kX, .restitution = 1})};
    for (int i = 0; i < 3; ++i) {
      balls.push_back(
          world.add({.shape = ball(), .position = i * (1 + gap) * kX, .restitution = 1}));
    }
    world.run(1);
    for (const BodyId body : balls) {
      EXPECT_NEAR(world[body].linear_velocity.x, body == balls.back() ? 4 : 0, 0.01f) << gap;
    }
  }
}

TEST(Regression, ATowerDoesNotCollapseUnderShortStepsOfOneSubstep) {
  TestWorld world(-kG * kY, 1);
  world.add_ground();
  BodyId top;
  for (int i = 0; i < 15; ++i) top = world.add({.shape = box(), .position = (0.5f + i) * kY});
  for (int i = 0; i < 4800; ++i) world.step(kSubstep).value();
  EXPECT_TRUE(near(world[top].position, 14.5f * kY, 0.06f));
}

void add_ice_tiles(TestWorld& world) {
  for (int i = 0; i < 30; ++i) {
    world.add({.shape = box({0.5f, 0.5f, 2}),
               .type = BodyType::kStatic,
               .position = i * kX - 0.5f * kY,
               .friction = 0});
  }
}

TEST(Regression, ACubeThatLandsWhileSlidingDoesNotCatchOnASeam) {
  for (int i = 0; i < 60; ++i) {
    TestWorld world;
    add_ice_tiles(world);
    const BodyId cube = world.add(
        {.shape = box(), .position = {1, 1.5f + 0.05f * i, 0}, .linear_velocity = 5 * kX});
    world.run(2);
    EXPECT_NEAR(world[cube].linear_velocity.x, 5, 0.05f) << i;
  }
}

TEST(Regression, ACubeThatStartsExactlyAtATilesEdgeDoesNotTipOntoIt) {
  for (const float speed : {0.25f, 0.5f, 1.0f, 3.0f}) {
    TestWorld world;
    add_ice_tiles(world);
    const BodyId cube =
        world.add({.shape = box(), .position = {1, 0.5f, 0}, .linear_velocity = speed * kX});
    float fall = 0;
    world.run(5, [&] { fall = max(std::abs(world[cube].linear_velocity.y), fall); });
    EXPECT_LT(fall, 0.01f) << speed;
  }
}

TEST(Regression, ABriskCubeIsNotLiftedOverAKerb) {
  for (int i = 0; i < 20; ++i) {
    TestWorld world;
    world.add_ground(0);
    world.add({.shape = box({5, 0.03f, 2}),
               .type = BodyType::kStatic,
               .position = 7 * kX,
               .friction = 0});
    const BodyId cube = world.add({.shape = box(),
                                   .position = {0.007f * i, 0.5f, 0},
                                   .linear_velocity = 8 * kX,
                                   .lock = {.rz = true}});
    world.run(1);
    EXPECT_NEAR(world[cube].position.x, 1.5f, 0.02f) << i;
  }
}

// With a contact, the default damping of 3 per second acts.
TEST(Regression, AConeDoesNotBrakeASwingUntilSomethingIsTouched) {
  for (const bool touching : {false, true}) {
    TestWorld world(Vec3{});
    if (touching) world.add_ground(0);
    const BodyId head = world.add({.shape = ball(), .position = 0.5f * kY, .angular_velocity = kX});
    world.join({.type = JointType::kBall, .b = head, .anchor = 0.5f * kY, .tuning = {.cone = 2}});
    world.run(0.5f);
    EXPECT_NEAR(world[head].angular_velocity.x, touching ? std::exp(-1.5f) : 1, 0.01f);
  }
}

}  // namespace
}  // namespace skerry::internal
