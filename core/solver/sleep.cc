#include "core/solver/sleep.h"

#include <cstddef>
#include <utility>

#include "core/solver/bodies.h"
#include "core/solver/optimizer.h"

namespace skerry::internal {
namespace {

void restart_timer(Dynamics& dynamics, std::uint32_t body) {
  dynamics.storage.write_body(body, BodyRest<InRow>{}, offsetof(BodyRow, rest));
  dynamics.graph.set_ready(body, false);
}

void wake_island(Dynamics& dynamics, std::uint32_t island) {
  dynamics.graph.wake(island);
  move_island(dynamics, island, open_group(dynamics));
  dynamics.graph.for_members(island, [&](std::uint32_t body) {
    restart_timer(dynamics, body);
    note_moving(dynamics, body);
    dynamics.bodies[body].born_asleep = false;
    dynamics.sleep_changed.push_back(body);
  });
}

// Constraints keep their colours and forces, so a woken stack carries on as it was.
void lay_to_rest(Dynamics& dynamics, std::uint32_t island) {
  move_island(dynamics, island, kResting);
  dynamics.graph.for_members(island, [&](std::uint32_t body) {
    dynamics.storage.write_body(body, Twist{}, offsetof(BodyRow, velocity));
    dynamics.storage.write_body(body, Twist{}, offsetof(BodyRow, load));
    dynamics.sleep_changed.push_back(body);
  });
  dynamics.moving_is_current = false;
}

}  // namespace

void wake(Dynamics& dynamics, std::uint32_t body) {
  const std::uint32_t island = dynamics.graph.island_of(body);
  if (island == kNone) return;
  if (dynamics.graph.is_awake(island)) return restart_timer(dynamics, body);
  wake_island(dynamics, island);
}

void wake_around(Dynamics& dynamics, std::uint32_t body) {
  wake(dynamics, body);
  for (const Adjacency::Link link : dynamics.graph.edges().links(body)) wake(dynamics, link.other);
}

void force_sleep(Dynamics& dynamics, std::uint32_t body) {
  if (dynamics.is_dynamic(body) && dynamics.is_moving(body)) {
    lay_to_rest(dynamics, dynamics.graph.force_sleep(body));
  }
}

void settle(Dynamics& dynamics) {
  dynamics.graph.find_sleepers(dynamics.steps,
                               [&](std::uint32_t island) { lay_to_rest(dynamics, island); });
}

void move_island(Dynamics& dynamics, std::uint32_t island, std::uint32_t group) {
  Storage& storage = dynamics.storage;
  dynamics.graph.for_members(island, [&](std::uint32_t body) {
    storage.put_body(storage.take_body(body), group);
    for (const Adjacency::Link link : dynamics.graph.edges().links(body)) {
      if (storage.group_of_constraint(link.edge) == group) continue;
      const Constraint& constraint = dynamics.constraints[link.edge];
      storage.move(link.edge, constraint.kind, constraint.colour, group);
    }
  });
}

void note_moving(Dynamics& dynamics, std::uint32_t body) {
  list_as_moving(dynamics, body);
  dynamics.activated.push_back(body);
}

void list_as_moving(Dynamics& dynamics, std::uint32_t body) {
  if (!std::exchange(dynamics.bodies[body].listed, true)) dynamics.newly_moving.push_back(body);
  dynamics.moving_is_current = false;
}

}  // namespace skerry::internal
