// Edits of a world's bodies and joints. Those that return a Result check their input first.
#pragma once

#include <skerry/body.h>
#include <skerry/joint.h>
#include <skerry/result.h>

#include <cstdint>

#include "core/world/world_state.h"

namespace skerry::internal {

// Checks the fields of a definition that the solver does not see, and derives those that it does.
Result<BodySpec> spec_from(const BodyDef& def, const Settings& settings);
Collider collider_from(const BodyDef& def);
BodyDef def_of(const WorldState& state, std::uint32_t body);

// Checks all that a new body needs.
Result<BodySpec> check_def(const Dynamics& dynamics, const BodyDef& def);
Result<BodyId> create_body(WorldState& state, const BodyDef& def);
void destroy_body(WorldState& state, std::uint32_t body);
// Applies every difference from the body's present definition, except for `asleep`.
Result<void> redefine_body(WorldState& state, std::uint32_t body, const BodyDef& def);
// The pose has been checked.
void teleport_body(WorldState& state, std::uint32_t body, Pose pose);

void destroy_joint(WorldState& state, std::uint32_t joint);

}  // namespace skerry::internal
