// Turns what sensors hold, and what crossed them, into events.
#pragma once

#include <skerry/events.h>

#include <vector>

#include "core/world/continuous.h"
#include "core/world/scratch.h"
#include "core/world/world_state.h"

namespace skerry::internal::world {

// If the body is a bullet, adds each sensor that it came to on its way. Its turning is left out,
// and the sensor is taken to be where it ends up.
void find_sensor_crossings(const WorldState& state, const FastBody& fast, Scratch& scratch);

// Makes the step's events, and empties `crossings`. A bullet that went in and out again enters in
// this step and exits in the next, since within a step an exit comes first.
void report_sensors(WorldState& state, std::vector<BodyPair>& crossings);

}  // namespace skerry::internal::world
