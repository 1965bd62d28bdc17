// The passes over contacts: soft constraints with speculative points, and a relax pass that takes
// back the speed which pushing out of overlap added (Catto, "Solver2D", 2024).

#define SKERRY_KERNEL_SOURCE "simd/contact_kernels.cc"
#include "simd/each_target.h"
// This must come second.
#include "simd/contact_patch-inl.h"

SKERRY_BEGIN_LANES
namespace {
SKERRY_INLINE_ALL

template <std::size_t kPoints>
using ContactHome = simd::ContactFields<InLanes, kPoints>;
template <std::size_t kPoints>
using Contacts = Cursor<ContactHome<kPoints>, Patch<kPoints>>;

constexpr float kFarAway = 1e9f;  // The separation of a point that is absent.
constexpr int kRestitutionRounds = 6;

template <std::size_t kPoints>
Mask has_point(const ContactHome<kPoints>& home, std::size_t index) {
  return load(home.point_count) > static_cast<float>(index);
}

// Friction acts where the load is. A point counts for less the higher it stands above the lowest,
// so a box on one edge rubs at that edge.
template <std::size_t kPoints>
Vec3 center_of(const ContactHome<kPoints>& home) {
  if constexpr (kPoints == 1) return load(home.points[0].arm);
  Float lowest = 0;
  for (std::size_t i = 0; i < kPoints; ++i) {
    const Float height = max(load(home.points[i].separation), 0);
    lowest = i == 0 ? height : select(has_point(home, i), min(lowest, height), lowest);
  }
  const Float fade = inverse_or_zero(load(home.tolerance));
  Vec3 sum = zero_vector();
  Float weights = 0;
  for (std::size_t i = 0; i < kPoints; ++i) {
    const Float height = load(home.points[i].separation) - lowest;
    const Float weight = select(has_point(home, i), clamp(1.25f - height * fade, 0, 1), 0);
    sum += weight * load(home.points[i].arm);
    weights += weight;
  }
  return inverse_or_zero(weights) * sum;
}

// Lays the points out around the centre, at the separations that today's poses give them.
template <std::size_t kPoints>
void place(const Pass& pass, const ContactHome<kPoints>& home, Patch<kPoints>& patch) {
  const Pose a = load_poses(pass, home.link.body_a);
  const Pose b = load_poses(pass, home.link.body_b);
  const Vec3 offset = b.center - a.center;
  patch.axes = basis_around(load(home.normal));
  patch.arm_b = center_of(home);
  // Both arms stay as they were found. Were one to follow the bodies' slight lean, a tall stack
  // would buckle on its soft contacts.
  patch.arm_a = load(home.offset) + patch.arm_b;

  const Twist shift_a{zero_vector(), turn_between(load(home.rotation_a), a.rotation)};
  const Twist shift_b{offset - load(home.offset), turn_between(load(home.rotation_b), b.rotation)};
  const Vec3 shift = patch.modes(shift_a, shift_b).pressing;
  patch.turning_radius_a = a.turning_radius;
  patch.turning_radius_b = b.turning_radius;
  patch.wear = length(shift_b.linear) + a.turning_radius * length(shift_a.angular) +
               b.turning_radius * length(shift_b.angular);

  for (std::size_t i = 0; i < kPoints; ++i) {
    Point& point = patch.points[i];
    const Mask present = has_point(home, i);
    const Vec3 from_center = select(present, load(home.points[i].arm) - patch.arm_b, zero_vector());
    point.lever_x = dot(patch.axes.y, from_center);
    point.lever_y = -dot(patch.axes.x, from_center);
    point.radius = sqrt(point.lever_x * point.lever_x + point.lever_y * point.lever_y);
    point.separation =
        select(present, load(home.points[i].separation) + point.speed(shift), kFarAway);
    point.mass = one_if(present);
  }
}

// A bouncy pair that lies still with a gap between sits the step out. If a blow comes, a
// speculative contact would pass it on as if they were glued; this way they meet in the next step,
// and bounce.
template <std::size_t kPoints>
void excuse_idle_pairs(const StepConstants& constants, Mask bouncy, Patch<kPoints>& patch) {
  Mask idle = bouncy;
  for (std::size_t i = 0; i < kPoints; ++i) {
    const Point& point = patch.points[i];
    idle = idle & (point.impulse <= 0) & (point.separation > 0.1f * constants.slop) &
           (patch.first_speed[i] > -0.05f * constants.restitution_threshold);
  }
  for (Point& point : patch.points) point.mass = select(idle, 0, point.mass);
}

template <std::size_t kPoints>
SKERRY_KERNEL void begin(const Pass& pass, const Lanes& lanes) {
  const StepConstants& constants = pass.constants;
  for (Contacts<kPoints> at(lanes); at; ++at) {
    at.fetch_next_home();
    at.fetch_next_scratch();
    const ContactHome<kPoints>& home = at.home();
    Patch<kPoints>& patch = at.scratch();
    patch.a.find(pass, lanes, home.link.body_a);
    patch.b.find(pass, lanes, home.link.body_b);
    place(pass, home, patch);
    find_masses(patch);

    const Vec3 inverse_mass_a = patch.a.inverse_mass;
    const Vec3 inverse_mass_b = patch.b.inverse_mass;
    const Mask anchored = min(inverse_mass_a.x + inverse_mass_a.y + inverse_mass_a.z,
                              inverse_mass_b.x + inverse_mass_b.y + inverse_mass_b.z) <= 0;
    patch.bias_rate =
        select(anchored, constants.static_contact.bias_rate, constants.contact.bias_rate);
    patch.mass_scale =
        select(anchored, constants.static_contact.mass_scale, constants.contact.mass_scale);
    patch.friction = load(home.friction);

    const Vec3 arriving = patch.modes(patch.a.motion(pass), patch.b.motion(pass)).pressing;
    Vec3 pressed = zero_vector();
    for (std::size_t i = 0; i < kPoints; ++i) {
      Point& point = patch.points[i];
      patch.first_speed[i] = point.speed(arriving);
      patch.first_separation[i] = point.separation;
      point.impulse = constants.substep * load(home.points[i].force);
      point.total = 0;
      pressed += point.spread(point.impulse);
    }
    excuse_idle_pairs(constants, (load(home.restitution) > 0) & !anchored, patch);
    const Vec3 rubbed = load(home.friction_force);
    patch.friction_impulse =
        constants.substep * Vec3{dot(patch.axes.x, rubbed), dot(patch.axes.y, rubbed),
                                 kPoints == 1 ? 0 : load(home.twist_torque)};
    patch.friction_total = zero_vector();

    Twist a = patch.a.velocity(pass);
    Twist b = patch.b.velocity(pass);
    patch.apply({pressed, patch.friction_impulse}, a, b);
    patch.a.set_velocity(pass, a);
    patch.b.set_velocity(pass, b);
  }
}

// A point with a gap may close it within the substep, and no more. One in overlap is a spring.
// Friction waits for the relax pass: stacks settle better when it never fights the push.
template <std::size_t kPoints>
SKERRY_KERNEL void solve(const Pass& pass, const Lanes& lanes) {
  const Float per_substep = 1 / pass.constants.substep;
  const Float max_push_speed = pass.constants.max_push_speed;
  for (Contacts<kPoints> at(lanes); at; ++at) {
    at.template fetch_next_scratch<offsetof(Patch<kPoints>, coupling)>();
    Patch<kPoints>& patch = at.scratch();
    Twist a = patch.a.velocity(pass);
    Twist b = patch.b.velocity(pass);
    Vec3 pressing = patch.modes(a, b).pressing;
    Vec3 pressed = zero_vector();
    for (Point& point : patch.points) {
      const Mask apart = point.separation > 0;
      const Float bias = select(apart, point.separation * per_substep,
                                max(point.separation * patch.bias_rate, -max_push_speed));
      const Float rigid = point.impulse - point.mass * (point.speed(pressing) + bias);
      press(point, select(apart, 1, patch.mass_scale) * rigid, pressing, pressed);
    }
    patch.apply_pressing(pressed, a, b);
    patch.a.set_velocity(pass, a);
    patch.b.set_velocity(pass, b);
  }
}

// Follows the bodies' move, then solves rigidly with no push.
template <std::size_t kPoints>
SKERRY_KERNEL void relax(const Pass& pass, const Lanes& lanes) {
  const Float substep = pass.constants.substep;
  const Float per_substep = 1 / pass.constants.substep;
  for (Contacts<kPoints> at(lanes); at; ++at) {
    at.template fetch_next_scratch<offsetof(Patch<kPoints>, first_speed)>();
    Patch<kPoints>& patch = at.scratch();
    const Vec3 shift = substep * patch.modes(patch.a.motion(pass), patch.b.motion(pass)).pressing;
    Twist a = patch.a.velocity(pass);
    Twist b = patch.b.velocity(pass);
    Modes speed = patch.modes(a, b);
    Vec3 pressed = zero_vector();
    for (Point& point : patch.points) point.separation += point.speed(shift);
    // There and back again, so that no point is favoured and the patch leaves no rocking.
    for (std::size_t turn = 0; turn < 2 * kPoints - 1; ++turn) {
      Point& point = patch.points[turn < kPoints ? turn : 2 * kPoints - 2 - turn];
      const Float bias = max(point.separation, 0) * per_substep;
      press(point, point.impulse - point.mass * (point.speed(speed.pressing) + bias),
            speed.pressing, pressed);
    }
    for (Point& point : patch.points) point.total += point.impulse;
    const Vec3 rubbed = rub(patch, speed.sliding + patch.coupling * pressed);
    patch.friction_total += patch.friction_impulse;
    patch.apply({pressed, rubbed}, a, b);
    patch.a.set_velocity(pass, a);
    patch.b.set_velocity(pass, b);
  }
}

// Friction during the rebound of a face that landed flat. It takes back the sideways speed which
// friction gave while the points were still rocking the body. A face cannot tip, so the mass is
// that of a plain slide.
template <std::size_t kPoints>
void grip(Patch<kPoints>& patch, const std::array<Point, kPoints>& points, Mask flat, Twist& a,
          Twist& b) {
  Float limit = 0;
  for (const Point& point : points) limit += patch.friction * point.impulse;
  const Vec3 inverse_mass = patch.a.inverse_mass + patch.b.inverse_mass;
  const Float mass = inverse_or_zero(max(max(inverse_mass.x, inverse_mass.y), inverse_mass.z));
  const Vec3 sliding = patch.modes(a, b).sliding;
  const Polar slip = polar({sliding.x, sliding.y, 0}, zero_vector());
  const Vec3 impulse = select(flat, -min(mass * slip.length, limit), 0) * slip.direction;
  patch.apply({zero_vector(), impulse}, a, b);
  patch.friction_total = select(flat, patch.friction_total + impulse, patch.friction_total);
}

// A point that struck leaves at e times the speed of impact. Steps begin and end a little off the
// surface, so both speeds are carried there by v² = v₀² + 2 g s. Otherwise the height of a bounce
// would depend on where in a step it fell.
template <std::size_t kPoints>
SKERRY_KERNEL void apply_restitution(const Pass& pass, const Lanes& lanes) {
  for (Contacts<kPoints> at(lanes); at; ++at) {
    const Float restitution = load(at.home().restitution);
    if (!any(restitution > 0)) continue;
    Patch<kPoints>& patch = at.scratch();
    const Float fall = (patch.a.gravity_scale(pass) - patch.b.gravity_scale(pass)) *
                       dot(patch.axes.z, splat(pass.constants.gravity));

    // Semi-implicit Euler keeps a speed half a substep behind its position.
    const Float lag = 0.5f * pass.constants.substep * fall;
    std::array<Point, kPoints> points = patch.points;
    std::array<Float, kPoints> leaving;
    Float struck_points = 0;
    for (std::size_t i = 0; i < kPoints; ++i) {
      const Float speed = patch.first_speed[i];
      const Mask struck = (restitution > 0) & (speed < -pass.constants.restitution_threshold) &
                          (points[i].total > 0);
      const Float impact = (speed - lag) * (speed - lag) + 2 * fall * patch.first_separation[i];
      leaving[i] =
          lag + sqrt(max(restitution * restitution * impact - 2 * fall * points[i].separation, 0));
      points[i].mass = select(struck, points[i].mass, 0);
      points[i].impulse = 0;
      struck_points += one_if(struck);
    }
    const Mask bounces = struck_points > 0;
    if (!any(bounces)) continue;

    const Twist a = patch.a.velocity(pass);
    const Twist b = patch.b.velocity(pass);
    Twist bounced_a = a;
    Twist bounced_b = b;
    for (int half = 0; half < (kPoints == 4 ? 2 : 1); ++half) {
      if (half == 1) grip(patch, points, struck_points >= 3, bounced_a, bounced_b);
      Vec3 pressing = patch.modes(bounced_a, bounced_b).pressing;
      Vec3 pressed = zero_vector();
      for (int round = 0; round < (kPoints == 1 ? 1 : kRestitutionRounds); ++round) {
        for (std::size_t i = 0; i < kPoints; ++i) {
          Point& point = points[i];
          press(point, point.impulse + point.mass * (leaving[i] - point.speed(pressing)), pressing,
                pressed);
        }
      }
      patch.apply_pressing(pressed, bounced_a, bounced_b);
    }
    for (std::size_t i = 0; i < kPoints; ++i) patch.points[i].total += points[i].impulse;
    patch.a.set_velocity(pass, select(bounces, bounced_a, a));
    patch.b.set_velocity(pass, select(bounces, bounced_b, b));
  }
}

template <std::size_t kPoints>
SKERRY_KERNEL void finish(const Pass& pass, const Lanes& lanes) {
  const StepConstants& constants = pass.constants;
  const Float per_substep = 1 / constants.substep;
  for (Contacts<kPoints> at(lanes); at; ++at) {
    ContactHome<kPoints>& home = at.home();
    const Patch<kPoints>& patch = at.scratch();
    Float total = 0;
    Float gap = kFarAway;
    Float approach_speed = 0;
    for (std::size_t i = 0; i < kPoints; ++i) {
      const Point& point = patch.points[i];
      renew(home.points[i].force, constants.renewal, per_substep * point.impulse);
      store(home.points[i].impulse, point.total);
      total += point.total;
      gap = min(gap, point.separation);
      const Mask lands = (point.total > 0) | (point.separation < constants.slop);
      approach_speed = max(approach_speed, select(lands, -patch.first_speed[i], 0));
    }
    const Mat3& axes = patch.axes;
    const Vec3 force = per_substep * patch.friction_impulse;
    renew(home.friction_force, constants.renewal, force.x * axes.x + force.y * axes.y);
    renew(home.twist_torque, constants.renewal, force.z);
    store(home.friction_impulse, patch.friction_total.x * axes.x + patch.friction_total.y * axes.y);
    store(home.approach_speed, approach_speed);

    // Touching ends at twice the gap at which it begins, so that it cannot flicker.
    const Float touched = load(home.touching);
    const Mask touches = (total > 0) | (gap < constants.slop * (1 + touched));
    store(home.touching, one_if(touches));
    at.report(touches ^ (touched > 0), home.link.id, pass.reports->touch_changed);

    const Twist a = patch.a.motion(pass);
    const Twist b = patch.b.motion(pass);
    const Float pace = length(b.linear - a.linear) + patch.turning_radius_a * length(a.angular) +
                       patch.turning_radius_b * length(b.angular);
    at.report(patch.wear + constants.step * pace > load(home.tolerance), home.link.id,
              pass.reports->stale);
  }
}

SKERRY_INLINE_ALL_END

template <std::size_t kPoints>
simd::ConstraintKernels contact_kernels() {
  return {.scratch_words = kScratchWords<Patch<kPoints>>,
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
