// Between two collisions the closest features seldom change. Confirming the cached simplex takes
// one pass over each shape's vertices, with no branch on the kind of feature; only a change needs
// GJK.
#include "core/collision/convex/closest_features.h"

#include <array>
#include <cmath>

#include "core/base/platform.h"
#include "core/collision/convex/feature.h"
#include "core/collision/distance/gjk.h"
#include "core/collision/distance/support.h"

namespace skerry::internal::collision {
namespace {

using Ids = std::array<std::uint8_t, 3>;

// One, two or three distinct vertices of a simplex span a vertex, an edge or a face.
std::uint32_t feature_of(std::uint32_t first, std::uint32_t second, std::uint32_t third) {
  const bool distinct = (first != second) & (first != third) & (second != third);
  const std::uint32_t edge = edge_feature(first, first != second ? second : third);
  return edge | (distinct ? kFaceFeature : 0);
}

std::uint32_t feature_of(const Convex& convex, const Ids& ids, std::uint32_t count) {
  if (is_curved(convex.core)) return kFaceFeature;
  return feature_of(ids[0], ids[count > 1 ? 1 : 0], ids[count > 2 ? 2 : 0]);
}

// Crossed edges a0 a1 and b0 b1 span a parallelogram of the Minkowski difference, of which a
// simplex is only half. This orders the cache so that it is corner + u * first + v * second, for u
// and v in [0, 1]:
//
//   a0 - b1 +------+
//           |      |
//   a0 - b0 +------+ a1 - b0
void order_crossing(std::uint32_t feature, DistanceCache& cache) {
  const std::uint32_t on_a = feature >> 16;
  if (cache.count != 3 || !is_edge(on_a) || !is_edge(feature)) return;
  cache.vertices_a = {first_vertex(on_a), second_vertex(on_a), first_vertex(on_a)};
  cache.vertices_b = {first_vertex(feature), first_vertex(feature), second_vertex(feature)};
}

SKERRY_ALWAYS_INLINE std::array<CoreVertex, 3> vertices_of(const Convex& convex, const Ids& ids) {
  return {vertex_with_id(convex, ids[0]), vertex_with_id(convex, ids[1]),
          vertex_with_id(convex, ids[2])};
}

struct Bands {
  float a;
  float b;
};

// In tolerances. It keeps the support vertex in its own set, despite rounding.
constexpr float kLeastBandTolerances = 0.1f;

Bands bands_at(const ContactPair& pair, float separation) {
  // Beyond the margin, the foremost vertices still have to count.
  const float margin = max(pair.margin, separation) + kLeastBandTolerances * pair.tolerance;
  return {support_band(margin, separation, pair.size_a, pair.size_b),
          support_band(margin, separation, pair.size_b, pair.size_a)};
}

// A cached face that has turned by more than 26° is no guide to the new normal.
constexpr float kContinuityCosine = 0.9f;
// In tolerances: how far other vertices may stand above the cached face, for rounding.
constexpr float kExcessTolerances = 0.02f;

// The cached simplex is a face of the Minkowski difference: corner + u * first + v * second. It
// still holds the closest point if
//
//   the origin projects into it:   u, v >= 0 and u + v <= 1 (max(u, v) <= 1 for crossed edges);
//   no vertex is above its plane:  excess = h_a(n) + h_b(-n) - corner·n is about 0.
//
// It also settles a pair for which separation - excess > margin, since n is then a separating axis.
SKERRY_ALWAYS_INLINE bool confirm(const ContactPair& pair, float shallow, DistanceCache& cache,
                                  ClosestFeatures& features) {
  const auto a = vertices_of(pair.a, cache.vertices_a);
  const auto b = vertices_of(pair.b, cache.vertices_b);
  const Vec3 arm = rotate(pair.rotation, b[0].point);
  const Vec3 first_of_b = rotate(pair.rotation, b[1].point - b[0].point);
  const Vec3 second_of_b = rotate(pair.rotation, b[2].point - b[0].point);
  const Vec3 first = a[1].point - a[0].point - first_of_b;
  const Vec3 second = a[2].point - a[0].point - second_of_b;
  const Vec3 corner = a[0].point - pair.position - arm;
  const Vec3 area = cross(first, second);
  const float inverse = 1 / length(area);
  const float agreement = dot(area, cache.axis);
  const Vec3 normal = std::copysign(inverse, agreement) * area;

  const float distance = -dot(corner, normal);
  const float separation = distance - (pair.a.radius + pair.b.radius);
  const Vec3 across = cross(corner, area);
  const float u = dot(across, second) * inverse * inverse;
  const float v = -dot(across, first) * inverse * inverse;
  const bool crossing = a[2].id == a[0].id && b[1].id == b[0].id;
  const bool under = min(min(u, v), 1 - (crossing ? max(u, v) : u + v)) >= 0;
  const bool continues = std::abs(agreement) * inverse > kContinuityCosine && distance >= -shallow;
  if (!continues || !(under || separation > pair.margin)) return false;

  const Bands bands = bands_at(pair, separation);
  const Vec3 down = unrotate(pair.rotation, -normal);
  const float level_a = dot(a[0].point, normal);
  const float level_b = dot(b[0].point, down);
  const SupportSet on_a = find_support_set(pair.a, normal, level_a - bands.a);
  const SupportSet on_b = find_support_set(pair.b, down, level_b - bands.b);
  const float excess = (on_a.reach - level_a) + (on_b.reach - level_b);
  const bool apart = separation - excess > pair.margin;
  if (!apart && !(under && excess <= kExcessTolerances * pair.tolerance)) return false;

  cache.axis = normal;
  cache.count = separation - excess > kFarMargins * pair.margin ? 0 : 3;
  features = {
      normal,
      {arm + u * first_of_b + v * second_of_b - (pair.b.radius + 0.5f * separation) * normal,
       separation - excess,
       pair_feature(feature_of(a[0].id, a[1].id, a[2].id), feature_of(b[0].id, b[1].id, b[2].id))},
      on_a.vertices,
      on_b.vertices};
  return true;
}

// A factor that takes GJK a little past the margin, so that no rounding brings a far pair back
// within it.
constexpr float kPastMargin = 1.0001f;
// In tolerances. On a curve the normal's error goes as the square root of the distance's, so the
// distance must be far finer than the tolerance.
constexpr float kCurvedPrecision = 0.005f;
// As a share of the smaller size: about four float epsilons.
constexpr float kPolytopePrecision = 5e-7f;
// In tolerances. Cores that are nearer than this, by a vertex or an edge, give no reliable normal.
constexpr float kGrazingTolerances = 0.1f;

SKERRY_NOINLINE void search(const ContactPair& pair, float shallow, DistanceCache& cache,
                            ClosestFeatures& features) {
  const float radii = pair.a.radius + pair.b.radius;
  const float far = kPastMargin * (pair.margin + radii);
  const float precision = is_curved(pair) ? kCurvedPrecision * pair.tolerance
                                          : kPolytopePrecision * min(pair.size_a, pair.size_b);
  const GjkResult closest =
      gjk_signed_distance(pair, {.far = far, .shallow = shallow, .precision = precision}, cache);
  const float separation = closest.distance - radii;
  features.normal = closest.normal;
  features.point = {closest.arm - (pair.b.radius + 0.5f * separation) * closest.normal, separation,
                    pair_feature(feature_of(pair.a, cache.vertices_a, cache.count),
                                 feature_of(pair.b, cache.vertices_b, cache.count))};
  order_crossing(features.point.feature, cache);
  // Without a reliable normal the support sets stay `many`, so that the caller tries the faces.
  if (separation > pair.margin ||
      (cache.count < 3 && std::abs(closest.distance) < kGrazingTolerances * pair.tolerance))
    return;

  const Bands bands = bands_at(pair, separation);
  const Vec3 down = unrotate(pair.rotation, -closest.normal);
  const auto near = [](const Convex& convex, std::uint32_t foremost, Vec3 direction, float band) {
    const float level = dot(vertex_with_id(convex, foremost).point, direction);
    return find_support_set(convex, direction, level - band).vertices;
  };
  features.near_a = near(pair.a, cache.vertices_a[0], closest.normal, bands.a);
  features.near_b = near(pair.b, cache.vertices_b[0], down, bands.b);
}

}  // namespace

ClosestFeatures find_closest_features(const ContactPair& pair, float shallow,
                                      DistanceCache& cache) {
  ClosestFeatures features;
  if (cache.count != 3 || is_curved(pair) || !confirm(pair, shallow, cache, features)) {
    search(pair, shallow, cache, features);
  }
  return features;
}

}  // namespace skerry::internal::collision
