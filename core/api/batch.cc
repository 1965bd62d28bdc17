// The Batch facade. It finds a world's shard, translates handles, and calls that shard's World.

#include <skerry/batch.h>

#include <algorithm>
#include <string>
#include <utility>

#include "core/api/batch_state.h"
#include "core/base/check.h"
#include "core/base/float_mode.h"
#include "core/dynamics/bodies.h"
#include "core/dynamics/joint_checks.h"
#include "core/world/member_copy.h"

namespace skerry {

using namespace internal;

namespace {

using dynamics::Dynamics;
using dynamics::MemberRange;
using dynamics::Rebase;

constexpr std::size_t kMaxWorlds = std::size_t{1} << 20;
// A shard takes whole registers of worlds, up to about so many bodies.
constexpr std::size_t kShardBodies = 400;

std::size_t worlds_per_shard(std::size_t bodies) {
  const std::size_t fit = kShardBodies / bodies;
  if (fit >= simd::kBlockLanes) return fit - fit % simd::kBlockLanes;
  return std::clamp<std::size_t>(2 * fit, 1, simd::kBlockLanes);
}

// One world, in its shard. ShardType may be const.
template <class ShardType>
struct Located {
  ShardType& shard;
  std::uint32_t member;

  [[nodiscard]] const Dynamics& solver() const { return shard.state().dynamics; }
  [[nodiscard]] Rebase outwards() const { return {.from = solver().range_of(member)}; }

  // Each checks one of the world's handles, and returns the shard's.
  Result<BodyId> find(BodyId body) const {
    const MemberRange range = solver().range_of(member);
    const BodyId own{range.body_base + body.index, body.generation};
    if (body.index < range.body_extent && range.holds(own) && solver().check_body(own)) return own;
    return dynamics::no_such_body(body);
  }
  Result<JointId> find(JointId joint) const {
    const MemberRange range = solver().range_of(member);
    const JointId own{range.joint_base + joint.index, joint.generation};
    if (joint.index < range.joint_extent && solver().check_joint(own)) return own;
    return dynamics::no_such_joint(joint);
  }

  [[nodiscard]] World copy() const {
    World alone;
    world::transplant_world(shard.state(), member, WorldAccess::simulation(alone).state, 0);
    return alone;
  }
  void replace_with(const World& alone) const {
    world::transplant_world(WorldAccess::state(alone), 0, shard.state(), member);
  }
};

// Returns call(the world, located).
template <class State, class Call>
auto in_world(State& batch, std::size_t world, const Call& call) {
  const FloatMode float_mode;
  using Place = Located<std::remove_reference_t<decltype(batch.shards[0])>>;
  using Outcome = decltype(call(std::declval<Place>()));
  if (world >= batch.size) {
    return Outcome(invalid("world", "must be less than " + std::to_string(batch.size) + ", not " +
                                        std::to_string(world)));
  }
  return call(Place{batch.shards[world / batch.worlds_per_shard],
                    static_cast<std::uint32_t>(world % batch.worlds_per_shard)});
}

// Returns call(the world, located; the shard's handle).
template <class State, class Handle, class Call>
auto with_handle(State& batch, std::size_t world, Handle handle, const Call& call) {
  return in_world(batch, world, [&](auto place) -> decltype(call(place, handle)) {
    const Result<Handle> own = place.find(handle);
    SKERRY_TRY(own);
    return call(place, own.value());
  });
}

Result<void> check_fits(const Dynamics& original, const Dynamics& restored) {
  Settings settings = restored.settings();
  settings.gravity = original.settings().gravity;
  if (settings != original.settings()) {
    return invalid("snapshot", "has other settings than the batch. Only gravity may differ");
  }
  const auto check_room = [](std::uint32_t needed, std::uint32_t room, const char* items) {
    if (needed <= room) return Result<void>();
    return Result<void>(Error{ErrorCode::kLimitExceeded, "snapshot",
                              "needs room for " + std::to_string(needed) + " " + items +
                                  ", and each world of this batch has room for " +
                                  std::to_string(room)});
  };
  const MemberRange needed = restored.range_of(0);
  const MemberRange room = original.range_of(0);
  SKERRY_TRY(check_room(needed.body_extent - 1, room.body_extent - 1, "bodies"));
  return check_room(needed.joint_extent, room.joint_extent, "joints");
}

}  // namespace

void BatchState::for_each_shard(Executor* executor,
                                FunctionRef<void(Shard&, world::Scratch&)> work) {
  const bool is_lone = shards.size() == 1;
  scheduler.bind(is_lone ? nullptr : executor);
  if (scratches.size() < scheduler.size()) scratches.resize(scheduler.size());
  scheduler.for_ranges(shards.size(), 1,
                       [&](std::uint32_t first, std::uint32_t last, std::uint32_t worker) {
                         scratches[worker].bind(is_lone ? executor : nullptr);
                         for (; first < last; ++first) work(shards[first], scratches[worker]);
                       });
}

Result<Batch> Batch::copies_of(const World& original, std::size_t count) {
  const FloatMode float_mode;
  const world::WorldState& source = WorldAccess::state(original);
  const MemberRange room = source.dynamics.range_of(0);
  const std::size_t bodies = std::max(room.body_extent - 1, 1U);
  if (count == 0) return invalid("count", "must be at least 1");
  if (count > kMaxWorlds) return over_limit("count", count, kMaxWorlds);
  if (count * bodies > dynamics::kMaxBodies)
    return over_limit("bodies", count * bodies, dynamics::kMaxBodies);

  auto batch = std::make_unique<BatchState>();
  world::transplant_world(source, 0, WorldAccess::simulation(batch->original).state, 0);
  batch->size = count;
  batch->worlds_per_shard = worlds_per_shard(bodies);
  for (std::size_t first = 0; first < count; first += batch->worlds_per_shard) {
    const auto size = static_cast<std::uint32_t>(std::min(batch->worlds_per_shard, count - first));
    Shard& shard = batch->shards.emplace_back(Shard{{}, std::vector<world::Space>(size), first});
    SKERRY_TRY(shard.engine.set_settings(original.settings()));
    shard.state().dynamics.make_members(size, room);
    shard.state().member_spaces = shard.spaces;
    for (std::uint32_t member = 0; member < size; ++member)
      world::transplant_world(source, 0, shard.state(), member);
  }
  return Batch(std::move(batch));
}

Batch::Batch(std::unique_ptr<BatchState> state) : state_(std::move(state)) {}
Batch::Batch(Batch&& other) noexcept = default;
Batch& Batch::operator=(Batch&& other) noexcept = default;
Batch::~Batch() = default;

std::size_t Batch::size() const { return state_->size; }

Result<void> Batch::step(float time_step, Executor* executor) {
  const FloatMode float_mode;
  SKERRY_TRY(check_time_step(time_step));
  SKERRY_TRY(simd::chosen_kernels());
  state_->for_each_shard(
      executor, [&](Shard& shard, world::Scratch& scratch) { shard.step(time_step, scratch); });
  return {};
}

Result<Events> Batch::events(std::size_t world) {
  return in_world(*state_, world, [&](auto place) -> Result<Events> {
    const Events all = place.shard.engine.events();
    const auto own = [&](auto shared, auto& list) {
      list.clear();
      place.outwards().append(shared, list);
      return std::span(list);
    };
    dynamics::StepEvents& kept = state_->events;
    return Events{.contact_begins = own(all.contact_begins, kept.contact_begins),
                  .contact_ends = own(all.contact_ends, kept.contact_ends),
                  .sensor_enters = own(all.sensor_enters, state_->sensor_enters),
                  .sensor_exits = own(all.sensor_exits, state_->sensor_exits),
                  .slept = own(all.slept, kept.slept),
                  .woke = own(all.woke, kept.woke),
                  .moved = own(all.moved, kept.moved),
                  .lost = own(all.lost, kept.lost),
                  .broken_joints = own(all.broken_joints, kept.broken_joints),
                  .contact_hits = own(all.contact_hits, kept.contact_hits)};
  });
}

Result<void> Batch::reset(std::size_t world) {
  return in_world(*state_, world, [&](auto place) -> Result<void> {
    place.replace_with(state_->original);
    return {};
  });
}

Result<void> Batch::snapshot(std::size_t world, Snapshot& into) const {
  return in_world(std::as_const(*state_), world, [&](auto place) -> Result<void> {
    place.copy().snapshot(into);
    return {};
  });
}

Result<void> Batch::restore(std::size_t world, const Snapshot& snapshot) {
  return in_world(*state_, world, [&](auto place) -> Result<void> {
    SKERRY_TRY(state_->restored.restore(snapshot));
    SKERRY_TRY(check_fits(WorldAccess::state(state_->original).dynamics,
                          WorldAccess::state(state_->restored).dynamics));
    place.replace_with(state_->restored);
    return {};
  });
}

Result<std::uint64_t> Batch::state_hash(std::size_t world) const {
  return in_world(std::as_const(*state_), world, [&](auto place) -> Result<std::uint64_t> {
    return place.solver().member_hash(place.member);
  });
}

Result<Settings> Batch::settings(std::size_t world) const {
  return in_world(std::as_const(*state_), world, [&](auto place) -> Result<Settings> {
    return place.solver().member_settings(place.member);
  });
}

Result<void> Batch::set_gravity(std::size_t world, Vec3 gravity) {
  return in_world(*state_, world, [&](auto place) {
    return place.shard.state().dynamics.set_member_gravity(place.member, gravity);
  });
}

// ---- Bodies ----

Result<BodyState> Batch::body(std::size_t world, BodyId body) const {
  return with_handle(std::as_const(*state_), world, body,
                     [](auto place, BodyId own) { return place.shard.engine.body(own); });
}

Result<void> Batch::contacts(std::size_t world, BodyId body, std::vector<Contact>& contacts) const {
  return with_handle(std::as_const(*state_), world, body, [&](auto place, BodyId own) {
    place.solver().read_contacts(own.index, contacts);
    for (Contact& contact : contacts) contact = place.outwards()(contact);
    return Result<void>();
  });
}

Result<BodyDef> Batch::body_def(std::size_t world, BodyId body) const {
  return with_handle(std::as_const(*state_), world, body,
                     [](auto place, BodyId own) { return place.shard.engine.body_def(own); });
}

Result<void> Batch::set_body_def(std::size_t world, BodyId body, const BodyDef& def) {
  return with_handle(*state_, world, body, [&](auto place, BodyId own) -> Result<void> {
    if (!def.asleep || place.solver().is_sleeper(own.index))
      return place.shard.engine.set_body_def(own, def);
    // Putting a body to sleep finds the contacts of all edits so far. Other worlds' must wait.
    World alone = place.copy();
    SKERRY_TRY(alone.set_body_def(body, def));
    place.replace_with(alone);
    return {};
  });
}

Result<void> Batch::set_pose(std::size_t world, BodyId body, const Pose& pose) {
  return with_handle(*state_, world, body, [&](auto place, BodyId own) {
    return place.shard.engine.set_pose(own, pose);
  });
}

Result<void> Batch::set_velocity(std::size_t world, BodyId body, Vec3 linear, Vec3 angular) {
  return with_handle(*state_, world, body, [&](auto place, BodyId own) {
    return place.shard.engine.set_velocity(own, linear, angular);
  });
}

Result<void> Batch::apply_force(std::size_t world, BodyId body, Vec3 force,
                                std::optional<Vec3> point) {
  return with_handle(*state_, world, body, [&](auto place, BodyId own) {
    return place.shard.engine.apply_force(own, force, point);
  });
}

Result<void> Batch::apply_torque(std::size_t world, BodyId body, Vec3 torque) {
  return with_handle(*state_, world, body, [&](auto place, BodyId own) {
    return place.shard.engine.apply_torque(own, torque);
  });
}

Result<void> Batch::apply_impulse(std::size_t world, BodyId body, Vec3 impulse,
                                  std::optional<Vec3> point) {
  return with_handle(*state_, world, body, [&](auto place, BodyId own) {
    return place.shard.engine.apply_impulse(own, impulse, point);
  });
}

Result<void> Batch::apply_angular_impulse(std::size_t world, BodyId body, Vec3 impulse) {
  return with_handle(*state_, world, body, [&](auto place, BodyId own) {
    return place.shard.engine.apply_angular_impulse(own, impulse);
  });
}

// ---- Joints ----

Result<JointState> Batch::joint(std::size_t world, JointId joint) const {
  return with_handle(std::as_const(*state_), world, joint,
                     [](auto place, JointId own) -> Result<JointState> {
                       return place.outwards()(place.solver().joint_state(own.index));
                     });
}

Result<void> Batch::tune_joint(std::size_t world, JointId joint, const JointTuning& tuning) {
  return with_handle(*state_, world, joint, [&](auto place, JointId own) {
    return place.shard.engine.tune_joint(own, tuning);
  });
}

Result<void> Batch::set_joint_targets(std::size_t world, std::span<const JointTarget> targets) {
  return in_world(*state_, world, [&](auto place) -> Result<void> {
    std::vector<JointTarget>& own = state_->targets;
    own.assign(targets.begin(), targets.end());
    for (std::size_t i = 0; i < own.size(); ++i) {
      const Result<JointId> joint = place.find(own[i].joint);
      SKERRY_TRY_ENTRY("targets", i, joint);
      own[i].joint = joint.value();
    }
    return place.shard.engine.set_joint_targets(own);
  });
}

}  // namespace skerry
