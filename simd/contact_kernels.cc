// The passes over contacts: soft constraints with speculative points, and a relax pass that takes
// back the speed which pushing out of overlap added (Catto, "Solver2D", 2024).
//
// For a point with separation s, parting speed v, effective mass m and accumulated impulse λ, each
// pass sets
//   λ ← max(scale · (λ - m (v + bias)), 0),
// where, for a substep h:
//                    bias                                  scale
//   s > 0            s / h                                 1            may close the gap, no more
//   s ≤ 0, solve     max(bias_rate · s, -max_push_speed)   mass_scale   a damped spring
//   s ≤ 0, relax     0                                     1            rigid, with no push

#define SKERRY_KERNEL_SOURCE "simd/contact_kernels.cc"
#include "simd/each_target.h"
// This must come second.
#include "simd/contact_patch-inl.h"

SKERRY_BEGIN_LANES
namespace {
SKERRY_INLINE_ALL

template <std::size_t kPoints>
using ContactBlock = simd::ContactFields<InLanes, kPoints>;
template <std::size_t kPoints>
using ContactCursor = LaneCursor<ContactBlock<kPoints>, ContactConstraint<kPoints>>;

// In units of length. No speed closes this gap in a substep, so an absent point takes no impulse.
constexpr float kAbsentSeparation = 1e9f;
// In tolerances above the lowest point: the height at which a point stops counting towards the
// centre of friction. Points within the first quarter count in full, so noise cannot move it.
constexpr float kZeroWeightHeight = 1.25f;
// A pair is idle if its gap is over this fraction of the slop, which a resting contact's is not,
constexpr float kIdleGapFraction = 0.1f;
// and it closes at less than this fraction of the restitution threshold, which is far from a blow.
constexpr float kIdleSpeedFraction = 0.05f;
// Gauss-Seidel passes over a manifold's points. No later substep corrects what they leave, and
// uneven impulses would set a box spinning that had landed flat.
constexpr int kRestitutionIterations = 6;
// So many points span a plane. If they all strike, the body has landed on a face.
constexpr float kMinFacePoints = 3;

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
    point.mass = one_if(present);
  }
}

// Zeroes the masses of a pair that has restitution, but at every point no impulse, a gap, and
// almost no closing speed. If one body were struck during this step, as in Newton's cradle, the
// speculative contact would pass the blow on inelastically, since restitution sees only the initial
// speed. Disabled, the pair meets in the next step with its true speed of impact.
template <std::size_t kPoints>
void disable_idle_pairs(const StepConstants& constants, Mask has_restitution,
                        ContactConstraint<kPoints>& contact) {
  Mask idle = has_restitution;
  for (std::size_t i = 0; i < kPoints; ++i) {
    const ConstraintPoint& point = contact.points[i];
    idle = idle & (point.impulse <= 0) & (point.separation > kIdleGapFraction * constants.slop) &
           (contact.initial_speed[i] > -kIdleSpeedFraction * constants.restitution_threshold);
  }
  for (ConstraintPoint& point : contact.points) point.mass = select(idle, 0, point.mass);
}

// Prepares the rows, and warm-starts them with λ = h · the force kept from the last step.
template <std::size_t kPoints>
SKERRY_KERNEL void begin(const Pass& pass, const Lanes& lanes) {
  const StepConstants& constants = pass.constants;
  for (ContactCursor<kPoints> at(lanes); at; ++at) {
    at.prefetch_next_block();
    at.prefetch_next_scratch();
    const ContactBlock<kPoints>& block = at.block();
    ContactConstraint<kPoints>& contact = at.scratch();
    contact.a.gather(pass, lanes, block.link.body_a);
    contact.b.gather(pass, lanes, block.link.body_b);
    prepare_points(pass, block, contact);
    prepare_masses(contact);

    const Vec3 inverse_mass_a = contact.a.inverse_mass;
    const Vec3 inverse_mass_b = contact.b.inverse_mass;
    const Mask one_sided = min(inverse_mass_a.x + inverse_mass_a.y + inverse_mass_a.z,
                               inverse_mass_b.x + inverse_mass_b.y + inverse_mass_b.z) <= 0;
    contact.bias_rate =
        select(one_sided, constants.static_contact.bias_rate, constants.contact.bias_rate);
    contact.mass_scale =
        select(one_sided, constants.static_contact.mass_scale, constants.contact.mass_scale);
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
    disable_idle_pairs(constants, (load(block.restitution) > 0) & !one_sided, contact);
    const Vec3 force = load(block.friction_force);
    contact.friction_impulse =
        constants.substep * Vec3{dot(contact.axes.x, force), dot(contact.axes.y, force),
                                 kPoints == 1 ? 0 : load(block.twist_torque)};
    contact.total_friction_impulse = zero_vector();

    Twist a = contact.a.velocity(pass);
    Twist b = contact.b.velocity(pass);
    contact.apply({normal_impulse, contact.friction_impulse}, a, b);
    contact.a.set_velocity(pass, a);
    contact.b.set_velocity(pass, b);
  }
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
    Vec3 normal_velocity = contact.relative(a, b).normal;
    Vec3 normal_impulse = zero_vector();
    for (ConstraintPoint& point : contact.points) {
      const Mask apart = point.separation > 0;
      const Float bias = select(apart, point.separation * per_substep,
                                max(point.separation * contact.bias_rate, -max_push_speed));
      const Float rigid = point.impulse - point.mass * (point.speed(normal_velocity) + bias);
      solve_normal(point, select(apart, 1, contact.mass_scale) * rigid, normal_velocity,
                   normal_impulse);
    }
    contact.apply_normal(normal_impulse, a, b);
    contact.a.set_velocity(pass, a);
    contact.b.set_velocity(pass, b);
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
    const Vec3 shift =
        substep * contact.relative(contact.a.motion(pass), contact.b.motion(pass)).normal;
    Twist a = contact.a.velocity(pass);
    Twist b = contact.b.velocity(pass);
    ContactVector speed = contact.relative(a, b);
    Vec3 normal_impulse = zero_vector();
    for (ConstraintPoint& point : contact.points) point.separation += point.speed(shift);
    // Symmetric Gauss-Seidel, in the order 0 1 2 3 2 1 0. One direction alone would favour the last
    // point, and leave the body rocking.
    for (std::size_t visit = 0; visit < 2 * kPoints - 1; ++visit) {
      ConstraintPoint& point = contact.points[visit < kPoints ? visit : 2 * kPoints - 2 - visit];
      const Float bias = max(point.separation, 0) * per_substep;
      solve_normal(point, point.impulse - point.mass * (point.speed(speed.normal) + bias),
                   speed.normal, normal_impulse);
    }
    for (ConstraintPoint& point : contact.points) point.total_impulse += point.impulse;
    const Vec3 friction_delta =
        solve_friction(contact, speed.friction + contact.coupling * normal_impulse);
    contact.total_friction_impulse += contact.friction_impulse;
    contact.apply({normal_impulse, friction_delta}, a, b);
    contact.a.set_velocity(pass, a);
    contact.b.set_velocity(pass, b);
  }
}

// Friction during the rebound of a face that landed flat. It takes back the sideways speed v which
// friction gave while the points were still rocking the body. The impulse is min(m |v|, μ Σ λᵢ)
// against v, for the impulses λᵢ of restitution. A face cannot tip, so m has no angular part.
template <std::size_t kPoints>
void solve_rebound_friction(ContactConstraint<kPoints>& contact,
                            const std::array<ConstraintPoint, kPoints>& points, Mask flat, Twist& a,
                            Twist& b) {
  Float limit = 0;
  for (const ConstraintPoint& point : points) limit += contact.friction_coefficient * point.impulse;
  const Vec3 inverse_mass = contact.a.inverse_mass + contact.b.inverse_mass;
  const Float mass = inverse_or_zero(max(max(inverse_mass.x, inverse_mass.y), inverse_mass.z));
  const Vec3 friction_velocity = contact.relative(a, b).friction;
  const Polar slip = polar({friction_velocity.x, friction_velocity.y, 0}, zero_vector());
  const Vec3 impulse = select(flat, -min(mass * slip.length, limit), 0) * slip.direction;
  contact.apply({zero_vector(), impulse}, a, b);
  contact.total_friction_impulse =
      select(flat, contact.total_friction_impulse + impulse, contact.total_friction_impulse);
}

// Newton's law of restitution: a point that struck leaves at e times its speed of impact. A point
// struck if it took an impulse, and was closing faster than the threshold when the step began.
//
// The step begins at a separation s₀ with a speed v₀, and ends at s₁. Neither is quite at the
// surface, so both speeds are carried there under the gravity g that closes the gap:
//   impact² = v₀² + 2 g s₀,   v₁² = e² impact² - 2 g s₁.
// Otherwise the height of a rebound would depend on where in a step the impact fell.
template <std::size_t kPoints>
SKERRY_KERNEL void apply_restitution(const Pass& pass, const Lanes& lanes) {
  for (ContactCursor<kPoints> at(lanes); at; ++at) {
    const Float restitution = load(at.block().restitution);
    if (!any(restitution > 0)) continue;
    ContactConstraint<kPoints>& contact = at.scratch();
    const Float closing_gravity = (contact.a.gravity_scale(pass) - contact.b.gravity_scale(pass)) *
                                  dot(contact.axes.z, splat(pass.constants.gravity));

    // Semi-implicit Euler keeps a speed half a substep behind its position: true = kept - g h / 2.
    const Float lag = 0.5f * pass.constants.substep * closing_gravity;
    std::array<ConstraintPoint, kPoints> points = contact.points;
    std::array<Float, kPoints> target_speed;
    Float struck_points = 0;
    for (std::size_t i = 0; i < kPoints; ++i) {
      const Float speed = contact.initial_speed[i];
      const Mask struck = (restitution > 0) & (speed < -pass.constants.restitution_threshold) &
                          (points[i].total_impulse > 0);
      const Float impact_squared =
          (speed - lag) * (speed - lag) + 2 * closing_gravity * contact.initial_separation[i];
      target_speed[i] = lag + sqrt(max(restitution * restitution * impact_squared -
                                           2 * closing_gravity * points[i].separation,
                                       0));
      points[i].mass = select(struck, points[i].mass, 0);
      points[i].impulse = 0;
      struck_points += one_if(struck);
    }
    const Mask any_struck = struck_points > 0;
    if (!any(any_struck)) continue;

    const Twist a = contact.a.velocity(pass);
    const Twist b = contact.b.velocity(pass);
    Twist after_a = a;
    Twist after_b = b;
    const Mask flat = struck_points >= kMinFacePoints;
    constexpr int kIterations = kPoints == 1 ? 1 : kRestitutionIterations;
    for (int stage = 0; stage < (kPoints == 4 ? 2 : 1); ++stage) {
      if (stage == 1) solve_rebound_friction(contact, points, flat, after_a, after_b);
      Vec3 normal_velocity = contact.relative(after_a, after_b).normal;
      Vec3 normal_impulse = zero_vector();
      for (int iteration = 0; iteration < kIterations; ++iteration) {
        for (std::size_t i = 0; i < kPoints; ++i) {
          ConstraintPoint& point = points[i];
          solve_normal(
              point, point.impulse + point.mass * (target_speed[i] - point.speed(normal_velocity)),
              normal_velocity, normal_impulse);
        }
      }
      contact.apply_normal(normal_impulse, after_a, after_b);
    }
    for (std::size_t i = 0; i < kPoints; ++i) contact.points[i].total_impulse += points[i].impulse;
    contact.a.set_velocity(pass, select(any_struck, after_a, a));
    contact.b.set_velocity(pass, select(any_struck, after_b, b));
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
    Float total_impulse = 0;
    Float gap = kAbsentSeparation;
    Float approach_speed = 0;
    for (std::size_t i = 0; i < kPoints; ++i) {
      const ConstraintPoint& point = contact.points[i];
      blend(block.points[i].force, constants.renewal, per_substep * point.impulse);
      store(block.points[i].impulse, point.total_impulse);
      total_impulse += point.total_impulse;
      gap = min(gap, point.separation);
      const Mask loaded_or_near = (point.total_impulse > 0) | (point.separation < constants.slop);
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
    const Mask touches = (total_impulse > 0) | (gap < constants.slop * (1 + touched));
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
