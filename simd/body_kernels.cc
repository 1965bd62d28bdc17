// Integration: forces into velocities, velocities into poses, and the sleep timers.
//
// A substep of length h is semi-implicit Euler, with implicit damping d:
//   v ← (v + h F / m) / (1 + h d),              ω ← (ω + h I⁻¹ τ) / (1 + h d),
// then the constraints' impulses, and then
//   x ← x + h v,                                q and ω ← a free rotation for h.
//
// A constraint must see the inertia of the pose that its Jacobian is for, or it adds energy. Joints
// follow the poses, so a body that has any shows its true ω and inertia after each substep.
// Contacts do not, so any other body shows the view of `view_rotation` until the step ends.

#define SKERRY_KERNEL_SOURCE "simd/body_kernels.cc"
#include "simd/each_target.h"
// This must come second.
#include "simd/free_rotation-inl.h"

SKERRY_BEGIN_LANES
namespace {
SKERRY_INLINE_ALL

using BodyBlock = simd::BodyFields<InLanes>;

// An impulse that is given the inertia of a pose θ away misses its energy by up to the fraction
// θ² I_max / I_min. If a step's turn could make that more than this, contacts must follow the
// inertia.
constexpr float kMaxInertiaError = 0.05f;
// An acceleration is steady while its part along the first one is at least this fraction of that,
// or while that part is positive and the speed rises. A vibration soon breaks both, and so does
// damping, which slows a body ever less.
constexpr float kSteadyFraction = 0.9f;
// The fraction of the sleep time for which an acceleration must be steady to keep a body awake.
constexpr float kSteadyTimeFraction = 0.6f;

struct BodyScratch {
  Twist velocity_delta;         // What gravity and loads add to the velocity in one substep.
  Twist unconstrained;          // This substep's velocity, before any constraint.
  Twist velocity_sum;           // Over the substeps so far. The displacement is h times this.
  Float linear_damping_factor;  // 1 / (1 + h d).
  Float angular_damping_factor;
  Quat rotation;  // That of the view, if it has one.
  Moments moments;
  Float lost;  // 1 if the velocity would have overflowed, else 0.

  // Only for a body whose moments differ.
  Mat3 axes;  // The principal ones, at `rotation`.
  Quat turn;  // From those to the true ones, in their own coordinates.
};

using BodyCursor = LaneCursor<BodyBlock, BodyScratch>;

Mask in_range(const Vec3& a) {
  return (abs(a.x) <= internal::kMaxCoordinate) & (abs(a.y) <= internal::kMaxCoordinate) &
         (abs(a.z) <= internal::kMaxCoordinate);
}

Mask in_range(const Twist& a) { return in_range(a.linear) & in_range(a.angular); }

Mask is_locked(const BodyBlock& block) { return load(block.free_angular_axes) < simd::kAllAxes; }

// A lock supplies whatever torque keeps its axis still. Eliminating that torque from ω = W τ takes
// the axis's column w out of W: the Schur complement W - w wᵀ / wᵢ.
Symmetric with_locks(Symmetric w, const Vec3& free) {
  w = w + outer((free.x - 1) * inverse_or_zero(w.xx), {w.xx, w.xy, w.xz});
  w = w + outer((free.y - 1) * inverse_or_zero(w.yy), {w.xy, w.yy, w.yz});
  w = w + outer((free.z - 1) * inverse_or_zero(w.zz), {w.xz, w.yz, w.zz});
  // A locked axis's row and column are now zero but for rounding. Make them exactly zero.
  return {free.x * w.xx,          free.y * w.yy,          free.z * w.zz,
          free.x * free.y * w.xy, free.x * free.z * w.xz, free.y * free.z * w.yz};
}

// As matrices, so that axes which lie along the body's own are exact.
Mat3 principal_axes(const BodyBlock& block, const Quat& rotation) {
  return to_matrix(rotation) * to_matrix(load(block.principal_axes));
}

// W = Σ aᵢ aᵢᵀ / Iᵢ, over the principal axes aᵢ in the world frame.
Symmetric world_inverse_inertia(const BodyBlock& block, const Mat3& axes) {
  const Vec3 inverse = load(block.inverse_moments);
  const Symmetric w =
      outer(inverse.x, axes.x) + outer(inverse.y, axes.y) + outer(inverse.z, axes.z);
  const Mask locked = is_locked(block);
  if (!any(locked)) return w;
  return select(locked, with_locks(w, axis_flags(load(block.free_angular_axes))), w);
}

Mask has_unequal_moments(const BodyScratch& body) { return body.moments.x < body.moments.z; }

Mask has_view(const BodyBlock& block, const BodyScratch& body) {
  return has_unequal_moments(body) & (load(block.has_joints) <= 0) & !is_locked(block);
}

// In the true principal frame, from the spin that constraints see along `axes`.
Vec3 true_spin(const BodyScratch& body, const Vec3& shown) {
  return rotate_by_energy(body.moments, conjugate(view_rotation(body.moments, body.turn)), shown);
}

Twist integrate_velocity(const BodyScratch& body, const Twist& velocity) {
  return {body.linear_damping_factor * (velocity.linear + body.velocity_delta.linear),
          body.angular_damping_factor * (velocity.angular + body.velocity_delta.angular)};
}

// If the moments are equal, the world's axes are principal too.
void find_principal_frame(const BodyBlock& block, BodyScratch& body) {
  const Vec3 inverse = load(block.inverse_moments);
  const Mask unequal = inverse.z < inverse.x;
  body.moments = {1, 1, 1, 1, 1, 1};
  body.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  if (!any(unequal)) return;
  body.moments = relative_moments(inverse);
  body.axes = select(unequal, principal_axes(block, body.rotation), body.axes);
}

// Writes `Pass::details`. By Euler's equations, a free spin changes at (I_y - I_z) ω_y ω_z / I_x
// about x, and so on round. No real body has such a ratio of moments outside ±1.
void show_details(const Pass& pass, const BodyCursor& at, const Vec3& spin) {
  const BodyScratch& body = at.scratch();
  const Moments& m = body.moments;
  const Vec3 w = along(body.axes, spin);
  const Vec3 change{clamp((1 - m.z) * m.inverse_x, -1, 1) * w.y * w.z,
                    clamp(m.z - m.x, -1, 1) * w.z * w.x, (m.x - 1) * m.inverse_z * w.x * w.y};
  const Mask wobbles = has_unequal_moments(body) & !is_locked(at.block());
  store_records(
      ConsecutiveRecords{pass.details + at.slot()},
      to_columns({load(at.block().remainder), select(wobbles, body.axes * change, zero_vector())},
                 0));
}

SKERRY_KERNEL void begin(const Pass& pass, const Lanes& lanes) {
  const Float substep = pass.constants.substep;
  for (BodyCursor at(lanes); at; ++at) {
    at.prefetch_next_block();
    const BodyBlock& block = at.block();
    BodyScratch& body = at.scratch();
    body.rotation = load_poses(pass, block.id).rotation;
    find_principal_frame(block, body);
    const Symmetric inverse_inertia = world_inverse_inertia(block, body.axes);
    const Float inverse_mass = load(block.inverse_mass);
    const Float free_axes = load(block.free_linear_axes);
    store_records(ConsecutiveRecords{pass.responses + at.slot()},
                  response_columns(inverse_inertia, inverse_mass, free_axes));

    if (any(load(block.has_joints) > 0)) show_details(pass, at, load(block.velocity).angular);

    const Float gravity_scale = load(block.gravity_scale);
    const Twist loads = load(block.load);
    const Vec3 gravity =
        pass.gravities == nullptr
            ? splat(pass.constants.gravity)
            : to_twist(load_records(ConsecutiveRecords{pass.gravities + at.slot()})).linear;
    const Vec3 linear = gravity_scale * gravity + inverse_mass * loads.linear;
    const Twist acceleration{scale(axis_flags(free_axes), linear), inverse_inertia * loads.angular};

    // A body that would overflow stands still instead, so that it cannot spoil its neighbours.
    const Mask valid = in_range(load(block.velocity) + pass.constants.step * acceleration);
    const Twist velocity = select(valid, load(block.velocity), zero_twist());
    body.lost = one_if(!valid);
    body.velocity_delta = select(valid, substep * acceleration, zero_twist());
    body.velocity_sum = zero_twist();
    body.linear_damping_factor = 1 / (1 + substep * load(block.linear_damping));
    body.angular_damping_factor = 1 / (1 + substep * load(block.angular_damping));
    body.turn = {zero_vector(), 1};

    body.unconstrained = integrate_velocity(body, velocity);
    store_records(ConsecutiveRecords{pass.motions + at.slot()},
                  to_columns(velocity, gravity_scale));
    store_records(ConsecutiveRecords{pass.velocities + at.slot()},
                  to_columns(body.unconstrained, 0));
  }
}

// The last substep's constraints changed the velocity by v - unconstrained = M⁻¹ Σ Jᵀ λ. Adding
// that again warm-starts them all without visiting one.
SKERRY_KERNEL void accelerate(const Pass& pass, const Lanes& lanes) {
  for (BodyCursor at(lanes); at; ++at) {
    BodyScratch& body = at.scratch();
    const ConsecutiveRecords records{pass.velocities + at.slot()};
    const Twist velocity = to_twist(load_records(records));
    const Twist warm_start = velocity - body.unconstrained;
    body.unconstrained = integrate_velocity(body, velocity);
    store_records(records, to_columns(body.unconstrained + warm_start, 0));
  }
}

// Turns a body with unequal moments through a substep. Returns the spin that constraints see
// afterwards. For one with no view, it also sets `mean_spin`: the steady spin that makes that turn.
// A body with a locked axis keeps the direction of its spin, and its energy.
Vec3 turn_freely(const BodyBlock& block, BodyScratch& body, const Vec3& shown, Float substep,
                 Vec3& mean_spin) {
  const Vec3 local = along(body.axes, shown);
  const Mask viewed = has_view(block, body);
  const Vec3 spin = any(viewed) ? select(viewed, true_spin(body, local), local) : local;
  const FreeRotation free = rotate_freely(body.moments, spin, substep);
  Vec3 next = shown;
  if (any(viewed)) {
    const Quat turn = body.turn * free.turn;
    body.turn = select(viewed, normalized(turn), body.turn);
    next = body.axes * rotate_by_energy(body.moments, view_rotation(body.moments, turn), free.spin);
  }
  if (const Mask shows_truth = has_unequal_moments(body) & !viewed; any(shows_truth)) {
    const Mask locked = is_locked(block);
    const Quat free_turn{body.axes * free.turn.v, free.turn.w};
    mean_spin = select(shows_truth & !locked, (1 / substep) * angle_of(free_turn), shown);
    const Quat turn = any(locked) ? select(locked, turn_of(substep * shown), free_turn) : free_turn;
    body.rotation = select(shows_truth, normalized(turn * body.rotation), body.rotation);
    body.axes = select(shows_truth, principal_axes(block, body.rotation), body.axes);
    next = select(shows_truth, select(locked, shown, body.axes * free.spin), next);
  }
  return with_energy(body.moments, body.axes, next, spin_energy(body.moments, local));
}

// Lets joints see the inertia of the new pose.
void show_inertia(const Pass& pass, const BodyCursor& at, Mask shows) {
  const ConsecutiveRecords responses{pass.responses + at.slot()};
  Columns columns = load_records(responses);
  const Columns now = response_columns(world_inverse_inertia(at.block(), at.scratch().axes),
                                       columns[6], columns[7]);
  for (std::size_t i = 0; i < columns.size(); ++i) columns[i] = select(shows, now[i], columns[i]);
  store_records(responses, columns);
}

// Turns bodies by their angular pushes. Each takes its spin along, and so keeps its energy.
void turn_by_pushes(const Pass& pass, const BodyCursor& at, Mask turns, const Vec3& push,
                    Vec3& spin) {
  const BodyBlock& block = at.block();
  BodyScratch& body = at.scratch();
  const Quat turn = turn_of(pass.constants.substep * push);
  const Mask viewed = has_view(block, body);
  body.turn = select(turns & viewed, normalized(Quat{along(body.axes, turn.v), turn.w} * body.turn),
                     body.turn);
  body.rotation = select(turns & !viewed, normalized(turn * body.rotation), body.rotation);
  const Mask shows = turns & !viewed & has_unequal_moments(body);
  body.axes = select(shows, principal_axes(block, body.rotation), body.axes);
  show_inertia(pass, at, shows & (load(block.has_joints) > 0));
  const Mask carried = shows & !is_locked(block);
  const Vec3 change = rotate_by_any(turn, spin) - spin;
  body.unconstrained.angular =
      select(carried, body.unconstrained.angular + change, body.unconstrained.angular);
  spin = select(carried, spin + change, spin);
}

// Finishes the pushes' motion, and takes them out of the velocities.
void withdraw_pushes(const Pass& pass, const BodyCursor& at, Twist& motion) {
  const ConsecutiveRecords pushes{pass.pushes + at.slot()};
  const Twist push = to_twist(load_records(pushes));
  const auto is_set = [](const Vec3& a) { return !(abs(a.x) + abs(a.y) + abs(a.z) <= 0); };
  const Mask shifts = is_set(push.linear);
  const Mask turns = is_set(push.angular);
  if (!any(shifts | turns)) return;
  const ConsecutiveRecords velocities{pass.velocities + at.slot()};
  Twist velocity = to_twist(load_records(velocities));
  velocity.linear = select(shifts, velocity.linear - push.linear, velocity.linear);
  if (any(turns)) {
    turn_by_pushes(pass, at, turns, push.angular, velocity.angular);
    motion.angular = select(turns, motion.angular + push.angular, motion.angular);
  }
  store_records(velocities, to_columns(velocity, 0));
  store_records(pushes, to_columns(zero_twist(), 0));
}

SKERRY_KERNEL void move(const Pass& pass, const Lanes& lanes) {
  const Float substep = pass.constants.substep;
  for (BodyCursor at(lanes); at; ++at) {
    const BodyBlock& block = at.block();
    BodyScratch& body = at.scratch();
    const ConsecutiveRecords velocities{pass.velocities + at.slot()};
    Twist velocity = to_twist(load_records(velocities));
    Twist motion = velocity;
    const Vec3 spin = velocity.angular;
    Float followers = 0;
    const Mask unequal = has_unequal_moments(body);
    if (any(!unequal)) {
      body.rotation = select(unequal, body.rotation, turned(body.rotation, substep * spin));
    }
    if (any(unequal)) {
      const Vec3 shown = turn_freely(block, body, spin, substep, motion.angular);
      // The change is no constraint's doing, and must stay out of the warm start.
      body.unconstrained.angular =
          select(unequal, body.unconstrained.angular + (shown - spin), body.unconstrained.angular);
      velocity.angular = select(unequal, shown, spin);
      store_records(velocities, to_columns(velocity, 0));
      if (const Mask shows = unequal & (load(block.has_joints) > 0); any(shows)) {
        show_inertia(pass, at, shows);
        show_details(pass, at, velocity.angular);
        const Float turn_squared = pass.constants.step * pass.constants.step * dot(spin, spin);
        const Mask turns_far = turn_squared * body.moments.z > kMaxInertiaError * body.moments.x;
        followers = select(shows, select(turns_far, kContactsFollow, kJointsFollow), 0);
      }
    }
    withdraw_pushes(pass, at, motion);
    Columns columns = to_columns(motion, load(block.gravity_scale));
    columns[kFollowersColumn] = followers;
    store_records(ConsecutiveRecords{pass.motions + at.slot()}, columns);
    body.velocity_sum = body.velocity_sum + motion;
  }
}

Mask is_slow(const BodyBlock& block, const Twist& velocity) {
  return (length(velocity.linear) <= load(block.sleep_linear_speed)) &
         (length(velocity.angular) <= load(block.sleep_angular_speed));
}

// Whether a slow body has long been accelerating one way, as at the top of a roll or the start of a
// fall. Spin counts as the speed that the sleep thresholds make it equal to.
Mask is_gathering_speed(BodyBlock& block, Mask slow, const Twist& velocity,
                        const Twist& acceleration, float step) {
  const Float least = load(block.sleep_acceleration);
  const Mask judged = slow & (least > 0);
  if (!any(judged)) {
    store(block.rest.steady_time, 0);
    store(block.rest.acceleration, zero_twist());
    return judged;
  }
  const Float radius =
      load(block.sleep_linear_speed) * inverse_or_zero(load(block.sleep_angular_speed));
  const auto product = [&](const Twist& a, const Twist& b) {
    return dot(a.linear, b.linear) + radius * radius * dot(a.angular, b.angular);
  };
  const Twist first = load(block.rest.acceleration);
  const Float squared = product(first, first);
  const Float along_first = product(acceleration, first);
  const Mask speeds_up = (along_first > 0) & (product(acceleration, velocity) > 0) &
                         (product(acceleration, acceleration) > least * least);
  const Mask steady =
      judged & (squared > least * least) & ((along_first >= kSteadyFraction * squared) | speeds_up);
  const Float time = select(steady, load(block.rest.steady_time) + step, 0);
  store(block.rest.steady_time, time);
  store(block.rest.acceleration, select(steady, first, select(judged, acceleration, zero_twist())));
  return time > kSteadyTimeFraction * load(block.sleep_time);
}

SKERRY_KERNEL void finish(const Pass& pass, const Lanes& lanes) {
  const StepConstants& constants = pass.constants;
  for (BodyCursor at(lanes); at; ++at) {
    BodyBlock& block = at.block();
    const BodyScratch& body = at.scratch();
    Twist velocity = to_twist(load_records(ConsecutiveRecords{pass.velocities + at.slot()}));
    Quat rotation = body.rotation;
    if (const Mask viewed = has_view(block, body); any(viewed)) {
      rotation = select(viewed, normalized(Quat{body.axes * body.turn.v, body.turn.w} * rotation),
                        rotation);
      const Mat3 axes = principal_axes(block, rotation);
      const Vec3 shown = along(body.axes, velocity.angular);
      const Vec3 spin = with_energy(body.moments, axes, axes * true_spin(body, shown),
                                    spin_energy(body.moments, shown));
      velocity.angular = select(viewed, spin, velocity.angular);
    }
    const Twist acceleration = (1 / constants.step) * (velocity - load(block.velocity));
    const Twist mean = (constants.substep / constants.step) * body.velocity_sum;
    store_records(ConsecutiveRecords{pass.motions + at.slot()}, to_columns(mean, 0));
    store(block.velocity, velocity);
    store(block.load, zero_twist());

    BodyPose pose = load_poses(pass, block.id);
    // What the sum rounds away is kept for the next step (Kahan, 1965).
    const Vec3 shift = constants.substep * body.velocity_sum.linear + load(block.remainder);
    const Vec3 center = pose.center + shift;
    store(block.remainder, shift - (center - pose.center));
    const Mask valid = (body.lost <= 0) & in_range(center) & in_range(velocity) & in_range(mean);
    pose.center = select(valid, center, pose.center);
    pose.rotation = select(valid, rotation, pose.rotation);
    store_poses(pass, block.id, pose);
    at.report(!valid, block.id, pass.reports->lost);

    // A body that is pushed out of an overlap moves, yet ends with no velocity. So its mean
    // velocity over the step must be below the thresholds too.
    const Mask slow = is_slow(block, velocity) & is_slow(block, mean);
    const Float timer = select(slow, load(block.rest.timer) + constants.step, 0);
    const Mask gathers_speed =
        is_gathering_speed(block, slow, velocity, acceleration, constants.step);
    const Mask ready = slow & (timer >= load(block.sleep_time)) & !gathers_speed;
    at.report(ready ^ (load(block.rest.ready) > 0), block.id, pass.reports->readiness_changed);
    store(block.rest.timer, timer);
    store(block.rest.ready, one_if(ready));
  }
}

SKERRY_INLINE_ALL_END
}  // namespace

void add_body_kernels(Kernels& kernels) {
  kernels.width = kWidth;
  kernels.bodies = {kScratchWords<BodyScratch>, begin, accelerate, move, finish};
}

SKERRY_END_LANES
