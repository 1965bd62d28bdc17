// Height fields that change under a world's bodies.
#include <gtest/gtest.h>

#include <vector>

#include "core/testing/cars.h"
#include "core/testing/grounds.h"
#include "core/testing/test_world.h"

namespace skerry::internal {
namespace {

// Level ground, 64 m across, with a point at each whole metre.
struct Field : PlainWorld {
  static GridRegion around(int x, int z, std::uint32_t count) {
    return {32 + x - count / 2, 32 + z - count / 2, count, count};
  }
  void level(const GridRegion& points, float height) {
    const std::vector<float> heights(points.count_x * points.count_z, height);
    set_shape(ground, body_def(ground).value().shape.with_heights(points, heights).value()).value();
  }

  BodyId ground = add({.shape = sheet(64, 1), .type = BodyType::kStatic});
};

TEST(Terrain, ACraterWakesOnlyWhatLiesOnItAndMakesNoOtherEvent) {
  Field world;
  const BodyId inside = world.add({.position = {0, 0.5f, 0}});
  const BodyId beside = world.add({.position = {5, 0.5f, 0}});
  world.run(1);
  world.level(Field::around(0, 0, 5), -2);
  world.run_steps(3);
  EXPECT_TRUE(world.asleep(beside));
  EXPECT_FALSE(world.asleep(inside));
  world.run(2, [&] {
    for (const BodyPair& end : world.events().contact_ends) EXPECT_NE(end.b, beside);
    for (const ContactBegin& begin : world.events().contact_begins) EXPECT_NE(begin.b, beside);
  });
  EXPECT_NEAR(world[inside].position.y, -1.5f, 0.005f);
}

TEST(Terrain, TheSameHeightsWakeNothing) {
  Field world;
  const BodyId crate = world.add({.position = {0, 0.5f, 0}});
  world.run(1);
  world.level(Field::around(0, 0, 9), 0);
  world.run_steps();
  EXPECT_TRUE(world.asleep(crate));
}

TEST(Terrain, GroundThatRisesLiftsAStackWholeAndThrowsNothing) {
  for (const float rise : {0.02f, 0.4f, 3.0f, 50.0f}) {
    for (const float size : {0.05f, 0.5f}) {
      Field world;
      std::vector<BodyId> stack;
      for (const float level : {1.0f, 3.0f, 5.0f})
        stack.push_back(world.add({.shape = box(splat(size)), .position = level * size * kY}));
      const BodyId marble = world.add({.shape = ball(size), .position = {2, size, 0}});
      world.run(1);
      world.level(Field::around(0, 0, 9), rise);
      world.run(1, [&] { ASSERT_LT(length(world[stack[2]].linear_velocity), 0.1f); });
      EXPECT_TRUE(near(world[stack[2]].position, (rise + 5 * size) * kY, 0.01f)) << rise;
      EXPECT_NEAR(world[marble].position.y, rise + size, 0.005f);
    }
  }
}

TEST(Terrain, GroundThatRisesInEveryStepCarriesItsLoad) {
  Field world;
  const BodyId crate = world.add({.position = {0.3f, 0.5f, 0.2f}});
  float height = 0;
  world.run(2, [&] { world.level(Field::around(0, 0, 7), height += 0.03f); });
  world.run(1);
  EXPECT_TRUE(near(world[crate].position, {0.3f, height + 0.5f, 0.2f}, 0.02f));
}

TEST(Terrain, ItLiftsCarsAndCharactersButNotWhatIsInACaveOrPassesThroughIt) {
  Field world;
  const BodyId car = add_car(world);
  const BodyId walker = world.add_character({.position = {4, 0, 0}}).value();
  world.add({.type = BodyType::kStatic, .position = {-4, -2.5f, 0}});
  const BodyId in_cave = world.add({.position = {-4, -1.5f, 0}});
  const BodyId ghost = world.add({.position = {-4, 0.5f, 3}, .gravity_scale = 0});
  world.set_pair_rule(ghost, world.ground, {.collide = false}).value();
  const auto play = [&] {
    world.run(3, [&] {
      world.move_characters(std::array{CharacterMove{.character = walker}}, kStep).value();
    });
  };
  play();
  const float ride_height = world[car].position.y;
  world.level(Field::around(0, 0, 15), 4);
  play();
  EXPECT_NEAR(world[car].position.y, 4 + ride_height, 0.01f);
  EXPECT_NEAR(world.character(walker).value().position.y, 4, 0.05f);
  EXPECT_NEAR(world[in_cave].position.y, -1.5f, 0.01f);
  EXPECT_EQ(world[ghost].position.y, 0.5f);
}

TEST(Terrain, AParkedCarFollowsGroundThatSinksUnderItsWheels) {
  Field world;
  const BodyId car = add_car(world);
  ASSERT_GE(world.run_until_asleep(car), 0);
  const float ride_height = world[car].position.y;
  world.level(Field::around(0, 0, 9), -0.5f);
  world.run(4);
  EXPECT_NEAR(world[car].position.y, ride_height - 0.5f, 0.01f);
}

TEST(Terrain, AHoleLetsBodiesAndRaysThroughAndItsRimHolds) {
  Field world;
  const BodyId marble = world.add({.shape = ball(0.3f), .position = {0.5f, 0.3f, 0.5f}});
  const BodyId lid = world.add({.shape = box(1, 0.1f, 1), .position = {10.5f, 0.1f, 0.5f}});
  world.run(1);
  Shape shape = world.body_def(world.ground).value().shape;
  for (const std::uint32_t x : {32, 42})
    shape = shape.with_holes({x, 32, 1, 1}, std::array<std::uint8_t, 1>{1}).value();
  world.set_shape(world.ground, shape).value();
  world.run(1);
  EXPECT_LT(world[marble].position.y, -4);
  EXPECT_NEAR(world[lid].position.y, 0.1f, 0.005f);
  EXPECT_FALSE(world.cast_ray({{0.5f, 1, 0.5f}, -2 * kY}).value());
  EXPECT_NEAR(world.closest_point({0.5f, 0, 0.3f}, 1).value().distance, 0.3f, 1e-5f);
}

TEST(Terrain, AnEditRollsBackAndLeavesOtherUsersOfTheShapeAlone) {
  Field world;
  const Shape shared = world.body_def(world.ground).value().shape;
  world.add({.shape = shared, .type = BodyType::kStatic, .position = 100 * kX});
  const Snapshot before = world.snapshot();
  const auto height_at = [&](float x) {
    return world.cast_ray({{x, 9, 0}, -20 * kY}).value().point.y;
  };
  world.level(Field::around(0, 0, 3), 5);
  EXPECT_EQ(height_at(0), 5);
  EXPECT_EQ(height_at(100), 0);
  world.restore(before).value();
  EXPECT_EQ(height_at(0), 0);
}

TEST(Terrain, ABodyJustAboveRaisedGroundDoesNotSinkInOrSenseItLate) {
  for (const bool sensor : {false, true}) {
    for (const float size : {0.5f, 2.0f}) {
      for (const float gap : {0.13f, 0.3f, 0.9f}) {
        Field world;
        world.level(Field::around(20, 20, 1), 30);  // So the body is within the field's bounds.
        const BodyId body = world.add({.shape = box(splat(size)),
                                       .position = (3 + gap + size) * kY,
                                       .gravity_scale = 0,
                                       .sensor = sensor,
                                       .can_sleep = false});
        world.run_steps(3);
        world.level(Field::around(0, 0, 21), 3);
        world.run_steps();
        world.set_velocity(body, -0.3f * kY, {}).value();
        bool is_met = false;
        world.run((gap + 0.02f) / 0.3f, [&] {
          is_met |= !world.events().sensor_enters.empty() || !world.events().contact_begins.empty();
        });
        EXPECT_TRUE(is_met) << size << " " << gap;
        EXPECT_TRUE(sensor || world[body].position.y > 3 + size - 0.005f) << size << " " << gap;
      }
    }
  }
}

TEST(Terrain, ACharacterOnALiftedCrateIsLiftedOnce) {
  for (const float rise : {0.1f, 1.0f, 2.0f}) {
    Field world;
    const BodyId crate = world.add({.position = 0.5f * kY});
    const BodyId walker = world.add_character({.position = 1.1f * kY}).value();
    const auto stand = [&] {
      world.move_characters(std::array{CharacterMove{.character = walker}}, kStep).value();
    };
    world.run(1, stand);
    const float feet = world.character(walker).value().position.y;
    world.level(Field::around(0, 0, 9), rise);
    world.run(0.5f, [&] {
      ASSERT_NEAR(world.character(walker).value().position.y, feet + rise, 0.01f);
      stand();
    });
    EXPECT_TRUE(near(world[crate].position, (rise + 0.5f) * kY, 0.01f));
  }
}

TEST(Terrain, ALiftDoesNotTearAChainFromItsAnchorOrPullOnASlackRope) {
  Field world;
  world.add({.position = {-20, 0.5f, -20}});
  world.run_steps();  // With a contact first, constraints and joints are numbered differently.
  std::vector<JointId> hinges;
  hinges.reserve(20);
  BodyId link{};
  for (int i = 0; i < 20; ++i) {
    const Vec3 middle{static_cast<float>(i - 10), 0.1f, 0};
    const BodyId last = link;
    link = world.add({.shape = box({0.45f, 0.1f, 0.4f}), .position = middle, .mass = 20});
    hinges.push_back(world.join({.type = JointType::kHinge,
                                 .a = last,
                                 .b = link,
                                 .anchor = middle - 0.5f * kX,
                                 .axis = kZ}));
  }
  const BodyId lifted = world.add({.position = {10, 0.5f, 10}});
  const BodyId far = world.add({.position = {-2, 0.5f, 10}});
  world.join({.type = JointType::kDistance,
              .a = lifted,
              .b = far,
              .anchor = world[lifted].position,
              .anchor_b = world[far].position,
              .tuning = {.limits = Limits{0, 30}}});
  world.run(1);
  world.level(Field::around(10, 0, 3), 2);
  world.level(Field::around(10, 10, 3), 2);
  EXPECT_NEAR(world[link].position.y, 2.1f, 0.01f);
  EXPECT_NEAR(world[lifted].position.y, 2.5f, 0.01f);
  EXPECT_NEAR(world[far].position.y, 0.5f, 0.01f);
  EXPECT_LT(length(world[hinges[0]].anchor_b - world[hinges[0]].anchor_a), 0.12f);
}

TEST(Terrain, TheSameFieldAgainIsNoDesyncForAPeerThatLoadedIt) {
  Field world;
  world.run_steps();
  world.shift_origin(1000.1f * kX).value();
  World joiner;
  joiner.restore(Snapshot::from_bytes(world.snapshot().to_bytes().value()).value()).value();
  const Shape field = world.body_def(world.ground).value().shape;
  world.set_shape(world.ground, field).value();
  joiner.set_shape(world.ground, field).value();
  EXPECT_EQ(world.snapshot().full_hash().value(), joiner.snapshot().full_hash().value());
}

}  // namespace
}  // namespace skerry::internal
