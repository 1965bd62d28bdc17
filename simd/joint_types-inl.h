// The iterated solver's joints. The general one serves every type. Nets are mostly of plain ball
// joints or distance joints, so those have cheaper forms. Each has:
//   begin, advance        find its Jacobians, masses and errors for the present poses;
//   accumulated_impulse   Jᵀ λ over all its rows, for warm starting;
//   solve                 one pass. The anchors come last, because a gap between them is the error
//                         that shows most;
//   finish                if it has one: keeps its state, and says whether it is driving.
// The symbols are those of joint_rows-inl.h.

#include "simd/joint_rows-inl.h"

SKERRY_BEGIN_LANES
SKERRY_INLINE_ALL

inline Wrench between_anchors(const JointBodies& bodies, const Vec3& impulse) {
  return {impulse, cross(bodies.arm_a, impulse), cross(bodies.arm_b, impulse)};
}

// Keeps the two anchors together.
//   C = x_b + r_b - x_a - r_a,
//   dC/dt = v_b + ω_b × r_b - v_a - ω_a × r_a,
//   K = 1/m_a + 1/m_b + [r_a]ᵀ W_a [r_a] + [r_b]ᵀ W_b [r_b].
struct BallJoint {
  static constexpr Kind kKind = Kind::kBall;
  EqualityRows rows;

  void begin(const Pass& pass, const JointBlock& block, const IteratedBodies& bodies,
             const BodyRotations& /*frames*/) {
    rows.impulse = pass.constants.substep * load(block.force.linear);
    prepare(bodies);
  }
  void advance(const JointBlock& /*block*/, const IteratedBodies& bodies,
               const BodyRotations& /*turns*/, Float /*substep*/, const Twist& /*motion*/) {
    prepare(bodies);
  }
  void prepare(const JointBodies& bodies) {
    rows.k.factor(bodies.inverse_mass_at_anchors());
    rows.error = bodies.gap();
  }
  [[nodiscard]] Wrench accumulated_impulse(const JointBodies& bodies) const {
    return between_anchors(bodies, rows.impulse);
  }
  void solve(const JointBlock& /*block*/, SolveContext& context) {
    const JointBodies& bodies = context.bodies;
    const Vec3 speed = velocity_at(context.b, bodies.arm_b) - velocity_at(context.a, bodies.arm_a);
    context.apply(between_anchors(bodies, rows.solve(context, speed)));
  }
};

// One law, on the length of the gap d between the anchors.
//   x = |d|,   dx/dt = n · (v_b + ω_b × r_b - v_a - ω_a × r_a),   with n = d / |d|.
struct DistanceJoint {
  static constexpr Kind kKind = Kind::kDistance;
  Wrench row;
  Float length, mass, reduced_mass, impulse;

  void begin(const Pass& pass, const JointBlock& block, const IteratedBodies& bodies,
             const BodyRotations& /*frames*/) {
    prepare(bodies);
    reduced_mass = bodies.reduced_mass();
    impulse = pass.constants.substep * dot(row.linear, load(block.force.linear));
  }
  void advance(const JointBlock& /*block*/, const IteratedBodies& bodies,
               const BodyRotations& /*turns*/, Float /*substep*/, const Twist& /*motion*/) {
    prepare(bodies);
  }
  void prepare(const IteratedBodies& bodies) {
    const Polar gap = polar(bodies.gap(), {0, 1, 0});
    length = gap.length;
    row = between_anchors(bodies, gap.direction);
    mass = inverse_or_zero(bodies.inverse_effective_mass(row, row));
  }
  [[nodiscard]] Wrench accumulated_impulse(const JointBodies& /*bodies*/) const {
    return impulse * row;
  }
  void solve(const JointBlock& block, SolveContext& context) {
    const AxisDemand demand = demand_of(block.axes[0], length, reduced_mass, 0);
    context.apply(solve_axis(context, demand, mass, context.speed(row), impulse) * row);
  }
  [[nodiscard]] Mask finish(const JointBlock& block) const {
    return is_driving(block.axes[0], length, 0);
  }
};

// The tuned axes one by one, then the locked rotations together, and the locked translations.
struct GeneralJoint {
  static constexpr Kind kKind = Kind::kGeneral;
  JointAxes axes;
  JointDemands demands;
  PerAxis impulses, masses;
  Factored linear, angular;

  void begin(const Pass& pass, const JointBlock& block, const IteratedBodies& bodies,
             const BodyRotations& frames) {
    axes.begin(block, bodies, frames);
    demands.begin(pass, block, bodies, axes,
                  bodies.relative(bodies.a.motion(pass), bodies.b.motion(pass)));
    prepare(bodies, pass.constants.substep * load(block.force));
  }
  void advance(const JointBlock& block, const IteratedBodies& bodies, const BodyRotations& turns,
               Float substep, const Twist& motion) {
    const Twist impulse = true_impulse();
    axes.advance(block, bodies, turns, substep * motion.angular);
    prepare(bodies, impulse);
  }
  [[nodiscard]] Wrench accumulated_impulse(const JointBodies& bodies) const {
    const auto [p, couple] = true_impulse();
    return {p, cross(bodies.reach_a(), p) + couple, cross(bodies.arm_b, p) + couple};
  }
  void solve(const JointBlock& block, SolveContext& context) {
    demands.for_each(block, axes, context.substep, [&](std::size_t i, const AxisDemand& demand) {
      const Wrench row = row_of(context.bodies, i);
      Float impulse = impulses[i];
      const Float change = solve_axis(context, demand, masses[i], context.speed(row), impulse);
      impulses[i] = select(axes.is_tuned(i), impulse, impulses[i]);
      context.apply(select(axes.is_tuned(i), change, 0) * row);
    });
    solve_locks(context, kFirstRotation, angular);
    solve_locks(context, 0, linear);
    context.a =
        context.a + zero_twist();  // A zero must have one sign, whichever axes were skipped.
    context.b = context.b + zero_twist();
    context.bodies.applied = context.bodies.applied + couple(zero_vector());
    for (std::size_t i = 0; i < kJointAxes && context.relaxing; ++i) {
      if (any(axes.is_tuned(i))) demands.last_speeds[i] = context.speed(row_of(context.bodies, i));
    }
  }
  Mask finish(JointBlock& block) const {
    axes.save(block, demands.last_speeds);
    return JointDemands::has_work(block, axes, 0);
  }

 private:
  [[nodiscard]] Wrench row_of(const JointBodies& bodies, std::size_t i) const {
    const Vec3& row = axes.row(i);
    if (i >= kFirstRotation) return couple(row);
    return {row, cross(bodies.reach_a(), row), cross(bodies.arm_b, row)};
  }
  [[nodiscard]] Twist true_impulse() const {
    const auto sum = [this](std::size_t i) {
      return impulses[i] * axes.row(i) + impulses[i + 1] * axes.row(i + 1) +
             impulses[i + 2] * axes.row(i + 2);
    };
    return {sum(0), sum(kFirstRotation)};
  }
  void prepare(const IteratedBodies& bodies, const Twist& impulse) {
    for (const std::size_t first : {std::size_t{0}, kFirstRotation}) {
      const std::array rows{row_of(bodies, first), row_of(bodies, first + 1),
                            row_of(bodies, first + 2)};
      Float free_rows = 0;
      std::array<Float, 3> own;
      for (std::size_t k = 0; k < 3; ++k) {
        const std::size_t i = first + k;
        own[k] = bodies.inverse_effective_mass(rows[k], rows[k]);
        masses[i] = inverse_or_zero(own[k]);
        impulses[i] = (axes.locked[i] + axes.tuned[i]) * axes.share(i, impulse);
        free_rows += (1 - axes.locked[i]) * own[k];
      }
      const auto entry = [&](std::size_t j, std::size_t k) {
        return axes.locked[first + j] * axes.locked[first + k] *
               (j == k ? own[k] : bodies.inverse_effective_mass(rows[j], rows[k]));
      };
      (first == 0 ? linear : angular)
          .factor({entry(0, 0), entry(1, 1), entry(2, 2), entry(0, 1), entry(0, 2), entry(1, 2)},
                  free_rows);
    }
  }
  void solve_locks(SolveContext& context, std::size_t first, const Factored& k) {
    const auto three = [first](const PerAxis& of) {
      return Vec3{of[first], of[first + 1], of[first + 2]};
    };
    const Vec3 locked = three(axes.locked);
    if (!any(locked.x + locked.y + locked.z > 0)) return;
    const Wrench x = row_of(context.bodies, first);
    const Wrench y = row_of(context.bodies, first + 1);
    const Wrench z = row_of(context.bodies, first + 2);
    EqualityRows rows{k, three(axes.position), three(impulses)};
    const Vec3 change =
        scale(locked, rows.solve(context, {context.speed(x), context.speed(y), context.speed(z)}));
    impulses[first] += change.x;
    impulses[first + 1] += change.y;
    impulses[first + 2] += change.z;
    context.apply(change.x * x + change.y * y + change.z * z);
  }
};

SKERRY_INLINE_ALL_END
SKERRY_END_LANES
