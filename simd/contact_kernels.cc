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
// This must come second.
#include "simd/restitution-inl.h"

SKERRY_BEGIN_LANES
namespace {
SKERRY_INLINE_ALL

// In units of length. No speed closes this gap in a substep, so an absent point takes no impulse.
constexpr float kAbsentSeparation = 1e9f;
// In units of length a second. No overlap in range asks for such a push.
constexpr float kNeverDeep = 1e30f;
// In tolerances. A gap that has just been closed is zero give or take rounding, and its sign must
// not choose between a rigid point and a soft one.
constexpr float kLeastGap = 1e-3f;
// In tolerances above the lowest point: the height at which a point stops counting towards the
// centre of friction. Points within the first quarter count in full, so noise cannot move it.
constexpr float kZeroWeightHeight = 1.25f;
// In tolerances: the depth that no load passes, against a body that is not dynamic.
constexpr float kHardDepth = 0.15f;
// How many times as stiff that can make a contact. It bounds the force on a body that is wedged.
constexpr float kMaxHardening = 1000;

template <std::size_t kPoints>
Mask has_point(const ContactBlock<kPoints>& block, std::size_t index) {
  return load(block.point_count) > static_cast<float>(index);
}

// Friction acts where the load is, so that a box on one edge has it at that edge. This is the mean
// of the points' arms, with the weights
//   clamp(kZeroWeightHeight - (sᵢ - s₀) / tolerance, 0, 1),   where s₀ = max(min sᵢ, 0).
template <std::size_t kPoints>
Vec3 friction_center(const ContactBlock<kPoints>& block) {
  if constexpr (kPoints == 1) return load(block.points[0].arm);
  Float lowest = 0;
  for (std::size_t i = 0; i < kPoints; ++i) {
    const Float height = max(load(block.points[i].separation), 0);
    lowest = i == 0 ? height : select(has_point(block, i), min(lowest, height), lowest);
  }
  const Float per_tolerance = inverse_or_zero(load(block.tolerance));
  Vec3 sum = zero_vector();
  Float weights = 0;
  for (std::size_t i = 0; i < kPoints; ++i) {
    const Float height = load(block.points[i].separation) - lowest;
    const Float weight =
        select(has_point(block, i), clamp(kZeroWeightHeight - height * per_tolerance, 0, 1), 0);
    sum += weight * load(block.points[i].arm);
    weights += weight;
  }
  return inverse_or_zero(weights) * sum;
}

// Finds each point's row j and its separation now. The manifold dates from the last collision.
// Since then the bodies have shifted by Δx and rotated by Δθ, so to first order
//   s = s at the collision + j · (the normal coordinates of that shift),
// and with turning radii R no point of one surface has moved against the other by more than
//   drift = |Δx_b - Δx_a| + R_a |Δθ_a| + R_b |Δθ_b|.
template <std::size_t kPoints>
void prepare_points(const Pass& pass, const ContactBlock<kPoints>& block,
                    ContactConstraint<kPoints>& contact) {
  const BodyPose a = load_poses(pass, block.link.body_a);
  const BodyPose b = load_poses(pass, block.link.body_b);
  const Vec3 offset = b.center - a.center;
  contact.axes = basis_around(load(block.normal));
  contact.arm_b = friction_center(block);
  // Both arms stay as they were found. Were one to follow the bodies' slight lean, a tall stack
  // would buckle on its soft contacts.
  contact.arm_a = load(block.offset) + contact.arm_b;

  const Twist shift_a{zero_vector(), turn_between(load(block.rotation_a), a.rotation)};
  const Twist shift_b{offset - load(block.offset),
                      turn_between(load(block.rotation_b), b.rotation)};
  const Vec3 shift = contact.relative(shift_a, shift_b).normal;
  contact.travel_x = dot(contact.axes.x, shift_b.linear);
  contact.travel_y = dot(contact.axes.y, shift_b.linear);
  contact.a_is_larger = one_if(a.turning_radius >= b.turning_radius);
  contact.turning_radius_a = a.turning_radius;
  contact.turning_radius_b = b.turning_radius;
  contact.drift = length(shift_b.linear) + a.turning_radius * length(shift_a.angular) +
                  b.turning_radius * length(shift_b.angular);

  for (std::size_t i = 0; i < kPoints; ++i) {
    ConstraintPoint& point = contact.points[i];
    const Mask present = has_point(block, i);
    const Vec3 from_center =
        select(present, load(block.points[i].arm) - contact.arm_b, zero_vector());
    point.lever_x = dot(contact.axes.y, from_center);
    point.lever_y = -dot(contact.axes.x, from_center);
    point.radius = sqrt(point.lever_x * point.lever_x + point.lever_y * point.lever_y);
    point.separation =
        select(present, load(block.points[i].separation) + point.speed(shift), kAbsentSeparation);
  }
}

// Prepares the rows, and warm-starts them with λ = h · the force kept from the last step.
template <std::size_t kPoints>
SKERRY_KERNEL void begin(const Pass& pass, const Lanes& lanes) {
  const StepConstants& constants = pass.constants;
  for (ContactCursor<kPoints> at(lanes); at; ++at) {
    at.prefetch_next_block();
    at.prefetch_next_scratch();
    ContactBlock<kPoints>& block = at.block();
    ContactConstraint<kPoints>& contact = at.scratch();
    contact.a.gather(pass, lanes, block.link.body_a);
    contact.b.gather(pass, lanes, block.link.body_b);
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
    contact.friction_coefficient = load(block.friction);

    const Vec3 initial_velocity =
        contact.relative(contact.a.motion(pass), contact.b.motion(pass)).normal;
    Vec3 normal_impulse = zero_vector();
    for (std::size_t i = 0; i < kPoints; ++i) {
      ConstraintPoint& point = contact.points[i];
      contact.initial_speed[i] = point.speed(initial_velocity);
      contact.initial_separation[i] = point.separation;
      point.impulse = constants.substep * load(block.points[i].force);
      point.total_impulse = 0;
      normal_impulse += point.along_row(point.impulse);
    }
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
    const Vec3 force = load(block.friction_force);
    contact.friction_impulse =
        constants.substep * Vec3{dot(contact.axes.x, force), dot(contact.axes.y, force),
                                 kPoints == 1 ? 0 : load(block.twist_torque)};
    contact.total_friction_impulse = zero_vector();

    Twist a = contact.a.velocity(pass);
    Twist b = contact.b.velocity(pass);
    contact.apply({normal_impulse, contact.friction_impulse}, a, b);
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
template <std::size_t kPoints>
SKERRY_KERNEL void solve(const Pass& pass, const Lanes& lanes) {
  const Float per_substep = 1 / pass.constants.substep;
  const Float max_push_speed = pass.constants.max_push_speed;
  for (ContactCursor<kPoints> at(lanes); at; ++at) {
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

// The patch travels by d over the larger body, whose arm stays as it was found. If that body spins
// at ω about the normal, its surface under the patch is faster by ω × d. Without that, a load on a
// turntable would leave along the tangent. A velocity is half a substep behind its position, so d
// is taken at the middle of the last move.
template <std::size_t kPoints>
void follow_travel(ContactConstraint<kPoints>& contact, const Vec3& move, const Twist& a,
                   const Twist& b, Vec3& friction_velocity) {
  const Float x = dot(contact.axes.x, move);
  const Float y = dot(contact.axes.y, move);
  const Float spin = dot(contact.axes.z, select(contact.a_is_larger > 0, a.angular, b.angular));
  friction_velocity.x += spin * (contact.travel_y + 0.5f * y);
  friction_velocity.y -= spin * (contact.travel_x + 0.5f * x);
  contact.travel_x += x;
  contact.travel_y += y;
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
template <std::size_t kPoints>
SKERRY_KERNEL void relax(const Pass& pass, const Lanes& lanes) {
  const Float substep = pass.constants.substep;
  const Float per_substep = 1 / pass.constants.substep;
  for (ContactCursor<kPoints> at(lanes); at; ++at) {
    at.template prefetch_next_scratch<offsetof(ContactConstraint<kPoints>, initial_speed)>();
    ContactConstraint<kPoints>& contact = at.scratch();
    const Columns moved_a = contact.a.read(pass.motions);
    const Columns moved_b = contact.b.read(pass.motions);
    const Twist motion_a = to_twist(moved_a);
    const Twist motion_b = to_twist(moved_b);
    const Mask turns_far = moved_a[kTurnsFarColumn] + moved_b[kTurnsFarColumn] > 0;
    if (any(turns_far)) [[unlikely]] {
      follow_inertias(pass, contact, turns_far);
    }
    const Vec3 shift = substep * contact.relative(motion_a, motion_b).normal;
    Twist a = contact.a.velocity(pass);
    Twist b = contact.b.velocity(pass);
    ContactVector speed = contact.relative(a, b);
    follow_travel(contact, substep * (motion_b.linear - motion_a.linear), a, b, speed.friction);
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
    contact.a.set_velocity(pass, a);
    contact.b.set_velocity(pass, b);
  }
}

// Keeps the forces for the next step. Reports the contacts that began or ceased to touch, and those
// whose drift, with this step's added, exceeds their tolerance.
template <std::size_t kPoints>
SKERRY_KERNEL void finish(const Pass& pass, const Lanes& lanes) {
  const StepConstants& constants = pass.constants;
  const Float per_substep = 1 / constants.substep;
  for (ContactCursor<kPoints> at(lanes); at; ++at) {
    ContactBlock<kPoints>& block = at.block();
    const ContactConstraint<kPoints>& contact = at.scratch();
    const Float slop = load(block.tolerance);
    Float total_impulse = 0;
    Float gap = kAbsentSeparation;
    Float approach_speed = 0;
    for (std::size_t i = 0; i < kPoints; ++i) {
      const ConstraintPoint& point = contact.points[i];
      blend(block.points[i].force, constants.renewal, per_substep * point.impulse);
      store(block.points[i].impulse, point.total_impulse);
      total_impulse += point.total_impulse;
      gap = min(gap, point.separation);
      const Mask loaded_or_near = (point.total_impulse > 0) | (point.separation < slop);
      approach_speed = max(approach_speed, select(loaded_or_near, -contact.initial_speed[i], 0));
    }
    const Mat3& axes = contact.axes;
    const Vec3 force = per_substep * contact.friction_impulse;
    blend(block.friction_force, constants.renewal, force.x * axes.x + force.y * axes.y);
    blend(block.twist_torque, constants.renewal, force.z);
    store(block.friction_impulse,
          contact.total_friction_impulse.x * axes.x + contact.total_friction_impulse.y * axes.y);
    store(block.approach_speed, approach_speed);

    // Hysteresis: touching begins at a gap of one slop and ends at two, so that it cannot flicker.
    const Float touched = load(block.touching);
    const Mask touches = (total_impulse > 0) | (gap < slop * (1 + touched));
    store(block.touching, one_if(touches));
    at.report(touches ^ (touched > 0), block.link.id, pass.reports->touch_changed);

    const Twist a = contact.a.motion(pass);
    const Twist b = contact.b.motion(pass);
    const Float drift_speed = length(b.linear - a.linear) +
                              contact.turning_radius_a * length(a.angular) +
                              contact.turning_radius_b * length(b.angular);
    at.report(contact.drift + constants.step * drift_speed > load(block.tolerance), block.link.id,
              pass.reports->stale);
  }
}

SKERRY_INLINE_ALL_END

template <std::size_t kPoints>
simd::ConstraintKernels contact_kernels() {
  return {.scratch_words = kScratchWords<ContactConstraint<kPoints>>,
          .begin = begin<kPoints>,
          .solve = solve<kPoints>,
          .relax = relax<kPoints>,
          .measure_impacts = measure_impacts<kPoints>,
          .apply_restitution = apply_restitution<kPoints>,
          .finish = finish<kPoints>};
}

}  // namespace

void add_contact_kernels(Kernels& kernels) {
  kernels.of(Kind::kOnePoint) = contact_kernels<1>();
  kernels.of(Kind::kTwoPoints) = contact_kernels<2>();
  kernels.of(Kind::kFourPoints) = contact_kernels<4>();
}

SKERRY_END_LANES
