// An example of each rule of sleeping and waking in docs/islands-and-sleep.md.

#include <gtest/gtest.h>

#include <array>
#include <utility>

#include "core/testing/yard.h"

namespace skerry::internal {
namespace {

// Floats clear of the floor, so that its speeds stay as they are given.
BodyDef adrift(Vec3 linear, Vec3 angular = {}, SleepRule rule = {}) {
  return {.position = {0, 50, 0},
          .linear_velocity = linear,
          .angular_velocity = angular,
          .gravity_scale = 0,
          .sleep_when = rule};
}

int steps_to_sleep(const BodyDef& def, SleepRule world_rule = {}) {
  Yard yard;
  yard.world.set_settings({.sleep_when = world_rule}).value();
  return yard.step_until_asleep(yard.add(def));
}

// Times are counted in whole steps, and a sum of floats may fall just short.
TEST(Sleeping, ThresholdsAreSeparateAndEachBodyCanOverrideThem) {
  EXPECT_NEAR(steps_to_sleep(adrift({0.04f, 0, 0})), 30, 1);
  EXPECT_EQ(steps_to_sleep(adrift({0.06f, 0, 0})), -1);
  const SleepRule world{.linear = 1, .angular = 2, .time = 0.2f};
  EXPECT_NEAR(steps_to_sleep(adrift({0.9f, 0, 0}, {0, 1.9f, 0}), world), 12, 1);
  EXPECT_EQ(steps_to_sleep(adrift({1.1f, 0, 0}), world), -1);
  EXPECT_EQ(steps_to_sleep(adrift({}, {0, 2.1f, 0}), world), -1);
  EXPECT_NEAR(steps_to_sleep(adrift({1.1f, 0, 0}, {}, {.linear = 2}), world), 12, 1);
  EXPECT_NEAR(steps_to_sleep(adrift({}, {0, 2.1f, 0}, {.angular = 3}), world), 12, 1);
  EXPECT_NEAR(steps_to_sleep(adrift({}, {}, {.time = 1}), world), 60, 1);
}

TEST(Sleeping, TheTimerCanBeReadAndResetsAboveAThreshold) {
  Yard yard;
  BodyDef def = adrift({}, {}, {.linear = 1, .time = 5});
  def.gravity_scale = 0.1f;  // It passes 1 m/s after 1.02 s.
  const BodyId body = yard.add(def);
  yard.step(60);
  EXPECT_NEAR(yard.state(body).sleep_timer, 1, 1e-4f);
  yard.step(3);
  EXPECT_EQ(yard.state(body).sleep_timer, 0);
}

TEST(Sleeping, TheDefaultsSuitADieAndABeam) {
  const auto spinning = [](Vec3 half_extents, float spin) {
    BodyDef def = adrift({}, {0, spin, 0});
    def.shape = Shape::box(half_extents).value();
    return steps_to_sleep(def);
  };
  EXPECT_EQ(spinning({25, 0.2f, 0.2f}, 0.01f), -1);  // Its ends move at 0.25 m/s.
  EXPECT_GT(spinning({25, 0.2f, 0.2f}, 0.001f), 0);
  EXPECT_EQ(spinning({0.008f, 0.008f, 0.008f}, 1), -1);  // Its corners barely move, but it shows.
  for (const Vec3 half_extents : {Vec3{0.008f, 0.008f, 0.008f}, Vec3{25, 0.2f, 0.2f}}) {
    EXPECT_GT(steps_to_sleep({.shape = Shape::box(half_extents).value(), .position = {0, 0.3f, 0}}),
              0);
  }
}

TEST(Sleeping, ANegativeWorldThresholdDisablesItEverywhere) {
  const BodyDef eager = adrift({}, {}, {.linear = 1, .angular = 1});
  EXPECT_EQ(steps_to_sleep(eager, {.linear = -1}), -1);
  EXPECT_EQ(steps_to_sleep(eager, {.angular = -1}), -1);
  Sleepers yard;
  yard.world.set_settings({.sleep_when = {.linear = -1}}).value();
  EXPECT_EQ(yard.world.statistics().awake_bodies, 3);
}

TEST(Sleeping, OneBodyThatCannotSleepKeepsJustItsIslandAwake) {
  Sleepers yard;
  yard.edit(yard.top, [](BodyDef& def) { def.can_sleep = false; });
  EXPECT_EQ(yard.step_until_asleep(yard.bottom), -1);
  EXPECT_TRUE(yard.asleep(yard.apart));
}

TEST(Sleeping, AWorldInCentimetresBehavesLikeOneInMetres) {
  const auto drop = [](float unit) {
    Yard yard;
    yard.world.remove_body(yard.floor).value();
    yard.world.set_settings({.length_unit = unit}).value();
    yard.cube = Shape::box({unit / 2, unit / 2, unit / 2}).value();
    yard.add({.type = BodyType::kStatic});
    const BodyId body = yard.add({.position = {0, 2 * unit, 0}});
    const int steps = yard.step_until_asleep(body);
    return std::pair(steps, yard.state(body).position.y / unit);
  };
  const auto [steps, height] = drop(1);
  EXPECT_GT(steps, 30);
  EXPECT_NEAR(drop(100).first, steps, 1);
  EXPECT_NEAR(drop(100).second, height, 1e-4f);
}

TEST(Sleeping, ForcedSleepTakesTheWholeComponentAndStopsIt) {
  Yard yard;
  const BodyId bottom = yard.add({.position = {0, 0.5f, 0}});
  const BodyId top = yard.add({.position = {0, 1.5f, 0}, .linear_velocity = {1, 0, 0}});
  const BodyId apart = yard.add({.position = {5, 0.5f, 0}});
  yard.world.sleep(bottom).value();
  yard.step();
  EXPECT_EQ(list(yard.world.events().slept), (std::vector{bottom, top}));
  EXPECT_TRUE(yard.state(top).linear_velocity == Vec3{});
  EXPECT_FALSE(yard.asleep(apart));
}

TEST(Sleeping, ABodyCreatedAsleepJoinsTheSleepersAndWakesNothing) {
  Sleepers yard;
  const BodyId added = yard.add({.position = {0, 2.5f, 0}, .asleep = true});
  yard.step();
  EXPECT_EQ(yard.world.statistics().awake_bodies, 0);
  EXPECT_EQ(yard.state(added).island, yard.state(yard.bottom).island);
}

TEST(Sleeping, BatchCallsTakeEveryBodyOrNone) {
  Sleepers yard;
  EXPECT_FALSE(yard.world.wake(std::array{yard.top, BodyId{}}).ok());
  EXPECT_EQ(yard.world.statistics().awake_bodies, 0);
  yard.world.wake(std::array{yard.top, yard.apart}).value();
  EXPECT_EQ(yard.world.statistics().awake_bodies, 3);
  yard.world.sleep(std::array{yard.bottom, yard.apart}).value();
  EXPECT_EQ(yard.world.statistics().awake_bodies, 0);
}

TEST(Sleeping, AWokenStackDoesNotSag) {
  Sleepers yard;
  const float height = yard.state(yard.top).position.y;
  yard.world.wake(yard.top).value();
  for (int i = 0; i < 20; ++i) {
    yard.step();
    EXPECT_NEAR(yard.state(yard.top).position.y, height, 1e-5f);
  }
}

TEST(Sleeping, AMotorWithWorkToDoKeepsItsIslandAwake) {
  Yard yard;
  const BodyId wheel = yard.add(adrift({}));
  const JointId hinge = yard.world
                            .add_joint({.type = JointType::kHinge,
                                        .b = wheel,
                                        .anchor = {0, 50, 0},
                                        .tuning = {.motor = Motor{0.001f, 1e4f}}})
                            .value();
  EXPECT_EQ(yard.step_until_asleep(wheel), -1);
  yard.world.tune_joint(hinge, {.motor = Motor{0, 1e4f}}).value();
  EXPECT_GT(yard.step_until_asleep(wheel), 0);
}

TEST(Waking, AnAwakeBodyWakesTheWholeIslandInTheStepThatItStrikes) {
  Sleepers yard;
  const BodyId striker =
      yard.add({.position = {-3, 1.6f, 0}, .linear_velocity = {5, 0, 0}, .gravity_scale = 0});
  for (int i = 0; i < 60 && yard.state(striker).linear_velocity.x == 5; ++i) yard.step();
  // Equal masses that do not bounce share the momentum, less what friction takes.
  EXPECT_GT(yard.state(yard.top).linear_velocity.x, 1.5f);
  EXPECT_FALSE(yard.asleep(yard.bottom));
  EXPECT_TRUE(yard.asleep(yard.apart));
}

TEST(Waking, ASlowKinematicBodyPushesASleeper) {
  Sleepers yard;
  yard.add({.type = BodyType::kKinematic,
            .position = {-1.05f, 0.5f, 0},
            .linear_velocity = {0.01f, 0, 0}});
  yard.step(600);
  EXPECT_NEAR(yard.state(yard.bottom).position.x, 0.05f, 0.005f);
  EXPECT_TRUE(yard.asleep(yard.apart));
}

TEST(Waking, ASlowPlatformCarriesItsLoad) {
  Sleepers yard;
  yard.world.set_type(yard.plinth, BodyType::kKinematic).value();
  ASSERT_GT(yard.step_until_asleep(yard.apart), 0);
  yard.world.set_velocity(yard.plinth, {0, -0.01f, 0}, {}).value();
  yard.step(300);
  EXPECT_NEAR(yard.state(yard.apart).position.y, 0.45f, 0.002f);
}

TEST(Waking, NewGravityWakesWhateverFeelsIt) {
  Sleepers yard;
  const BodyId weightless = yard.add({.position = {0, 50, 0}, .gravity_scale = 0, .asleep = true});
  yard.world.set_gravity({0, 1, 0}).value();
  EXPECT_EQ(yard.world.statistics().awake_bodies, 3);
  EXPECT_TRUE(yard.asleep(weightless));
}

struct Disturbance {
  const char* name;
  void (*apply)(Sleepers& yard);
};

void expect_each_wakes_just_the_stack(std::initializer_list<Disturbance> disturbances) {
  for (const auto& [name, apply] : disturbances) {
    Sleepers yard;
    ASSERT_EQ(yard.world.statistics().awake_bodies, 0);
    apply(yard);
    yard.step();
    EXPECT_TRUE(!yard.asleep(yard.bottom) && !yard.asleep(yard.top) && yard.asleep(yard.apart))
        << name;
  }
}

TEST(Waking, AChangeToABodyWakesJustItsIsland) {
  expect_each_wakes_just_the_stack({
      {"pose", [](Sleepers& y) { y.world.set_pose(y.top, {{9, 9, 9}}).value(); }},
      {"velocity", [](Sleepers& y) { y.world.set_velocity(y.top, {1e-4f, 0, 0}, {}).value(); }},
      {"force", [](Sleepers& y) { y.world.apply_force(y.top, {1, 0, 0}).value(); }},
      {"torque", [](Sleepers& y) { y.world.apply_torque(y.top, {1, 0, 0}).value(); }},
      {"impulse", [](Sleepers& y) { y.world.apply_impulse(y.top, {1, 0, 0}).value(); }},
      {"spin", [](Sleepers& y) { y.world.apply_angular_impulse(y.top, {1, 0, 0}).value(); }},
      {"shape", [](Sleepers& y) { y.world.set_shape(y.top, Shape::sphere(0.4f).value()).value(); }},
      {"mass", [](Sleepers& y) { y.edit(y.top, [](BodyDef& def) { def.mass = 5; }); }},
      {"friction", [](Sleepers& y) { y.edit(y.top, [](BodyDef& def) { def.friction = 0; }); }},
      {"bounce", [](Sleepers& y) { y.edit(y.top, [](BodyDef& def) { def.restitution = 1; }); }},
      {"filter", [](Sleepers& y) { y.edit(y.top, [](BodyDef& def) { def.filter.mask = 0; }); }},
      {"type",
       [](Sleepers& y) {
         y.world.set_type(y.top, BodyType::kStatic).value();
         y.world.set_type(y.top, BodyType::kDynamic).value();
       }},
  });
}

TEST(Waking, AChangeToWhatItTouchesWakesJustItsIsland) {
  expect_each_wakes_just_the_stack({
      {"add a body", [](Sleepers& y) { y.add({.position = {1, 0.5f, 0}}); }},
      {"add a wall",
       [](Sleepers& y) { y.add({.type = BodyType::kStatic, .position = {1, 0.5f, 0}}); }},
      {"remove the floor", [](Sleepers& y) { y.world.remove_body(y.floor).value(); }},
      {"lower the floor", [](Sleepers& y) { y.world.set_pose(y.floor, {{0, -5, 0}}).value(); }},
      {"reshape the floor", [](Sleepers& y) { y.world.set_shape(y.floor, y.cube).value(); }},
      {"oil the floor",
       [](Sleepers& y) { y.edit(y.floor, [](BodyDef& def) { def.friction = 0; }); }},
      {"move a wall in",
       [](Sleepers& y) {
         const BodyId wall = y.add({.type = BodyType::kStatic, .position = {9, 0.5f, 0}});
         y.step();
         y.world.set_pose(wall, {{1, 0.5f, 0}}).value();
       }},
  });
}

JointId pin_and_settle(Sleepers& yard) {
  const JointId joint = yard.world.add_joint({.b = yard.top, .anchor = {0, 2, 0}}).value();
  EXPECT_GT(yard.step_until_asleep(yard.top), 0);
  return joint;
}

TEST(Waking, AChangeOfJointsWakesJustItsIsland) {
  expect_each_wakes_just_the_stack({
      {"add", [](Sleepers& y) { y.world.add_joint({.b = y.top}).value(); }},
      {"remove", [](Sleepers& y) { y.world.remove_joint(pin_and_settle(y)).value(); }},
      {"tune",
       [](Sleepers& y) { y.world.tune_joint(pin_and_settle(y), {.break_force = 1e9f}).value(); }},
  });
}

TEST(Waking, AnEditThatChangesNothingWakesNothing) {
  Sleepers yard;
  World& world = yard.world;
  const JointId joint = pin_and_settle(yard);
  for (const BodyId body : {yard.top, yard.floor}) {
    const BodyDef def = world.body_def(body).value();
    world.set_body_def(body, def).value();
    world.set_pose(body, {def.position, def.rotation}).value();
    world.set_velocity(body, {}, {}).value();
    world.set_shape(body, def.shape).value();
    world.set_type(body, def.type).value();
    world.apply_force(body, {}).value();
    world.apply_impulse(body, {}).value();
    yard.edit(body, [](BodyDef& changed) { changed.user_data = 7; });
  }
  world.tune_joint(joint, {}).value();
  world.set_gravity({0, -9.81f, 0}).value();
  yard.add({.type = BodyType::kStatic, .position = {1.2f, 0.5f, 0}});
  yard.step();
  EXPECT_EQ(world.statistics().awake_bodies, 0);
}

}  // namespace
}  // namespace skerry::internal
