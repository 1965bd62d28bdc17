// The rows from which the iterated solver builds a joint.
//
// A row holds an error C at zero, or above it. Its Jacobian J gives dC/dt = J v, an impulse λ
// changes the velocities by M⁻¹ Jᵀ λ, and K = J M⁻¹ Jᵀ is the inverse of its effective mass. One
// pass sets the accumulated impulse to
//   λ ← mass_scale · (λ - K⁻¹ (J v + bias_rate · C)),
// which is the soft constraint of `Softness` in kernels.h. Below, h is the substep, r an arm from a
// centre of mass to its anchor, and W an inverse inertia in the world frame.

#include "simd/axis_law-inl.h"

SKERRY_BEGIN_LANES
SKERRY_INLINE_ALL

using JointBlock = simd::JointFields<InLanes>;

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

// The two bodies of a joint, with what it has done to them.
struct IteratedBodies : JointBodies {
  Wrench applied;  // In this substep.
  // What that has added to the bodies' spins, less what it would add with their present inertias.
  Vec3 excess_a, excess_b;
  Twist total_impulse;  // On b at its anchor, in the substeps that are over.

  // The entry p M⁻¹ qᵀ of K: the speed along row p that a unit impulse along row q gives.
  [[nodiscard]] Float inverse_effective_mass(const Wrench& p, const Wrench& q) const {
    return dot(p.linear, scale(a.inverse_mass + b.inverse_mass, q.linear)) +
           dot(p.about_a, a.inverse_inertia * q.about_a) +
           dot(p.about_b, b.inverse_inertia * q.about_b);
  }
};

// What one pass over a joint works on. A relax pass has a bias rate of 0 and a mass scale of 1.
struct SolveContext {
  IteratedBodies& bodies;
  Twist a, b;
  Float bias_rate, mass_scale;
  Float substep;
  Float max_spring_frequency;
  bool relaxing;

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
};

// Up to three rows that hold an error at zero, solved together.
struct EqualityRows {
  Factored k;
  Vec3 error;
  Vec3 impulse;

  // One pass for J v = `speed`. Returns the change of impulse.
  Vec3 solve(const SolveContext& context, const Vec3& speed) {
    const Vec3 r = k.solve(context.relaxing ? speed : speed + context.bias_rate * error);
    const Vec3 before = impulse;
    impulse = context.relaxing ? before - r : context.mass_scale * (before - r);
    return impulse - before;
  }
};

// A spring that is stiff for its row is damped until it takes so many substeps to close its
// stretch. Otherwise a chain of them rings.
inline constexpr float kMinSubstepsToClose = 3.6f;

// As a share of the greatest angular frequency.
inline constexpr float kSlowClosing = 0.125f;

// The passes carry only so much stiffness from one joint to the next. `mass` is the row's own, and
// `whole_mass` what the joint's other rows make of that. A relax pass comes after the move, so its
// stretch has no more to change.
inline ImpulseLine iterated_line(const SolveContext& context, Elastic spring, Float mass,
                                 Float whole_mass) {
  const Float h = context.substep;
  const Float most = 2 * kPi * context.max_spring_frequency;
  // A damper so strong that the spring closes slowly against it carries the spring too.
  spring.stiffness =
      min(spring.stiffness, max(whole_mass * most * most, kSlowClosing * most * spring.damping));
  const Float hk = h * spring.stiffness;
  const Float share = h * hk * inverse_or_zero(mass + h * hk);
  spring.damping = max(spring.damping, (kMinSubstepsToClose * share - 1) * hk);
  return spring.line(h, context.relaxing ? 0 : h);
}

// One coordinate x with limits, a drive and whatever else its law has. Those share a Jacobian, so
// they are solved against each other exactly. A limit with the clearance C allows the speed
//   -C / h, rigidly, while C > 0,   and   -bias_rate · C, softly, otherwise.
// Returns the change of impulse.
inline Float solve_axis(const SolveContext& context, const AxisDemand& demand, Float mass,
                        Float speed, Float& impulse) {
  const auto closing = [&](Float clearance) {
    const Mask is_free = (clearance > 0) & (demand.above_low + demand.below_high > 0);
    return clearance * select(is_free, 1 / context.substep, context.bias_rate);
  };
  const AxisLaw law =
      make_law(demand, context.substep, iterated_line(context, demand.spring, mass, demand.mass),
               iterated_line(context, demand.drive, mass, demand.mass), -closing(demand.above_low),
               closing(demand.below_high));
  const SpeedRange range = law.locate(mass, speed, impulse);
  const ImpulseLine line = law.below(range.high);
  const Float free =
      impulse + mass * (line.at(speed) - impulse) * inverse_or_zero(mass + line.impedance);
  const Mask soft = ((range.high <= law.low) & (demand.above_low <= 0)) |
                    ((range.low >= law.high) & (demand.below_high <= 0)) | (law.high <= law.low);
  const Float held = select(soft, context.mass_scale, 1) * (impulse + mass * (range.low - speed));
  const Float before = impulse;
  impulse = select(range.is_held(), held, free);
  return impulse - before;
}

SKERRY_INLINE_ALL_END
SKERRY_END_LANES
