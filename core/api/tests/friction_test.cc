// Sliding, twisting and rolling, against Coulomb's law.

#include "core/testing/lab.h"

namespace skerry::internal {
namespace {

constexpr Vec3 kTile{0.5f, 0.1f, 0.5f};

Vec3 heading(float angle) { return {std::cos(angle), 0, std::sin(angle)}; }

// Tilting gravity makes the ground a slope.
Vec3 on_slope(float gradient, Vec3 downhill) { return kG * normalized(gradient * downhill - kY); }

TEST(Friction, HoldsInsideTheConeInEveryDirection) {
  for (const float angle : {0.0f, 0.4f, kPi / 4, 2.0f, 4.0f}) {
    Lab lab(on_slope(0.58f, heading(angle)));
    lab.add_ground();
    const BodyId tile = lab.add({.shape = box(kTile), .position = 0.1f * kY});
    lab.run(0.5f);
    const Vec3 settled = lab[tile].position;
    lab.run(5);
    EXPECT_TRUE(near(lab[tile].position, settled, 1e-3f)) << angle;
  }
}

TEST(Friction, SlipsOutsideTheConeInEveryDirection) {
  for (const float angle : {0.0f, 0.4f, kPi / 4, 2.0f, 4.0f}) {
    Lab lab(on_slope(0.65f, heading(angle)));
    lab.add_ground();
    const BodyId tile = lab.add({.shape = box(kTile), .position = 0.1f * kY});
    lab.run(0.5f);
    const Vec3 before = lab[tile].linear_velocity;
    lab.run(1);
    const float gain = kG * (0.65f - 0.6f) / std::hypot(1.0f, 0.65f);
    EXPECT_TRUE(near(lab[tile].linear_velocity - before, gain * heading(angle), 0.01f * gain));
  }
}

// The distance is v² / (2 μ g), with μ the geometric mean.
TEST(Friction, StopsTilesAndPlanksOnAStraightLine) {
  for (const Vec3 size : {kTile, Vec3{3, 0.05f, 0.15f}}) {
    for (const float angle : {0.0f, 0.5f, kPi / 4, kPi / 2, 4.0f}) {
      Lab lab;
      lab.add_ground(0.8f);
      const BodyId body = lab.add({.shape = box(size), .position = size.y * kY, .friction = 0.2f});
      lab.run(0.5f);
      lab.set_velocity(body, 5 * heading(angle), {}).value();
      lab.run(2);
      const float distance = 25 / (2 * 0.4f * kG);
      EXPECT_TRUE(near(lab[body].position, size.y * kY + distance * heading(angle), distance / 100))
          << size.x << " at " << angle;
      EXPECT_TRUE(near(rotate(lab[body].rotation, kX), kX, 0.02f)) << size.x << " at " << angle;
    }
  }
}

TEST(Friction, OfZeroTakesNoSpeed) {
  Lab lab;
  lab.add_ground(0);
  const BodyId body = lab.add({.shape = box(),
                               .position = 0.5f * kY,
                               .linear_velocity = {3, 0, 4},
                               .angular_velocity = kY});
  lab.run(3);
  EXPECT_TRUE(near(lab[body].linear_velocity, {3, 0, 4}, 1e-3f));
  EXPECT_TRUE(near(lab[body].angular_velocity, kY, 1e-3f));
}

// The weight rests on the four corners, so the torque is μ m g r with r half the diagonal.
TEST(Friction, BrakesATwistAndThenHolds) {
  Lab lab;
  lab.add_ground();
  const BodyId tile = lab.add({.shape = box(kTile), .position = 0.1f * kY});
  lab.run(0.5f);
  lab.set_velocity(tile, {}, 10 * kY).value();
  lab.run(0.2f);
  const float braking = 0.6f * kG * std::sqrt(0.5f) * 6;
  EXPECT_NEAR(lab[tile].angular_velocity.y, 10 - 0.2f * braking, 0.1f);
  lab.run(0.5f);
  EXPECT_TRUE(near(lab[tile].angular_velocity, {}, 1e-3f));
  EXPECT_TRUE(near(lab[tile].position, 0.1f * kY, 5e-3f));
}

// Friction at the foot tips a box once the gradient passes its width over its height.
TEST(Friction, ATallBoxTipsOnlyPastItsCorner) {
  for (const float gradient : {0.23f, 0.27f}) {
    Lab lab(on_slope(gradient, kX));
    lab.add_ground();
    const BodyId body = lab.add({.shape = box({0.25f, 1, 0.25f}), .position = kY});
    lab.run(4);
    EXPECT_NEAR(lab[body].position.y, gradient < 0.25f ? 1 : 0.25f, 0.01f);
  }
}

TEST(Rolling, ASkiddingBallEndsAtFiveSeventhsOfItsSpeed) {
  Lab lab;
  lab.add_ground();
  const Vec3 way = heading(0.7f);
  const BodyId body = lab.add({.shape = ball(), .position = 0.5f * kY, .linear_velocity = 7 * way});
  for (const float seconds : {1.0f, 5.0f}) {
    lab.run(seconds);
    EXPECT_TRUE(near(lab[body].linear_velocity, 5 * way, 0.025f));
    EXPECT_TRUE(near(lab[body].angular_velocity, 10 * cross(kY, way), 0.05f));
  }
}

// a = g sin θ / (1 + I / (m r²)).
TEST(Rolling, DownASlopeFollowsTheMomentOfInertia) {
  const Shape capsule = Shape::capsule(0.5f, 1).value();
  for (const Shape& shape : {ball(), capsule, Shape::cylinder(0.5f, 1).value()}) {
    const Vec3 gravity = on_slope(0.2f, kX);
    Lab lab(gravity);
    lab.add_ground();
    const BodyId body =
        lab.add({.shape = shape, .position = 0.5f * kY, .rotation = turn(kX, kPi / 2)});
    lab.run(2);
    const MassProperties mass = shape.mass_properties();
    const float speed = 2 * gravity.x / (1 + smallest(mass.moments) / (mass.mass * 0.25f));
    EXPECT_TRUE(near(lab[body].linear_velocity, speed * kX, 0.01f * speed));
  }
}

TEST(Kinematic, APlatformCarriesItsLoadUpAndAlong) {
  Lab lab;
  const BodyId platform = lab.add({.shape = box({3, 0.5f, 3}),
                                   .type = BodyType::kKinematic,
                                   .position = -0.5f * kY,
                                   .linear_velocity = {1, 0.5f, 0}});
  const BodyId load = lab.add({.shape = box(kTile), .position = 0.1f * kY, .mass = 10});
  lab.run(1);
  const Vec3 offset = lab[load].position - lab[platform].position;
  lab.run(3);
  EXPECT_TRUE(near(lab[load].position - lab[platform].position, offset, 1e-3f));
  EXPECT_NEAR(offset.y, 0.6f, 5e-3f);
  EXPECT_TRUE(near(lab.contact_force(load), 10 * kG * kY, 0.1f * kG));
}

TEST(Kinematic, ATurntableTurnsItsLoadWithIt) {
  Lab lab;
  const BodyId table = lab.add({.shape = box({3, 0.5f, 3}),
                                .type = BodyType::kKinematic,
                                .position = -0.5f * kY,
                                .angular_velocity = kY});
  const BodyId load = lab.add({.shape = box(kTile),
                               .position = {2, 0.1f, 0},
                               .linear_velocity = -2 * kZ,
                               .angular_velocity = kY});
  lab.run(2 * kPi);
  EXPECT_TRUE(near(normalized(scale(unrotate(lab[table].rotation, lab[load].position), {1, 0, 1})),
                   kX, 0.005f));
  EXPECT_TRUE(near(lab[load].angular_velocity, kY, 0.01f));
}

TEST(Kinematic, ABladePushesAHeavyBoxAgainstFriction) {
  Lab lab;
  lab.add_ground();
  const BodyId blade = lab.add({.shape = box({0.5f, 2, 2}),
                                .type = BodyType::kKinematic,
                                .position = -2 * kX,
                                .linear_velocity = kX,
                                .friction = 0});
  const BodyId body = lab.add({.shape = box(), .position = 0.5f * kY, .mass = 1e5f});
  lab.run(4);
  EXPECT_TRUE(near(lab[body].position, {3, 0.5f, 0}, 0.01f));
  EXPECT_NEAR(lab.contact_force(blade).x / (-0.6f * 1e5f * kG), 1, 0.01f);
}

}  // namespace
}  // namespace skerry::internal
