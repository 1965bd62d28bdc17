// Each type of joint, as a choice of rows. `prepare` finds its Jacobians and errors for the present
// poses, `accumulated_impulse` is its whole impulse along them, and `solve` makes one pass. The
// anchors are solved last, because a gap between them is the error that shows most.
//
// A type names its rows by what is kept between steps: `linear`, `angular`, `drive` and `cone`.

#include "simd/joint_rows-inl.h"

SKERRY_BEGIN_LANES
SKERRY_INLINE_ALL

// The angle of b about the axis: the twist in the relative rotation's split into swing and twist.
inline Float twist_angle(const JointBodies& bodies) {
  const Quat relative = conjugate(bodies.frame_a) * bodies.frame_b;
  const Float sign = select(relative.w < 0, -1, 1);
  return 2 * atan2(sign * relative.v.z, sign * relative.w);
}

struct BallJoint {
  PointRows linear;

  void prepare(const JointBlock& /*block*/, const JointBodies& bodies) { linear.prepare(bodies); }
  [[nodiscard]] Wrench accumulated_impulse(const JointBodies& bodies) const {
    return PointRows::wrench(bodies, linear.rows.impulse);
  }
  void solve(const JointBlock& /*block*/, SolveContext& context) { linear.solve(context); }
};

// The swing is the angle between the two axes, and grows with spin about z_a × z_b. The twist grows
// at (ω_b - ω_a) · (z_a + z_b) / (1 + z_a · z_b).
struct LimitedBallJoint {
  PointRows linear;
  DriveRows drive;
  Vec3 axis_b, twist_axis, swing_axis;
  Float swing_clearance, swing_mass, swing_damping, cone;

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
    // Twist has no meaning at a swing of half a turn.
    twist_axis = (1 / max(1 + cosine, 0.01f)) * (axes.z + axis_b);
    drive.prepare_angle(block, twist_angle(bodies), dot(twist_axis, inverse_inertia * twist_axis));
  }
  [[nodiscard]] Wrench accumulated_impulse(const JointBodies& bodies) const {
    return PointRows::wrench(bodies, linear.rows.impulse) +
           couple(drive.impulse() * twist_axis - cone * swing_axis);
  }
  // Takes a share of the spin across b's axis, and leaves twist alone.
  void damp_swing(SolveContext& context) const {
    const Vec3 spin = context.relative_spin();
    const Vec3 swing = spin - dot(axis_b, spin) * axis_b;
    const Float mass =
        dot(swing, swing) * inverse_or_zero(dot(swing, context.bodies.inverse_inertia() * swing));
    const Float step_damping = context.substep * swing_damping;
    context.apply_couple(-mass * step_damping / (1 + step_damping) * swing);
  }
  void solve(const JointBlock& block, SolveContext& context) {
    if (!context.relaxing) damp_swing(context);
    context.apply_couple(drive.solve(block, context, dot(twist_axis, context.relative_spin())) *
                         twist_axis);
    const Float closing = -dot(swing_axis, context.relative_spin());
    context.apply_couple(-solve_limit(context, swing_clearance, closing, swing_mass, cone) *
                         swing_axis);
    linear.solve(context);
  }
};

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

// The axes stay parallel: C is z_a × z_b along a's X and Y, and dC/dt is the spin about those.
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
  // The inertia about the hinge over that about the centres of mass. A unit couple parts the
  // anchors at a speed c, and the pin's answer takes cᵀ K⁻¹ c of the spin back.
  [[nodiscard]] Float inertia_ratio(const JointBlock& block, const SolveContext& context) const {
    if (context.relaxing || !any(load(block.drive.spring_frequency) > 0)) return 1;
    const JointBodies& bodies = context.bodies;
    const Vec3 parting = cross(bodies.a.inverse_inertia * axes.z, bodies.arm_a) +
                         cross(bodies.b.inverse_inertia * axes.z, bodies.arm_b);
    return 1 / max(1 - drive.mass * linear.rows.inverse_form(parting), 1e-5f);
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

// For an axis n of a's frame, C = n · gap. The axis turns with a, so the impulse acts on both
// bodies at b's anchor.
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
    context.apply(drive.solve(block, context, context.speed(z)) * z);
    angular.solve(context);
    const Vec3 change = linear.rows.solve(context, {context.speed(x), context.speed(y), 0});
    context.apply(change.x * x + change.y * y);
  }
};

// C = |gap|, which grows with the anchors' speed along the gap. A rod has two equal limits.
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
    context.apply(drive.solve(block, context, context.speed(row)) * row);
  }
};

SKERRY_INLINE_ALL_END
SKERRY_END_LANES
