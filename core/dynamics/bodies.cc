#include "core/dynamics/bodies.h"

#include <cstddef>
#include <string>
#include <utility>

#include "core/base/check.h"
#include "core/base/tolerances.h"
#include "core/dynamics/constraints.h"
#include "core/dynamics/contacts.h"
#include "core/dynamics/joints.h"
#include "core/dynamics/optimizer.h"
#include "core/dynamics/sleep.h"
#include "core/dynamics/step_constants.h"
#include "core/math/rotation.h"

namespace skerry::internal {
namespace {

// A small body's contacts go out of date after this share of its radius, if that is under the slop.
constexpr float kToleranceShare = 0.05f;

bool is_zero(const Twist& twist) { return twist.linear == Vec3{} && twist.angular == Vec3{}; }

float free_axes(bool x, bool y, bool z) { return (x ? 0.0f : 1) + (y ? 0.0f : 2) + (z ? 0.0f : 4); }

Twist permitted(const BodySpec& spec, const Twist& velocity) {
  if (spec.type == BodyType::kStatic) return {};
  if (spec.type == BodyType::kKinematic) return velocity;
  const AxisLocks& lock = spec.lock;
  const auto [v, w] = velocity;
  return {{lock.x ? 0 : v.x, lock.y ? 0 : v.y, lock.z ? 0 : v.z},
          {lock.rx ? 0 : w.x, lock.ry ? 0 : w.y, lock.rz ? 0 : w.z}};
}

void fill_row(const Dynamics& dynamics, simd::BodyRow& row) {
  const BodySpec& spec = dynamics.specs[row.id];
  row = {
      .id = row.id, .velocity = permitted(spec, row.velocity), .load = row.load, .rest = row.rest};
  row.sleep_linear_speed = -1;
  if (spec.type != BodyType::kDynamic) {
    row.load = {};
    return;
  }
  const AxisLocks& lock = spec.lock;
  const Vec3 moments = spec.mass.moments;
  const SleepLimits limits = sleep_limits(dynamics.settings, spec);
  row.inverse_mass = 1 / spec.mass.mass;
  row.inverse_moments = {1 / moments.x, 1 / moments.y, 1 / moments.z};
  row.principal_axes = spec.mass.principal_axes;
  row.free_linear_axes = free_axes(lock.x, lock.y, lock.z);
  row.free_angular_axes = free_axes(lock.rx, lock.ry, lock.rz);
  row.hides_precession = dynamics.bodies[row.id].joint_count == 0 ? 1 : 0;
  row.linear_damping = spec.linear_damping;
  row.angular_damping = spec.angular_damping;
  row.gravity_scale = spec.gravity_scale;
  row.sleep_linear_speed = limits.linear;
  row.sleep_angular_speed = limits.angular;
  row.sleep_time = limits.time;
}

void place(Dynamics& dynamics, std::uint32_t body, const Pose& pose) {
  const BodySpec& spec = dynamics.specs[body];
  reach(dynamics.poses, body) = {pose.rotation, to_world(pose, spec.mass.center),
                                 spec.turning_radius};
  dynamics.bodies[body].tolerance =
      min(kSlop * dynamics.settings.length_unit, kToleranceShare * spec.outer_radius);
}

// Gives a body with no constraints a home for its row, and an island if it is dynamic.
void admit(Dynamics& dynamics, simd::BodyRow row, bool asleep) {
  const std::uint32_t body = row.id;
  const BodySpec& spec = dynamics.specs[body];
  fill_row(dynamics, row);
  std::uint32_t group = is_zero(row.velocity) ? kResting : kKinematicGroup;
  if (spec.type == BodyType::kDynamic) {
    dynamics.graph.enrol(body, !asleep);
    group = asleep ? kResting : open_group(dynamics);
  }
  dynamics.storage.put_body(row, group);
  if (group != kResting) note_moving(dynamics, body);
}

simd::BodyRow evict(Dynamics& dynamics, std::uint32_t body) {
  if (dynamics.is_dynamic(body)) dynamics.graph.withdraw(body);
  dynamics.moving_is_current = false;
  return dynamics.storage.take_body(body);
}

void change_type(Dynamics& dynamics, std::uint32_t body) {
  for (const Adjacency::Link link : dynamics.pair_links.links(body)) {
    clear_pair(dynamics, link.edge);
  }
  std::vector<std::pair<std::uint32_t, simd::JointRow>> joints;
  for (const Adjacency::Link link : dynamics.graph.edges().links(body)) {
    const std::uint32_t joint = dynamics.constraints[link.edge].owner;
    joints.emplace_back(joint, detach_joint(dynamics, joint));
  }
  admit(dynamics, evict(dynamics, body), false);
  std::ranges::sort(joints, {},
                    [&](const auto& entry) { return dynamics.joints[entry.first].creation_index; });
  for (const auto& [joint, row] : joints) attach_joint(dynamics, joint, row);
}

// The change of spin from an angular impulse. Each lock supplies the impulse that keeps its axis
// still, as in the kernels.
Vec3 spin_from(const Dynamics& dynamics, std::uint32_t body, Vec3 impulse) {
  const BodySpec& spec = dynamics.specs[body];
  const Mat3 axes = to_matrix(dynamics.poses[body].rotation * spec.mass.principal_axes);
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

Result<Twist> about_center(const Dynamics& dynamics, BodyId body, const Twist& push,
                           std::optional<Vec3> point) {
  SKERRY_TRY(check_body(dynamics, body));
  if (!point) return push;
  SKERRY_TRY(check_coordinates("point", *point));
  const Vec3 arm = *point - dynamics.poses[body.index].center;
  return Twist{push.linear, push.angular + cross(arm, push.linear)};
}

}  // namespace

Dynamics::Dynamics() {
  const std::uint32_t world = bodies.acquire();
  specs.emplace_back();
  poses.emplace_back();
  contact_counts.emplace_back();
  graph.add_node(world);
  pair_links.add_node(world);
  storage.put_body({}, kResting);
}

Result<void> check_body(const Dynamics& dynamics, BodyId body, std::string_view field) {
  if (body.index < dynamics.bodies.extent() && dynamics.bodies[body.index].creation_index != 0 &&
      dynamics.id_of(body.index) == body) {
    return {};
  }
  return Error{ErrorCode::kStaleHandle, std::string(field),
               "names no body: index " + std::to_string(body.index) + ", generation " +
                   std::to_string(body.generation) + " was removed or never made"};
}

Result<void> check_bodies(const Dynamics& dynamics, std::span<const BodyId> bodies) {
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    if (!check_body(dynamics, bodies[i]))
      return check_body(dynamics, bodies[i], indexed("bodies", i));
  }
  return {};
}

Result<void> check_spec(const BodySpec& spec) {
  if (spec.type > BodyType::kDynamic) return invalid("type", "is not a BodyType");
  SKERRY_TRY(check_range("linear_damping", spec.linear_damping, 0, 1e9f));
  SKERRY_TRY(check_range("angular_damping", spec.angular_damping, 0, 1e9f));
  SKERRY_TRY(check_range("gravity_scale", spec.gravity_scale, -1e6f, 1e6f));
  SKERRY_TRY(check_sleep_rule(spec.sleep_when));
  if (spec.type != BodyType::kDynamic) return {};
  SKERRY_TRY(check_range("mass", spec.mass.mass, kMinMass, kMaxMass));
  const Vec3 moments = spec.mass.moments;
  if (is_finite(moments) && smallest(moments) >= 1e-24f && largest(moments) <= 1e30f) return {};
  return invalid("mass", "needs moments of inertia from 1e-24 to 1e30, not " + to_text(moments));
}

Result<void> check_velocity(BodyType type, const Twist& velocity) {
  SKERRY_TRY(check_coordinates("linear_velocity", velocity.linear));
  SKERRY_TRY(check_coordinates("angular_velocity", velocity.angular));
  if (type != BodyType::kStatic || is_zero(velocity)) return {};
  return invalid(velocity.linear != Vec3{} ? "linear_velocity" : "angular_velocity",
                 "must be zero for a static body; a kinematic one can move");
}

Result<void> check_new_body(const Dynamics& dynamics, const BodySpec& spec, const Pose& pose,
                            const Twist& velocity, bool asleep) {
  SKERRY_TRY(check_spec(spec));
  SKERRY_TRY(check_pose(pose));
  SKERRY_TRY(check_velocity(spec.type, velocity));
  if (asleep && !is_zero(velocity)) return invalid("asleep", "needs a velocity of zero");
  if (body_count(dynamics) >= kMaxBodies) return over_limit("bodies", kMaxBodies + 1, kMaxBodies);
  return {};
}

bool starts_asleep(const Dynamics& dynamics, const BodySpec& spec, bool asked) {
  const SleepLimits limits = sleep_limits(dynamics.settings, spec);
  return asked && limits.linear >= 0 && limits.angular >= 0;
}

std::uint32_t add_body(Dynamics& dynamics, const BodySpec& spec, const Pose& pose,
                       const Twist& velocity, bool asleep) {
  const std::uint32_t body = dynamics.bodies.acquire();
  Body& entry = dynamics.bodies[body];
  const bool sleeper = asleep && spec.type == BodyType::kDynamic;
  entry = {.creation_index = ++dynamics.last_creation_index,
           .generation = entry.generation + 1,
           .reported_asleep = sleeper,
           .listed = entry.listed};
  dynamics.set_born_asleep(body, sleeper);
  reach(dynamics.contact_counts, body);
  reach(dynamics.specs, body) = spec;
  place(dynamics, body, pose);
  dynamics.graph.add_node(body);
  dynamics.pair_links.add_node(body);
  admit(dynamics, {.id = static_cast<std::int32_t>(body), .velocity = velocity}, asleep);
  if (sleeper) dynamics.sleep_changed.push_back(body);
  return body;
}

void remove_body(Dynamics& dynamics, std::uint32_t body) {
  wake_around(dynamics, body);
  for (const Adjacency::Link link : dynamics.pair_links.links(body)) {
    remove_pair(dynamics, link.edge);
  }
  // The order in which indices are freed decides the handles to come.
  std::vector<std::uint32_t> joints;
  for (const Adjacency::Link link : dynamics.graph.edges().links(body)) {
    joints.push_back(dynamics.constraints[link.edge].owner);
  }
  std::ranges::sort(joints);
  for (const std::uint32_t joint : joints) remove_joint(dynamics, joint);
  evict(dynamics, body);
  dynamics.bodies[body].creation_index = 0;
  dynamics.bodies[body].teleported = false;
  dynamics.bodies.release(body);
}

void set_spec(Dynamics& dynamics, std::uint32_t body, const BodySpec& spec, const Pose& pose) {
  const BodySpec old = std::exchange(dynamics.specs[body], spec);
  if (spec == old) return;
  // What only a dynamic body uses can disturb nothing while the body is not one.
  if (spec.type != old.type || spec.type == BodyType::kDynamic) wake_around(dynamics, body);
  if (spec.type != old.type) change_type(dynamics, body);
  refresh_row(dynamics, body);
  if (spec.mass != old.mass || spec.turning_radius != old.turning_radius ||
      spec.outer_radius != old.outer_radius) {
    place(dynamics, body, pose);
    shift_anchors(dynamics, body, old.mass.center - spec.mass.center);
  }
  // Forces that held the old mass could fling the new one.
  if (spec.type == BodyType::kDynamic && spec.mass != old.mass) forget_forces(dynamics, body);
}

void set_pose(Dynamics& dynamics, std::uint32_t body, const Pose& pose) {
  wake_around(dynamics, body);
  place(dynamics, body, pose);
  dynamics.bodies[body].teleported = true;
  list_as_moving(dynamics, body);
}

void set_velocity(Dynamics& dynamics, std::uint32_t body, Twist velocity) {
  velocity = permitted(dynamics.specs[body], velocity);
  const Twist old = velocity_of(dynamics, body);
  if (velocity.linear == old.linear && velocity.angular == old.angular) return;
  wake(dynamics, body);
  dynamics.storage.write_body(body, velocity, offsetof(simd::BodyRow, velocity));
  if (!dynamics.is_dynamic(body) && is_zero(velocity) != is_zero(old)) {
    wake_around(dynamics, body);
    admit(dynamics, evict(dynamics, body), false);
  }
}

Result<void> apply_load(Dynamics& dynamics, BodyId body, const Twist& load,
                        std::optional<Vec3> point) {
  SKERRY_TRY(check_finite("force", load.linear));
  SKERRY_TRY(check_finite("torque", load.angular));
  const Result<Twist> added = about_center(dynamics, body, load, point);
  SKERRY_TRY(added);
  if (!dynamics.is_dynamic(body.index) || is_zero(added.value())) return {};
  const auto old = dynamics.storage.read_body<Twist>(body.index, offsetof(simd::BodyRow, load));
  const Twist sum{old.linear + added.value().linear, old.angular + added.value().angular};
  if (!is_finite(sum.linear) || !is_finite(sum.angular)) {
    return invalid(load.linear != Vec3{} ? "force" : "torque", "overflows the sum on this body");
  }
  wake(dynamics, body.index);
  dynamics.storage.write_body(body.index, sum, offsetof(simd::BodyRow, load));
  return {};
}

Result<void> apply_impulse(Dynamics& dynamics, BodyId body, const Twist& impulse,
                           std::optional<Vec3> point) {
  SKERRY_TRY(check_finite("impulse", impulse.linear));
  SKERRY_TRY(check_finite("impulse", impulse.angular));
  const Result<Twist> added = about_center(dynamics, body, impulse, point);
  SKERRY_TRY(added);
  if (!dynamics.is_dynamic(body.index)) return {};
  Twist velocity = velocity_of(dynamics, body.index);
  velocity.linear += added.value().linear / dynamics.specs[body.index].mass.mass;
  velocity.angular += spin_from(dynamics, body.index, added.value().angular);
  if (const Result<void> sound = check_velocity(BodyType::kDynamic, velocity); !sound) {
    return invalid("impulse", "is too large: the resulting " + sound.error().message());
  }
  set_velocity(dynamics, body.index, velocity);
  return {};
}

void refresh_row(Dynamics& dynamics, std::uint32_t body) {
  simd::BodyRow row = dynamics.storage.read_body(body);
  fill_row(dynamics, row);
  dynamics.storage.write_body(body, row);
}

Pose pose_of(const Dynamics& dynamics, std::uint32_t body) {
  const simd::PoseRecord& pose = dynamics.poses[body];
  return {pose.center - rotate(pose.rotation, dynamics.specs[body].mass.center), pose.rotation};
}

Twist velocity_of(const Dynamics& dynamics, std::uint32_t body) {
  return dynamics.storage.read_body<Twist>(body, offsetof(simd::BodyRow, velocity));
}

bool is_asleep(const Dynamics& dynamics, std::uint32_t body) {
  const BodySpec& spec = dynamics.specs[body];
  if (dynamics.is_moving(body) || spec.type == BodyType::kStatic) return false;
  return spec.type == BodyType::kDynamic || sleep_limits(dynamics.settings, spec).linear >= 0;
}

BodyState state_of(const Dynamics& dynamics, std::uint32_t body) {
  const Pose pose = pose_of(dynamics, body);
  const Twist velocity = velocity_of(dynamics, body);
  const BodySpec& spec = dynamics.specs[body];
  const bool dynamic = spec.type == BodyType::kDynamic;
  return {
      .position = pose.position,
      .rotation = pose.rotation,
      .linear_velocity = velocity.linear,
      .angular_velocity = velocity.angular,
      .center_of_mass = dynamics.poses[body].center,
      .mass = dynamic ? spec.mass.mass : 0,
      .type = spec.type,
      .asleep = is_asleep(dynamics, body),
      .sleep_timer = dynamics.storage.read_body<float>(body, offsetof(simd::BodyRow, rest.timer)),
      .island = dynamic ? dynamics.graph.island_of(body) + 1 : 0};
}

}  // namespace skerry::internal
