#include "core/world/member_copy.h"

#include <utility>

#include "core/world/pairs.h"
#include "core/world/world_edits.h"

namespace skerry::internal::world {
namespace {

using dynamics::MemberRange;
using dynamics::Rebase;

// Calls visit(list, ...) with each list that names bodies, of all the states at once.
template <class Visit, class... States>
void for_each_list(const Visit& visit, States&... states) {
  visit(states.edited_statics...);
  visit(states.outdated_vehicles...);
  visit(states.entered...);
  visit(states.exited...);
  visit(states.sensor_enters...);
  visit(states.sensor_exits...);
}

void clear_member(WorldState& state, std::uint32_t member) {
  const MemberRange range = state.dynamics.range_of(member);
  for (std::uint32_t body = range.first_body(); body < range.end_body(); ++body) {
    if (state.dynamics.is_live(body)) destroy_body(state, body);
  }
  state.dynamics.forget_member(member);
  for_each_list([&](auto& list) { erase_entries(list, range); }, state);
}

class WorldCopier {
 public:
  WorldCopier(const WorldState& from, WorldState& to, const Rebase& rebase)
      : from_(from), to_(to), rebase_(rebase) {}

  void copy_shape(std::uint32_t source) const {
    const std::uint32_t body = rebase_(source);
    reach(to_.colliders, body) = {};
    reach(to_.proxies, body) = {};
    reach(to_.queued_rounds, body) = 0;
    Start& start = reach(to_.starts, body);
    if (!from_.dynamics.is_live(source)) return;
    to_.colliders.edit(body) = from_.colliders[source];
    to_.proxies.edit(body) = from_.proxies[source];
    const std::uint32_t ahead = step_number(to_) - step_number(from_);
    const Start& original = from_.starts[source];
    start = {original.pose, original.moved_in + ahead, original.placed_before + ahead};
    if (is_solid_kinematic(to_, body)) list_solid_kinematic(to_, body);
  }

  // Each pair and each rule is copied with the body that has the lower index.
  void copy_links(std::uint32_t source) const {
    for (const Adjacency::Link link : from_.dynamics.pairs_of(source)) {
      if (source < link.other) copy_pair(link.edge);
    }
    from_.rules.visit_partners(source, [&](std::uint32_t other) {
      if (source < other)
        to_.rules.set(rebase_(source), rebase_(other), from_.rules.find(source, other));
    });
    if (const Character* original = from_.characters.find(source)) copy_character(*original);
    if (const Vehicle* original = from_.vehicles.find(source)) copy_vehicle(*original);
  }

 private:
  void copy_pair(std::uint32_t source) const {
    const std::uint32_t pair = to_.dynamics.transplant_pair(from_.dynamics, source, rebase_);
    const auto [a, b] = to_.dynamics.ends_of_pair(pair);
    const BroadPhasePair& original = from_.broad_phase_pairs[source];
    BroadPhasePair& candidate = reach(to_.broad_phase_pairs, pair);
    // The last pair under this index may still be in the queue, and must not bring this one there.
    if (candidate.queued) std::erase(to_.queue, pair);
    candidate = original;
    candidate.separation = kNone;
    if (candidate.queued) to_.queue.push_back(pair);
    if (candidate.sensing) to_.sensing_pairs.insert(sensing_key(a, b), pair);
    if (original.separation == kNone) return;
    SeparationCache separation = rebase_(from_.separations[original.separation]);
    separation.pair = pair;
    add_separation(to_, separation);
  }

  void copy_character(Character character) const {
    character.body = rebase_(character.body);
    character.report.ground = rebase_(character.report.ground);
    to_.characters.add(character);
  }

  void copy_vehicle(Vehicle vehicle) const {
    vehicle.body = rebase_(vehicle.body);
    for (Wheel& wheel : vehicle.wheels) {
      if (wheel.constraint == kNone) continue;
      wheel.constraint = to_.dynamics.transplant_wheel(from_.dynamics, wheel.constraint, rebase_);
    }
    to_.vehicles.add(std::move(vehicle));
  }

  const WorldState& from_;
  WorldState& to_;
  Rebase rebase_;
};

}  // namespace

void transplant_world(const WorldState& from, std::uint32_t source, WorldState& to,
                      std::uint32_t target) {
  if (!to.member_spaces.empty()) clear_member(to, target);
  const Rebase rebase = to.dynamics.transplant_bodies_and_joints(from.dynamics, source, target);
  to.spaces()[target].broad_phase = from.spaces()[source].broad_phase.rebased(rebase.to.body_base);
  const WorldCopier copier(from, to, rebase);
  const MemberRange& range = rebase.from;
  for (std::uint32_t body = range.first_body(); body < range.end_body(); ++body) {
    copier.copy_shape(body);
  }
  for (std::uint32_t body = range.first_body(); body < range.end_body(); ++body) {
    copier.copy_links(body);
  }
  to.wheel_reach = max(from.wheel_reach, to.wheel_reach);
  for_each_list([&](const auto& theirs, auto& ours) { rebase.append(theirs, ours); }, from, to);
}

}  // namespace skerry::internal::world
