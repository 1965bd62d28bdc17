// Loads bodies under the handles that they had.

#include <algorithm>
#include <cmath>
#include <string>

#include "core/dynamics/bodies.h"
#include "core/dynamics/joint_checks.h"
#include "core/dynamics/sleep.h"
#include "core/math/rotation.h"
#include "core/snapshot/load_dynamics.h"

namespace skerry::internal {
namespace {

// Far more than any run can count up to, and far from overflow.
constexpr std::uint64_t kMaxCount = std::uint64_t{1} << 62;

// Live and free handles must use each index from `first` on, once.
template <class Saved, class Id>
Result<void> check_handles(std::string_view field, const std::vector<Saved>& live,
                           const std::vector<Id>& free, std::uint32_t first, std::size_t limit) {
  const std::size_t count = live.size() + free.size();
  if (count > limit) return over_limit(field, count, limit);
  std::vector<bool> used(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t index = i < live.size() ? live[i].id.index : free[i - live.size()].index;
    if (index < first || index - first >= count || used[index - first]) {
      return invalid(field, "have index " + std::to_string(index) + " twice, or out of range");
    }
    used[index - first] = true;
  }
  return {};
}

template <class Saved>
Result<void> check_creation_order(std::string_view field, const std::vector<Saved>& items,
                                  std::uint64_t last_creation_index) {
  std::uint64_t before = 0;
  for (std::size_t i = 0; i < items.size(); before = items[i++].creation_index) {
    if (items[i].creation_index > before && items[i].creation_index <= last_creation_index)
      continue;
    return invalid(indexed(field, i) + ".creation_index",
                   "is out of order: " + std::to_string(items[i].creation_index));
  }
  return {};
}

Result<void> check_numbering(const SavedDynamics& saved) {
  if (saved.steps > kMaxCount) return invalid("steps", "is out of range");
  if (saved.last_creation_index > kMaxCount)
    return invalid("last_creation_index", "is out of range");
  SKERRY_TRY(check_handles("bodies", saved.bodies, saved.free_bodies, 1, kMaxBodies));
  SKERRY_TRY(check_handles("joints", saved.joints, saved.free_joints, 0, kMaxJoints));
  SKERRY_TRY(check_creation_order("bodies", saved.bodies, saved.last_creation_index));
  return check_creation_order("joints", saved.joints, saved.last_creation_index);
}

Result<void> check_saved_body(const SavedBody& body, const BodySpec& spec,
                              const CachedBody& cached) {
  SKERRY_TRY(check_spec(spec));
  SKERRY_TRY(check_reach("center", body.center));
  SKERRY_TRY(check_unit("rotation", body.rotation));
  SKERRY_TRY(check_velocity(body.type, {body.linear_velocity, body.angular_velocity}));
  if (body.sleep_timer < 0) return invalid("sleep_timer", "is " + to_text(body.sleep_timer));
  const bool dynamic = body.type == BodyType::kDynamic;
  if (body.asleep &&
      (!dynamic || body.linear_velocity != Vec3{} || body.angular_velocity != Vec3{})) {
    return invalid("asleep", "needs a dynamic body with a velocity of zero");
  }
  if ((!dynamic || body.asleep) &&
      (body.force != Vec3{} || body.torque != Vec3{} || cached.ready)) {
    return invalid("", "has a load or a running timer, but is not dynamic and awake");
  }
  if (cached.born_asleep && !body.asleep) return invalid("", "was added asleep, but is awake");
  return {};
}

void insert_body(const SavedBody& saved, const BodySpec& spec, const CachedBody& cached,
                 Dynamics& dynamics) {
  const Twist velocity{saved.linear_velocity, saved.angular_velocity};
  const std::uint32_t body = add_body(dynamics, spec, {{}, saved.rotation}, velocity, saved.asleep);
  dynamics.poses[body].center = saved.center;
  simd::BodyRow row = dynamics.storage.read_body(body);
  row.velocity = velocity;
  row.load = {saved.force, saved.torque};
  row.rest = {.timer = saved.sleep_timer, .ready = cached.ready ? 1.0f : 0.0f};
  dynamics.storage.write_body(body, row);
  dynamics.graph.set_ready(body, cached.ready);

  Body& entry = dynamics.bodies[body];
  entry.creation_index = saved.creation_index;
  entry.generation = saved.id.generation;
  dynamics.set_born_asleep(body, cached.born_asleep);
  entry.reported_asleep = saved.reported_asleep;
  entry.teleported = cached.teleported;
  if (cached.teleported) list_as_moving(dynamics, body);
  if (saved.reported_asleep && !saved.asleep) dynamics.sleep_changed.push_back(body);
}

}  // namespace

Result<void> check_reach(std::string_view field, Vec3 value) {
  if (largest(abs(value)) <= kMaxReach) return {};
  return invalid(field, "is out of range: " + to_text(value));
}

Result<void> check_unit(std::string_view field, Quat rotation) {
  if (std::abs(dot(rotation, rotation) - 1) < 1e-4f) return {};
  return invalid(field, "must be of length 1, not " + to_text(std::sqrt(dot(rotation, rotation))));
}

Result<void> check_unit(std::string_view field, Vec3 normal) {
  if (std::abs(length_squared(normal) - 1) < 1e-2f) return {};
  return invalid(field, "must be of length 1, not " + to_text(length(normal)));
}

bool is_live(const Dynamics& dynamics, std::uint32_t body) {
  return body < dynamics.bodies.extent() && dynamics.bodies[body].creation_index != 0;
}

BodySpec spec_of(const SavedBody& body) {
  return {.type = body.type,
          .lock = body.lock,
          .can_sleep = body.can_sleep,
          .linear_damping = body.linear_damping,
          .angular_damping = body.angular_damping,
          .gravity_scale = body.gravity_scale,
          .sleep_when = body.sleep_when};
}

Result<void> load_bodies(const SavedDynamics& saved, std::span<const BodySpec> specs,
                         const CachedDynamics* cached, Dynamics& dynamics) {
  SKERRY_TRY(check_numbering(saved));
  const std::size_t count = saved.bodies.size();
  if (cached) SKERRY_TRY(check_same_size("caches.bodies", cached->bodies.size(), "bodies", count));
  dynamics.settings = saved.settings;
  dynamics.steps = saved.steps;

  // Indices are taken in rising order. A static holds each free one until all are taken.
  std::vector<std::uint32_t> owners(count + saved.free_bodies.size(), kNone);
  for (std::uint32_t i = 0; i < count; ++i) owners[saved.bodies[i].id.index - 1] = i;
  for (const std::uint32_t i : owners) {
    if (i == kNone) {
      add_body(dynamics, {}, {}, {}, false);
      continue;
    }
    const CachedBody hints = cached ? cached->bodies[i] : CachedBody{};
    SKERRY_TRY_ENTRY("bodies", i, check_saved_body(saved.bodies[i], specs[i], hints));
    insert_body(saved.bodies[i], specs[i], hints, dynamics);
  }
  for (const BodyId id : saved.free_bodies) {
    remove_body(dynamics, id.index);
    dynamics.bodies[id.index].generation = id.generation;
  }
  dynamics.last_creation_index = saved.last_creation_index;
  dynamics.moving_is_current = false;
  return {};
}

}  // namespace skerry::internal
