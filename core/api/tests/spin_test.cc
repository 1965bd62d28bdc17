// Bodies that spin fast against contacts.
#include <gtest/gtest.h>

#include "core/testing/test_world.h"

namespace skerry::internal {
namespace {

TEST(Spin, ALogThatSpinsOnIceDoesNotSomersault) {
  for (const float spin : {30.0f, 150.0f}) {
    TestWorld world;
    world.add_ground(0);
    const BodyId log = world.add({.shape = Shape::capsule(0.2f, 0.5f).value(),
                                  .position = 0.2f * kY,
                                  .rotation = turn_about(kX, kPi / 2),
                                  .angular_velocity = {0.01f, 0.01f, spin}});
    world.run(5);
    EXPECT_NEAR(dot(world[log].angular_velocity, rotate(world[log].rotation, kY)), spin,
                0.01f * spin);
    EXPECT_NEAR(world[log].position.y, 0.2f, 0.002f);
  }
}

TEST(Spin, RodsThatRattleInARoomGainNoSpeed) {
  constexpr float kSpeed = 30;
  TestWorld world(Vec3{});
  for (const Vec3 axis : {kX, kY, kZ, -kX, -kY, -kZ}) {
    world.add(
        {.shape = box(splat(6) - 5 * abs(axis)), .type = BodyType::kStatic, .position = 6 * axis});
  }
  for (int i = 0; i < 20; ++i) {
    world.add({.shape = box({0.01f, 0.02f, 0.5f}),
               .rotation = turn_about({1, 2, 3}, i),
               .linear_velocity = rotate(turn_about({3, 1, 2}, i), kSpeed * kX),
               .restitution = 0.8f,
               .filter = {.group = 1}});
  }
  float fastest = 0;
  world.run(3, [&] {
    for (const BodyId rod : world.events().moved) {
      fastest = max(length(world[rod].linear_velocity), fastest);
    }
  });
  EXPECT_LE(fastest, 1.001f * kSpeed);
}

TEST(Spin, NeitherTumblingNorDrillingHasALimit) {
  TestWorld world(Vec3{});
  const Shape rod = Shape::cylinder(0.01f, 1).value();
  const BodyId tumbler = world.add({.shape = rod, .angular_velocity = 500 * kX});
  const BodyId drill = world.add({.shape = rod, .position = 5 * kX, .angular_velocity = 500 * kY});
  world.run(1);
  EXPECT_TRUE(near(world[tumbler].angular_velocity, 500 * kX, 0.1f));
  EXPECT_TRUE(near(world[drill].angular_velocity, 500 * kY, 0.1f));
}

}  // namespace
}  // namespace skerry::internal
