// A Solver's part in the calls that it shares with World: see core/api/shared_calls-inl.h.
#pragma once

#include <skerry/result.h>
#include <skerry/solver.h>

#include <cstdint>

#include "core/backend/backend_state.h"

namespace skerry::internal::backend {

// Checks each field of a definition, and derives what the solver is told.
Result<BodySpec> spec_from(const SolverBodyDef& def, const Settings& settings);

// A Solver keeps nothing of its own for a body.
inline void attach_body(BackendState& /*state*/, std::uint32_t /*body*/,
                        const SolverBodyDef& /*def*/, const Pose& /*pose*/) {}
void destroy_body(BackendState& state, std::uint32_t body);
// Applies the differences from `old` in the spec and the pose.
void redefine_body(BackendState& state, std::uint32_t body, const SolverBodyDef& old,
                   const SolverBodyDef& def, const BodySpec& spec);
// Does nothing if the body is there already.
void teleport_body(BackendState& state, std::uint32_t body, Pose pose);

// Fills in the fields that stand in for a shape.
void describe_body(const BackendState& state, std::uint32_t body, SolverBodyDef& def);

inline Pose pose_of(const BackendState& state, std::uint32_t body) {
  return state.dynamics.pose(body);
}

inline BodyState state_of(const BackendState& state, std::uint32_t body) {
  return state.dynamics.body_state(body);
}

// After a change to the joints between two bodies: removes their pair, if they must not collide.
void refilter_pair(BackendState& state, std::uint32_t a, std::uint32_t b);

// A Solver has nothing of its own that these concern.
inline bool is_enabled(const BackendState& /*state*/, std::uint32_t /*body*/) { return true; }
inline Result<void> check_redefinition(const BackendState& /*state*/, std::uint32_t /*body*/,
                                       const SolverBodyDef& /*def*/) {
  return {};
}
inline void follow_settings(BackendState& /*state*/, const Settings& /*old*/) {}

Result<void> shift_origin(BackendState& state, Vec3 origin);

}  // namespace skerry::internal::backend
