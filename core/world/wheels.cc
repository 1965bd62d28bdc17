#include "core/world/wheels.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>
#include <utility>

#include "core/base/tolerances.h"
#include "core/math/trigonometry.h"
#include "core/world/materials.h"
#include "core/world/scratch.h"
#include "core/world/shape_views.h"

namespace skerry::internal::world {
namespace {

// In metres.
constexpr float kUsualRadius = 0.35f;
constexpr float kUsualTravel = 0.3f;
constexpr float kWheelMassShare = 0.05f;
// Ground that is steeper than 75° to the suspension bears no wheel.
constexpr float kLeastCosine = 0.25f;
// In radii past full extension: the ray finds a plane that the tyre meets on a slope of up to 60°.
constexpr float kRayRadii = 2;
// A wheel is tied to ground that it could reach within so many steps.
constexpr float kStepsAhead = 2;
constexpr std::uint32_t kVehiclesPerItem = 16;

// The ray gives a plane. The wheel is a disc, which meets that at the point of its rim that is
// lowest along the normal.
Vec3 lowest_of_rim(const MountedWheel& wheel, Vec3 normal) {
  const Vec3 axle = to_matrix(wheel.frame).x;
  return -wheel.radius * normalized(normal - dot(normal, axle) * axle);
}

WheelCast cast_wheel(const WorldState& state, std::uint32_t body, const MountedWheel& wheel,
                     float time_step) {
  const Dynamics& dynamics = state.dynamics;
  const Vec3 up = to_matrix(wheel.frame).y;
  const dynamics::Twist velocity = dynamics.velocity(body);
  const Vec3 hub_velocity =
      velocity.linear + cross(velocity.angular, wheel.top - state.proxies[body].center);
  const float ahead = kContactMargin * dynamics.settings().length_unit +
                      kStepsAhead * time_step * max(-dot(up, hub_velocity), 0);
  const Ray ray{wheel.top, -(wheel.travel + ahead + kRayRadii * wheel.radius) * up};
  WheelCast first{.hit = {.fraction = 1}};
  state.space_of(body).broad_phase.cast(
      {ray.origin, ray.origin}, ray.translation, [&](std::uint32_t other) {
        const Collider& collider = state.colliders[other];
        if (other == body || !are_solid_to_each_other(state.colliders[body], collider) ||
            !may_collide(state, body, other) || state.characters.find(other) != nullptr) {
          return first.hit.fraction;
        }
        const ShapeView view = view_of(state, other, body);
        const auto hit = view.empty() ? std::nullopt
                                      : cast_ray(ray, view.placed(), first.hit.fraction,
                                                 {.skips_initial_overlaps = true});
        if (!hit || dot(hit->normal, up) < kLeastCosine) return first.hit.fraction;
        if (collider.one_way &&
            dot(hit->normal, rotate(view.placed().pose.rotation, *collider.one_way)) <= 0)
          return first.hit.fraction;
        if (first.ground == kNone ||
            std::pair(hit->fraction, dynamics.creation_index(other)) <
                std::pair(first.hit.fraction, dynamics.creation_index(first.ground))) {
          first = {other, *hit};
        }
        return first.hit.fraction;
      });
  if (first.ground == kNone) return {.extension = wheel.travel};
  const Vec3 normal = first.hit.normal;
  first.extension =
      dot(normal, wheel.top - first.hit.point + lowest_of_rim(wheel, normal)) / dot(normal, up);
  return first.extension > wheel.travel + ahead ? WheelCast{.extension = wheel.travel} : first;
}

void write_controls(const MountedWheel& mounted, const WheelControl& control, simd::WheelRow& row) {
  const Vec3 heading = cross(to_matrix(mounted.frame).x, row.normal);
  row.heading = length_squared(heading) > square(kLeastCosine) / 2 ? normalized(heading)
                                                                   : perpendicular(row.normal);
  row.drive_torque = control.drive_torque;
  row.brake_torque = control.brake_torque;
}

// A length along the suspension is one along the normal over the cosine between them. An anti-roll
// bar stiffens this spring, and the other wheel's compression takes that back.
void write_cast(const WorldState& state, const Vehicle& vehicle, std::size_t number,
                const WheelCast& cast, simd::WheelRow& row) {
  const WheelDef& def = vehicle.def.wheels[number];
  const Wheel& wheel = vehicle.wheels[number];
  const MountedWheel mounted = mount(state, vehicle, number);
  const Vec3 up = to_matrix(mounted.frame).y;
  const float cosine = dot(cast.hit.normal, up);
  const Vec3 point = mounted.top - cast.extension * up + lowest_of_rim(mounted, cast.hit.normal);
  const Material material = material_of(state, cast.ground, cast.hit.part);
  const PairRule rule = state.rules.find(cast.ground, vehicle.body);
  const float bar = def.anti_roll * mounted.stiffness;
  float across = 0;
  if (def.opposite)
    across = mount(state, vehicle, *def.opposite).travel - vehicle.wheels[*def.opposite].extension;

  row.arm_a = point - state.proxies[cast.ground].center;
  row.arm_b = point - state.proxies[vehicle.body].center;
  row.normal = cast.hit.normal;
  row.surface_velocity = rule.surface_velocity.value_or(
      rotate(state.proxies[cast.ground].placed.pose.rotation, material.surface_velocity));
  row.gap = cosine * (cast.extension - mounted.travel);
  row.travel = cosine * mounted.travel;
  row.stiffness = (mounted.stiffness + bar) / square(cosine);
  row.damping = mounted.damping / square(cosine);
  row.preload = -bar * across / cosine;
  row.radius = mounted.radius;
  row.inertia = mounted.inertia;
  row.friction = rule.friction.value_or(
      mix(state.dynamics.settings().friction_mixing, material.friction, def.friction));
  row.rolling_resistance =
      rule.rolling_resistance.value_or(max(material.rolling_resistance, def.rolling_resistance));
  row.longitudinal_stiffness = def.longitudinal_stiffness;
  row.cornering_stiffness = def.cornering_stiffness;
  row.spin = wheel.spin;
  write_controls(mounted, wheel.control, row);
}

// A wheel that rolls from one body onto another keeps its forces.
void tie_wheels(WorldState& state, Vehicle& vehicle, std::span<const WheelCast> casts) {
  Dynamics& dynamics = state.dynamics;
  for (std::size_t i = 0; i < vehicle.wheels.size(); ++i) {
    vehicle.wheels[i].extension = clamp(casts[i].extension, 0, mount(state, vehicle, i).travel);
    vehicle.wheels[i].ground_part = casts[i].hit.part;
  }
  for (std::uint32_t i = 0; i < vehicle.wheels.size(); ++i) {
    std::uint32_t& constraint = vehicle.wheels[i].constraint;
    simd::WheelRow row = constraint == kNone ? simd::WheelRow{} : dynamics.wheel_row(constraint);
    if (constraint != kNone && static_cast<std::uint32_t>(row.link.body_a) != casts[i].ground) {
      dynamics.remove_wheel(std::exchange(constraint, kNone));
    }
    if (casts[i].ground == kNone) continue;
    write_cast(state, vehicle, i, casts[i], row);
    if (constraint == kNone) {
      constraint = dynamics.add_wheel(casts[i].ground, vehicle.body, i, row);
    } else {
      dynamics.set_wheel_row(row);
    }
  }
}

// For the vehicles in the scratch list. They take their colours oldest first.
void cast_wheels(WorldState& state, float time_step, Scratch& scratch) {
  auto& [bodies, first_casts, casts] = scratch.wheels;
  std::ranges::sort(bodies, {},
                    [&](std::uint32_t body) { return state.dynamics.creation_index(body); });
  first_casts.clear();
  casts.clear();
  for (const std::uint32_t body : bodies) {
    first_casts.push_back(static_cast<std::uint32_t>(casts.size()));
    casts.resize(casts.size() + state.vehicles.find(body)->wheels.size());
  }
  scratch.solver.scheduler().for_ranges(
      bodies.size(), kVehiclesPerItem,
      [&](std::uint32_t first, std::uint32_t last, std::uint32_t /*worker*/) {
        WheelScratch& lists = scratch.wheels;
        for (std::uint32_t k = first; k < last; ++k) {
          const Vehicle& vehicle = *state.vehicles.find(lists.bodies[k]);
          for (std::size_t i = 0; i < vehicle.wheels.size(); ++i) {
            lists.casts[lists.first_casts[k] + i] =
                cast_wheel(state, vehicle.body, mount(state, vehicle, i), time_step);
          }
        }
      });
  for (std::size_t k = 0; k < bodies.size(); ++k) {
    tie_wheels(state, *state.vehicles.edit(bodies[k]), std::span(casts).subspan(first_casts[k]));
  }
  bodies.clear();
}

// The solver has spun those on the ground. Returns whether any is driven harder than it is braked.
bool spin_wheels(const WorldState& state, Vehicle& vehicle, float time_step) {
  bool is_driven = false;
  for (std::size_t i = 0; i < vehicle.wheels.size(); ++i) {
    Wheel& wheel = vehicle.wheels[i];
    const WheelControl& control = wheel.control;
    const float before = wheel.spin;
    if (wheel.constraint != kNone) {
      wheel.spin = state.dynamics.wheel_row(wheel.constraint).spin;
    } else {
      const float gain = time_step / mount(state, vehicle, i).inertia;
      const float driven = clamp(wheel.spin + gain * control.drive_torque, -simd::kMaxWheelSpin,
                                 simd::kMaxWheelSpin);
      wheel.spin =
          driven - clamp(driven, -gain * control.brake_torque, gain * control.brake_torque);
    }
    const float angle = wheel.angle + 0.5f * (before + wheel.spin) * time_step;
    wheel.angle = clamp(angle - 2 * kPi * std::floor(angle / (2 * kPi) + 0.5f), -kPi, kPi);
    is_driven |= std::abs(control.drive_torque) > control.brake_torque;
  }
  return is_driven;
}

}  // namespace

MountedWheel mount(const WorldState& state, const Vehicle& vehicle, std::size_t wheel) {
  const WheelDef& def = vehicle.def.wheels[wheel];
  const Pose& pose = state.proxies[vehicle.body].placed.pose;
  const float unit = state.dynamics.settings().length_unit;
  const float share =
      state.dynamics.spec(vehicle.body).mass.mass / static_cast<float>(vehicle.wheels.size());
  const float radius = def.radius.value_or(kUsualRadius * unit);
  const float rate = 2 * kPi * def.frequency;
  Quat frame = pose.rotation * vehicle.frame;
  if (const float steer = vehicle.wheels[wheel].control.steer; steer != 0)
    frame = frame * rotation_about({0, 1, 0}, steer);
  return {.top = to_world(pose, def.position),
          .frame = frame,
          .radius = radius,
          .travel = def.travel.value_or(kUsualTravel * unit),
          .inertia = def.inertia.value_or(0.5f * kWheelMassShare * share * square(radius)),
          .stiffness = share * square(rate),
          .damping = 2 * def.damping_ratio * share * rate};
}

Bounds wheel_bounds(const MountedWheel& wheel) {
  const Vec3 way = -(wheel.travel + (kRayRadii - 1) * wheel.radius) * to_matrix(wheel.frame).y;
  return inflate(extrude({wheel.top, wheel.top}, way), wheel.radius);
}

// A point of the shape is within its outer radius of the centre of mass.
void renew_wheel_reach(WorldState& state, std::uint32_t body) {
  const Vehicle* const vehicle = state.vehicles.find(body);
  for (std::size_t i = 0; vehicle != nullptr && i < vehicle->wheels.size(); ++i) {
    const MountedWheel wheel = mount(state, *vehicle, i);
    const float reach = length(wheel.top - state.proxies[body].center) +
                        state.dynamics.spec(body).outer_radius + wheel.travel +
                        (kRayRadii + 1) * wheel.radius;
    state.wheel_reach = max(reach, state.wheel_reach);
  }
}

void outdate_vehicle(WorldState& state, std::uint32_t body) {
  Vehicle* const vehicle = state.vehicles.edit(body);
  if (vehicle != nullptr && !std::exchange(vehicle->is_outdated, true))
    state.outdated_vehicles.push_back(body);
}

void outdate_wheels_around(WorldState& state, std::uint32_t body) {
  if (state.vehicles.empty()) return;
  outdate_vehicle(state, body);
  for (const Adjacency::Link link : state.dynamics.neighbours(body)) {
    if (state.dynamics.is_wheel(link))
      outdate_vehicle(state, state.dynamics.ends_of_contact(link.edge)[1]);
  }
}

void lift_wheels_around(WorldState& state, std::uint32_t body) {
  if (state.vehicles.empty()) return;
  Dynamics& dynamics = state.dynamics;
  for (const Adjacency::Link link : dynamics.neighbours(body)) {
    if (!dynamics.is_wheel(link)) continue;
    Vehicle& vehicle = *state.vehicles.edit(dynamics.ends_of_contact(link.edge)[1]);
    vehicle.wheels[dynamics.pair_of(link.edge)].constraint = kNone;
    dynamics.remove_wheel(link.edge);
  }
}

void lift_wheels(WorldState& state, Vehicle& vehicle) {
  for (Wheel& wheel : vehicle.wheels) {
    if (wheel.constraint != kNone)
      state.dynamics.remove_wheel(std::exchange(wheel.constraint, kNone));
  }
}

void steer_wheels(WorldState& state, const Vehicle& vehicle) {
  for (std::size_t i = 0; i < vehicle.wheels.size(); ++i) {
    const Wheel& wheel = vehicle.wheels[i];
    if (wheel.constraint == kNone) continue;
    simd::WheelRow row = state.dynamics.wheel_row(wheel.constraint);
    write_controls(mount(state, vehicle, i), wheel.control, row);
    state.dynamics.set_wheel_row(row);
  }
}

void cast_outdated_wheels(WorldState& state, Scratch& scratch) {
  if (state.outdated_vehicles.empty()) return;
  for (const std::uint32_t body : state.outdated_vehicles) {
    Vehicle* const vehicle = state.vehicles.edit(body);
    if (vehicle != nullptr && std::exchange(vehicle->is_outdated, false) &&
        state.dynamics.is_dynamic(body)) {
      scratch.wheels.bodies.push_back(body);
    }
  }
  state.outdated_vehicles.clear();
  cast_wheels(state, kUsualStep, scratch);
}

void follow_wheels(WorldState& state, float time_step, Scratch& scratch) {
  if (state.vehicles.empty()) return;
  Dynamics& dynamics = state.dynamics;
  for (const std::uint32_t body : dynamics.moved_bodies()) {
    if (state.vehicles.find(body) != nullptr && dynamics.is_dynamic(body) &&
        dynamics.is_moving(body)) {
      scratch.wheels.bodies.push_back(body);
    }
  }
  for (const std::uint32_t body : scratch.wheels.bodies) {
    if (spin_wheels(state, *state.vehicles.edit(body), time_step)) dynamics.wake(body);
  }
  cast_wheels(state, time_step, scratch);
}

}  // namespace skerry::internal::world
