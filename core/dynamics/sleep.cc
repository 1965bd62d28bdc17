#include "core/dynamics/sleep.h"

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>

#include "core/base/tolerances.h"
#include "core/dynamics/bodies.h"
#include "core/dynamics/contacts.h"
#include "core/dynamics/optimizer.h"

namespace skerry::internal {
namespace {

void restart_timer(Dynamics& dynamics, std::uint32_t body) {
  dynamics.storage.write_body(body, simd::BodyRest<simd::InRow>{}, offsetof(simd::BodyRow, rest));
  dynamics.graph.set_ready(body, false);
}

void wake_island(Dynamics& dynamics, std::uint32_t island) {
  dynamics.graph.wake(island);
  move_island(dynamics, island, open_group(dynamics));
  dynamics.graph.for_members(island, [&](std::uint32_t body) {
    restart_timer(dynamics, body);
    note_moving(dynamics, body);
    dynamics.set_born_asleep(body, false);
    dynamics.sleep_changed.push_back(body);
  });
}

// Constraints keep their colours and forces, so a woken stack carries on as it was.
void lay_to_rest(Dynamics& dynamics, std::uint32_t island) {
  move_island(dynamics, island, kResting);
  dynamics.graph.for_members(island, [&](std::uint32_t body) {
    dynamics.storage.write_body(body, Twist{}, offsetof(simd::BodyRow, velocity));
    dynamics.storage.write_body(body, Twist{}, offsetof(simd::BodyRow, load));
    dynamics.sleep_changed.push_back(body);
  });
  dynamics.moving_is_current = false;
}

// A contact that an edit made or parted has not been solved since, and must not wait for a waking
// to learn whether it touches. The gaps are those of the kernels.
void judge_touching(Dynamics& dynamics, std::uint32_t constraint) {
  Constraint& entry = dynamics.constraints[constraint];
  if (!is_contact(entry.kind)) return;
  const Contact contact = read_contact(dynamics, constraint);
  const float gap = (entry.touching ? 2 : 1) * kSlop * dynamics.settings.length_unit;
  const bool touching =
      std::ranges::any_of(std::span(contact.points).first(contact.point_count),
                          [gap](const ContactPoint& point) { return point.separation < gap; });
  if (std::exchange(entry.touching, touching) == touching) return;
  auto row = dynamics.storage.read<simd::ContactRow>(constraint);
  row.touching = touching ? 1 : 0;
  dynamics.storage.write(row);
  note_touch_change(dynamics, entry.owner);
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
  if (!dynamics.is_dynamic(body) || !dynamics.is_moving(body)) return;
  const std::uint32_t island = dynamics.graph.force_sleep(body);
  lay_to_rest(dynamics, island);
  dynamics.graph.for_members(island, [&](std::uint32_t member) {
    for (const Adjacency::Link link : dynamics.graph.edges().links(member)) {
      judge_touching(dynamics, link.edge);
    }
  });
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
