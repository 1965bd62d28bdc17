// Solver's calls that concern the whole of it, its pairs and its joints.

#include <skerry/solver.h>

#include <algorithm>

#include "core/api/backend.h"
#include "core/backend/backend_edits.h"
#include "core/base/check.h"
#include "core/base/float_mode.h"
#include "core/base/stopwatch.h"
#include "core/dynamics/bodies.h"
#include "core/dynamics/joint_checks.h"
#include "core/dynamics/joints.h"
#include "core/dynamics/step_constants.h"

namespace skerry {

using namespace internal;

namespace {

void remove_lost_and_broken(BackendState& state) {
  const StepEvents& events = state.dynamics.events;
  for (const JointId joint : events.broken_joints) remove_joint(state.dynamics, joint.index);
  for (const BodyId body : events.lost) destroy_body(state, body.index);
}

void list_stale(BackendState& state, const std::vector<Workspace>& workspaces) {
  state.stale.clear();
  for (const Workspace& workspace : workspaces) {
    for (const std::uint32_t contact : workspace.reports.stale) {
      if (state.dynamics.constraints[contact].owner != kNone)
        state.stale.push_back(state.keys[contact]);
    }
  }
  std::ranges::sort(state.stale);
}

}  // namespace

Solver::Solver() : backend_(std::make_unique<Backend>()) {}
Solver::Solver(Solver&& other) noexcept = default;
Solver& Solver::operator=(Solver&& other) noexcept = default;
Solver::~Solver() = default;

Settings Solver::settings() const { return backend_->state.dynamics.settings; }

Result<void> Solver::set_settings(const Settings& settings) {
  const FloatMode float_mode;
  return change_settings(backend_->state.dynamics, settings);
}

Result<void> Solver::set_gravity(Vec3 gravity) {
  Settings changed = settings();
  changed.gravity = gravity;
  return set_settings(changed);
}

Result<void> Solver::step(float time_step, Executor* executor) {
  const FloatMode float_mode;
  auto& [state, scratch, times, kernels] = *backend_;
  SKERRY_TRY(check_time_step(time_step));
  SKERRY_TRY(*kernels);
  scratch.solver.bind(executor);
  auto& [solver, islands] = times;
  Stopwatch watch(times);
  advance(state.dynamics, kernels->value(), time_step, scratch.solver);
  remove_lost_and_broken(state);
  list_stale(state, scratch.solver.workspaces);
  watch.lap(solver);
  conclude(state.dynamics);
  state.dynamics.activated.clear();
  watch.lap(islands);
  return {};
}

Events Solver::events() const { return events_of(backend_->state.dynamics); }

Statistics Solver::statistics() const { return statistics_of(backend_->state.dynamics); }

std::span<const PhaseTime> Solver::phase_times() const { return backend_->times; }

Result<void> Solver::set_pairs(std::span<const PairDef> pairs, Executor* executor) {
  const FloatMode float_mode;
  backend_->scratch.solver.bind(executor);
  return internal::set_pairs(backend_->state, pairs, backend_->scratch);
}

void Solver::remove_pairs(std::span<const std::uint64_t> keys) {
  const FloatMode float_mode;
  backend_->scratch.solver.bind(nullptr);
  internal::remove_pairs(backend_->state, keys, backend_->scratch);
}

std::span<const std::uint64_t> Solver::stale_pairs() const { return backend_->state.stale; }

Result<void> Solver::pair_contacts(std::span<const std::uint64_t> keys,
                                   std::span<Contact> contacts) const {
  const FloatMode float_mode;
  const BackendState& state = backend_->state;
  SKERRY_TRY(check_same_size("contacts", contacts.size(), "keys", keys.size()));
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const std::uint32_t constraint = state.constraints.find(keys[i]);
    contacts[i] = constraint == kNone ? Contact{} : read_contact(state.dynamics, constraint);
  }
  return {};
}

Result<JointId> Solver::add_joint(const JointDef& def) {
  const FloatMode float_mode;
  BackendState& state = backend_->state;
  SKERRY_TRY(check_new_joint(state.dynamics, def));
  const std::uint32_t joint = internal::add_joint(state.dynamics, def);
  mute_joined(state, joint);
  return JointId{joint, state.dynamics.joints[joint].generation};
}

Result<void> Solver::remove_joint(JointId joint) {
  const FloatMode float_mode;
  SKERRY_TRY(check_joint(backend_->state.dynamics, joint));
  internal::remove_joint(backend_->state.dynamics, joint.index);
  return {};
}

std::vector<JointId> Solver::joints() const {
  return handles_oldest_first<JointId>(backend_->state.dynamics.joints);
}

Result<JointState> Solver::joint(JointId joint) const {
  const FloatMode float_mode;
  SKERRY_TRY(check_joint(backend_->state.dynamics, joint));
  return joint_state(backend_->state.dynamics, joint.index);
}

Result<void> Solver::tune_joint(JointId joint, const JointTuning& tuning) {
  const FloatMode float_mode;
  BackendState& state = backend_->state;
  SKERRY_TRY(check_joint(state.dynamics, joint));
  SKERRY_TRY(check_tuning(state.dynamics.joints[joint.index].type, tuning));
  internal::tune_joint(state.dynamics, joint.index, tuning);
  mute_joined(state, joint.index);
  return {};
}

Snapshot Solver::snapshot() const {
  Snapshot taken;
  snapshot(taken);
  return taken;
}

void Solver::snapshot(Snapshot& into) const {
  SnapshotAccess::to_fill<BackendState>(into) = backend_->state;
}

Result<void> Solver::restore(const Snapshot& snapshot) {
  const auto* state = SnapshotAccess::find<BackendState>(snapshot);
  if (state == nullptr) return invalid("snapshot", "holds no solver");
  backend_->state = *state;
  return {};
}

std::uint64_t Solver::state_hash() const {
  const FloatMode float_mode;
  return internal::state_hash(backend_->state.dynamics);
}

}  // namespace skerry
