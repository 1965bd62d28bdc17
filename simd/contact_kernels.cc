// The passes over contacts: soft constraints with speculative points, and a relax pass that takes
// back the speed which pushing out of overlap added (Catto, "Solver2D", 2024).
//
// A point with separation s and parting speed v bears an impulse λ > 0 only to hold
//   v + bias + compliance · λ / (its effective mass) = 0,
// where, for a substep h:
//                    bias                                  compliance
//   s > 0            s / h                                 0            may close the gap, no more
//   s ≤ 0, solve     max(bias_rate · s, -max_push_speed)   c            a damped spring
//   s ≤ 0, relax     0                                     0            rigid, with no push

#define SKERRY_KERNEL_SOURCE "simd/contact_kernels.cc"
#include "simd/each_target.h"
// These must come second.
#include "simd/renewal-inl.h"
#include "simd/restitution-inl.h"

SKERRY_BEGIN_LANES
namespace {
SKERRY_INLINE_ALL

// In units of length a second. No overlap in range asks for such a push.
constexpr float kNeverDeep = 1e30f;
// In tolerances. A gap that has just been closed is zero give or take rounding, and its sign must
// not choose between a rigid point and a soft one.
constexpr float kLeastGap = 1e-3f;
// In tolerances: the depth that no load passes, against a body that is not dynamic.
constexpr float kHardDepth = 0.15f;
// How many times as stiff that can make a contact. It bounds the force on a body that is wedged.
constexpr float kMaxHardening = 1000;

void apply_couple(const ContactConstraint<4>& contact, const Vec3& couple, Twist& a, Twist& b) {
  a.angular -= contact.a.inverse_inertia * couple;
  b.angular += contact.b.inverse_inertia * couple;
}

// One mass for all three axes makes the torque act straight against the spin. So that it never
// overshoots, it is the reciprocal of Gershgorin's bound on the eigenvalues, which is exact for a
// ball.
void begin_surface(const Pass& pass, const simd::SurfaceFields<InLanes>& surface,
                   SurfaceConstraint& contact, Twist& a, Twist& b) {
  const Symmetric w = contact.a.inverse_inertia + contact.b.inverse_inertia;
  contact.rolling_mass =
      inverse_or_zero(max(max(w.xx + abs(w.xy) + abs(w.xz), w.yy + abs(w.xy) + abs(w.yz)),
                          w.zz + abs(w.xz) + abs(w.yz)));
  contact.surface_speed = surface_speed_of(surface, contact.axes);
  contact.rolling_arm = load(surface.rolling_arm);
  contact.rolling_impulse = pass.constants.substep * load(surface.rolling_torque);
  apply_couple(contact, contact.rolling_impulse, a, b);
}

// As Coulomb friction, on the relative spin, within |impulse| ≤ rolling_arm · Σ λᵢ.
void resist_rolling(SurfaceConstraint& contact, Twist& a, Twist& b) {
  Float limit = 0;
  for (const ConstraintPoint& point : contact.points) limit += contact.rolling_arm * point.impulse;
  const Vec3 wanted = contact.rolling_impulse - contact.rolling_mass * (b.angular - a.angular);
  const Float size = length(wanted);
  const Vec3 impulse = select(size > limit, limit / size, 1) * wanted;
  apply_couple(contact, impulse - contact.rolling_impulse, a, b);
  contact.rolling_impulse = impulse;
}

// Prepares the rows, and warm-starts them with λ = h · the force kept from the last step.
template <std::size_t kPoints, bool kHasSurface>
SKERRY_KERNEL void begin(const Pass& pass, const Lanes& lanes) {
  const StepConstants& constants = pass.constants;
  for (ContactCursor<kPoints, kHasSurface> at(lanes); at; ++at) {
    at.prefetch_next_block();
    at.prefetch_next_scratch();
    ContactBlock<kPoints>& block = at.block();
    ContactConstraint<kPoints>& contact = at.scratch();
    contact.a.gather(pass, lanes.spare_slot, block.link.body_a);
    contact.b.gather(pass, lanes.spare_slot, block.link.body_b);
    prepare_points(pass, block, contact);
    prepare_masses(contact);

    const Vec3 inverse_mass_a = contact.a.inverse_mass;
    const Vec3 inverse_mass_b = contact.b.inverse_mass;
    const Mask one_sided = min(inverse_mass_a.x + inverse_mass_a.y + inverse_mass_a.z,
                               inverse_mass_b.x + inverse_mass_b.y + inverse_mass_b.z) <= 0;
    const Mask is_small = load(block.tolerance) < constants.small_tolerance;
    const auto choose = [&](const auto& of) {
      return select(one_sided, of(constants.static_contact),
                    select(is_small, of(constants.small_contact), of(constants.contact)));
    };
    contact.bias_rate = choose([](simd::Softness softness) { return softness.bias_rate; });
    contact.compliance =
        choose([](simd::Softness softness) { return 1 / softness.mass_scale - 1; });
    contact.hardening = select(one_sided,
                               contact.compliance * inverse_or_zero(contact.bias_rate * kHardDepth *
                                                                    load(block.tolerance)),
                               0);

    const Vec3 normal_impulse = restore_impulses(pass, block, contact);
    const Mask idle = is_idle(constants, load(block.tolerance),
                              (load(block.restitution) > 0) & !one_sided, contact);
    std::array<Mask, kPoints> kept;
    for (std::size_t i = 0; i < kPoints; ++i) kept[i] = has_point(block, i) & !idle;
    keep_points(contact.influence, kept);
    // Against a body that is not dynamic, the spring has the last word, so nothing is pushed
    // through.
    contact.deep_speed =
        select(can_be_pushed(contact) & !one_sided & !idle,
               contact.bias_rate * kDeepOverlap * load(block.tolerance), kNeverDeep);
    contact.has_excess = 0;
    contact.least_gap = kLeastGap * load(block.tolerance);

    Twist a = contact.a.velocity(pass);
    Twist b = contact.b.velocity(pass);
    contact.apply({normal_impulse, contact.friction_impulse}, a, b);
    if constexpr (kHasSurface) begin_surface(pass, block.surface, at.scratch(), a, b);
    if (const Float debt = load(block.debt); any(debt > 0)) [[unlikely]] {
      store(block.debt, pay_debt(pass, contact, debt, a, b));
    }
    contact.a.set_velocity(pass, a);
    contact.b.set_velocity(pass, b);
  }
}

// A point that must take away a speed u in each substep rests at a depth of c u / bias_rate,
// however light its body. Against one that is not dynamic, c falls with u so that the depth has a
// bound d:
//   c = c₀ / (1 + c₀ u / (bias_rate · d)).
// Between dynamic bodies that would outrun what the passes can carry, and add energy.
template <std::size_t kPoints>
Float hardened_compliance(const ContactConstraint<kPoints>& contact,
                          const Column<kPoints>& speeds) {
  if (!any(contact.hardening > 0)) return contact.compliance;
  Float load = 0;
  for (std::size_t i = 0; i < kPoints; ++i) {
    const Float g = contact.influence(i, i);
    load = max(load, select(g > 0, g * contact.points[i].impulse - speeds[i], 0));
  }
  return contact.compliance /
         (1 + select(contact.hardening > 0, min(contact.hardening * load, kMaxHardening), 0));
}

// Solves the normal rows with their bias. Friction waits for the relax pass: stacks settle better
// when it does not resist the speed that pushes them out of overlap.
template <std::size_t kPoints, bool kHasSurface>
SKERRY_KERNEL void solve(const Pass& pass, const Lanes& lanes) {
  const Float per_substep = 1 / pass.constants.substep;
  const Float max_push_speed = pass.constants.max_push_speed;
  for (ContactCursor<kPoints, kHasSurface> at(lanes); at; ++at) {
    at.template prefetch_next_scratch<offsetof(ContactConstraint<kPoints>, coupling)>();
    ContactConstraint<kPoints>& contact = at.scratch();
    Twist a = contact.a.velocity(pass);
    Twist b = contact.b.velocity(pass);
    if (const Mask has_excess = contact.has_excess > 0; any(has_excess)) [[unlikely]] {
      a.angular = select(has_excess, a.angular + contact.excess_a, a.angular);
      b.angular = select(has_excess, b.angular - contact.excess_b, b.angular);
      contact.has_excess = 0;
    }
    const Vec3 normal_velocity = contact.relative(a, b).normal;
    Column<kPoints> errors;
    for (std::size_t i = 0; i < kPoints; ++i) errors[i] = contact.points[i].speed(normal_velocity);
    Float compliance = hardened_compliance(contact, errors);
    Float bias_rate = contact.bias_rate;
    if (const Mask deep = is_deep(contact); any(deep)) [[unlikely]] {
      push_apart(pass, contact, deep, errors, a, b);
      compliance = select(deep, 0, compliance);
      bias_rate = select(deep, 0, bias_rate);
    }
    Column<kPoints> compliances;
    for (std::size_t i = 0; i < kPoints; ++i) {
      const Float separation = contact.points[i].separation;
      const Mask apart = separation > contact.least_gap;
      errors[i] +=
          select(apart, separation * per_substep, max(separation * bias_rate, -max_push_speed));
      compliances[i] = select(apart, 0, compliance);
    }
    contact.apply_normal(solve_normals(contact.influence, errors, compliances, contact.points), a,
                         b);
    contact.a.set_velocity(pass, a);
    contact.b.set_velocity(pass, b);
  }
}

// A jointed body shows its true spin, so an impulse on it must meet its true inertia.
template <std::size_t kPoints>
void follow_inertias(const Pass& pass, ContactConstraint<kPoints>& contact, Mask follows) {
  Vec3 normal = zero_vector();
  for (const ConstraintPoint& point : contact.points) normal += point.along_row(point.impulse);
  const Vec3& friction = contact.friction_impulse;
  const Vec3 linear = contact.axes * Vec3{friction.x, friction.y, normal.x};
  const Vec3 couple = contact.axes * Vec3{normal.y, normal.z, friction.z};
  contact.excess_a = contact.a.follow_inertia(pass, follows, cross(contact.arm_a, linear) + couple);
  contact.excess_b = contact.b.follow_inertia(pass, follows, cross(contact.arm_b, linear) + couple);
  contact.has_excess = one_if(follows);

  const Triangular<kPoints> old = contact.influence;
  prepare_masses(contact);
  for (std::size_t i = 0; i < kPoints; ++i) {
    contact.influence(i, i) = select(old(i, i) > 0, contact.influence(i, i), old(i, i));
  }
}

// Advances the separations by s ← s + h j · (the velocity with which the bodies moved). Then solves
// the normal rows with no push, and friction.
template <std::size_t kPoints, bool kHasSurface>
SKERRY_KERNEL void relax(const Pass& pass, const Lanes& lanes) {
  const Float substep = pass.constants.substep;
  const Float per_substep = 1 / pass.constants.substep;
  for (ContactCursor<kPoints, kHasSurface> at(lanes); at; ++at) {
    at.template prefetch_next_scratch<offsetof(ContactConstraint<kPoints>, initial_speed)>();
    ContactConstraint<kPoints>& contact = at.scratch();
    const Columns moved_a = contact.a.read(pass.motions);
    const Columns moved_b = contact.b.read(pass.motions);
    const Twist motion_a = to_twist(moved_a);
    const Twist motion_b = to_twist(moved_b);
    const Mask turns_far =
        max(moved_a[kFollowersColumn], moved_b[kFollowersColumn]) >= kContactsFollow;
    if (any(turns_far)) [[unlikely]] {
      follow_inertias(pass, contact, turns_far);
    }
    const Vec3 shift = substep * contact.relative(motion_a, motion_b).normal;
    Twist a = contact.a.velocity(pass);
    Twist b = contact.b.velocity(pass);
    ContactVector speed = contact.relative(a, b);
    follow_travel(contact, substep * (motion_b.linear - motion_a.linear), a, b, speed.friction);
    if constexpr (kHasSurface) speed.friction -= at.scratch().surface_speed;
    Column<kPoints> errors;
    for (std::size_t i = 0; i < kPoints; ++i) {
      ConstraintPoint& point = contact.points[i];
      point.separation += point.speed(shift);
      errors[i] = point.speed(speed.normal) + max(point.separation, 0) * per_substep;
    }
    const Vec3 normal_impulse =
        solve_normals(contact.influence, errors, rigid<kPoints>(), contact.points);
    for (ConstraintPoint& point : contact.points) point.total_impulse += point.impulse;
    const Vec3 friction_delta =
        solve_friction(contact, speed.friction + contact.coupling * normal_impulse);
    contact.total_friction_impulse += contact.friction_impulse;
    contact.apply({normal_impulse, friction_delta}, a, b);
    if constexpr (kHasSurface) resist_rolling(at.scratch(), a, b);
    contact.a.set_velocity(pass, a);
    contact.b.set_velocity(pass, b);
  }
}

// Reports the contacts whose load may be more than the passes can carry.
template <class Cursor>
void report_overloads(const Pass& pass, const Cursor& at) {
  const StepConstants& constants = pass.constants;
  const auto& contact = at.scratch();
  Float impulse = 0;
  for (const ConstraintPoint& point : contact.points) impulse += point.impulse;
  const Float of_a = contact.a.most_inverse_mass();
  const Float of_b = contact.b.most_inverse_mass();
  at.report((impulse * max(of_a, of_b) > constants.overload * constants.substep) &
                (max(of_a, of_b) >= constants.overload_mass_ratio * min(of_a, of_b)),
            at.block().link.id, pass.reports->overloaded);
}

template <std::size_t kPoints, bool kHasSurface>
SKERRY_KERNEL void finish(const Pass& pass, const Lanes& lanes) {
  for (ContactCursor<kPoints, kHasSurface> at(lanes); at; ++at) {
    ContactBlock<kPoints>& block = at.block();
    const ContactNews news = keep_results(pass, at.scratch(), block);
    at.report(news.touch_changed, block.link.id, pass.reports->touch_changed);
    at.report(news.hit, block.link.id, pass.reports->hit);
    Mask stale = news.stale;
    if constexpr (kHasSurface) {
      blend(block.surface.rolling_torque, pass.constants.renewal,
            (1 / pass.constants.substep) * at.scratch().rolling_impulse);
      at.report(is_conveying(block.surface, at.scratch()), block.link.id, pass.reports->driving);
    } else if (pass.outlines != nullptr && any(stale)) {
      stale = stale & !renew(pass, block, stale, at.scratch().a.most_inverse_mass() <= 0);
    }
    at.report(stale, block.link.id, pass.reports->stale);
    report_overloads(pass, at);
  }
}

SKERRY_INLINE_ALL_END

template <std::size_t kPoints, bool kHasSurface = false>
simd::ConstraintKernels contact_kernels() {
  return {.scratch_words = kHasSurface ? kScratchWords<SurfaceConstraint>
                                       : kScratchWords<ContactConstraint<kPoints>>,
          .begin = begin<kPoints, kHasSurface>,
          .solve = solve<kPoints, kHasSurface>,
          .relax = relax<kPoints, kHasSurface>,
          .measure_impacts = measure_impacts<kPoints, kHasSurface>,
          .apply_restitution = apply_restitution<kPoints, kHasSurface>,
          .finish = finish<kPoints, kHasSurface>};
}

}  // namespace

void add_contact_kernels(Kernels& kernels) {
  kernels.of(Kind::kOnePoint) = contact_kernels<1>();
  kernels.of(Kind::kTwoPoints) = contact_kernels<2>();
  kernels.of(Kind::kFourPoints) = contact_kernels<4>();
  kernels.of(Kind::kSurface) = contact_kernels<4, true>();
}

SKERRY_END_LANES
