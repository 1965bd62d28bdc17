// Restores what events have said, so that the next step reports exactly what has changed since.

#include <algorithm>
#include <functional>
#include <iterator>
#include <string>

#include "core/base/check.h"
#include "core/dynamics/contacts.h"
#include "core/dynamics/persistence.h"

namespace skerry::internal::dynamics {
namespace {

// Users index their own arrays with the handles in events, even those of bodies that are gone.
bool was_used(const State& state, BodyId body) {
  return body.index != simd::kWorldBody && body.index < state.bodies.extent();
}

Result<void> check_events(const State& state, const StepEvents& events) {
  bool sound = true;
  for (const ContactBegin& begin : events.contact_begins) {
    sound &= was_used(state, begin.a) && was_used(state, begin.b);
  }
  for (const ContactHit& hit : events.contact_hits) {
    sound &= was_used(state, hit.a) && was_used(state, hit.b);
  }
  for (const auto* list : {&events.slept, &events.woke, &events.moved, &events.lost}) {
    for (const BodyId body : *list) sound &= was_used(state, body);
  }
  for (const JointId joint : events.broken_joints) sound &= joint.index < state.joints.extent();
  if (!sound) return invalid("caches.events", "name an index that was never used");
  return check_reports(state, "caches.events", events.contact_ends);
}

Result<void> check_unshared_colours(const State& state) {
  std::vector<Colour> colours;
  for (const Constraint& constraint : state.constraints.items) {
    if (constraint.colour >= kSharedColours) colours.push_back(constraint.colour);
  }
  std::ranges::sort(colours);
  const auto twice = std::ranges::adjacent_find(colours);
  if (twice == colours.end()) return {};
  return invalid("caches", "use colour " + std::to_string(*twice) + " twice");
}

// What was reported as touching, and has no pair to say when that ends, has ended.
Result<void> schedule_reports(const std::vector<BodyPair>& touching, State& state) {
  std::vector<BodyPair> held;
  for (std::uint32_t pair = 0; pair < state.pairs.extent(); ++pair) {
    if (!state.pairs[pair].alive) continue;
    if (state.pairs[pair].reported_touching) held.push_back(handles_of_pair(state, pair));
    note_touch_change(state, pair);
  }
  std::ranges::sort(held);
  if (!std::ranges::includes(touching, held)) {
    return invalid("touching", "lacks a pair that the caches say was reported");
  }
  std::ranges::set_difference(touching, held, std::back_inserter(state.parted));
  return {};
}

void set_touching(State& state, std::uint32_t pair, bool touching) {
  for (std::uint32_t contact = state.pairs[pair].first_contact; contact != kNone;
       contact = state.constraints[contact].sibling) {
    auto row = state.storage.read<simd::ContactRow>(contact);
    row.touching = touching ? 1 : 0;
    state.storage.write(row);
    state.constraints.edit(contact).touching = touching;
  }
}

}  // namespace

Result<void> check_reports(const State& state, std::string_view field,
                           std::span<const BodyPair> pairs) {
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const auto [a, b] = pairs[i];
    if (!was_used(state, a) || !was_used(state, b) || a == b) {
      return invalid(indexed(field, i), "does not name two bodies");
    }
    if (i > 0 && pairs[i] <= pairs[i - 1]) return invalid(indexed(field, i), "is out of order");
  }
  return {};
}

Result<void> load_reports(const SavedDynamics& saved, const CachedDynamics& cached, State& state) {
  SKERRY_TRY(check_unshared_colours(state));
  SKERRY_TRY(check_events(state, cached.events));
  SKERRY_TRY(check_reports(state, "touching", saved.touching));
  state.events = cached.events;
  return schedule_reports(saved.touching, state);
}

Result<void> reconcile_reports(const SavedDynamics& saved, State& state,
                               FunctionRef<bool(std::uint32_t pair)> can_touch) {
  SKERRY_TRY(check_reports(state, "touching", saved.touching));
  for (std::uint32_t pair = 0; pair < state.pairs.extent(); ++pair) {
    if (!state.pairs[pair].alive || !can_touch(pair)) continue;
    const bool reported = std::ranges::binary_search(saved.touching, handles_of_pair(state, pair));
    state.pairs.edit(pair).reported_touching = reported;
    set_touching(state, pair, reported);
  }
  return schedule_reports(saved.touching, state);
}

}  // namespace skerry::internal::dynamics
