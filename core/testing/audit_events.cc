// The rules of events.

#include <algorithm>
#include <iterator>

#include "core/math/vector.h"
#include "core/testing/audit.h"

namespace skerry::internal::inline test_support {

void EventLedger::check(const Transition& change, const world::WorldState& state, Verdict& verdict,
                        Reach& reach) {
  if (!change.is_step()) {
    for (const BodyView& body : change.after.bodies) {
      const BodyView* old = change.before.find(body.id);
      if (old == nullptr && body.sleeps()) asleep_.insert(body.id);
      if (old != nullptr &&
          (old->def.position != body.def.position || old->def.rotation != body.def.rotation))
        teleported_.insert(body.id);
    }
    return;
  }
  const Events& events = change.events;
  check_bodies(change, verdict);
  check_contacts(change, verdict);
  check_sensors(change, state, verdict);
  if (!events.contact_ends.empty()) ++reach["contact ends"];
  if (!events.sensor_exits.empty()) ++reach["sensor exits"];
  if (!events.broken_joints.empty()) ++reach["broken joints"];
  moved_.clear();
  std::ranges::merge(events.moved, events.lost, std::back_inserter(moved_));
  teleported_.clear();
}

void EventLedger::check_bodies(const Transition& change, Verdict& verdict) {
  const Events& events = change.events;
  for (const BodyId body : events.woke) {
    verdict.require(asleep_.erase(body) == 1, "only what slept can wake", body.index);
  }
  for (const BodyId body : events.slept) {
    verdict.require(asleep_.insert(body).second, "only what was awake can sleep", body.index);
  }
  for (const BodyId body : events.moved) {
    verdict.require(change.before.find(body) != nullptr && change.after.find(body) != nullptr,
                    "what moved was there, and still is", body.index);
  }
  for (const BodyView& old : change.before.bodies) {
    if (!old.exists()) continue;
    const BodyId id = old.id;
    const BodyView* body = change.after.find(id);
    verdict.require((body == nullptr) == std::ranges::binary_search(events.lost, id),
                    "a step removes just the bodies that it reports lost", id.index);
    if (body == nullptr) continue;
    verdict.require(asleep_.contains(id) == body->sleeps(), "slept and woke tell who sleeps",
                    id.index);
    const bool displaced =
        old.def.position != body->def.position || old.def.rotation != body->def.rotation;
    if (displaced || old.is_moving() || teleported_.contains(id)) {
      verdict.require(change.moved(id), "whatever moved is reported", id.index);
    } else if (!change.edited) {
      verdict.require(!change.moved(id), "nothing else is reported as moved", id.index);
    }
  }
  for (const JointView& old : change.before.joints) {
    if (old.id == JointId{} || !events.lost.empty()) continue;
    const std::vector<JointView>& joints = change.after.joints;
    const bool gone = old.id.index >= joints.size() || joints[old.id.index].id != old.id;
    verdict.require(gone == std::ranges::binary_search(events.broken_joints, old.id),
                    "a step removes just the joints that it reports broken", old.id.index);
  }
}

// A step reports what it solved, and then finds the next step's manifolds. So a pair that loses its
// manifold there ends a step later.
void EventLedger::check_contacts(const Transition& change, Verdict& verdict) {
  const auto stirred = [&](BodyId a, BodyId b) {
    const auto lost = [&](BodyId body) {
      return std::ranges::binary_search(change.events.lost, body);
    };
    return change.edited || change.moved(a) || change.moved(b) || lost(a) || lost(b) ||
           std::ranges::binary_search(moved_, a) || std::ranges::binary_search(moved_, b);
  };
  for (const BodyPair pair : change.events.contact_ends) {
    verdict.require(touching_.erase(pair) == 1, "a contact ends only after it began", pair.a.index);
    verdict.require(stirred(pair.a, pair.b), "no contact ends among sleepers", pair.a.index);
  }
  for (const ContactBegin& begin : change.events.contact_begins) {
    verdict.require(touching_.insert({begin.a, begin.b}).second,
                    "a contact begins only once before it ends", begin.a.index);
    verdict.require(stirred(begin.a, begin.b), "no contact begins among sleepers", begin.a.index);
    verdict.require(std::abs(length(begin.normal) - 1) < 1e-3f && is_finite(begin.point) &&
                        begin.approach_speed >= 0,
                    "a contact begins with a point, a unit normal and a speed", begin.a.index);
  }
  const std::vector<BodyPair>& now = change.after.touching;
  verdict.require(std::ranges::includes(touching_, now), "what touches has been reported");
  for (const BodyPair pair : touching_) {
    verdict.require(std::ranges::binary_search(now, pair) || change.moved(pair.a) ||
                        change.moved(pair.b) || !change.events.lost.empty(),
                    "what has parted has been reported", pair.a.index);
  }
}

void EventLedger::check_sensors(const Transition& change, const world::WorldState& state,
                                Verdict& verdict) {
  for (const BodyPair pair : change.events.sensor_exits) {
    verdict.require(sensed_.erase(pair) == 1, "a body exits only after it entered", pair.a.index);
  }
  for (const BodyPair pair : change.events.sensor_enters) {
    verdict.require(sensed_.insert(pair).second, "a body enters only once before it exits",
                    pair.a.index);
  }
  // The validator has held these pairs to their geometry.
  const dynamics::Dynamics& dynamics = state.dynamics;
  std::set<BodyPair> held;
  for (std::uint32_t pair = 0; pair < dynamics.pair_extent(); ++pair) {
    if (!dynamics.is_live_pair(pair) || !state.broad_phase_pairs[pair].overlapping) continue;
    auto [a, b] = dynamics.ends_of_pair(pair);
    if (!state.colliders[a].sensor) std::swap(a, b);
    held.insert({dynamics.id_of(a), dynamics.id_of(b)});
  }
  // A bullet that crossed one in this step exits in the next.
  for (const BodyPair pair : state.exited) {
    verdict.require(sensed_.contains(pair), "only what has entered is due to exit", pair.a.index);
    verdict.require(held.insert(pair).second, "what a sensor holds is not due to exit",
                    pair.a.index);
  }
  verdict.require(held == sensed_, "enters and exits tell what sensors hold");
}

}  // namespace skerry::internal::inline test_support
