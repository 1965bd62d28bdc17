// Joints' limits, motors and springs.

#include "core/testing/lab.h"

namespace skerry::internal {
namespace {

// A ball on a joint along Z at its centre. Its mass and its moment of inertia are both 2, so the
// same numbers hold for a turn as for a slide.
class Axle {
 public:
  Axle(JointType type, const JointTuning& tuning)
      : body(lab.add({.shape = ball(std::sqrt(2.5f)), .mass = 2})),
        turns_(type == JointType::kHinge || type == JointType::kBall) {
    JointDef def{.type = type, .b = body, .axis = kZ, .tuning = tuning};
    if (type == JointType::kDistance) {
      def.anchor = -5 * kZ;
      def.anchor_b = Vec3{};
    }
    joint = lab.join(def);
  }

  [[nodiscard]] float coordinate() const { return turns_ ? lab[joint].angle : lab[joint].travel; }
  [[nodiscard]] float speed() const {
    return (turns_ ? lab[body].angular_velocity : lab[body].linear_velocity).z;
  }
  [[nodiscard]] float reaction() const { return (turns_ ? lab[joint].torque : lab[joint].force).z; }

  void launch(float speed) {
    lab.set_velocity(body, turns_ ? Vec3{} : speed * kZ, turns_ ? speed * kZ : Vec3{}).value();
  }
  void push(float load, float seconds) {
    for (long i = std::lround(seconds / kStep); i > 0; --i) {
      (turns_ ? lab.apply_torque(body, load * kZ) : lab.apply_force(body, load * kZ)).value();
      lab.run(kStep);
    }
  }

  Lab lab{Vec3{}};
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
    axle.lab.run(0.5f, [&] { ASSERT_LT(std::abs(axle.coordinate()), 3.005f); });
    EXPECT_NEAR(axle.coordinate(), 3, 0.005f);
    EXPECT_NEAR(axle.speed(), 0, 0.01f);
  }
}

TEST(Limits, LeaveTheRangeBetweenThemFree) {
  for (const JointType type : kLimited) {
    Axle axle(type, {.limits = Limits{0, 1.01f}});
    axle.launch(1);
    axle.lab.run(1);
    EXPECT_NEAR(axle.coordinate(), 1, 1e-3f);
  }
}

TEST(Cone, HoldsTheSwingInEveryDirectionAndLeavesTheTwistFree) {
  for (const float cone : {0.0f, 0.3f, kPi / 2, 2.8f}) {
    for (const Vec3 about : {kX, -kY, normalized(Vec3{1, 2, 0})}) {
      SCOPED_TRACE(cone);
      Axle axle(JointType::kBall, {.cone = cone, .cone_damping = 0});
      Lab& lab = axle.lab;
      lab.run(2, [&] { lab.apply_torque(axle.body, 10 * about).value(); });
      const Vec3 axis = rotate(turn(about, cone), kZ);
      EXPECT_TRUE(near(rotate(lab[axle.body].rotation, kZ), axis, 0.005f));
      EXPECT_TRUE(near(lab[axle.joint].torque, -10 * about, 0.1f));
      lab.set_velocity(axle.body, {}, axis).value();
      lab.run(1);
      EXPECT_NEAR(lab[axle.joint].angle, 1, 0.01f);
    }
  }
}

TEST(Cone, DampsTheSwingAtItsRateAndNotTheTwist) {
  for (const Vec3 spin : {kX, kZ}) {
    Axle axle(JointType::kBall, {.cone = 2, .cone_damping = 1.5f});
    axle.lab.set_velocity(axle.body, {}, spin).value();
    axle.lab.run(1);
    const float left = spin == kZ ? 1 : std::exp(-1.5f);
    EXPECT_TRUE(near(axle.lab[axle.body].angular_velocity, left * spin, left / 100));
  }
}

TEST(Cone, AndTwistLimitsHoldTogether) {
  Axle axle(JointType::kBall, {.limits = Limits{-0.2f, 0.4f}, .cone = 1});
  Lab& lab = axle.lab;
  lab.run(5, [&] {
    const Vec3 axis = rotate(lab[axle.body].rotation, kZ);
    lab.apply_torque(axle.body, 20 * cross(axis, -kY) + 2 * axis).value();
    ASSERT_LT(lab[axle.joint].angle, 0.41f);
    ASSERT_GT(axis.z, std::cos(1.01f));
  });
  EXPECT_NEAR(lab[axle.joint].angle, 0.4f, 0.005f);
  EXPECT_NEAR(rotate(lab[axle.body].rotation, kZ).z, std::cos(1.0f), 0.005f);
}

TEST(Motor, AcceleratesWithItsForceUpToItsSpeed) {
  for (const JointType type : kMotorised) {
    Axle axle(type, {.motor = Motor{-3, 4}});
    axle.lab.run(1);
    EXPECT_NEAR(axle.speed(), -2, 1e-3f);
    EXPECT_NEAR(axle.reaction(), -4, 0.01f);
    axle.lab.run(1);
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
    axle.lab.run(1);
    EXPECT_NEAR(axle.coordinate(), 1, 0.005f);
    axle.lab.tune_joint(axle.joint, {.motor = Motor{-2, 1000}}).value();
    axle.lab.run(1.5f);
    EXPECT_NEAR(axle.coordinate(), -2, 0.02f);
  }
}

TEST(Motor, TurnsAnArmAboutItsEndAgainstGravity) {
  Lab lab;
  const BodyId arm = lab.add({.shape = box({1, 0.1f, 0.1f}), .position = kX, .mass = 10});
  const JointId hinge = lab.join(
      {.type = JointType::kHinge, .b = arm, .axis = kZ, .tuning = {.motor = Motor{0.5f, 1000}}});
  lab.run(2);
  EXPECT_NEAR(lab[hinge].angle, 1, 0.01f);
  EXPECT_NEAR(lab[hinge].torque.z, 10 * kG * std::cos(lab[hinge].angle), 0.1f * kG);
}

TEST(Motor, PushesBackOnItsMount) {
  Lab lab({});
  const BodyId a = lab.add({.shape = ball(), .mass = 3});
  const BodyId b = lab.add({.shape = ball(), .mass = 1});
  lab.join({.type = JointType::kHinge, .a = a, .b = b, .tuning = {.motor = Motor{4, 100}}});
  lab.run(1);
  EXPECT_TRUE(near(lab[a].angular_velocity, -kY, 1e-3f));
  EXPECT_TRUE(near(lab[b].angular_velocity, 3 * kY, 1e-3f));
}

TEST(Motor, AFastWheelStaysTrueOnItsAxle) {
  constexpr float kSpeed = 150;
  for (const bool wheel_first : {false, true}) {
    SCOPED_TRACE(testing::Message() << kSpeed << ", " << wheel_first);
    Lab lab;
    const Vec3 axis = normalized(Vec3{1, 1, 0});
    const BodyId wheel =
        lab.add({.shape = Shape::cylinder(0.4f, 0.1f).value(), .rotation = turn(kZ, -kPi / 4)});
    lab.join({.type = JointType::kHinge,
              .a = wheel_first ? wheel : BodyId{},
              .b = wheel_first ? BodyId{} : wheel,
              .anchor = 0.2f * axis,
              .axis = axis,
              .tuning = {.motor = Motor{wheel_first ? -kSpeed : kSpeed, 2000}}});
    lab.run(2);
    lab.apply_angular_impulse(wheel, 10 * kZ).value();
    lab.run(3);
    EXPECT_TRUE(near(lab[wheel].angular_velocity, kSpeed * axis, 0.005f * kSpeed));
    EXPECT_TRUE(near(rotate(lab[wheel].rotation, kY), axis, 0.005f));
    EXPECT_TRUE(near(lab[wheel].position, {}, 0.002f));
  }
}

TEST(Motor, HoweverSlowKeepsItsIslandAwakeUntilItStalls) {
  for (const JointType type : kMotorised) {
    Axle axle(type, {.limits = Limits{0, 0.003f}, .motor = Motor{0.001f, 10}});
    Lab& lab = axle.lab;
    lab.set_settings({.gravity = Vec3{}}).value();
    lab.run(2.5f, [&] { ASSERT_FALSE(lab[axle.body].asleep); });
    EXPECT_NEAR(axle.coordinate(), 0.0025f, 1e-5f);
    lab.run(2);
    EXPECT_TRUE(lab[axle.body].asleep);
  }
}

TEST(Spring, OscillatesAtItsFrequency) {
  for (const JointType type : kSprung) {
    for (const float frequency : {0.5f, 2.0f, 5.0f}) {
      Axle axle(type, {.spring = Spring{frequency, 0}});
      const float rest = axle.coordinate();
      axle.launch(1);
      Oscillation oscillation;
      axle.lab.run(4 / frequency, [&] { oscillation.add(axle.coordinate() - rest); });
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
        axle.lab.run(1, [&] { peak = max(peak, axle.coordinate() - rest); });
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
      axle.lab.run(2, [&] { ASSERT_LT(axle.coordinate(), 0.505f) << frequency; });
      EXPECT_NEAR(axle.coordinate(), 0.5f, 1e-3f);
    }
  }
}

TEST(Spring, TakesTheShortWayRoundUnlessLimitsBarIt) {
  for (const bool limited : {false, true}) {
    JointTuning tuning{.spring = Spring{2, 1, 3}};
    if (limited) tuning.limits = Limits{-3.05f, 3.05f};
    Axle axle(JointType::kHinge, tuning);
    axle.lab.run(2);
    tuning.spring->target = -3;
    axle.lab.tune_joint(axle.joint, tuning).value();
    axle.lab.run(kStep);
    EXPECT_EQ(axle.speed() < 0, limited);
    axle.lab.run(2);
    EXPECT_NEAR(axle.coordinate(), -3, 1e-3f);
  }
}

TEST(Spring, OnADoorOscillatesAtItsFrequency) {
  Lab lab({});
  const BodyId door = lab.add({.shape = box({0.5f, 1, 0.02f}),
                               .position = 0.5f * kX,
                               .linear_velocity = -0.5f * kZ,
                               .angular_velocity = kY});
  const JointId hinge =
      lab.join({.type = JointType::kHinge, .b = door, .tuning = {.spring = Spring{1, 0}}});
  Oscillation oscillation;
  lab.run(6, [&] { oscillation.add(lab[hinge].angle); });
  EXPECT_NEAR(oscillation.period(), 1, 0.01f);
}

}  // namespace
}  // namespace skerry::internal
