// GJK (Gilbert, Johnson and Keerthi, 1988) moves a simplex towards a target outside the Minkowski
// difference. Each iteration adds the support point along the direction from the simplex to the
// target, and keeps the part of the simplex that is nearest to it. For sets that are apart the
// target is the origin, and
//
//   -reach <= distance <= |nearest point of the simplex|.
//
// In overlap the origin is inside, so the target is put just beyond the nearest supporting plane
// found so far, and moves with it (after Nordby, "Seeking the Tootbird", 2019). That ends at a
// local minimum of the depth, for the price of a distance. Only deep overlap needs EPA.
#include "core/collision/distance/gjk.h"

#include <algorithm>
#include <cmath>

#include "core/base/platform.h"
#include "core/collision/distance/epa.h"
#include "core/collision/distance/simplex.h"

namespace skerry::internal::collision {
namespace {

constexpr int kMaxIterations = 96;
// A lower bound will do for a far pair once it is this much of the upper bound.
constexpr double kTightEnough = 0.8;

enum class GjkStatus : std::uint8_t { kFound, kFar, kUndecided };

struct GjkState {
  Simplex simplex;
  Double3 direction;  // Of unit length.
  double reach;       // Of the difference, along the direction.
};

// The most that a cached axis's squared length may differ from 1. It is normalised before use.
constexpr float kUnitAxisError = 0.5f;

bool has_axis(const DistanceCache& cache) {
  return std::abs(length_squared(cache.axis) - 1) < kUnitAxisError;
}

void load_simplex(const ConvexPair& pair, const DistanceCache& cache, Simplex& simplex) {
  simplex.count = cache.count <= 3 ? cache.count : 0;
  for (std::uint32_t i = 0; i < simplex.count; ++i) {
    simplex.vertices[i] = minkowski_vertex(pair, vertex_with_id(pair.a, cache.vertices_a[i]),
                                           vertex_with_id(pair.b, cache.vertices_b[i]));
  }
}

// The cached simplex is believed if its direction is within 27° of the cached axis.
constexpr double kWarmStartCosineSquared = 0.8;

// Warm-starts from the cache. The cached simplex, at the new poses, gives a better direction than
// the cached axis does, unless the two disagree.
SKERRY_ALWAYS_INLINE void warm_start(const ConvexPair& pair, const DistanceCache& cache,
                                     GjkState& state) {
  Simplex& simplex = state.simplex;
  if (!has_axis(cache)) {
    simplex.count = 0;
    const Double3 offset = widen(pair.position);
    state.direction = length_squared(offset) > 0 ? normalized(offset) : Double3{0, 1, 0};
    return;
  }
  const Double3 axis = widen(cache.axis);
  Double3 direction = axis;
  load_simplex(pair, cache, simplex);
  if (simplex.count > 0) {
    const auto& v = simplex.vertices;
    const Double3 guess = simplex.count == 3
                              ? cross(v[1].point - v[0].point, v[2].point - v[0].point)
                              : reduce_simplex(simplex, {});
    const double agreement = dot(guess, axis);
    if (agreement * agreement > kWarmStartCosineSquared * length_squared(guess)) {
      direction = std::copysign(1.0, agreement) * guess;
    }
  }
  state.direction = normalized(direction);
}

double reach_of(const Simplex& simplex, const Double3& direction) {
  double reach = -std::numeric_limits<double>::infinity();
  for (std::uint32_t i = 0; i < simplex.count; ++i) {
    reach = std::max(reach, dot(direction, simplex.vertices[i].point));
  }
  return reach;
}

// The target is this many times as far out as the supporting plane, so that it is outside the
// difference but near enough to stay with the local minimum.
constexpr double kTargetOfReach = 1.25;
// In tolerances: a length whose direction is not rounding noise.
constexpr float kClearOfNoise = 20;
// In radians: support points are found along a direction that is rounded to floats.
constexpr double kDirectionRounding = 1e-7;
// Beyond this many times GjkLimits::far, a pair is far enough that any separating axis will do, and
// its simplex is not worth caching.
constexpr float kFarFactor = 2;
// In tolerances: one for the supporting plane, and one for the simplex.
constexpr double kMissTolerances = 2;

// Without `kIntoOverlap`, touching and overlapping sets end undecided.
template <bool kIntoOverlap>
SKERRY_ALWAYS_INLINE GjkStatus iterate(const ConvexPair& pair, const GjkLimits& limits,
                                       GjkState& state) {
  Simplex& simplex = state.simplex;
  const double precision = limits.precision + curve_tolerance(pair);
  Double3 direction = state.direction;
  Double3 target{};
  double far = kFarFactor * limits.far;
  state.reach = std::numeric_limits<double>::infinity();
  for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
    const MinkowskiVertex vertex = minkowski_support(pair, direction);
    const double reach = dot(direction, vertex.point);
    const double tolerance = precision + rounding_error(vertex);
    // The new support point is no farther out than the simplex is already.
    const bool settled = reach <= reach_of(simplex, direction) + tolerance;
    if (reach < state.reach || settled) {
      state.direction = direction;
      state.reach = reach;
      if (kIntoOverlap)
        target = std::max(kTargetOfReach * reach + kClearOfNoise * tolerance, 0.0) * direction;
    }
    if (-state.reach > far) return GjkStatus::kFar;
    if (!settled) simplex.vertices[simplex.count++] = vertex;
    const Double3 onward = reduce_simplex(simplex, target);
    const double remaining = length_squared(onward);
    if (simplex.count == 4 || remaining <= tolerance * tolerance) return GjkStatus::kUndecided;
    if (settled) {
      // The nearest point is on the supporting plane. Is it also straight along the direction?
      const double allowed = kMissTolerances * tolerance + kDirectionRounding * std::abs(reach);
      const Double3 miss = target - onward - reach * direction;
      if (length_squared(miss) <= allowed * allowed && dot(onward, direction) > 0) {
        return GjkStatus::kFound;
      }
    }
    const double length = std::sqrt(remaining);
    direction = (1 / length) * onward;
    far = std::max<double>(limits.far, kTightEnough * length);
  }
  return GjkStatus::kUndecided;
}

GjkResult finish(const GjkState& state, DistanceCache& cache) {
  const Simplex& simplex = state.simplex;
  const Vec3 normal = narrow(state.direction);
  cache = {.axis = normal, .count = static_cast<std::uint16_t>(simplex.count)};
  for (std::uint32_t i = 0; i < simplex.count; ++i) {
    cache.vertices_a[i] = static_cast<std::uint8_t>(simplex.vertices[i].id_a);
    cache.vertices_b[i] = static_cast<std::uint8_t>(simplex.vertices[i].id_b);
  }
  return {normal, static_cast<float>(-state.reach),
          simplex.count > 0 ? narrow(simplex.arm()) : Vec3{}};
}

GjkResult finish_far(GjkState& state, const GjkLimits& limits, DistanceCache& cache) {
  // Next time the axis alone is likely to do, and then the simplex would be loaded in vain.
  if (-state.reach > kFarFactor * limits.far) state.simplex.count = 0;
  state.simplex.weights = {};
  return finish(state, cache);
}

// After an undecided search: whether it has found a separating axis, and so only stopped just short
// of converging.
bool is_apart(const GjkState& state) { return state.reach < 0 && state.simplex.count < 4; }

GjkStatus iterate_to_origin(const ConvexPair& pair, const GjkLimits& limits,
                            const DistanceCache& cache, GjkState& state) {
  warm_start(pair, cache, state);
  const GjkStatus status = iterate<false>(pair, limits, state);
  return status == GjkStatus::kUndecided && is_apart(state) ? GjkStatus::kFound : status;
}

GjkResult gjk_then_epa(const ConvexPair& pair, const GjkLimits& limits, DistanceCache& cache) {
  GjkState state;
  const GjkStatus status = iterate_to_origin(pair, limits, cache, state);
  if (status == GjkStatus::kFar) return finish_far(state, limits, cache);
  if (status == GjkStatus::kUndecided) {
    epa_penetration(pair, limits.precision, state.simplex, state.direction, state.reach);
  }
  return finish(state, cache);
}

// A normal within 45° of the cached axis continues the last contact.
constexpr double kContinuityCosine = 0.7;
// Any other is trusted only up to this share of the shallow depth.
constexpr double kFreshDepth = 0.01;

// Whether a local minimum of the depth may stand in for EPA's global one. Between polytopes it must
// be on a face of the difference, since an edge or a vertex is only a saddle. And one that is far
// from the last axis may be on the far side of a sharp wedge.
bool is_trusted(const ConvexPair& pair, const GjkLimits& limits, const DistanceCache& last,
                const GjkState& state) {
  if (state.reach <= kClearOfNoise * limits.precision) return true;
  const bool continues = dot(widen(last.axis), state.direction) > kContinuityCosine;
  return state.reach <= (continues ? 1 : kFreshDepth) * limits.shallow &&
         (state.simplex.count == 3 || curve_tolerance(pair) > 0);
}

}  // namespace

GjkResult gjk_distance(const ConvexPair& pair, const GjkLimits& limits, DistanceCache& cache) {
  GjkState state;
  const GjkStatus status = iterate_to_origin(pair, limits, cache, state);
  if (status == GjkStatus::kFar) return finish_far(state, limits, cache);
  if (status == GjkStatus::kUndecided) {
    state.reach = 0;
    state.simplex.count = std::min(state.simplex.count, 3U);
    reduce_simplex(state.simplex, {});
  }
  return finish(state, cache);
}

GjkResult gjk_signed_distance(const ConvexPair& pair, const GjkLimits& limits,
                              DistanceCache& cache) {
  if (limits.shallow > 0) {
    GjkState state;
    warm_start(pair, cache, state);
    const GjkStatus status = iterate<true>(pair, limits, state);
    if (status == GjkStatus::kFar) return finish_far(state, limits, cache);
    if (status == GjkStatus::kFound && is_trusted(pair, limits, cache, state)) {
      return finish(state, cache);
    }
  }
  return gjk_then_epa(pair, limits, cache);
}

}  // namespace skerry::internal::collision
