// A car for tests and benchmarks.
#pragma once

#include <skerry/world.h>

#include <array>

#include "core/testing/shape_builders.h"

namespace skerry::internal::inline test_support {

inline constexpr float kCarMass = 1200;
inline constexpr float kWheelbase = 2.8f;
inline constexpr float kWheelRadius = 0.35f;

// Front left, front right, rear left and rear right. Each is a copy of `wheel`.
inline VehicleDef four_wheels(const WheelDef& wheel = {}) {
  VehicleDef def{.wheels = {wheel, wheel, wheel, wheel}};
  for (std::uint32_t i = 0; i < 4; ++i) {
    def.wheels[i].position = {i % 2 == 0 ? 0.9f : -0.9f, 0.05f,
                              (i < 2 ? 0.5f : -0.5f) * kWheelbase};
    def.wheels[i].opposite = i ^ 1;
  }
  return def;
}

// It faces along Z, and stands on its wheels at about `place`.
inline BodyId add_car(World& world, Vec3 place = {}, const WheelDef& wheel = {}) {
  const BodyId car =
      world
          .add_body({.shape = box(0.8f, 0.2f, 2), .position = place + 0.49f * kY, .mass = kCarMass})
          .value();
  world.set_vehicle(car, four_wheels(wheel)).value();
  return car;
}

// Only the front wheels steer.
inline void drive(World& world, BodyId car, const WheelControl& control) {
  const WheelControl rear{0, control.drive_torque, control.brake_torque};
  world.set_wheel_controls(car, std::array{control, control, rear, rear}).value();
}

}  // namespace skerry::internal::inline test_support
