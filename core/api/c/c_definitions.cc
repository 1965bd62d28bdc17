// Translates what callers hand in, and gives them its defaults.

#include "core/api/c/buffers.h"
#include "core/api/c/convert.h"
#include "core/api/c/convert_fields.h"
#include "core/api/c/handles.h"
#include "core/schema/body_fields.h"
#include "core/schema/game_fields.h"
#include "core/schema/joint_fields.h"
#include "core/schema/pair_fields.h"
#include "core/schema/settings_fields.h"

namespace skerry::internal::c_api {
namespace {

static_assert(static_cast<int>(BodyType::kDynamic) == SKERRY_BODY_DYNAMIC &&
              static_cast<int>(JointType::kCoupling) == SKERRY_JOINT_COUPLING &&
              static_cast<int>(RotationOrder::kZyx) == SKERRY_ORDER_ZYX &&
              static_cast<int>(Axis::kRz) == SKERRY_AXIS_RZ &&
              static_cast<int>(Mixing::kProduct) == SKERRY_MIX_PRODUCT &&
              static_cast<int>(Footing::kOnGround) == SKERRY_FOOTING_ON_GROUND &&
              static_cast<int>(Reduction::kScored) == SKERRY_REDUCTION_SCORED);

template <class T>
std::optional<T> when(skerry_bool is_set, T value) {
  return is_set != 0 ? std::optional(value) : std::nullopt;
}

void check_reserved(std::string_view field, std::uint32_t value) {
  if (value != 0) refuse(SKERRY_UNSUPPORTED, field, "must be 0, not " + std::to_string(value));
}

// A default is all zero in C, so that a library which lacks the field takes it.
std::int32_t mixing_or(skerry_optional_mixing mixing, Mixing usual) {
  return mixing.is_set != 0 ? mixing.value : static_cast<std::int32_t>(usual);
}

skerry_optional_mixing unless_usual(Mixing mixing, Mixing usual) {
  return mixing == usual ? skerry_optional_mixing{}
                         : skerry_optional_mixing{1, static_cast<std::int32_t>(mixing)};
}

// The C ABI spells a few members otherwise than C++, as a flag and loose numbers. Each of these is
// a C struct with those members beside it in C++'s form, so that the table fits it.
struct RegularSettings : skerry_settings {
  std::optional<Vec3> gravity;
  std::int32_t friction_mixing;
  std::int32_t restitution_mixing;
};
struct RegularBodyDef : skerry_body_def {
  Filter filter;
  bool enabled;
};
struct RegularJointDef : skerry_joint_def {
  std::optional<Vec3> anchor_b;
};
struct RegularTuning : skerry_joint_tuning {
  std::optional<Limits> limits;
  std::optional<Motor> motor;
  std::optional<Spring> spring;
};

}  // namespace

AxisLocks locks_from_c(std::uint32_t bits) {
  if (bits >= 2 * SKERRY_LOCK_RZ) {
    refuse(SKERRY_INVALID_ARGUMENT, "lock", std::to_string(bits) + " has a bit that names no axis");
  }
  const auto has = [bits](std::uint32_t bit) { return (bits & bit) != 0; };
  return {has(SKERRY_LOCK_X),  has(SKERRY_LOCK_Y),  has(SKERRY_LOCK_Z),
          has(SKERRY_LOCK_RX), has(SKERRY_LOCK_RY), has(SKERRY_LOCK_RZ)};
}

std::uint32_t locks_to_c(const AxisLocks& lock) {
  const auto bit = [](bool locked, std::uint32_t value) { return locked ? value : 0; };
  return bit(lock.x, SKERRY_LOCK_X) | bit(lock.y, SKERRY_LOCK_Y) | bit(lock.z, SKERRY_LOCK_Z) |
         bit(lock.rx, SKERRY_LOCK_RX) | bit(lock.ry, SKERRY_LOCK_RY) | bit(lock.rz, SKERRY_LOCK_RZ);
}

BodyType body_type(std::int32_t type) { return enum_from_c<BodyType>(type, "type"); }

skerry_mass_properties to_c(const MassProperties& mass) {
  return record_to_c<skerry_mass_properties>(mass);
}

Settings from_c(const skerry_settings& settings) {
  return record_from_c<Settings>(
      RegularSettings{settings, when(settings.has_gravity, from_c(settings.gravity)),
                      mixing_or(settings.friction_mixing, Settings{}.friction_mixing),
                      mixing_or(settings.restitution_mixing, Settings{}.restitution_mixing)});
}

skerry_settings to_c(const Settings& settings) {
  skerry_settings out = record_to_c<RegularSettings>(settings);
  out.has_gravity = settings.gravity.has_value();
  out.gravity = to_c(settings.gravity.value_or(Vec3{}));
  out.friction_mixing = unless_usual(settings.friction_mixing, Settings{}.friction_mixing);
  out.restitution_mixing = unless_usual(settings.restitution_mixing, Settings{}.restitution_mixing);
  return out;
}

BodyDef from_c(const skerry_body_def& def) {
  check_reserved("reserved", def.reserved);
  check_reserved("reserved_2", def.reserved_2);
  auto out = record_from_c<BodyDef>(
      RegularBodyDef{def, {def.layers, def.mask, def.group}, def.disabled == 0});
  if (def.shape != nullptr) out.shape = def.shape->shape;
  return out;
}

skerry_body_def to_c(const BodyDef& def) {
  skerry_body_def out = record_to_c<RegularBodyDef>(def);
  out.layers = def.filter.layers;
  out.mask = def.filter.mask;
  out.group = def.filter.group;
  out.disabled = !def.enabled;
  return out;
}

SolverBodyDef from_c(const skerry_solver_body_def& def) {
  return record_from_c<SolverBodyDef>(def);
}

skerry_solver_body_def to_c(const SolverBodyDef& def) {
  return record_to_c<skerry_solver_body_def>(def);
}

JointDef from_c(const skerry_joint_def& def) {
  check_reserved("reserved", def.reserved);
  return record_from_c<JointDef>(
      RegularJointDef{def, when(def.has_anchor_b, from_c(def.anchor_b))});
}

skerry_joint_def to_c(const JointDef& def) {
  skerry_joint_def out = record_to_c<RegularJointDef>(def);
  out.has_anchor_b = def.anchor_b.has_value();
  out.anchor_b = to_c(def.anchor_b.value_or(Vec3{}));
  return out;
}

JointTuning from_c(const skerry_joint_tuning& tuning) {
  const Spring spring{tuning.spring_frequency, tuning.spring_damping_ratio,
                      when(tuning.spring_target.is_set, tuning.spring_target.value)};
  return record_from_c<JointTuning>(
      RegularTuning{tuning, when(tuning.has_limits, Limits{tuning.limit_low, tuning.limit_high}),
                    when(tuning.has_motor, Motor{tuning.motor_speed, tuning.motor_max_force}),
                    when(tuning.has_spring, spring)});
}

skerry_joint_tuning to_c(const JointTuning& tuning) {
  const Limits limits = tuning.limits.value_or(Limits{});
  const Motor motor = tuning.motor.value_or(Motor{});
  const Spring spring = tuning.spring.value_or(Spring{});
  skerry_joint_tuning out = record_to_c<RegularTuning>(tuning);
  out.has_limits = tuning.limits.has_value();
  out.limit_low = limits.low;
  out.limit_high = limits.high;
  out.has_motor = tuning.motor.has_value();
  out.motor_speed = motor.speed;
  out.motor_max_force = motor.max_force;
  out.has_spring = tuning.spring.has_value();
  out.spring_frequency = spring.frequency;
  out.spring_damping_ratio = spring.damping_ratio;
  member_to_c(out.spring_target, spring.target);
  return out;
}

JointTarget from_c(const skerry_joint_target& target) { return record_from_c<JointTarget>(target); }

skerry_joint_target to_c(const JointTarget& target) {
  return record_to_c<skerry_joint_target>(target);
}

skerry_query_filter to_c(const QueryFilter& filter) {
  return {.mask = filter.mask,
          .sensors = filter.sensors,
          .skip_initial_overlaps = filter.skip_initial_overlaps,
          .every_part = filter.every_part};
}

PairDef from_c(const skerry_pair_def& def) { return record_from_c<PairDef>(def); }

skerry_pair_def to_c(const PairDef& def) { return record_to_c<skerry_pair_def>(def); }

PairPoint from_c(const skerry_pair_point& point) { return record_from_c<PairPoint>(point); }

skerry_material to_c(const Material& material) { return record_to_c<skerry_material>(material); }

ChildShape from_c(const skerry_child_shape& child) {
  ChildShape out{need(child.shape, "shape").shape, from_c(child.position), from_c(child.rotation)};
  schema::child_fields(kFromC, out, child);
  return out;
}

skerry_child_shape to_c(const ChildShape& child) {
  skerry_child_shape out{.position = to_c(child.position), .rotation = to_c(child.rotation)};
  schema::child_fields(kToC, out, child);
  return out;
}

PairRule from_c(const skerry_pair_rule& rule) { return record_from_c<PairRule>(rule); }

skerry_pair_rule to_c(const PairRule& rule) { return record_to_c<skerry_pair_rule>(rule); }

Blast from_c(const skerry_blast& blast) { return record_from_c<Blast>(blast); }

skerry_blast to_c(const Blast& blast) { return record_to_c<skerry_blast>(blast); }

Fluid from_c(const skerry_fluid& fluid) { return record_from_c<Fluid>(fluid); }

skerry_fluid to_c(const Fluid& fluid) { return record_to_c<skerry_fluid>(fluid); }

CharacterDef from_c(const skerry_character_def& def) {
  check_reserved("reserved", def.reserved);
  return record_from_c<CharacterDef>(def);
}

skerry_character_def to_c(const CharacterDef& def) {
  return record_to_c<skerry_character_def>(def);
}

CharacterMove from_c(const skerry_character_move& move) {
  auto out = record_from_c<CharacterMove>(move);
  out.character = from_c(move.character);
  return out;
}

skerry_character_move to_c(const CharacterMove& move) {
  auto out = record_to_c<skerry_character_move>(move);
  out.character = to_c(move.character);
  return out;
}

VehicleDef from_c(const skerry_vehicle_def& def) {
  return {.forward = from_c(def.forward), .up = from_c(def.up)};
}

skerry_vehicle_def to_c(const VehicleDef& def) { return {to_c(def.forward), to_c(def.up)}; }

WheelDef from_c(const skerry_wheel_def& def) { return record_from_c<WheelDef>(def); }

skerry_wheel_def to_c(const WheelDef& def) { return record_to_c<skerry_wheel_def>(def); }

WheelControl from_c(const skerry_wheel_control& control) {
  return record_from_c<WheelControl>(control);
}

skerry_wheel_control to_c(const WheelControl& control) {
  return record_to_c<skerry_wheel_control>(control);
}

DrawOptions from_c(const skerry_draw_options& options) {
  return {options.edges != 0, options.faces != 0, options.contacts != 0, options.joints != 0,
          when(options.has_region, Bounds{from_c(options.region_min), from_c(options.region_max)})};
}

skerry_draw_options to_c(const DrawOptions& options) {
  return {.edges = options.edges,
          .faces = options.faces,
          .contacts = options.contacts,
          .joints = options.joints};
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

skerry_status skerry_joint_target_init(skerry_joint_target* target, size_t size) {
  return call([&] { write_one(target, size, "target", to_c(skerry::JointTarget{})); });
}

skerry_status skerry_query_filter_init(skerry_query_filter* filter, size_t size) {
  return call([&] { write_one(filter, size, "filter", to_c(skerry::QueryFilter{})); });
}

skerry_status skerry_pair_def_init(skerry_pair_def* def, size_t size) {
  return call([&] { write_one(def, size, "def", to_c(skerry::PairDef{})); });
}

skerry_status skerry_child_shape_init(skerry_child_shape* child, size_t size) {
  return call([&] { write_one(child, size, "child", to_c(skerry::ChildShape{})); });
}

skerry_status skerry_pair_rule_init(skerry_pair_rule* rule, size_t size) {
  return call([&] { write_one(rule, size, "rule", to_c(skerry::PairRule{})); });
}

skerry_status skerry_fluid_init(skerry_fluid* fluid, size_t size) {
  return call([&] { write_one(fluid, size, "fluid", to_c(skerry::Fluid{})); });
}

skerry_status skerry_character_def_init(skerry_character_def* def, size_t size) {
  return call([&] { write_one(def, size, "def", to_c(skerry::CharacterDef{})); });
}

skerry_status skerry_vehicle_def_init(skerry_vehicle_def* def, size_t size) {
  return call([&] { write_one(def, size, "def", to_c(skerry::VehicleDef{})); });
}

skerry_status skerry_wheel_def_init(skerry_wheel_def* def, size_t size) {
  return call([&] { write_one(def, size, "def", to_c(skerry::WheelDef{})); });
}

skerry_status skerry_draw_options_init(skerry_draw_options* options, size_t size) {
  return call([&] { write_one(options, size, "options", to_c(skerry::DrawOptions{})); });
}
