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
// Of a body that is not dynamic, for a shape that is centred as its old one is.
void replace_shape(WorldState& state, std::uint32_t body, const Shape& shape);
// As `teleport_body`, for a motion that is no teleport, with a unit rotation.
void shift_body(WorldState& state, std::uint32_t body, const Pose& pose);
// What a body's new definition must be, beyond sound.
Result<void> check_redefinition(const WorldState& state, std::uint32_t body, const BodyDef& def);
// After the solver has taken new ones.
void follow_settings(WorldState& state, const Settings& old);
void set_pair_rule(WorldState& state, std::uint32_t a, std::uint32_t b, const PairRule& rule);

inline bool is_enabled(const WorldState& state, std::uint32_t body) {
  return state.colliders[body].enabled;
}

// Into a definition or a state.
void copy_parked(const Parked& parked, auto& body) {
  body.type = parked.type;
  body.linear_velocity = parked.linear_velocity;
  body.angular_velocity = parked.angular_velocity;
}

// Fills in the fields that the solver does not keep.
void describe_body(const WorldState& state, std::uint32_t body, BodyDef& def);

// Exactly as it was given, where the solver would work it out from the centre of mass.
inline Pose pose_of(const WorldState& state, std::uint32_t body) {
  return state.proxies[body].placed.pose;
}

inline BodyState state_of(const WorldState& state, std::uint32_t body) {
  BodyState result = state.dynamics.body_state(body);
  result.position = pose_of(state, body).position;
  if (!is_enabled(state, body)) {
    copy_parked(state.colliders[body].parked, result);
    if (result.type == BodyType::kDynamic) result.mass = state.dynamics.spec(body).mass.mass;
  }
  return result;
}

}  // namespace skerry::internal::world
