#include "core/world/continuous_statics.h"

#include <array>
#include <optional>
#include <tuple>

#include "core/base/tolerances.h"
#include "core/collision/cast/cast.h"
#include "core/collision/cast/center_guard.h"
#include "core/collision/cast/time_of_impact.h"
#include "core/world/materials.h"
#include "core/world/shape_views.h"

namespace skerry::internal::world {
namespace {

constexpr int kMaxCorrections = 3;  // One for each wall of a corner.
// In outer radii: half the widest box in which a body's statics are found all at once.
constexpr float kMostWayRadii = 4;

// Calls visit(other, the sweep, the other's shape) with the parts that they meet. It returns the
// time beyond which nothing more is wanted.
template <class Visit>
void visit_statics_along(const WorldState& state, std::uint32_t body, const collision::Sweep& sweep,
                         const Visit& visit) {
  state.space_of(body).broad_phase.cast(
      sweep.moving_box(), sweep.travel(),
      [&](std::uint32_t other) {
        if (!is_blocked_by(state, body, other)) return 1.0f;
        const ShapeView own = view_of(state, body, other);
        const ShapeView theirs = view_of(state, other, body);
        return visit(other, sweep.with_shape(own.shape()), theirs.placed());
      },
      collision::BroadPhase::Among::kStatic);
}

// The longest that any static body calls for. Of equal ones, the older body's.
Vec3 longest_correction(const WorldState& state, std::uint32_t body,
                        const collision::Sweep& sweep) {
  Vec3 longest;
  std::uint64_t longest_index = 0;
  visit_statics_along(state, body, sweep,
                      [&](std::uint32_t other, const collision::Sweep& mover,
                          const collision::PlacedShape& target) {
                        const Vec3 correction = center_correction(mover, target);
                        const std::uint64_t creation_index = state.dynamics.creation_index(other);
                        if (std::tuple(length_squared(correction), longest_index) >
                            std::tuple(length_squared(longest), creation_index)) {
                          longest = correction;
                          longest_index = creation_index;
                        }
                        return 1.0f;
                      });
  return longest;
}

Pose keep_center_outside(const WorldState& state, std::uint32_t body, const Pose& from, Pose to) {
  const ShapeData& shape = *state.proxies[body].placed.shape;
  const float negligible = 0.01f * shape.inner_radius;
  for (int round = 0; round <= kMaxCorrections; ++round) {
    const Vec3 correction = longest_correction(state, body, {shape, from, to});
    if (length(correction) <= negligible) return to;
    to.position += along_free_axes(state.dynamics.spec(body).lock, correction);
  }
  return from;  // It is being driven into a wedge.
}

// Nothing if no static body is near its path.
std::optional<float> first_impact(const WorldState& state, std::uint32_t body,
                                  const collision::Sweep& sweep) {
  std::optional<float> first;
  visit_statics_along(
      state, body, sweep,
      [&](std::uint32_t /*other*/, const collision::Sweep& mover,
          const collision::PlacedShape& target) {
        const auto& [shape, pose] = target;
        const float length_unit = state.dynamics.settings().length_unit;
        const float limit = first.value_or(1);
        first = time_of_impact(mover, {*shape, pose, pose}, length_unit, limit).value_or(limit);
        return *first;
      });
  return first;
}

// Whether it was stopped early by something with which it had a contact already.
bool is_held_back(const WorldState& state, std::uint32_t body, const collision::Sweep& sweep,
                  float time) {
  constexpr float kEarly = 0.25f;
  if (time > kEarly) return false;
  const float travel = length(sweep.travel()) + sweep.shape().turning_radius * sweep.turn_rate();
  bool touches = time * travel < kContactMargin * state.dynamics.settings().length_unit;
  const collision::PlacedShape start{&sweep.shape(), sweep.start()};
  state.space_of(body).broad_phase.query(
      world_bounds(start), collision::BroadPhase::Among::kStatic, [&](std::uint32_t other) {
        touches = touches || (is_blocked_by(state, body, other) &&
                              overlaps(start, state.proxies[other].placed));
      });
  return touches;
}

// A turn on the spot, as far as the whole sweep's but about the axis that contacts know of.
collision::Sweep turn_with_spin(const WorldState& state, std::uint32_t body,
                                const collision::Sweep& whole) {
  const Vec3 spin = state.dynamics.velocity(body).angular;
  const Vec3 way = (0.5f * whole.turn_rate() / max(length(spin), 1e-12f)) * spin;
  const Quat rotation = normalized(Quat{way.x, way.y, way.z, 1}) * whole.start().rotation;
  const Vec3 position = whole.center() - rotate(rotation, whole.shape().mass.center);
  return {whole.shape(), whole.start(), {position, normalized(rotation)}};
}

// A contact is content if a point's turning away cancels its approach, but over a long turn the
// two part company, and the same stop would recur on every step. Taken one after the other, the
// turn or the travel gets the body to somewhere new.
Pose turn_then_travel(const WorldState& state, std::uint32_t body, const collision::Sweep& whole) {
  const collision::Sweep turn = turn_with_spin(state, body, whole);
  const float turned = first_impact(state, body, turn).value_or(1);
  const Pose pose = turn.at(turned);
  const float margin = kContactMargin * state.dynamics.settings().length_unit;
  if (turned < 1 && turned * whole.shape().turning_radius * turn.turn_rate() > margin) return pose;
  const collision::Sweep travel(whole.shape(), pose,
                                {pose.position + whole.travel(), pose.rotation});
  return travel.at(first_impact(state, body, travel).value_or(1));
}

// Where a sweep ends, given the time of its first impact or 1.
StaticStop end_of_leg(const WorldState& state, std::uint32_t body, const collision::Sweep& sweep,
                      float time) {
  const bool turns = sweep.shape().turning_radius > 0 && sweep.turn_rate() > 0;
  const Pose stop = turns && is_held_back(state, body, sweep, time)
                        ? turn_then_travel(state, body, sweep)
                        : sweep.at(time);
  return {keep_center_outside(state, body, sweep.start(), stop), time};
}

StaticStop sweep_leg(const WorldState& state, std::uint32_t body, const Pose& from,
                     const Pose& to) {
  const collision::Sweep sweep(*state.proxies[body].placed.shape, from, to);
  const std::optional<float> time = first_impact(state, body, sweep);
  return time ? end_of_leg(state, body, sweep, *time) : StaticStop{to};
}

// Two poses do not say which way round a body turned. If the short way disagrees with its spin, and
// no bounce can explain that, this is a pose on the way that it really went.
std::optional<Pose> midway_the_long_way(const WorldState& state, std::uint32_t body,
                                        const Pose& from, const Pose& to) {
  constexpr float kLongTurn = 0.92f;  // The cosine of half of about 45 degrees.
  constexpr float kWildSpin = 350;    // In rad/s: about a whole turn in a step of 1/60 s.
  const ShapeData& shape = *state.proxies[body].placed.shape;
  if (shape.turning_radius == 0) return {};
  const Quat turn = to.rotation * conjugate(from.rotation);
  const Vec3 axis = (turn.w < 0 ? -1.0f : 1.0f) * vector_part(turn);
  const Vec3 spin = state.dynamics.velocity(body).angular;
  const float speed = length(spin);
  if (speed < kWildSpin && std::abs(turn.w) > kLongTurn) return {};
  if (dot(axis, spin) >= (speed < kWildSpin ? -0.7f : 0.7f) * length(axis) * speed) return {};
  const Vec3 way = (length(axis) / speed) * spin;
  const Quat rotation = normalized(Quat{way.x, way.y, way.z, 1 - std::abs(turn.w)}) * from.rotation;
  const Vec3 center =
      lerp(to_world(from, shape.mass.center), to_world(to, shape.mass.center), 0.5f);
  return Pose{center - rotate(rotation, shape.mass.center), rotation};
}

}  // namespace

bool is_blocked_by(const WorldState& state, std::uint32_t body, std::uint32_t other) {
  const Collider& own = state.colliders[body];
  const Collider& theirs = state.colliders[other];
  if (other == body || !are_solid_to_each_other(own, theirs) || !may_collide(state, body, other))
    return false;
  if (own.is_plain && theirs.is_plain) return true;
  const auto may_land = [&](std::uint32_t faller, std::uint32_t platform) {
    return !state.colliders[platform].one_way ||
           is_above(state, {state.proxies[faller].placed.shape, start_of(state, faller)}, platform,
                    start_of(state, platform));
  };
  return may_land(body, other) && may_land(other, body) && !view_of(state, body, other).empty();
}

StaticStop stop_at_statics(const WorldState& state, std::uint32_t body, const Pose& from,
                           const Pose& to) {
  const std::optional<Pose> midway = midway_the_long_way(state, body, from, to);
  if (!midway) return sweep_leg(state, body, from, to);
  const StaticStop first = sweep_leg(state, body, from, *midway);
  if (first.time < 1) return {first.pose, 0.5f * first.time};
  const StaticStop second = sweep_leg(state, body, first.pose, to);
  return {second.pose, 0.5f + 0.5f * second.time};
}

void stop_at_statics(const WorldState& state, std::span<FastBody> bodies,
                     const simd::Kernels& kernels, collision::StaticImpacts& impacts) {
  struct Leg {
    FastBody* fast;
    collision::Sweep sweep;
    collision::StaticImpact impact;
    bool is_abandoned = false;
  };
  const auto finish = [](FastBody& fast, const StaticStop& stop) {
    fast.static_time = stop.time;
    fast.stopped = stop.pose != fast.to;
    fast.to = stop.pose;
  };
  std::array<Leg, kSweepsPerRun> legs;
  std::size_t count = 0;
  impacts.begin(state.dynamics.settings().length_unit);
  for (FastBody& fast : bodies) {
    fast.unhindered = fast.to;
    if (!can_be_stopped(state, fast.body)) continue;
    const Proxy& proxy = state.proxies[fast.body];
    const ShapeData& shape = *proxy.placed.shape;
    // This holds it throughout the step, whichever way it turns.
    const Vec3 first = to_world(fast.from, shape.mass.center);
    const Bounds way = inflate(merge(Bounds{first, first}, to_world(fast.to, shape.mass.center)),
                               shape.outer_radius);
    Leg* leg = nullptr;
    bool is_plain = true;
    const auto add = [&](std::uint32_t other) {
      if (!is_plain || !is_blocked_by(state, fast.body, other)) return;
      if (ShapeView::has_classes(shape) ||
          ShapeView::has_classes(*state.proxies[other].placed.shape)) {
        is_plain = false;
        if (leg != nullptr) leg->is_abandoned = true;
        return;
      }
      if (leg == nullptr) {
        is_plain = !midway_the_long_way(state, fast.body, fast.from, fast.to);
        if (!is_plain) return;
        leg = &(legs[count++] = {&fast, {shape, fast.from, fast.to}});
      }
      impacts.add(leg->sweep, state.proxies[other].placed, leg->impact);
    };
    // The box around a long way holds far more than the way does.
    if (largest(half_extents(way)) > kMostWayRadii * shape.outer_radius) {
      is_plain = false;
    } else {
      state.space_of(fast.body).broad_phase.query(way, collision::BroadPhase::Among::kStatic, add);
    }
    if (!is_plain) finish(fast, stop_at_statics(state, fast.body, fast.from, fast.to));
  }
  impacts.finish(kernels);
  for (const Leg& leg : std::span(legs).first(count)) {
    if (leg.is_abandoned || (leg.impact.time == 1 && !leg.impact.may_need_correction)) continue;
    finish(*leg.fast, end_of_leg(state, leg.fast->body, leg.sweep, leg.impact.time));
  }
}

}  // namespace skerry::internal::world
