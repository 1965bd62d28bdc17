#include "core/dynamics/activity.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <tuple>
#include <unordered_set>

#include "core/base/platform.h"
#include "core/dynamics/step_constants.h"
#include "core/math/vector.h"

namespace skerry::internal::dynamics {
namespace {

using simd::BodyRow;

// Three neighbouring fields of a body's row.
struct Thresholds {
  float linear = 0;
  float angular = 0;
  float time = 0;
};
static_assert(offsetof(BodyRow, sleep_time) == offsetof(BodyRow, sleep_linear_speed) + 8);

// Below this, in metres or radians a second, a drive has come to rest.
constexpr float kStillSpeed = 1e-5f;

bool is_motor(const simd::AxisFields<simd::InRow>& axis) {
  return axis.max_force > 0 && axis.damping > 0 && axis.stiffness <= 0 && axis.speed != 0;
}

bool is_drive_under_way(const simd::AxisFields<simd::InRow>& axis) {
  return axis.max_force > 0 && (axis.stiffness > 0 || axis.force != 0) &&
         std::abs(axis.last_speed) > kStillSpeed;
}

bool is_conveying(const simd::ContactRow& row) {
  return row.surface.velocity != Vec3{} && row.friction > 0;
}

// A step ends by restarting the timers of bodies beside a moving kinematic one, a working drive, a
// belt or a driven wheel. Of several causes the surest is named, and then that of least index,
// since links come in no fixed order.
void find_what_restarts_timer(const State& state, Activity& activity) {
  auto best = std::tuple(kNone, kNone, AwakeReason::kSettling);
  const auto offer = [&](std::uint32_t rank, std::uint32_t cause, AwakeReason reason) {
    best = std::min(best, std::tuple(rank, cause, reason));
  };
  for (const Adjacency::Link link : state.graph.edges().links(activity.body)) {
    if (!state.is_dynamic(link.other) && state.is_moving(link.other))
      offer(0, link.other, AwakeReason::kHeldByKinematic);
    const Constraint& constraint = state.constraints[link.edge];
    if (is_joint(constraint.kind)) {
      const auto axes = state.storage.read<simd::JointRow>(link.edge).axes;
      if (std::ranges::any_of(axes, is_motor)) offer(1, constraint.owner, AwakeReason::kDriven);
      if (std::ranges::any_of(axes, is_drive_under_way))
        offer(4, constraint.owner, AwakeReason::kDriven);
    } else if (!is_contact(constraint.kind)) {
      const auto wheel = state.storage.read<simd::WheelRow>(link.edge);
      if (std::abs(wheel.drive_torque) > wheel.brake_torque)
        offer(2, state.graph.edges().ends(link.edge)[1], AwakeReason::kWheelDriven);
    } else if (constraint.kind == simd::Kind::kSurface && constraint.touching &&
               is_conveying(state.storage.read<simd::ContactRow>(link.edge))) {
      offer(3, link.other, AwakeReason::kConveyed);
    }
  }
  std::tie(std::ignore, activity.cause, activity.reason) = best;
}

bool exceeds(const Twist& velocity, float linear, float angular) {
  const bool by_speed = length(velocity.linear) > linear;
  const bool by_spin = length(velocity.angular) > angular;
  return by_speed || by_spin;
}

// Of a body that is awake. The tests are those of `finish` in simd/body_kernels.cc.
SKERRY_ALWAYS_INLINE void explain(const State& state, const Thresholds& limits, bool is_too_fast,
                                  Activity& activity) {
  const bool is_dynamic = activity.island != kNone;
  if (is_dynamic && (limits.linear < 0 || limits.angular < 0)) {
    activity.reason = AwakeReason::kMayNotSleep;
  } else if (is_dynamic && state.graph.is_ready(activity.body)) {
    activity.reason = AwakeReason::kWaiting;
  } else if (is_dynamic && activity.sleep_timer > 0) {
    activity.reason =
        activity.sleep_timer < limits.time ? AwakeReason::kSettling : AwakeReason::kGatheringSpeed;
  } else if (!is_dynamic || is_too_fast) {
    activity.reason = AwakeReason::kTooFast;
  } else {
    find_what_restarts_timer(state, activity);
  }
}

void visit_group(const State& state, std::uint32_t group,
                 FunctionRef<void(std::span<const Activity>)> visit) {
  const simd::LaneTable& lanes = state.storage.group(group).bodies;
  std::array<Activity, simd::kBlockLanes> found;
  for (std::uint32_t first = 0; first < lanes.size(); first += simd::kBlockLanes) {
    const auto& block = *reinterpret_cast<const simd::BodyFields<simd::InLanes>*>(
        lanes.block(first / simd::kBlockLanes));
    const std::uint32_t count = std::min(simd::kBlockLanes, lanes.size() - first);
    const auto velocity = [&](std::uint32_t i) {
      const auto& [linear, angular] = block.velocity;
      return Twist{{linear.x[i], linear.y[i], linear.z[i]},
                   {angular.x[i], angular.y[i], angular.z[i]}};
    };
    std::array<std::int32_t, simd::kBlockLanes> is_too_fast;
    for (std::uint32_t i = 0; i < simd::kBlockLanes; ++i) {
      is_too_fast[i] =
          exceeds(velocity(i), block.sleep_linear_speed[i], block.sleep_angular_speed[i]) ? 1 : 0;
    }
    for (std::uint32_t i = 0; i < count; ++i) {
      const auto body = static_cast<std::uint32_t>(block.id[i]);
      found[i] = {.body = body,
                  .velocity = velocity(i),
                  .sleep_timer = block.rest.timer[i],
                  .island = state.graph.island_of(body)};
      explain(state,
              {block.sleep_linear_speed[i], block.sleep_angular_speed[i], block.sleep_time[i]},
              is_too_fast[i] != 0, found[i]);
    }
    visit(std::span(found).first(count));
  }
}

JointLoad to_load(std::uint32_t joint, const Twist& reaction) {
  return {joint, length(reaction.linear), length(reaction.angular)};
}

void read_block_of_loads(const State& state, const simd::LaneTable& lanes, std::uint32_t first,
                         std::vector<JointLoad>& loads) {
  for (std::uint32_t lane = first; lane < std::min(first + simd::kBlockLanes, lanes.size());
       ++lane) {
    loads.push_back(to_load(state.constraints[lanes.read<std::uint32_t>(lane)].owner,
                            lanes.read<Twist>(lane, offsetof(simd::JointRow, reaction))));
  }
}

}  // namespace

Activity activity_of(const State& state, std::uint32_t body) {
  const Storage& storage = state.storage;
  Activity activity{.body = body,
                    .velocity = storage.read_body<Twist>(body, offsetof(BodyRow, velocity)),
                    .sleep_timer = storage.read_body<float>(body, offsetof(BodyRow, rest.timer)),
                    .island = state.graph.island_of(body)};
  if (state.is_moving(body)) {
    const auto limits = storage.read_body<Thresholds>(body, offsetof(BodyRow, sleep_linear_speed));
    explain(state, limits, exceeds(activity.velocity, limits.linear, limits.angular), activity);
  }
  return activity;
}

JointLoad load_of(const State& state, std::uint32_t joint) {
  return to_load(joint,
                 state.storage.read<simd::JointRow>(state.joints[joint].constraint).reaction);
}

void visit_awake(const State& state, FunctionRef<void(std::span<const Activity>)> visit) {
  visit_group(state, kKinematicGroup, visit);
  for (const std::uint32_t group : state.storage.groups()) visit_group(state, group, visit);
}

std::size_t read_awake_loads(const State& state, Turn turn, std::vector<JointLoad>& loads) {
  const Storage& storage = state.storage;
  if (state.joints.count() == 0) return 0;
  std::size_t awake = 0;
  std::uint32_t asked = 0;
  const auto has_turn = [&] { return asked++ % turn.period == turn.number % turn.period; };
  for (const std::uint32_t index : storage.groups()) {
    const Group& group = storage.group(index);
    for (const std::uint32_t number : group.batches) {
      if (!is_joint(storage.batch(number).kind)) continue;
      const simd::LaneTable& lanes = storage.batch(number).lanes;
      awake += lanes.size();
      for (std::uint32_t first = 0; first < lanes.size(); first += simd::kBlockLanes) {
        if (has_turn()) read_block_of_loads(state, lanes, first, loads);
      }
    }
    for (const DirectRow& direct : group.direct) {
      const Constraint& constraint = state.constraints[direct.constraint];
      if (!is_joint(constraint.kind)) continue;
      ++awake;
      if (has_turn())
        loads.push_back(to_load(constraint.owner, storage.joint_row(direct).reaction));
    }
  }
  return awake;
}

void find_component(const State& state, std::uint32_t body, FunctionRef<bool(std::uint32_t)> is_new,
                    std::vector<std::uint32_t>& component) {
  component.clear();
  if (is_new(body)) component.push_back(body);
  for (std::size_t next = 0; next < component.size(); ++next) {
    for (const Adjacency::Link link : state.graph.edges().links(component[next])) {
      if (state.is_dynamic(link.other) && is_new(link.other)) component.push_back(link.other);
    }
  }
}

AwakeReport why_awake(const State& state, std::uint32_t body, std::vector<BodyId>& waits_for) {
  const Activity activity = activity_of(state, body);
  AwakeReport report{.reason = activity.reason,
                     .linear_speed = length(activity.velocity.linear),
                     .angular_speed = length(activity.velocity.angular)};
  waits_for.clear();
  if (!state.is_dynamic(body)) return report;
  const SleepLimits limits = sleep_limits(state.settings, state.specs[body]);
  report.linear_threshold = limits.linear;
  report.angular_threshold = limits.angular;
  report.sleep_timer = activity.sleep_timer;
  report.sleep_time = limits.time;
  if (is_caused_by_body(activity.reason)) report.body = state.id_of(activity.cause);
  if (activity.reason == AwakeReason::kDriven)
    report.joint = {activity.cause, state.joints[activity.cause].generation};
  if (!state.is_moving(body)) return report;

  std::unordered_set<std::uint32_t> seen;
  std::vector<std::uint32_t> component;
  find_component(
      state, body, [&](std::uint32_t other) { return seen.insert(other).second; }, component);
  std::ranges::sort(component, {},
                    [&](std::uint32_t member) { return state.bodies[member].creation_index; });
  for (const std::uint32_t member : component) {
    if (member != body && !state.graph.is_ready(member)) waits_for.push_back(state.id_of(member));
  }
  return report;
}

}  // namespace skerry::internal::dynamics
