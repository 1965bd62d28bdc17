// Restores what events have said, so that the next step reports exactly what has changed since.

#include <algorithm>
#include <functional>
#include <iterator>
#include <string>

#include "core/dynamics/contacts.h"
#include "core/snapshot/load_dynamics.h"

namespace skerry::internal {
namespace {

// Users index their own arrays with the handles in events, even those of bodies that are gone.
bool was_used(const Dynamics& dynamics, BodyId body) {
  return body.index != simd::kWorldBody && body.index < dynamics.bodies.extent();
}

Result<void> check_events(const Dynamics& dynamics, const StepEvents& events) {
  bool sound = true;
  for (const ContactBegin& begin : events.contact_begins) {
    sound &= was_used(dynamics, begin.a) && was_used(dynamics, begin.b);
  }
  for (const auto* list : {&events.slept, &events.woke, &events.moved, &events.lost}) {
    for (const BodyId body : *list) sound &= was_used(dynamics, body);
  }
  for (const JointId joint : events.broken_joints) sound &= joint.index < dynamics.joints.extent();
  if (!sound) return invalid("caches.events", "name an index that was never used");
  return check_reports(dynamics, "caches.events", events.contact_ends);
}

Result<void> check_unshared_colours(const Dynamics& dynamics) {
  std::vector<Colour> colours;
  for (const Constraint& constraint : dynamics.constraints.items) {
    if (constraint.colour >= kSharedColours) colours.push_back(constraint.colour);
  }
  std::ranges::sort(colours);
  const auto twice = std::ranges::adjacent_find(colours);
  if (twice == colours.end()) return {};
  return invalid("caches", "use colour " + std::to_string(*twice) + " twice");
}

// What was reported as touching, and has no pair to say when that ends, has ended.
Result<void> schedule_reports(const std::vector<BodyPair>& touching, Dynamics& dynamics) {
  std::vector<BodyPair> held;
  for (std::uint32_t pair = 0; pair < dynamics.pairs.extent(); ++pair) {
    if (!dynamics.pairs[pair].alive) continue;
    if (dynamics.pairs[pair].reported_touching) held.push_back(handles_of_pair(dynamics, pair));
    note_touch_change(dynamics, pair);
  }
  std::ranges::sort(held);
  if (!std::ranges::includes(touching, held)) {
    return invalid("touching", "lacks a pair that the caches say was reported");
  }
  std::ranges::set_difference(touching, held, std::back_inserter(dynamics.parted));
  return {};
}

void set_touching(Dynamics& dynamics, std::uint32_t pair, bool touching) {
  for (std::uint32_t contact = dynamics.pairs[pair].first_contact; contact != kNone;
       contact = dynamics.constraints[contact].sibling) {
    auto row = dynamics.storage.read<simd::ContactRow>(contact);
    row.touching = touching ? 1 : 0;
    dynamics.storage.write(row);
    dynamics.constraints[contact].touching = touching;
  }
}

}  // namespace

Result<void> check_reports(const Dynamics& dynamics, std::string_view field,
                           std::span<const BodyPair> pairs) {
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const auto [a, b] = pairs[i];
    if (!was_used(dynamics, a) || !was_used(dynamics, b) || a == b) {
      return invalid(indexed(field, i), "does not name two bodies");
    }
    if (i > 0 && pairs[i] <= pairs[i - 1]) return invalid(indexed(field, i), "is out of order");
  }
  return {};
}

Result<void> load_reports(const SavedDynamics& saved, const CachedDynamics& cached,
                          Dynamics& dynamics) {
  SKERRY_TRY(check_unshared_colours(dynamics));
  SKERRY_TRY(check_events(dynamics, cached.events));
  SKERRY_TRY(check_reports(dynamics, "touching", saved.touching));
  dynamics.events = cached.events;
  return schedule_reports(saved.touching, dynamics);
}

Result<void> reconcile_reports(const SavedDynamics& saved, Dynamics& dynamics,
                               FunctionRef<bool(std::uint32_t pair)> can_touch) {
  SKERRY_TRY(check_reports(dynamics, "touching", saved.touching));
  for (std::uint32_t pair = 0; pair < dynamics.pairs.extent(); ++pair) {
    if (!dynamics.pairs[pair].alive || !can_touch(pair)) continue;
    const bool reported =
        std::ranges::binary_search(saved.touching, handles_of_pair(dynamics, pair));
    dynamics.pairs[pair].reported_touching = reported;
    set_touching(dynamics, pair, reported);
  }
  return schedule_reports(saved.touching, dynamics);
}

}  // namespace skerry::internal
