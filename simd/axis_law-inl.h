// Everything that acts on one of a joint's coordinates, as one law: the impulse f in a substep, as
// a function of the speed u with which the coordinate then moves. Both solvers consume it.
//
//    f  |                                  It never rises, and is made of straight pieces. Springs,
//       |___                               dampers and armature tilt it. A drive is a slope between
//       |   \__                            two levels. A motor is a drop at its speed, friction is
//   ----|------|-------|---- u             one at zero, and a limit is an endless one.
//      low     |__    high
//                 \____                    A solver guesses the piece that it will end on. On a
//                 drop
//                      |                   the speed is *held*, and the impulse is the unknown.
//
// The speed is that of the substep's end, so every part is implicit, and stable at any gain.

#include "simd/joint_axes-inl.h"

SKERRY_BEGIN_LANES
SKERRY_INLINE_ALL

// In units of length or radians a second. It stands for a bound that is absent.
inline constexpr float kNoSpeed = 1e12f;
// However its torque is directed, a ball's drive keeps this share of the square of its limit for
// each axis, so that it can turn to meet a new load.
inline constexpr float kLeastTorqueShare = 0.003f;
// A round limb that twists on the ground rolls, and so has this many times its own inertia.
inline constexpr float kRollingInertia = 3;

struct ImpulseLine {
  Float bias, impedance;

  [[nodiscard]] Float at(Float speed) const { return bias - impedance * speed; }
};

// A spring and a damper, whose force is stiffness · stretch + force - damping · u.
struct Elastic {
  Float stiffness, damping, stretch, force;

  // The stretch shrinks by `ahead` · u before it acts.
  [[nodiscard]] ImpulseLine line(Float substep, Float ahead) const {
    return {substep * (stiffness * stretch + force), substep * (ahead * stiffness + damping)};
  }
};

// The piece of a law that lies between two speeds. It is a drop if they are equal.
struct SpeedRange {
  Float low, high;

  [[nodiscard]] Mask is_held() const { return high <= low; }
};

struct AxisLaw {
  Float low, high;
  ImpulseLine passive;
  ImpulseLine drive;  // Between the next two speeds. Outside them it is ±max_drive.
  Float drive_from, drive_to, max_drive;
  Float friction;

  // The pieces just below and just above a speed.
  [[nodiscard]] ImpulseLine below(Float u) const {
    return piece(u <= drive_from, u <= drive_to, u <= 0);
  }
  [[nodiscard]] ImpulseLine above(Float u) const {
    return piece(u < drive_from, u < drive_to, u < 0);
  }

  // The piece that a lone mass would end on, if it has this speed with this impulse. Its line,
  // f = impulse + mass (u - speed), rises, and so crosses the law once.
  [[nodiscard]] SpeedRange locate(Float mass, Float speed, Float impulse) const {
    const auto needed = [&](Float u) { return impulse + mass * (u - speed); };
    const auto is_at_least = [&](Float u) {
      return (abs(u) < kNoSpeed) & (below(u).at(u) >= needed(u));
    };
    const auto is_at_most = [&](Float u) {
      return (abs(u) < kNoSpeed) & (above(u).at(u) <= needed(u));
    };
    SpeedRange range{select(is_at_least(high), high, low), select(is_at_most(low), low, high)};
    if (any(has_corners())) {
      for (const Float corner : corners()) {
        range.low = select(is_at_least(corner), max(range.low, corner), range.low);
        range.high = select(is_at_most(corner), min(range.high, corner), range.high);
      }
    }
    return {min(range.low, range.high), range.high};
  }

  // The next guess, if a solve with `range` gave this speed and impulse. It moves by one piece at
  // most: past a drop, a brake could throw a light link back and forth for ever.
  [[nodiscard]] SpeedRange revise(const SpeedRange& range, Float speed, Float impulse,
                                  Float speed_noise) const {
    const Float u = range.low;
    SpeedRange wider{low, high};
    if (any(has_corners())) {
      for (const Float corner : corners()) {
        wider.low = select(corner < u, max(wider.low, corner), wider.low);
        wider.high = select(corner > u, min(wider.high, corner), wider.high);
      }
    }
    const Mask held = range.is_held();
    const Mask slips_down = held & (impulse > below(u).at(u));
    const Mask slips_up = held & (impulse < above(u).at(u));
    const Mask meets_low = !held & (speed < range.low - speed_noise);
    const Mask meets_high = !held & (speed > range.high + speed_noise);
    return {select(slips_down, wider.low, select(meets_high, range.high, range.low)),
            select(slips_up, wider.high, select(meets_low, range.low, range.high))};
  }

 private:
  [[nodiscard]] Mask has_corners() const { return (drive_from < kNoSpeed) | (friction > 0); }
  [[nodiscard]] std::array<Float, 3> corners() const {
    return {clamp(drive_from, low, high), clamp(drive_to, low, high),
            clamp(select(friction > 0, 0, kNoSpeed), low, high)};
  }
  [[nodiscard]] ImpulseLine piece(Mask under_from, Mask under_to, Mask under_zero) const {
    const Float driven = select(under_from, max_drive, select(under_to, drive.bias, -max_drive));
    return {passive.bias + driven + select(under_zero, friction, -friction),
            passive.impedance + select(under_to & !under_from, drive.impedance, 0)};
  }
};

// One that only bounds the speed, and has a line between.
inline AxisLaw plain_law(Float low, Float high, const ImpulseLine& line) {
  return {low, high, line, {0, 0}, kNoSpeed, kNoSpeed, 0, 0};
}

// What a coordinate's fields ask for at its present value, in physical units.
struct AxisDemand {
  Float above_low, below_high;
  Float mass;  // Of the two bodies alone.
  Elastic spring, drive;
  Float drive_speed, max_force;
  Mask is_motor;
  Float friction, armature, last_speed;
};

inline AxisLaw make_law(const AxisDemand& demand, Float substep, const ImpulseLine& spring,
                        const ImpulseLine& drive, Float low, Float high) {
  AxisLaw law = plain_law(
      clamp(low, -kNoSpeed, kNoSpeed), clamp(high, -kNoSpeed, kNoSpeed),
      {spring.bias + demand.armature * demand.last_speed, spring.impedance + demand.armature});
  law.friction = substep * demand.friction;
  const Float most = substep * demand.max_force;
  if (!any(most > 0)) return law;
  const Mask has_slope = (most > 0) & (drive.impedance > kMinDivisor);
  const Mask has_drop = (most > 0) & demand.is_motor;
  const auto corner = [&](Float level) {
    const Float on_slope = clamp((drive.bias - level) / drive.impedance, -kNoSpeed, kNoSpeed);
    return select(has_drop, demand.drive_speed, select(has_slope, on_slope, kNoSpeed));
  };
  law.drive = drive;
  law.drive_from = corner(most);
  law.drive_to = corner(-most);
  law.max_drive = select(has_slope | has_drop, most, 0);
  law.passive.bias += select(has_slope | has_drop, 0, clamp(drive.bias, -most, most));
  return law;
}

template <class In>
AxisDemand demand_of(const simd::AxisFields<In>& axis, Float coordinate, Float mass,
                     Float last_speed) {
  const Float omega = 2 * kPi * load(axis.spring_frequency);
  const Mask is_motor = load(axis.damping) >= simd::kMotorDamping;
  const Float damping = select(is_motor, 0, load(axis.damping));
  return {.above_low = coordinate - load(axis.low),
          .below_high = load(axis.high) - coordinate,
          .mass = mass,
          .spring = {mass * omega * omega, 2 * load(axis.spring_damping_ratio) * mass * omega,
                     load(axis.spring_target) - coordinate, 0},
          .drive = {load(axis.stiffness), damping, load(axis.target) - coordinate,
                    damping * load(axis.speed) + load(axis.force)},
          .drive_speed = load(axis.speed),
          .max_force = load(axis.max_force),
          .is_motor = is_motor,
          .friction = load(axis.friction),
          .armature = load(axis.armature),
          .last_speed = last_speed};
}

// Whether a drive asks for a speed that no limit is holding back. Such a drive keeps its island
// awake. `near` is the clearance within which a limit holds.
template <class In>
Mask is_driving(const simd::AxisFields<In>& axis, Float coordinate, Float near) {
  const Float speed = load(axis.speed);
  return (load(axis.max_force) > 0) & (load(axis.damping) > 0) & (load(axis.stiffness) <= 0) &
         (((speed > 0) & (load(axis.high) - coordinate > near)) |
          ((speed < 0) & (coordinate - load(axis.low) > near)));
}

// Whether a drive is still moving its coordinate, however slowly. A heavily damped one creeps to
// its target, and has speed · damping / stiffness left to go. `near` is that distance once it has
// arrived, and the speed at which it has stopped, per second.
template <class In>
Mask is_under_way(const simd::AxisFields<In>& axis, Float speed, Float near) {
  const Float stiffness = load(axis.stiffness);
  return (load(axis.max_force) > 0) & ((stiffness > 0) | (abs(load(axis.force)) > 0)) &
         (abs(speed) > near) & (abs(speed) * load(axis.damping) >= near * stiffness);
}

// The demands of all six axes of a joint.
struct JointDemands {
  PerAxis masses;
  PerAxis last_speeds;
  Float swing_damping, twist_damping;  // Per second.

  // `relative` is the velocity with which the step begins.
  template <class In>
  void begin(const Pass& pass, const simd::JointFields<In>& fields, const JointBodies& bodies,
             const JointAxes& axes, const Twist& relative) {
    for (std::size_t i = 0; i < kJointAxes; ++i) {
      if (!any(axes.is_tuned(i))) continue;
      const simd::AxisFields<In>& axis = fields.axes[i];
      const Vec3& row = axes.row(i);
      masses[i] = i < kFirstRotation ? bodies.reduced_mass()
                                     : inverse_or_zero(dot(row, bodies.inverse_inertia() * row));
      if (const Mask sprung = load(axis.spring_frequency) > 0; i >= kFirstRotation && any(sprung)) {
        masses[i] = select(sprung, bodies.hinge_inertia(row), masses[i]);
      }
      last_speeds[i] =
          select(load(fields.knows_speeds) > 0, load(axis.last_speed), axes.speed(i, relative));
    }
    const Float in_contact = damping_in_contact(pass, fields);
    swing_damping = load(fields.cone_damping) + in_contact;
    twist_damping = kRollingInertia * in_contact;
  }

  // Calls visit(i, demand) for each axis that some lane has tuned.
  template <class In, class Visit>
  void for_each(const simd::JointFields<In>& fields, const JointAxes& axes, Float substep,
                const Visit& visit) const {
    const Float chart = load(fields.chart);
    const Mask swings = (chart > simd::kOrderedChart) & (chart <= simd::kSwingTwistChart);
    const Mask turns_to_target =
        any(swings) ? swings & (load(fields.axes.back().max_force) > 0) : swings;
    RotationDemand rotation;
    const bool has_target = any(turns_to_target);
    if (has_target) rotation = rotation_demand(fields, axes, substep);

    for (std::size_t i = 0; i < kJointAxes; ++i) {
      if (!any(axes.is_tuned(i))) continue;
      const simd::AxisFields<In>& axis = fields.axes[i];
      AxisDemand demand = demand_of(axis, axes.coordinate(i), masses[i], last_speeds[i]);
      if (i >= kFirstRotation) {
        // With no limits, a spring takes the short way round. With them, that may be barred.
        demand.spring.stretch = select(load(axis.high) < simd::kNoLimit, demand.spring.stretch,
                                       wrap_angle(load(axis.spring_target) - axes.position[i]));
        // Rolling loses nothing, so without this a round limb on the ground would rock for ever.
        demand.spring.damping += masses[i] * (i + 1 < kJointAxes ? swing_damping : twist_damping);
        if (has_target) rotation.apply(i - kFirstRotation, turns_to_target, demand);
      }
      visit(i, demand);
    }
  }

  template <class In>
  static Mask has_work(const simd::JointFields<In>& fields, const JointAxes& axes,
                       Float tolerance) {
    constexpr float kNearAngle = 1e-5f;
    constexpr float kNearTolerances = 2e-3f;
    constexpr float kRounding = 3e-7f;
    Mask driving = tolerance < 0;
    for (std::size_t i = 0; i < kJointAxes; ++i) {
      if (!any(axes.is_tuned(i))) continue;
      const Float near = (i < kFirstRotation ? kNearTolerances * tolerance : kNearAngle) +
                         kRounding * abs(axes.coordinate(i));
      driving = driving | (axes.is_tuned(i) & is_driving(fields.axes[i], axes.coordinate(i), near));
    }
    return driving;
  }

 private:
  // A ball's drive, along its three rotations.
  struct RotationDemand {
    std::array<Float, 3> stretch, speed, max_torque;

    void apply(std::size_t k, Mask chosen, AxisDemand& demand) const {
      demand.drive.stretch = select(chosen, stretch[k], demand.drive.stretch);
      demand.drive.force = select(chosen, demand.drive.damping * speed[k], demand.drive.force);
      demand.max_force = select(chosen, max_torque[k], demand.max_force);
    }
  };

  // The limit is on the length of the torque. Each axis gets what the drive now wants along it, and
  // a third of what is left over, so that the squares of the three limits add up to that of the
  // one.
  template <class In>
  [[nodiscard]] RotationDemand rotation_demand(const simd::JointFields<In>& fields,
                                               const JointAxes& axes, Float substep) const {
    const simd::AxisFields<In>& drive = fields.axes.back();
    const Vec3 error =
        angle_of(axes.frame_a * load(fields.target_rotation) * conjugate(axes.frame_b));
    const Vec3 spin = rotate(axes.frame_a, {load(fields.axes[3].speed), load(fields.axes[4].speed),
                                            load(fields.axes[5].speed)});
    const Float most = load(drive.max_force);
    RotationDemand demand;
    std::array<Float, 3> wanted;
    Float largest = most;
    for (std::size_t k = 0; k < 3; ++k) {
      demand.stretch[k] = dot(axes.angular_rows[k], error);
      demand.speed[k] = dot(axes.angular_rows[k], spin);
      const Float speed = last_speeds[kFirstRotation + k];
      wanted[k] = load(drive.stiffness) * (demand.stretch[k] - substep * speed) +
                  load(drive.damping) * (demand.speed[k] - speed);
      largest = max(largest, abs(wanted[k]));
    }
    Float used = 0;
    for (Float& torque : wanted) {
      torque = torque * inverse_or_zero(largest);
      used += torque * torque;
    }
    const Float spare = max((1 - used) * (1.0f / 3), kLeastTorqueShare * used);
    for (std::size_t k = 0; k < 3; ++k) {
      demand.max_torque[k] = most * sqrt((wanted[k] * wanted[k] + spare) / (used + 3 * spare));
    }
    return demand;
  }

  template <class In>
  static Float damping_in_contact(const Pass& pass, const simd::JointFields<In>& fields) {
    const Float damping = load(fields.cone_damping_in_contact);
    if (!any(damping > 0)) return 0;
    alignas(sizeof(Float)) std::array<float, kWidth> contacts;
    for (std::uint32_t lane = 0; lane < kWidth; ++lane) {
      contacts[lane] = static_cast<float>(pass.contact_counts[fields.link.body_a[lane]] +
                                          pass.contact_counts[fields.link.body_b[lane]]);
    }
    return select(load(contacts.data()) > 0, damping, 0);
  }
};

SKERRY_INLINE_ALL_END
SKERRY_END_LANES
