#include "core/dynamics/advance.h"

#include <algorithm>
#include <utility>

#include "core/base/hash.h"
#include "core/dynamics/bodies.h"
#include "core/dynamics/joints.h"
#include "core/dynamics/optimizer.h"
#include "core/dynamics/report.h"
#include "core/dynamics/sleep.h"
#include "core/dynamics/step_constants.h"

namespace skerry::internal {
namespace {

// However slowly a kinematic body moves, nothing that it touches or holds may sleep.
void wake_around_kinematics(Dynamics& dynamics) {
  for (std::uint32_t i = 0; i < dynamics.storage.group(kKinematicGroup).bodies.size(); ++i) {
    wake_around(dynamics, dynamics.storage.group(kKinematicGroup).bodies.read<std::uint32_t>(i));
  }
}

void clear(simd::Reports& reports) {
  for (std::vector<std::uint32_t>* list :
       {&reports.readiness_changed, &reports.lost, &reports.stale, &reports.touch_changed,
        &reports.driving, &reports.broken}) {
    list->clear();
  }
}

void take_reports(Dynamics& dynamics, const std::vector<Workspace>& workspaces) {
  StepEvents& events = dynamics.events;
  events.lost.clear();
  events.broken_joints.clear();
  for (const Workspace& workspace : workspaces) {
    const simd::Reports& reports = workspace.reports;
    for (const std::uint32_t body : reports.readiness_changed) {
      dynamics.graph.set_ready(body, !dynamics.graph.is_ready(body));
    }
    for (const std::uint32_t body : reports.lost) events.lost.push_back(dynamics.id_of(body));
    for (const std::uint32_t constraint : reports.touch_changed) {
      Constraint& contact = dynamics.constraints[constraint];
      contact.touching = !contact.touching;
      note_touch_change(dynamics, contact.owner);
    }
    for (const std::uint32_t constraint : reports.broken) {
      const std::uint32_t joint = dynamics.constraints[constraint].owner;
      events.broken_joints.push_back({joint, dynamics.joints[joint].generation});
    }
  }
  std::ranges::sort(events.lost);
  if (!events.lost.empty()) {
    std::erase_if(events.moved,
                  [&](BodyId body) { return std::ranges::binary_search(events.lost, body); });
  }
  std::ranges::sort(events.broken_joints);
  // After all changes of readiness, which these override.
  for (const Workspace& workspace : workspaces) {
    for (const std::uint32_t constraint : workspace.reports.driving) {
      for (const std::uint32_t body : dynamics.graph.edges().ends(constraint)) wake(dynamics, body);
    }
  }
}

}  // namespace

void SolverScratch::bind(Executor* executor) {
  scheduler.bind(executor);
  if (workspaces.size() >= scheduler.size()) return;
  workspaces.resize(scheduler.size());
  changes.resize(scheduler.size());
}

void advance(Dynamics& dynamics, const simd::Kernels& kernels, float time_step,
             SolverScratch& scratch) {
  ++dynamics.steps;
  wake_around_kinematics(dynamics);
  report_moved(dynamics);
  for (Workspace& workspace : scratch.workspaces) clear(workspace.reports);
  solve_groups(dynamics, kernels, step_constants(dynamics.settings, time_step), scratch.scheduler,
               scratch.workspaces);
  take_reports(dynamics, scratch.workspaces);
  report_contacts(dynamics);
}

void conclude(Dynamics& dynamics) {
  wake_around_kinematics(dynamics);
  settle(dynamics);
  optimize(dynamics);
  report_sleep(dynamics);
}

Events events_of(const Dynamics& dynamics) {
  const StepEvents& events = dynamics.events;
  return {.contact_begins = events.contact_begins,
          .contact_ends = events.contact_ends,
          .slept = events.slept,
          .woke = events.woke,
          .moved = events.moved,
          .lost = events.lost,
          .broken_joints = events.broken_joints};
}

Statistics statistics_of(const Dynamics& dynamics) {
  Statistics statistics;
  const Storage& storage = dynamics.storage;
  statistics.bodies = body_count(dynamics);
  statistics.awake_bodies = storage.group(kKinematicGroup).bodies.size();
  for (const std::uint32_t index : storage.groups()) {
    statistics.awake_bodies += storage.group(index).bodies.size();
  }
  statistics.joints = dynamics.joints.count();
  statistics.contacts = dynamics.constraints.count() - statistics.joints;
  statistics.islands = dynamics.graph.island_count();
  return statistics;
}

std::uint64_t state_hash(const Dynamics& dynamics) {
  std::uint64_t hash = 0;
  for (std::uint32_t body = 0; body < dynamics.bodies.extent(); ++body) {
    if (dynamics.bodies[body].creation_index == 0) continue;
    const BodyState state = state_of(dynamics, body);
    hash = mix_words(hash, dynamics.id_of(body));
    hash = mix_words(hash, Pose{state.center_of_mass, state.rotation});
    hash = mix_words(hash, Twist{state.linear_velocity, state.angular_velocity});
    hash = mix_words(hash, state.sleep_timer);
    hash = mix(hash, state.asleep ? 1 : 0);
  }
  return hash;
}

}  // namespace skerry::internal
