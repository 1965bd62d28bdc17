// An example of each reason that `why_awake` gives.

#include <gtest/gtest.h>

#include <vector>

#include "core/testing/test_world.h"

namespace skerry::internal {
namespace {

class WhyAwake : public testing::Test, public FloorWorld {
 protected:
  AwakeReport why(BodyId body) { return why_awake(body, waits_for).value(); }

  std::vector<BodyId> waits_for;
};

TEST_F(WhyAwake, AFallingBodyIsTooFastAndThenSettlesAndSleeps) {
  const BodyId crate = add({.position = {0, 1.5f, 0}});
  run_steps(12);
  AwakeReport report = why(crate);
  EXPECT_EQ(report.reason, AwakeReason::kTooFast);
  EXPECT_NEAR(report.linear_speed, 12 * kStep * kG, 1e-3f);
  EXPECT_EQ(report.linear_threshold, 0.05f);
  EXPECT_NEAR(report.angular_threshold, 0.05f / length(splat(0.5f)), 1e-5f);
  run_steps(30);  // It has landed after 0.45 s.
  report = why(crate);
  EXPECT_EQ(report.reason, AwakeReason::kSettling);
  EXPECT_NEAR(report.sleep_timer, 0.25f, 0.05f);
  EXPECT_EQ(report.sleep_time, 0.5f);
  run_steps(30);
  EXPECT_EQ(why(crate).reason, AwakeReason::kNotAwake);
  EXPECT_EQ(why(floor).reason, AwakeReason::kNotAwake);
}

TEST_F(WhyAwake, AStillBodyWaitsForThoseThatAreLinkedToItAtAnyRemove) {
  const BodyId top = add({.position = {0, 2.5f, 0}, .can_sleep = false});
  const BodyId middle = add({.position = {0, 1.5f, 0}});
  const BodyId bottom = add({.position = {0, 0.5f, 0}});
  add({.position = {5, 0.5f, 0}, .can_sleep = false});
  run_steps(60);
  EXPECT_EQ(why(top).reason, AwakeReason::kMayNotSleep);
  EXPECT_TRUE(waits_for.empty());
  EXPECT_EQ(why(bottom).reason, AwakeReason::kWaiting);
  EXPECT_EQ(waits_for, std::vector{top});
  wake(middle).value();
  EXPECT_EQ(why(bottom).reason, AwakeReason::kWaiting);
  EXPECT_EQ(waits_for, (std::vector{top, middle}));
}

TEST_F(WhyAwake, ASlowPlatformHoldsWhatItCarries) {
  const BodyId lift =
      add({.type = BodyType::kKinematic, .position = {0, 3, 0}, .linear_velocity = {0, 0.001f, 0}});
  const BodyId crate = add({.position = {0, 4, 0}});
  run_steps(60);
  EXPECT_EQ(why(crate).reason, AwakeReason::kHeldByKinematic);
  EXPECT_EQ(why(crate).body, lift);
  EXPECT_EQ(why(lift).reason, AwakeReason::kTooFast);
}

TEST_F(WhyAwake, ASlowMotorDrivesItsWheel) {
  const BodyId wheel = add({.position = {0, 3, 0}});
  const JointId axle = join({.type = JointType::kHinge,
                             .b = wheel,
                             .anchor = {0, 3, 0},
                             .tuning = {.motor = Motor{0.001f, 1000}}});
  run_steps(60);
  EXPECT_EQ(why(wheel).reason, AwakeReason::kDriven);
  EXPECT_EQ(why(wheel).joint, axle);
}

TEST_F(WhyAwake, ADamperIsNotBlamedForAMotor) {
  const BodyId wheel = add({.position = {0, 3, 0}});
  JointDef hinge{.type = JointType::kHinge, .b = wheel, .anchor = {0, 3, 0}};
  hinge.tuning = {.drive = Drive{.damping = 5}};
  join(hinge);
  EXPECT_EQ(why(wheel).reason, AwakeReason::kSettling);
  hinge.tuning = {.motor = Motor{0.001f, 1000}};
  const JointId motor = join(hinge);
  run_steps(60);
  EXPECT_EQ(why(wheel).joint, motor);
}

TEST_F(WhyAwake, ADriveThatCreepsToItsTargetIsNamed) {
  const BodyId arm = add({.position = {0, 3, 0}});
  const Drive creeping{.stiffness = 100, .damping = 1e4f, .target = 1};
  const JointId hinge = join(
      {.type = JointType::kHinge, .b = arm, .anchor = {0, 3, 0}, .tuning = {.drive = creeping}});
  run_steps(60);
  EXPECT_EQ(why(arm).joint, hinge);
}

TEST_F(WhyAwake, ASlowBeltConveysWhatItBears) {
  const BodyId belt = add(
      {.type = BodyType::kStatic, .position = {0, 0.5f, 0}, .surface_velocity = {0.001f, 0, 0}});
  const BodyId crate = add({.position = {0, 1.5f, 0}});
  run_steps(60);
  EXPECT_EQ(why(crate).reason, AwakeReason::kConveyed);
  EXPECT_EQ(why(crate).body, belt);
}

TEST_F(WhyAwake, ACarThatIsTooWeakToMoveIsDrivenByItsWheels) {
  const BodyId car = add({.shape = box({1, 0.1f, 1}), .position = {0, 0.5f, 0}, .mass = 1000});
  VehicleDef vehicle;
  for (const Vec3 at : {Vec3{1, 0, 1}, Vec3{-1, 0, 1}, Vec3{1, 0, -1}, Vec3{-1, 0, -1}})
    vehicle.wheels.push_back({.position = at});
  set_vehicle(car, vehicle).value();
  set_wheel_controls(car, std::vector(4, WheelControl{.drive_torque = 0.1f})).value();
  run_steps(240);
  EXPECT_EQ(why(car).reason, AwakeReason::kWheelDriven);
  EXPECT_EQ(why(car).body, car);
}

// At 0.03 m/s², it passes the threshold only after 1.7 s.
TEST_F(WhyAwake, ASlowFallIsGatheringSpeed) {
  const BodyId feather = add({.position = {0, 9, 0}, .gravity_scale = 0.003f});
  run_steps(60);
  EXPECT_EQ(why(feather).reason, AwakeReason::kGatheringSpeed);
}

TEST_F(WhyAwake, AStaleHandleIsRefusedAndLeavesTheList) {
  waits_for = {floor};
  EXPECT_EQ(why_awake({7, 1}, waits_for).error().code, ErrorCode::kStaleHandle);
  EXPECT_EQ(waits_for, std::vector{floor});
}

}  // namespace
}  // namespace skerry::internal
