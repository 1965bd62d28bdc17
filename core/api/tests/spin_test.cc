// Bodies that spin fast against contacts.
#include <gtest/gtest.h>

#include "core/testing/lab.h"

namespace skerry::internal {
namespace {

TEST(Spin, ALogThatSpinsOnIceDoesNotSomersault) {
  for (const float spin : {30.0f, 150.0f}) {
    Lab lab;
    lab.add_ground(0);
    const BodyId log = lab.add({.shape = Shape::capsule(0.2f, 0.5f).value(),
                                .position = 0.2f * kY,
                                .rotation = turn(kX, kPi / 2),
                                .angular_velocity = {0.01f, 0.01f, spin}});
    lab.run(5);
    EXPECT_NEAR(dot(lab[log].angular_velocity, rotate(lab[log].rotation, kY)), spin, 0.01f * spin);
    EXPECT_NEAR(lab[log].position.y, 0.2f, 0.002f);
  }
}

TEST(Spin, RodsThatRattleInARoomGainNoSpeed) {
  constexpr float kSpeed = 30;
  Lab lab({});
  for (const Vec3 axis : {kX, kY, kZ, -kX, -kY, -kZ}) {
    lab.add(
        {.shape = box(splat(6) - 5 * abs(axis)), .type = BodyType::kStatic, .position = 6 * axis});
  }
  for (int i = 0; i < 20; ++i) {
    lab.add({.shape = box({0.01f, 0.02f, 0.5f}),
             .rotation = turn({1, 2, 3}, i),
             .linear_velocity = rotate(turn({3, 1, 2}, i), kSpeed * kX),
             .restitution = 0.8f,
             .filter = {.group = 1}});
  }
  float fastest = 0;
  lab.run(3, [&] {
    for (const BodyId rod : lab.events().moved) {
      fastest = max(length(lab[rod].linear_velocity), fastest);
    }
  });
  EXPECT_LE(fastest, 1.001f * kSpeed);
}

// A rod's tumbling is limited to a quarter turn in a step. Spin about its own axis is not.
TEST(Spin, OnlyTumblingHasALimit) {
  Lab lab({});
  const Shape rod = Shape::cylinder(0.01f, 1).value();
  const BodyId tumbler = lab.add({.shape = rod, .angular_velocity = 500 * kX});
  const BodyId drill = lab.add({.shape = rod, .position = 5 * kX, .angular_velocity = 500 * kY});
  lab.run(1);
  EXPECT_TRUE(near(lab[tumbler].angular_velocity, kPi / 2 / kStep * kX, 0.1f));
  EXPECT_TRUE(near(lab[drill].angular_velocity, 500 * kY, 0.1f));
}

}  // namespace
}  // namespace skerry::internal
