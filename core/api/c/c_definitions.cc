// Translates what callers hand in, and gives them its defaults.

#include "core/api/c/buffers.h"
#include "core/api/c/convert.h"
#include "core/api/c/handles.h"

namespace skerry::internal::c_api {

static_assert(static_cast<int>(BodyType::kDynamic) == SKERRY_BODY_DYNAMIC &&
              static_cast<int>(JointType::kDistance) == SKERRY_JOINT_DISTANCE &&
              static_cast<int>(Reduction::kScored) == SKERRY_REDUCTION_SCORED);

template <class Enum>
static Enum checked_enum(std::int32_t value, Enum last, std::string_view field) {
  if (value < 0 || value > static_cast<std::int32_t>(last)) {
    refuse(SKERRY_INVALID_ARGUMENT, field, std::to_string(value) + " is not one of its values");
  }
  return static_cast<Enum>(value);
}

template <class T>
static std::optional<T> when(skerry_bool is_set, T value) {
  return is_set != 0 ? std::optional(value) : std::nullopt;
}

static std::optional<float> from_c(skerry_optional_float number) {
  return when(number.is_set, number.value);
}

static skerry_optional_float to_c(std::optional<float> number) {
  return {number.has_value(), number.value_or(0)};
}

static SleepRule from_c(const skerry_sleep_rule& rule) {
  return {from_c(rule.linear), from_c(rule.angular), from_c(rule.time)};
}

static skerry_sleep_rule to_c(const SleepRule& rule) {
  return {to_c(rule.linear), to_c(rule.angular), to_c(rule.time)};
}

static AxisLocks axis_locks(std::uint32_t bits) {
  if (bits >= 2 * SKERRY_LOCK_RZ) {
    refuse(SKERRY_INVALID_ARGUMENT, "lock", std::to_string(bits) + " has a bit that names no axis");
  }
  const auto has = [bits](std::uint32_t bit) { return (bits & bit) != 0; };
  return {has(SKERRY_LOCK_X),  has(SKERRY_LOCK_Y),  has(SKERRY_LOCK_Z),
          has(SKERRY_LOCK_RX), has(SKERRY_LOCK_RY), has(SKERRY_LOCK_RZ)};
}

static std::uint32_t to_c(const AxisLocks& lock) {
  const auto bit = [](bool locked, std::uint32_t value) { return locked ? value : 0; };
  return bit(lock.x, SKERRY_LOCK_X) | bit(lock.y, SKERRY_LOCK_Y) | bit(lock.z, SKERRY_LOCK_Z) |
         bit(lock.rx, SKERRY_LOCK_RX) | bit(lock.ry, SKERRY_LOCK_RY) | bit(lock.rz, SKERRY_LOCK_RZ);
}

static MassProperties from_c(const skerry_mass_properties& mass) {
  return {mass.mass, from_c(mass.center), from_c(mass.moments), from_c(mass.principal_axes)};
}

skerry_mass_properties to_c(const MassProperties& mass) {
  return {mass.mass, to_c(mass.center), to_c(mass.moments), to_c(mass.principal_axes)};
}

BodyType body_type(std::int32_t type) { return checked_enum(type, BodyType::kDynamic, "type"); }

Settings from_c(const skerry_settings& settings) {
  return {
      .gravity = when(settings.has_gravity, from_c(settings.gravity)),
      .substeps = settings.substeps,
      .length_unit = settings.length_unit,
      .sleep_when = from_c(settings.sleep_when),
      .reduction = checked_enum(settings.reduction, Reduction::kScored, "reduction"),
      .optimize_islands = settings.optimize_islands != 0,
  };
}

skerry_settings to_c(const Settings& settings) {
  return {
      .has_gravity = settings.gravity.has_value(),
      .gravity = to_c(settings.gravity.value_or(Vec3{})),
      .substeps = settings.substeps,
      .length_unit = settings.length_unit,
      .sleep_when = to_c(settings.sleep_when),
      .reduction = static_cast<std::int32_t>(settings.reduction),
      .optimize_islands = settings.optimize_islands,
  };
}

BodyDef from_c(const skerry_body_def& def) {
  if (def.reserved != 0) {
    refuse(SKERRY_UNSUPPORTED, "reserved", "must be 0, not " + std::to_string(def.reserved));
  }
  return {
      .shape = def.shape == nullptr ? Shape() : def.shape->shape,
      .type = body_type(def.type),
      .position = from_c(def.position),
      .rotation = from_c(def.rotation),
      .linear_velocity = from_c(def.linear_velocity),
      .angular_velocity = from_c(def.angular_velocity),
      .density = from_c(def.density),
      .mass = from_c(def.mass),
      .friction = def.friction,
      .restitution = def.restitution,
      .linear_damping = def.linear_damping,
      .angular_damping = def.angular_damping,
      .gravity_scale = def.gravity_scale,
      .lock = axis_locks(def.lock),
      .filter = {def.layers, def.mask, def.group},
      .sensor = def.sensor != 0,
      .bullet = def.bullet != 0,
      .can_sleep = def.can_sleep != 0,
      .asleep = def.asleep != 0,
      .sleep_when = from_c(def.sleep_when),
      .user_data = def.user_data,
  };
}

skerry_body_def to_c(const BodyDef& def) {
  return {
      .user_data = def.user_data,
      .type = static_cast<std::int32_t>(def.type),
      .position = to_c(def.position),
      .rotation = to_c(def.rotation),
      .linear_velocity = to_c(def.linear_velocity),
      .angular_velocity = to_c(def.angular_velocity),
      .density = to_c(def.density),
      .mass = to_c(def.mass),
      .friction = def.friction,
      .restitution = def.restitution,
      .linear_damping = def.linear_damping,
      .angular_damping = def.angular_damping,
      .gravity_scale = def.gravity_scale,
      .lock = to_c(def.lock),
      .layers = def.filter.layers,
      .mask = def.filter.mask,
      .group = def.filter.group,
      .sensor = def.sensor,
      .bullet = def.bullet,
      .can_sleep = def.can_sleep,
      .asleep = def.asleep,
      .sleep_when = to_c(def.sleep_when),
  };
}

SolverBodyDef from_c(const skerry_solver_body_def& def) {
  return {
      .type = body_type(def.type),
      .position = from_c(def.position),
      .rotation = from_c(def.rotation),
      .linear_velocity = from_c(def.linear_velocity),
      .angular_velocity = from_c(def.angular_velocity),
      .mass = from_c(def.mass),
      .radius = def.radius,
      .linear_damping = def.linear_damping,
      .angular_damping = def.angular_damping,
      .gravity_scale = def.gravity_scale,
      .lock = axis_locks(def.lock),
      .can_sleep = def.can_sleep != 0,
      .asleep = def.asleep != 0,
      .sleep_when = from_c(def.sleep_when),
      .user_data = def.user_data,
  };
}

skerry_solver_body_def to_c(const SolverBodyDef& def) {
  return {
      .user_data = def.user_data,
      .type = static_cast<std::int32_t>(def.type),
      .position = to_c(def.position),
      .rotation = to_c(def.rotation),
      .linear_velocity = to_c(def.linear_velocity),
      .angular_velocity = to_c(def.angular_velocity),
      .mass = to_c(def.mass),
      .radius = def.radius,
      .linear_damping = def.linear_damping,
      .angular_damping = def.angular_damping,
      .gravity_scale = def.gravity_scale,
      .lock = to_c(def.lock),
      .can_sleep = def.can_sleep,
      .asleep = def.asleep,
      .sleep_when = to_c(def.sleep_when),
  };
}

JointDef from_c(const skerry_joint_def& def) {
  return {
      .type = checked_enum(def.type, JointType::kDistance, "type"),
      .a = from_c(def.a),
      .b = from_c(def.b),
      .anchor = from_c(def.anchor),
      .anchor_b = when(def.has_anchor_b, from_c(def.anchor_b)),
      .axis = from_c(def.axis),
  };
}

skerry_joint_def to_c(const JointDef& def) {
  return {
      .type = static_cast<std::int32_t>(def.type),
      .a = to_c(def.a),
      .b = to_c(def.b),
      .anchor = to_c(def.anchor),
      .has_anchor_b = def.anchor_b.has_value(),
      .anchor_b = to_c(def.anchor_b.value_or(Vec3{})),
      .axis = to_c(def.axis),
  };
}

JointTuning from_c(const skerry_joint_tuning& tuning) {
  return {
      .limits = when(tuning.has_limits, Limits{tuning.limit_low, tuning.limit_high}),
      .cone = from_c(tuning.cone),
      .cone_damping = from_c(tuning.cone_damping),
      .motor = when(tuning.has_motor, Motor{tuning.motor_speed, tuning.motor_max_force}),
      .spring = when(tuning.has_spring, Spring{tuning.spring_frequency, tuning.spring_damping_ratio,
                                               from_c(tuning.spring_target)}),
      .break_force = from_c(tuning.break_force),
      .break_torque = from_c(tuning.break_torque),
      .collide = tuning.collide != 0,
  };
}

skerry_joint_tuning to_c(const JointTuning& tuning) {
  const Limits limits = tuning.limits.value_or(Limits{});
  const Motor motor = tuning.motor.value_or(Motor{});
  const Spring spring = tuning.spring.value_or(Spring{});
  return {
      .has_limits = tuning.limits.has_value(),
      .limit_low = limits.low,
      .limit_high = limits.high,
      .cone = to_c(tuning.cone),
      .cone_damping = to_c(tuning.cone_damping),
      .has_motor = tuning.motor.has_value(),
      .motor_speed = motor.speed,
      .motor_max_force = motor.max_force,
      .has_spring = tuning.spring.has_value(),
      .spring_frequency = spring.frequency,
      .spring_damping_ratio = spring.damping_ratio,
      .spring_target = to_c(spring.target),
      .break_force = to_c(tuning.break_force),
      .break_torque = to_c(tuning.break_torque),
      .collide = tuning.collide,
  };
}

skerry_query_filter to_c(const QueryFilter& filter) {
  return {
      .mask = filter.mask,
      .sensors = filter.sensors,
  };
}

skerry_pair_def to_c(const PairDef& def) {
  return {
      .key = def.key,
      .a = to_c(def.a),
      .b = to_c(def.b),
      .normal = to_c(def.normal),
      .friction = def.friction,
      .restitution = def.restitution,
  };
}

}  // namespace skerry::internal::c_api

using namespace skerry::internal::c_api;

skerry_status skerry_settings_init(skerry_settings* settings, size_t size) {
  return call([&] { write_one(settings, size, "settings", to_c(skerry::Settings{})); });
}

skerry_status skerry_body_def_init(skerry_body_def* def, size_t size) {
  return call([&] { write_one(def, size, "def", to_c(skerry::BodyDef{})); });
}

skerry_status skerry_solver_body_def_init(skerry_solver_body_def* def, size_t size) {
  return call([&] { write_one(def, size, "def", to_c(skerry::SolverBodyDef{})); });
}

skerry_status skerry_joint_def_init(skerry_joint_def* def, size_t size) {
  return call([&] { write_one(def, size, "def", to_c(skerry::JointDef{})); });
}

skerry_status skerry_joint_tuning_init(skerry_joint_tuning* tuning, size_t size) {
  return call([&] { write_one(tuning, size, "tuning", to_c(skerry::JointTuning{})); });
}

skerry_status skerry_query_filter_init(skerry_query_filter* filter, size_t size) {
  return call([&] { write_one(filter, size, "filter", to_c(skerry::QueryFilter{})); });
}

skerry_status skerry_pair_def_init(skerry_pair_def* def, size_t size) {
  return call([&] { write_one(def, size, "def", to_c(skerry::PairDef{})); });
}
