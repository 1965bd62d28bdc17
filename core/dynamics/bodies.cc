#include "core/dynamics/bodies.h"

#include <cstddef>
#include <limits>
#include <numbers>
#include <string>
#include <utility>

#include "core/base/check.h"
#include "core/base/tolerances.h"
#include "core/dynamics/constraints.h"
#include "core/dynamics/contacts.h"
#include "core/dynamics/joints.h"
#include "core/dynamics/mechanisms.h"
#include "core/dynamics/optimizer.h"
#include "core/dynamics/pace.h"
#include "core/dynamics/sleep.h"
#include "core/dynamics/state_hash.h"
#include "core/dynamics/step_constants.h"
#include "core/math/rotation.h"

namespace skerry::internal::dynamics {
namespace {

// One bit for each axis that is not locked, as a float, since lanes hold nothing else.
float free_axes(bool x, bool y, bool z) { return (x ? 0.0f : 1) + (y ? 0.0f : 2) + (z ? 0.0f : 4); }

// What is left of a velocity that the body's type and locks allow.
Twist permitted(const BodySpec& spec, const Twist& velocity) {
  if (spec.type == BodyType::kStatic) return {};
  if (spec.type == BodyType::kKinematic) return velocity;
  const AxisLocks& lock = spec.lock;
  const auto [v, w] = velocity;
  return {{lock.x ? 0 : v.x, lock.y ? 0 : v.y, lock.z ? 0 : v.z},
          {lock.rx ? 0 : w.x, lock.ry ? 0 : w.y, lock.rz ? 0 : w.z}};
}

// The same inertia with its moments in rising order. A third of a turn about (1, 1, 1) cycles the
// axes with no rounding, and is enough if two moments are equal. A quarter turn about x swaps y and
// z.
std::pair<Vec3, Quat> sorted_inertia(const MassProperties& mass) {
  constexpr float kHalfRoot = std::numbers::sqrt2_v<float> / 2;
  Vec3 moments = mass.moments;
  Quat axes = mass.principal_axes;
  for (int i = 0; i < 2 && (moments.x > moments.y || moments.x > moments.z ||
                            (moments.x == moments.z && moments.y > moments.z));
       ++i) {
    moments = {moments.y, moments.z, moments.x};
    axes = axes * Quat{0.5f, 0.5f, 0.5f, 0.5f};
  }
  if (moments.y <= moments.z) return {moments, axes};
  return {{moments.x, moments.z, moments.y}, normalized(axes * Quat{kHalfRoot, 0, 0, kHalfRoot})};
}

void fill_row(const State& state, simd::BodyRow& row) {
  const BodySpec& spec = state.specs[row.id];
  row = {.id = row.id,
         .velocity = permitted(spec, row.velocity),
         .load = row.load,
         .rest = row.rest,
         .remainder = row.remainder};
  row.sleep_linear_speed = -1;
  if (spec.type != BodyType::kDynamic) {
    row.load = {};
    return;
  }
  const AxisLocks& lock = spec.lock;
  const auto [moments, axes] = sorted_inertia(spec.mass);
  const SleepLimits limits = sleep_limits(state.settings, spec);
  row.inverse_mass = 1 / spec.mass.mass;
  row.inverse_moments = {1 / moments.x, 1 / moments.y, 1 / moments.z};
  row.principal_axes = axes;
  row.free_linear_axes = free_axes(lock.x, lock.y, lock.z);
  row.free_angular_axes = free_axes(lock.rx, lock.ry, lock.rz);
  row.has_joints = state.bodies[row.id].joint_count > 0 ? 1 : 0;
  row.linear_damping = spec.linear_damping;
  row.angular_damping = spec.angular_damping;
  row.gravity_scale = spec.gravity_scale;
  row.sleep_linear_speed = limits.linear;
  row.sleep_angular_speed = limits.angular;
  row.sleep_time = limits.time;
  row.sleep_acceleration = limits.acceleration;
}

void place(State& state, std::uint32_t body, const Pose& pose) {
  const BodySpec& spec = state.specs[body];
  reach(state.poses, body) = {pose.rotation, to_world(pose, spec.mass.center), spec.turning_radius};
  state.bodies.edit(body).tolerance =
      min(kSlop * state.settings.length_unit, kToleranceShare * spec.outer_radius);
}

// Gives a body with no constraints a home for its row, and an island if it is dynamic.
void admit(State& state, simd::BodyRow row, bool asleep) {
  const std::uint32_t body = row.id;
  const BodySpec& spec = state.specs[body];
  fill_row(state, row);
  std::uint32_t group = is_zero(row.velocity) ? kResting : kKinematicGroup;
  if (spec.type == BodyType::kDynamic) {
    state.graph.enrol(body, !asleep);
    state.graph.set_small(body, is_small(state, spec));
    group = asleep ? kResting : open_group(state, pace_of(state, state.graph.island_of(body)));
  }
  state.storage.put_body(row, group);
  if (group != kResting) note_moving(state, body);
  renew_hash(state, body);
}

simd::BodyRow evict(State& state, std::uint32_t body) {
  if (state.is_dynamic(body)) state.graph.withdraw(body);
  state.moving_is_current = false;
  return state.storage.take_body(body);
}

void change_type(State& state, std::uint32_t body) {
  for (const Adjacency::Link link : state.pair_links.links(body)) {
    clear_pair(state, link.edge);
  }
  const std::vector<std::uint32_t> joints = joints_around(state, body);
  std::vector<simd::JointRow> rows;
  rows.reserve(joints.size());
  for (const std::uint32_t joint : joints) rows.push_back(detach_joint(state, joint));
  admit(state, evict(state, body), false);
  for (std::size_t i = 0; i < joints.size(); ++i) attach_joint(state, joints[i], rows[i]);
}

// The change of spin from an angular impulse. Each lock supplies the impulse that keeps its axis
// still, as in the kernels.
Vec3 spin_from(const State& state, std::uint32_t body, Vec3 impulse) {
  const BodySpec& spec = state.specs[body];
  const Mat3 axes = to_matrix(state.poses[body].rotation * spec.mass.principal_axes);
  const Vec3 moments = spec.mass.moments;
  const auto respond = [&](Vec3 torque) {
    return rotate(axes,
                  scale({1 / moments.x, 1 / moments.y, 1 / moments.z}, unrotate(axes, torque)));
  };
  std::array<Vec3, 4> spins{respond({1, 0, 0}), respond({0, 1, 0}), respond({0, 0, 1}),
                            respond(impulse)};
  const std::array<bool, 3> locked{spec.lock.rx, spec.lock.ry, spec.lock.rz};
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3 column = spins[axis];
    if (!locked[axis] || component(column, axis) <= 0) continue;
    for (Vec3& spin : spins) spin -= (component(spin, axis) / component(column, axis)) * column;
  }
  return spins[3];
}

Result<Twist> about_center(const State& state, BodyId body, const Twist& push,
                           std::optional<Vec3> point) {
  SKERRY_TRY(check_body(state, body));
  if (!point) return push;
  SKERRY_TRY(check_coordinates("point", *point));
  const Vec3 arm = *point - state.poses[body.index].center;
  return Twist{push.linear, push.angular + cross(arm, push.linear)};
}

}  // namespace

State::State() {
  const std::uint32_t world = bodies.acquire();
  specs.push_back({});
  user_data.push_back({});
  poses.push_back({});
  contact_counts.push_back({});
  hashes.push_back({});
  graph.add_node(world);
  pair_links.add_node(world);
  storage.put_body({}, kResting);
}

Error no_such_body(BodyId body, std::string_view field) {
  return Error{ErrorCode::kStaleHandle, std::string(field),
               "names no body: index " + std::to_string(body.index) + ", generation " +
                   std::to_string(body.generation) + " was removed or never made"};
}

Result<void> check_body(const State& state, BodyId body, std::string_view field) {
  if (state.is_live(body.index) && state.id_of(body.index) == body) return {};
  return no_such_body(body, field);
}

Result<void> check_bodies(const State& state, std::span<const BodyId> bodies) {
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    if (!check_body(state, bodies[i])) return check_body(state, bodies[i], indexed("bodies", i));
  }
  return {};
}

bool may_sleep(const State& state, const BodySpec& spec) {
  const SleepLimits limits = sleep_limits(state.settings, spec);
  return limits.linear >= 0 && limits.angular >= 0;
}

std::uint32_t add_body(State& state, const BodySpec& spec, const Pose& pose, const Twist& velocity,
                       bool asleep) {
  const std::uint32_t body = state.bodies.acquire();
  BodyEntry& entry = state.bodies.edit(body);
  const bool sleeper = asleep && spec.type == BodyType::kDynamic;
  entry = {.creation_index = ++state.last_creation_index,
           .generation = entry.generation + 1,
           .reported_asleep = sleeper,
           .listed = entry.listed};
  state.set_born_asleep(body, sleeper);
  reach(state.contact_counts, body);
  reach(state.hashes, body);
  reach(state.specs, body) = spec;
  reach(state.user_data, body) = 0;
  place(state, body, pose);
  state.graph.add_node(body);
  state.pair_links.add_node(body);
  admit(state, {.id = static_cast<std::int32_t>(body), .velocity = velocity}, asleep);
  if (sleeper) state.sleep_changed.push_back(body);
  return body;
}

void remove_body(State& state, std::uint32_t body) {
  wake_around(state, body);
  for (const Adjacency::Link link : state.pair_links.links(body)) {
    remove_pair(state, link.edge);
  }
  // The order in which indices are freed decides the handles to come.
  std::vector<std::uint32_t> joints = joints_around(state, body);
  std::ranges::sort(joints);
  for (const std::uint32_t joint : joints) {
    if (state.joints[joint].creation_index != 0) remove_joint(state, joint);
  }
  evict(state, body);
  state.bodies.edit(body).creation_index = 0;
  state.bodies.edit(body).teleported = false;
  state.bodies.release(body);
  renew_hash(state, body);
}

void set_spec(State& state, std::uint32_t body, const BodySpec& spec, const Pose& pose) {
  const BodySpec old = std::exchange(state.specs.edit(body), spec);
  if (spec == old) return;
  // What only a dynamic body uses can disturb nothing while the body is not one.
  if (spec.type != old.type || spec.type == BodyType::kDynamic) wake_around(state, body);
  if (spec.type != old.type) change_type(state, body);
  refresh_row(state, body);
  if (spec.mass != old.mass || spec.turning_radius != old.turning_radius ||
      spec.outer_radius != old.outer_radius) {
    place(state, body, pose);
    renew_pace(state, body);
    note_mechanism_changed(state, body);
    shift_anchors(state, body, old.mass.center - spec.mass.center);
  }
  renew_hash(state, body);
  // Forces that held the old mass could fling the new one.
  if (spec.type == BodyType::kDynamic && spec.mass != old.mass) forget_forces(state, body);
}

void set_pose(State& state, std::uint32_t body, const Pose& pose) {
  wake_around(state, body);
  place(state, body, pose);
  state.storage.write_body(body, Vec3{}, offsetof(simd::BodyRow, remainder));
  state.bodies.edit(body).teleported = true;
  list_as_moving(state, body);
  renew_hash(state, body);
}

void set_velocity(State& state, std::uint32_t body, Twist velocity, bool is_blow) {
  velocity = permitted(state.specs[body], velocity);
  const Twist old = velocity_of(state, body);
  if (velocity.linear == old.linear && velocity.angular == old.angular) return;
  wake(state, body);
  state.storage.write_body(body, velocity, offsetof(simd::BodyRow, velocity));
  if (!is_blow) forget_rotor_speeds(state, body);
  if (!state.is_dynamic(body) && is_zero(velocity) != is_zero(old)) {
    wake_around(state, body);
    admit(state, evict(state, body), false);
  }
}

Result<void> apply_load(State& state, BodyId body, const Twist& load, std::optional<Vec3> point) {
  SKERRY_TRY(check_finite("force", load.linear));
  SKERRY_TRY(check_finite("torque", load.angular));
  const Result<Twist> added = about_center(state, body, load, point);
  SKERRY_TRY(added);
  if (!state.is_dynamic(body.index) || is_zero(added.value())) return {};
  const auto old = state.storage.read_body<Twist>(body.index, offsetof(simd::BodyRow, load));
  const Twist sum{old.linear + added.value().linear, old.angular + added.value().angular};
  if (!is_finite(sum.linear) || !is_finite(sum.angular)) {
    return invalid(load.linear != Vec3{} ? "force" : "torque", "overflows the sum on this body");
  }
  wake(state, body.index);
  state.storage.write_body(body.index, sum, offsetof(simd::BodyRow, load));
  return {};
}

Result<void> apply_impulse(State& state, BodyId body, const Twist& impulse,
                           std::optional<Vec3> point) {
  SKERRY_TRY(check_finite("impulse", impulse.linear));
  SKERRY_TRY(check_finite("impulse", impulse.angular));
  const Result<Twist> added = about_center(state, body, impulse, point);
  SKERRY_TRY(added);
  if (!state.is_dynamic(body.index)) return {};
  Twist velocity = velocity_of(state, body.index);
  velocity.linear += added.value().linear / state.specs[body.index].mass.mass;
  velocity.angular += spin_from(state, body.index, added.value().angular);
  if (const Result<void> sound = check_velocity(BodyType::kDynamic, velocity); !sound) {
    return invalid("impulse", "is too large: the resulting " + sound.error().message());
  }
  set_velocity(state, body.index, velocity, true);
  return {};
}

void add_steady_load(State& state, std::uint32_t body, const Twist& load) {
  const auto old = state.storage.read_body<Twist>(body, offsetof(simd::BodyRow, load));
  const Twist sum{old.linear + load.linear, old.angular + load.angular};
  // A load that overflows would lose the body in any case, and so does the largest float.
  const auto finite = [](Vec3 a) {
    return is_finite(a) ? a : splat(std::numeric_limits<float>::max());
  };
  state.storage.write_body(body, Twist{finite(sum.linear), finite(sum.angular)},
                           offsetof(simd::BodyRow, load));
}

Twist response_of(const State& state, std::uint32_t body, const Twist& impulse) {
  const BodySpec& spec = state.specs[body];
  return permitted(spec,
                   {impulse.linear / spec.mass.mass, spin_from(state, body, impulse.angular)});
}

void refresh_row(State& state, std::uint32_t body) {
  simd::BodyRow row = state.storage.read_body(body);
  fill_row(state, row);
  state.storage.write_body(body, row);
}

Pose pose_of(const State& state, std::uint32_t body) {
  const simd::PoseRecord& pose = state.poses[body];
  return {pose.center - rotate(pose.rotation, state.specs[body].mass.center), pose.rotation};
}

Twist velocity_of(const State& state, std::uint32_t body) {
  return state.storage.read_body<Twist>(body, offsetof(simd::BodyRow, velocity));
}

bool is_asleep(const State& state, std::uint32_t body) {
  const BodySpec& spec = state.specs[body];
  if (state.is_moving(body) || spec.type == BodyType::kStatic) return false;
  return spec.type == BodyType::kDynamic || sleep_limits(state.settings, spec).linear >= 0;
}

BodyState state_of(const State& state, std::uint32_t body) {
  const Pose pose = pose_of(state, body);
  const Twist velocity = velocity_of(state, body);
  const BodySpec& spec = state.specs[body];
  const bool dynamic = spec.type == BodyType::kDynamic;
  return {.position = pose.position,
          .rotation = pose.rotation,
          .linear_velocity = velocity.linear,
          .angular_velocity = velocity.angular,
          .center_of_mass = state.poses[body].center,
          .mass = dynamic ? spec.mass.mass : 0,
          .type = spec.type,
          .asleep = is_asleep(state, body),
          .sleep_timer = state.storage.read_body<float>(body, offsetof(simd::BodyRow, rest.timer)),
          .island = dynamic ? state.graph.island_of(body) + 1 : 0,
          .user_data = state.user_data[body]};
}

}  // namespace skerry::internal::dynamics
