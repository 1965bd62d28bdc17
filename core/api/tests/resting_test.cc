// Bodies at rest on each other: loads, scales, filters and edits.

#include "core/testing/lab.h"

namespace skerry::internal {
namespace {

// Of cubes that weigh 10 kg.
std::vector<BodyId> add_stack(Lab& lab, int count, float size = 1) {
  std::vector<BodyId> stack(count);
  for (int i = 0; i < count; ++i) {
    stack[i] = lab.add({.shape = box(splat(size / 2)),
                        .position = size * (static_cast<float>(i) + 0.5f) * kY,
                        .mass = 10});
  }
  return stack;
}

TEST(Resting, EveryShapePressesWithItsWeight) {
  for (const Shape& shape : {ball(), box(), Shape::capsule(0.5f, 0.5f).value(),
                             Shape::cylinder(0.5f, 0.5f).value(), shifted(box(), 3 * kX)}) {
    Lab lab;
    lab.add_ground();
    const BodyId body =
        lab.add({.shape = shape, .position = 0.6f * kY, .rotation = turn(kX, kPi / 2), .mass = 7});
    lab.run(2);
    EXPECT_TRUE(near(lab.contact_force(body), 7 * kG * kY, 0.07f * kG));
    EXPECT_NEAR(lab[body].center_of_mass.y, 0.5f, 0.005f);
  }
}

TEST(Resting, AStackPressesWithItsWeightAtAnyNumberOfSubsteps) {
  for (const int substeps : {1, 2, 3, 4, 8, 64}) {
    SCOPED_TRACE(substeps);
    Lab lab(-kG * kY, substeps);
    const BodyId ground = lab.add_ground();
    const std::vector<BodyId> stack = add_stack(lab, 4);
    lab.run(5);
    EXPECT_TRUE(near(lab.contact_force(ground), -40 * kG * kY, 0.4f * kG));
    for (const BodyId body : stack) {
      EXPECT_TRUE(near(lab.contact_force(body), 10 * kG * kY, 0.1f * kG));
    }
    // The contacts' stiffness goes with the square of the substeps.
    const float sag = max(0.01f * square(4 / static_cast<float>(substeps)), 0.005f);
    EXPECT_TRUE(near(lab[stack.back()].position, 3.5f * kY, sag));
  }
}

TEST(Resting, AStackIsStillUnderAVaryingTimeStep) {
  Lab lab;
  const BodyId ground = lab.add_ground();
  const BodyId top = add_stack(lab, 5).back();
  lab.run(3);
  const Vec3 settled = lab[top].position;
  for (int i = 0; i < 300; ++i) {
    const float step = std::array{kStep, 1.0f / 144, 1e-3f, 1.0f / 90, 1e-5f}[i * i % 7 % 5];
    lab.step(step).value();
    ASSERT_TRUE(near(lab[top].position, settled, 1e-3f)) << i;
    ASSERT_NEAR(lab.contact_force(ground, step).y, -50 * kG, 0.5f * kG) << i;
  }
}

TEST(Resting, VeryShortStepsBetweenNormalOnesMakeNoEnergy) {
  for (const float brief : {1e-3f, 1e-4f, 1e-6f}) {
    Lab lab;
    lab.add_ground();
    BodyId previous;
    for (const float i : {0.0f, 1.0f, 2.0f, 3.0f, 4.0f, 5.0f}) {
      lab.add({.shape = box(), .position = {0, 0.6f + 1.2f * i, 5}});
      const BodyId link = lab.add({.shape = box({0.4f, 0.1f, 0.1f}), .position = {i + 0.5f, 9, 0}});
      lab.join({.type = JointType::kBall, .a = previous, .b = link, .anchor = {i, 9, 0}});
      previous = link;
    }
    const auto energy = [&] {
      float sum = lab.kinetic_energy();
      for (const BodyId id : lab.bodies()) sum += lab[id].mass * kG * lab[id].position.y;
      return sum;
    };
    const float first = energy();
    for (int i = 0; i < 400; ++i) {
      lab.step(i % 2 == 0 ? kStep : brief).value();
      ASSERT_LT(energy(), 1.001f * first) << brief << " at step " << i;
    }
    EXPECT_EQ(lab.bodies().size(), 13);
  }
}

TEST(Resting, AStackSurvivesLongFrames) {
  Lab lab;
  lab.add_ground();
  const BodyId top = add_stack(lab, 3).back();
  for (int i = 1; i <= 300; ++i) lab.step(i % 20 == 10 ? 0.1f : kStep).value();
  lab.run(1);
  EXPECT_TRUE(near(lab[top].position, 2.5f * kY, 0.02f));
}

TEST(Resting, TwoSupportsShareABeamByTheLeverRule) {
  for (const float span : {2.0f, 50.0f}) {
    Lab lab;
    const Shape support = box({0.005f * span, 0.5f, 1});
    const auto add_support = [&](float x) {
      return lab.add({.shape = support, .type = BodyType::kStatic, .position = {x, -0.5f, 0}});
    };
    const BodyId close = add_support(-0.15f * span);
    const BodyId distant = add_support(0.45f * span);
    const BodyId beam =
        lab.add({.shape = box({span / 2, 0.25f, 0.25f}), .position = 0.25f * kY, .mass = 100});
    lab.run(3);
    EXPECT_NEAR(lab.contact_force(close).y, -75 * kG, kG) << span;
    EXPECT_NEAR(lab.contact_force(distant).y, -25 * kG, kG) << span;
    EXPECT_TRUE(near(lab[beam].position, 0.25f * kY, 0.005f)) << span;
  }
}

TEST(Resting, AnOverlapIsUndoneWithoutALaunch) {
  Lab lab;
  lab.add_ground();
  const BodyId body = lab.add({.shape = box(), .position = 0.1f * kY});
  lab.run(2, [&] { ASSERT_LT(lab[body].position.y, 0.505f); });
  EXPECT_NEAR(lab[body].position.y, 0.5f, 0.005f);
}

TEST(Scale, DiceAndBeamsFallFlatAndSleep) {
  for (const Vec3 size : {splat(0.008f), Vec3{25, 0.25f, 0.25f}}) {
    SCOPED_TRACE(size.x);
    Lab lab;
    lab.set_settings({}).value();
    lab.add_ground();
    const BodyId body = lab.add({.shape = box(size),
                                 .position = (0.2f + 0.2f * size.x) * kY,
                                 .rotation = turn(kZ, 0.1f) * turn(kX, 0.5f),
                                 .angular_velocity = 0.1f / size.x * kY});
    lab.run(8);
    EXPECT_TRUE(lab[body].asleep);
    EXPECT_NEAR(lab[body].position.y, size.y, min(0.1f * size.y, 0.005f));
    EXPECT_NEAR(largest(abs(unrotate(lab[body].rotation, kY))), 1, 1e-3f);
  }
}

// A unit that is a power of two changes no rounding, so any length that is not scaled shows.
TEST(Scale, AnotherLengthUnitGivesTheSameMotion) {
  const auto play = [](float unit) {
    Lab lab;
    lab.set_settings({.length_unit = unit}).value();
    lab.add(
        {.shape = box(unit * Vec3{9, 1, 9}), .type = BodyType::kStatic, .position = -unit * kY});
    const BodyId brick = lab.add({.shape = box(unit * Vec3{0.5f, 0.2f, 0.3f}),
                                  .position = unit * kY,
                                  .rotation = turn({1, 2, 3}, 1)});
    const BodyId bouncer =
        lab.add({.shape = ball(unit / 4), .position = unit * Vec3{3, 2, 0}, .restitution = 0.5f});
    std::vector<Vec3> path;
    lab.run(4, [&] {
      for (const BodyId body : {brick, bouncer}) {
        path.push_back(lab[body].position / unit);
        path.push_back({lab[body].mass, lab[body].sleep_timer, lab[body].asleep ? 1.0f : 0});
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
    Lab lab;
    const BodyId ground = lab.add_ground();
    const BodyId body = add_stack(lab, 1)[0];
    lab.run(0.1f);
    lab.edit(ground, [&](BodyDef& def) { def.filter = test.ground; });
    lab.edit(body, [&](BodyDef& def) { def.filter = test.body; });
    lab.run(0.5f);
    EXPECT_EQ(lab[body].position.y > 0.49f, test.collide) << test.ground.layers;
  }
}

TEST(Edits, ANewShapeSettlesAtItsOwnHeight) {
  Lab lab;
  lab.add_ground();
  const BodyId body = add_stack(lab, 1)[0];
  for (const auto& [shape, height] : {std::pair{ball(0.25f), 0.25f},
                                      {box({1, 0.4f, 1}), 0.4f},
                                      {shifted(box(), -0.2f * kY), 0.7f}}) {
    const Vec3 before = lab[body].position;
    lab.set_shape(body, shape).value();
    EXPECT_EQ(lab[body].position, before);
    lab.run(2);
    EXPECT_NEAR(lab[body].position.y, height, 0.005f);
  }
}

TEST(Edits, ANewMassChangesTheLoadWithoutAJump) {
  Lab lab;
  const BodyId ground = lab.add_ground();
  const std::vector<BodyId> stack = add_stack(lab, 2);
  for (const float mass : {100.0f, 0.01f, 10.0f}) {
    lab.edit(stack[1], [&](BodyDef& def) { def.mass = mass; });
    lab.run(2, [&] { ASSERT_NEAR(lab[stack[1]].position.y, 1.5f, 0.02f) << mass; });
    EXPECT_NEAR(lab.contact_force(ground).y / ((10 + mass) * kG), -1, 0.01f);
  }
}

TEST(Edits, ANewTypeTakesEffectAtOnce) {
  Lab lab;
  const std::vector<BodyId> stack = add_stack(lab, 2);
  lab.run(0.5f);
  lab.set_type(stack[0], BodyType::kKinematic).value();
  const float speed = lab[stack[0]].linear_velocity.y;
  EXPECT_NEAR(speed, -kG / 2, 1e-3f);
  lab.run(0.5f);
  EXPECT_NEAR(lab[stack[1]].linear_velocity.y, speed, 0.01f);

  lab.set_type(stack[0], BodyType::kStatic).value();
  const Vec3 stopped = lab[stack[0]].position;
  lab.run(1);
  EXPECT_EQ(lab[stack[0]].position, stopped);
  EXPECT_EQ(lab[stack[0]].mass, 0);
  EXPECT_TRUE(near(lab[stack[1]].position, stopped + kY, 0.01f));

  lab.set_type(stack[0], BodyType::kDynamic).value();
  lab.run(1);
  EXPECT_TRUE(near(lab.momentum(), -20 * kG * kY, 0.1f));
}

TEST(Edits, NewFrictionReachesAContactThatExists) {
  Lab lab({2, -kG, 0});
  const BodyId ground = lab.add_ground();
  const BodyId body = add_stack(lab, 1)[0];
  lab.run(1);
  lab.edit(ground, [](BodyDef& def) { def.friction = 0; });
  lab.run(1);
  EXPECT_TRUE(near(lab[body].linear_velocity, 2 * kX, 0.01f));
}

}  // namespace
}  // namespace skerry::internal
