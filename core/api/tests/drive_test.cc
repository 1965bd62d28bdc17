// Joints' limits, motors and springs.

#include "core/testing/test_world.h"

namespace skerry::internal {
namespace {

// A ball on a joint along Z at its centre. Its mass and its moment of inertia are both 2, so the
// same numbers hold for a turn as for a slide.
class Axle {
 public:
  Axle(JointType type, const JointTuning& tuning)
      : body(world.add({.shape = ball(std::sqrt(2.5f)), .mass = 2})),
        turns_(type == JointType::kHinge || type == JointType::kBall) {
    JointDef def{.type = type, .b = body, .axis = kZ, .tuning = tuning};
    if (type == JointType::kDistance) {
      def.anchor = -5 * kZ;
      def.anchor_b = Vec3{};
    }
    joint = world.join(def);
  }

  [[nodiscard]] float coordinate() const {
    return turns_ ? world[joint].angle : world[joint].travel;
  }
  [[nodiscard]] float speed() const {
    return (turns_ ? world[body].angular_velocity : world[body].linear_velocity).z;
  }
  [[nodiscard]] float reaction() const {
    return (turns_ ? world[joint].torque : world[joint].force).z;
  }

  void launch(float speed) {
    world.set_velocity(body, turns_ ? Vec3{} : speed * kZ, turns_ ? speed * kZ : Vec3{}).value();
  }
  void push(float load, float seconds) {
    for (long i = std::lround(seconds / kStep); i > 0; --i) {
      (turns_ ? world.apply_torque(body, load * kZ) : world.apply_force(body, load * kZ)).value();
      world.run(kStep);
    }
  }

  TestWorld world{Vec3{}};
  BodyId body;
  JointId joint;

 private:
  bool turns_;
};

constexpr std::array kLimited{JointType::kHinge, JointType::kSlider, JointType::kBall};
constexpr std::array kMotorised{JointType::kHinge, JointType::kSlider};
constexpr std::array kSprung{JointType::kHinge, JointType::kSlider, JointType::kDistance};

void expect_limits_to_hold(const Limits& limits) {
  for (const JointType type : kLimited) {
    SCOPED_TRACE(testing::Message() << static_cast<int>(type) << " from " << limits.low);
    Axle axle(type, {.limits = limits});
    // An angle of π may read as -π.
    const auto off = [&](float limit) {
      return std::remainder(axle.coordinate() - limit, 2 * kPi);
    };
    axle.push(20, 2);
    EXPECT_NEAR(off(limits.high), 0, 0.005f);
    EXPECT_NEAR(axle.reaction(), -20, 0.2f);
    axle.push(-20, 2);
    EXPECT_NEAR(off(limits.low), 0, 0.005f);
    EXPECT_NEAR(axle.reaction(), 20, 0.2f);
  }
}

TEST(Limits, HoldALoadAtEachEnd) { expect_limits_to_hold({-0.5f, 1}); }
TEST(Limits, NeedNotIncludeTheStart) { expect_limits_to_hold({1, 2}); }

TEST(Limits, HoldWhenEqual) {
  expect_limits_to_hold({0, 0});
  expect_limits_to_hold({0.7f, 0.7f});
}

TEST(Limits, HoldNearHalfATurn) {
  expect_limits_to_hold({-3.1f, 3.1f});
  expect_limits_to_hold({0, kPi});
  expect_limits_to_hold({-kPi, -3});
}

TEST(Limits, HoldWhenAWholeTurnApart) { expect_limits_to_hold({-kPi, kPi}); }

TEST(Limits, StopAFastBodyWithoutOvershootOrBounce) {
  for (const JointType type : kLimited) {
    Axle axle(type, {.limits = Limits{-3, 3}});
    axle.launch(50);
    axle.world.run(0.5f, [&] { ASSERT_LT(std::abs(axle.coordinate()), 3.005f); });
    EXPECT_NEAR(axle.coordinate(), 3, 0.005f);
    EXPECT_NEAR(axle.speed(), 0, 0.01f);
  }
}

TEST(Limits, LeaveTheRangeBetweenThemFree) {
  for (const JointType type : kLimited) {
    Axle axle(type, {.limits = Limits{0, 1.01f}});
    axle.launch(1);
    axle.world.run(1);
    EXPECT_NEAR(axle.coordinate(), 1, 1e-3f);
  }
}

TEST(Cone, HoldsTheSwingInEveryDirectionAndLeavesTheTwistFree) {
  for (const float cone : {0.0f, 0.3f, kPi / 2, 2.8f}) {
    for (const Vec3 about : {kX, -kY, normalized(Vec3{1, 2, 0})}) {
      SCOPED_TRACE(cone);
      Axle axle(JointType::kBall, {.cone = cone, .cone_damping = 0});
      TestWorld& world = axle.world;
      world.run(2, [&] { world.apply_torque(axle.body, 10 * about).value(); });
      const Vec3 axis = rotate(turn_about(about, cone), kZ);
      EXPECT_TRUE(near(rotate(world[axle.body].rotation, kZ), axis, 0.005f));
      EXPECT_TRUE(near(world[axle.joint].torque, -10 * about, 0.1f));
      world.set_velocity(axle.body, {}, axis).value();
      world.run(1);
      EXPECT_NEAR(world[axle.joint].angle, 1, 0.01f);
    }
  }
}

TEST(Cone, DampsTheSwingAtItsRateAndNotTheTwist) {
  for (const Vec3 spin : {kX, kZ}) {
    Axle axle(JointType::kBall, {.cone = 2, .cone_damping = 1.5f});
    axle.world.set_velocity(axle.body, {}, spin).value();
    axle.world.run(1);
    const float left = spin == kZ ? 1 : std::exp(-1.5f);
    EXPECT_TRUE(near(axle.world[axle.body].angular_velocity, left * spin, left / 100));
  }
}

TEST(Cone, AndTwistLimitsHoldTogether) {
  Axle axle(JointType::kBall, {.limits = Limits{-0.2f, 0.4f}, .cone = 1});
  TestWorld& world = axle.world;
  world.run(5, [&] {
    const Vec3 axis = rotate(world[axle.body].rotation, kZ);
    world.apply_torque(axle.body, 20 * cross(axis, -kY) + 2 * axis).value();
    ASSERT_LT(world[axle.joint].angle, 0.41f);
    ASSERT_GT(axis.z, std::cos(1.01f));
  });
  EXPECT_NEAR(world[axle.joint].angle, 0.4f, 0.005f);
  EXPECT_NEAR(rotate(world[axle.body].rotation, kZ).z, std::cos(1.0f), 0.005f);
}

TEST(Motor, AcceleratesWithItsForceUpToItsSpeed) {
  for (const JointType type : kMotorised) {
    Axle axle(type, {.motor = Motor{-3, 4}});
    axle.world.run(1);
    EXPECT_NEAR(axle.speed(), -2, 1e-3f);
    EXPECT_NEAR(axle.reaction(), -4, 0.01f);
    axle.world.run(1);
    EXPECT_NEAR(axle.speed(), -3, 1e-3f);
    EXPECT_NEAR(axle.reaction(), 0, 0.01f);
  }
}

TEST(Motor, AtZeroSpeedBrakesUpToItsForce) {
  for (const JointType type : kMotorised) {
    Axle axle(type, {.motor = Motor{0, 10}});
    axle.push(9.9f, 1);
    EXPECT_NEAR(axle.coordinate(), 0, 1e-4f);
    axle.push(12, 1);
    EXPECT_NEAR(axle.speed(), 1, 0.01f);
  }
}

TEST(Motor, StallsAtALimitAndReversesWhenTuned) {
  for (const JointType type : kMotorised) {
    Axle axle(type, {.limits = Limits{-1, 1}, .motor = Motor{2, 100}});
    axle.world.run(1);
    EXPECT_NEAR(axle.coordinate(), 1, 0.005f);
    axle.world.tune_joint(axle.joint, {.motor = Motor{-2, 1000}}).value();
    axle.world.run(1.5f);
    EXPECT_NEAR(axle.coordinate(), -2, 0.02f);
  }
}

TEST(Motor, TurnsAnArmAboutItsEndAgainstGravity) {
  TestWorld world;
  const BodyId arm = world.add({.shape = box({1, 0.1f, 0.1f}), .position = kX, .mass = 10});
  const JointId hinge = world.join(
      {.type = JointType::kHinge, .b = arm, .axis = kZ, .tuning = {.motor = Motor{0.5f, 1000}}});
  world.run(2);
  EXPECT_NEAR(world[hinge].angle, 1, 0.01f);
  EXPECT_NEAR(world[hinge].torque.z, 10 * kG * std::cos(world[hinge].angle), 0.1f * kG);
}

TEST(Motor, PushesBackOnItsMount) {
  TestWorld world(Vec3{});
  const BodyId a = world.add({.shape = ball(), .mass = 3});
  const BodyId b = world.add({.shape = ball(), .mass = 1});
  world.join({.type = JointType::kHinge, .a = a, .b = b, .tuning = {.motor = Motor{4, 100}}});
  world.run(1);
  EXPECT_TRUE(near(world[a].angular_velocity, -kY, 1e-3f));
  EXPECT_TRUE(near(world[b].angular_velocity, 3 * kY, 1e-3f));
}

TEST(Motor, AFastWheelStaysTrueOnItsAxle) {
  constexpr float kSpeed = 150;
  for (const bool wheel_first : {false, true}) {
    SCOPED_TRACE(testing::Message() << kSpeed << ", " << wheel_first);
    TestWorld world;
    const Vec3 axis = normalized(Vec3{1, 1, 0});
    const BodyId wheel = world.add(
        {.shape = Shape::cylinder(0.4f, 0.1f).value(), .rotation = turn_about(kZ, -kPi / 4)});
    world.join({.type = JointType::kHinge,
                .a = wheel_first ? wheel : BodyId{},
                .b = wheel_first ? BodyId{} : wheel,
                .anchor = 0.2f * axis,
                .axis = axis,
                .tuning = {.motor = Motor{wheel_first ? -kSpeed : kSpeed, 2000}}});
    world.run(2);
    world.apply_angular_impulse(wheel, 10 * kZ).value();
    world.run(3);
    EXPECT_TRUE(near(world[wheel].angular_velocity, kSpeed * axis, 0.005f * kSpeed));
    EXPECT_TRUE(near(rotate(world[wheel].rotation, kY), axis, 0.005f));
    EXPECT_TRUE(near(world[wheel].position, {}, 0.002f));
  }
}

TEST(Motor, HoweverSlowKeepsItsIslandAwakeUntilItStalls) {
  for (const JointType type : kMotorised) {
    Axle axle(type, {.limits = Limits{0, 0.003f}, .motor = Motor{0.001f, 10}});
    TestWorld& world = axle.world;
    world.set_settings({.gravity = Vec3{}}).value();
    world.run(2.5f, [&] { ASSERT_FALSE(world[axle.body].asleep); });
    EXPECT_NEAR(axle.coordinate(), 0.0025f, 1e-5f);
    world.run(2);
    EXPECT_TRUE(world[axle.body].asleep);
  }
}

TEST(Spring, OscillatesAtItsFrequency) {
  for (const JointType type : kSprung) {
    for (const float frequency : {0.5f, 2.0f, 5.0f}) {
      Axle axle(type, {.spring = Spring{frequency, 0}});
      const float rest = axle.coordinate();
      axle.launch(1);
      Oscillation oscillation;
      axle.world.run(4 / frequency, [&] { oscillation.add(axle.coordinate() - rest); });
      EXPECT_NEAR(oscillation.period() * frequency, 1, 0.01f) << frequency;
    }
  }
}

// Each period leaves exp(-2π ζ / √(1 - ζ²)). Implicit integration adds ω h / 2 to ζ.
TEST(Spring, DecaysAtItsDampingRatio) {
  for (const JointType type : kSprung) {
    for (const float ratio : {0.0f, 0.1f, 0.3f}) {
      Axle axle(type, {.spring = Spring{1, ratio}});
      const float rest = axle.coordinate();
      axle.launch(1);
      std::array<float, 2> peaks{};
      for (float& peak : peaks) {
        axle.world.run(1, [&] { peak = max(peak, axle.coordinate() - rest); });
      }
      const float decrement = std::log(peaks[0] / peaks[1]);
      EXPECT_NEAR(decrement / std::hypot(2 * kPi, decrement), ratio + kPi * kSubstep, 0.005f);
    }
  }
}

TEST(Spring, SagsByLoadOverStiffness) {
  for (const JointType type : kSprung) {
    for (const float frequency : {1.0f, 10.0f}) {
      Axle axle(type, {.spring = Spring{frequency, 1, 0.5f}});
      const float load = 0.25f * 2 * square(2 * kPi * frequency);
      axle.push(load, 3);
      EXPECT_NEAR(axle.coordinate(), 0.75f, 0.0025f);
      EXPECT_NEAR(axle.reaction(), -load, load / 100);
    }
  }
}

TEST(Spring, CriticallyDampedOrVeryStiffNeverOvershoots) {
  for (const JointType type : kMotorised) {
    for (const float frequency : {2.0f, 1e4f}) {
      Axle axle(type, {.spring = Spring{frequency, 1, 0.5f}});
      axle.world.run(2, [&] { ASSERT_LT(axle.coordinate(), 0.505f) << frequency; });
      EXPECT_NEAR(axle.coordinate(), 0.5f, 1e-3f);
    }
  }
}

TEST(Spring, TakesTheShortWayRoundUnlessLimitsBarIt) {
  for (const bool limited : {false, true}) {
    JointTuning tuning{.spring = Spring{2, 1, 3}};
    if (limited) tuning.limits = Limits{-3.05f, 3.05f};
    Axle axle(JointType::kHinge, tuning);
    axle.world.run(2);
    tuning.spring->target = -3;
    axle.world.tune_joint(axle.joint, tuning).value();
    axle.world.run(kStep);
    EXPECT_EQ(axle.speed() < 0, limited);
    axle.world.run(2);
    EXPECT_NEAR(axle.coordinate(), -3, 1e-3f);
  }
}

TEST(Spring, OnADoorOscillatesAtItsFrequency) {
  TestWorld world(Vec3{});
  const BodyId door = world.add({.shape = box({0.5f, 1, 0.02f}),
                                 .position = 0.5f * kX,
                                 .linear_velocity = -0.5f * kZ,
                                 .angular_velocity = kY});
  const JointId hinge =
      world.join({.type = JointType::kHinge, .b = door, .tuning = {.spring = Spring{1, 0}}});
  Oscillation oscillation;
  world.run(6, [&] { oscillation.add(world[hinge].angle); });
  EXPECT_NEAR(oscillation.period(), 1, 0.01f);
}

}  // namespace
}  // namespace skerry::internal
