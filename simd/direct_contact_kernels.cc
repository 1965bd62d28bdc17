// Contacts in the direct solver. Each point is a spring of impedance z, with the *trial* impulse
//   t = memory - z (its parting speed + bias),   and   λ = max(t, 0).
// Friction has a trial impulse of the same form, with no bias, and is cut down to the Coulomb
// limit. Each round takes those cuts to first order about the last one's result, which is the
// semi-smooth Newton method of Alart and Curnier (1991).

#define SKERRY_KERNEL_SOURCE "simd/direct_contact_kernels.cc"
#include "simd/each_target.h"
// These must come second.
#include "simd/elimination-inl.h"
#include "simd/restitution-inl.h"

SKERRY_BEGIN_LANES
namespace {
SKERRY_INLINE_ALL

using simd::ContactBatch;
using simd::PlannedSpring;

constexpr std::size_t kPoints = 4;
// In tolerances: the depth at which a contact begins to harden, and by how much it can.
constexpr float kContactGive = 0.05f;
constexpr float kMaxContactHardening = 64;
// A blow has no later substep to make up for what a spring gives, so it is this much stiffer.
constexpr float kBlowHardening = 64;
// In tolerances. A point that is this much deeper than its load explains is pushed out. A spring
// would throw its body, and the speeds of a whole stack would add up.
constexpr float kPushedDepth = 0.05f;
// Friction is right when it misses its law by less than this share of its limit.
constexpr float kFrictionError = 0.05f;
// Its limit follows the load a round late, so it can take many rounds to be right. After so many it
// may only begin to stick, or cease to drive, which add no energy. The next substep goes on from
// there.
constexpr int kFrictionRounds = 2;
// A point takes up load only if its trial impulse is at least this share of the greatest that waits
// to. A round foot has points that are millimetres apart, at different heights. To land them all at
// once would take a spin of hundreds of radians a second, from which the rounds do not recover.
constexpr float kLevelTrialShare = 0.98f;

// Friction as a linear function of its trial impulse t. While it slides along the unit d it is
//   limit · d + grip · (t across d).
struct FrictionGuess {
  Float slides, twists;  // 1 or 0.
  Float dx, dy, limit, grip;
  Float twist;  // While it twists.

  [[nodiscard]] Vec3 at(const Vec3& t) const {
    const Float across = grip * (dx * t.y - dy * t.x);
    return {select(slides > 0, limit * dx - across * dy, t.x),
            select(slides > 0, limit * dy + across * dx, t.y), select(twists > 0, twist, t.z)};
  }
  // Whether the slip has turned round under it, so that it would add energy.
  [[nodiscard]] Mask drives(const Vec3& t) const {
    return (slides > 0) & (limit > 0) & (dx * t.x + dy * t.y < 0);
  }
  [[nodiscard]] Mask drives_twist(const Vec3& t) const { return (twists > 0) & (twist * t.z < 0); }
};

struct Contact {
  simd::ContactFields<InRegisters, kPoints> fields;
  ContactConstraint<kPoints> patch;
  SpringEnds ends;
  Float step_impedance, max_impedance;
  ContactVector last, reference;  // Relative velocities.
  Float impedance, twist_impedance, rolling_impedance;
  Column<kPoints> trials;  // With no correction.
  Vec3 friction_trial;
  Column<kPoints> loaded;  // 1 or 0.
  FrictionGuess friction;
  Column<kPoints> impulses;  // As solved.
  Vec3 friction_impulse;

  [[nodiscard]] Twist in_world(const ContactVector& v) const {
    return {patch.axes * Vec3{v.friction.x, v.friction.y, v.normal.x},
            patch.axes * Vec3{v.normal.y, v.normal.z, v.friction.z}};
  }
  // At which a point's spring bears its present load.
  [[nodiscard]] Float resting_depth(const StepConstants& constants,
                                    const ConstraintPoint& point) const {
    return point.impulse * (1 - kSpringMemory) *
           inverse_or_zero(step_impedance * return_rate(constants));
  }
  [[nodiscard]] Float blow_impedance() const {
    return min(kBlowHardening * impedance, max_impedance);
  }
  [[nodiscard]] Vec3 slip_impulse(const Vec3& speed) const {
    return {impedance * speed.x, impedance * speed.y, twist_impedance * speed.z};
  }
};
static_assert(sizeof(Contact::fields) == sizeof(simd::ContactRow) / 4 * sizeof(Float));

using Cursor = PackCursor<ContactBatch, Contact>;

// Copies each lane's row, word by word.
void exchange_rows(const Cursor& at, bool to_home) {
  auto* const words = reinterpret_cast<std::byte*>(&at.scratch().fields);
  for (std::uint32_t lane = 0; lane < (to_home ? at.pack().count : kWidth); ++lane) {
    auto* const home = reinterpret_cast<std::byte*>(at.home(lane));
    for (std::size_t i = 0; i < sizeof(simd::ContactRow); i += 4) {
      std::byte* const word = words + i * kWidth + 4 * lane;
      std::memcpy(to_home ? home + i : word, to_home ? word : home + i, 4);
    }
  }
}

void start_from(const Pass& step, const Cursor& at, const Twist& a, const Twist& b) {
  Contact& contact = at.scratch();
  const ContactConstraint<kPoints>& patch = contact.patch;
  contact.last = patch.relative(a, b);
  contact.reference =
      patch.relative(reference_velocity(step, patch.a, a, patch.a.gravity_scale(step)),
                     reference_velocity(step, patch.b, b, patch.b.gravity_scale(step)));
  Float lowest = 0;
  Float plunge = 0;
  for (const ConstraintPoint& point : patch.points) {
    plunge = max(plunge, -step.constants.substep * point.speed(contact.last.normal) -
                             max(point.separation, 0));
    lowest = min(lowest, point.separation + contact.resting_depth(step.constants, point));
  }
  at.set(&SystemStatus::needs_push, lowest < -kPushedDepth * contact.fields.tolerance);
  at.set(&SystemStatus::is_jarred, plunge > kContactGive * contact.fields.tolerance);
}

void follow_travel_by(Contact& contact, const Vec3& move, const Twist& a, const Twist& b) {
  Vec3 extra = -surface_speed_of(contact.fields.surface, contact.patch.axes);
  follow_travel(contact.patch, move, a, b, extra);
  contact.last.friction += extra;
  contact.reference.friction += extra;
}

SKERRY_KERNEL void begin(const DirectPass& pass, const ContactBatch& batch) {
  const Pass& step = *pass.step;
  for (Cursor at(pass, batch); at; ++at) {
    Contact& contact = at.scratch();
    ContactConstraint<kPoints>& patch = contact.patch;
    exchange_rows(at, false);
    patch.a.gather(step, 0, contact.fields.link.body_a);
    patch.b.gather(step, 0, contact.fields.link.body_b);
    prepare_points(step, contact.fields, patch);
    const Vec3 normal_impulse = restore_impulses(step, contact.fields, patch);
    contact.max_impedance = at.gather(&PlannedSpring::max_impedance);
    const Float least = at.gather(&PlannedSpring::impedance);
    const Float wanted = normal_impulse.x * step.constants.substep *
                         inverse_or_zero(kContactGive * contact.fields.tolerance);
    contact.step_impedance =
        min(clamp(wanted, least, kMaxContactHardening * least), contact.max_impedance);
    contact.ends.aim(at);
    contact.ends.write_impulse(pass, contact.in_world({normal_impulse, patch.friction_impulse}),
                               patch.arm_a, patch.arm_b);
    const Twist a = patch.a.motion(step);
    const Twist b = patch.b.motion(step);
    start_from(step, at, a, b);
    follow_travel_by(contact, zero_vector(), a, b);
  }
}

// The guess for a trial impulse. Friction that has turned round must stick before it can slide the
// other way, or it could throw a light body back and forth for ever. Its limit is that of the net
// load: while a point wrongly pulls, the others push by as much too hard.
FrictionGuess guess_friction(const Contact& contact, const Column<kPoints>& impulses, const Vec3& t,
                             const FrictionGuess& before) {
  Float net = 0;
  Float pushing = 0;
  Float moment = 0;
  for (std::size_t i = 0; i < kPoints; ++i) {
    const Float bound = contact.patch.friction_coefficient * impulses[i];
    net += bound;
    pushing += max(bound, 0);
    moment += max(bound, 0) * contact.patch.points[i].radius;
  }
  const Float limit = max(net, 0);
  const Float twist_limit = select(limit < pushing, limit * inverse_or_zero(pushing), 1) * moment;
  const Float size = sqrt(t.x * t.x + t.y * t.y);
  const Float per_size = inverse_or_zero(size);
  return {one_if((limit <= 0) | ((size > limit) & !before.drives(t))),
          one_if((twist_limit <= 0) | ((abs(t.z) > twist_limit) & !before.drives_twist(t))),
          t.x * per_size,
          t.y * per_size,
          limit,
          min(limit * per_size, 1),
          select(t.z < 0, -twist_limit, twist_limit)};
}

Vec3 relative_spin(const ContactVector& v) { return {v.normal.y, v.normal.z, v.friction.z}; }

// Rolling resistance acts as a damper that gives its limit at the last substep's spin. So it needs
// no guess, and can only take energy.
Float rolling_impedance_of(const Contact& contact) {
  Float limit = 0;
  for (const ConstraintPoint& point : contact.patch.points) {
    limit += contact.fields.surface.rolling_arm * point.impulse;
  }
  const Float most = contact.impedance * dot(contact.patch.arm_b, contact.patch.arm_b);
  const Float spin = length(relative_spin(contact.last));
  return select(limit < most * spin, limit / spin, select(limit > 0, most, 0));
}

// A blow is shared among a system's contacts as if they were rigid, so all of them harden for it.
// What a resting depth gives stays as it was.
void prepare_move(const StepConstants& constants, Contact& contact, Mask pushed, Mask jarred) {
  const ContactConstraint<kPoints>& patch = contact.patch;
  contact.impedance = select(jarred, contact.blow_impedance(), contact.impedance);
  const Float rate =
      return_rate(constants) * contact.step_impedance * inverse_or_zero(contact.impedance);
  Float radii = 0;
  for (std::size_t i = 0; i < kPoints; ++i) {
    const ConstraintPoint& point = patch.points[i];
    const Float deepest =
        select(pushed, min(contact.resting_depth(constants, point), contact.fields.tolerance),
               contact.fields.tolerance);
    const Float bias = select(point.separation > 0, point.separation / constants.substep,
                              max(point.separation, -deepest) * rate);
    contact.trials[i] = kSpringMemory * point.impulse -
                        contact.impedance * (point.speed(contact.reference.normal) + bias);
    contact.impulses[i] = point.impulse;
    radii += point.radius * point.radius;
  }
  contact.rolling_impedance = rolling_impedance_of(contact);
  contact.twist_impedance = contact.impedance * radii * (1.0f / kPoints);
  contact.friction_trial =
      patch.friction_impulse - contact.slip_impulse(contact.reference.friction);
  contact.friction = guess_friction(
      contact, contact.impulses,
      patch.friction_impulse - contact.slip_impulse(contact.last.friction), {0, 0, 0, 0, 0, 0, 0});
}

void prepare_push(const StepConstants& constants, Contact& contact) {
  for (std::size_t i = 0; i < kPoints; ++i) {
    const Float separation = contact.patch.points[i].separation;
    const Float excess =
        min(separation + contact.resting_depth(constants, contact.patch.points[i]), 0);
    contact.trials[i] =
        -contact.impedance * max(select(separation > 0, separation, excess) / constants.substep,
                                 -constants.max_push_speed);
  }
}

// A point that was not struck may close no faster than it does, or than its gap allows.
void prepare_bounce(const Pass& step, Contact& contact) {
  const ContactConstraint<kPoints>& patch = contact.patch;
  contact.impedance = contact.blow_impedance();
  const Rebound<kPoints> rebound = find_rebound(step, patch, contact.fields.restitution);
  const Vec3 velocity = patch.relative(patch.a.velocity(step), patch.b.velocity(step)).normal;
  for (std::size_t i = 0; i < kPoints; ++i) {
    const Float speed = patch.points[i].speed(velocity);
    const Float least = min(speed, -max(patch.points[i].separation, 0) / step.constants.substep);
    contact.trials[i] =
        contact.impedance * (select(rebound.struck[i], rebound.speeds[i], least) - speed);
  }
}

void guess_loaded(Contact& contact) {
  Float greatest = 0;
  for (const Float& trial : contact.trials) greatest = max(greatest, trial);
  for (std::size_t i = 0; i < kPoints; ++i) {
    const Mask was_loaded = contact.patch.points[i].impulse > 0;
    const Float trial = contact.trials[i];
    contact.loaded[i] = one_if((trial > 0) & (was_loaded | (trial >= kLevelTrialShare * greatest)));
  }
}

SKERRY_KERNEL void prepare(const DirectPass& pass, const ContactBatch& batch) {
  for (Cursor at(pass, batch); at; ++at) {
    if (!at.some_has(&SystemStatus::takes_part)) continue;
    Contact& contact = at.scratch();
    contact.impedance = contact.step_impedance;
    contact.twist_impedance = contact.rolling_impedance = 0;
    contact.friction_trial = zero_vector();
    contact.friction = {1, 1, 0, 0, 0, 0, 0};
    if (pass.goal == Goal::kMove) {
      // In flight, the rounding of harder springs would show in the momentum.
      const Mask jarred =
          at.has(&SystemStatus::is_jarred) & at.is(&simd::PlannedSystem::is_grounded);
      prepare_move(pass.step->constants, contact, at.has(&SystemStatus::needs_push), jarred);
    }
    if (pass.goal == Goal::kPush) prepare_push(pass.step->constants, contact);
    if (pass.goal == Goal::kBounce) prepare_bounce(*pass.step, contact);
    guess_loaded(contact);
  }
}

SKERRY_KERNEL void emit(const DirectPass& pass, const ContactBatch& batch) {
  for (Cursor at(pass, batch); at; ++at) {
    if (!at.some_has(&SystemStatus::active)) continue;
    const Contact& contact = at.scratch();
    const ContactConstraint<kPoints>& patch = contact.patch;
    const Mat3& axes = patch.axes;
    SpatialInertia impedance = zero_inertia();
    Vec3 normal_impulse = zero_vector();
    for (std::size_t i = 0; i < kPoints; ++i) {
      if (!any(contact.loaded[i] > 0)) continue;
      const ConstraintPoint& point = patch.points[i];
      impedance = impedance + outer(contact.loaded[i] * contact.impedance,
                                    Twist{axes.z, point.lever_x * axes.x + point.lever_y * axes.y});
      normal_impulse += point.along_row(select(contact.loaded[i] > 0, contact.trials[i], 0));
    }
    const FrictionGuess& friction = contact.friction;
    const Mask slides = friction.slides > 0;
    impedance.linear = impedance.linear + outer(select(slides, 0, contact.impedance), axes.x) +
                       outer(select(slides, friction.grip, 1) * contact.impedance,
                             select(slides, friction.dx * axes.y - friction.dy * axes.x, axes.y));
    impedance.angular =
        impedance.angular + outer((1 - friction.twists) * contact.twist_impedance, axes.z);
    Twist impulse = contact.in_world({normal_impulse, friction.at(contact.friction_trial)});
    const Float rolling = contact.rolling_impedance;
    impedance.angular = impedance.angular + diagonal({rolling, rolling, rolling});
    impulse.angular -= rolling * (axes * relative_spin(contact.reference));
    contact.ends.write(pass, impedance, impulse, patch.arm_a, patch.arm_b, zero_vector(),
                       zero_vector());
  }
}

// Finds the points' impulses for this change of velocity. Returns whether the guess was wrong.
Mask revise_loaded(const DirectPass& pass, Contact& contact, const Vec3& change, Float noise) {
  const bool is_free = pass.round < simd::kFreeRounds;
  Column<kPoints> trials;
  Float greatest = 0;
  for (std::size_t i = 0; i < kPoints; ++i) {
    trials[i] = contact.trials[i] - contact.impedance * contact.patch.points[i].speed(change);
    if (is_free) greatest = max(greatest, select(contact.loaded[i] > 0, 0, trials[i]));
  }
  Mask wrong = noise < 0;
  for (std::size_t i = 0; i < kPoints; ++i) {
    const Mask loaded = contact.loaded[i] > 0;
    contact.impulses[i] = select(loaded, trials[i], 0);
    Mask changes = !loaded & (trials[i] > noise) & (trials[i] >= kLevelTrialShare * greatest);
    if (is_free) changes = changes | (loaded & (trials[i] < 0));
    contact.loaded[i] = one_if(loaded ^ changes);
    wrong = wrong | changes;
  }
  return wrong;
}

// Returns whether the guess was wrong. `t` is the trial impulse, as solved.
Mask revise_friction(const DirectPass& pass, Contact& contact, const Vec3& t, Float noise) {
  FrictionGuess& guess = contact.friction;
  const FrictionGuess next = guess_friction(contact, contact.impulses, t, guess);
  const Vec3& used = contact.friction_impulse;
  const Float miss_x = used.x - next.grip * t.x;
  const Float miss_y = used.y - next.grip * t.y;
  const Float twist_limit = abs(next.twist);
  Mask wrong = sqrt(miss_x * miss_x + miss_y * miss_y) > kFrictionError * next.limit + noise;
  Mask twist_wrong = abs(used.z - clamp(t.z, -twist_limit, twist_limit)) >
                     kFrictionError * twist_limit + noise * contact.fields.tolerance;
  if (pass.round >= kFrictionRounds) {
    wrong = wrong & (((guess.slides > 0) & (next.slides <= 0)) | guess.drives(t));
    twist_wrong = twist_wrong & (((guess.twists > 0) & (next.twists <= 0)) | guess.drives_twist(t));
  }
  guess = {select(wrong, next.slides, guess.slides),
           select(twist_wrong, next.twists, guess.twists),
           select(wrong, next.dx, guess.dx),
           select(wrong, next.dy, guess.dy),
           select(wrong, next.limit, guess.limit),
           select(wrong, next.grip, guess.grip),
           select(twist_wrong, next.twist, guess.twist)};
  return wrong | twist_wrong;
}

SKERRY_KERNEL void check(const DirectPass& pass, const ContactBatch& batch) {
  constexpr float kFrictionNoise = 0.01f;  // As a share of that of a point.
  for (Cursor at(pass, batch); at; ++at) {
    if (!at.some_has(&SystemStatus::active)) continue;
    Contact& contact = at.scratch();
    const ContactConstraint<kPoints>& patch = contact.patch;
    const ContactVector change =
        patch.relative(correction_of(pass, patch.a), correction_of(pass, patch.b));
    const Float noise = contact.impedance * kSpeedNoise * contact.fields.tolerance;
    Mask wrong = revise_loaded(pass, contact, change.normal, noise);
    const Vec3 t = contact.friction_trial - contact.slip_impulse(change.friction);
    contact.friction_impulse = contact.friction.at(t);
    if (pass.goal == Goal::kMove)
      wrong = wrong | revise_friction(pass, contact, t, kFrictionNoise * noise);
    at.set(&SystemStatus::unsolved, wrong);
  }
}

// A blow is over in a substep. If the next remembered all of it, the bodies would bounce. So what
// is remembered starts from a small share, and at most doubles.
Float lasting_part(Float impulse, Float before) {
  constexpr float kFirstShare = 1.0f / 16;
  return min(impulse, max(2 * before, kFirstShare * impulse));
}

SKERRY_KERNEL void commit(const DirectPass& pass, const ContactBatch& batch) {
  for (Cursor at(pass, batch); at && pass.goal != Goal::kPush; ++at) {
    if (!at.some_has(&SystemStatus::takes_part)) continue;
    Contact& contact = at.scratch();
    ContactConstraint<kPoints>& patch = contact.patch;
    const Mask chosen = at.has(&SystemStatus::takes_part);
    for (std::size_t i = 0; i < kPoints; ++i) {
      const Float solved = contact.impulses[i];
      const Float impulse = select(chosen & (solved > 0) & (0 * solved <= 0), solved, 0);
      patch.points[i].total_impulse += impulse;
      if (pass.goal == Goal::kMove)
        patch.points[i].impulse = lasting_part(impulse, patch.points[i].impulse);
    }
    if (pass.goal != Goal::kMove) continue;
    const Vec3& friction = contact.friction_impulse;
    patch.friction_impulse =
        select(dot(friction, zero_vector()) <= 0, friction + zero_vector(), zero_vector());
    patch.total_friction_impulse += patch.friction_impulse;
  }
}

SKERRY_KERNEL void follow(const DirectPass& pass, const ContactBatch& batch) {
  const Pass& step = *pass.step;
  const Float substep = step.constants.substep;
  for (Cursor at(pass, batch); at; ++at) {
    Contact& contact = at.scratch();
    ContactConstraint<kPoints>& patch = contact.patch;
    const Twist motion_a = patch.a.motion(step);
    const Twist motion_b = patch.b.motion(step);
    const Vec3 shift = substep * patch.relative(motion_a, motion_b).normal;
    for (ConstraintPoint& point : patch.points) point.separation += point.speed(shift);
    const Twist a = patch.a.velocity(step);
    const Twist b = patch.b.velocity(step);
    start_from(step, at, a, b);
    follow_travel_by(contact, substep * (motion_b.linear - motion_a.linear), a, b);
  }
}

SKERRY_KERNEL void find_impacts(const DirectPass& pass, const ContactBatch& batch) {
  for (Cursor at(pass, batch); at; ++at) {
    const Contact& contact = at.scratch();
    if (!any(contact.fields.restitution > 0)) continue;
    at.set(&SystemStatus::was_struck,
           find_rebound(*pass.step, contact.patch, contact.fields.restitution).any_struck);
  }
}

SKERRY_KERNEL void finish(const DirectPass& pass, const ContactBatch& batch) {
  simd::Reports& reports = *pass.step->reports;
  for (Cursor at(pass, batch); at; ++at) {
    Contact& contact = at.scratch();
    const ContactNews news = keep_results(*pass.step, contact.patch, contact.fields);
    contact.fields.debt = 0;
    contact.fields.surface.rolling_torque = zero_vector();
    exchange_rows(at, true);
    at.report(news.touch_changed, reports.touch_changed);
    at.report(news.hit, reports.hit);
    at.report(is_conveying(contact.fields.surface, contact.patch), reports.driving);
    at.report(news.stale, reports.stale);
    at.report(contact.fields.tolerance >= 0, reports.overloaded);
  }
}

SKERRY_INLINE_ALL_END
}  // namespace

void add_direct_contact_kernels(Kernels& kernels) {
  kernels.direct.contacts = {sizeof(Contact), begin, prepare, emit, check, commit, follow, finish};
  kernels.direct.find_impacts = find_impacts;
}

SKERRY_END_LANES
