// Thin and small bodies on meshes and seams, each fault under the name of its symptom.
#include <gtest/gtest.h>

#include <array>
#include <cmath>

#include "core/testing/grounds.h"
#include "core/testing/random_source.h"
#include "core/testing/shape_builders.h"
#include "core/testing/test_world.h"

namespace skerry::internal {
namespace {

TEST(ThinBody, APlankWithItsTipInFineGroundIsNotLeftHanging) {
  for (const Shape& shape : {box(1, 0.025f, 0.1f), Shape::cylinder(1, 0.025f).value()}) {
    PlainWorld world;
    world.add({.shape = sheet(60, 0.25f), .type = BodyType::kStatic});
    const BodyId plank =
        world.add({.shape = shape, .position = 0.3f * kY, .rotation = turn_about(kZ, kPi / 6)});
    EXPECT_GE(world.run_until_asleep(plank), 0);
    EXPECT_NEAR(world[plank].position.y, 0.025f, 0.002f);
  }
}

TEST(ThinBody, ASquareRodDoesNotRockForEver) {
  RandomSource random;
  for (int i = 0; i < 20; ++i) {
    PlainWorld world;
    world.add({.shape = sheet(1, 10), .type = BodyType::kStatic});
    const BodyId rod = world.add({.shape = box(0.6f, 0.03f, 0.03f),
                                  .position = {1, 0.045f, 2},
                                  .rotation = turn_about(kX, random.within(1)),
                                  .angular_velocity = random.within(10) * kX});
    for (int step = 0; step < 150; ++step) world.step(1.0f / 30).value();
    EXPECT_TRUE(world.asleep(rod)) << i;
  }
}

TEST(ThinBody, ASmallDumbbellDoesNotJumpWhereFourBlocksMeet) {
  const float radius = 0.009f;
  const Shape dumbbell = Shape::compound(std::array{ChildShape{ball(radius), 2 * radius * kZ},
                                                    ChildShape{ball(radius), -2 * radius * kZ}})
                             .value();
  for (const float aside : {0.0f, 1.9f * radius, 2 * radius}) {
    TestWorld world;
    for (const Vec3 side : {kX + kZ, kX - kZ, kZ - kX, -kX - kZ}) {
      world.add({.shape = merged_mesh({{box(0.5f, 0.1f, 0.5f)}}),
                 .type = BodyType::kStatic,
                 .position = 0.5f * side - 0.1f * kY});
    }
    const BodyId body = world.add({.shape = dumbbell,
                                   .position = {-0.2f, radius, aside},
                                   .linear_velocity = 0.6f * kX,
                                   .angular_velocity = (-0.6f / radius) * kZ});
    float place = -0.2f;
    world.run(0.6f, [&] {
      ASSERT_NEAR(world[body].position.x - place, 0.6f * kStep, 3e-4f) << aside;
      place = world[body].position.x;
    });
  }
}

// Four flush blocks, which meet at the origin.
void add_tiles(PlainWorld& world) {
  for (const Vec3 side : {kX + kZ, kX - kZ, kZ - kX, -kX - kZ}) {
    world.add(
        {.shape = box(1, 0.25f, 1), .type = BodyType::kStatic, .position = side - 0.25f * kY});
  }
}

TEST(ThinBody, ABoardThatFallsEdgeFirstDoesNotSinkIntoASeam) {
  for (const float speed : {7.0f, 11.0f, 30.0f}) {
    PlainWorld world;
    add_tiles(world);
    const BodyId board = world.add({.shape = box(0.3f, 0.3f, 0.01f),
                                    .position = {0.5f, 0.8f, 0},
                                    .linear_velocity = -speed * kY});
    for (int step = 0; step < 15; ++step) {
      world.step(1.0f / 60).value();
      ASSERT_GT(world[board].position.y, 0.29f) << speed;
    }
  }
}

TEST(ThinBody, AWheelThatLandsOnASeamIsNotKickedAside) {
  for (const float half_width : {0.03f, 0.1f}) {
    PlainWorld world;
    add_tiles(world);
    const BodyId wheel = world.add({.shape = Shape::cylinder(0.3f, half_width).value(),
                                    .position = {-0.09f, 0.87f, 0},
                                    .rotation = turn_about(kX, kPi / 2),
                                    .linear_velocity = {2, -13, 0}});
    for (int step = 0; step < 15; ++step) {
      world.step(1.0f / 60).value();
      ASSERT_LT(std::abs(world[wheel].linear_velocity.z), 0.05f) << half_width;
      ASSERT_LT(world[wheel].linear_velocity.y, 0.1f) << half_width;
    }
  }
}

}  // namespace
}  // namespace skerry::internal
