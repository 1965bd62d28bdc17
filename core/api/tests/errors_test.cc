// Bad input is refused by name and changes nothing. Numbers that run away are contained.

#include <string>

#include "core/testing/test_world.h"

namespace skerry::internal {
namespace {

// Two equal worlds. One gets the bad calls, and must go on exactly as the other does.
class Refusal : public testing::Test {
 public:
  Refusal() {
    for (TestWorld* each : {&world, &twin}) {
      ground = each->add_ground();
      gone = each->add({.shape = ball()});
      broken = each->join({.b = gone});
      each->remove_body(gone).value();
      body = each->add({.shape = box(), .position = kY, .angular_velocity = kX});
      hinge = each->join({.type = JointType::kHinge, .b = body, .anchor = {1, 1, 0}, .axis = kZ});
      each->run(0.1f);
    }
  }

  void TearDown() override {
    EXPECT_TRUE(world.settings() == twin.settings());
    EXPECT_TRUE(world[hinge].tuning == twin[hinge].tuning);
    EXPECT_TRUE(world.add({.shape = ball()}) == twin.add({.shape = ball()}));
    EXPECT_TRUE(world.join({.b = ground}) == twin.join({.b = ground}));
    world.run(1);
    twin.run(1);
    EXPECT_EQ(world.state_hash(), twin.state_hash());
  }

  template <class T>
  static testing::AssertionResult names(const Result<T>& result, const std::string& field,
                                        ErrorCode code = ErrorCode::kInvalidArgument) {
    if (result.ok()) return testing::AssertionFailure() << "a bad " << field << " was accepted";
    const Error& error = result.error();
    if (error.field == field && error.code == code && !error.cause.empty()) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "expected " << field << ", not " << error.message();
  }

  TestWorld world, twin;
  BodyId ground, gone, body;
  JointId hinge, broken;
};

TEST_F(Refusal, OfBodyDefinitions) {
  const auto refuse = [&](const char* field, BodyDef def) {
    if (!def.shape && field != std::string("shape")) def.shape = ball();
    EXPECT_TRUE(names(world.add_body(def), field));
    EXPECT_TRUE(names(world.set_body_def(body, def), field));
  };
  for (const float bad : {kNaN, kInfinity, -kInfinity, 1e30f}) {
    refuse("position", {.position = {0, bad, 0}});
    refuse("rotation", {.rotation = {0, 0, 0, bad}});
    refuse("linear_velocity", {.linear_velocity = {bad, 0, 0}});
    refuse("angular_velocity", {.angular_velocity = {0, 0, bad}});
    refuse("gravity_scale", {.gravity_scale = bad});
  }
  for (const float bad : {kNaN, kInfinity, -1.0f, 1e30f}) {
    refuse("density", {.density = bad});
    refuse("mass", {.mass = bad});
    refuse("friction", {.friction = bad});
    refuse("restitution", {.restitution = bad});
    refuse("linear_damping", {.linear_damping = bad});
    refuse("angular_damping", {.angular_damping = bad});
    refuse("sleep_when.time", {.sleep_when = {.time = bad}});
  }
  refuse("sleep_when.linear", {.sleep_when = {.linear = kNaN}});
  refuse("sleep_when.angular", {.sleep_when = {.angular = kNaN}});
  refuse("density", {.density = 0});
  refuse("density", {.density = 1e-19f});
  refuse("mass", {.mass = 0});
  refuse("rotation", {.rotation = {0, 0, 0, 0}});
  refuse("linear_velocity", {.type = BodyType::kStatic, .linear_velocity = kX});
  refuse("type", {.type = static_cast<BodyType>(9)});
  refuse("shape", {});
  refuse("shape", {.shape = Shape::height_field(std::array<float, 4>{}, 2, 2, 1).value()});
  EXPECT_TRUE(
      names(world.add_body({.shape = ball(), .linear_velocity = kX, .asleep = true}), "asleep"));
}

TEST_F(Refusal, OfOneBodyInABulkCallAddsNone) {
  const std::array<BodyDef, 2> defs{{{.shape = ball()}, {.shape = ball(), .friction = -1}}};
  std::array<BodyId, 2> added{};
  EXPECT_TRUE(names(world.add_bodies(defs, added), "defs[1].friction"));
  EXPECT_TRUE(names(world.add_bodies(std::span(defs).first(1), added), "bodies"));
  std::array<BodyState, 2> states{};
  EXPECT_TRUE(
      names(world.states(std::array{body, gone}, states), "bodies[1]", ErrorCode::kStaleHandle));
}

TEST_F(Refusal, OfBodyEdits) {
  for (const Vec3 bad : {Vec3{kNaN, 0, 0}, Vec3{0, 0, -kInfinity}}) {
    EXPECT_TRUE(names(world.set_pose(body, {bad}), "position"));
    EXPECT_TRUE(names(world.set_pose(body, {kY, {bad.x, 0, bad.z, 1}}), "rotation"));
    EXPECT_TRUE(names(world.set_velocity(body, bad, kX), "linear_velocity"));
    EXPECT_TRUE(names(world.set_velocity(body, kX, bad), "angular_velocity"));
    EXPECT_TRUE(names(world.apply_force(body, bad), "force"));
    EXPECT_TRUE(names(world.apply_force(body, kX, bad), "point"));
    EXPECT_TRUE(names(world.apply_torque(body, bad), "torque"));
    EXPECT_TRUE(names(world.apply_impulse(body, bad), "impulse"));
    EXPECT_TRUE(names(world.apply_impulse(body, kX, bad), "point"));
    EXPECT_TRUE(names(world.apply_angular_impulse(body, bad), "impulse"));
  }
  EXPECT_TRUE(names(world.apply_impulse(body, 1e30f * kX), "impulse"));
  EXPECT_TRUE(names(world.apply_force(body, 1e38f * kX, 1e8f * kY), "force"));
  EXPECT_TRUE(names(world.set_velocity(ground, kX, {}), "linear_velocity"));
  EXPECT_TRUE(names(world.set_shape(body, {}), "shape"));
  EXPECT_TRUE(names(world.poses({&body, 1}, {}), "poses"));
}

TEST_F(Refusal, OfStaleHandles) {
  constexpr ErrorCode kStale = ErrorCode::kStaleHandle;
  std::vector<Contact> contacts;
  for (const BodyId bad : {gone, BodyId{}, BodyId{0, 1}, BodyId{0xffffffff, 1}}) {
    for (const Result<void>& result :
         {world.remove_body(bad), world.set_pose(bad, {}), world.set_velocity(bad, {}, {}),
          world.set_shape(bad, ball()), world.set_type(bad, BodyType::kStatic),
          world.set_body_def(bad, {.shape = ball()}), world.apply_force(bad, kX),
          world.apply_torque(bad, kX), world.apply_impulse(bad, kX),
          world.apply_angular_impulse(bad, kX), world.wake(bad), world.sleep(bad),
          world.contacts(bad, contacts)}) {
      EXPECT_TRUE(names(result, "body", kStale));
    }
    EXPECT_TRUE(names(world.body(bad), "body", kStale));
    EXPECT_TRUE(names(world.body_def(bad), "body", kStale));
    EXPECT_TRUE(names(world.sleep(std::array{body, bad}), "bodies[1]", kStale));
  }
  EXPECT_TRUE(names(world.add_joint({.a = gone, .b = body}), "a", kStale));
  EXPECT_TRUE(names(world.add_joint({.a = body, .b = gone}), "b", kStale));
  for (const JointId bad : {broken, JointId{}, JointId{77, 1}}) {
    EXPECT_TRUE(names(world.joint(bad), "joint", kStale));
    EXPECT_TRUE(names(world.remove_joint(bad), "joint", kStale));
    EXPECT_TRUE(names(world.tune_joint(bad, {}), "joint", kStale));
  }
}

TEST_F(Refusal, OfJoints) {
  const auto refuse = [&](const char* field, const JointTuning& tuning) {
    EXPECT_TRUE(names(world.tune_joint(hinge, tuning), field));
    EXPECT_TRUE(
        names(world.add_joint({.type = JointType::kHinge, .b = body, .tuning = tuning}), field));
  };
  const auto refuse_new = [&](const char* field, JointDef def) {
    def.b = body;
    EXPECT_TRUE(names(world.add_joint(def), field));
  };
  for (const float bad : {kNaN, kInfinity, -1e10f}) {
    refuse("limits.low", {.limits = Limits{bad, 1}});
    refuse("limits.high", {.limits = Limits{0, bad}});
    refuse("motor.speed", {.motor = Motor{bad, 1}});
    refuse("motor.max_force", {.motor = Motor{1, bad}});
    refuse("spring.frequency", {.spring = Spring{bad}});
    refuse("spring.damping_ratio", {.spring = Spring{1, bad}});
    refuse("spring.target", {.spring = Spring{1, 1, bad}});
    refuse("break_force", {.break_force = bad});
    refuse("break_torque", {.break_torque = bad});
    refuse_new("cone", {.type = JointType::kBall, .tuning = {.cone = bad}});
    refuse_new("cone_damping",
               {.type = JointType::kBall, .tuning = {.cone = 1, .cone_damping = bad}});
    refuse_new("anchor", {.anchor = splat(bad)});
    refuse_new("anchor_b", {.type = JointType::kDistance, .anchor_b = splat(bad)});
    refuse_new("axis", {.axis = splat(bad)});
  }
  refuse("limits", {.limits = Limits{1, -1}});
  refuse("limits.high", {.limits = Limits{0, 2e4f}});
  refuse("cone", {.cone = 1});
  refuse("cone_damping", {.cone_damping = 1});
  refuse_new("limits", {.tuning = {.limits = Limits{}}});
  refuse_new("motor", {.type = JointType::kBall, .tuning = {.motor = Motor{}}});
  refuse_new("spring", {.type = JointType::kBall, .tuning = {.spring = Spring{}}});
  refuse_new("axis", {.axis = {}});
  refuse_new("anchor_b", {.anchor_b = kX});
  refuse_new("anchor_b", {.type = JointType::kDistance});
  refuse_new("type", {.type = static_cast<JointType>(9)});
  refuse_new("b", {.a = body});
}

TEST_F(Refusal, OfSettingsAndSteps) {
  for (const float bad : {kNaN, kInfinity, 0.0f, -1.0f, 1e6f}) {
    EXPECT_TRUE(names(world.step(bad), "time_step"));
    EXPECT_TRUE(names(step_worlds(std::array<World*, 1>{&world}, bad), "time_step"));
    EXPECT_TRUE(names(World().set_settings({.length_unit = bad}), "length_unit"));
  }
  for (const int bad : {0, -1, 65}) {
    EXPECT_TRUE(names(world.set_settings({.substeps = bad}), "substeps"));
  }
  EXPECT_TRUE(names(world.set_gravity({0, kNaN, 0}), "gravity"));
  EXPECT_TRUE(names(world.set_settings({.length_unit = 100}), "length_unit"));
  EXPECT_TRUE(names(world.set_settings({.sleep_when = {.time = -1}}), "sleep_when.time"));
  EXPECT_TRUE(names(world.set_settings({.reduction = static_cast<Reduction>(9)}), "reduction"));
  EXPECT_TRUE(names(world.restore(Snapshot()), "snapshot"));
  EXPECT_TRUE(names(step_worlds(std::array<World*, 2>{&world, nullptr}, kStep), "worlds[1]"));
  EXPECT_TRUE(names(step_worlds(std::array<World*, 2>{&world, &world}, kStep), "worlds[1]"));
}

TEST(Lost, ABodyThatOverflowsIsRemovedAndItsNeighboursStay) {
  TestWorld world;
  world.add_ground();
  const BodyId below = world.add({.shape = box(), .position = 0.5f * kY, .mass = 1});
  const BodyId victim = world.add({.shape = box(), .position = 1.5f * kY, .mass = 0.01f});
  const BodyId beside = world.add({.shape = box(), .position = {2, 0.5f, 0}, .mass = 1});
  const JointId joint = world.join({.a = victim, .b = beside, .anchor = kX});
  world.run(0.5f);
  world.apply_force(victim, splat(-3e38f)).value();
  world.run(kStep);
  ASSERT_EQ(world.events().lost.size(), 1);
  EXPECT_TRUE(world.events().lost[0] == victim);
  EXPECT_FALSE(world.body(victim).ok());
  EXPECT_FALSE(world.joint(joint).ok());
  world.run(1, [&] { ASSERT_TRUE(world.events().lost.empty()); });
  EXPECT_TRUE(near(world[below].position, 0.5f * kY, 0.005f));
  EXPECT_TRUE(near(world[beside].position, {2, 0.5f, 0}, 0.005f));
}

TEST(Lost, DoesNotSpoilTheListOfBodiesThatMoved) {
  TestWorld world;
  const BodyId victim = world.add({.shape = box(), .mass = 0.01f});
  const BodyId bystander = world.add({.shape = box(), .position = 5 * kX});
  world.apply_force(victim, splat(-3e38f)).value();
  world.run(kStep);
  ASSERT_EQ(world.events().lost.size(), 1);
  ASSERT_EQ(world.events().moved.size(), 1);
  EXPECT_TRUE(world.events().moved[0] == bystander);
}

TEST(Lost, ABodyThatLeavesTheRangeOfCoordinatesIsRemoved) {
  for (const BodyType type : {BodyType::kDynamic, BodyType::kKinematic}) {
    TestWorld world(Vec3{});
    const BodyId bystander = world.add({.shape = ball(), .type = type, .linear_velocity = kY});
    world.add({.shape = ball(), .type = type, .position = 9e8f * kX, .linear_velocity = 9e8f * kX});
    std::size_t lost = 0;
    world.run(1, [&] { lost += world.events().lost.size(); });
    EXPECT_EQ(lost, 1);
    EXPECT_EQ(world.bodies().size(), 1);
    EXPECT_TRUE(near(world[bystander].position, kY, 1e-5f));
  }
}

TEST(Lost, TheMostExtremeMassesAndSpeedsLeaveOnlyFiniteBodies) {
  TestWorld world;
  world.add_ground();
  const BodyId bystander = world.add({.shape = box(), .position = {50, 0.5f, 0}});
  BodyId previous;
  for (int i = 0; i < 12; ++i) {
    const Vec3 place{0, 0.9f * static_cast<float>(i), 0};
    const BodyId body = world.add({.shape = box(),
                                   .position = place,
                                   .angular_velocity = splat(i % 3 == 0 ? 1e9f : 0),
                                   .mass = i % 2 == 0 ? kMaxMass : kMinMass,
                                   .friction = 1e6f,
                                   .restitution = 1});
    if (i > 5) world.join({.a = previous, .b = body, .anchor = place});
    previous = body;
  }
  world.run(1, [&] {
    for (const BodyId body : world.bodies()) {
      const BodyState state = world[body];
      ASSERT_TRUE(is_finite(state.position + state.linear_velocity + state.angular_velocity));
      ASSERT_NEAR(dot(state.rotation, state.rotation), 1, 1e-5f);
    }
  });
  EXPECT_TRUE(near(world[bystander].position, {50, 0.5f, 0}, 0.005f));
}

}  // namespace
}  // namespace skerry::internal
