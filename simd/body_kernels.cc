// Integration: forces into velocities, velocities into poses, and the sleep timers.
//
// A substep of length h is semi-implicit Euler, with implicit damping d:
//   v ← (v + h F / m) / (1 + h d),              ω ← (ω + precession + h I⁻¹ τ) / (1 + h d),
// then the constraints' impulses, and then
//   x ← x + h v,                                q ← q rotated by h ω.
// The inverse inertia I⁻¹ in the world frame is found once, when the step begins.

#define SKERRY_KERNEL_SOURCE "simd/body_kernels.cc"
#include "simd/each_target.h"
// This must come second.
#include "simd/access-inl.h"

SKERRY_BEGIN_LANES
namespace {
SKERRY_INLINE_ALL

using BodyBlock = simd::BodyFields<InLanes>;

// In radians a step. Constraints use the inertia with which the step began. If the body tumbled
// further than this, that would be so wrong that their impulses added energy.
constexpr float kMaxTumblePerStep = 0.5f * kPi;
// The fraction of that limit below which a whole register skips the test. It is well under 1, so
// that rounding cannot make a lane's result depend on whether its neighbours skip.
constexpr float kTumbleSkipFraction = 0.5f;
// Has no unit. A substep halves a nutation with f h = 0.8, and takes 0.3% from one with f h = 0.3.
constexpr float kNutationDamping = 4;
// In rad²/s², since the moments are relative. Below it, a ratio of energies nears 0 / 0.
constexpr float kMinSpinEnergy = 1e-30f;

struct BodyScratch {
  Twist velocity_delta;  // What gravity and loads add to the velocity in one substep.
  Twist unconstrained;   // This substep's velocity, before any constraint.
  Twist velocity_sum;    // Over the substeps so far. The displacement is h times this.
  Quat rotation;
  Float linear_damping_factor;  // 1 / (1 + h d).
  Float angular_damping_factor;
  Vec3 moments;  // Of inertia, relative to the largest.
  Vec3 euler_coefficients;
  Vec3 hidden_precession;  // The part of ω that constraints do not see until the step ends.
  Float lost;              // 1 if the velocity would have overflowed, else 0.
};

using BodyCursor = LaneCursor<BodyBlock, BodyScratch>;

Mask in_range(const Vec3& a) {
  return (abs(a.x) <= internal::kMaxCoordinate) & (abs(a.y) <= internal::kMaxCoordinate) &
         (abs(a.z) <= internal::kMaxCoordinate);
}

Mask in_range(const Twist& a) { return in_range(a.linear) & in_range(a.angular); }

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

// W = Σ aᵢ aᵢᵀ / Iᵢ, over the principal axes aᵢ in the world frame.
Symmetric world_inverse_inertia(const BodyBlock& block, const Quat& rotation) {
  const Mat3 axes = to_matrix(rotation * load(block.principal_axes));
  const Vec3 inverse = load(block.inverse_moments);
  return with_locks(outer(inverse.x, axes.x) + outer(inverse.y, axes.y) + outer(inverse.z, axes.z),
                    axis_flags(load(block.free_angular_axes)));
}

// Euler's equations in the principal frame are dω₁/dt = c₁ ω₂ ω₃ with c₁ = (I₂ - I₃) / I₁, and
// cyclically. Every |c| is at most one, so they are not stiff even for a needle. A body with a
// locked axis gets equal moments, and so c = 0.
void prepare_euler_equations(const BodyBlock& block, BodyScratch& body) {
  const Vec3 inverse = load(block.inverse_moments);
  const Float smallest = min(min(inverse.x, inverse.y), inverse.z);
  const Mask unlocked = (load(block.free_angular_axes) >= simd::kAllAxes) & (smallest > 0);
  const Vec3 i = select(
      unlocked, {smallest / inverse.x, smallest / inverse.y, smallest / inverse.z}, Vec3{1, 1, 1});
  body.moments = i;
  body.euler_coefficients = {clamp((i.y - i.z) / i.x, -1, 1), clamp((i.z - i.x) / i.y, -1, 1),
                             clamp((i.x - i.y) / i.z, -1, 1)};
}

Vec3 euler_rate(const Vec3& coefficients, const Vec3& spin) {
  return scale(coefficients, {spin.y * spin.z, spin.z * spin.x, spin.x * spin.y});
}

// Scales each principal component of ω down until |cᵢ ωᵢ| · step ≤ kMaxTumblePerStep. Spin about an
// axis of symmetry has cᵢ = 0 and changes no inertia, so wheels and balls have no limit.
Vec3 limit_tumbling(const BodyBlock& block, const BodyScratch& body, const Vec3& angular_velocity,
                    float step) {
  const Float max_rate = kMaxTumblePerStep / step;
  if (!any(length(angular_velocity) > kTumbleSkipFraction * max_rate)) return angular_velocity;
  const Quat axes = body.rotation * load(block.principal_axes);
  const Vec3 spin = rotate(conjugate(axes), angular_velocity);
  const Vec3 rate = abs(scale(body.euler_coefficients, spin));
  const Vec3 factor{max_rate / max(rate.x, max_rate), max_rate / max(rate.y, max_rate),
                    max_rate / max(rate.z, max_rate)};
  return select(max(max(rate.x, rate.y), rate.z) > max_rate, rotate(axes, scale(factor, spin)),
                angular_velocity);
}

// Differentiating Euler's equations gives d²ω₁/dt² = c₁ (c₃ ω₂² + c₂ ω₃²) ω₁. So ω₁ oscillates at
// an angular frequency of at most f, where f² = |c₁| (|c₃| ω₂² + |c₂| ω₃²). If f h nears 1,
// substeps cannot follow that, and against contacts it would grow. Returns the factor by which a
// substep scales each component: 1 / (1 + kNutationDamping · (f h)⁶).
Vec3 nutation_damping(const Vec3& coefficients, const Vec3& spin, Float substep) {
  const Vec3 c = abs(coefficients);
  const Vec3 turn = (substep * substep) * scale(spin, spin);
  const Vec3 squared = scale(
      c, {c.z * turn.y + c.y * turn.z, c.x * turn.z + c.z * turn.x, c.y * turn.x + c.x * turn.y});
  const Vec3 fade = kNutationDamping * scale(squared, scale(squared, squared));
  return {1 / (1 + fade.x), 1 / (1 + fade.y), 1 / (1 + fade.z)};
}

// The change of ω over a substep, by one fourth-order Runge-Kutta step of Euler's equations. A
// method of lower order would let a fast wheel's wobble grow. The step lasts min(h, 1 / |ω|), so it
// spans at most a radian, and its result is scaled by √(E / E') to keep the energy E = ω · I ω.
Vec3 precession(const BodyBlock& block, const BodyScratch& body, const Vec3& angular_velocity,
                Float substep) {
  const Vec3& c = body.euler_coefficients;
  const Mask asymmetric = dot(c, c) > 0;
  if (!any(asymmetric)) return zero_vector();
  const Quat axes = body.rotation * load(block.principal_axes);
  const Vec3 given = rotate(conjugate(axes), angular_velocity);
  const Vec3 spin = scale(nutation_damping(c, given, substep), given);
  const Float time = substep / max(substep * length(spin), 1);
  const Vec3 k1 = euler_rate(c, spin);
  const Vec3 k2 = euler_rate(c, spin + 0.5f * time * k1);
  const Vec3 k3 = euler_rate(c, spin + 0.5f * time * k2);
  const Vec3 k4 = euler_rate(c, spin + time * k3);
  const Vec3 next = spin + (1.0f / 6) * time * (k1 + 2 * (k2 + k3) + k4);
  const Float energy = dot(spin, scale(body.moments, spin));
  const Float next_energy = dot(next, scale(body.moments, next));
  const Vec3 change = rotate(axes, sqrt(energy / next_energy) * next - given);
  return select(asymmetric & (next_energy > kMinSpinEnergy), change, zero_vector());
}

// The velocity after one substep with no constraints.
//
// A contact's arms are fixed through a step, while precession carries ω round with the body's axis.
// The contact would take that change of ω for tipping, and resist it until a rolling log
// somersaulted. So a body with `hides_precession` splits its spin:
//   ω = what constraints see + hidden_precession.
// It rotates by the sum, and the parts are joined when the step ends. A joint's arms rotate with
// the body in every substep, so a body with joints hides nothing.
Twist integrate_velocity(const BodyBlock& block, BodyScratch& body, const Twist& velocity,
                         const StepConstants& constants) {
  const Vec3 whole = velocity.angular + body.hidden_precession;
  const Vec3 limited = limit_tumbling(block, body, whole, constants.step);
  const Vec3 shown = velocity.angular + (limited - whole);
  const Vec3 change = precession(block, body, limited, constants.substep);
  const Mask hides = load(block.hides_precession) > 0;
  body.hidden_precession =
      select(hides, body.angular_damping_factor * (body.hidden_precession + change), zero_vector());
  const Vec3 spin = select(hides, shown, shown + change);
  return {body.linear_damping_factor * (velocity.linear + body.velocity_delta.linear),
          body.angular_damping_factor * (spin + body.velocity_delta.angular)};
}

SKERRY_KERNEL void begin(const Pass& pass, const Lanes& lanes) {
  const Float substep = pass.constants.substep;
  for (BodyCursor at(lanes); at; ++at) {
    at.prefetch_next_block();
    const BodyBlock& block = at.block();
    BodyScratch& body = at.scratch();
    body.rotation = load_poses(pass, block.id).rotation;
    const Symmetric inverse_inertia = world_inverse_inertia(block, body.rotation);
    const Float inverse_mass = load(block.inverse_mass);
    const Float free_axes = load(block.free_linear_axes);
    store_records(ConsecutiveRecords{pass.responses + at.slot()},
                  response_columns(inverse_inertia, inverse_mass, free_axes));

    const Float gravity_scale = load(block.gravity_scale);
    const Twist loads = load(block.load);
    const Vec3 linear = gravity_scale * splat(pass.constants.gravity) + inverse_mass * loads.linear;
    const Twist acceleration{scale(axis_flags(free_axes), linear), inverse_inertia * loads.angular};

    // A body that would overflow stands still instead, so that it cannot spoil its neighbours.
    const Mask valid = in_range(load(block.velocity) + pass.constants.step * acceleration);
    const Twist velocity = select(valid, load(block.velocity), zero_twist());
    body.lost = one_if(!valid);
    body.velocity_delta = select(valid, substep * acceleration, zero_twist());
    body.velocity_sum = zero_twist();
    body.linear_damping_factor = 1 / (1 + substep * load(block.linear_damping));
    body.angular_damping_factor = 1 / (1 + substep * load(block.angular_damping));
    prepare_euler_equations(block, body);
    body.hidden_precession = zero_vector();

    body.unconstrained = integrate_velocity(block, body, velocity, pass.constants);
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
    body.unconstrained = integrate_velocity(at.block(), body, velocity, pass.constants);
    store_records(records, to_columns(body.unconstrained + warm_start, 0));
  }
}

SKERRY_KERNEL void move(const Pass& pass, const Lanes& lanes) {
  for (BodyCursor at(lanes); at; ++at) {
    BodyScratch& body = at.scratch();
    const Twist velocity = to_twist(load_records(ConsecutiveRecords{pass.velocities + at.slot()}));
    store_records(ConsecutiveRecords{pass.motions + at.slot()},
                  to_columns(velocity, load(at.block().gravity_scale)));
    body.velocity_sum = body.velocity_sum + velocity;
    body.rotation =
        turned(body.rotation, pass.constants.substep * (velocity.angular + body.hidden_precession));
  }
}

Mask is_slow(const BodyBlock& block, const Twist& velocity) {
  return (length(velocity.linear) <= load(block.sleep_linear_speed)) &
         (length(velocity.angular) <= load(block.sleep_angular_speed));
}

SKERRY_KERNEL void finish(const Pass& pass, const Lanes& lanes) {
  const StepConstants& constants = pass.constants;
  for (BodyCursor at(lanes); at; ++at) {
    BodyBlock& block = at.block();
    const BodyScratch& body = at.scratch();
    Twist velocity = to_twist(load_records(ConsecutiveRecords{pass.velocities + at.slot()}));
    velocity.angular += body.hidden_precession;
    const Twist mean = (constants.substep / constants.step) * body.velocity_sum;
    store_records(ConsecutiveRecords{pass.motions + at.slot()}, to_columns(mean, 0));
    store(block.velocity, velocity);
    store(block.load, zero_twist());

    BodyPose pose = load_poses(pass, block.id);
    const Vec3 center = pose.center + constants.substep * body.velocity_sum.linear;
    const Mask valid = (body.lost <= 0) & in_range(center) & in_range(velocity) & in_range(mean);
    pose.center = select(valid, center, pose.center);
    pose.rotation = {select(valid, body.rotation.v, pose.rotation.v),
                     select(valid, body.rotation.w, pose.rotation.w)};
    store_poses(pass, block.id, pose);
    at.report(!valid, block.id, pass.reports->lost);

    // A body that is pushed out of an overlap moves, yet ends with no velocity. So its mean
    // velocity over the step must be below the thresholds too.
    const Mask slow = is_slow(block, velocity) & is_slow(block, mean);
    const Float timer = select(slow, load(block.rest.timer) + constants.step, 0);
    const Mask ready = slow & (timer >= load(block.sleep_time));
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
