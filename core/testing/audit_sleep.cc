// The rules of islands, sleeping and waking.

#include <algorithm>
#include <map>

#include "core/base/tolerances.h"
#include "core/dynamics/island_graph.h"
#include "core/math/bounds.h"
#include "core/math/vector.h"
#include "core/testing/audit.h"

namespace skerry::internal::inline test_support {
namespace {

constexpr float kRounding = 1.0001f;

// A body's rule, as the documentation gives it. The default spin is at most the one here.
struct Rule {
  Rule(const Settings& settings, const BodyDef& def) {
    const SleepRule& world = settings.sleep_when;
    linear = def.sleep_when.linear.value_or(world.linear.value_or(0.05f * settings.length_unit));
    angular = def.sleep_when.angular.value_or(world.angular.value_or(0.5f));
    time = def.sleep_when.time.value_or(world.time.value_or(0.5f));
    never = !def.can_sleep || linear < 0 || angular < 0 || world.linear.value_or(0) < 0 ||
            world.angular.value_or(0) < 0;
  }

  float linear;
  float angular;
  float time;
  bool never;
};

bool is_ready(const WorldView& view, const BodyView& body) {
  const Rule rule(view.settings, body.def);
  return !rule.never && body.state.sleep_timer > 0 && body.state.sleep_timer >= rule.time;
}

bool is_named(const Call& call, BodyId body) {
  return std::ranges::find(call.bodies, body) != call.bodies.end();
}

bool same_pose(const BodyView& a, const BodyView& b) {
  return a.state.position == b.state.position && a.state.rotation == b.state.rotation;
}

// All that a neighbour could feel.
bool same_outside(const BodyView& a, const BodyView& b) {
  return same_pose(a, b) && a.def.shape == b.def.shape && a.def.type == b.def.type &&
         a.def.friction == b.def.friction && a.def.restitution == b.def.restitution &&
         a.def.filter == b.def.filter && a.def.sensor == b.def.sensor &&
         a.is_still() == b.is_still();
}

bool same_inside(const BodyView& a, const BodyView& b) {
  return a.state.mass == b.state.mass && a.def.gravity_scale == b.def.gravity_scale &&
         a.def.center_of_mass == b.def.center_of_mass && a.def.inertia == b.def.inertia &&
         a.def.lock == b.def.lock && a.def.can_sleep == b.def.can_sleep &&
         a.def.sleep_when == b.def.sleep_when;
}

Vec3 gravity_in(const WorldView& view) {
  return view.settings.gravity.value_or(Vec3{0, -9.81f * view.settings.length_unit, 0});
}

void note_merges_and_splits(const Transition& change, Reach& reach) {
  // Whether some component of one view has bodies from two of the other's.
  const auto spans_two = [](const WorldView& view, const WorldView& other) {
    return std::ranges::any_of(view.components, [&](const std::vector<std::uint32_t>& members) {
      std::uint32_t first = kNone;
      return std::ranges::any_of(members, [&](std::uint32_t index) {
        const BodyView* body = other.find(view.bodies[index].id);
        if (body == nullptr || !body->is_dynamic()) return false;
        if (first == kNone) first = body->component;
        return body->component != first;
      });
    });
  };
  if (spans_two(change.after, change.before)) ++reach["merges"];
  if (spans_two(change.before, change.after)) ++reach["splits"];
}

void check_timer(const Transition& change, const BodyView& body, Verdict& verdict) {
  const Rule rule(change.after.settings, body.def);
  const float timer = body.state.sleep_timer;
  const std::uint32_t index = body.id.index;
  const float earlier = change.before.bodies[index].state.sleep_timer;
  verdict.require(timer <= earlier + change.call.time_step, "a timer runs no faster than time",
                  index);
  const bool fast = rule.never || length(body.state.linear_velocity) > kRounding * rule.linear ||
                    length(body.state.angular_velocity) > kRounding * rule.angular;
  verdict.require(!fast || timer == 0, "a body that is too fast has a timer of zero", index);
}

void check_after_step(const Transition& change, const std::vector<std::uint32_t>& members,
                      Verdict& verdict, Reach& reach) {
  const WorldView& view = change.after;
  bool ready = true;
  bool simulated = false;
  std::size_t edges = 0;
  for (const std::uint32_t index : members) {
    const BodyView& body = view.bodies[index];
    const BodyView& old = change.before.bodies[index];
    ready &= is_ready(view, body);
    edges += body.neighbours.size();
    // A sleeper that is in `moved` was teleported, or else woken and simulated.
    simulated |= !old.sleeps() || !same_pose(old, body);
    if (!old.sleeps() || !same_pose(old, body)) check_timer(change, body, verdict);
    for (const std::uint32_t other : body.neighbours) {
      verdict.require(!body.sleeps() || !view.bodies[other].is_moving(),
                      "no sleeper touches a moving body after a step", index);
    }
  }
  const bool due =
      ready && (edges <= dynamics::kSearchBudget || change.step % dynamics::kSearchPeriod == 0);
  if (ready && !due && simulated) ++reach["searches put off"];
  if (!view.bodies[members[0]].sleeps()) {
    verdict.require(!due, "a component that is wholly ready sleeps on time", members[0]);
  } else if (simulated) {
    ++reach["sleeps"];
    verdict.require(due, "a component sleeps only when it is wholly ready", members[0]);
  }
}

void check_after_edit(const Transition& change, const std::vector<std::uint32_t>& members,
                      Verdict& verdict, Reach& reach) {
  bool forced = false;
  bool was_awake = false;
  for (const std::uint32_t index : members) {
    const BodyId id = change.after.bodies[index].id;
    const BodyView* old = change.before.find(id);
    forced |= change.call.forces_sleep && is_named(change.call, id);
    was_awake |= old != nullptr && !old->sleeps();
  }
  const bool asleep = change.after.bodies[members[0]].sleeps();
  if (forced && was_awake) ++reach["forced sleeps"];
  verdict.require(asleep || !forced, "forced sleep takes the whole component", members[0]);
  verdict.require(!asleep || !was_awake || forced, "an edit puts to sleep only what it is told to",
                  members[0]);
}

// For a body that slept through an edit.
bool was_disturbed(const Transition& change, const BodyView& old, const BodyView& body) {
  if (!same_outside(old, body) || !same_inside(old, body)) return true;
  if (body.def.gravity_scale != 0 && gravity_in(change.before) != gravity_in(change.after))
    return true;
  if (change.call.action == EditKind::kWake && is_named(change.call, body.id)) return true;
  const auto changed_neighbour = [&](std::uint32_t index) {
    const BodyView& was = change.before.bodies[index];
    const BodyView* now = change.after.find(was.id);
    return was.exists() && (now == nullptr || !same_outside(was, *now));
  };
  const auto changed_joint = [&](JointId id) {
    return std::ranges::find(body.joints, id) == body.joints.end() ||
           change.before.joints[id.index].tuning != change.after.joints[id.index].tuning;
  };
  return std::ranges::any_of(old.neighbours, changed_neighbour) ||
         std::ranges::any_of(old.joints, changed_joint);
}

Bounds reach_of(const WorldView& view, const BodyView& body) {
  return inflate(to_world({body.def.position, body.def.rotation}, body.def.shape.bounds()),
                 2 * kContactMargin * view.settings.length_unit);
}

// Whether a sleeper could have been the one through which its island was woken.
bool had_cause_to_wake(const Transition& change, const BodyView& old) {
  if (!change.is_step()) {
    const auto named = [&](std::uint32_t index) {
      return index != simd::kWorldBody && is_named(change.call, change.before.bodies[index].id);
    };
    // One that was added asleep may not have been collided yet, and then its nearness must do.
    const auto named_and_near = [&](const BodyView& other) {
      return other.exists() && named(other.id.index) &&
             overlaps(reach_of(change.before, old), reach_of(change.before, other));
    };
    return named(old.id.index) || std::ranges::any_of(old.neighbours, named) ||
           (old.is_newborn && std::ranges::any_of(change.before.bodies, named_and_near));
  }
  const BodyView* body = change.after.find(old.id);
  return body == nullptr || std::ranges::any_of(body->neighbours, [&](std::uint32_t index) {
           const BodyView& other = change.before.bodies[index];
           const bool outsider = !other.is_dynamic() || other.component != old.component;
           return outsider && change.after.bodies[index].is_moving();
         });
}

}  // namespace

void check_islands(const Transition& change, const Statistics& statistics, Verdict& verdict,
                   Reach& reach) {
  const WorldView& view = change.after;
  std::map<std::uint32_t, bool> sleeps_by_island;
  for (const std::vector<std::uint32_t>& members : view.components) {
    const BodyState& first = view.bodies[members[0]].state;
    for (const std::uint32_t index : members) {
      const BodyState& state = view.bodies[index].state;
      verdict.require(
          state.island != 0 && state.island == first.island && state.asleep == first.asleep,
          "a component is in one island, wholly awake or asleep", index);
    }
    const auto [entry, is_new] = sleeps_by_island.emplace(first.island, first.asleep);
    verdict.require(is_new || (!first.asleep && !entry->second),
                    "a sleeping island is exactly one component", members[0]);
  }
  verdict.require(
      statistics.islands == sleeps_by_island.size() &&
          statistics.awake_bodies == std::ranges::count_if(view.bodies, &BodyView::is_moving),
      "the statistics count the islands and the moving bodies");
  note_merges_and_splits(change, reach);
}

void check_sleeping(const Transition& change, Verdict& verdict, Reach& reach) {
  for (const std::vector<std::uint32_t>& members : change.after.components) {
    (change.is_step() ? check_after_step : check_after_edit)(change, members, verdict, reach);
  }
}

void check_waking(const Transition& change, Verdict& verdict, Reach& reach) {
  // Earlier edits take full effect at a step or a forced sleep, and settings can wake anything.
  const EditKind action = change.call.action;
  const bool absorbs_edits = (change.edited || action == EditKind::kRedefine) &&
                             (change.is_step() || change.call.forces_sleep);
  const bool may_wake_any = absorbs_edits || action == EditKind::kSetGravity ||
                            action == EditKind::kSetSettings || !change.events.lost.empty();
  for (const std::vector<std::uint32_t>& members : change.before.components) {
    if (!change.before.bodies[members[0]].sleeps()) continue;
    bool woke = false;
    bool cause = may_wake_any;
    for (const std::uint32_t index : members) {
      const BodyView& old = change.before.bodies[index];
      const BodyView* body = change.after.find(old.id);
      cause = cause || had_cause_to_wake(change, old);
      if (body == nullptr || !body->sleeps()) {
        woke = true;
      } else if (!change.is_step()) {
        verdict.require(change.call.forces_sleep || !was_disturbed(change, old, *body),
                        "an edit wakes what it disturbs", index);
      } else if (!change.edited) {
        verdict.require(same_pose(old, *body) && !change.moved(old.id) &&
                            old.state.sleep_timer == body->state.sleep_timer,
                        "a sleeper's bits do not change", index);
      }
    }
    if (woke) ++reach[change.is_step() ? "wakes in a step" : "wakes by an edit"];
    verdict.require(!woke || cause, "an island wakes only for a cause", members[0]);
  }
}

}  // namespace skerry::internal::inline test_support
