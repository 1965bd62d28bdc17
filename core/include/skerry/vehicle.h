// Vehicles: dynamic bodies on cast wheels. See docs/vehicles.md.
#pragma once

#include <skerry/body.h>
#include <skerry/math.h>

#include <cstdint>
#include <optional>
#include <vector>

namespace skerry {

struct WheelDef {
  Vec3 position{};  // Of its hub at full compression, in the frame of the body's shape.
  std::optional<float> radius{};  // Default: 0.35 m.
  std::optional<float> travel{};  // From there down to full extension. Default: 0.3 m.
  // Of its spring, under an equal share of the body's mass.
  float frequency = 1.5f;
  float damping_ratio = 0.5f;
  // The other wheel of its axle, and the stiffness of the bar between them over that of a spring.
  std::optional<std::uint32_t> opposite{};
  float anti_roll = 0;
  // About its axle. Default: that of a disc with 5% of its share of the mass.
  std::optional<float> inertia{};
  float friction = 1.5f;  // It is mixed with the ground's.
  float rolling_resistance = 0.015f;
  // Until it slides, a tyre's force is its load times these, times its slip ratio or slip angle.
  float longitudinal_stiffness = 20;
  float cornering_stiffness = 15;

  friend bool operator==(const WheelDef&, const WheelDef&) = default;
};

struct VehicleDef {
  std::vector<WheelDef> wheels{};
  Vec3 forward{0, 0, 1};  // In the frame of the body's shape, as is the next.
  Vec3 up{0, 1, 0};

  friend bool operator==(const VehicleDef&, const VehicleDef&) = default;
};

// It holds until it is changed.
struct WheelControl {
  float steer = 0;         // In radians about the vehicle's up, so a positive one turns left.
  float drive_torque = 0;  // A positive one drives forward.
  float brake_torque = 0;

  friend bool operator==(const WheelControl&, const WheelControl&) = default;
};

struct WheelState {
  Pose pose{};  // In the world, steered and rolled. Its Y is the axle, as a cylinder's is.
  float radius = 0;
  float extension = 0;  // Of its suspension, from 0 to its travel.
  float spin = 0;       // In radians a second, forward.
  WheelControl control{};
  // The rest is zero in the air.
  BodyId ground{};
  std::uint32_t ground_part = 0;
  std::uint32_t ground_material = 0;  // Material::id.
  Vec3 ground_point{};
  Vec3 ground_normal{};
  float load = 0;
  // Of the tyre, along its heading and then to its left: the ground's force on it, and how fast its
  // tread slides over the ground.
  float longitudinal_force = 0;
  float lateral_force = 0;
  float longitudinal_slip = 0;
  float lateral_slip = 0;
};

}  // namespace skerry
