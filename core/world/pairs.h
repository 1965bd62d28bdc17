// Which bodies are near each other, and which of those pairs need looking at.
#pragma once

#include <skerry/events.h>

#include <cstdint>
#include <vector>

#include "core/world/scratch.h"
#include "core/world/world_state.h"

namespace skerry::internal::world {

// Makes and removes pairs for the bounds that changed. New pairs are queued.
void find_pairs(WorldState& state, Scratch& scratch);
// For a load, in which pairs are found anew: removes one that is in no queue if its bounds only
// graze, as a shift of the origin may have left them with none. Returns whether it did.
bool forgo_grazing_pair(WorldState& state, std::uint32_t pair);

void queue_pair(WorldState& state, std::uint32_t pair);
void queue_pairs_of(WorldState& state, std::uint32_t body);
void remove_pairs_of(WorldState& state, std::uint32_t body);
// After a change of material.
void remix_pair(WorldState& state, std::uint32_t pair);
void remix_pairs_of(WorldState& state, std::uint32_t body);
// After a change to the joints between two bodies.
void refilter_pair(WorldState& state, std::uint32_t a, std::uint32_t b);

void add_separation(WorldState& state, const SeparationCache& separation);
void remove_separation(WorldState& state, std::uint32_t pair);
// Gives a separation cache, due at once, to the pairs of bodies that have begun to move. Sensors
// need none.
void track_activated(WorldState& state);

// A sensing pair's bodies, the sensor first.
BodyPair sensor_first(const WorldState& state, std::uint32_t pair);

// For a pair of solid bodies, of which the one on `side` (0 for a) has sensor children.
BodyPair sensing_side_first(const WorldState& state, std::uint32_t pair, std::uint32_t side);
void toggle_part_overlap(WorldState& state, std::uint32_t pair, std::uint32_t side);
// With sensors and sensor children, as events name them.
void append_overlaps(const WorldState& state, std::uint32_t pair, std::vector<BodyPair>& overlaps);

}  // namespace skerry::internal::world
