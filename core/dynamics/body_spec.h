// What the solver is told of a body.
#pragma once

#include <skerry/body.h>
#include <skerry/math.h>
#include <skerry/result.h>
#include <skerry/settings.h>

#include "core/schema/body_fields.h"
#include "simd/layout.h"

namespace skerry::internal::dynamics {

// A linear and an angular part: a velocity, a load or an impulse.
using Twist = simd::BodyMotion<simd::InRow>;

inline bool is_zero(const Twist& twist) {
  return twist.linear == Vec3{} && twist.angular == Vec3{};
}

// Everything about a body that only an edit changes. A change to any of it wakes a dynamic body.
struct BodySpec {
  // These are copied from its definition, by `schema::spec_fields`.
  BodyType type = BodyType::kStatic;
  AxisLocks lock;
  bool can_sleep = true;
  float linear_damping = 0;
  float angular_damping = 0;
  float gravity_scale = 1;
  SleepRule sleep_when;

  // These follow from its shape.
  MassProperties mass;
  float outer_radius = 0;    // From the centre of mass to the farthest point.
  float turning_radius = 0;  // A turn moves the surface no more than a point this far out.

  friend bool operator==(const BodySpec&, const BodySpec&) = default;
};

// The part that is copied from a BodyDef or a SolverBodyDef.
template <class Definition>
BodySpec copy_spec(const Definition& def) {
  BodySpec spec;
  schema::spec_fields(schema::kCopy, spec, def);
  return spec;
}

inline constexpr float kMinMoment = 1e-24f;
inline constexpr float kMaxMoment = 1e30f;

// A dynamic body needs a mass and moments whose inverses are in range.
Result<void> check_mass(const BodySpec& spec);
// It must be in range, and zero for a static body.
Result<void> check_velocity(BodyType type, const Twist& velocity);

}  // namespace skerry::internal::dynamics
