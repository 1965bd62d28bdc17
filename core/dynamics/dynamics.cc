// Hands each call of the interface to the part of the solver that does it.

#include "core/dynamics/dynamics.h"

#include <algorithm>

#include "core/base/check.h"
#include "core/dynamics/advance.h"
#include "core/dynamics/bodies.h"
#include "core/dynamics/contacts.h"
#include "core/dynamics/joint_checks.h"
#include "core/dynamics/joint_readings.h"
#include "core/dynamics/joints.h"
#include "core/dynamics/mechanisms.h"
#include "core/dynamics/origin_shift.h"
#include "core/dynamics/persistence.h"
#include "core/dynamics/sleep.h"
#include "core/dynamics/state_hash.h"
#include "core/dynamics/step_constants.h"
#include "core/dynamics/transplant.h"
#include "core/dynamics/wheel_links.h"
#include "core/math/rotation.h"

namespace skerry::internal::dynamics {

Result<void> Dynamics::set_settings(const Settings& settings) {
  return change_settings(state_, settings);
}

Vec3 Dynamics::gravity_at(std::uint32_t body) const { return dynamics::gravity_at(state_, body); }

Events Dynamics::events() const { return events_of(state_); }

Statistics Dynamics::statistics() const { return statistics_of(state_); }

std::uint64_t Dynamics::state_hash() const { return dynamics::state_hash(state_); }

Result<void> Dynamics::check_origin(Vec3 origin) const {
  return dynamics::check_origin(state_, origin);
}
void Dynamics::shift_origin(Vec3 origin) { dynamics::shift_origin(state_, origin); }

void Dynamics::advance(const simd::Kernels& kernels, float time_step, StepScratch& scratch) {
  dynamics::advance(state_, kernels, time_step, scratch.scheduler_, scratch.workspaces_);
}

void Dynamics::conclude() { dynamics::conclude(state_); }

void Dynamics::release_spare_memory(StepScratch& scratch) {
  for (ContactChanges& changes : scratch.changes_) changes = {};
  for (Workspace& workspace : scratch.workspaces_) workspace.reports = {};
  state_.touch_changed.shrink_to_fit();
  state_.activated.shrink_to_fit();
  state_.newly_moving.shrink_to_fit();
}

Result<void> Dynamics::check_body(BodyId body, std::string_view field) const {
  return dynamics::check_body(state_, body, field);
}

Result<void> Dynamics::check_bodies(std::span<const BodyId> bodies) const {
  return dynamics::check_bodies(state_, bodies);
}

Result<void> Dynamics::check_room_for_bodies(std::size_t count) const {
  const std::size_t total = body_count(state_) + count;
  if (total <= kMaxBodies) return {};
  return over_limit("bodies", total, kMaxBodies);
}

std::vector<BodyId> Dynamics::bodies() const { return handles_oldest_first<BodyId>(state_.bodies); }

Pose Dynamics::pose(std::uint32_t body) const { return pose_of(state_, body); }

Twist Dynamics::velocity(std::uint32_t body) const { return velocity_of(state_, body); }

BodyState Dynamics::body_state(std::uint32_t body) const { return state_of(state_, body); }

std::uint32_t Dynamics::add_body(const BodySpec& spec, const Pose& pose, const Twist& velocity,
                                 bool asleep) {
  return dynamics::add_body(state_, spec, pose, velocity, asleep && may_sleep(state_, spec));
}

void Dynamics::remove_body(std::uint32_t body) { dynamics::remove_body(state_, body); }

void Dynamics::set_spec(std::uint32_t body, const BodySpec& spec, const Pose& pose) {
  dynamics::set_spec(state_, body, spec, pose);
}

void Dynamics::add_quietly(std::uint32_t body) {
  state_.bodies.edit(body).is_quiet = true;
  state_.sleep_changed.push_back(body);
}

void Dynamics::set_pose(std::uint32_t body, const Pose& pose) {
  dynamics::set_pose(state_, body, pose);
}

void Dynamics::correct_pose(std::uint32_t body, const Pose& pose) {
  state_.poses.edit(body).rotation = pose.rotation;
  state_.poses.edit(body).center = to_world(pose, state_.specs[body].mass.center);
  if (!is_moving(body)) renew_hash(state_, body);
}

void Dynamics::set_velocity(std::uint32_t body, const Twist& velocity) {
  dynamics::set_velocity(state_, body, velocity);
}

Result<void> Dynamics::apply_load(BodyId body, const Twist& load, std::optional<Vec3> point) {
  return dynamics::apply_load(state_, body, load, point);
}

Result<void> Dynamics::apply_impulse(BodyId body, const Twist& impulse, std::optional<Vec3> point) {
  return dynamics::apply_impulse(state_, body, impulse, point);
}

void Dynamics::add_steady_load(std::uint32_t body, const Twist& load) {
  dynamics::add_steady_load(state_, body, load);
}

Twist Dynamics::response(std::uint32_t body, const Twist& impulse) const {
  return response_of(state_, body, impulse);
}

void Dynamics::wake(std::uint32_t body) { dynamics::wake(state_, body); }

void Dynamics::wake_around(std::uint32_t body) { dynamics::wake_around(state_, body); }

void Dynamics::wake_as_moved(std::uint32_t body) {
  wake(body);
  std::vector<BodyId>& moved = state_.events.moved;
  const auto place = std::ranges::lower_bound(moved, id_of(body));
  if (place == moved.end() || *place != id_of(body)) moved.insert(place, id_of(body));
}

void Dynamics::force_sleep(std::uint32_t body) { dynamics::force_sleep(state_, body); }

Result<void> Dynamics::check_joint(JointId joint, std::string_view field) const {
  return dynamics::check_joint(state_, joint, field);
}

std::vector<JointId> Dynamics::joints() const {
  return handles_oldest_first<JointId>(state_.joints);
}

JointState Dynamics::joint_state(std::uint32_t joint) const {
  return dynamics::joint_state(state_, joint);
}

JointCoordinates Dynamics::coordinates(std::uint32_t joint) const {
  return coordinates_of(state_, joint);
}

void Dynamics::expect_coordinates(std::uint32_t joint, const std::array<float, 6>& values) {
  dynamics::expect_coordinates(state_, joint, values);
}

void Dynamics::set_joint_target(const JointTarget& target) {
  dynamics::set_joint_target(state_, target);
}

JointDef Dynamics::joint_def(std::uint32_t joint) const {
  return dynamics::joint_def(state_, joint);
}

Ends Dynamics::ends_of_joint(std::uint32_t joint) const {
  return dynamics::ends_of_joint(state_, joint);
}

bool Dynamics::joint_forbids_contact(std::uint32_t a, std::uint32_t b) const {
  return dynamics::joint_forbids_contact(state_, a, b);
}

Result<JointId> Dynamics::add_joint(const JointDef& def) {
  SKERRY_TRY(check_new_joint(state_, def));
  const std::uint32_t joint = dynamics::add_joint(state_, def);
  return JointId{joint, state_.joints[joint].generation};
}

void Dynamics::remove_joint(std::uint32_t joint) { dynamics::remove_joint(state_, joint); }

Result<void> Dynamics::tune_joint(JointId joint, const JointTuning& tuning) {
  SKERRY_TRY(check_joint(joint));
  SKERRY_TRY(check_tuning(state_.joints[joint.index].type, tuning));
  dynamics::tune_joint(state_, joint.index, tuning);
  return {};
}

Result<void> Dynamics::set_joint_targets(std::span<const JointTarget> targets) {
  for (std::size_t i = 0; i < targets.size(); ++i)
    SKERRY_TRY_ENTRY("targets", i, check_target(state_, targets[i]));
  for (const JointTarget& target : targets) set_joint_target(target);
  return {};
}

std::uint32_t Dynamics::add_wheel(std::uint32_t ground, std::uint32_t body, std::uint32_t number,
                                  const simd::WheelRow& row) {
  return dynamics::add_wheel(state_, ground, body, number, row);
}

void Dynamics::remove_wheel(std::uint32_t wheel) { dynamics::remove_wheel(state_, wheel); }

CachedWheel Dynamics::save_wheel(std::uint32_t wheel) const {
  return {ends_of_contact(wheel)[0], state_.constraints[wheel].colour, wheel_row(wheel)};
}

std::uint32_t Dynamics::add_pair(std::uint32_t a, std::uint32_t b) {
  return dynamics::add_pair(state_, a, b);
}

void Dynamics::remove_pair(std::uint32_t pair) { dynamics::remove_pair(state_, pair); }

void Dynamics::clear_pair(std::uint32_t pair) { dynamics::clear_pair(state_, pair); }

std::vector<std::uint32_t> Dynamics::contacts_by_part(std::uint32_t pair) const {
  return contacts_of_pair(state_, pair);
}

PairMaterial Dynamics::contact_material(std::uint32_t contact) const {
  const auto row = state_.storage.read<simd::ContactRow>(contact);
  return {row.friction, row.restitution};
}

Contact Dynamics::read_contact(std::uint32_t contact) const {
  return dynamics::read_contact(state_, contact);
}

void Dynamics::read_contacts(std::uint32_t body, std::vector<Contact>& contacts) const {
  dynamics::read_contacts(state_, body, contacts);
}

void Dynamics::renumber_parts(std::uint32_t pair) { dynamics::renumber_parts(state_, pair); }

bool Dynamics::remove_spare_contact(std::uint32_t contact) {
  return dynamics::remove_spare_contact(state_, contact);
}

void Dynamics::replace_manifolds(std::uint32_t pair, std::span<const Manifold> manifolds,
                                 Vec3 origin, StepScratch& scratch, std::uint32_t worker,
                                 std::span<const SurfaceMaterial> materials) {
  dynamics::replace_manifolds(state_, pair, manifolds, materials, origin, scratch.changes_[worker]);
}

void Dynamics::replace_manifold(std::uint32_t pair, std::uint32_t contact, const Manifold& manifold,
                                Vec3 origin, StepScratch& scratch, std::uint32_t worker) {
  dynamics::replace_manifold(state_, pair, contact, manifold, nullptr, origin,
                             scratch.changes_[worker]);
}

void Dynamics::remove_contact(std::uint32_t contact, StepScratch& scratch, std::uint32_t worker) {
  scratch.changes_[worker].removals.push_back(contact);
}

void Dynamics::commit_contacts(StepScratch& scratch) {
  Workspace& space = scratch.workspaces_[0];
  renew_mechanisms(state_, space.search, space.planner.order);
  apply_changes(state_, scratch.changes_, space.search);
}

void Dynamics::make_members(std::uint32_t count, const MemberRange& room) {
  dynamics::make_members(state_, count, room);
}

Settings Dynamics::member_settings(std::uint32_t member) const {
  return dynamics::member_settings(state_, member);
}

Result<void> Dynamics::set_member_gravity(std::uint32_t member, Vec3 gravity) {
  return change_member_gravity(state_, member, gravity);
}

std::uint64_t Dynamics::member_hash(std::uint32_t member) const {
  return dynamics::member_hash(state_, member);
}

void Dynamics::forget_member(std::uint32_t member) { dynamics::forget_member(state_, member); }

Rebase Dynamics::transplant_bodies_and_joints(const Dynamics& from, std::uint32_t source,
                                              std::uint32_t target) {
  return dynamics::transplant_bodies_and_joints(from.state_, source, state_, target);
}

std::uint32_t Dynamics::transplant_pair(const Dynamics& from, std::uint32_t pair,
                                        const Rebase& rebase) {
  return dynamics::transplant_pair(from.state_, pair, rebase, state_);
}

std::uint32_t Dynamics::transplant_wheel(const Dynamics& from, std::uint32_t wheel,
                                         const Rebase& rebase) {
  return dynamics::transplant_wheel(from.state_, wheel, rebase, state_);
}

std::vector<std::uint32_t> Dynamics::save(SavedDynamics& saved, CachedDynamics& cached) const {
  return save_dynamics(state_, saved, cached);
}

Result<void> Dynamics::load_bodies_and_joints(const SavedDynamics& saved,
                                              const CachedDynamics* cached) {
  SKERRY_TRY(load_bodies(saved, cached, state_));
  return load_joints(saved, cached, state_);
}

Result<void> Dynamics::load_contacts(const CachedPair& cached, std::uint32_t pair) {
  return dynamics::load_contacts(cached, pair, state_);
}

Result<std::uint32_t> Dynamics::load_wheel(const CachedWheel& cached, std::uint32_t body,
                                           std::uint32_t number) {
  return dynamics::load_wheel(cached, body, number, state_);
}

Result<void> Dynamics::load_reports(const SavedDynamics& saved, const CachedDynamics& cached) {
  return dynamics::load_reports(saved, cached, state_);
}

Result<void> Dynamics::reconcile_reports(const SavedDynamics& saved,
                                         FunctionRef<bool(std::uint32_t pair)> can_touch) {
  return dynamics::reconcile_reports(saved, state_, can_touch);
}

Result<void> Dynamics::check_reports(std::string_view field,
                                     std::span<const BodyPair> pairs) const {
  return dynamics::check_reports(state_, field, pairs);
}

}  // namespace skerry::internal::dynamics
