// Loads bodies under the handles that they had.

#include <algorithm>
#include <string>

#include "core/base/check.h"
#include "core/dynamics/bodies.h"
#include "core/dynamics/joint_checks.h"
#include "core/dynamics/persistence.h"
#include "core/dynamics/sleep.h"
#include "core/dynamics/state_hash.h"
#include "core/schema/check_fields.h"

namespace skerry::internal::dynamics {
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

Result<void> check_saved_body(const SavedBody& body, const CachedBody& cached) {
  schema::FieldChecker checker;
  schema::spec_fields(checker, body.spec);
  SKERRY_TRY(std::move(checker).result());
  SKERRY_TRY(check_mass(body.spec));
  SKERRY_TRY(check_reach("center", body.center));
  SKERRY_TRY(check_coordinates("remainder", body.remainder, kMaxRemainder));
  SKERRY_TRY(check_unit("rotation", body.rotation));
  SKERRY_TRY(check_velocity(body.spec.type, {body.linear_velocity, body.angular_velocity}));
  if (body.sleep_timer < 0) return invalid("sleep_timer", "is " + to_text(body.sleep_timer));
  const bool dynamic = body.spec.type == BodyType::kDynamic;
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

void insert_body(const SavedBody& saved, const CachedBody& cached, State& state) {
  const Twist velocity{saved.linear_velocity, saved.angular_velocity};
  const std::uint32_t body =
      add_body(state, saved.spec, {{}, saved.rotation}, velocity, saved.asleep);
  state.poses.edit(body).center = saved.center;
  state.user_data.edit(body) = saved.user_data;
  simd::BodyRow row = state.storage.read_body(body);
  row.velocity = velocity;
  row.load = {saved.force, saved.torque};
  row.rest = {.timer = saved.sleep_timer,
              .ready = cached.ready ? 1.0f : 0.0f,
              .acceleration = cached.acceleration,
              .steady_time = cached.steady_time};
  row.remainder = saved.remainder;
  state.storage.write_body(body, row);
  state.graph.set_ready(body, cached.ready);

  BodyEntry& entry = state.bodies.edit(body);
  entry.creation_index = saved.creation_index;
  entry.generation = saved.id.generation;
  state.set_born_asleep(body, cached.born_asleep);
  entry.reported_asleep = saved.reported_asleep;
  entry.teleported = cached.teleported;
  renew_hash(state, body);
  if (cached.teleported) list_as_moving(state, body);
  entry.is_quiet = cached.is_quiet;
  if (cached.is_quiet || (saved.reported_asleep && !saved.asleep))
    state.sleep_changed.push_back(body);
}

}  // namespace

Result<void> load_bodies(const SavedDynamics& saved, const CachedDynamics* cached, State& state) {
  SKERRY_TRY(check_numbering(saved));
  const std::size_t count = saved.bodies.size();
  if (cached) SKERRY_TRY(check_same_size("caches.bodies", cached->bodies.size(), "bodies", count));
  state.settings = saved.settings;
  state.steps = saved.steps;

  // Indices are taken in rising order. A static holds each free one until all are taken.
  std::vector<std::uint32_t> owners(count + saved.free_bodies.size(), kNone);
  for (std::uint32_t i = 0; i < count; ++i) owners[saved.bodies[i].id.index - 1] = i;
  for (const std::uint32_t i : owners) {
    if (i == kNone) {
      add_body(state, {}, {}, {}, false);
      continue;
    }
    const CachedBody hints = cached ? cached->bodies[i] : CachedBody{};
    SKERRY_TRY_ENTRY("bodies", i, check_saved_body(saved.bodies[i], hints));
    insert_body(saved.bodies[i], hints, state);
  }
  for (const BodyId id : saved.free_bodies) {
    remove_body(state, id.index);
    state.bodies.edit(id.index).generation = id.generation;
  }
  state.last_creation_index = saved.last_creation_index;
  state.moving_is_current = false;
  return {};
}

}  // namespace skerry::internal::dynamics
