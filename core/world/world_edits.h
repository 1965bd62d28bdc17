// A World's part in the calls that it shares with Solver: see core/api/shared_calls-inl.h.
#pragma once

#include <skerry/body.h>
#include <skerry/result.h>

#include <cstdint>

#include "core/world/world_state.h"

namespace skerry::internal::world {

// Checks each field of a definition, and derives what the solver is told.
Result<BodySpec> spec_from(const BodyDef& def, const Settings& settings);

// Gives a body that the solver has just been given its shape.
void attach_body(WorldState& state, std::uint32_t body, const BodyDef& def, const Pose& pose);
void destroy_body(WorldState& state, std::uint32_t body);
// Applies the differences from `old` in the spec, the collider and the pose.
void redefine_body(WorldState& state, std::uint32_t body, const BodyDef& old, const BodyDef& def,
                   const BodySpec& spec);
// Does nothing if the body is there already.
void teleport_body(WorldState& state, std::uint32_t body, Pose pose);

// Fills in the fields that the solver does not keep.
void describe_body(const WorldState& state, std::uint32_t body, BodyDef& def);

// Exactly as it was given, where the solver would work it out from the centre of mass.
inline Pose pose_of(const WorldState& state, std::uint32_t body) {
  return state.proxies[body].placed.pose;
}

inline BodyState state_of(const WorldState& state, std::uint32_t body) {
  BodyState result = state.dynamics.body_state(body);
  result.position = pose_of(state, body).position;
  return result;
}

}  // namespace skerry::internal::world
