// Each type of joint, as a choice of rows. A type has three functions:
//   prepare               finds its Jacobians, masses and errors for the present poses;
//   accumulated_impulse   is Jᵀ λ over all its rows, for warm starting;
//   solve                 makes one pass. The anchors come last, because a gap between them is the
//                         error that shows most.
//
// The passes find a type's rows by the names `linear`, `angular`, `drive` and `cone`, and keep
// their impulses in `JointForces` between steps. Below, x, y and z are the axes of a joint's frame,
// z is the joint's axis, and Δω = ω_b - ω_a. The other symbols are those of joint_rows-inl.h.

#include "simd/joint_rows-inl.h"

SKERRY_BEGIN_LANES
SKERRY_INLINE_ALL

// The least value of 1 + cos(swing), reached at 172°. Twist has no meaning at a swing of half a
// turn, where its Jacobian would divide by zero.
inline constexpr float kMinTwistDivisor = 0.01f;
// The least value of 1 / (a hinge's inertia ratio). It is a difference from 1, and anything smaller
// is mostly rounding.
inline constexpr float kMinInverseInertiaRatio = 1e-5f;

// The angle of b about the axis. Splitting the relative rotation into q = swing · twist gives
// twist = 2 atan2(q_z, q_w), which is within π if q is taken with q_w ≥ 0.
inline Float twist_angle(const JointBodies& bodies) {
  const Quat relative = conjugate(bodies.frame_a) * bodies.frame_b;
  const Float sign = select(relative.w < 0, -1, 1);
  return 2 * atan2(sign * relative.v.z, sign * relative.w);
}

// Three point rows, and nothing else.
struct BallJoint {
  PointRows linear;

  void prepare(const JointBlock& /*block*/, const JointBodies& bodies) { linear.prepare(bodies); }
  [[nodiscard]] Wrench accumulated_impulse(const JointBodies& bodies) const {
    return PointRows::wrench(bodies, linear.rows.impulse);
  }
  void solve(const JointBlock& /*block*/, SolveContext& context) { linear.solve(context); }
};

// A ball with a cone on its swing θ, the angle between the two axes, and a drive on its twist φ.
//   θ = atan2(|z_a × z_b|, z_a · z_b),   dθ/dt = Δω · (z_a × z_b) / |z_a × z_b|,
//   C = cone - θ ≥ 0,                    dφ/dt = Δω · (z_a + z_b) / (1 + z_a · z_b).
struct LimitedBallJoint {
  PointRows linear;
  DriveRows drive;
  Vec3 axis_b, twist_axis, swing_axis;
  Float swing_clearance, swing_mass, swing_damping, twist_damping, cone;

  void prepare(const JointBlock& block, const JointBodies& bodies) {
    linear.prepare(bodies);
    const Symmetric inverse_inertia = bodies.inverse_inertia();
    const Mat3 axes = to_matrix(bodies.frame_a);
    axis_b = to_matrix(bodies.frame_b).z;
    const Float cosine = dot(axes.z, axis_b);
    const Polar sine = polar(cross(axes.z, axis_b), axes.x);
    swing_axis = sine.direction;
    swing_clearance = load(block.cone) - atan2(sine.length, cosine);
    swing_mass = inverse_or_zero(dot(swing_axis, inverse_inertia * swing_axis));
    twist_axis = (1 / max(1 + cosine, kMinTwistDivisor)) * (axes.z + axis_b);
    drive.prepare_angle(block, twist_angle(bodies), dot(twist_axis, inverse_inertia * twist_axis));
  }
  [[nodiscard]] Wrench accumulated_impulse(const JointBodies& bodies) const {
    return PointRows::wrench(bodies, linear.rows.impulse) +
           couple(drive.impulse() * twist_axis - cone * swing_axis);
  }
  // Implicit damping at a rate d takes the part s of Δω across b's axis to s / (1 + h d), and
  // leaves twist alone. The impulse is -m s h d / (1 + h d), where m = s · s / (s · (W_a + W_b) s).
  void damp_swing(SolveContext& context) const {
    const Vec3 spin = context.relative_spin();
    const Vec3 swing = spin - dot(axis_b, spin) * axis_b;
    const Float mass =
        dot(swing, swing) * inverse_or_zero(dot(swing, context.bodies.inverse_inertia() * swing));
    const Float damping = context.substep * swing_damping;
    context.apply_couple(-mass * damping / (1 + damping) * swing);
  }
  // The same about b's axis. Rolling loses nothing, so without this a round limb on the ground
  // would rock between its limits for ever.
  void damp_twist(SolveContext& context) const {
    const Float mass = inverse_or_zero(dot(axis_b, context.bodies.inverse_inertia() * axis_b));
    const Float damping = context.substep * twist_damping;
    context.apply_couple(-mass * damping / (1 + damping) * dot(axis_b, context.relative_spin()) *
                         axis_b);
  }
  void solve(const JointBlock& block, SolveContext& context) {
    if (!context.relaxing) {
      damp_swing(context);
      damp_twist(context);
    }
    context.apply_couple(drive.solve(block, context, dot(twist_axis, context.relative_spin())) *
                         twist_axis);
    const Float clearance_rate = -dot(swing_axis, context.relative_spin());
    context.apply_couple(-solve_limit(context, swing_clearance, clearance_rate, swing_mass, cone) *
                         swing_axis);
    linear.solve(context);
  }
};

// Three point rows and three orientation rows, solved one block after the other.
struct FixedJoint {
  PointRows linear;
  OrientationRows angular;

  void prepare(const JointBlock& /*block*/, const JointBodies& bodies) {
    linear.prepare(bodies);
    angular.prepare(bodies);
  }
  [[nodiscard]] Wrench accumulated_impulse(const JointBodies& bodies) const {
    return PointRows::wrench(bodies, linear.rows.impulse) + couple(angular.rows.impulse);
  }
  void solve(const JointBlock& /*block*/, SolveContext& context) {
    angular.solve(context);
    linear.solve(context);
  }
};

// Two rows across an axis, whose impulses are kept along the frame's own X and Y.
struct TransverseRows {
  EqualityRows rows;
};

// Three point rows, a drive on the twist, whose rate is z_a · Δω, and two rows that keep the axes
// parallel:
//   C = (x_a · (z_a × z_b), y_a · (z_a × z_b)),
//   dC/dt = (x_a · Δω, y_a · Δω), while C is small.
struct HingeJoint {
  PointRows linear;
  TransverseRows angular;
  DriveRows drive;
  Mat3 axes;

  void prepare(const JointBlock& block, const JointBodies& bodies) {
    linear.prepare(bodies);
    axes = to_matrix(bodies.frame_a);
    const Symmetric w = bodies.inverse_inertia();
    const Vec3 turn_x = w * axes.x;
    const Float about_axis = dot(axes.z, w * axes.z);
    angular.rows.factor(
        {dot(axes.x, turn_x), dot(axes.y, w * axes.y), 0, dot(axes.y, turn_x), 0, 0}, about_axis);
    const Vec3 tilt = cross(axes.z, to_matrix(bodies.frame_b).z);
    angular.rows.error = {dot(axes.x, tilt), dot(axes.y, tilt), 0};
    drive.prepare_angle(block, twist_angle(bodies), about_axis);
  }
  [[nodiscard]] Wrench accumulated_impulse(const JointBodies& bodies) const {
    const Vec3& across = angular.rows.impulse;
    return PointRows::wrench(bodies, linear.rows.impulse) +
           couple(axes * Vec3{across.x, across.y, drive.impulse()});
  }
  // The inertia about the hinge over that about the centres of mass. A unit couple about z gives a
  // spin of 1 / m, for the drive's mass m, and parts the anchors at
  //   c = W_a z × r_a + W_b z × r_b.
  // The point rows answer with the impulse -K⁻¹ c, which takes cᵀ K⁻¹ c of the spin back. So
  //   ratio = 1 / (1 - m cᵀ K⁻¹ c).
  [[nodiscard]] Float inertia_ratio(const JointBlock& block, const SolveContext& context) const {
    if (!any(load(block.drive.spring_frequency) > 0)) return 1;
    const JointBodies& bodies = context.bodies;
    const Vec3 parting = cross(bodies.a.inverse_inertia * axes.z, bodies.arm_a) +
                         cross(bodies.b.inverse_inertia * axes.z, bodies.arm_b);
    return 1 / max(1 - drive.mass * linear.rows.inverse_form(parting), kMinInverseInertiaRatio);
  }
  void solve(const JointBlock& block, SolveContext& context) {
    const Float speed = dot(axes.z, context.relative_spin());
    context.apply_couple(drive.solve(block, context, speed, inertia_ratio(block, context)) *
                         axes.z);
    const Vec3 spin = context.relative_spin();
    const Vec3 change = angular.rows.solve(context, {dot(axes.x, spin), dot(axes.y, spin), 0});
    context.apply_couple(change.x * axes.x + change.y * axes.y);
    linear.solve(context);
  }
};

// A linear spring's stiffness is set by the bodies' reduced mass. Were it set by the row's own
// mass, which changes as the arms turn, the spring could be wound up soft and let go stiff.
inline Float reduced_mass_ratio(const JointBodies& bodies, const DriveRows& drive) {
  const Vec3 sum = bodies.a.inverse_mass + bodies.b.inverse_mass;
  const Float inverse_mass = max(sum.x, max(sum.y, sum.z));
  return select(inverse_mass > 0, drive.inverse_mass * inverse_or_zero(inverse_mass), 1);
}

// Three orientation rows, two rows along x_a and y_a, and a drive along z_a. For each such axis n,
// with d the gap from a's anchor to b's:
//   C = n · d,
//   dC/dt = n · (v_b - v_a) + (r_b × n) · ω_b - ((r_a + d) × n) · ω_a.
// Since n rotates with a, the impulse acts on both bodies at b's anchor: a's arm is r_a + d.
struct SliderJoint {
  TransverseRows linear;
  OrientationRows angular;
  DriveRows drive;
  Wrench x, y, z;

  static Wrench row_along(const JointBodies& bodies, const Vec3& axis) {
    return {axis, cross(bodies.offset + bodies.arm_b, axis), cross(bodies.arm_b, axis)};
  }
  void prepare(const JointBlock& block, const JointBodies& bodies) {
    angular.prepare(bodies);
    const Mat3 axes = to_matrix(bodies.frame_a);
    x = row_along(bodies, axes.x);
    y = row_along(bodies, axes.y);
    z = row_along(bodies, axes.z);
    const Float along_axis = bodies.inverse_effective_mass(z, z);
    linear.rows.factor({bodies.inverse_effective_mass(x, x), bodies.inverse_effective_mass(y, y), 0,
                        bodies.inverse_effective_mass(x, y), 0, 0},
                       along_axis);
    linear.rows.error = {dot(axes.x, bodies.gap()), dot(axes.y, bodies.gap()), 0};
    drive.prepare(block, dot(axes.z, bodies.gap()), along_axis);
  }
  [[nodiscard]] Wrench accumulated_impulse(const JointBodies& /*bodies*/) const {
    return linear.rows.impulse.x * x + linear.rows.impulse.y * y + drive.impulse() * z +
           couple(angular.rows.impulse);
  }
  void solve(const JointBlock& block, SolveContext& context) {
    context.apply(
        drive.solve(block, context, context.speed(z), reduced_mass_ratio(context.bodies, drive)) *
        z);
    angular.solve(context);
    const Vec3 change = linear.rows.solve(context, {context.speed(x), context.speed(y), 0});
    context.apply(change.x * x + change.y * y);
  }
};

// A drive on the length of the gap d between the anchors. A rod has two equal limits.
//   x = |d|,   dx/dt = n · (v_b + ω_b × r_b - v_a - ω_a × r_a),   with n = d / |d|.
struct DistanceJoint {
  DriveRows drive;
  Wrench row;

  void prepare(const JointBlock& block, const JointBodies& bodies) {
    const Polar gap = polar(bodies.gap(), {0, 1, 0});
    row = PointRows::wrench(bodies, gap.direction);
    drive.prepare(block, gap.length, bodies.inverse_effective_mass(row, row));
  }
  [[nodiscard]] Wrench accumulated_impulse(const JointBodies& /*bodies*/) const {
    return drive.impulse() * row;
  }
  void solve(const JointBlock& block, SolveContext& context) {
    context.apply(
        drive.solve(block, context, context.speed(row), reduced_mass_ratio(context.bodies, drive)) *
        row);
  }
};

SKERRY_INLINE_ALL_END
SKERRY_END_LANES
