// The rows from which every joint is built.
//
// A row holds an error C at zero, or above it. Its Jacobian J gives dC/dt = J v, an impulse λ
// changes the velocities by M⁻¹ Jᵀ λ, and K = J M⁻¹ Jᵀ is the inverse of its effective mass. One
// pass sets the accumulated impulse to
//   λ ← mass_scale · (λ - K⁻¹ (J v + bias_rate · C)),
// which is the soft constraint of `Softness` in kernels.h. Below, h is the substep, r an arm from a
// centre of mass to its anchor, and W an inverse inertia in the world frame.

#include "simd/access-inl.h"

SKERRY_BEGIN_LANES
SKERRY_INLINE_ALL

using JointBlock = simd::JointFields<InLanes>;

// A pivot is what subtraction leaves of a diagonal entry of K. Below this fraction of the entry,
// about 8 epsilons, it is noise: the row repeats those before it.
inline constexpr float kMinPivotOfDiagonal = 1e-6f;
// Below this fraction of K's trace, a pivot is what rounding has left of a row that is locked.
inline constexpr float kMinPivotOfTrace = 1e-9f;

// A spring that is stiff for its row is damped until it takes so many substeps to close its
// stretch. Otherwise a chain of them rings.
inline constexpr float kMinSubstepsToClose = 3.6f;

// An impulse on b, with its moments about each centre of mass. Body a gets the opposite. A row's
// Jacobian has the same form: it is the row's unit impulse.
struct Wrench {
  Vec3 linear, about_a, about_b;
};

inline Wrench couple(const Vec3& torque) { return {zero_vector(), torque, torque}; }
inline Wrench operator+(const Wrench& p, const Wrench& q) {
  return {p.linear + q.linear, p.about_a + q.about_a, p.about_b + q.about_b};
}
inline Wrench operator*(Float s, const Wrench& p) {
  return {s * p.linear, s * p.about_a, s * p.about_b};
}

// The two bodies of a joint, followed through the substeps.
struct JointBodies {
  ConstraintBody a, b;
  Quat frame_a, frame_b;
  Vec3 arm_a, arm_b;
  Vec3 offset;     // From a's centre of mass to b's.
  Wrench applied;  // In this substep.
  // What that has added to the bodies' spins, less what it would add with their present inertias.
  Vec3 excess_a, excess_b;
  Twist total_impulse;  // On b at its anchor, in the substeps that are over.

  // From a's anchor to b's.
  [[nodiscard]] Vec3 gap() const { return offset + arm_b - arm_a; }
  [[nodiscard]] Symmetric inverse_inertia() const { return a.inverse_inertia + b.inverse_inertia; }
  // The entry p M⁻¹ qᵀ of K: the speed along row p that a unit impulse along row q gives.
  [[nodiscard]] Float inverse_effective_mass(const Wrench& p, const Wrench& q) const {
    return dot(p.linear, scale(a.inverse_mass + b.inverse_mass, q.linear)) +
           dot(p.about_a, a.inverse_inertia * q.about_a) +
           dot(p.about_b, b.inverse_inertia * q.about_b);
  }
};

// What one pass over a joint works on. A relax pass has a bias rate of 0 and a mass scale of 1.
struct SolveContext {
  JointBodies& bodies;
  Twist a, b;
  Float bias_rate, mass_scale;
  Float substep;
  Float max_spring_frequency;
  bool relaxing;

  [[nodiscard]] Vec3 relative_spin() const { return b.angular - a.angular; }
  // J v.
  [[nodiscard]] Float speed(const Wrench& row) const {
    return dot(row.linear, b.linear - a.linear) + dot(row.about_b, b.angular) -
           dot(row.about_a, a.angular);
  }
  void apply(const Wrench& impulse) {
    a = a - bodies.a.velocity_delta(impulse.linear, impulse.about_a);
    b = b + bodies.b.velocity_delta(impulse.linear, impulse.about_b);
    bodies.applied = bodies.applied + impulse;
  }
  void apply_couple(const Vec3& impulse) {
    a.angular -= bodies.a.inverse_inertia * impulse;
    b.angular += bodies.b.inverse_inertia * impulse;
    bodies.applied.about_a += impulse;
    bodies.applied.about_b += impulse;
  }
};

// Up to three rows that hold an error at zero, solved together through K = L D Lᵀ. A row that
// nothing can move, or that repeats those before it, has no pivot and drops out.
struct EqualityRows {
  Vec3 inverse_pivots;
  Float xy, xz, yz;  // Of L.
  Vec3 error;
  Vec3 impulse;

  // `free_row` is K's entry for a direction that these rows leave free, and counts towards the
  // trace. If locks left all of these rows with only rounding errors, they would otherwise pass for
  // heavy.
  void factor(const Symmetric& k, Float free_row = 0) {
    const Float min_pivot = kMinPivotOfTrace * (k.xx + k.yy + k.zz + free_row);
    inverse_pivots.x = select(k.xx > min_pivot, inverse_or_zero(k.xx), 0);
    xy = k.xy * inverse_pivots.x;
    xz = k.xz * inverse_pivots.x;
    const Float second = k.yy - xy * k.xy;
    inverse_pivots.y =
        select(second > kMinPivotOfDiagonal * k.yy + min_pivot, inverse_or_zero(second), 0);
    const Float shared = k.yz - xy * k.xz;
    yz = shared * inverse_pivots.y;
    const Float third = k.zz - xz * k.xz - yz * shared;
    inverse_pivots.z =
        select(third > kMinPivotOfDiagonal * k.zz + min_pivot, inverse_or_zero(third), 0);
  }

  // The quadratic form rᵀ K⁻¹ r = yᵀ D⁻¹ y, where L y = r.
  [[nodiscard]] Float inverse_form(Vec3 r) const {
    r.y -= xy * r.x;
    r.z -= xz * r.x + yz * r.y;
    return dot(r, scale(inverse_pivots, r));
  }

  // One pass for J v = `speed`, by forward and back substitution. Returns the change of impulse.
  Vec3 solve(const SolveContext& context, const Vec3& speed) {
    Vec3 r = context.relaxing ? speed : speed + context.bias_rate * error;
    r.y -= xy * r.x;
    r.z -= xz * r.x + yz * r.y;
    r = scale(inverse_pivots, r);
    r.y -= yz * r.z;
    r.x -= xy * r.y + xz * r.z;
    const Vec3 before = impulse;
    impulse = context.relaxing ? before - r : context.mass_scale * (before - r);
    return impulse - before;
  }
};

// [r]ᵀ W [r], where [r] is the matrix of the cross product with r. An impulse P at the arm r adds
// W (r × P) to the spin, and so [r]ᵀ W [r] P to the velocity of that same point.
inline Symmetric inverse_mass_at_arm(const Symmetric& w, const Vec3& r) {
  const Vec3 x = r.z * Vec3{w.xy, w.yy, w.yz} - r.y * Vec3{w.xz, w.yz, w.zz};
  const Vec3 y = r.x * Vec3{w.xz, w.yz, w.zz} - r.z * Vec3{w.xx, w.xy, w.xz};
  const Vec3 z = r.y * Vec3{w.xx, w.xy, w.xz} - r.x * Vec3{w.xy, w.yy, w.yz};
  return {cross(x, r).x, cross(y, r).y, cross(z, r).z, cross(y, r).x, cross(z, r).x, cross(z, r).y};
}

// The point-to-point constraint, which keeps the two anchors together.
//   C = x_b + r_b - x_a - r_a,
//   dC/dt = v_b + ω_b × r_b - v_a - ω_a × r_a,
//   K = 1/m_a + 1/m_b + [r_a]ᵀ W_a [r_a] + [r_b]ᵀ W_b [r_b].
struct PointRows {
  EqualityRows rows;

  void prepare(const JointBodies& bodies) {
    const Vec3 m = bodies.a.inverse_mass + bodies.b.inverse_mass;
    Symmetric k = inverse_mass_at_arm(bodies.a.inverse_inertia, bodies.arm_a) +
                  inverse_mass_at_arm(bodies.b.inverse_inertia, bodies.arm_b);
    k.xx += m.x;
    k.yy += m.y;
    k.zz += m.z;
    rows.factor(k);
    rows.error = bodies.gap();
  }
  [[nodiscard]] static Wrench wrench(const JointBodies& bodies, const Vec3& impulse) {
    return {impulse, cross(bodies.arm_a, impulse), cross(bodies.arm_b, impulse)};
  }
  void solve(SolveContext& context) {
    const JointBodies& bodies = context.bodies;
    const Vec3 speed = velocity_at(context.b, bodies.arm_b) - velocity_at(context.a, bodies.arm_a);
    context.apply(wrench(bodies, rows.solve(context, speed)));
  }
};

// Keeps the two frames parallel.
//   C = the rotation vector from a's frame to b's,
//   dC/dt = ω_b - ω_a, while C is small,
//   K = W_a + W_b.
struct OrientationRows {
  EqualityRows rows;

  void prepare(const JointBodies& bodies) {
    rows.factor(bodies.inverse_inertia());
    rows.error = turn_between(bodies.frame_a, bodies.frame_b);
  }
  void solve(SolveContext& context) {
    context.apply_couple(rows.solve(context, context.relative_spin()));
  }
};

// The inequality C = clearance ≥ 0, where dC/dt = speed. Returns the change of impulse.
//   C > 0, speculative:   λ ← max(λ - m (speed + C / h), 0)
//   C ≤ 0, soft:          λ ← max(mass_scale · (λ - m (speed + bias_rate · C)), 0)
inline Float solve_limit(const SolveContext& context, Float clearance, Float speed, Float mass,
                         Float& impulse) {
  const Mask inside = clearance > 0;
  const Float bias = clearance * select(inside, 1 / context.substep, context.bias_rate);
  const Float before = impulse;
  impulse = max(select(inside, 1, context.mass_scale) * (before - mass * (speed + bias)), 0);
  return impulse - before;
}

// A spring, a motor and two limits on one coordinate x. They share a Jacobian, so they are solved
// against each other in one number: an impulse Δλ from any adds Δλ / m to the speed v = dx/dt.
//   spring   see `solve_spring`
//   motor    λ ← clamp(λ + m (motor_speed - v), ±h · motor_max_force)
//   limits   C = x - low ≥ 0 and C = high - x ≥ 0
struct DriveRows {
  Float inverse_mass, mass;
  Float above_low, below_high, stretch;
  Float spring, motor, low, high;  // Accumulated impulses.

  [[nodiscard]] Float impulse() const { return spring + motor + low - high; }

  // `k` is the row's J M⁻¹ Jᵀ.
  void prepare(const JointBlock& block, Float coordinate, Float k) {
    inverse_mass = k;
    mass = inverse_or_zero(k);
    above_low = coordinate - load(block.drive.low);
    below_high = load(block.drive.high) - coordinate;
    stretch = coordinate - load(block.drive.spring_target);
  }

  // An angle is known only modulo 2π. Limits take the value within π of their middle. With no
  // limits, the spring takes the value within π of its target; with limits, the short way may be
  // barred.
  void prepare_angle(const JointBlock& block, Float angle, Float k) {
    const Float middle = 0.5f * (load(block.drive.low) + load(block.drive.high));
    prepare(block, middle + wrap_angle(angle - middle), k);
    stretch = select(load(block.drive.high) < simd::kNoLimit, stretch, wrap_angle(stretch));
  }

  // A spring of angular frequency ω and stretch x acts on a mass that other rows may make
  // `inertia_ratio` times this row's m. Over a substep h its impulse is -m (k x + d v), with
  //   k = inertia_ratio · h ω²,   d = inertia_ratio · 2 ζ h ω.
  // The solve pass takes x at the end of the move, x + h v, and the relax pass has that x already.
  // With g = d + h k in the one and d in the other, and v what λ leaves of the speed,
  //   λ = (g (λ₀ - m v₀) - m k x) / (1 + g).
  // Both passes must solve it, or it would fight the other rows with a speed that is out of date.
  Float solve_spring(const JointBlock& block, const SolveContext& context, Float speed,
                     Float inertia_ratio) {
    const Float phase = 2 * kPi *
                        min(load(block.drive.spring_frequency), context.max_spring_frequency) *
                        context.substep;
    const Float hk = inertia_ratio * phase * phase;
    const Float wanted = inertia_ratio * 2 * load(block.drive.spring_damping_ratio) * phase;
    const Float damping = max(wanted, (kMinSubstepsToClose * hk / (1 + hk) - 1) * hk);
    const Float gain = context.relaxing ? damping : damping + hk;
    const Float before = spring;
    spring = (gain * (before - mass * speed) - mass * hk * stretch / context.substep) / (1 + gain);
    return spring - before;
  }

  // Returns the change of impulse.
  Float solve(const JointBlock& block, const SolveContext& context, Float speed,
              Float inertia_ratio = 1) {
    Float change = solve_spring(block, context, speed, inertia_ratio);

    const Float max_impulse = context.substep * load(block.drive.motor_max_force);
    const Float speed_error = load(block.drive.motor_speed) - (speed + inverse_mass * change);
    const Float motor_impulse = clamp(motor + mass * speed_error, -max_impulse, max_impulse);
    change += motor_impulse - motor;
    motor = motor_impulse;

    change += solve_limit(context, above_low, speed + inverse_mass * change, mass, low);
    return change - solve_limit(context, below_high, -(speed + inverse_mass * change), mass, high);
  }

  // Whether the motor has a force and a speed, and the limit ahead of it bears no impulse. Such a
  // motor keeps its island awake.
  [[nodiscard]] Mask is_driving(const JointBlock& block) const {
    const Float speed = load(block.drive.motor_speed);
    return (load(block.drive.motor_max_force) > 0) &
           (((speed > 0) & (high <= 0)) | ((speed < 0) & (low <= 0)));
  }

  void restore(const JointBlock& block, Float substep) {
    spring = substep * load(block.forces.spring);
    motor = substep * load(block.forces.motor);
    low = substep * load(block.forces.low);
    high = substep * load(block.forces.high);
  }
  void save(JointBlock& block, Float per_substep, Float weight) const {
    blend(block.forces.spring, weight, per_substep * spring);
    blend(block.forces.motor, weight, per_substep * motor);
    blend(block.forces.low, weight, per_substep * low);
    blend(block.forces.high, weight, per_substep * high);
  }
};

SKERRY_INLINE_ALL_END
SKERRY_END_LANES
