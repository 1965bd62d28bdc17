// Bodies at rest on each other: loads, scales, filters and edits.

#include "core/testing/test_world.h"

namespace skerry::internal {
namespace {

// Of cubes that weigh 10 kg.
std::vector<BodyId> add_stack(TestWorld& world, int count, float size = 1) {
  std::vector<BodyId> stack(count);
  for (int i = 0; i < count; ++i) {
    stack[i] = world.add({.shape = box(splat(size / 2)),
                          .position = size * (static_cast<float>(i) + 0.5f) * kY,
                          .mass = 10});
  }
  return stack;
}

TEST(Resting, EveryShapePressesWithItsWeight) {
  for (const Shape& shape : {ball(), box(), Shape::capsule(0.5f, 0.5f).value(),
                             Shape::cylinder(0.5f, 0.5f).value(), shifted(box(), 3 * kX)}) {
    TestWorld world;
    world.add_ground();
    const BodyId body = world.add(
        {.shape = shape, .position = 0.6f * kY, .rotation = turn_about(kX, kPi / 2), .mass = 7});
    world.run(2);
    EXPECT_TRUE(near(world.contact_force(body), 7 * kG * kY, 0.07f * kG));
    EXPECT_NEAR(world[body].center_of_mass.y, 0.5f, 0.005f);
  }
}

TEST(Resting, AStackPressesWithItsWeightAtAnyNumberOfSubsteps) {
  for (const int substeps : {1, 2, 3, 4, 8, 64}) {
    SCOPED_TRACE(substeps);
    TestWorld world(-kG * kY, substeps);
    const BodyId ground = world.add_ground();
    const std::vector<BodyId> stack = add_stack(world, 4);
    world.run(5);
    EXPECT_TRUE(near(world.contact_force(ground), -40 * kG * kY, 0.4f * kG));
    for (const BodyId body : stack) {
      EXPECT_TRUE(near(world.contact_force(body), 10 * kG * kY, 0.1f * kG));
    }
    // The contacts' stiffness goes with the square of the substeps.
    const float sag = max(0.01f * square(4 / static_cast<float>(substeps)), 0.005f);
    EXPECT_TRUE(near(world[stack.back()].position, 3.5f * kY, sag));
  }
}

TEST(Resting, AStackIsStillUnderAVaryingTimeStep) {
  TestWorld world;
  const BodyId ground = world.add_ground();
  const BodyId top = add_stack(world, 5).back();
  world.run(3);
  const Vec3 settled = world[top].position;
  for (int i = 0; i < 300; ++i) {
    const float step = std::array{kStep, 1.0f / 144, 1e-3f, 1.0f / 90, 1e-5f}[i * i % 7 % 5];
    world.step(step).value();
    ASSERT_TRUE(near(world[top].position, settled, 1e-3f)) << i;
    ASSERT_NEAR(world.contact_force(ground, step).y, -50 * kG, 0.5f * kG) << i;
  }
}

TEST(Resting, VeryShortStepsBetweenNormalOnesMakeNoEnergy) {
  for (const float brief : {1e-3f, 1e-4f, 1e-6f}) {
    TestWorld world;
    world.add_ground();
    BodyId previous;
    for (const float i : {0.0f, 1.0f, 2.0f, 3.0f, 4.0f, 5.0f}) {
      world.add({.shape = box(), .position = {0, 0.6f + 1.2f * i, 5}});
      const BodyId link =
          world.add({.shape = box({0.4f, 0.1f, 0.1f}), .position = {i + 0.5f, 9, 0}});
      world.join({.type = JointType::kBall, .a = previous, .b = link, .anchor = {i, 9, 0}});
      previous = link;
    }
    const auto energy = [&] {
      float sum = world.kinetic_energy();
      for (const BodyId id : world.bodies()) sum += world[id].mass * kG * world[id].position.y;
      return sum;
    };
    const float first = energy();
    for (int i = 0; i < 400; ++i) {
      world.step(i % 2 == 0 ? kStep : brief).value();
      ASSERT_LT(energy(), 1.001f * first) << brief << " at step " << i;
    }
    EXPECT_EQ(world.bodies().size(), 13);
  }
}

TEST(Resting, AStackSurvivesLongFrames) {
  TestWorld world;
  world.add_ground();
  const BodyId top = add_stack(world, 3).back();
  for (int i = 1; i <= 300; ++i) world.step(i % 20 == 10 ? 0.1f : kStep).value();
  world.run(1);
  EXPECT_TRUE(near(world[top].position, 2.5f * kY, 0.02f));
}

TEST(Resting, TwoSupportsShareABeamByTheLeverRule) {
  for (const float span : {2.0f, 50.0f}) {
    TestWorld world;
    const Shape support = box({0.005f * span, 0.5f, 1});
    const auto add_support = [&](float x) {
      return world.add({.shape = support, .type = BodyType::kStatic, .position = {x, -0.5f, 0}});
    };
    const BodyId close = add_support(-0.15f * span);
    const BodyId distant = add_support(0.45f * span);
    const BodyId beam =
        world.add({.shape = box({span / 2, 0.25f, 0.25f}), .position = 0.25f * kY, .mass = 100});
    world.run(3);
    EXPECT_NEAR(world.contact_force(close).y, -75 * kG, kG) << span;
    EXPECT_NEAR(world.contact_force(distant).y, -25 * kG, kG) << span;
    EXPECT_TRUE(near(world[beam].position, 0.25f * kY, 0.005f)) << span;
  }
}

TEST(Resting, AnOverlapIsUndoneWithoutALaunch) {
  TestWorld world;
  world.add_ground();
  const BodyId body = world.add({.shape = box(), .position = 0.1f * kY});
  world.run(2, [&] { ASSERT_LT(world[body].position.y, 0.505f); });
  EXPECT_NEAR(world[body].position.y, 0.5f, 0.005f);
}

TEST(Scale, DiceAndBeamsFallFlatAndSleep) {
  for (const Vec3 size : {splat(0.008f), Vec3{25, 0.25f, 0.25f}}) {
    SCOPED_TRACE(size.x);
    TestWorld world;
    world.set_settings({}).value();
    world.add_ground();
    const BodyId body = world.add({.shape = box(size),
                                   .position = (0.2f + 0.2f * size.x) * kY,
                                   .rotation = turn_about(kZ, 0.1f) * turn_about(kX, 0.5f),
                                   .angular_velocity = 0.1f / size.x * kY});
    world.run(8);
    EXPECT_TRUE(world[body].asleep);
    EXPECT_NEAR(world[body].position.y, size.y, min(0.1f * size.y, 0.005f));
    EXPECT_NEAR(largest(abs(unrotate(world[body].rotation, kY))), 1, 1e-3f);
  }
}

// A unit that is a power of two changes no rounding, so any length that is not scaled shows.
TEST(Scale, AnotherLengthUnitGivesTheSameMotion) {
  const auto play = [](float unit) {
    TestWorld world;
    world.set_settings({.length_unit = unit}).value();
    world.add(
        {.shape = box(unit * Vec3{9, 1, 9}), .type = BodyType::kStatic, .position = -unit * kY});
    const BodyId brick = world.add({.shape = box(unit * Vec3{0.5f, 0.2f, 0.3f}),
                                    .position = unit * kY,
                                    .rotation = turn_about({1, 2, 3}, 1)});
    const BodyId bouncer =
        world.add({.shape = ball(unit / 4), .position = unit * Vec3{3, 2, 0}, .restitution = 0.5f});
    std::vector<Vec3> path;
    world.run(4, [&] {
      for (const BodyId body : {brick, bouncer}) {
        path.push_back(world[body].position / unit);
        path.push_back({world[body].mass, world[body].sleep_timer, world[body].asleep ? 1.0f : 0});
      }
    });
    return path;
  };
  const std::vector<Vec3> metres = play(1);
  EXPECT_EQ(metres.back().z, 1);
  for (const float unit : {1.0f / 64, 128.0f}) {
    const std::vector<Vec3> scaled = play(unit);
    for (std::size_t i = 0; i < metres.size(); ++i) {
      ASSERT_TRUE(near(scaled[i], metres[i], 1e-4f)) << unit << " at " << i;
    }
  }
}

TEST(Filters, NeedBothMasksAndNoSharedGroup) {
  struct Case {
    Filter ground, body;
    bool collide;
  };
  for (const Case& test : std::initializer_list<Case>{{{}, {}, true},
                                                      {{2, 4}, {4, 2}, true},
                                                      {{1U << 31, 1}, {3, 3U << 30}, true},
                                                      {{2, 4}, {4, 1}, false},
                                                      {{2, 1}, {4, 2}, false},
                                                      {{.layers = 0}, {}, false},
                                                      {{.group = 3}, {.group = 3}, false},
                                                      {{.group = -3}, {.group = -3}, false},
                                                      {{.group = 3}, {.group = -3}, true}}) {
    TestWorld world;
    const BodyId ground = world.add_ground();
    const BodyId body = add_stack(world, 1)[0];
    world.run(0.1f);
    world.edit(ground, [&](BodyDef& def) { def.filter = test.ground; });
    world.edit(body, [&](BodyDef& def) { def.filter = test.body; });
    world.run(0.5f);
    EXPECT_EQ(world[body].position.y > 0.49f, test.collide) << test.ground.layers;
  }
}

TEST(Edits, ANewShapeSettlesAtItsOwnHeight) {
  TestWorld world;
  world.add_ground();
  const BodyId body = add_stack(world, 1)[0];
  for (const auto& [shape, height] : {std::pair{ball(0.25f), 0.25f},
                                      {box({1, 0.4f, 1}), 0.4f},
                                      {shifted(box(), -0.2f * kY), 0.7f}}) {
    const Vec3 before = world[body].position;
    world.set_shape(body, shape).value();
    EXPECT_EQ(world[body].position, before);
    world.run(2);
    EXPECT_NEAR(world[body].position.y, height, 0.005f);
  }
}

TEST(Edits, ANewMassChangesTheLoadWithoutAJump) {
  TestWorld world;
  const BodyId ground = world.add_ground();
  const std::vector<BodyId> stack = add_stack(world, 2);
  for (const float mass : {100.0f, 0.01f, 10.0f}) {
    world.edit(stack[1], [&](BodyDef& def) { def.mass = mass; });
    world.run(2, [&] { ASSERT_NEAR(world[stack[1]].position.y, 1.5f, 0.02f) << mass; });
    EXPECT_NEAR(world.contact_force(ground).y / ((10 + mass) * kG), -1, 0.01f);
  }
}

TEST(Edits, ANewTypeTakesEffectAtOnce) {
  TestWorld world;
  const std::vector<BodyId> stack = add_stack(world, 2);
  world.run(0.5f);
  world.set_type(stack[0], BodyType::kKinematic).value();
  const float speed = world[stack[0]].linear_velocity.y;
  EXPECT_NEAR(speed, -kG / 2, 1e-3f);
  world.run(0.5f);
  EXPECT_NEAR(world[stack[1]].linear_velocity.y, speed, 0.01f);

  world.set_type(stack[0], BodyType::kStatic).value();
  const Vec3 stopped = world[stack[0]].position;
  world.run(1);
  EXPECT_EQ(world[stack[0]].position, stopped);
  EXPECT_EQ(world[stack[0]].mass, 0);
  EXPECT_TRUE(near(world[stack[1]].position, stopped + kY, 0.01f));

  world.set_type(stack[0], BodyType::kDynamic).value();
  world.run(1);
  EXPECT_TRUE(near(world.momentum(), -20 * kG * kY, 0.1f));
}

TEST(Edits, NewFrictionReachesAContactThatExists) {
  TestWorld world({2, -kG, 0});
  const BodyId ground = world.add_ground();
  const BodyId body = add_stack(world, 1)[0];
  world.run(1);
  world.edit(ground, [](BodyDef& def) { def.friction = 0; });
  world.run(1);
  EXPECT_TRUE(near(world[body].linear_velocity, 2 * kX, 0.01f));
}

}  // namespace
}  // namespace skerry::internal
