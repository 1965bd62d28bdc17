// The calls on vehicles. Each checks its input, and means what World's call does. The wheels
// themselves are in core/world/wheels.h.
#pragma once

#include <skerry/result.h>
#include <skerry/vehicle.h>

#include <cstdint>
#include <span>
#include <vector>

#include "core/world/world_state.h"

namespace skerry::internal::gameplay {

Result<void> set_vehicle(world::WorldState& state, BodyId body, const VehicleDef& def);
Result<VehicleDef> vehicle_def(const world::WorldState& state, BodyId body);
Result<void> set_wheel_controls(world::WorldState& state, BodyId body,
                                std::span<const WheelControl> controls);
Result<void> wheel_states(const world::WorldState& state, BodyId body,
                          std::vector<WheelState>& wheels);

// With its wheels at rest, and in the air.
Result<world::Vehicle> vehicle_from(const world::WorldState& state, std::uint32_t body,
                                    const VehicleDef& def);
WheelState wheel_state(const world::WorldState& state, const world::Vehicle& vehicle,
                       std::size_t number);

}  // namespace skerry::internal::gameplay
