// Turns what sensors hold, and what crossed them, into events.
#pragma once

#include <skerry/events.h>

#include <vector>

#include "core/world/continuous.h"
#include "core/world/scratch.h"
#include "core/world/world_state.h"

namespace skerry::internal::world {

// After a sensor has moved from a pose, by an edit: queues the pairs that may have entered or
// exited.
void follow_placed_sensor(WorldState& state, std::uint32_t sensor, const Pose& from);

// The same for the sensors that this step has moved, and their pairs that have no separation cache.
void follow_moved_sensors(WorldState& state);

// Whether a pair is better without a separation cache, which each step would check: it senses a
// resting body that is smaller than the sensor. A larger one, such as the ground, is always at the
// sensor's border, and a cache spares it tests.
bool is_left_to_border(const WorldState& state, std::uint32_t pair);

// Tests a sensing pair, and fills in its axis and allowance. Returns whether its bodies overlap.
bool test_sensing_pair(const WorldState& state, collision::PairCache& cache,
                       SeparationCache& separation);

// If the body is a bullet, adds each sensor that it came to on its way. Its turning is left out,
// and the sensor is taken to be where it ends up.
void find_sensor_crossings(const WorldState& state, const FastBody& fast, Scratch& scratch);

// Makes the step's events, and empties `crossings`. A bullet that went in and out again enters in
// this step and exits in the next, since within a step an exit comes first.
void report_sensors(WorldState& state, std::vector<BodyPair>& crossings);

// Whether a sensor, or a body's sensor children, overlap the solid parts of another body whose
// filters agree with theirs. If not, it sets `gap`.
bool sensor_overlaps(const WorldState& state, std::uint32_t sensor, std::uint32_t body,
                     collision::PairCache& cache, collision::Gap& gap);

}  // namespace skerry::internal::world
