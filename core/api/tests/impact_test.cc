// Restitution and the conservation laws.

#include "core/testing/test_world.h"

namespace skerry::internal {
namespace {

// The height that its energy would give the body, above where it rests.
float energy_height(const TestWorld& world, BodyId body) {
  return world[body].position.y - 0.5f + square(world[body].linear_velocity.y) / (2 * kG);
}

// The greatest height in each of the first flights.
std::vector<float> apexes(TestWorld& world, BodyId body, std::size_t count) {
  std::vector<float> heights;
  float speed = 0;
  for (int i = 0; i < 6000 && heights.size() < count; ++i) {
    world.run(kStep);
    const float now = world[body].linear_velocity.y;
    if (speed > 0 && now <= 0) heights.push_back(energy_height(world, body));
    speed = now;
  }
  heights.resize(count);
  return heights;
}

TEST(Restitution, ABallRisesToItsSquareTimesTheDrop) {
  for (const float restitution : {0.3f, 0.5f, 0.8f, 1.0f}) {
    for (const float drop : {2.0f, 2.03f, 2.06f, 5.0f, 20.0f}) {
      TestWorld world;
      world.add_ground();
      const BodyId body =
          world.add({.shape = ball(), .position = (drop + 0.5f) * kY, .restitution = restitution});
      EXPECT_NEAR(apexes(world, body, 1)[0], square(restitution) * drop, 0.02f * drop)
          << restitution << " from " << drop;
    }
  }
}

TEST(Restitution, AnElasticBallKeepsItsHeightOverTwentyBounces) {
  for (const int substeps : {1, 4, 16}) {
    for (const float drop : {0.5f, 2.0f, 5.0f}) {
      TestWorld world(-kG * kY, substeps);
      world.add_ground();
      const BodyId body =
          world.add({.shape = ball(), .position = (drop + 0.5f) * kY, .restitution = 1});
      EXPECT_NEAR(apexes(world, body, 20).back(), drop, 0.05f * drop) << substeps << " substeps";
    }
  }
}

TEST(Restitution, AFlatBoxBouncesStraightUp) {
  for (const Vec3 size : {splat(0.5f), Vec3{2, 0.5f, 0.5f}, Vec3{0.25f, 0.5f, 0.25f}}) {
    SCOPED_TRACE(size.x);
    TestWorld world;
    world.add_ground();
    const BodyId body = world.add({.shape = box(size),
                                   .position = 3.5f * kY,
                                   .rotation = turn_about(kY, 1),
                                   .restitution = 0.7f});
    EXPECT_NEAR(apexes(world, body, 1)[0], 0.49f * 3, 0.06f);
    EXPECT_TRUE(near(world[body].angular_velocity, {}, 0.05f));
    EXPECT_TRUE(near(scale(world[body].linear_velocity, {1, 0, 1}), {}, 0.025f));
  }
}

TEST(Restitution, NothingBouncesWithoutItOrBelowOneMetreASecond) {
  for (const auto& [restitution, drop] : {std::pair{0.0f, 3.0f}, {1.0f, 0.04f}}) {
    TestWorld world;
    world.add_ground();
    const BodyId body =
        world.add({.shape = ball(), .position = (drop + 0.5f) * kY, .restitution = restitution});
    EXPECT_LT(apexes(world, body, 1)[0], 0.005f) << drop;
  }
}

TEST(Restitution, ANearMissDoesNotBounce) {
  TestWorld world(Vec3{});
  world.add({.shape = ball(), .type = BodyType::kStatic});
  const BodyId body = world.add(
      {.shape = ball(), .position = {-1, 1.01f, 0}, .linear_velocity = 3 * kX, .restitution = 1});
  world.run(1);
  EXPECT_TRUE(near(world[body].linear_velocity, 3 * kX, 0.01f));
}

TEST(Collision, HeadOnFollowsNewtonsRule) {
  for (const float restitution : {0.0f, 0.5f, 1.0f}) {
    for (const float mass : {1.0f, 3.0f, 1000.0f}) {
      TestWorld world(Vec3{});
      const BodyId a = world.add({.shape = ball(), .linear_velocity = 4 * kX, .mass = 1});
      const BodyId b = world.add({.shape = ball(),
                                  .position = 2.03f * kX,
                                  .linear_velocity = -kX,
                                  .mass = mass,
                                  .restitution = restitution});
      world.run(1);
      const float impulse = (1 + restitution) * 5 * mass / (1 + mass);
      EXPECT_TRUE(near(world[a].linear_velocity, (4 - impulse) * kX, 0.01f));
      EXPECT_TRUE(near(world[b].linear_velocity, (impulse / mass - 1) * kX, 0.01f));
    }
  }
}

TEST(Collision, SmoothEqualBallsPartAtARightAngle) {
  TestWorld world(Vec3{});
  const BodyId a = world.add({.shape = ball(), .linear_velocity = 2 * kX, .friction = 0});
  const BodyId b = world.add({.shape = ball(), .position = {2, 0.5f, 0}, .restitution = 1});
  const float energy = world.kinetic_energy();
  world.run(2);
  EXPECT_NEAR(dot(world[a].linear_velocity, world[b].linear_velocity), 0, 0.01f);
  EXPECT_NEAR(length(world[b].linear_velocity), std::sqrt(3.0f), 0.02f);
  EXPECT_NEAR(world.kinetic_energy() / energy, 1, 0.005f);
}

// The impulse is (1 + e) v / (1 / m₁ + 1 / m₂ + r² / I).
TEST(Collision, OffCentreSpinsABar) {
  TestWorld world(Vec3{});
  const BodyId bar = world.add({.shape = box({0.25f, 2, 0.25f}), .mass = 3, .friction = 0});
  const BodyId shot = world.add({.shape = ball(0.25f),
                                 .position = {-1, 1, 0},
                                 .linear_velocity = 2 * kX,
                                 .mass = 1,
                                 .restitution = 0.5f});
  world.run(0.5f);
  const float moment = 4 + 0.0625f;
  const float impulse = 3 / (1 + 1.0f / 3 + 1 / moment);
  EXPECT_TRUE(near(world[shot].linear_velocity, (2 - impulse) * kX, 0.01f));
  EXPECT_TRUE(near(world[bar].angular_velocity, -impulse / moment * kZ, 0.005f));
}

TEST(Collision, AKinematicBatAddsTwiceItsSpeed) {
  TestWorld world(Vec3{});
  world.add({.shape = box(), .type = BodyType::kKinematic, .linear_velocity = 3 * kX});
  const BodyId body = world.add({.shape = ball(), .position = 2 * kX, .restitution = 1});
  world.run(1);
  EXPECT_TRUE(near(world[body].linear_velocity, 6 * kX, 0.01f));
}

TEST(Collision, ACrushKeepsMomentumAndMakesNoEnergy) {
  TestWorld world(Vec3{});
  const std::array shapes{box({0.5f, 0.3f, 0.4f}), ball(), Shape::capsule(0.3f, 0.3f).value()};
  for (int i = 0; i < 27; ++i) {
    const Vec3 place{static_cast<float>(i % 3 - 1), static_cast<float>(i / 3 % 3 - 1),
                     static_cast<float>(i / 9 - 1)};  // NOLINT(bugprone-integer-division)
    world.add({.shape = shapes[i % 7 % 3],
               .position = 1.5f * place,
               .rotation = turn_about({1, 2, 3}, static_cast<float>(i)),
               .linear_velocity = 0.2f * kX - 2 * place + 0.5f * cross(kY, place),
               .mass = static_cast<float>(1 + i % 4),
               .restitution = 0.3f});
  }
  const Vec3 momentum = world.momentum();
  const Vec3 angular_momentum = world.angular_momentum();
  const float energy = world.kinetic_energy();
  world.run(2, [&] { ASSERT_LT(world.kinetic_energy(), 1.0001f * energy); });
  EXPECT_LT(world.kinetic_energy(), energy / 2);
  EXPECT_TRUE(near(world.momentum(), momentum, 1e-4f * length(momentum)));
  EXPECT_TRUE(near(world.angular_momentum(), angular_momentum, 0.01f * length(angular_momentum)));
}

}  // namespace
}  // namespace skerry::internal
