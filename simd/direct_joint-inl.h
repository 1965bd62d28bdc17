// A joint in the direct solver, whether it is in a tree or closes a loop: what speed each
// coordinate must have, or what impulse it takes.
//
// A locked coordinate must be zero when the substep ends. So its speed makes up for its present
// error, and for the curve that it will follow (SHAKE: Ryckaert, Ciccotti and Berendsen, 1977).
// That neither feeds nor drains energy while errors are only drift. Done to a gap of a metre, it
// would leave 240 m/s. So a system with a large error closes all its errors by a push instead, and
// so does one that has been jolted.

#include "simd/axis_law-inl.h"
#include "simd/elimination-inl.h"

SKERRY_BEGIN_LANES
SKERRY_INLINE_ALL

// In radians. It is to angles what a body's tolerance is to lengths: a larger error is not drift.
inline constexpr float kAngularTolerance = 0.02f;
// In radians a second: the fastest push.
inline constexpr float kMaxPushSpin = 8;
// A push also closes this share of a gap in each second, so that a far teleport does not take long.
inline constexpr float kPushRate = 4;
// In tolerances: how far a tree's joint may pass a limit before it is pushed back, at rest and at
// the most. One that slides along a cone drifts past it by a few times the square of its turn in a
// substep, which is allowed so many times over.
inline constexpr float kRestingLimitTolerance = 0.125f;
inline constexpr float kMaxLimitTolerance = 2;
inline constexpr float kLimitDrift = 16;
// In seconds. A shorter substep closes only part of the drift, which as a speed would be huge.
inline constexpr float kMinClosingTime = 5e-4f;
// In radians a substep. Slower precession needs no allowance, and faster gets no more.
inline constexpr float kMinPrecession = 0.1f;
inline constexpr float kMaxPrecession = 5;
// A fast wheel can set a hub that is no heavier than itself nodding ever harder. So when the square
// of its turn in a substep is over the first, a wobble over the second is pushed out, which damps
// it.
inline constexpr float kFastTurnSquared = 0.1f;
inline constexpr float kMaxWobble = 3e-4f;
// In rad² a substep: where the allowance for a curved path has halved.
inline constexpr float kMaxCurvedTurnSquared = 0.25f;
// The share of its spin that inertia added for geometric stiffness loses in each substep.
inline constexpr float kGeometricDamping = 0.25f;
// A load that is so many times the one assumed has jumped.
inline constexpr float kLoadJump = 2;
// A gap was not foreseen if it is over this share of the curve's own, and so many tolerances.
inline constexpr float kUnforeseenShare = 0.25f;
inline constexpr float kUnforeseenGap = 0.002f;
// A gap is not drift if it is over this share of a substep's turn, and so many tolerances.
inline constexpr float kMostDriftPerTurn = 0.5f;
inline constexpr float kLeastDisplacement = 0.002f;
// In tolerances: how near its target a drive must come before its island may sleep.
inline constexpr float kArrival = 0.05f;
// A push that does less than this share of what a loop's joint wants has stalled.
inline constexpr float kLeastProgress = 0.1f;

// After a jolt it loses all, since the spin that it would keep was never paid for.
inline Float geometric_damping(Mask pushed) { return select(pushed, 1, kGeometricDamping); }

using JointRegisters = simd::JointFields<InRegisters>;
static_assert(sizeof(JointRegisters) == sizeof(simd::JointRow) / 4 * sizeof(Float));

// Moves the records of a row from `first` bytes up to `last`, between its home and its registers.
template <class RowOf>
void load_part(const RowOf& row_of, std::size_t first, std::size_t last, JointRegisters& fields) {
  for (std::size_t i = first / sizeof(Record); i < last / sizeof(Record); ++i) {
    reinterpret_cast<Columns*>(&fields)[i] = load_records([&](std::uint32_t lane) {
      return reinterpret_cast<Record*>(row_of(lane))[i].words.data();
    });
  }
}

template <class RowOf>
void store_part(const RowOf& row_of, std::size_t first, std::size_t last,
                const JointRegisters& fields) {
  for (std::size_t i = first / sizeof(Record); i < last / sizeof(Record); ++i) {
    store_records(
        [&](std::uint32_t lane) { return reinterpret_cast<Record*>(row_of(lane))[i].words.data(); },
        reinterpret_cast<const Columns*>(&fields)[i]);
  }
}

constexpr std::size_t axis_offset(std::size_t axis) {
  return offsetof(simd::JointRow, axes) + axis * sizeof(simd::AxisFields<simd::InRow>);
}

// The fields of an axis that no lane has tuned are left out.
template <class RowOf>
void load_row(const RowOf& row_of, JointRegisters& fields) {
  load_part(row_of, 0, axis_offset(0), fields);
  const PerAxis tuned = flags_of(fields.tuned_axes);
  for (std::size_t i = 0; i < kJointAxes; ++i) {
    if (any(tuned[i] > 0)) load_part(row_of, axis_offset(i), axis_offset(i + 1), fields);
  }
}

// How the errors of one kind of coordinate are closed.
struct Closing {
  Float tolerance, max_speed;

  // The speed of a push. It does not stop just short, which would leave an error to pass for drift.
  [[nodiscard]] Float push(Float error, Float substep) const {
    const Float most = max(max_speed, kPushRate * abs(error));
    const Mask finishes = abs(error) < most * substep + 2 * tolerance;
    return select(finishes, -error / substep, select(error > 0, -most, most));
  }
  [[nodiscard]] Float drift(const StepConstants& constants, Float error) const {
    return clamp(error, -tolerance, tolerance) * (-1 / max(constants.substep, kMinClosingTime));
  }
};

// What a coordinate does in the present guess.
struct AxisGuess {
  Mask held;
  Float change;      // Of its speed from the reference, if it is held.
  ImpulseLine line;  // Its impulse for such a change, if it is not.
};

struct DirectJoint {
  JointBodies bodies;
  JointAxes axes;
  Float tolerance;
  Twist last_a, last_b;            // The velocities with which the last substep ended.
  Twist reference_a, reference_b;  // For this solve.
  Twist curve;                     // See `curvature`.
  PerAxis reference_speeds;
  PerAxis locked_speeds;
  PerAxis parting_speeds;  // Of locked and tuned axes, as the substep begins.
  Twist impulse;           // On b at its anchor, in the last solve.
  Twist kept;              // The same, as of the last substep.
  Twist total;
  Float assumed_load;  // The impulse that geometric stiffness is worked out for.
  Float most_ease;     // A bound on how fast an impulse at its anchor can turn either body.
  Float tilt_share_b;  // How much of any tilting it does, and a the rest.
  Float precession_a, precession_b;  // Of the axis, for each body's spin about it.
  std::uint32_t tuned_axes;          // Sets of axes: those that some lane has tuned,
  std::uint32_t locked_axes;         // has locked,
  std::uint32_t open_axes;           // and has not locked.
  JointRegisters fields;
  JointDemands demands;
  PerAxis speeds;  // As solved, of tuned axes.
  std::array<AxisLaw, kJointAxes> laws;
  std::array<SpeedRange, kJointAxes> ranges;

  [[nodiscard]] bool has_tuned(std::size_t i) const { return (tuned_axes >> i & 1) != 0; }
  [[nodiscard]] bool has_locked(std::size_t i) const { return (locked_axes >> i & 1) != 0; }
  [[nodiscard]] bool has_open(std::size_t i) const { return (open_axes >> i & 1) != 0; }
  [[nodiscard]] Mask is_distance() const { return fields.chart >= simd::kDistanceChart; }
  [[nodiscard]] Mask is_hinge() const {
    return axes.is_locked(3) & axes.is_locked(4) & !axes.is_locked(5);
  }
  // The arm on a that turns with it.
  [[nodiscard]] Vec3 lever_arm_a() const {
    return select(is_distance(), bodies.arm_a, bodies.reach_a());
  }
  [[nodiscard]] Closing closing(const StepConstants& constants, std::size_t i) const {
    if (i < kFirstRotation) return {tolerance, constants.max_push_speed};
    return {kAngularTolerance, kMaxPushSpin};
  }

  // `fields` has been loaded.
  void begin(const Pass& pass, Float own_tolerance) {
    tolerance = own_tolerance;
    axes.begin(fields, bodies, bodies.begin(pass, 0, fields));
    tuned_axes = locked_axes = open_axes = 0;
    for (std::size_t i = 0; i < kJointAxes; ++i) {
      tuned_axes |= any(axes.is_tuned(i)) ? 1U << i : 0;
      locked_axes |= any(axes.is_locked(i)) ? 1U << i : 0;
      open_axes |= any(!axes.is_locked(i)) ? 1U << i : 0;
    }
    const Columns a = bodies.a.read(pass.motions);
    const Columns b = bodies.b.read(pass.motions);
    start_from(pass, to_twist(a), to_twist(b), a[3], b[3]);
    demands.begin(pass, fields, bodies, axes, bodies.relative(last_a, last_b));
    kept = pass.constants.substep * load(fields.force);
    total = zero_twist();
    most_ease = max(trace(bodies.a.inverse_inertia) * length(lever_arm_a()),
                    trace(bodies.b.inverse_inertia) * length(bodies.arm_b));
    if (has_locked(3)) find_precessions();
  }

  // Catches up with the bodies' move. After the last, only the angles are of use.
  void follow(const DirectPass& direct) {
    const Pass& pass = *direct.step;
    const Float substep = pass.constants.substep;
    const Columns a = bodies.a.read(pass.motions);
    const Columns b = bodies.b.read(pass.motions);
    const BodyRotations turns = bodies.advance(substep, to_twist(a), to_twist(b));
    axes.advance(fields, bodies, turns, substep * (to_twist(b).angular - to_twist(a).angular));
    if (direct.is_last) return;
    start_from(pass, bodies.a.velocity(pass), bodies.b.velocity(pass), a[3], b[3]);
  }

  // Whether an error is too large to be drift.
  [[nodiscard]] Mask is_far(const StepConstants& constants, float least_limit_tolerance) const {
    const Float turn_squared =
        constants.substep * constants.substep *
        (dot(last_a.angular, last_a.angular) + dot(last_b.angular, last_b.angular));
    const Float limit_tolerance =
        min(least_limit_tolerance + (kLimitDrift / kAngularTolerance) * turn_squared,
            kMaxLimitTolerance);
    Mask far = tolerance < 0;
    if (const Mask is_fast = turn_squared > kFastTurnSquared; has_locked(3) && any(is_fast)) {
      far = is_fast & is_hinge() & (max(abs(axes.position[3]), abs(axes.position[4])) > kMaxWobble);
    }
    for (std::size_t i = 0; i < kJointAxes; ++i) {
      const Float most = closing(constants, i).tolerance;
      if (has_locked(i)) far = far | (axes.is_locked(i) & (abs(axes.position[i]) > most));
      if (!has_tuned(i)) continue;
      const simd::AxisFields<InRegisters>& axis = fields.axes[i];
      const Float beyond = max(axis.low - axes.coordinate(i), axes.coordinate(i) - axis.high);
      far = far | (axes.is_tuned(i) & (beyond > limit_tolerance * most));
    }
    return far;
  }

  // Whether a gap, however small, is more than the bodies' turning can have opened. It is then
  // the rest of a teleport or of a push, and closing it as drift would leave a speed. A spring
  // may also be stretched and bent by so much.
  [[nodiscard]] Mask is_displaced(const StepConstants& constants, Float stretch, Float bend) const {
    const Float per_turn = kMostDriftPerTurn * constants.substep;
    const Float angle =
        per_turn * sqrt(dot(last_a.angular, last_a.angular) + dot(last_b.angular, last_b.angular));
    const Vec3 arm_a = lever_arm_a();
    const Float reach = sqrt(dot(arm_a, arm_a) + dot(bodies.arm_b, bodies.arm_b));
    Mask displaced = tolerance < 0;
    for (std::size_t i = 0; i < kJointAxes; ++i) {
      if (!has_locked(i)) continue;
      const Float most = (i < kFirstRotation ? angle * reach + stretch : angle + bend) +
                         kLeastDisplacement * closing(constants, i).tolerance;
      displaced = displaced | (axes.is_locked(i) & (abs(axes.position[i]) > most));
    }
    return displaced;
  }

  // See SystemStatus. It also measures `parting_speeds`.
  Float bend_energy(const StepConstants& constants) {
    const Twist relative = bodies.relative(last_a, last_b);
    Float sum = 0;
    for (std::size_t i = 0; i < kJointAxes; ++i) {
      if (!has_locked(i) && !has_tuned(i)) continue;
      parting_speeds[i] = axes.speed(i, relative);
      Mask counts = axes.is_locked(i);
      if (has_tuned(i))
        counts = counts | (axes.is_tuned(i) & (fields.axes[i].high <= fields.axes[i].low));
      const Float least = kSpeedNoise * closing(constants, i).tolerance;
      sum += select(counts & (abs(parting_speeds[i]) > least),
                    abs(axes.share(i, kept) * parting_speeds[i]), 0);
    }
    return sum;
  }
  // Whether a tuned axis is on one of its limits, in the present guess.
  [[nodiscard]] Mask is_stopped(std::size_t i) const {
    return ranges[i].is_held() & ((ranges[i].low <= laws[i].low) | (ranges[i].low >= laws[i].high));
  }
  // Of the axes that are locked or stopped, in the solve that has just been committed.
  [[nodiscard]] Float work(const PerAxis& speeds_if_locked) const {
    Float sum = 0;
    for (std::size_t i = 0; i < kJointAxes; ++i) {
      const auto add = [&](Mask counts, Float speed) {
        sum += select(counts, axes.share(i, kept) * (parting_speeds[i] + speed), 0);
      };
      if (has_locked(i)) add(axes.is_locked(i), speeds_if_locked[i]);
      if (has_tuned(i)) add(axes.is_tuned(i) & is_stopped(i), speeds[i]);
    }
    return 0.5f * sum;
  }

  // Whether a joint that bears this impulse would ring faster than a substep can follow.
  [[nodiscard]] Mask is_overloaded(Float substep, Float load) const {
    const auto ease = [](const Symmetric& w, const Vec3& arm) {
      const Float squared = dot(arm, arm);
      return (trace(w) * squared - dot(arm, w * arm)) * inverse_or_zero(sqrt(squared));
    };
    const Mask may_be = substep * load * most_ease > 1;
    if (!any(may_be)) return may_be;
    return may_be & (substep * load *
                         max(ease(bodies.a.inverse_inertia, lever_arm_a()),
                             ease(bodies.b.inverse_inertia, bodies.arm_b)) >
                     1);
  }

  // Geometric stiffness is that of the last substep's load. If a solve finds a far greater one, as
  // when a chain snaps taut, it must be made again with that. Returns where it must.
  Mask revise_load(const DirectPass& pass) {
    const Float squared = dot(impulse.linear, impulse.linear);
    Mask rises = squared > kLoadJump * kLoadJump * assumed_load * assumed_load;
    if (pass.goal == Goal::kBounce || pass.round >= simd::kFreeRounds || !any(rises))
      return squared < 0;
    rises = rises & is_overloaded(pass.step->constants.substep, sqrt(squared));
    assumed_load = select(rises, sqrt(squared), assumed_load);
    return rises;
  }

  // A light link can whip round in one substep. Closing the gap that this leaves, against a heavy
  // load, would give that load far more energy than the link had.
  [[nodiscard]] Mask is_jolted(Float substep) const {
    const Mask overloaded = is_overloaded(substep, length(kept.linear));
    if (!any(overloaded)) return overloaded;
    Float squared = 0;
    for (std::size_t i = 0; i < kFirstRotation; ++i) {
      Float error = axes.locked[i] * axes.position[i];
      if (has_tuned(i)) {
        const Float beyond =
            max(fields.axes[i].low - axes.position[i], axes.position[i] - fields.axes[i].high);
        error = select(axes.is_tuned(i), max(beyond, 0), error);
      }
      squared += error * error;
    }
    return overloaded & (sqrt(squared) > kUnforeseenShare * substep * length(curve.linear) +
                                             kUnforeseenGap * tolerance);
  }

  // Errors are left to the push in the lanes that are `pushed`.
  void prepare(const DirectPass& pass, Mask pushed) {
    const Pass& step = *pass.step;
    if (pass.goal == Goal::kMove) return prepare_move(step.constants, pushed);
    if (pass.goal == Goal::kPush) return prepare_push(step.constants, pushed);
    reference_a = bodies.a.velocity(step);
    reference_b = bodies.b.velocity(step);
    prepare_bounce();
  }
  // A push has no use for the references, which the substep's own solve still needs.
  [[nodiscard]] static Twist reference_for(Goal goal, const Twist& reference) {
    return goal == Goal::kPush ? zero_twist() : reference;
  }

  [[nodiscard]] AxisGuess guess(std::size_t i) const {
    AxisGuess guess{axes.is_locked(i), 0, {0, 0}};
    if (has_locked(i)) guess.change = select(guess.held, locked_speeds[i] - reference_speeds[i], 0);
    if (!has_tuned(i)) return guess;
    const Mask held = axes.is_tuned(i) & ranges[i].is_held();
    const Mask free = axes.is_tuned(i) & !held;
    const ImpulseLine line = laws[i].below(ranges[i].high);
    return {guess.held | held,
            select(held, ranges[i].low - reference_speeds[i], guess.change),
            {select(free, line.at(reference_speeds[i]), 0), select(free, line.impedance, 0)}};
  }

  // Revises the guesses by `speeds` and `impulse`, and returns whether any was wrong. Once rounds
  // are cautious, it changes only the first, and none in the lanes that must `wait`.
  Mask revise(const DirectPass& pass, Mask wait) {
    Mask wrong = tolerance < 0;
    if (pass.goal == Goal::kBounce || pass.round + 1 == simd::kMaxDirectRounds) return wrong;
    for (std::size_t i = 0; i < kJointAxes; ++i) {
      if (!has_tuned(i)) continue;
      SpeedRange& range = ranges[i];
      const Float noise = kSpeedNoise * closing(pass.step->constants, i).tolerance;
      const SpeedRange next = laws[i].revise(range, speeds[i], axes.share(i, impulse), noise);
      Mask changes =
          axes.is_tuned(i) & (abs(next.low - range.low) + abs(next.high - range.high) > 0);
      if (pass.round >= simd::kFreeRounds) {
        // Holding a limit or a brake adds no energy. Holding a motor's speed may.
        const auto is_passive = [&](Float u) {
          return (u <= laws[i].low) | (u >= laws[i].high) | (abs(u) <= 0);
        };
        changes = changes & ((next.is_held() & is_passive(next.low)) |
                             (range.is_held() & !is_passive(range.low)));
      } else if (pass.round >= simd::kBoldRounds) {
        changes = changes & !wait & !wrong;
      }
      range = {select(changes, next.low, range.low), select(changes, next.high, range.high)};
      wrong = wrong | changes;
    }
    return wrong;
  }

  // Takes the last solve's result, in these lanes.
  void commit(Goal goal, Mask chosen) {
    if (goal == Goal::kPush) return;
    total = total + select(chosen, impulse, zero_twist());
    if (goal == Goal::kMove) kept = select(chosen, impulse, zero_twist());
    for (std::size_t i = 0; i < kJointAxes; ++i) {
      if (has_tuned(i)) demands.last_speeds[i] = select(chosen, speeds[i], demands.last_speeds[i]);
    }
  }

  // An impulse p at the arm r resists turning across that arm, with a stiffness of |p| |r| / h.
  [[nodiscard]] Vec3 lever(const Vec3& arm, Float substep) const {
    return sqrt(substep * assumed_load * inverse_or_zero(length(arm))) * arm;
  }

  // Lanes with no joint have a spare row for a home.
  template <class Cursor>
  void finish(const Pass& pass, const Cursor& at, Mask is_joint) {
    const StepConstants& constants = pass.constants;
    const Twist mean = (1 / constants.step) * total + zero_twist();
    blend(fields.force, constants.renewal, (1 / constants.substep) * kept);
    store(fields.force, load(fields.force) + zero_twist());
    store(fields.reaction, mean);
    axes.save(fields, demands.last_speeds);
    const auto row_of = [&](std::uint32_t lane) { return at.home(lane); };
    store_part(row_of, offsetof(simd::JointRow, force), axis_offset(0), fields);
    Mask driving = JointDemands::has_work(fields, axes, tolerance);
    for (std::size_t i = 0; i < kJointAxes; ++i) {
      if (!has_tuned(i)) continue;
      store_part(row_of, axis_offset(i + 1) - sizeof(Record), axis_offset(i + 1), fields);
      const Float near = kArrival * closing(constants, i).tolerance;
      driving =
          driving | (axes.is_tuned(i) & is_under_way(fields.axes[i], demands.last_speeds[i], near));
    }
    at.report(is_joint & breaks(fields, mean), pass.reports->broken);
    at.report(driving, pass.reports->driving);
  }

 private:
  void start_from(const Pass& pass, const Twist& a, const Twist& b, Float gravity_scale_a,
                  Float gravity_scale_b) {
    const StepConstants& constants = pass.constants;
    last_a = a;
    last_b = b;
    reference_a = reference_velocity(pass, bodies.a, a, gravity_scale_a);
    reference_b = reference_velocity(pass, bodies.b, b, gravity_scale_b);
    curve = curvature(constants.substep, to_twist(bodies.a.read(pass.details)).angular,
                      to_twist(bodies.b.read(pass.details)).angular);
  }

  // A body that spins at ω about its axis does not tilt the way that it is sent. In a substep its
  // spin across the axis goes round by φ = h ω I_axial / I_across. As complex numbers, the tilt m
  // therefore takes the spin K m, where K = (φ/2) cot(φ/2) - i φ/2.
  void find_precessions() {
    const Vec3& z = axes.directions.back();
    const auto across = [&](const Symmetric& w) { return 0.5f * max(trace(w) - dot(z, w * z), 0); };
    const auto ratio = [&](const Symmetric& w) {
      return select(dot(z, w * z) > 0, min(across(w) * inverse_or_zero(dot(z, w * z)), 2), 1);
    };
    precession_a = ratio(bodies.a.inverse_inertia);
    precession_b = ratio(bodies.b.inverse_inertia);
    tilt_share_b =
        across(bodies.b.inverse_inertia) *
        inverse_or_zero(across(bodies.a.inverse_inertia) + across(bodies.b.inverse_inertia));
  }

  // For a hinge's two locked angles. Both bodies must go on tilting alike, which takes the relative
  // spin (K_b - K_a) m. And an error must be turned by the angle of K, for whichever body does the
  // tilting. Otherwise a fast wheel would wobble ever more.
  void allow_for_precession(Float substep, PerAxis& errors, PerAxis& bends) const {
    const Vec3& z = axes.directions.back();
    const Float of_a =
        clamp(substep * precession_a * dot(z, last_a.angular), -kMaxPrecession, kMaxPrecession);
    const Float of_b =
        clamp(substep * precession_b * dot(z, last_b.angular), -kMaxPrecession, kMaxPrecession);
    const Mask spins = is_hinge() & (max(abs(of_a), abs(of_b)) > kMinPrecession);
    if (!any(spins)) return;
    const auto real_part = [](Float phase) {
      const HalfAngle half = half_angle(phase * phase);
      return 0.5f * half.cosine / half.sine_per_angle;
    };
    // Multiplies (x, y) by real - i phase / 2.
    const auto multiply = [&](Float real, Float phase, Float x, Float y, PerAxis& out) {
      out[3] = select(spins, real * x + 0.5f * phase * y, out[3]);
      out[4] = select(spins, real * y - 0.5f * phase * x, out[4]);
    };
    const Vec3 tilt = select(abs(of_a) < abs(of_b), last_a.angular, last_b.angular);
    multiply(real_part(of_a) - real_part(of_b), of_a - of_b, dot(axes.row(3), tilt),
             dot(axes.row(4), tilt), bends);
    const Float phase = of_a + tilt_share_b * (of_b - of_a);
    const Float real = real_part(phase);
    const Float per_size = 1 / sqrt(real * real + 0.25f * phase * phase);
    multiply(per_size * real, per_size * phase, errors[3], errors[4], errors);
  }

  // What the coordinates will gain in a substep beyond h times their speeds, over h:
  //   translations   ½ h (ω_b × ω_b × r_b - ω_a × ω_a × r_a) - h ω_a × u
  //   a distance     the same first part, and ½ h |u across the gap|² / length
  //   rotations      -½ h ω_a × ω_b
  // Each body's spin also changes by itself, which swings its arm by ½ h times that change.
  [[nodiscard]] Twist curvature(Float substep, const Vec3& change_a, const Vec3& change_b) const {
    const Vec3& a = last_a.angular;
    const Vec3& b = last_b.angular;
    // The series fades out as a substep's turn grows. For a fast wheel it would add energy.
    const Float speed = substep * substep * max(dot(a, a), dot(b, b)) * (1 / kMaxCurvedTurnSquared);
    const Float half = 0.5f * substep / (1 + speed * speed);
    const Vec3 swing_a = cross(a, lever_arm_a());
    const Vec3 swing_b = cross(b, bodies.arm_b);
    const Vec3 u = (last_b.linear - last_a.linear) + (swing_b - swing_a);
    Vec3 rest = -2 * cross(a, u);
    if (any(is_distance())) {
      const Vec3& n = axes.directions[0];
      const Vec3 across = u - dot(n, u) * n;
      const Float squared = dot(across, across);
      const Float length = max(axes.position[0], substep * sqrt(squared));
      rest = select(is_distance(), (squared * inverse_or_zero(length)) * n, rest);
    }
    rest += cross(change_b, bodies.arm_b) - cross(change_a, lever_arm_a());
    return {half * (cross(b, swing_b) - cross(a, swing_a) + rest), -half * cross(a, b)};
  }

  void prepare_move(const StepConstants& constants, Mask pushed) {
    const Float substep = constants.substep;
    const Twist relative = bodies.relative(reference_a, reference_b);
    PerAxis bends;
    for (std::size_t i = 0; i < kJointAxes; ++i) {
      bends[i] = has_locked(i) || i < kFirstRotation ? axes.speed(i, curve) : 0;
    }
    PerAxis errors = axes.position;
    if (has_locked(3)) allow_for_precession(substep, errors, bends);
    for (std::size_t i = 0; i < kJointAxes; ++i) {
      if (has_locked(i) || has_tuned(i)) reference_speeds[i] = axes.speed(i, relative);
      if (has_tuned(i)) {
        // Only a rotor remembers. A swing's axes may have turned since.
        demands.last_speeds[i] =
            select(fields.axes[i].armature > 0, demands.last_speeds[i], reference_speeds[i]);
      }
      if (!has_locked(i)) continue;
      locked_speeds[i] =
          select(pushed, 0, closing(constants, i).drift(constants, errors[i]) - bends[i]);
    }
    if (tuned_axes == 0) return;
    demands.for_each(fields, axes, substep, [&](std::size_t i, const AxisDemand& demand) {
      const Closing close = closing(constants, i);
      const Float rate = select(pushed, 0, return_rate(constants));
      const auto bound = [&](Float clearance) {
        return select(clearance > 0, clearance / substep, max(clearance, -close.tolerance) * rate);
      };
      const Mask is_fixed = fields.axes[i].high <= fields.axes[i].low;
      const Float fixed = select(pushed, 0, close.drift(constants, demand.above_low));
      // A stop that is flat in its own coordinate needs no allowance for the curve.
      const Float bend = i < kFirstRotation ? select(pushed, 0, bends[i]) : 0;
      ImpulseLine spring = demand.spring.line(substep, substep);
      if (i == 1 || i == 2) add_transverse_stiffness(substep, i, pushed, spring);
      laws[i] = make_law(demand, substep, spring, demand.drive.line(substep, substep),
                         select(is_fixed, fixed, -bound(demand.above_low)) - bend,
                         select(is_fixed, fixed, bound(demand.below_high)) - bend);
      ranges[i] = laws[i].locate(demand.mass, demand.last_speed, axes.share(i, kept));
    });
  }

  // The geometric stiffness of a distance joint, |p| / length, acts across it. See link_kernels.cc.
  void add_transverse_stiffness(Float substep, std::size_t i, Mask pushed,
                                ImpulseLine& line) const {
    const Float stiffness = substep * length(kept.linear) / max(axes.position[0], tolerance);
    const Float added = select(is_distance(), 0.5f * max(stiffness - demands.masses[i], 0), 0);
    line.bias += added * (1 - geometric_damping(pushed)) * reference_speeds[i];
    line.impedance += added;
  }

  void prepare_push(const StepConstants& constants, Mask pushed) {
    const Float substep = constants.substep;
    // A push must outrun the gap that turning opens, at up to h ω² r, or a fast crank comes apart.
    const Float opening = substep * (dot(last_a.angular, last_a.angular) * length(lever_arm_a()) +
                                     dot(last_b.angular, last_b.angular) * length(bodies.arm_b));
    for (std::size_t i = 0; i < kJointAxes; ++i) {
      Closing close = closing(constants, i);
      if (i < kFirstRotation) close.max_speed = max(close.max_speed, opening);
      const auto push = [&](Float error) { return select(pushed, close.push(error, substep), 0); };
      reference_speeds[i] = 0;
      const Float bend = i < kFirstRotation ? select(pushed, axes.speed(i, curve), 0) : 0;
      if (has_locked(i)) locked_speeds[i] = push(axes.position[i]) - bend;
      if (!has_tuned(i)) continue;
      const Float above = axes.coordinate(i) - fields.axes[i].low;
      const Float below = fields.axes[i].high - axes.coordinate(i);
      const Float low = select(above > 0, max(-above / substep, -kNoSpeed), push(above));
      const Float high = select(below > 0, min(below / substep, kNoSpeed), push(-below));
      // Far outside its range, it need not reach the other limit.
      laws[i] = plain_law(select(below > 0, low, min(low, high)) - bend,
                          select(above > 0, high, max(low, high)) - bend, {0, 0});
      ranges[i] = laws[i].locate(1, 0, 0);
    }
  }

  // A bounce takes no time. What was held stays held, and the rest only resists a change of speed.
  void prepare_bounce() {
    const Twist relative = bodies.relative(reference_a, reference_b);
    for (std::size_t i = 0; i < kJointAxes; ++i) {
      const Float speed = locked_speeds[i] = reference_speeds[i] = axes.speed(i, relative);
      if (!has_tuned(i)) continue;
      const Mask held = ranges[i].is_held();
      const Float impedance = laws[i].below(ranges[i].high).impedance;
      ranges[i] = {select(held, speed, -kNoSpeed), select(held, speed, kNoSpeed)};
      laws[i] = plain_law(ranges[i].low, ranges[i].high, {impedance * speed, impedance});
    }
  }
};

SKERRY_INLINE_ALL_END
SKERRY_END_LANES
