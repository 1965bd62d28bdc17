// What contacts and joints have in common: an edge of the island graph, a colour and a row.
#pragma once

#include <cstdint>

#include "core/dynamics/state.h"

namespace skerry::internal::dynamics {

// One that is free on both bodies.
Colour choose_colour(State& state, std::uint32_t a, std::uint32_t b);

// Links two bodies, waking either if the other is moving. The constraint has no row yet. Its colour
// depends only on those bodies' other constraints, so callers must add in a canonical order.
std::uint32_t link_constraint(State& state, std::uint32_t a, std::uint32_t b, simd::Kind kind,
                              std::uint32_t owner);
// The same with a colour that is known, and free on both bodies.
std::uint32_t link_constraint(State& state, std::uint32_t a, std::uint32_t b, simd::Kind kind,
                              std::uint32_t owner, Colour colour);

// Gives a linked constraint its row, beside its bodies'.
template <class Row>
void store_constraint(State& state, std::uint32_t constraint, Row row) {
  const auto [a, b] = state.graph.edges().ends(constraint);
  row.link = {static_cast<std::int32_t>(constraint), static_cast<std::int32_t>(a),
              static_cast<std::int32_t>(b)};
  const std::uint32_t member = state.is_dynamic(a) ? a : b;
  const Constraint& entry = state.constraints[constraint];
  state.storage.put(row, entry.kind, entry.home(),
                    state.is_dynamic(member) ? state.storage.group_of_body(member) : kResting);
}

// Hands a constraint to the direct solver, or back.
void set_direct(State& state, std::uint32_t constraint, bool is_direct);

// Wakes its bodies if they sleep.
void remove_constraint(State& state, std::uint32_t constraint);
// For one whose loss splits no island. It wakes nothing.
void remove_spare_constraint(State& state, std::uint32_t constraint);

// Clears what would warm-start a body's constraints.
void forget_forces(State& state, std::uint32_t body);

}  // namespace skerry::internal::dynamics
