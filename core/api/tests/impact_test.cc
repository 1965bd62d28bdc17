// Restitution and the conservation laws.

#include "core/testing/lab.h"

namespace skerry::internal {
namespace {

// The height that its energy would give the body, above where it rests.
float energy_height(const Lab& lab, BodyId body) {
  return lab[body].position.y - 0.5f + square(lab[body].linear_velocity.y) / (2 * kG);
}

// The greatest height in each of the first flights.
std::vector<float> apexes(Lab& lab, BodyId body, std::size_t count) {
  std::vector<float> heights;
  float speed = 0;
  for (int i = 0; i < 6000 && heights.size() < count; ++i) {
    lab.run(kStep);
    const float now = lab[body].linear_velocity.y;
    if (speed > 0 && now <= 0) heights.push_back(energy_height(lab, body));
    speed = now;
  }
  heights.resize(count);
  return heights;
}

TEST(Restitution, ABallRisesToItsSquareTimesTheDrop) {
  for (const float restitution : {0.3f, 0.5f, 0.8f, 1.0f}) {
    for (const float drop : {2.0f, 2.03f, 2.06f, 5.0f, 20.0f}) {
      Lab lab;
      lab.add_ground();
      const BodyId body =
          lab.add({.shape = ball(), .position = (drop + 0.5f) * kY, .restitution = restitution});
      EXPECT_NEAR(apexes(lab, body, 1)[0], square(restitution) * drop, 0.02f * drop)
          << restitution << " from " << drop;
    }
  }
}

TEST(Restitution, AnElasticBallKeepsItsHeightOverTwentyBounces) {
  for (const int substeps : {1, 4, 16}) {
    for (const float drop : {0.5f, 2.0f, 5.0f}) {
      Lab lab(-kG * kY, substeps);
      lab.add_ground();
      const BodyId body =
          lab.add({.shape = ball(), .position = (drop + 0.5f) * kY, .restitution = 1});
      EXPECT_NEAR(apexes(lab, body, 20).back(), drop, 0.05f * drop) << substeps << " substeps";
    }
  }
}

TEST(Restitution, AFlatBoxBouncesStraightUp) {
  for (const Vec3 size : {splat(0.5f), Vec3{2, 0.5f, 0.5f}, Vec3{0.25f, 0.5f, 0.25f}}) {
    SCOPED_TRACE(size.x);
    Lab lab;
    lab.add_ground();
    const BodyId body = lab.add(
        {.shape = box(size), .position = 3.5f * kY, .rotation = turn(kY, 1), .restitution = 0.7f});
    EXPECT_NEAR(apexes(lab, body, 1)[0], 0.49f * 3, 0.06f);
    EXPECT_TRUE(near(lab[body].angular_velocity, {}, 0.05f));
    EXPECT_TRUE(near(scale(lab[body].linear_velocity, {1, 0, 1}), {}, 0.025f));
  }
}

TEST(Restitution, NothingBouncesWithoutItOrBelowOneMetreASecond) {
  for (const auto& [restitution, drop] : {std::pair{0.0f, 3.0f}, {1.0f, 0.04f}}) {
    Lab lab;
    lab.add_ground();
    const BodyId body =
        lab.add({.shape = ball(), .position = (drop + 0.5f) * kY, .restitution = restitution});
    EXPECT_LT(apexes(lab, body, 1)[0], 0.005f) << drop;
  }
}

TEST(Restitution, ANearMissDoesNotBounce) {
  Lab lab({});
  lab.add({.shape = ball(), .type = BodyType::kStatic});
  const BodyId body = lab.add(
      {.shape = ball(), .position = {-1, 1.01f, 0}, .linear_velocity = 3 * kX, .restitution = 1});
  lab.run(1);
  EXPECT_TRUE(near(lab[body].linear_velocity, 3 * kX, 0.01f));
}

TEST(Collision, HeadOnFollowsNewtonsRule) {
  for (const float restitution : {0.0f, 0.5f, 1.0f}) {
    for (const float mass : {1.0f, 3.0f, 1000.0f}) {
      Lab lab({});
      const BodyId a = lab.add({.shape = ball(), .linear_velocity = 4 * kX, .mass = 1});
      const BodyId b = lab.add({.shape = ball(),
                                .position = 2.03f * kX,
                                .linear_velocity = -kX,
                                .mass = mass,
                                .restitution = restitution});
      lab.run(1);
      const float impulse = (1 + restitution) * 5 * mass / (1 + mass);
      EXPECT_TRUE(near(lab[a].linear_velocity, (4 - impulse) * kX, 0.01f));
      EXPECT_TRUE(near(lab[b].linear_velocity, (impulse / mass - 1) * kX, 0.01f));
    }
  }
}

TEST(Collision, SmoothEqualBallsPartAtARightAngle) {
  Lab lab({});
  const BodyId a = lab.add({.shape = ball(), .linear_velocity = 2 * kX, .friction = 0});
  const BodyId b = lab.add({.shape = ball(), .position = {2, 0.5f, 0}, .restitution = 1});
  const float energy = lab.kinetic_energy();
  lab.run(2);
  EXPECT_NEAR(dot(lab[a].linear_velocity, lab[b].linear_velocity), 0, 0.01f);
  EXPECT_NEAR(length(lab[b].linear_velocity), std::sqrt(3.0f), 0.02f);
  EXPECT_NEAR(lab.kinetic_energy() / energy, 1, 0.005f);
}

// The impulse is (1 + e) v / (1 / m₁ + 1 / m₂ + r² / I).
TEST(Collision, OffCentreSpinsABar) {
  Lab lab({});
  const BodyId bar = lab.add({.shape = box({0.25f, 2, 0.25f}), .mass = 3, .friction = 0});
  const BodyId shot = lab.add({.shape = ball(0.25f),
                               .position = {-1, 1, 0},
                               .linear_velocity = 2 * kX,
                               .mass = 1,
                               .restitution = 0.5f});
  lab.run(0.5f);
  const float moment = 4 + 0.0625f;
  const float impulse = 3 / (1 + 1.0f / 3 + 1 / moment);
  EXPECT_TRUE(near(lab[shot].linear_velocity, (2 - impulse) * kX, 0.01f));
  EXPECT_TRUE(near(lab[bar].angular_velocity, -impulse / moment * kZ, 0.005f));
}

TEST(Collision, AKinematicBatAddsTwiceItsSpeed) {
  Lab lab({});
  lab.add({.shape = box(), .type = BodyType::kKinematic, .linear_velocity = 3 * kX});
  const BodyId body = lab.add({.shape = ball(), .position = 2 * kX, .restitution = 1});
  lab.run(1);
  EXPECT_TRUE(near(lab[body].linear_velocity, 6 * kX, 0.01f));
}

TEST(Collision, ACrushKeepsMomentumAndMakesNoEnergy) {
  Lab lab({});
  const std::array shapes{box({0.5f, 0.3f, 0.4f}), ball(), Shape::capsule(0.3f, 0.3f).value()};
  for (int i = 0; i < 27; ++i) {
    const Vec3 place{static_cast<float>(i % 3 - 1), static_cast<float>(i / 3 % 3 - 1),
                     static_cast<float>(i / 9 - 1)};  // NOLINT(bugprone-integer-division)
    lab.add({.shape = shapes[i % 7 % 3],
             .position = 1.5f * place,
             .rotation = turn({1, 2, 3}, static_cast<float>(i)),
             .linear_velocity = 0.2f * kX - 2 * place + 0.5f * cross(kY, place),
             .mass = static_cast<float>(1 + i % 4),
             .restitution = 0.3f});
  }
  const Vec3 momentum = lab.momentum();
  const Vec3 angular_momentum = lab.angular_momentum();
  const float energy = lab.kinetic_energy();
  lab.run(2, [&] { ASSERT_LT(lab.kinetic_energy(), 1.0001f * energy); });
  EXPECT_LT(lab.kinetic_energy(), energy / 2);
  EXPECT_TRUE(near(lab.momentum(), momentum, 1e-4f * length(momentum)));
  EXPECT_TRUE(near(lab.angular_momentum(), angular_momentum, 0.01f * length(angular_momentum)));
}

}  // namespace
}  // namespace skerry::internal
