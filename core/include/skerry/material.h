// What surfaces are made of. See docs/materials.md.
#pragma once

#include <skerry/math.h>

#include <cstdint>
#include <optional>

namespace skerry {

struct Material {
  float friction = 0.6f;
  float restitution = 0;  // From 0 to 1.
  // The torque against rolling is this times the load times the radius. A pair takes the larger.
  float rolling_resistance = 0;
  Vec3 surface_velocity{};  // As of a conveyor belt, in the frame of the body's shape.
  std::uint32_t id = 0;     // Yours, to choose a sound by.

  friend bool operator==(const Material&, const Material&) = default;
};

// How a pair makes one number of its two materials'.
enum class Mixing : std::uint8_t { kGeometricMean, kMean, kMinimum, kMaximum, kProduct };

// Changes the contacts between two given bodies. A field that is unset leaves them as they are.
struct PairRule {
  bool collide = true;
  std::optional<float> friction{};
  std::optional<float> restitution{};
  std::optional<float> rolling_resistance{};
  // The velocity to which friction brings the second body over the first, in the world frame.
  std::optional<Vec3> surface_velocity{};

  friend bool operator==(const PairRule&, const PairRule&) = default;
};

}  // namespace skerry
