// Rigid bodies: their handles, definitions and state.
#pragma once

#include <skerry/filter.h>
#include <skerry/math.h>
#include <skerry/settings.h>
#include <skerry/shape.h>

#include <compare>
#include <cstdint>
#include <optional>

namespace skerry {

// Names a body until it is removed, and is an error from then on. The default names none.
// Indices are small and reused, so they can index arrays of your own.
struct BodyId {
  std::uint32_t index = 0;
  std::uint32_t generation = 0;

  friend auto operator<=>(const BodyId&, const BodyId&) = default;
};

enum class BodyType : std::uint8_t {
  kStatic,     // Never moves by itself.
  kKinematic,  // Moves at the velocity that you set, and nothing pushes it.
  kDynamic,
};

// World axes along or about which a dynamic body cannot move. {.z, .rx, .ry} gives 2D.
struct AxisLocks {
  bool x = false;
  bool y = false;
  bool z = false;
  bool rx = false;
  bool ry = false;
  bool rz = false;

  friend bool operator==(const AxisLocks&, const AxisLocks&) = default;
};

// An inertia tensor about the centre of mass, in the body's frame. The last three are its entries
// off the diagonal, as URDF and MuJoCo give them.
struct Inertia {
  float xx = 0;
  float yy = 0;
  float zz = 0;
  float xy = 0;
  float xz = 0;
  float yz = 0;

  friend bool operator==(const Inertia&, const Inertia&) = default;
};

struct BodyDef {
  Shape shape{};
  BodyType type = BodyType::kDynamic;
  Vec3 position{};  // Of the shape's frame.
  Quat rotation{};
  Vec3 linear_velocity{};  // Of the centre of mass, in the world frame.
  Vec3 angular_velocity{};
  std::optional<float> density{};  // Default: 1000 kg/m³.
  std::optional<float> mass{};     // Wins over the density.
  float friction = 0.6f;           // See Material, and Settings for how a pair mixes two.
  float restitution = 0;           // From 0 to 1.
  float linear_damping = 0;        // Per second.
  float angular_damping = 0;
  float gravity_scale = 1;
  AxisLocks lock{};
  Filter filter{};
  bool sensor = false;  // Reports overlaps, and pushes nothing.
  bool bullet = false;  // Is swept against dynamic bodies and sensors too.
  bool can_sleep = true;
  bool asleep = false;
  SleepRule sleep_when{};
  std::uint64_t user_data = 0;
  // Each defaults to that of the shape, filled evenly with the body's mass.
  std::optional<Vec3> center_of_mass{};  // In the shape's frame.
  std::optional<Inertia> inertia{};
  // With `friction` and `restitution`, these are the Material of each part that has none.
  float rolling_resistance = 0;
  Vec3 surface_velocity{};
  std::uint32_t material_id = 0;
  // Makes a convex body solid only to what arrives from this side, given in the shape's frame.
  std::optional<Vec3> one_way{};
  // A body that is switched off keeps its pose and velocity, and takes no part in steps or queries.
  bool enabled = true;
};

struct BodyState {
  Vec3 position{};
  Quat rotation{};
  Vec3 linear_velocity{};
  Vec3 angular_velocity{};
  Vec3 center_of_mass{};  // In the world frame.
  float mass = 0;         // Zero unless the body is dynamic.
  BodyType type = BodyType::kDynamic;
  bool asleep = false;    // A kinematic body is too, while it stands still.
  float sleep_timer = 0;  // Seconds for which it has been slow.
  // Equal for the bodies of one island, and zero unless the body is dynamic. Any step or edit may
  // renumber islands.
  std::uint32_t island = 0;
  std::uint64_t user_data = 0;
};

// Where a body began and ended the last step, to draw it between the two.
struct Motion {
  Pose from{};
  Pose to{};
  bool teleported = false;  // It was added or placed, so `from` is not where it was last seen.
};

// The pose at a fraction of a motion, from 0 to 1.
Pose interpolate(const Motion& motion, float fraction);

}  // namespace skerry
