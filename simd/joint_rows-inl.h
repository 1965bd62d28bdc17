// The rows from which every joint is built.

#include "simd/access-inl.h"

SKERRY_BEGIN_LANES
SKERRY_INLINE_ALL

using JointHome = simd::JointFields<InLanes>;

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
struct Ends {
  Side a, b;
  Quat frame_a, frame_b;
  Vec3 arm_a, arm_b;
  Vec3 offset;     // From a's centre of mass to b's.
  Wrench applied;  // In this substep.
  Twist total;     // On b at its anchor, in the substeps that are over.

  // From a's anchor to b's.
  [[nodiscard]] Vec3 gap() const { return offset + arm_b - arm_a; }
  [[nodiscard]] Symmetric inverse_inertia() const { return a.inverse_inertia + b.inverse_inertia; }
  // How much a unit impulse along one row speeds up another.
  [[nodiscard]] Float influence(const Wrench& p, const Wrench& q) const {
    return dot(p.linear, scale(a.inverse_mass + b.inverse_mass, q.linear)) +
           dot(p.about_a, a.inverse_inertia * q.about_a) +
           dot(p.about_b, b.inverse_inertia * q.about_b);
  }
};

// One pass over a joint. A relax pass has a rate of zero and a mass_scale of one.
struct Sweep {
  Ends& ends;
  Twist a, b;
  Float bias_rate, mass_scale;
  Float substep;
  bool relaxing;

  [[nodiscard]] Vec3 spin() const { return b.angular - a.angular; }
  [[nodiscard]] Float speed(const Wrench& row) const {
    return dot(row.linear, b.linear - a.linear) + dot(row.about_b, b.angular) -
           dot(row.about_a, a.angular);
  }
  void apply(const Wrench& impulse) {
    a = a - ends.a.response(impulse.linear, impulse.about_a);
    b = b + ends.b.response(impulse.linear, impulse.about_b);
    ends.applied = ends.applied + impulse;
  }
  void apply_couple(const Vec3& impulse) {
    a.angular -= ends.a.inverse_inertia * impulse;
    b.angular += ends.b.inverse_inertia * impulse;
    ends.applied.about_a += impulse;
    ends.applied.about_b += impulse;
  }
};

// Up to three rows that hold an error at zero, solved together through K = L D Lᵀ. A row that
// nothing can move, or that repeats those before it, has no pivot and drops out.
struct Equalities {
  Vec3 inverse_pivots;
  Float xy, xz, yz;  // Of L.
  Vec3 error;
  Vec3 impulse;

  // `other` is the influence of a direction that these rows leave free. Against it, a row that
  // locks have left with only rounding errors can be told from a heavy one.
  void factor(const Symmetric& k, Float other = 0) {
    constexpr float kNoise = 1e-6f;
    const Float least = 1e-9f * (k.xx + k.yy + k.zz + other);
    inverse_pivots.x = select(k.xx > least, inverse_or_zero(k.xx), 0);
    xy = k.xy * inverse_pivots.x;
    xz = k.xz * inverse_pivots.x;
    const Float second = k.yy - xy * k.xy;
    inverse_pivots.y = select(second > kNoise * k.yy + least, inverse_or_zero(second), 0);
    const Float shared = k.yz - xy * k.xz;
    yz = shared * inverse_pivots.y;
    const Float third = k.zz - xz * k.xz - yz * shared;
    inverse_pivots.z = select(third > kNoise * k.zz + least, inverse_or_zero(third), 0);
  }

  // rᵀ K⁻¹ r.
  [[nodiscard]] Float weigh(Vec3 r) const {
    r.y -= xy * r.x;
    r.z -= xz * r.x + yz * r.y;
    return dot(r, scale(inverse_pivots, r));
  }

  // Returns the change of impulse.
  Vec3 solve(const Sweep& sweep, const Vec3& speed) {
    Vec3 r = sweep.relaxing ? speed : speed + sweep.bias_rate * error;
    r.y -= xy * r.x;
    r.z -= xz * r.x + yz * r.y;
    r = scale(inverse_pivots, r);
    r.y -= yz * r.z;
    r.x -= xy * r.y + xz * r.z;
    const Vec3 before = impulse;
    impulse = sweep.relaxing ? before - r : sweep.mass_scale * (before - r);
    return impulse - before;
  }
};

// [r]ᵀ W [r], where [r] is the cross product with r: how an impulse at an arm moves that same
// point by turning the body.
inline Symmetric through_arm(const Symmetric& w, const Vec3& r) {
  const Vec3 x = r.z * Vec3{w.xy, w.yy, w.yz} - r.y * Vec3{w.xz, w.yz, w.zz};
  const Vec3 y = r.x * Vec3{w.xz, w.yz, w.zz} - r.z * Vec3{w.xx, w.xy, w.xz};
  const Vec3 z = r.y * Vec3{w.xx, w.xy, w.xz} - r.x * Vec3{w.xy, w.yy, w.yz};
  return {cross(x, r).x, cross(y, r).y, cross(z, r).z, cross(y, r).x, cross(z, r).x, cross(z, r).y};
}

// Keeps the two anchors together. C = gap, so dC/dt = v_b + ω_b × r_b - v_a - ω_a × r_a.
struct PinRows {
  Equalities rows;

  void aim(const Ends& ends) {
    const Vec3 m = ends.a.inverse_mass + ends.b.inverse_mass;
    Symmetric k = through_arm(ends.a.inverse_inertia, ends.arm_a) +
                  through_arm(ends.b.inverse_inertia, ends.arm_b);
    k.xx += m.x;
    k.yy += m.y;
    k.zz += m.z;
    rows.factor(k);
    rows.error = ends.gap();
  }
  [[nodiscard]] static Wrench wrench(const Ends& ends, const Vec3& impulse) {
    return {impulse, cross(ends.arm_a, impulse), cross(ends.arm_b, impulse)};
  }
  void solve(Sweep& sweep) {
    const Ends& ends = sweep.ends;
    const Vec3 speed = velocity_at(sweep.b, ends.arm_b) - velocity_at(sweep.a, ends.arm_a);
    sweep.apply(wrench(ends, rows.solve(sweep, speed)));
  }
};

// Keeps the two frames parallel. C is the small turn from a's to b's, so dC/dt = ω_b - ω_a.
struct WeldRows {
  Equalities rows;

  void aim(const Ends& ends) {
    rows.factor(ends.inverse_inertia());
    rows.error = turn_between(ends.frame_a, ends.frame_b);
  }
  void solve(Sweep& sweep) { sweep.apply_couple(rows.solve(sweep, sweep.spin())); }
};

// Keeps `room` from going negative: speculative while there is some, and soft once there is none.
// Returns the change of impulse.
inline Float solve_limit(const Sweep& sweep, Float room, Float speed, Float mass, Float& impulse) {
  const Mask free = room > 0;
  const Float bias = room * select(free, 1 / sweep.substep, sweep.bias_rate);
  const Float before = impulse;
  impulse = max(select(free, 1, sweep.mass_scale) * (before - mass * (speed + bias)), 0);
  return impulse - before;
}

// A spring, a motor and two limits on one coordinate. They share a Jacobian, so they are solved
// against each other in one number.
struct DriveRows {
  Float inverse_mass, mass;
  Float above_low, below_high, stretch;
  Float spring, motor, low, high;  // Impulses.

  [[nodiscard]] Float impulse() const { return spring + motor + low - high; }

  void aim(const JointHome& home, Float coordinate, Float influence) {
    inverse_mass = influence;
    mass = inverse_or_zero(influence);
    above_low = coordinate - load(home.drive.low);
    below_high = load(home.drive.high) - coordinate;
    stretch = coordinate - load(home.drive.spring_target);
  }

  // An angle is known only up to whole turns. Limits take the one nearest to their middle, and the
  // spring the one nearest to its target, unless limits bar that way round.
  void aim_angle(const JointHome& home, Float angle, Float influence) {
    const Float middle = 0.5f * (load(home.drive.low) + load(home.drive.high));
    aim(home, middle + wrap_angle(angle - middle), influence);
    stretch = select(load(home.drive.high) < simd::kNoLimit, stretch, wrap_angle(stretch));
  }

  // The spring's force -m (ω² x + 2 ζ ω v), taken at the end of a substep h, gives the impulse
  //   λ = g / (1 + g) · (λ₀ - m (v + x ω / (2 ζ + h ω))),  with g = h ω (2 ζ + h ω).
  // That is a real force, not a correction, so the relax pass leaves it be. Where other rows make
  // the coordinate `heft` times as heavy as this row alone, the force is that much larger.
  Float pull(const JointHome& home, const Sweep& sweep, Float speed, Float heft) {
    const Float omega = 2 * kPi * load(home.drive.spring_frequency);
    const Float damping = 2 * load(home.drive.spring_damping_ratio) + sweep.substep * omega;
    const Float phase = heft * sweep.substep * omega;
    const Float gain = phase * damping;
    const Float before = spring;
    spring = (gain * (before - mass * speed) - mass * phase * omega * stretch) / (1 + gain);
    return spring - before;
  }

  // Returns the change of impulse.
  Float solve(const JointHome& home, const Sweep& sweep, Float speed, Float heft = 1) {
    Float change = sweep.relaxing ? 0 : pull(home, sweep, speed, heft);

    const Float most = sweep.substep * load(home.drive.motor_max_force);
    const Float lag = load(home.drive.motor_speed) - (speed + inverse_mass * change);
    const Float driven = clamp(motor + mass * lag, -most, most);
    change += driven - motor;
    motor = driven;

    change += solve_limit(sweep, above_low, speed + inverse_mass * change, mass, low);
    return change - solve_limit(sweep, below_high, -(speed + inverse_mass * change), mass, high);
  }

  // A motor has work to do unless it is off, or only presses on a limit.
  [[nodiscard]] Mask is_driving(const JointHome& home) const {
    const Float speed = load(home.drive.motor_speed);
    return (load(home.drive.motor_max_force) > 0) &
           (((speed > 0) & (high <= 0)) | ((speed < 0) & (low <= 0)));
  }

  void restore(const JointHome& home, Float substep) {
    spring = substep * load(home.forces.spring);
    motor = substep * load(home.forces.motor);
    low = substep * load(home.forces.low);
    high = substep * load(home.forces.high);
  }
  void save(JointHome& home, Float per_substep, Float share) const {
    renew(home.forces.spring, share, per_substep * spring);
    renew(home.forces.motor, share, per_substep * motor);
    renew(home.forces.low, share, per_substep * low);
    renew(home.forces.high, share, per_substep * high);
  }
};

SKERRY_INLINE_ALL_END
SKERRY_END_LANES
