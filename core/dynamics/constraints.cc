#include "core/dynamics/constraints.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/dynamics/sleep.h"

namespace skerry::internal::dynamics {
namespace {

void toggle_colour(State& state, std::uint32_t body, Colour colour) {
  if (colour < kSharedColours && state.is_dynamic(body)) {
    state.bodies.edit(body).colours ^= 1U << colour;
  }
}

void count_contact(State& state, std::uint32_t body, simd::Kind kind, int change) {
  if (is_contact(kind) && state.is_dynamic(body)) state.contact_counts.edit(body) += change;
}

// Two islands that are about to merge must lie in one group. The one with the coarser pace moves,
// or else the smaller.
void gather(State& state, std::uint32_t a, std::uint32_t b) {
  const IslandGraph& graph = state.graph;
  if (!state.is_dynamic(a) || !state.is_dynamic(b)) return;
  if (state.storage.group_of_body(a) == state.storage.group_of_body(b)) return;
  const auto rank = [&](std::uint32_t body) {
    return std::pair(state.storage.group(state.storage.group_of_body(body)).pace,
                     graph.size_of(graph.island_of(body)));
  };
  if (rank(a) > rank(b)) std::swap(a, b);
  move_island(state, graph.island_of(a), state.storage.group_of_body(b));
}

// Frees all that a constraint has but its edge.
void release_constraint(State& state, std::uint32_t constraint) {
  Constraint& entry = state.constraints.edit(constraint);
  for (const std::uint32_t body : state.graph.edges().ends(constraint)) {
    toggle_colour(state, body, entry.colour);
    count_contact(state, body, entry.kind, -1);
  }
  state.storage.drop(constraint, entry.kind);
  entry.owner = kNone;
  state.constraints.release(constraint);
}

}  // namespace

// Colours are solved in rising order. Constraints with a body that cannot yield take theirs from
// the top, so that they have the last word and nothing is pushed through the ground.
Colour choose_colour(State& state, std::uint32_t a, std::uint32_t b) {
  const std::uint32_t free = ~(state.bodies[a].colours | state.bodies[b].colours);
  if (free == 0) return kSharedColours + state.next_creation_index(std::max(a, b));
  if (state.is_dynamic(a) && state.is_dynamic(b)) return std::countr_zero(free);
  return kSharedColours - 1 - std::countl_zero(free);
}

std::uint32_t link_constraint(State& state, std::uint32_t a, std::uint32_t b, simd::Kind kind,
                              std::uint32_t owner) {
  if (state.is_moving(a) != state.is_moving(b)) wake(state, state.is_moving(a) ? b : a);
  return link_constraint(state, a, b, kind, owner, choose_colour(state, a, b));
}

std::uint32_t link_constraint(State& state, std::uint32_t a, std::uint32_t b, simd::Kind kind,
                              std::uint32_t owner, Colour colour) {
  const std::uint32_t constraint = state.constraints.acquire();
  state.constraints.edit(constraint) = {.colour = colour, .owner = owner, .kind = kind};
  for (const std::uint32_t body : {a, b}) {
    toggle_colour(state, body, colour);
    count_contact(state, body, kind, 1);
  }
  gather(state, a, b);
  state.graph.link(constraint, a, b);
  return constraint;
}

void set_direct(State& state, std::uint32_t constraint, bool is_direct) {
  Constraint& entry = state.constraints.edit(constraint);
  if (std::exchange(entry.is_direct, is_direct) == is_direct) return;
  state.storage.move(constraint, entry.kind, entry.home(),
                     state.storage.group_of_constraint(constraint));
}

void remove_constraint(State& state, std::uint32_t constraint) {
  for (const std::uint32_t body : state.graph.edges().ends(constraint)) {
    if (!state.is_moving(body)) wake(state, body);
  }
  release_constraint(state, constraint);
  state.graph.unlink(constraint);
}

void remove_spare_constraint(State& state, std::uint32_t constraint) {
  release_constraint(state, constraint);
  state.graph.unlink_spare(constraint);
}

void forget_forces(State& state, std::uint32_t body) {
  Storage& storage = state.storage;
  for (const Adjacency::Link link : state.graph.edges().links(body)) {
    if (is_contact(state.constraints[link.edge].kind)) {
      auto row = storage.read<simd::ContactRow>(link.edge);
      row.friction_force = {};
      row.twist_torque = 0;
      row.surface.rolling_torque = {};
      row.debt = 0;
      for (simd::PointFields<simd::InRow>& point : row.points) point.force = 0;
      storage.write(row);
    } else if (is_joint(state.constraints[link.edge].kind)) {
      auto row = storage.read<simd::JointRow>(link.edge);
      row.force = {};
      storage.write(row);
    }
  }
}

}  // namespace skerry::internal::dynamics
