// Bodies that touch nothing, against closed forms.

#include "core/testing/test_world.h"

namespace skerry::internal {
namespace {

// Semi-implicit Euler with substeps of h is ahead of the parabola by g t h / 2.
TEST(Flight, FollowsTheParabolaAtAnyNumberOfSubsteps) {
  const Vec3 gravity{1, -kG, 2};
  const Vec3 launch{3, 10, -1};
  for (const int substeps : {1, 2, 3, 4, 16, 64}) {
    TestWorld world(gravity, substeps);
    const BodyId body = world.add({.shape = box(), .linear_velocity = launch});
    world.run(1);
    const float substep = kStep / static_cast<float>(substeps);
    EXPECT_TRUE(near(world[body].linear_velocity, launch + gravity, 2e-3f)) << substeps;
    EXPECT_TRUE(near(world[body].position, launch + (1 + substep) / 2 * gravity, 2e-3f))
        << substeps;
  }
}

TEST(Flight, GainsSpeedWithTimeHoweverThatIsCut) {
  TestWorld world;
  const BodyId body = world.add({.shape = ball()});
  float time = 0;
  for (const float step : {1e-6f, 0.1f, 0.001f, 1.0f, 0.016f, 0.033f}) {
    world.step(step).value();
    time += step;
    EXPECT_NEAR(world[body].linear_velocity.y, -kG * time, 1e-5f * kG * time);
  }
}

TEST(Flight, ScalesGravityForEachBody) {
  for (const float factor : {-1.0f, 0.0f, 0.5f, 3.0f}) {
    TestWorld world;
    const BodyId body = world.add({.shape = ball(), .gravity_scale = factor});
    world.run(1);
    EXPECT_TRUE(near(world[body].linear_velocity, -factor * kG * kY, 1e-3f));
  }
}

TEST(Damping, DecaysExponentially) {
  TestWorld world(Vec3{});
  const BodyId body = world.add({.shape = ball(),
                                 .linear_velocity = kX,
                                 .angular_velocity = kZ,
                                 .linear_damping = 0.5f,
                                 .angular_damping = 2});
  world.run(1);
  EXPECT_NEAR(world[body].linear_velocity.x / std::exp(-0.5f), 1, 0.01f);
  EXPECT_NEAR(world[body].angular_velocity.z / std::exp(-2.0f), 1, 0.01f);
}

TEST(Damping, GivesATerminalSpeedAndNeverReverses) {
  for (const float damping : {5.0f, 1e3f, 1e9f}) {
    TestWorld world;
    const BodyId body = world.add({.shape = ball(), .linear_damping = damping});
    world.run(3);
    EXPECT_NEAR(world[body].linear_velocity.y * damping, -kG, 1e-3f);
  }
}

// At a mass of 12, its moments of inertia are 4 (y² + z²) and so on round.
constexpr Vec3 kBrick{0.5f, 1, 1.5f};
constexpr Vec3 kBrickMoments{13, 10, 5};

Vec3 spin_of_brick(Quat rotation, Vec3 angular_impulse) {
  const Vec3 local = unrotate(rotation, angular_impulse);
  return rotate(rotation,
                {local.x / kBrickMoments.x, local.y / kBrickMoments.y, local.z / kBrickMoments.z});
}

TEST(Loads, AddUpAndLastOneStep) {
  TestWorld world(Vec3{});
  const BodyId body = world.add({.shape = box(kBrick), .mass = 12});
  world.apply_force(body, 12 * kX).value();
  world.apply_force(body, 24 * kY).value();
  world.apply_torque(body, 2 * kZ).value();
  world.apply_torque(body, 3 * kZ).value();
  world.run(0.5f);
  EXPECT_TRUE(near(world[body].linear_velocity, kStep * Vec3{1, 2, 0}, 1e-6f));
  EXPECT_TRUE(near(world[body].angular_velocity, kStep * kZ, 1e-6f));
}

TEST(Loads, AtAPointActAboutTheCentreOfMass) {
  const Quat rotation = turn_about({1, 2, 3}, 1);
  const Vec3 offset{2, -1, 0.5f};
  const Vec3 center = 5 * kX + rotate(rotation, offset);
  const Vec3 push{0.3f, -0.2f, 0.5f};
  const Vec3 arm{0.4f, 1, -0.7f};
  for (const bool as_force : {false, true}) {
    TestWorld world(Vec3{});
    const BodyId body = world.add({.shape = shifted(box(kBrick), offset),
                                   .position = 5 * kX,
                                   .rotation = rotation,
                                   .mass = 12});
    EXPECT_TRUE(near(world[body].center_of_mass, center, 1e-5f));
    if (as_force) {
      world.apply_force(body, push / kStep, center + arm).value();
      world.run(kStep);
    } else {
      world.apply_impulse(body, push, center + arm).value();
    }
    EXPECT_TRUE(near(world[body].linear_velocity, push / 12, 1e-6f));
    EXPECT_TRUE(
        near(world[body].angular_velocity, spin_of_brick(rotation, cross(arm, push)), 1e-4f));
  }
}

TEST(Loads, AnAngularImpulseMeetsTheTurnedInertia) {
  TestWorld world(Vec3{});
  const Quat rotation = turn_about({3, -1, 2}, 2);
  const BodyId body = world.add({.shape = box(kBrick), .rotation = rotation, .mass = 12});
  world.apply_angular_impulse(body, {4, 5, 6}).value();
  EXPECT_TRUE(near(world[body].angular_velocity, spin_of_brick(rotation, {4, 5, 6}), 1e-5f));
  EXPECT_EQ(world[body].linear_velocity, Vec3{});
}

TEST(Spin, TurnsThroughSpeedTimesTimeAboutTheCentreOfMass) {
  for (const float speed : {0.01f, 3.0f, 100.0f}) {
    TestWorld world(Vec3{});
    const BodyId body = world.add({.shape = shifted(box(), kX), .angular_velocity = speed * kZ});
    world.run(1);
    EXPECT_TRUE(near(world[body].center_of_mass, kX, 1e-6f));
    EXPECT_TRUE(near(world[body].position, kX - rotate(turn_about(kZ, speed), kX), 1e-3f)) << speed;
  }
}

// The axis of a free symmetric top circles the angular momentum L at the rate |L| / I, where I is
// the moment across that axis.
TEST(Spin, AFreeTopPrecesses) {
  TestWorld world(Vec3{});
  const BodyId body =
      world.add({.shape = box({1, 0.5f, 1}), .angular_velocity = {1, 3, 0}, .mass = 12});
  const Vec3 momentum{5 * 1, 8 * 3, 0};
  world.run(2);
  const Vec3 expected = rotate(turn_about(momentum, 2 * length(momentum) / 5), kY);
  EXPECT_TRUE(near(rotate(world[body].rotation, kY), expected, 0.01f));
}

TEST(Spin, AboutTheMiddleAxisFlipsAndKeepsEnergyAndMomentum) {
  TestWorld world(Vec3{});
  const BodyId body = world.add({.shape = box(kBrick), .angular_velocity = {0.05f, 5, 0}});
  const Vec3 momentum = world.angular_momentum();
  const float energy = world.kinetic_energy();
  float upright = 1;
  world.run(10, [&] { upright = min(upright, rotate(world[body].rotation, kY).y); });
  EXPECT_LT(upright, -0.99f);
  EXPECT_NEAR(world.kinetic_energy() / energy, 1, 1e-3f);
  EXPECT_TRUE(near(world.angular_momentum(), momentum, 0.01f * length(momentum)));
}

TEST(Spin, AFastNeedleGainsNoEnergy) {
  TestWorld world(Vec3{});
  world.add({.shape = box({0.005f, 2, 0.01f}), .angular_velocity = {3, 20, 1}});
  const float energy = world.kinetic_energy();
  world.run(10);
  EXPECT_NEAR(world.kinetic_energy() / energy, 1, 0.01f);
}

TEST(Spin, ANeedleAtOverHalfATurnInASubstepGainsNoEnergy) {
  TestWorld world(Vec3{});
  world.add({.shape = box({0.005f, 2, 0.01f}), .angular_velocity = {30, 900, 10}});
  const float energy = world.kinetic_energy();
  world.run(10, [&] { ASSERT_LE(world.kinetic_energy() / energy, 1.001f); });
}

Vec3 locked_part(Vec3 vector, int axes) {
  return {axes & 1 ? vector.x : 0, axes & 2 ? vector.y : 0, axes & 4 ? vector.z : 0};
}

TEST(Locks, EverySetHoldsExactlyThroughBlowsAndContacts) {
  for (int set = 0; set < 64; ++set) {
    SCOPED_TRACE(set);
    const auto has = [&](int bit) { return (set >> bit & 1) != 0; };
    TestWorld world({1, -kG, 2});
    world.add_ground();
    const BodyId body = world.add({.shape = box(kBrick),
                                   .position = 2 * kY,
                                   .rotation = turn_about({1, 2, 3}, 1),
                                   .linear_velocity = {1, -1, 1},
                                   .angular_velocity = {1, 1, 1},
                                   .mass = 12,
                                   .lock = {has(0), has(1), has(2), has(3), has(4), has(5)}});
    EXPECT_EQ(world[body].linear_velocity, locked_part({1, -1, 1}, ~set));
    EXPECT_EQ(world[body].angular_velocity, locked_part({1, 1, 1}, ~set >> 3));
    world.apply_impulse(body, {3, 4, 5}, kX).value();
    world.run(1, [&] {
      world.apply_force(body, {5, 4, 3}, kZ).value();
      ASSERT_EQ(locked_part(world[body].position - 2 * kY, set), Vec3{});
      ASSERT_EQ(locked_part(world[body].angular_velocity, set >> 3), Vec3{});
      ASSERT_LT(world.kinetic_energy(), 500);
    });
  }
}

// On a fixed axis n, the inertia that counts is n · I n, which is not 1 / (n · I⁻¹ n).
TEST(Locks, ATiltedBodyTurnsWithItsMomentAboutTheFreeAxis) {
  const Quat rotation = turn_about({1, 2, 3}, 1);
  const Vec3 axis = unrotate(rotation, kZ);
  const float moment = dot(axis, scale(kBrickMoments, axis));
  TestWorld world(Vec3{});
  const BodyId body = world.add(
      {.shape = box(kBrick), .rotation = rotation, .mass = 12, .lock = {.rx = true, .ry = true}});
  world.apply_angular_impulse(body, {7, 8, 1}).value();
  EXPECT_NEAR(world[body].angular_velocity.z, 1 / moment, 1e-5f);
  world.apply_torque(body, Vec3{7, 8, 1} / kStep).value();
  world.run(1);
  EXPECT_NEAR(world[body].angular_velocity.z, 2 / moment, 1e-5f);
}

TEST(Kinematic, KeepsItsVelocityWhateverActsOnIt) {
  TestWorld world;
  world.add_ground();
  const BodyId body = world.add({.shape = box(kBrick),
                                 .type = BodyType::kKinematic,
                                 .linear_velocity = {1, -1, 0},
                                 .angular_velocity = {1, 2, 2},
                                 .linear_damping = 5});
  world.apply_impulse(body, 1e6f * kZ).value();
  world.apply_force(body, 1e6f * kZ).value();
  world.run(1);
  EXPECT_TRUE(near(world[body].position, {1, -1, 0}, 1e-5f));
  EXPECT_TRUE(near(rotate(world[body].rotation, kX), rotate(turn_about({1, 2, 2}, 3), kX), 1e-4f));
}

TEST(Mass, ComesFromTheDensityUnlessGiven) {
  TestWorld world;
  const BodyId water = world.add({.shape = ball(1)});
  const BodyId dense = world.add({.shape = box(kBrick), .density = 2});
  const BodyId given = world.add({.shape = box(kBrick), .density = 2, .mass = 7});
  EXPECT_NEAR(world[water].mass, 4000 * kPi / 3, 0.01f);
  EXPECT_FLOAT_EQ(world[dense].mass, 12);
  EXPECT_EQ(world[given].mass, 7);
  for (const BodyId body : {dense, given}) world.set_shape(body, box()).value();
  EXPECT_FLOAT_EQ(world[dense].mass, 2);
  EXPECT_EQ(world[given].mass, 7);
  world.apply_angular_impulse(given, 7 * kX).value();
  EXPECT_TRUE(near(world[given].angular_velocity, 6 * kX, 1e-5f));
}

}  // namespace
}  // namespace skerry::internal
