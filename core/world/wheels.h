// Casts the wheels of vehicles, and keeps the solver's constraint of each up to date. As with
// contacts, that is done at the end of a step, for the next.
#pragma once

#include <skerry/vehicle.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "core/collision/cast/cast.h"
#include "core/world/world_state.h"

namespace skerry::internal::world {

struct Scratch;

// A wheel as its body stands now, with its definition's defaults filled in.
struct MountedWheel {
  Vec3 top;    // Its hub at full compression.
  Quat frame;  // Steered: X is to the left, along the axle, Y is up and Z ahead.
  float radius = 0;
  float travel = 0;
  float inertia = 0;
  float stiffness = 0;
  float damping = 0;
};

MountedWheel mount(const WorldState& state, const Vehicle& vehicle, std::size_t wheel);

// Holds the tyre wherever its suspension puts it, and the ray that looks for its ground.
Bounds wheel_bounds(const MountedWheel& wheel);

// After a change to a body's wheels or its shape.
void renew_wheel_reach(WorldState& state, std::uint32_t body);

struct WheelCast {
  std::uint32_t ground = kNone;
  collision::ShapeHit hit;
  float extension = 0;  // At which the tyre meets the ground's plane. It may be out of range.
};

struct WheelScratch {
  std::vector<std::uint32_t> bodies;
  std::vector<std::uint32_t> first_casts;  // Beside the bodies.
  std::vector<WheelCast> casts;
};

// After an edit: the wheels of a body, if it is a vehicle, are cast again before the next step.
void outdate_vehicle(WorldState& state, std::uint32_t body);
// The same for the vehicles that stand on it too.
void outdate_wheels_around(WorldState& state, std::uint32_t body);
// Removes the constraints of a body's wheels, and of those that stand on it.
void lift_wheels_around(WorldState& state, std::uint32_t body);
void lift_wheels(WorldState& state, Vehicle& vehicle);
// Hands new controls to the solver.
void steer_wheels(WorldState& state, const Vehicle& vehicle);

void cast_outdated_wheels(WorldState& state, Scratch& scratch);
// For the vehicles that the step has moved.
void follow_wheels(WorldState& state, float time_step, Scratch& scratch);

}  // namespace skerry::internal::world
