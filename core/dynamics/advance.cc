#include "core/dynamics/advance.h"

#include <algorithm>
#include <utility>

#include "core/base/hash.h"
#include "core/dynamics/bodies.h"
#include "core/dynamics/contacts.h"
#include "core/dynamics/heavy_loads.h"
#include "core/dynamics/joint_breaks.h"
#include "core/dynamics/joint_readings.h"
#include "core/dynamics/mechanisms.h"
#include "core/dynamics/optimizer.h"
#include "core/dynamics/pace.h"
#include "core/dynamics/report.h"
#include "core/dynamics/sleep.h"
#include "core/dynamics/step_constants.h"

namespace skerry::internal::dynamics {
namespace {

// However slowly a kinematic body moves, nothing that it touches or holds may sleep.
void wake_around_kinematics(State& state) {
  for (std::uint32_t i = 0; i < state.storage.group(kKinematicGroup).bodies.size(); ++i) {
    wake_around(state, state.storage.group(kKinematicGroup).bodies.read<std::uint32_t>(i));
  }
}

void count_kinematic_turns(State& state) {
  const simd::LaneTable& kinematics = state.storage.group(kKinematicGroup).bodies;
  for (std::uint32_t i = 0; i < kinematics.size(); ++i) {
    const auto body = kinematics.read<std::uint32_t>(i);
    if (state.bodies[body].joint_count == 0) continue;
    for (const Adjacency::Link link : state.graph.edges().links(body)) {
      const Constraint& constraint = state.constraints[link.edge];
      if (is_joint(constraint.kind) && !state.is_dynamic(link.other))
        count_turns(state, constraint.owner);
    }
  }
}

void clear(simd::Reports& reports) {
  for (std::vector<std::uint32_t>* list :
       {&reports.readiness_changed, &reports.lost, &reports.stale, &reports.touch_changed,
        &reports.hit, &reports.overloaded, &reports.driving, &reports.broken}) {
    list->clear();
  }
}

void report_breaks(State& state, std::vector<std::uint32_t>& overloaded) {
  std::vector<JointId>& broken = state.events.broken_joints;
  broken.clear();
  spare_joints_behind_fuses(state, overloaded);
  for (const std::uint32_t constraint : overloaded) {
    const std::uint32_t joint = state.constraints[constraint].owner;
    broken.push_back({joint, state.joints[joint].generation});
    for (const Adjacency::Link coupling : state.couplings.links(joint))
      broken.push_back({coupling.edge, state.joints[coupling.edge].generation});
  }
  std::ranges::sort(broken);
  broken.erase(std::ranges::unique(broken).begin(), broken.end());
}

void take_reports(State& state, const std::vector<Workspace>& workspaces) {
  StepEvents& events = state.events;
  events.lost.clear();
  for (const Workspace& workspace : workspaces) {
    const simd::Reports& reports = workspace.reports;
    for (const std::uint32_t body : reports.readiness_changed) {
      state.graph.set_ready(body, !state.graph.is_ready(body));
    }
    for (const std::uint32_t body : reports.lost) events.lost.push_back(state.id_of(body));
    for (const std::uint32_t constraint : reports.touch_changed) {
      Constraint& contact = state.constraints.edit(constraint);
      contact.touching = !contact.touching;
      note_touch_change(state, contact.owner);
    }
  }
  std::ranges::sort(events.lost);
  if (!events.lost.empty()) {
    std::erase_if(events.moved,
                  [&](BodyId body) { return std::ranges::binary_search(events.lost, body); });
  }
  // These override all changes of readiness. Where nothing may sleep, no timer has started.
  if (!can_anything_sleep(state.settings)) return;
  for (const Workspace& workspace : workspaces) {
    for (const std::uint32_t constraint : workspace.reports.driving) {
      for (const std::uint32_t body : state.graph.edges().ends(constraint)) wake(state, body);
    }
  }
}

}  // namespace

void advance(State& state, const simd::Kernels& kernels, float time_step, Scheduler& scheduler,
             std::vector<Workspace>& workspaces) {
  ++state.steps;
  wake_around_kinematics(state);
  report_moved(state);
  for (Workspace& workspace : workspaces) clear(workspace.reports);
  Workspace& first = workspaces[0];
  renew_mechanisms(state, first.search, first.planner.order);
  release_plain_components(state);
  solve_groups(state, kernels, time_step, scheduler, workspaces);
  take_reports(state, workspaces);
  report_contacts(state);
  for (std::size_t i = 1; i < workspaces.size(); ++i) {
    for (const auto list : {&simd::Reports::stale, &simd::Reports::hit, &simd::Reports::overloaded,
                            &simd::Reports::broken}) {
      const std::vector<std::uint32_t>& more = workspaces[i].reports.*list;
      (first.reports.*list).insert((first.reports.*list).end(), more.begin(), more.end());
    }
  }
  report_breaks(state, first.reports.broken);
  report_hits(state, first.reports.hit);
  review_loads(state, first.reports.overloaded, first.search);
  count_kinematic_turns(state);
}

void conclude(State& state) {
  wake_around_kinematics(state);
  settle(state);
  optimize(state);
  report_sleep(state);
}

Events events_of(const State& state) {
  const StepEvents& events = state.events;
  return {.contact_begins = events.contact_begins,
          .contact_ends = events.contact_ends,
          .slept = events.slept,
          .woke = events.woke,
          .moved = events.moved,
          .lost = events.lost,
          .broken_joints = events.broken_joints,
          .contact_hits = events.contact_hits};
}

Statistics statistics_of(const State& state) {
  Statistics statistics;
  const Storage& storage = state.storage;
  statistics.bodies = body_count(state);
  statistics.awake_bodies = storage.group(kKinematicGroup).bodies.size();
  for (const std::uint32_t index : storage.groups()) {
    statistics.awake_bodies += storage.group(index).bodies.size();
  }
  statistics.joints = state.joints.count();
  statistics.contacts = state.constraints.count() - statistics.joints - state.wheel_count;
  statistics.islands = state.graph.island_count();
  return statistics;
}

}  // namespace skerry::internal::dynamics
