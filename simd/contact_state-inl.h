// Takes a contact from its row into a step, and back. Both solvers do this alike.

#include "simd/contact_patch-inl.h"

SKERRY_BEGIN_LANES
SKERRY_INLINE_ALL

// In units of length. No speed closes this gap in a substep, so an absent point takes no impulse.
inline constexpr float kAbsentSeparation = 1e9f;
// In tolerances above the lowest point: the height at which a point stops counting towards the
// centre of friction. Points within the first quarter count in full, so noise cannot move it.
inline constexpr float kZeroWeightHeight = 1.25f;

template <class In, std::size_t kPoints>
Mask has_point(const simd::ContactFields<In, kPoints>& block, std::size_t index) {
  return load(block.point_count) > static_cast<float>(index);
}

// Friction acts where the load is, so that a box on one edge has it at that edge. This is the mean
// of the points' arms, with the weights
//   clamp(kZeroWeightHeight - (sᵢ - s₀) / tolerance, 0, 1),   where s₀ = max(min sᵢ, 0).
template <class In, std::size_t kPoints>
Vec3 friction_center(const simd::ContactFields<In, kPoints>& block) {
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
template <class In, std::size_t kPoints>
void prepare_points(const Pass& pass, const simd::ContactFields<In, kPoints>& block,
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

// Notes how the step begins, and takes λ = h · the forces kept from the last. Returns Σ j λ.
template <class In, std::size_t kPoints>
Vec3 restore_impulses(const Pass& pass, const simd::ContactFields<In, kPoints>& block,
                      ContactConstraint<kPoints>& contact) {
  const StepConstants& constants = pass.constants;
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
  contact.friction_coefficient = load(block.friction);
  const Vec3 force = load(block.friction_force);
  contact.friction_impulse =
      constants.substep * Vec3{dot(contact.axes.x, force), dot(contact.axes.y, force),
                               kPoints == 1 ? 0 : load(block.twist_torque)};
  contact.total_friction_impulse = zero_vector();
  return normal_impulse;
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

// A conveyor's velocity, in the coordinates of friction.
template <class In>
Vec3 surface_speed_of(const simd::SurfaceFields<In>& surface, const Mat3& axes) {
  const Vec3 velocity = load(surface.velocity);
  return {dot(axes.x, velocity), dot(axes.y, velocity), 0};
}

// However slowly a conveyor runs, what it drags may not sleep.
template <class In>
Mask is_conveying(const simd::SurfaceFields<In>& surface, const ContactConstraint<4>& contact) {
  const Vec3 speed = surface_speed_of(surface, contact.axes);
  Float impulse = 0;
  for (const ConstraintPoint& point : contact.points) impulse += point.total_impulse;
  return (dot(speed, speed) > 0) & (contact.friction_coefficient * impulse > 0);
}

struct ContactNews {
  Mask touch_changed;
  Mask hit;
  Mask stale;  // Its drift, with this step's added, exceeds its tolerance.
};

// Keeps the forces for the next step, and the impulses of this one.
template <class In, std::size_t kPoints>
ContactNews keep_results(const Pass& pass, const ContactConstraint<kPoints>& contact,
                         simd::ContactFields<In, kPoints>& block) {
  const StepConstants& constants = pass.constants;
  const Float per_substep = 1 / constants.substep;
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

  const Twist a = contact.a.motion(pass);
  const Twist b = contact.b.motion(pass);
  const Float drift_speed = length(b.linear - a.linear) +
                            contact.turning_radius_a * length(a.angular) +
                            contact.turning_radius_b * length(b.angular);
  return {touches ^ (touched > 0), (total_impulse > 0) & (approach_speed > constants.hit_threshold),
          contact.drift + constants.step * drift_speed > slop};
}

SKERRY_INLINE_ALL_END
SKERRY_END_LANES
