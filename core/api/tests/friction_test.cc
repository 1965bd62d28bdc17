// Sliding, twisting and rolling, against Coulomb's law.

#include "core/testing/test_world.h"

namespace skerry::internal {
namespace {

constexpr Vec3 kTile{0.5f, 0.1f, 0.5f};

Vec3 heading(float angle) { return {std::cos(angle), 0, std::sin(angle)}; }

// Tilting gravity makes the ground a slope.
Vec3 on_slope(float gradient, Vec3 downhill) { return kG * normalized(gradient * downhill - kY); }

TEST(Friction, HoldsInsideTheConeInEveryDirection) {
  for (const float angle : {0.0f, 0.4f, kPi / 4, 2.0f, 4.0f}) {
    TestWorld world(on_slope(0.58f, heading(angle)));
    world.add_ground();
    const BodyId tile = world.add({.shape = box(kTile), .position = 0.1f * kY});
    world.run(0.5f);
    const Vec3 settled = world[tile].position;
    world.run(5);
    EXPECT_TRUE(near(world[tile].position, settled, 1e-3f)) << angle;
  }
}

TEST(Friction, SlipsOutsideTheConeInEveryDirection) {
  for (const float angle : {0.0f, 0.4f, kPi / 4, 2.0f, 4.0f}) {
    TestWorld world(on_slope(0.65f, heading(angle)));
    world.add_ground();
    const BodyId tile = world.add({.shape = box(kTile), .position = 0.1f * kY});
    world.run(0.5f);
    const Vec3 before = world[tile].linear_velocity;
    world.run(1);
    const float gain = kG * (0.65f - 0.6f) / std::hypot(1.0f, 0.65f);
    EXPECT_TRUE(near(world[tile].linear_velocity - before, gain * heading(angle), 0.01f * gain));
  }
}

// The distance is v² / (2 μ g), with μ the geometric mean.
TEST(Friction, StopsTilesAndPlanksOnAStraightLine) {
  for (const Vec3 size : {kTile, Vec3{3, 0.05f, 0.15f}}) {
    for (const float angle : {0.0f, 0.5f, kPi / 4, kPi / 2, 4.0f}) {
      TestWorld world;
      world.add_ground(0.8f);
      const BodyId body =
          world.add({.shape = box(size), .position = size.y * kY, .friction = 0.2f});
      world.run(0.5f);
      world.set_velocity(body, 5 * heading(angle), {}).value();
      world.run(2);
      const float distance = 25 / (2 * 0.4f * kG);
      EXPECT_TRUE(
          near(world[body].position, size.y * kY + distance * heading(angle), distance / 100))
          << size.x << " at " << angle;
      EXPECT_TRUE(near(rotate(world[body].rotation, kX), kX, 0.02f)) << size.x << " at " << angle;
    }
  }
}

TEST(Friction, OfZeroTakesNoSpeed) {
  TestWorld world;
  world.add_ground(0);
  const BodyId body = world.add({.shape = box(),
                                 .position = 0.5f * kY,
                                 .linear_velocity = {3, 0, 4},
                                 .angular_velocity = kY});
  world.run(3);
  EXPECT_TRUE(near(world[body].linear_velocity, {3, 0, 4}, 1e-3f));
  EXPECT_TRUE(near(world[body].angular_velocity, kY, 1e-3f));
}

// The weight rests on the four corners, so the torque is μ m g r with r half the diagonal.
TEST(Friction, BrakesATwistAndThenHolds) {
  TestWorld world;
  world.add_ground();
  const BodyId tile = world.add({.shape = box(kTile), .position = 0.1f * kY});
  world.run(0.5f);
  world.set_velocity(tile, {}, 10 * kY).value();
  world.run(0.2f);
  const float braking = 0.6f * kG * std::sqrt(0.5f) * 6;
  EXPECT_NEAR(world[tile].angular_velocity.y, 10 - 0.2f * braking, 0.1f);
  world.run(0.5f);
  EXPECT_TRUE(near(world[tile].angular_velocity, {}, 1e-3f));
  EXPECT_TRUE(near(world[tile].position, 0.1f * kY, 5e-3f));
}

// Friction at the foot tips a box once the gradient passes its width over its height.
TEST(Friction, ATallBoxTipsOnlyPastItsCorner) {
  for (const float gradient : {0.23f, 0.27f}) {
    TestWorld world(on_slope(gradient, kX));
    world.add_ground();
    const BodyId body = world.add({.shape = box({0.25f, 1, 0.25f}), .position = kY});
    world.run(4);
    EXPECT_NEAR(world[body].position.y, gradient < 0.25f ? 1 : 0.25f, 0.01f);
  }
}

TEST(Rolling, ASkiddingBallEndsAtFiveSeventhsOfItsSpeed) {
  TestWorld world;
  world.add_ground();
  const Vec3 way = heading(0.7f);
  const BodyId body =
      world.add({.shape = ball(), .position = 0.5f * kY, .linear_velocity = 7 * way});
  for (const float seconds : {1.0f, 5.0f}) {
    world.run(seconds);
    EXPECT_TRUE(near(world[body].linear_velocity, 5 * way, 0.025f));
    EXPECT_TRUE(near(world[body].angular_velocity, 10 * cross(kY, way), 0.05f));
  }
}

// a = g sin θ / (1 + I / (m r²)).
TEST(Rolling, DownASlopeFollowsTheMomentOfInertia) {
  const Shape capsule = Shape::capsule(0.5f, 1).value();
  for (const Shape& shape : {ball(), capsule, Shape::cylinder(0.5f, 1).value()}) {
    const Vec3 gravity = on_slope(0.2f, kX);
    TestWorld world(gravity);
    world.add_ground();
    const BodyId body =
        world.add({.shape = shape, .position = 0.5f * kY, .rotation = turn_about(kX, kPi / 2)});
    world.run(2);
    const MassProperties mass = shape.mass_properties();
    const float speed = 2 * gravity.x / (1 + smallest(mass.moments) / (mass.mass * 0.25f));
    EXPECT_TRUE(near(world[body].linear_velocity, speed * kX, 0.01f * speed));
  }
}

TEST(Kinematic, APlatformCarriesItsLoadUpAndAlong) {
  TestWorld world;
  const BodyId platform = world.add({.shape = box({3, 0.5f, 3}),
                                     .type = BodyType::kKinematic,
                                     .position = -0.5f * kY,
                                     .linear_velocity = {1, 0.5f, 0}});
  const BodyId load = world.add({.shape = box(kTile), .position = 0.1f * kY, .mass = 10});
  world.run(1);
  const Vec3 offset = world[load].position - world[platform].position;
  world.run(3);
  EXPECT_TRUE(near(world[load].position - world[platform].position, offset, 1e-3f));
  EXPECT_NEAR(offset.y, 0.6f, 5e-3f);
  EXPECT_TRUE(near(world.contact_force(load), 10 * kG * kY, 0.1f * kG));
}

TEST(Kinematic, ATurntableTurnsItsLoadWithIt) {
  TestWorld world;
  const BodyId table = world.add({.shape = box({3, 0.5f, 3}),
                                  .type = BodyType::kKinematic,
                                  .position = -0.5f * kY,
                                  .angular_velocity = kY});
  const BodyId load = world.add({.shape = box(kTile),
                                 .position = {2, 0.1f, 0},
                                 .linear_velocity = -2 * kZ,
                                 .angular_velocity = kY});
  world.run(2 * kPi);
  EXPECT_TRUE(
      near(normalized(scale(unrotate(world[table].rotation, world[load].position), {1, 0, 1})), kX,
           0.005f));
  EXPECT_TRUE(near(world[load].angular_velocity, kY, 0.01f));
}

TEST(Kinematic, ABladePushesAHeavyBoxAgainstFriction) {
  TestWorld world;
  world.add_ground();
  const BodyId blade = world.add({.shape = box({0.5f, 2, 2}),
                                  .type = BodyType::kKinematic,
                                  .position = -2 * kX,
                                  .linear_velocity = kX,
                                  .friction = 0});
  const BodyId body = world.add({.shape = box(), .position = 0.5f * kY, .mass = 1e5f});
  world.run(4);
  EXPECT_TRUE(near(world[body].position, {3, 0.5f, 0}, 0.01f));
  EXPECT_NEAR(world.contact_force(blade).x / (-0.6f * 1e5f * kG), 1, 0.01f);
}

}  // namespace
}  // namespace skerry::internal
