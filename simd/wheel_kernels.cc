// A cast wheel: a spring and a bump stop along the ground's normal, and a tyre in its plane.
//
// The wheel's spin ω is one more velocity, with the inertia I. Its tread slides over the ground at
//   u = (v_x - r ω, v_y),   with x along its heading and y to the left.
// A tyre under the load N gives the force -C N u / |v_x| along each, which is linear in the slip
// ratio and the slip angle, up to the friction circle of radius μ N. As an impulse λ that is
//   u + γ λ = 0,   γ = |v_x| / (C λ_n),
// a constraint that is soft at speed and rigid at rest. So it is stable at any speed, and holds a
// parked vehicle still.

#define SKERRY_KERNEL_SOURCE "simd/wheel_kernels.cc"
#include "simd/each_target.h"
// This must come second.
#include "simd/access-inl.h"

SKERRY_BEGIN_LANES
namespace {
SKERRY_INLINE_ALL

using WheelBlock = simd::WheelFields<InLanes>;

struct TyreVector {
  Float x, y;
};

struct WheelConstraint {
  ConstraintBody a, b;
  Vec3 arm_a, arm_b;
  Mat3 axes;  // The heading, the left and the normal.
  Float normal_ease;
  TyreVector ease;  // The speed that a unit impulse gives along each, or a little more.
  Float gap;
  Float spin, next_spin;  // As this substep began, and as it will end.
  Float spring, stop;     // Impulses accumulated in this substep, as is the next.
  TyreVector tyre;
  TyreVector slip;

  [[nodiscard]] Vec3 relative(const Twist& of_a, const Twist& of_b) const {
    return along(axes, velocity_at(of_b, arm_b) - velocity_at(of_a, arm_a));
  }
  void apply(const Vec3& impulse, Twist& of_a, Twist& of_b) const {
    const Vec3 linear = axes * impulse;
    of_a = of_a - a.velocity_delta(linear, cross(arm_a, linear));
    of_b = of_b + b.velocity_delta(linear, cross(arm_b, linear));
  }
  [[nodiscard]] Vec3 response_to(const Vec3& impulse) const {
    Twist of_a = zero_twist();
    Twist of_b = zero_twist();
    apply(impulse, of_a, of_b);
    return relative(of_a, of_b);
  }
};

using WheelCursor = LaneCursor<WheelBlock, WheelConstraint>;

SKERRY_KERNEL void begin(const Pass& pass, const Lanes& lanes) {
  const Float substep = pass.constants.substep;
  for (WheelCursor at(lanes); at; ++at) {
    const WheelBlock& block = at.block();
    WheelConstraint& wheel = at.scratch();
    wheel.a.gather(pass, lanes.spare_slot, block.link.body_a);
    wheel.b.gather(pass, lanes.spare_slot, block.link.body_b);
    wheel.arm_a = load(block.arm_a);
    wheel.arm_b = load(block.arm_b);
    const Vec3 normal = load(block.normal);
    wheel.axes = {load(block.heading), cross(normal, load(block.heading)), normal};
    wheel.normal_ease = wheel.response_to({0, 0, 1}).z;
    // The two are solved as if apart. Adding what couples them keeps that from overshooting.
    const Vec3 ahead = wheel.response_to({1, 0, 0});
    wheel.ease = {ahead.x + abs(ahead.y), wheel.response_to({0, 1, 0}).y + abs(ahead.y)};
    wheel.gap = load(block.gap);
    wheel.spin = wheel.next_spin = load(block.spin);
    wheel.spring = substep * load(block.spring_force);
    wheel.stop = substep * load(block.stop_force);
    wheel.tyre = {substep * load(block.longitudinal_force), substep * load(block.lateral_force)};
    Twist a = wheel.a.velocity(pass);
    Twist b = wheel.b.velocity(pass);
    wheel.apply({wheel.tyre.x, wheel.tyre.y, wheel.spring + wheel.stop}, a, b);
    wheel.a.set_velocity(pass, a);
    wheel.b.set_velocity(pass, b);
  }
}

// The spring's force is k (compression - t v) - c v + preload, where v is the parting speed that
// results, and t the time that is still to move. Returns the change of impulse.
template <bool kWillMove>
Float solve_suspension(const StepConstants& constants, const WheelBlock& block,
                       WheelConstraint& wheel, Float speed) {
  const Float substep = constants.substep;
  const Float ease = wheel.normal_ease;
  const Float before = wheel.spring + wheel.stop;
  const Float stiffness = load(block.stiffness);
  const Float damping = load(block.damping) + (kWillMove ? substep * stiffness : 0);
  const Float unsprung = speed - ease * wheel.spring;
  const Float force = load(block.preload) - stiffness * wheel.gap - damping * unsprung;
  wheel.spring =
      select(wheel.gap <= 0, max(substep * force / (1 + substep * damping * ease), 0), 0);

  const Float room = wheel.gap + load(block.travel);
  const Float push =
      kWillMove ? max(room * constants.static_contact.bias_rate, -constants.max_push_speed) : 0;
  const Float error = unsprung + ease * wheel.spring + select(room > 0, room / substep, push);
  wheel.stop = max(wheel.stop - error * inverse_or_zero(ease), 0);
  return wheel.spring + wheel.stop - before;
}

// The impulse λᵢ = wantedᵢ / (easeᵢ + ν), with the least ν ≥ 0 that keeps it within the limit. The
// tread then slides straight against it. Newton's method on 1 / |λ| rises to ν and never passes it
// (Moré and Sorensen, "Computing a Trust Region Step", 1983).
TyreVector within_circle(const TyreVector& wanted, const TyreVector& ease, Float limit) {
  constexpr int kIterations = 4;
  Float softening = 0;
  for (int i = 0;; ++i) {
    const TyreVector mass{inverse_or_zero(ease.x + softening), inverse_or_zero(ease.y + softening)};
    const TyreVector impulse{mass.x * wanted.x, mass.y * wanted.y};
    const Float size = sqrt(impulse.x * impulse.x + impulse.y * impulse.y);
    const Mask slides = size > limit;
    if (i == kIterations || !any(slides)) {
      const Float share = select(slides, limit / size, 1);
      return {share * impulse.x, share * impulse.y};
    }
    const TyreVector way{impulse.x / size, impulse.y / size};
    const Float slope = way.x * way.x * mass.x + way.y * way.y * mass.y;
    softening =
        select(slides, softening + (size - limit) * inverse_or_zero(limit * slope), softening);
  }
}

// It first takes the wheel to be locked. If the brake cannot hold that, it gives all that it has.
// Returns the change of impulse.
TyreVector solve_tyre(Float substep, const WheelBlock& block, WheelConstraint& wheel,
                      const Vec3& speed) {
  const Float radius = load(block.radius);
  const Float inertia = load(block.inertia);
  const Float per_inertia = inverse_or_zero(inertia);
  const Float normal_impulse = wheel.spring + wheel.stop;
  const Float limit = load(block.friction) * normal_impulse;
  const auto compliance = [&](Float stiffness) {
    return abs(speed.x) * inverse_or_zero(stiffness * normal_impulse);
  };
  const TyreVector before = wheel.tyre;
  const TyreVector loose{speed.x - wheel.ease.x * before.x, speed.y - wheel.ease.y * before.y};
  const TyreVector ease{wheel.ease.x + compliance(load(block.longitudinal_stiffness)),
                        wheel.ease.y + compliance(load(block.cornering_stiffness))};
  const Float momentum = inertia * wheel.spin + substep * load(block.drive_torque);
  const Float brake =
      substep * load(block.brake_torque) + load(block.rolling_resistance) * radius * normal_impulse;

  const TyreVector locked = within_circle({-loose.x, -loose.y}, ease, limit);
  const Float needed = momentum - radius * locked.x;
  const Mask holds = abs(needed) <= brake;
  const Float braked = per_inertia * (momentum - clamp(needed, -brake, brake));
  const TyreVector rolling = within_circle({radius * braked - loose.x, -loose.y},
                                           {ease.x + radius * radius * per_inertia, ease.y}, limit);
  wheel.tyre = {select(holds, locked.x, rolling.x), select(holds, locked.y, rolling.y)};
  wheel.next_spin = select(
      holds, 0,
      clamp(braked - per_inertia * radius * rolling.x, -simd::kMaxWheelSpin, simd::kMaxWheelSpin));
  wheel.slip = {loose.x + wheel.ease.x * wheel.tyre.x - radius * wheel.next_spin,
                loose.y + wheel.ease.y * wheel.tyre.y};
  return {wheel.tyre.x - before.x, wheel.tyre.y - before.y};
}

template <bool kWillMove>
void solve_wheel(const Pass& pass, const WheelBlock& block, WheelConstraint& wheel) {
  Twist a = wheel.a.velocity(pass);
  Twist b = wheel.b.velocity(pass);
  wheel.apply(
      {0, 0, solve_suspension<kWillMove>(pass.constants, block, wheel, wheel.relative(a, b).z)}, a,
      b);
  const Vec3 speed = wheel.relative(a, b) - along(wheel.axes, load(block.surface_velocity));
  const TyreVector change = solve_tyre(pass.constants.substep, block, wheel, speed);
  wheel.apply({change.x, change.y, 0}, a, b);
  wheel.a.set_velocity(pass, a);
  wheel.b.set_velocity(pass, b);
}

SKERRY_KERNEL void solve(const Pass& pass, const Lanes& lanes) {
  for (WheelCursor at(lanes); at; ++at) solve_wheel<true>(pass, at.block(), at.scratch());
}

// The heading follows the body's yaw, which would else pass for a slip angle.
SKERRY_KERNEL void relax(const Pass& pass, const Lanes& lanes) {
  const Float substep = pass.constants.substep;
  for (WheelCursor at(lanes); at; ++at) {
    WheelConstraint& wheel = at.scratch();
    const Twist motion = wheel.b.motion(pass);
    wheel.gap += substep * wheel.relative(wheel.a.motion(pass), motion).z;
    Mat3& axes = wheel.axes;
    const Float yaw = substep * dot(axes.z, motion.angular);
    axes.x = polar(axes.x + yaw * axes.y, axes.x).direction;
    axes.y = cross(axes.z, axes.x);
    solve_wheel<false>(pass, at.block(), wheel);
    wheel.spin = wheel.next_spin;
  }
}

SKERRY_KERNEL void finish(const Pass& pass, const Lanes& lanes) {
  const Float per_substep = 1 / pass.constants.substep;
  const Float renewal = pass.constants.renewal;
  for (WheelCursor at(lanes); at; ++at) {
    WheelBlock& block = at.block();
    const WheelConstraint& wheel = at.scratch();
    store(block.spin, wheel.spin);
    blend(block.spring_force, renewal, per_substep * wheel.spring);
    blend(block.stop_force, renewal, per_substep * wheel.stop);
    blend(block.longitudinal_force, renewal, per_substep * wheel.tyre.x);
    blend(block.lateral_force, renewal, per_substep * wheel.tyre.y);
    store(block.longitudinal_slip, wheel.slip.x);
    store(block.lateral_slip, wheel.slip.y);
  }
}

SKERRY_INLINE_ALL_END
}  // namespace

void add_wheel_kernels(Kernels& kernels) {
  kernels.of(Kind::kWheel) = {.scratch_words = kScratchWords<WheelConstraint>,
                              .begin = begin,
                              .solve = solve,
                              .relax = relax,
                              .finish = finish};
}

SKERRY_END_LANES
