// Forces that depend on a body's shape. See docs/games.md.
#pragma once

#include <skerry/math.h>

#include <optional>

namespace skerry {

struct Blast {
  Vec3 center{};
  float radius = 0;  // At which it has faded, evenly, to nothing.
  // At the centre, on each unit of the area that a body shows to it. A negative one pulls.
  float impulse_per_area = 0;
};

// It fills the space under a plane.
struct Fluid {
  Vec3 point{};  // On its surface.
  Vec3 normal{0, 1, 0};
  std::optional<float> density{};  // Default: 1000 kg/m³.
  // Per second, for a body that is as dense as the fluid and wholly under.
  float linear_drag = 2;
  float angular_drag = 2;
  Vec3 velocity{};
};

}  // namespace skerry
