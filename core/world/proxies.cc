#include "core/world/proxies.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/base/tolerances.h"
#include "core/collision/narrowphase/ghost_contact.h"
#include "core/math/bounds.h"
#include "core/math/rotation.h"
#include "core/world/continuous.h"
#include "core/world/pairs.h"
#include "core/world/sensors.h"
#include "core/world/stops.h"

namespace skerry::internal::world {
namespace {

// Fat bounds leave this much room all round (in metres, or as a share of a small body's radius),
// and reach this many steps ahead, though not more than this many radii.
constexpr float kPadding = 0.05f;
constexpr float kPaddingShare = 0.25f;
constexpr float kStepsAhead = 3;
constexpr float kRadiiAhead = 4;
constexpr std::uint32_t kBodiesPerItem = 256;

// Those of two bodies overlap whenever the bodies are within their contact margin. A small body's
// grows with its speed, so its bounds reach ahead by the next step's displacement.
Bounds tight_bounds(const WorldState& state, std::uint32_t body, Vec3 displacement) {
  const float margin = margin_for(state.dynamics.tolerance(body, body));
  const Bounds still = inflate(world_bounds(state.proxies[body].placed), 0.5f * margin);
  const float growth = margin_for(kSlop * state.dynamics.settings().length_unit) - margin;
  if (growth <= 0) return still;
  return extrude(still, max(min(displacement, splat(growth)), splat(-growth)));
}

float padding_of(const WorldState& state, std::uint32_t body) {
  const BodySpec& spec = state.dynamics.spec(body);
  if (spec.type == BodyType::kStatic) return 0;
  return min(kPadding * state.dynamics.settings().length_unit, kPaddingShare * spec.outer_radius);
}

// Renews the slack. Returns new fat bounds if the old no longer hold the body, or are far too big.
std::optional<Bounds> refit(WorldState& state, std::uint32_t body, Vec3 displacement) {
  Proxy& proxy = state.proxies.edit(body);
  const Bounds tight = tight_bounds(state, body, displacement);
  const float padding = padding_of(state, body);
  const Vec3 reach = splat(kRadiiAhead * proxy.placed.shape->outer_radius);
  const Vec3 ahead = max(min(kStepsAhead * displacement, reach), -reach);
  const Bounds& old = state.space_of(body).broad_phase.bounds(body);
  proxy.slack = clearance(old, tight);
  if (proxy.slack >= 0 &&
      clearance(inflate(tight, 4 * padding + 2 * largest(abs(ahead))), old) >= 0) {
    return std::nullopt;
  }
  const Bounds fat = extrude(inflate(tight, padding), ahead);
  proxy.slack = clearance(fat, tight);
  return fat;
}

simd::Outline outline_of(const WorldState& state, std::uint32_t body) {
  const ShapeData& shape = *state.proxies[body].placed.shape;
  if (state.dynamics.spec(body).mass.center != Vec3{}) return {};
  const float seam =
      collision::seam_width(shape, kContactMargin * state.dynamics.settings().length_unit);
  if (shape.type == ShapeType::kBox) return {shape.half_extents, 0, 1, seam};
  if (!collision::is_swept_sphere(shape.type)) return {};
  return {{0, shape.half_height, 0}, shape.radius, shape.half_height > 0 ? 4.0f : 8.0f, seam};
}

void follow(WorldState& state, std::uint32_t body, Scratch& scratch, WorkerOutput& output) {
  Proxy& proxy = state.proxies.edit(body);
  const simd::PoseRecord& now = state.dynamics.center_pose(body);
  const Pose from = state.starts.edit(body).pose = proxy.placed.pose;
  state.starts.edit(body).moved_in = step_number(state);
  if (now.center == proxy.center && now.rotation == from.rotation) return;

  const ShapeData& shape = *proxy.placed.shape;
  const Vec3 displacement = scratch.travels[body] = now.center - proxy.center;
  const float turn = now.turning_radius * chord(from.rotation, now.rotation);
  const float travel = length(displacement) + turn;
  // A centre of mass that is not the shape's own adds to the radius. Only then is the spec fetched.
  const bool is_off_center = now.turning_radius != shape.turning_radius;
  const Vec3 center = is_off_center ? state.dynamics.spec(body).mass.center : shape.mass.center;
  proxy.placed.pose = {now.center - rotate(now.rotation, center), now.rotation};
  proxy.center = now.center;
  proxy.turned += turn;
  proxy.slack -= travel;
  if (proxy.slack < 0) {
    if (const std::optional<Bounds> fat = refit(state, body, displacement)) {
      output.new_bounds.push_back({body, *fat});
    }
  }
  if (is_fast(shape, travel, state.dynamics.settings().length_unit)) {
    output.fast_bodies.push_back({body, from, proxy.placed.pose});
  }
}

}  // namespace

void place_shape(WorldState& state, std::uint32_t body, const Pose& pose) {
  Proxy& proxy = reach(state.proxies, body);
  reach(state.queued_rounds, body);
  reach(state.starts, body);
  proxy.placed = {&ShapeAccess::data(state.colliders[body].shape), pose};
  proxy.center = state.dynamics.center_pose(body).center;
  state.dynamics.set_outline(body, outline_of(state, body));
}

void insert_bounds(WorldState& state, std::uint32_t body) {
  Proxy& proxy = state.proxies.edit(body);
  const Bounds tight = tight_bounds(state, body, kUsualStep * state.dynamics.velocity(body).linear);
  const Bounds fat = inflate(tight, padding_of(state, body));
  proxy.slack = clearance(fat, tight);
  state.space_of(body).broad_phase.insert(body, fat,
                                          state.dynamics.spec(body).type == BodyType::kStatic);
}

void grow_bounds(WorldState& state, std::uint32_t body) {
  if (measure_slack(state, body) >= 0) return;
  const Bounds old = state.space_of(body).broad_phase.bounds(body);
  const Bounds all = merge(old, tight_bounds(state, body, {}));
  const Vec3 size = all.max - all.min;
  const auto room = [&](Vec3 growth) {
    return Vec3{growth.x > 0 ? size.x : 0, growth.y > 0 ? size.y : 0, growth.z > 0 ? size.z : 0};
  };
  state.space_of(body).broad_phase.move(
      body, {all.min - 0.5f * room(old.min - all.min), all.max + 0.5f * room(all.max - old.max)});
  measure_slack(state, body);
}

float measure_slack(WorldState& state, std::uint32_t body) {
  return state.proxies.edit(body).slack = clearance(state.space_of(body).broad_phase.bounds(body),
                                                    tight_bounds(state, body, {}));
}

void update_bounds(WorldState& state, std::uint32_t body) {
  if (const std::optional<Bounds> fat = refit(state, body, {}))
    state.space_of(body).broad_phase.move(body, *fat);
}

void follow_bodies(WorldState& state, float time_step, Scratch& scratch) {
  const std::span<const std::uint32_t> moving = state.dynamics.moved_bodies();
  reach(scratch.travels, state.dynamics.body_extent());
  scratch.travel_time = time_step;
  Scheduler& scheduler = scratch.solver.scheduler();
  scheduler.for_ranges(moving.size(), kBodiesPerItem,
                       [&](std::uint32_t first, std::uint32_t last, std::uint32_t worker) {
                         for (std::uint32_t i = first; i < last; ++i)
                           follow(state, moving[i], scratch, scratch.outputs[worker]);
                       });
  std::vector<FastBody>& fast = scratch.outputs[0].fast_bodies;
  for (WorkerOutput& output : scratch.outputs) {
    if (&output.fast_bodies == &fast) continue;
    fast.insert(fast.end(), output.fast_bodies.begin(), output.fast_bodies.end());
    output.fast_bodies.clear();
  }
  sweep_against_statics(state, fast, scratch, [&] {
    for (WorkerOutput& output : scratch.outputs) {
      for (const auto& [body, bounds] : output.new_bounds)
        state.space_of(body).broad_phase.move(body, bounds);
      output.new_bounds.clear();
    }
  });
  if (fast.empty()) return;
  add_bullets_in_the_way(state, fast);
  sweep_against_movers(state, fast, scratch);
  apply_stops(state, fast, scratch);
  for (const FastBody& body : fast) find_sensor_crossings(state, body, scratch);
  fast.clear();
}

}  // namespace skerry::internal::world
