// Undoing overlap must add no energy. The relax pass sees to that for a contact's own spring, but
// two cases escape it.

#include "simd/contact_state-inl.h"

SKERRY_BEGIN_LANES
SKERRY_INLINE_ALL

// 1. Deep overlap. A crowd of springs that all want to open is more than one relax pass can take
// back, and would burst apart. So a deep contact only stops its bodies from closing, and a separate
// push parts them: a velocity that moves them through one substep, and that `move` then takes away
// whole (a split impulse). Other contacts and joints feel the push, and can resist it.

// In tolerances: how much deeper than its load explains a contact must be, to be deep.
inline constexpr float kDeepOverlap = 4;
// The push does not turn bodies. So they must be free to move along the normal, with at least this
// fraction of the ease with which they move along all three axes.
inline constexpr float kMinMobility = 0.1f;

template <std::size_t kPoints>
Float inverse_mass_along_normal(const ContactConstraint<kPoints>& contact) {
  return dot(contact.axes.z,
             scale(contact.a.inverse_mass + contact.b.inverse_mass, contact.axes.z));
}

template <std::size_t kPoints>
Mask can_be_pushed(const ContactConstraint<kPoints>& contact) {
  const Vec3 sum = contact.a.inverse_mass + contact.b.inverse_mass;
  return inverse_mass_along_normal(contact) > kMinMobility * (sum.x + sum.y + sum.z);
}

// A point at rest has bias_rate · s + compliance · G_ii λ = 0.
template <std::size_t kPoints>
Mask is_deep(const ContactConstraint<kPoints>& contact) {
  Float lowest = contact.points[0].separation;
  for (std::size_t i = 1; i < kPoints; ++i) lowest = min(lowest, contact.points[i].separation);
  const Mask may_be = contact.bias_rate * lowest < -contact.deep_speed;
  if (!any(may_be)) [[likely]]
    return may_be;
  Float unexplained = 0;
  for (std::size_t i = 0; i < kPoints; ++i) {
    const ConstraintPoint& point = contact.points[i];
    unexplained =
        min(unexplained, contact.bias_rate * point.separation +
                             contact.compliance * contact.influence(i, i) * point.impulse);
  }
  return may_be & (unexplained < -contact.deep_speed);
}

// Adds to the bodies' pushes whatever it takes for them to part at bias_rate · depth. `speeds` are
// the points' own. In deep lanes, it takes the pushes out of those.
template <std::size_t kPoints>
void push_apart(const Pass& pass, const ContactConstraint<kPoints>& contact, Mask deep,
                Column<kPoints>& speeds, Twist& a, Twist& b) {
  const Vec3 normal = contact.axes.z;
  const Vec3 push_a = to_twist(contact.a.read(pass.pushes)).linear;
  const Vec3 push_b = to_twist(contact.b.read(pass.pushes)).linear;
  const Float pushing = dot(normal, push_b - push_a);
  Float lacking = 0;
  for (std::size_t i = 0; i < kPoints; ++i) {
    const Float wanted =
        min(-contact.bias_rate * contact.points[i].separation, pass.constants.max_push_speed);
    speeds[i] = select(deep, speeds[i] - pushing, speeds[i]);
    lacking = max(lacking, wanted - max(speeds[i], 0) - pushing);
  }
  const Vec3 impulse = (lacking * inverse_or_zero(inverse_mass_along_normal(contact))) * normal;
  const auto add = [&](const ConstraintBody& body, const Vec3& push, const Vec3& change,
                       Twist& velocity) {
    velocity.linear = select(deep, velocity.linear + change, velocity.linear);
    store_records(IndexedRecords{pass.pushes, body.write_to},
                  to_columns({select(deep, push + change, push), zero_vector()}, 0));
  };
  add(contact.a, push_a, -scale(contact.a.inverse_mass, impulse), a);
  add(contact.b, push_b, scale(contact.b.inverse_mass, impulse), b);
}

// 2. Curvature. A manifold is flat, so a ball in a bowl, or a cup on its rim, runs a little way
// into the true surface. Lifting it out again does work that its motion should have paid for. The
// contact owes that work (see `overwrite` in core/dynamics/contacts.cc), and pays it by braking the
// sliding u and rolling ω that ran it in. The impulses -α m u and -α I ω take out α (m u² + I ω²).

// The most that α may be in one step. Several contacts of a body must not reverse its motion.
inline constexpr float kMaxBraking = 0.25f;
// The fraction of an unpaid debt that is kept for the next step, so that it cannot brake some later
// motion.
inline constexpr float kKeptDebt = 0.5f;

// Applies one substep's share, which the bodies' warm start repeats. Returns the debt that is left.
template <std::size_t kPoints>
Float pay_debt(const Pass& pass, const ContactConstraint<kPoints>& contact, Float debt, Twist& a,
               Twist& b) {
  const auto across_normal = [&](const Vec3& v) {
    return v - dot(contact.axes.z, v) * contact.axes.z;
  };
  const Twist of_a = contact.a.motion(pass);
  const Twist of_b = contact.b.motion(pass);
  const Vec3 slide =
      across_normal(velocity_at(of_b, contact.arm_b) - velocity_at(of_a, contact.arm_a));
  const Vec3 roll = across_normal(of_b.angular - of_a.angular);
  const Symmetric inverse_inertia = contact.a.inverse_inertia + contact.b.inverse_inertia;
  const Float inertia = dot(roll, roll) * inverse_or_zero(dot(roll, inverse_inertia * roll));
  const Float energy = contact.tangent_mass * dot(slide, slide) + inertia * dot(roll, roll);
  const Float braking = min(debt * inverse_or_zero(energy), kMaxBraking);

  const Float share = braking / static_cast<float>(pass.constants.substeps);
  const Vec3 linear = (share * contact.tangent_mass) * slide;
  const Vec3 couple = (share * inertia) * roll;
  const Mask owes = debt > 0;
  a = select(owes, a + contact.a.velocity_delta(linear, cross(contact.arm_a, linear) + couple), a);
  b = select(owes, b - contact.b.velocity_delta(linear, cross(contact.arm_b, linear) + couple), b);
  return select(owes, kKeptDebt * (debt - braking * energy), debt);
}

SKERRY_INLINE_ALL_END
SKERRY_END_LANES
