#include "core/dynamics/sleep.h"

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>

#include "core/dynamics/bodies.h"
#include "core/dynamics/contacts.h"
#include "core/dynamics/joints.h"
#include "core/dynamics/optimizer.h"
#include "core/dynamics/pace.h"
#include "core/dynamics/state_hash.h"

namespace skerry::internal::dynamics {
namespace {

void restart_timer(State& state, std::uint32_t body) {
  // The rest of it is zero while the timer is, as for a robot that is always being driven.
  if (state.storage.read_body<float>(body, offsetof(simd::BodyRow, rest.timer)) != 0 ||
      state.graph.is_ready(body))
    state.storage.write_body(body, simd::BodyRest<simd::InRow>{}, offsetof(simd::BodyRow, rest));
  state.graph.set_ready(body, false);
}

void wake_island(State& state, std::uint32_t island) {
  state.graph.wake(island);
  move_island(state, island, open_group(state, pace_of(state, island)));
  state.graph.for_members(island, [&](std::uint32_t body) {
    restart_timer(state, body);
    note_moving(state, body);
    state.set_born_asleep(body, false);
    state.sleep_changed.push_back(body);
    renew_hash(state, body);
  });
}

// Constraints keep their colours and forces, so a woken stack carries on as it was.
void lay_to_rest(State& state, std::uint32_t island) {
  move_island(state, island, kResting);
  state.graph.for_members(island, [&](std::uint32_t body) {
    state.storage.write_body(body, Twist{}, offsetof(simd::BodyRow, velocity));
    state.storage.write_body(body, Twist{}, offsetof(simd::BodyRow, load));
    forget_rotor_speeds(state, body);
    state.sleep_changed.push_back(body);
    renew_hash(state, body);
  });
  state.moving_is_current = false;
}

// A contact that an edit made or parted has not been solved since, and must not wait for a waking
// to learn whether it touches. The gaps are those of the kernels.
void judge_touching(State& state, std::uint32_t constraint) {
  Constraint& entry = state.constraints.edit(constraint);
  if (!is_contact(entry.kind)) return;
  const Contact contact = read_contact(state, constraint);
  auto row = state.storage.read<simd::ContactRow>(constraint);
  const float gap = (entry.touching ? 2.0f : 1.0f) * row.tolerance;
  const bool touching =
      std::ranges::any_of(std::span(contact.points).first(contact.point_count),
                          [gap](const ContactPoint& point) { return point.separation < gap; });
  if (std::exchange(entry.touching, touching) == touching) return;
  row.touching = touching ? 1 : 0;
  state.storage.write(row);
  note_touch_change(state, entry.owner);
}

}  // namespace

void wake(State& state, std::uint32_t body) {
  const std::uint32_t island = state.graph.island_of(body);
  if (island == kNone) return;
  if (state.graph.is_awake(island)) return restart_timer(state, body);
  wake_island(state, island);
}

void wake_around(State& state, std::uint32_t body) {
  wake(state, body);
  for (const Adjacency::Link link : state.graph.edges().links(body)) {
    wake(state, link.other);
    // A joint with no dynamic body can still turn a gear.
    const Constraint& constraint = state.constraints[link.edge];
    if (!is_joint(constraint.kind)) continue;
    for (const Adjacency::Link coupling : state.couplings.links(constraint.owner)) {
      for (const std::uint32_t end : ends_of_joint(state, coupling.edge)) wake(state, end);
    }
  }
}

void force_sleep(State& state, std::uint32_t body) {
  if (!state.is_dynamic(body) || !state.is_moving(body)) return;
  const std::uint32_t island = state.graph.force_sleep(body);
  lay_to_rest(state, island);
  state.graph.for_members(island, [&](std::uint32_t member) {
    for (const Adjacency::Link link : state.graph.edges().links(member)) {
      judge_touching(state, link.edge);
    }
  });
}

void settle(State& state) {
  state.graph.find_sleepers([&](std::uint32_t body) { return state.steps_at(body); },
                            [&](std::uint32_t island) { lay_to_rest(state, island); });
}

void move_island(State& state, std::uint32_t island, std::uint32_t group) {
  Storage& storage = state.storage;
  state.graph.for_members(island, [&](std::uint32_t body) {
    storage.put_body(storage.take_body(body), group);
    for (const Adjacency::Link link : state.graph.edges().links(body)) {
      if (storage.group_of_constraint(link.edge) == group) continue;
      const Constraint& constraint = state.constraints[link.edge];
      storage.move(link.edge, constraint.kind, constraint.home(), group);
    }
  });
}

void note_moving(State& state, std::uint32_t body) {
  list_as_moving(state, body);
  state.activated.push_back(body);
}

void list_as_moving(State& state, std::uint32_t body) {
  if (!std::exchange(state.bodies.edit(body).listed, true)) state.newly_moving.push_back(body);
  state.moving_is_current = false;
}

}  // namespace skerry::internal::dynamics
