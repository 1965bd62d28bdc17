#include "core/dynamics/constraints.h"

#include <bit>
#include <utility>

#include "core/dynamics/sleep.h"

namespace skerry::internal {
namespace {

void toggle_colour(Dynamics& dynamics, std::uint32_t body, Colour colour) {
  if (colour < kSharedColours && dynamics.is_dynamic(body)) {
    dynamics.bodies[body].colours ^= 1U << colour;
  }
}

void count_contact(Dynamics& dynamics, std::uint32_t body, simd::Kind kind, int change) {
  if (is_contact(kind) && dynamics.is_dynamic(body)) dynamics.contact_counts[body] += change;
}

// Two islands that are about to merge must lie in one group. The smaller moves.
void gather(Dynamics& dynamics, std::uint32_t a, std::uint32_t b) {
  const IslandGraph& graph = dynamics.graph;
  if (!dynamics.is_dynamic(a) || !dynamics.is_dynamic(b)) return;
  if (dynamics.storage.group_of_body(a) == dynamics.storage.group_of_body(b)) return;
  if (graph.size_of(graph.island_of(a)) > graph.size_of(graph.island_of(b))) std::swap(a, b);
  move_island(dynamics, graph.island_of(a), dynamics.storage.group_of_body(b));
}

}  // namespace

// Colours are solved in rising order. Constraints with a body that cannot yield take theirs from
// the top, so that they have the last word and nothing is pushed through the ground.
Colour choose_colour(Dynamics& dynamics, std::uint32_t a, std::uint32_t b) {
  const std::uint32_t free = ~(dynamics.bodies[a].colours | dynamics.bodies[b].colours);
  if (free == 0) return kSharedColours + ++dynamics.last_creation_index;
  if (dynamics.is_dynamic(a) && dynamics.is_dynamic(b)) return std::countr_zero(free);
  return kSharedColours - 1 - std::countl_zero(free);
}

std::uint32_t link_constraint(Dynamics& dynamics, std::uint32_t a, std::uint32_t b, simd::Kind kind,
                              std::uint32_t owner) {
  if (dynamics.is_moving(a) != dynamics.is_moving(b)) wake(dynamics, dynamics.is_moving(a) ? b : a);
  return link_constraint(dynamics, a, b, kind, owner, choose_colour(dynamics, a, b));
}

std::uint32_t link_constraint(Dynamics& dynamics, std::uint32_t a, std::uint32_t b, simd::Kind kind,
                              std::uint32_t owner, Colour colour) {
  const std::uint32_t constraint = dynamics.constraints.acquire();
  dynamics.constraints[constraint] = {.colour = colour, .owner = owner, .kind = kind};
  for (const std::uint32_t body : {a, b}) {
    toggle_colour(dynamics, body, colour);
    count_contact(dynamics, body, kind, 1);
  }
  gather(dynamics, a, b);
  dynamics.graph.link(constraint, a, b);
  return constraint;
}

void remove_constraint(Dynamics& dynamics, std::uint32_t constraint) {
  Constraint& entry = dynamics.constraints[constraint];
  for (const std::uint32_t body : dynamics.graph.edges().ends(constraint)) {
    if (!dynamics.is_moving(body)) wake(dynamics, body);
    toggle_colour(dynamics, body, entry.colour);
    count_contact(dynamics, body, entry.kind, -1);
  }
  dynamics.graph.unlink(constraint);
  dynamics.storage.drop(constraint, entry.kind);
  entry.owner = kNone;
  dynamics.constraints.release(constraint);
}

void forget_forces(Dynamics& dynamics, std::uint32_t body) {
  Storage& storage = dynamics.storage;
  for (const Adjacency::Link link : dynamics.graph.edges().links(body)) {
    if (is_contact(dynamics.constraints[link.edge].kind)) {
      auto row = storage.read<simd::ContactRow>(link.edge);
      row.friction_force = {};
      row.twist_torque = 0;
      for (simd::PointFields<simd::InRow>& point : row.points) point.force = 0;
      storage.write(row);
    } else {
      auto row = storage.read<simd::JointRow>(link.edge);
      row.forces = {};
      storage.write(row);
    }
  }
}

}  // namespace skerry::internal
