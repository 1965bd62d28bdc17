#include "core/dynamics/body_spec.h"

#include "core/base/check.h"
#include "core/math/vector.h"

namespace skerry::internal::dynamics {

Result<void> check_mass(const BodySpec& spec) {
  if (spec.type != BodyType::kDynamic) return {};
  SKERRY_TRY(check_range("mass", spec.mass.mass, kMinMass, kMaxMass));
  const Vec3 moments = spec.mass.moments;
  if (is_finite(moments) && smallest(moments) >= kMinMoment && largest(moments) <= kMaxMoment)
    return {};
  return invalid("mass", "needs moments of inertia from 1e-24 to 1e30, not " + to_text(moments));
}

Result<void> check_velocity(BodyType type, const Twist& velocity) {
  SKERRY_TRY(check_coordinates("linear_velocity", velocity.linear));
  SKERRY_TRY(check_coordinates("angular_velocity", velocity.angular));
  if (type != BodyType::kStatic || is_zero(velocity)) return {};
  return invalid(velocity.linear != Vec3{} ? "linear_velocity" : "angular_velocity",
                 "must be zero for a static body; a kinematic one can move");
}

}  // namespace skerry::internal::dynamics
