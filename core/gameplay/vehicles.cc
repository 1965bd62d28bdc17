#include "core/gameplay/vehicles.h"

#include <algorithm>
#include <string>
#include <utility>

#include "core/math/trigonometry.h"
#include "core/schema/check_fields.h"
#include "core/schema/game_fields.h"
#include "core/world/materials.h"
#include "core/world/wheels.h"

namespace skerry::internal::gameplay {
namespace {

using world::Vehicle;
using world::WorldState;

constexpr std::size_t kMaxWheels = 1024;

Result<void> check_vehicle(const WorldState& state, BodyId body) {
  SKERRY_TRY(state.dynamics.check_body(body));
  if (state.vehicles.find(body.index) == nullptr) return invalid("body", "is not a vehicle");
  return {};
}

// A bar that one wheel felt and the other did not would add energy.
Result<void> check_axle(const std::vector<WheelDef>& wheels, std::size_t number) {
  const WheelDef& wheel = wheels[number];
  if (!wheel.opposite) {
    return wheel.anti_roll == 0 ? Result<void>() : invalid("anti_roll", "needs an opposite wheel");
  }
  if (*wheel.opposite >= wheels.size() || *wheel.opposite == number) {
    return invalid("opposite",
                   "must be the number of another wheel, not " + std::to_string(*wheel.opposite));
  }
  const WheelDef& other = wheels[*wheel.opposite];
  if (other.opposite == number && other.anti_roll == wheel.anti_roll &&
      other.frequency == wheel.frequency)
    return {};
  return invalid("opposite",
                 "must name a wheel that names this one, and has the same anti_roll and frequency");
}

// The forward is made square to the up.
Result<Quat> frame_of(const VehicleDef& def) {
  constexpr float kLeastSine = 0.01f;
  SKERRY_TRY(check_direction("up", def.up));
  SKERRY_TRY(check_direction("forward", def.forward));
  const Quat tilt = rotation_between({0, 1, 0}, normalized(def.up));
  const Vec3 ahead = unrotate(tilt, normalized(def.forward));
  const float level = length({ahead.x, 0, ahead.z});
  if (level < kLeastSine) return invalid("forward", "must not lie along up");
  // The two forms of the half angle's tangent are each exact where the other is not.
  return tilt * normalized(ahead.z >= 0 ? Quat{0, ahead.x, 0, level + ahead.z}
                                        : Quat{0, level - ahead.z, 0, ahead.x});
}

}  // namespace

Result<Vehicle> vehicle_from(const WorldState& state, std::uint32_t body, const VehicleDef& def) {
  if (def.wheels.size() > kMaxWheels) return over_limit("wheels", def.wheels.size(), kMaxWheels);
  SKERRY_TRY(schema::check_fields(def));
  for (std::size_t i = 0; i < def.wheels.size(); ++i)
    SKERRY_TRY_ENTRY("wheels", i, check_axle(def.wheels, i));
  const Result<Quat> frame = frame_of(def);
  SKERRY_TRY(frame);
  Vehicle vehicle{body, def, frame.value(), std::vector<world::Wheel>(def.wheels.size())};
  for (std::size_t i = 0; i < def.wheels.size(); ++i)
    vehicle.wheels[i].extension = mount(state, vehicle, i).travel;
  return vehicle;
}

// Wheels keep their spin and their controls through a change that leaves their number as it is.
Result<void> set_vehicle(WorldState& state, BodyId body, const VehicleDef& def) {
  SKERRY_TRY(state.dynamics.check_body(body));
  const world::Collider& collider = state.colliders[body.index];
  const BodyType type =
      collider.enabled ? state.dynamics.spec(body.index).type : collider.parked.type;
  if (type != BodyType::kDynamic && !def.wheels.empty())
    return invalid("body", "must be dynamic to be a vehicle");
  Result<Vehicle> made = vehicle_from(state, body.index, def);
  SKERRY_TRY(made);
  Vehicle* const old = state.vehicles.edit(body.index);
  if (old == nullptr ? def.wheels.empty() : old->def == def) return {};
  state.dynamics.wake(body.index);
  if (old != nullptr) {
    if (old->wheels.size() == def.wheels.size()) {
      made.value().wheels = std::move(old->wheels);
    } else {
      lift_wheels(state, *old);
    }
    state.vehicles.remove(body.index);
  }
  if (def.wheels.empty()) return {};
  state.vehicles.add(std::move(made).value());
  renew_wheel_reach(state, body.index);
  outdate_vehicle(state, body.index);
  return {};
}

Result<VehicleDef> vehicle_def(const WorldState& state, BodyId body) {
  SKERRY_TRY(state.dynamics.check_body(body));
  const Vehicle* const vehicle = state.vehicles.find(body.index);
  return vehicle == nullptr ? VehicleDef{} : vehicle->def;
}

Result<void> set_wheel_controls(WorldState& state, BodyId body,
                                std::span<const WheelControl> controls) {
  SKERRY_TRY(check_vehicle(state, body));
  Vehicle& vehicle = *state.vehicles.edit(body.index);
  SKERRY_TRY(check_same_size("controls", controls.size(), "wheels", vehicle.wheels.size()));
  for (std::size_t i = 0; i < controls.size(); ++i)
    SKERRY_TRY_ENTRY("controls", i, schema::check_fields(controls[i]));
  if (std::ranges::equal(controls, vehicle.wheels, {}, {}, &world::Wheel::control)) return {};
  for (std::size_t i = 0; i < controls.size(); ++i) vehicle.wheels[i].control = controls[i];
  state.dynamics.wake(body.index);
  steer_wheels(state, vehicle);
  return {};
}

WheelState wheel_state(const WorldState& state, const Vehicle& vehicle, std::size_t number) {
  const world::Wheel& wheel = vehicle.wheels[number];
  const world::MountedWheel mounted = mount(state, vehicle, number);
  const Quat rolled = mounted.frame * rotation_about({1, 0, 0}, wheel.angle);
  WheelState report{.pose = {mounted.top - wheel.extension * to_matrix(mounted.frame).y,
                             normalized(rolled * rotation_about({0, 0, 1}, -kPi / 2))},
                    .radius = mounted.radius,
                    .extension = wheel.extension,
                    .spin = wheel.spin,
                    .control = wheel.control};
  if (wheel.constraint == kNone) return report;
  const simd::WheelRow row = state.dynamics.wheel_row(wheel.constraint);
  if (row.gap > 0) return report;
  const auto ground = static_cast<std::uint32_t>(row.link.body_a);
  report.ground = state.dynamics.id_of(ground);
  report.ground_part = wheel.ground_part;
  report.ground_material = material_of(state, ground, wheel.ground_part).id;
  report.ground_point = state.proxies[vehicle.body].center + row.arm_b;
  report.ground_normal = row.normal;
  report.load = row.spring_force + row.stop_force;
  report.longitudinal_force = row.longitudinal_force;
  report.lateral_force = row.lateral_force;
  report.longitudinal_slip = row.longitudinal_slip;
  report.lateral_slip = row.lateral_slip;
  return report;
}

Result<void> wheel_states(const WorldState& state, BodyId body, std::vector<WheelState>& wheels) {
  SKERRY_TRY(check_vehicle(state, body));
  const Vehicle& vehicle = *state.vehicles.find(body.index);
  wheels.clear();
  for (std::size_t i = 0; i < vehicle.wheels.size(); ++i)
    wheels.push_back(wheel_state(state, vehicle, i));
  return {};
}

}  // namespace skerry::internal::gameplay
