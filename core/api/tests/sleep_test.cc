// An example of each rule of sleeping and waking in docs/islands-and-sleep.md.

#include <gtest/gtest.h>

#include <array>
#include <utility>

#include "core/testing/test_world.h"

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
  FloorWorld world;
  world.set_settings({.sleep_when = world_rule}).value();
  return world.run_until_asleep(world.add(def));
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
  FloorWorld world;
  BodyDef def = adrift({}, {}, {.linear = 1, .time = 5});
  def.gravity_scale = 0.1f;  // It passes 1 m/s after 1.02 s.
  const BodyId body = world.add(def);
  world.run_steps(60);
  EXPECT_NEAR(world[body].sleep_timer, 1, 1e-4f);
  world.run_steps(3);
  EXPECT_EQ(world[body].sleep_timer, 0);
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
  SleepingWorld world;
  world.set_settings({.sleep_when = {.linear = -1}}).value();
  EXPECT_EQ(world.statistics().awake_bodies, 3);
}

TEST(Sleeping, OneBodyThatCannotSleepKeepsJustItsIslandAwake) {
  SleepingWorld world;
  world.edit(world.top, [](BodyDef& def) { def.can_sleep = false; });
  EXPECT_EQ(world.run_until_asleep(world.bottom), -1);
  EXPECT_TRUE(world.asleep(world.apart));
}

TEST(Sleeping, AWorldInCentimetresBehavesLikeOneInMetres) {
  const auto drop = [](float unit) {
    FloorWorld world;
    world.remove_body(world.floor).value();
    world.set_settings({.length_unit = unit}).value();
    const Shape cube = box(splat(unit / 2));
    world.add({.shape = cube, .type = BodyType::kStatic});
    const BodyId body = world.add({.shape = cube, .position = {0, 2 * unit, 0}});
    const int steps = world.run_until_asleep(body);
    return std::pair(steps, world[body].position.y / unit);
  };
  const auto [steps, height] = drop(1);
  EXPECT_GT(steps, 30);
  EXPECT_NEAR(drop(100).first, steps, 1);
  EXPECT_NEAR(drop(100).second, height, 1e-4f);
}

TEST(Sleeping, ForcedSleepTakesTheWholeComponentAndStopsIt) {
  FloorWorld world;
  const BodyId bottom = world.add({.position = {0, 0.5f, 0}});
  const BodyId top = world.add({.position = {0, 1.5f, 0}, .linear_velocity = {1, 0, 0}});
  const BodyId apart = world.add({.position = {5, 0.5f, 0}});
  world.sleep(bottom).value();
  world.run_steps();
  EXPECT_EQ(list(world.events().slept), (std::vector{bottom, top}));
  EXPECT_TRUE(world[top].linear_velocity == Vec3{});
  EXPECT_FALSE(world.asleep(apart));
}

TEST(Sleeping, ABodyCreatedAsleepJoinsTheSleepersAndWakesNothing) {
  SleepingWorld world;
  const BodyId added = world.add({.position = {0, 2.5f, 0}, .asleep = true});
  world.run_steps();
  EXPECT_EQ(world.statistics().awake_bodies, 0);
  EXPECT_EQ(world[added].island, world[world.bottom].island);
}

TEST(Sleeping, BatchCallsTakeEveryBodyOrNone) {
  SleepingWorld world;
  EXPECT_FALSE(world.wake(std::array{world.top, BodyId{}}).ok());
  EXPECT_EQ(world.statistics().awake_bodies, 0);
  world.wake(std::array{world.top, world.apart}).value();
  EXPECT_EQ(world.statistics().awake_bodies, 3);
  world.sleep(std::array{world.bottom, world.apart}).value();
  EXPECT_EQ(world.statistics().awake_bodies, 0);
}

TEST(Sleeping, AWokenStackDoesNotSag) {
  SleepingWorld world;
  const float height = world[world.top].position.y;
  world.wake(world.top).value();
  for (int i = 0; i < 20; ++i) {
    world.run_steps();
    EXPECT_NEAR(world[world.top].position.y, height, 1e-5f);
  }
}

TEST(Sleeping, AMotorWithWorkToDoKeepsItsIslandAwake) {
  FloorWorld world;
  const BodyId wheel = world.add(adrift({}));
  const JointId hinge = world
                            .add_joint({.type = JointType::kHinge,
                                        .b = wheel,
                                        .anchor = {0, 50, 0},
                                        .tuning = {.motor = Motor{0.001f, 1e4f}}})
                            .value();
  EXPECT_EQ(world.run_until_asleep(wheel), -1);
  world.tune_joint(hinge, {.motor = Motor{0, 1e4f}}).value();
  EXPECT_GT(world.run_until_asleep(wheel), 0);
}

TEST(Waking, AnAwakeBodyWakesTheWholeIslandInTheStepThatItStrikes) {
  SleepingWorld world;
  const BodyId striker =
      world.add({.position = {-3, 1.6f, 0}, .linear_velocity = {5, 0, 0}, .gravity_scale = 0});
  for (int i = 0; i < 60 && world[striker].linear_velocity.x == 5; ++i) world.run_steps();
  // Equal masses that do not bounce share the momentum, less what friction takes.
  EXPECT_GT(world[world.top].linear_velocity.x, 1.5f);
  EXPECT_FALSE(world.asleep(world.bottom));
  EXPECT_TRUE(world.asleep(world.apart));
}

TEST(Waking, ASlowKinematicBodyPushesASleeper) {
  SleepingWorld world;
  world.add({.type = BodyType::kKinematic,
             .position = {-1.05f, 0.5f, 0},
             .linear_velocity = {0.01f, 0, 0}});
  world.run_steps(600);
  EXPECT_NEAR(world[world.bottom].position.x, 0.05f, 0.005f);
  EXPECT_TRUE(world.asleep(world.apart));
}

TEST(Waking, ASlowPlatformCarriesItsLoad) {
  SleepingWorld world;
  world.set_type(world.plinth, BodyType::kKinematic).value();
  ASSERT_GT(world.run_until_asleep(world.apart), 0);
  world.set_velocity(world.plinth, {0, -0.01f, 0}, {}).value();
  world.run_steps(300);
  EXPECT_NEAR(world[world.apart].position.y, 0.45f, 0.002f);
}

TEST(Waking, NewGravityWakesWhateverFeelsIt) {
  SleepingWorld world;
  const BodyId weightless = world.add({.position = {0, 50, 0}, .gravity_scale = 0, .asleep = true});
  world.set_gravity({0, 1, 0}).value();
  EXPECT_EQ(world.statistics().awake_bodies, 3);
  EXPECT_TRUE(world.asleep(weightless));
}

struct Disturbance {
  const char* name;
  void (*apply)(SleepingWorld& world);
};

void expect_each_wakes_just_the_stack(std::initializer_list<Disturbance> disturbances) {
  for (const auto& [name, apply] : disturbances) {
    SleepingWorld world;
    ASSERT_EQ(world.statistics().awake_bodies, 0);
    apply(world);
    world.run_steps();
    EXPECT_TRUE(!world.asleep(world.bottom) && !world.asleep(world.top) &&
                world.asleep(world.apart))
        << name;
  }
}

TEST(Waking, AChangeToABodyWakesJustItsIsland) {
  expect_each_wakes_just_the_stack({
      {"pose", [](SleepingWorld& w) { w.set_pose(w.top, {{9, 9, 9}}).value(); }},
      {"velocity", [](SleepingWorld& w) { w.set_velocity(w.top, {1e-4f, 0, 0}, {}).value(); }},
      {"force", [](SleepingWorld& w) { w.apply_force(w.top, {1, 0, 0}).value(); }},
      {"torque", [](SleepingWorld& w) { w.apply_torque(w.top, {1, 0, 0}).value(); }},
      {"impulse", [](SleepingWorld& w) { w.apply_impulse(w.top, {1, 0, 0}).value(); }},
      {"spin", [](SleepingWorld& w) { w.apply_angular_impulse(w.top, {1, 0, 0}).value(); }},
      {"shape", [](SleepingWorld& w) { w.set_shape(w.top, Shape::sphere(0.4f).value()).value(); }},
      {"mass", [](SleepingWorld& w) { w.edit(w.top, [](BodyDef& def) { def.mass = 5; }); }},
      {"friction", [](SleepingWorld& w) { w.edit(w.top, [](BodyDef& def) { def.friction = 0; }); }},
      {"restitution",
       [](SleepingWorld& w) { w.edit(w.top, [](BodyDef& def) { def.restitution = 1; }); }},
      {"filter",
       [](SleepingWorld& w) { w.edit(w.top, [](BodyDef& def) { def.filter.mask = 0; }); }},
      {"type",
       [](SleepingWorld& w) {
         w.set_type(w.top, BodyType::kStatic).value();
         w.set_type(w.top, BodyType::kDynamic).value();
       }},
  });
}

TEST(Waking, AChangeToWhatItTouchesWakesJustItsIsland) {
  expect_each_wakes_just_the_stack({
      {"add a body", [](SleepingWorld& w) { w.add({.position = {1, 0.5f, 0}}); }},
      {"add a wall",
       [](SleepingWorld& w) { w.add({.type = BodyType::kStatic, .position = {1, 0.5f, 0}}); }},
      {"remove the floor", [](SleepingWorld& w) { w.remove_body(w.floor).value(); }},
      {"lower the floor", [](SleepingWorld& w) { w.set_pose(w.floor, {{0, -5, 0}}).value(); }},
      {"reshape the floor", [](SleepingWorld& w) { w.set_shape(w.floor, box()).value(); }},
      {"oil the floor",
       [](SleepingWorld& w) { w.edit(w.floor, [](BodyDef& def) { def.friction = 0; }); }},
      {"move a wall in",
       [](SleepingWorld& w) {
         const BodyId wall = w.add({.type = BodyType::kStatic, .position = {9, 0.5f, 0}});
         w.run_steps();
         w.set_pose(wall, {{1, 0.5f, 0}}).value();
       }},
  });
}

JointId pin_and_settle(SleepingWorld& world) {
  const JointId joint = world.add_joint({.b = world.top, .anchor = {0, 2, 0}}).value();
  EXPECT_GT(world.run_until_asleep(world.top), 0);
  return joint;
}

TEST(Waking, AChangeOfJointsWakesJustItsIsland) {
  expect_each_wakes_just_the_stack({
      {"add", [](SleepingWorld& w) { w.add_joint({.b = w.top}).value(); }},
      {"remove", [](SleepingWorld& w) { w.remove_joint(pin_and_settle(w)).value(); }},
      {"tune",
       [](SleepingWorld& w) { w.tune_joint(pin_and_settle(w), {.break_force = 1e9f}).value(); }},
  });
}

TEST(Waking, AnEditThatChangesNothingWakesNothing) {
  SleepingWorld world;
  const JointId joint = pin_and_settle(world);
  for (const BodyId body : {world.top, world.floor}) {
    const BodyDef def = world.body_def(body).value();
    world.set_body_def(body, def).value();
    world.set_pose(body, {def.position, def.rotation}).value();
    world.set_velocity(body, {}, {}).value();
    world.set_shape(body, def.shape).value();
    world.set_type(body, def.type).value();
    world.apply_force(body, {}).value();
    world.apply_impulse(body, {}).value();
    world.edit(body, [](BodyDef& changed) { changed.user_data = 7; });
  }
  world.tune_joint(joint, {}).value();
  world.set_gravity({0, -9.81f, 0}).value();
  world.add({.type = BodyType::kStatic, .position = {1.2f, 0.5f, 0}});
  world.run_steps();
  EXPECT_EQ(world.statistics().awake_bodies, 0);
}

}  // namespace
}  // namespace skerry::internal
