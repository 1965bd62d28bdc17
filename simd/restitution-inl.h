// Bounces, which follow the last substep.

#include "simd/push_out-inl.h"

SKERRY_BEGIN_LANES
SKERRY_INLINE_ALL

// A pair is idle if its gap is over this fraction of its tolerance, which a resting contact's is
// not,
inline constexpr float kIdleGapFraction = 0.1f;
// and it closes at less than this fraction of the restitution threshold, which is far from a blow.
inline constexpr float kIdleSpeedFraction = 0.05f;

// Whether a pair has restitution, but at every point no impulse, a gap, and
// almost no closing speed. If one body were struck during this step, as in Newton's cradle, the
// speculative contact would pass the blow on inelastically, since restitution sees only the initial
// speed. Disabled, the pair meets in the next step with its true speed of impact.
template <std::size_t kPoints>
Mask is_idle(const StepConstants& constants, Float tolerance, Mask has_restitution,
             const ContactConstraint<kPoints>& contact) {
  Mask idle = has_restitution;
  for (std::size_t i = 0; i < kPoints; ++i) {
    const ConstraintPoint& point = contact.points[i];
    idle = idle & (point.impulse <= 0) & (point.separation > kIdleGapFraction * tolerance) &
           (contact.initial_speed[i] > -kIdleSpeedFraction * constants.restitution_threshold);
  }
  return idle;
}

// Manifolds that share a blow must not each give back all of it. So each may give only r times the
// impulses λ that it took (Poisson's law), with r found before any has acted. If its points went
// from speeds v₀ to v₁, with a = λ · v₁ and b = λ · (v₁ - v₀), it took the energy b/2 - a, and r λ
// gives back r a + r² b/2. That is e² of it when
//   r = (√(a² + e² b (b - 2a)) - a) / b,
// which is e if the points have just stopped.
template <std::size_t kPoints, bool kHasSurface>
SKERRY_KERNEL void measure_impacts(const Pass& pass, const Lanes& lanes) {
  for (ContactCursor<kPoints, kHasSurface> at(lanes); at; ++at) {
    const Float restitution = load(at.block().restitution);
    if (!any(restitution > 0)) continue;
    ContactConstraint<kPoints>& contact = at.scratch();
    const Vec3 velocity =
        contact.relative(contact.a.velocity(pass), contact.b.velocity(pass)).normal;
    Float taken = 0;
    Float a = 0;
    Float b = 0;
    for (std::size_t i = 0; i < kPoints; ++i) {
      const ConstraintPoint& point = contact.points[i];
      taken += point.total_impulse;
      a += point.total_impulse * point.speed(velocity);
      b += point.total_impulse * (point.speed(velocity) - contact.initial_speed[i]);
    }
    const Float left = a * inverse_or_zero(b);
    const Float squared = left * left + restitution * restitution * max(1 - 2 * left, 0);
    contact.max_rebound = (sqrt(squared) - left) * taken;
  }
}

// Newton's law of restitution: a point that struck leaves at e times its speed of impact. A point
// struck if it took an impulse, and was closing faster than the threshold when the step began.
//
// The step begins at a separation s₀ with a speed v₀, and ends at s₁. Neither is quite at the
// surface, so both speeds are carried there under the gravity g that closes the gap:
//   impact² = v₀² + 2 g s₀,   v₁² = e² impact² - 2 g s₁.
// Otherwise the height of a rebound would depend on where in a step the impact fell.
template <std::size_t kPoints>
struct Rebound {
  Column<kPoints> speeds;
  std::array<Mask, kPoints> struck;
  Mask any_struck;
};

template <std::size_t kPoints>
Rebound<kPoints> find_rebound(const Pass& pass, const ContactConstraint<kPoints>& contact,
                              Float restitution) {
  const Float closing_gravity = (contact.a.gravity_scale(pass) - contact.b.gravity_scale(pass)) *
                                dot(contact.axes.z, contact.b.gravity(pass));
  // Semi-implicit Euler keeps a speed half a substep behind its position: true = kept - g h / 2.
  const Float lag = 0.5f * pass.constants.substep * closing_gravity;
  Rebound<kPoints> rebound;
  rebound.any_struck = restitution < 0;
  for (std::size_t i = 0; i < kPoints; ++i) {
    const ConstraintPoint& point = contact.points[i];
    const Float speed = contact.initial_speed[i];
    rebound.struck[i] = (restitution > 0) & (speed < -pass.constants.restitution_threshold) &
                        (point.total_impulse > 0);
    const Float impact_squared =
        (speed - lag) * (speed - lag) + 2 * closing_gravity * contact.initial_separation[i];
    rebound.speeds[i] = lag + sqrt(max(restitution * restitution * impact_squared -
                                           2 * closing_gravity * point.separation,
                                       0));
    rebound.any_struck = rebound.any_struck | rebound.struck[i];
  }
  return rebound;
}

template <std::size_t kPoints, bool kHasSurface>
SKERRY_KERNEL void apply_restitution(const Pass& pass, const Lanes& lanes) {
  for (ContactCursor<kPoints, kHasSurface> at(lanes); at; ++at) {
    const Float restitution = load(at.block().restitution);
    if (!any(restitution > 0)) continue;
    ContactConstraint<kPoints>& contact = at.scratch();
    const auto [target_speed, struck, any_struck] = find_rebound(pass, contact, restitution);
    if (!any(any_struck)) continue;

    std::array<ConstraintPoint, kPoints> points = contact.points;
    for (ConstraintPoint& point : points) point.impulse = 0;
    const Twist a = contact.a.velocity(pass);
    const Twist b = contact.b.velocity(pass);
    const Vec3 normal_velocity = contact.relative(a, b).normal;
    Triangular<kPoints> influence = contact.influence;
    keep_points(influence, struck);
    Column<kPoints> errors;
    for (std::size_t i = 0; i < kPoints; ++i)
      errors[i] = points[i].speed(normal_velocity) - target_speed[i];
    const Vec3 rebound = solve_normals(influence, errors, rigid<kPoints>(), points);
    const Float share =
        select(any_struck & (rebound.x > contact.max_rebound), contact.max_rebound / rebound.x, 1);
    Twist after_a = a;
    Twist after_b = b;
    contact.apply_normal(share * rebound, after_a, after_b);
    for (std::size_t i = 0; i < kPoints; ++i)
      contact.points[i].total_impulse += share * points[i].impulse;
    contact.a.set_velocity(pass, select(any_struck, after_a, a));
    contact.b.set_velocity(pass, select(any_struck, after_b, b));
  }
}

SKERRY_INLINE_ALL_END
SKERRY_END_LANES
