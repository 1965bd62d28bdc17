// Each type of joint, as a choice of rows. `aim` finds its Jacobians and errors for the present
// poses, `held` is its whole impulse along them, and `solve` makes one pass. The anchors are solved
// last, because a gap between them is the error that shows most.
//
// A type names its rows by what is kept between steps: `linear`, `angular`, `drive` and `cone`.

#include "simd/joint_rows-inl.h"

SKERRY_BEGIN_LANES
SKERRY_INLINE_ALL

// The angle of b about the axis: the twist in the relative rotation's split into swing and twist.
inline Float twist_angle(const Ends& ends) {
  const Quat relative = conjugate(ends.frame_a) * ends.frame_b;
  const Float sign = select(relative.w < 0, -1, 1);
  return 2 * atan2(sign * relative.v.z, sign * relative.w);
}

struct Ball {
  PinRows linear;

  void aim(const JointHome& /*home*/, const Ends& ends) { linear.aim(ends); }
  [[nodiscard]] Wrench held(const Ends& ends) const {
    return PinRows::wrench(ends, linear.rows.impulse);
  }
  void solve(const JointHome& /*home*/, Sweep& sweep) { linear.solve(sweep); }
};

// The swing is the angle between the two axes, and grows with spin about z_a × z_b. The twist grows
// at (ω_b - ω_a) · (z_a + z_b) / (1 + z_a · z_b).
struct LimitedBall {
  PinRows linear;
  DriveRows drive;
  Vec3 axis_b, twist_axis, swing_axis;
  Float swing_room, swing_mass, swing_damping, cone;

  void aim(const JointHome& home, const Ends& ends) {
    linear.aim(ends);
    const Symmetric inverse_inertia = ends.inverse_inertia();
    const Mat3 axes = to_matrix(ends.frame_a);
    axis_b = to_matrix(ends.frame_b).z;
    const Float cosine = dot(axes.z, axis_b);
    const Polar sine = polar(cross(axes.z, axis_b), axes.x);
    swing_axis = sine.direction;
    swing_room = load(home.cone) - atan2(sine.length, cosine);
    swing_mass = inverse_or_zero(dot(swing_axis, inverse_inertia * swing_axis));
    // Twist has no meaning at a swing of half a turn.
    twist_axis = (1 / max(1 + cosine, 0.01f)) * (axes.z + axis_b);
    drive.aim_angle(home, twist_angle(ends), dot(twist_axis, inverse_inertia * twist_axis));
  }
  [[nodiscard]] Wrench held(const Ends& ends) const {
    return PinRows::wrench(ends, linear.rows.impulse) +
           couple(drive.impulse() * twist_axis - cone * swing_axis);
  }
  // Takes a share of the spin across b's axis, and leaves twist alone.
  void damp_swing(Sweep& sweep) const {
    const Vec3 spin = sweep.spin();
    const Vec3 swing = spin - dot(axis_b, spin) * axis_b;
    const Float mass =
        dot(swing, swing) * inverse_or_zero(dot(swing, sweep.ends.inverse_inertia() * swing));
    const Float share = sweep.substep * swing_damping;
    sweep.apply_couple(-mass * share / (1 + share) * swing);
  }
  void solve(const JointHome& home, Sweep& sweep) {
    if (!sweep.relaxing) damp_swing(sweep);
    sweep.apply_couple(drive.solve(home, sweep, dot(twist_axis, sweep.spin())) * twist_axis);
    const Float closing = -dot(swing_axis, sweep.spin());
    sweep.apply_couple(-solve_limit(sweep, swing_room, closing, swing_mass, cone) * swing_axis);
    linear.solve(sweep);
  }
};

struct Fixed {
  PinRows linear;
  WeldRows angular;

  void aim(const JointHome& /*home*/, const Ends& ends) {
    linear.aim(ends);
    angular.aim(ends);
  }
  [[nodiscard]] Wrench held(const Ends& ends) const {
    return PinRows::wrench(ends, linear.rows.impulse) + couple(angular.rows.impulse);
  }
  void solve(const JointHome& /*home*/, Sweep& sweep) {
    angular.solve(sweep);
    linear.solve(sweep);
  }
};

// Two rows across an axis, whose impulses are kept along the frame's own X and Y.
struct CrossRows {
  Equalities rows;
};

// The axes stay parallel: C is z_a × z_b along a's X and Y, and dC/dt is the spin about those.
struct Hinge {
  PinRows linear;
  CrossRows angular;
  DriveRows drive;
  Mat3 axes;

  void aim(const JointHome& home, const Ends& ends) {
    linear.aim(ends);
    axes = to_matrix(ends.frame_a);
    const Symmetric w = ends.inverse_inertia();
    const Vec3 turn_x = w * axes.x;
    const Float about_axis = dot(axes.z, w * axes.z);
    angular.rows.factor(
        {dot(axes.x, turn_x), dot(axes.y, w * axes.y), 0, dot(axes.y, turn_x), 0, 0}, about_axis);
    const Vec3 tilt = cross(axes.z, to_matrix(ends.frame_b).z);
    angular.rows.error = {dot(axes.x, tilt), dot(axes.y, tilt), 0};
    drive.aim_angle(home, twist_angle(ends), about_axis);
  }
  [[nodiscard]] Wrench held(const Ends& ends) const {
    const Vec3& across = angular.rows.impulse;
    return PinRows::wrench(ends, linear.rows.impulse) +
           couple(axes * Vec3{across.x, across.y, drive.impulse()});
  }
  // The inertia about the hinge over that about the centres of mass. A unit couple parts the
  // anchors at a speed c, and the pin's answer takes cᵀ K⁻¹ c of the spin back.
  [[nodiscard]] Float heft(const JointHome& home, const Sweep& sweep) const {
    if (sweep.relaxing || !any(load(home.drive.spring_frequency) > 0)) return 1;
    const Ends& ends = sweep.ends;
    const Vec3 parting = cross(ends.a.inverse_inertia * axes.z, ends.arm_a) +
                         cross(ends.b.inverse_inertia * axes.z, ends.arm_b);
    return 1 / max(1 - drive.mass * linear.rows.weigh(parting), 1e-5f);
  }
  void solve(const JointHome& home, Sweep& sweep) {
    const Float speed = dot(axes.z, sweep.spin());
    sweep.apply_couple(drive.solve(home, sweep, speed, heft(home, sweep)) * axes.z);
    const Vec3 spin = sweep.spin();
    const Vec3 change = angular.rows.solve(sweep, {dot(axes.x, spin), dot(axes.y, spin), 0});
    sweep.apply_couple(change.x * axes.x + change.y * axes.y);
    linear.solve(sweep);
  }
};

// For an axis n of a's frame, C = n · gap. The axis turns with a, so the impulse acts on both
// bodies at b's anchor.
struct Slider {
  CrossRows linear;
  WeldRows angular;
  DriveRows drive;
  Wrench x, y, z;

  static Wrench row_along(const Ends& ends, const Vec3& axis) {
    return {axis, cross(ends.offset + ends.arm_b, axis), cross(ends.arm_b, axis)};
  }
  void aim(const JointHome& home, const Ends& ends) {
    angular.aim(ends);
    const Mat3 axes = to_matrix(ends.frame_a);
    x = row_along(ends, axes.x);
    y = row_along(ends, axes.y);
    z = row_along(ends, axes.z);
    const Float along_axis = ends.influence(z, z);
    linear.rows.factor({ends.influence(x, x), ends.influence(y, y), 0, ends.influence(x, y), 0, 0},
                       along_axis);
    linear.rows.error = {dot(axes.x, ends.gap()), dot(axes.y, ends.gap()), 0};
    drive.aim(home, dot(axes.z, ends.gap()), along_axis);
  }
  [[nodiscard]] Wrench held(const Ends& /*ends*/) const {
    return linear.rows.impulse.x * x + linear.rows.impulse.y * y + drive.impulse() * z +
           couple(angular.rows.impulse);
  }
  void solve(const JointHome& home, Sweep& sweep) {
    sweep.apply(drive.solve(home, sweep, sweep.speed(z)) * z);
    angular.solve(sweep);
    const Vec3 change = linear.rows.solve(sweep, {sweep.speed(x), sweep.speed(y), 0});
    sweep.apply(change.x * x + change.y * y);
  }
};

// C = |gap|, which grows with the anchors' speed along the gap. A rod has two equal limits.
struct Distance {
  DriveRows drive;
  Wrench row;

  void aim(const JointHome& home, const Ends& ends) {
    const Polar gap = polar(ends.gap(), {0, 1, 0});
    row = PinRows::wrench(ends, gap.direction);
    drive.aim(home, gap.length, ends.influence(row, row));
  }
  [[nodiscard]] Wrench held(const Ends& /*ends*/) const { return drive.impulse() * row; }
  void solve(const JointHome& home, Sweep& sweep) {
    sweep.apply(drive.solve(home, sweep, sweep.speed(row)) * row);
  }
};

SKERRY_INLINE_ALL_END
SKERRY_END_LANES
