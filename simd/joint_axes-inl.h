// A joint's six coordinates, as both solvers see them.
//
// Let (u, w) be the velocity and spin of b relative to a, at b's anchor. Coordinate i has a *row*
// g, which gives its speed q = g · (u, w), and a *direction* s, along which it alone moves b:
//   (u, w) = Σ sᵢ qᵢ.
// So a generalised impulse f is the true impulse Σ gᵢ fᵢ, and fᵢ = sᵢ · that. The translations are
// along the axes of a's frame, with g = s. With x, y and z the frames' axes, the rotations are:
//
//   chart             coordinates                    directions
//   ordered           Euler angles about X, Y, Z     x_a,  the unit z_b × x_a,  z_b
//   swing and twist   swing, zero, twist             n,  m - t z_b,  z_b
//   free              none                           x_a,  y_a,  z_a
//
// where n is the unit z_a × z_b, m = z_b × n and t = tan(swing / 2). A hinge is ordered, with two
// angles locked. The distance chart is free, and its first translation lies along the gap.

#include "simd/access-inl.h"

SKERRY_BEGIN_LANES
SKERRY_INLINE_ALL

using simd::kFirstRotation;
using simd::kJointAxes;
using simd::kMinMiddleCosine;
using simd::kMinTwistDivisor;

// A pivot is what subtraction leaves of a diagonal entry. Below this fraction of the entry, about 8
// epsilons, it is noise: the row repeats those before it.
inline constexpr float kMinPivotOfDiagonal = 1e-6f;
// Below this fraction of the trace, a pivot is what rounding has left of a row that is locked.
inline constexpr float kMinPivotOfTrace = 1e-9f;
// The least value of 1 / (a hinge's inertia ratio). It is a difference from 1, and anything smaller
// is mostly rounding.
inline constexpr float kMinInverseInertiaRatio = 1e-5f;

// K = L D Lᵀ. A row that nothing can move, or that repeats those before it, has no pivot and drops
// out.
struct Factored {
  Vec3 inverse_pivots;
  Float xy, xz, yz;  // Of L.

  // `free_rows` are K's entries for directions that are left out, and count towards the trace. If
  // locks left all the rest with only rounding errors, those would otherwise pass for heavy.
  void factor(const Symmetric& k, Float free_rows = 0) {
    const Float min_pivot = kMinPivotOfTrace * (trace(k) + free_rows);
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

  // K⁻¹ r, by forward and back substitution.
  [[nodiscard]] Vec3 solve(Vec3 r) const {
    r.y -= xy * r.x;
    r.z -= xz * r.x + yz * r.y;
    r = scale(inverse_pivots, r);
    r.y -= yz * r.z;
    r.x -= xy * r.y + xz * r.z;
    return r;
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

// Of any length.
struct BodyRotations {
  Quat a, b;
};

// The two bodies of a joint, followed through the substeps.
struct JointBodies {
  ConstraintBody a, b;
  Vec3 arm_a, arm_b;  // From each centre of mass to its anchor.
  Vec3 offset;        // From a's centre of mass to b's.

  // Returns the joint's two frames.
  template <class In>
  BodyRotations begin(const Pass& pass, std::int32_t spare_slot, const simd::JointFields<In>& row) {
    a.gather(pass, spare_slot, row.link.body_a);
    b.gather(pass, spare_slot, row.link.body_b);
    const BodyPose of_a = load_poses(pass, row.link.body_a);
    const BodyPose of_b = load_poses(pass, row.link.body_b);
    const BodyRotations frames{of_a.rotation * load(row.frame_a.rotation),
                               of_b.rotation * load(row.frame_b.rotation)};
    arm_a = rotate(frames.a, load(row.frame_a.anchor));
    arm_b = rotate(frames.b, load(row.frame_b.anchor));
    // Far from the origin, the rounding of the centres would be a gap that never closes.
    offset = (of_b.center - of_a.center) +
             (to_twist(b.read(pass.details)).linear - to_twist(a.read(pass.details)).linear);
    return frames;
  }

  // Follows the velocities with which the bodies moved. Returns their turns.
  BodyRotations advance(Float substep, const Twist& of_a, const Twist& of_b) {
    const BodyRotations turns{turn_of(substep * of_a.angular), turn_of(substep * of_b.angular)};
    offset += substep * (of_b.linear - of_a.linear);
    arm_a = rotate_by_any(turns.a, arm_a);
    arm_b = rotate_by_any(turns.b, arm_b);
    return turns;
  }

  // From a's centre of mass to b's anchor, where the joint's impulse acts on both.
  [[nodiscard]] Vec3 reach_a() const { return offset + arm_b; }
  // From a's anchor to b's.
  [[nodiscard]] Vec3 gap() const { return reach_a() - arm_a; }
  [[nodiscard]] Twist relative(const Twist& of_a, const Twist& of_b) const {
    return {velocity_at(of_b, arm_b) - velocity_at(of_a, reach_a()), of_b.angular - of_a.angular};
  }

  [[nodiscard]] Symmetric inverse_inertia() const { return a.inverse_inertia + b.inverse_inertia; }
  // What an impulse between the anchors adds to their relative velocity.
  [[nodiscard]] Symmetric inverse_mass_at_anchors() const {
    Symmetric k = inverse_mass_at_arm(a.inverse_inertia, arm_a) +
                  inverse_mass_at_arm(b.inverse_inertia, arm_b);
    const Vec3 m = a.inverse_mass + b.inverse_mass;
    k.xx += m.x;
    k.yy += m.y;
    k.zz += m.z;
    return k;
  }

  // A linear spring's stiffness is set by this. Were it set by the mass along its row, which
  // changes as the arms turn, the spring could be wound up soft and let go stiff.
  [[nodiscard]] Float reduced_mass() const {
    const Vec3 sum = a.inverse_mass + b.inverse_mass;
    return inverse_or_zero(max(sum.x, max(sum.y, sum.z)));
  }
  // About a hinge's axis z. A unit couple gives the spin k = z · (W_a + W_b) z, and parts the
  // anchors at c = W_a z × r_a + W_b z × r_b. They answer with the impulse -K⁻¹ c, which takes
  // cᵀ K⁻¹ c of the spin back.
  [[nodiscard]] Float hinge_inertia(const Vec3& z) const {
    const Float k = dot(z, inverse_inertia() * z);
    const Vec3 parting = cross(a.inverse_inertia * z, arm_a) + cross(b.inverse_inertia * z, arm_b);
    Factored anchors;
    anchors.factor(inverse_mass_at_anchors());
    return inverse_or_zero(
        max(k - dot(parting, anchors.solve(parting)), kMinInverseInertiaRatio * k));
  }
};

template <class In>
Mask breaks(const simd::JointFields<In>& row, const Twist& reaction) {
  return (length(reaction.linear) > load(row.break_force)) |
         (length(reaction.angular) > load(row.break_torque));
}

using PerAxis = std::array<Float, kJointAxes>;

// Takes a set of axes to flags, each 0 or 1.
inline PerAxis flags_of(Float set) {
  PerAxis flags;
  for (std::size_t i = kJointAxes; i-- > 0;) {
    const auto bit = static_cast<float>(1U << i);
    flags[i] = one_if(set >= bit);
    set -= bit * flags[i];
  }
  return flags;
}

struct JointAxes {
  Quat frame_a, frame_b;
  PerAxis locked, tuned;  // 1 or 0.
  std::array<Vec3, kJointAxes> directions;
  std::array<Vec3, 3> angular_rows;
  PerAxis position;  // Angles are within ±π.
  std::array<Float, 3> turns;

  [[nodiscard]] Mask is_locked(std::size_t i) const { return locked[i] > 0; }
  [[nodiscard]] Mask is_tuned(std::size_t i) const { return tuned[i] > 0; }
  [[nodiscard]] const Vec3& row(std::size_t i) const {
    return i < kFirstRotation ? directions[i] : angular_rows[i - kFirstRotation];
  }
  [[nodiscard]] Float speed(std::size_t i, const Twist& relative) const {
    return dot(row(i), i < kFirstRotation ? relative.linear : relative.angular);
  }
  // The generalised part of a true impulse.
  [[nodiscard]] Float share(std::size_t i, const Twist& impulse) const {
    return dot(directions[i], i < kFirstRotation ? impulse.linear : impulse.angular);
  }
  // Only for an axis that is tuned.
  [[nodiscard]] Float coordinate(std::size_t i) const {
    return i < kFirstRotation ? position[i] : position[i] + 2 * kPi * turns[i - kFirstRotation];
  }

  template <class In>
  void begin(const simd::JointFields<In>& fields, const JointBodies& bodies,
             const BodyRotations& frames) {
    frame_a = frames.a * load(fields.order);
    frame_b = frames.b * load(fields.order);
    locked = flags_of(load(fields.locked_axes));
    tuned = flags_of(load(fields.tuned_axes));
    for (std::size_t i = kFirstRotation; i < kJointAxes; ++i) {
      const bool is_read = any(is_tuned(i));
      position[i] = is_read ? load(fields.axes[i].angle) : 0;
      turns[i - kFirstRotation] = is_read ? load(fields.axes[i].turns) : 0;
    }
    measure(fields, bodies, zero_vector());
  }

  // `turn` is about how far b has turned relative to a.
  template <class In>
  void advance(const simd::JointFields<In>& fields, const JointBodies& bodies,
               const BodyRotations& body_turns, const Vec3& turn) {
    frame_a = normalized(body_turns.a * frame_a);
    frame_b = normalized(body_turns.b * frame_b);
    measure(fields, bodies, turn);
  }

  template <class In>
  void save(simd::JointFields<In>& fields, const PerAxis& speeds) const {
    for (std::size_t i = 0; i < kJointAxes; ++i) {
      if (!any(is_tuned(i))) continue;
      simd::AxisFields<In>& axis = fields.axes[i];
      store(axis.last_speed, select(is_tuned(i), speeds[i] + 0, 0));
      if (i < kFirstRotation) continue;
      store(axis.angle, select(is_tuned(i), position[i] + 0, 0));
      store(axis.turns, select(is_tuned(i), turns[i - kFirstRotation] + 0, 0));
    }
    store(fields.knows_speeds, 1);
  }

 private:
  // A chart's rotations: for each, its direction, its row, and its angle as atan2(rise, run).
  struct Rotations {
    Mat3 directions, rows;
    Vec3 rise, run;
  };

  // Most angles are locked, and so small that they equal their sines.
  static Float angle_from(Float rise, Float run) {
    constexpr float kSmallSine = 2e-3f;
    const Mask is_small = (abs(rise) < kSmallSine) & (run > 1 - kSmallSine);
    return any(!is_small) ? select(is_small, rise, atan2(rise, run)) : rise;
  }

  static Rotations ordered(const Mat3& a, const Mat3& b) {
    const Polar middle = polar(cross(b.z, a.x), a.y);
    const Float secant = 1 / max(middle.length, kMinMiddleCosine);
    return {{a.x, middle.direction, b.z},
            {secant * cross(middle.direction, b.z), middle.direction,
             secant * cross(a.x, middle.direction)},
            {-dot(a.y, b.z), dot(a.x, b.z), -dot(a.x, b.y)},
            {dot(a.z, b.z), middle.length, dot(a.x, b.x)}};
  }

  // Splitting the relative rotation into swing · twist gives twist = 2 atan2(q_z, q_w). Only a
  // limit needs its true row. Without one the axes stay square to each other, which suits a drive.
  [[nodiscard]] Rotations swing_and_twist(const Mat3& a, const Mat3& b, Mask limits_twist) const {
    const Float cosine = dot(a.z, b.z);
    const Polar sine = polar(dot(a.z, b.x) * b.x + dot(a.z, b.y) * b.y, b.y);
    const Vec3& m = sine.direction;
    const Vec3 n = cross(m, b.z);
    const Float t = select(limits_twist, sine.length / max(1 + cosine, kMinTwistDivisor), 0);
    const Quat q = conjugate(frame_a) * frame_b;
    return {{n, m - t * b.z, b.z},
            {n, m, b.z + t * m},
            {sine.length, 0, 2 * q.w * q.v.z},
            {cosine, 1, q.w * q.w - q.v.z * q.v.z}};
  }

  void measure_translations(Mat3 axes, const Vec3& gap, Mask is_distance) {
    if (any(is_distance)) {
      const Mat3 around = basis_around(polar(gap, {0, 1, 0}).direction);
      axes = select(is_distance, {around.z, around.x, around.y}, axes);
    }
    directions[0] = axes.x;
    directions[1] = axes.y;
    directions[2] = axes.z;
    for (std::size_t i = 0; i < kFirstRotation; ++i) position[i] = dot(directions[i], gap);
  }

  // Limits less than a turn apart bound an orientation, so the count is the one nearest their
  // middle. Otherwise it is the one nearest to where the angle was heading.
  template <class In>
  void count_turns(std::size_t i, const simd::AxisFields<In>& axis, Float expected) {
    const Float low = load(axis.low);
    const Float high = load(axis.high);
    Float& count = turns[i - kFirstRotation];
    const Mask is_narrow = high - low < 2 * kPi - simd::kLeastLimitGap;
    const Float near = select(is_narrow, 0.5f * (low + high), expected);
    count = select(is_narrow, 0, count) + round((near - position[i]) * (0.5f / kPi));
  }

  template <class In>
  void measure(const simd::JointFields<In>& fields, const JointBodies& bodies, const Vec3& turn) {
    const Float chart = load(fields.chart);
    const Mat3 a = to_matrix(frame_a);
    measure_translations(a, bodies.gap(), chart >= simd::kDistanceChart);

    Rotations r{a, a, zero_vector(), {1, 1, 1}};
    const auto take = [&r](Mask chosen, const Rotations& other) {
      r = {select(chosen, other.directions, r.directions), select(chosen, other.rows, r.rows),
           select(chosen, other.rise, r.rise), select(chosen, other.run, r.run)};
    };
    const Mask is_ordered = chart <= simd::kOrderedChart;
    const Mask swings = (chart <= simd::kSwingTwistChart) & !is_ordered;
    const bool has_angles = any(is_ordered | swings);
    if (has_angles) {
      const Mat3 b = to_matrix(frame_b);
      if (any(is_ordered)) take(is_ordered, ordered(a, b));
      if (any(swings)) {
        take(swings, swing_and_twist(a, b, load(fields.axes.back().high) < simd::kNoLimit));
      }
    }
    const std::array rise{r.rise.x, r.rise.y, r.rise.z};
    const std::array run{r.run.x, r.run.y, r.run.z};
    directions[3] = r.directions.x;
    directions[4] = r.directions.y;
    directions[5] = r.directions.z;
    angular_rows = {r.rows.x, r.rows.y, r.rows.z};
    for (std::size_t k = 0; k < 3; ++k) {
      const std::size_t i = kFirstRotation + k;
      const Float before = position[i];
      position[i] = has_angles ? angle_from(rise[k], run[k]) : 0;
      if (any(is_tuned(i))) count_turns(i, fields.axes[i], before + dot(row(i), turn));
    }
  }
};

SKERRY_INLINE_ALL_END
SKERRY_END_LANES
