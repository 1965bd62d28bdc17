// Edits of a Solver's bodies and joints. Those that return a Result check their input first.
#pragma once

#include <skerry/result.h>
#include <skerry/solver.h>

#include <cstdint>

#include "core/backend/backend_state.h"

namespace skerry::internal {

// What must hold of mass properties and a radius, whatever the body's type.
Result<void> check_extent(const MassProperties& mass, float radius);
Result<void> check_def(const Dynamics& dynamics, const SolverBodyDef& def);

BodyId create_body(BackendState& state, const SolverBodyDef& def);
void destroy_body(BackendState& state, std::uint32_t body);
SolverBodyDef def_of(const BackendState& state, std::uint32_t body);
Result<void> redefine_body(BackendState& state, std::uint32_t body, const SolverBodyDef& def);
// Does nothing if the body is there already.
void teleport_body(BackendState& state, std::uint32_t body, Pose pose);

// Removes the pairs between a joint's bodies, if they must not collide.
void mute_joined(BackendState& state, std::uint32_t joint);

}  // namespace skerry::internal
