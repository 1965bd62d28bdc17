// Vehicles against the closed forms of vehicle dynamics.

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "core/testing/cars.h"
#include "core/testing/grounds.h"
#include "core/testing/test_world.h"

namespace skerry::internal {
namespace {

// Each wheel's inertia adds half of 5% of its share to the mass that a torque must speed up.
constexpr float kRollingMass = 1.025f * kCarMass;

// The tyres' friction on the road is the one given, and they roll freely.
struct Road : PlainWorld {
  explicit Road(float friction = 1, Vec3 gravity = -kG * kY, float anti_roll = 0)
      : PlainWorld(gravity),
        ground(add({.shape = box(3000, 1, 3000),
                    .type = BodyType::kStatic,
                    .position = -kY,
                    .friction = friction})),
        car(add_car(*this, {},
                    {.anti_roll = anti_roll, .friction = friction, .rolling_resistance = 0})) {}

  // The wheels take some of the speed as they spin up.
  void roll_at(float speed) {
    run(4, [&] { set_velocity(car, {0, (*this)[car].linear_velocity.y, speed}, {}).value(); });
  }
  [[nodiscard]] std::vector<WheelState> tyres() const {
    std::vector<WheelState> states;
    wheels(car, states).value();
    return states;
  }
  [[nodiscard]] float speed() const { return length((*this)[car].linear_velocity); }

  BodyId ground;
  BodyId car;
};

TEST(Vehicle, SettlesWhereItsSpringsBearItsWeightAndSleeps) {
  Road road;
  ASSERT_GE(road.run_until_asleep(road.car), 0);
  for (const WheelState& wheel : road.tyres()) {
    EXPECT_NEAR(wheel.extension, 0.3f - kG / square(2 * kPi * 1.5f), 0.002f);
    EXPECT_NEAR(wheel.load, kCarMass * kG / 4, 30);
    EXPECT_NEAR(wheel.pose.position.y, kWheelRadius, 1e-3f);
    EXPECT_EQ(wheel.ground, road.ground);
  }
  drive(road, road.car, {});
  EXPECT_TRUE(road.asleep(road.car));
}

TEST(Vehicle, WakesAndSpeedsUpByItsTorque) {
  Road road;
  road.run_until_asleep(road.car);
  drive(road, road.car, {.drive_torque = 200});
  road.run(4);
  EXPECT_NEAR(road.speed() / (4 * 4 * 200 / kWheelRadius / kRollingMass), 1, 0.01f);
}

TEST(Vehicle, BrakesInTheDistanceThatTheTorqueOrTheGripAllows) {
  for (const float friction : {0.1f, 0.9f}) {
    for (const float torque : {80.0f, 1e4f}) {
      Road road(friction);
      road.roll_at(20);
      const float start = road[road.car].position.z;
      drive(road, road.car, {.brake_torque = torque});
      road.run(30);
      const float slowing = min(friction * kG, 4 * torque / kWheelRadius / kRollingMass);
      EXPECT_NEAR((road[road.car].position.z - start) / (400 / (2 * slowing)), 1, 0.02f)
          << friction << " " << torque;
      EXPECT_TRUE(road.asleep(road.car));
    }
  }
}

// Tyres whose stiffness goes with their load steer neutrally, so the yaw rate is v δ / L.
TEST(Vehicle, CornersOnTheCircleOfTheBicycleModel) {
  for (const auto& [speed, steer] : {std::pair(3.0f, 0.1f), {15.0f, 0.04f}, {30.0f, 0.01f}}) {
    Road road;
    road.roll_at(speed);
    drive(road, road.car, {.steer = steer});
    road.run(3);
    EXPECT_NEAR(road[road.car].angular_velocity.y / (road.speed() * steer / kWheelbase), 1, 0.04f)
        << speed;
  }
}

TEST(Vehicle, CornersNoHarderThanItsGrip) {
  Road road(0.3f);
  road.roll_at(25);
  drive(road, road.car, {.steer = 0.15f});
  road.run(1);
  const Vec3 before = road[road.car].linear_velocity;
  road.run(0.25f);
  EXPECT_NEAR(length(road[road.car].linear_velocity - before) / 0.25f / (0.3f * kG), 0.96f, 0.05f);
}

// A bar as stiff as a spring triples an axle's stiffness in roll.
TEST(Vehicle, LeansLessWithAnAntiRollBar) {
  const auto lean = [](float anti_roll) {
    Road road(1, {2, -kG, 0}, anti_roll);
    road.run(5);
    return road.tyres()[1].extension - road.tyres()[0].extension;
  };
  EXPECT_NEAR(lean(0) / lean(1), 3, 0.2f);
}

TEST(Vehicle, ParksOnASlopeWithoutCreeping) {
  for (const Vec3 downhill : {kX, kZ, Vec3{0.6f, 0, -0.8f}}) {
    const Vec3 gravity = kG * (std::sin(0.4f) * downhill - std::cos(0.4f) * kY);
    Road road(1, gravity);
    drive(road, road.car, {.brake_torque = 2000});
    EXPECT_GE(road.run_until_asleep(road.car), 0);
    road.set_settings({.gravity = gravity, .sleep_when = {.linear = -1}}).value();
    road.run(5);
    const Vec3 start = road[road.car].position;
    road.run(30);
    EXPECT_TRUE(near(road[road.car].position, start, 1e-3f));
  }
}

TEST(Vehicle, IsSteadyAt80MetresASecond) {
  for (const float time_step : {1.0f / 30, kStep, 1.0f / 240}) {
    Road road;
    road.roll_at(80);
    const float height = road[road.car].position.y;
    road.apply_angular_impulse(road.car, {100, 100, 100}).value();
    for (long i = std::lround(10 / time_step); i > 0; --i) road.step(time_step).value();
    EXPECT_NEAR(road.speed(), 80, 0.2f) << time_step;
    EXPECT_NEAR(road[road.car].position.y, height, 0.002f) << time_step;
    EXPECT_TRUE(near(road[road.car].angular_velocity, {}, 0.01f)) << time_step;
  }
}

TEST(Vehicle, PushesBackOnWhatItDrivesOn) {
  TestWorld world;
  world.add_ground(0);
  const BodyId raft =
      world.add({.shape = box(4, 0.1f, 20), .position = 0.1f * kY, .mass = 2 * kCarMass});
  const BodyId car = add_car(world, 0.2f * kY);
  drive(world, car, {.drive_torque = 200});
  world.run(2);
  EXPECT_GT(world[car].linear_velocity.z, 3);
  EXPECT_NEAR(world[raft].linear_velocity.z, -0.5f * world[car].linear_velocity.z, 0.01f);
  EXPECT_NEAR(world.contact_force(raft).y / (3 * kCarMass * kG), 1, 0.01f);
}

TEST(Vehicle, WakesWhenItsGroundGoesOrMoves) {
  Road road;
  road.run_until_asleep(road.car);
  road.set_pose(road.ground, {-2 * kY}).value();
  road.run(3);
  EXPECT_NEAR(road.tyres()[0].pose.position.y, kWheelRadius - 1, 0.005f);
  road.run_until_asleep(road.car);
  road.remove_body(road.ground).value();
  road.run(1);
  EXPECT_NEAR(road[road.car].linear_velocity.y, -kG, 0.01f);
}

TEST(Vehicle, GainsNoEnergyOverRoughGround) {
  TestWorld world;
  world.add({.shape = terrain(
                 100, 2, [](float x, float z) { return 0.15f * std::sin(x) * std::sin(0.7f * z); }),
             .type = BodyType::kStatic});
  const BodyId car = add_car(world, {1, 0.5f, -80}, {.anti_roll = 0.5f});
  world.set_velocity(car, 15 * kZ, {}).value();
  const float start = world.energy();
  world.run(8, [&] { ASSERT_LE(world.energy(), start + 1); });
  EXPECT_GT(rotate(world[car].rotation, kY).y, 0.95f);
  EXPECT_GT(world[car].position.z, -30);
}

}  // namespace
}  // namespace skerry::internal
