// Between two collisions the closest features seldom change. Confirming them takes one pass over
// each shape's vertices, with no branch on what kind they are; only a change needs the search.
#include "core/collision/convex/meeting.h"

#include <array>
#include <cmath>

#include "core/collision/convex/feature.h"
#include "core/collision/distance/closest.h"
#include "core/collision/distance/support.h"

namespace skerry::internal::collision {
namespace {

using Ids = std::array<std::uint8_t, 3>;

// The feature that the vertices of the closest point span.
std::uint32_t feature_of(std::uint32_t first, std::uint32_t second, std::uint32_t third) {
  const bool distinct = (first != second) & (first != third) & (second != third);
  const std::uint32_t edge = edge_feature(first, first != second ? second : third);
  return edge | (distinct ? kFaceFeature : 0);
}

std::uint32_t feature_of(const Convex& convex, const Ids& ids, std::uint32_t count) {
  if (is_curved(convex.core)) return kFaceFeature;
  return feature_of(ids[0], ids[count > 1 ? 1 : 0], ids[count > 2 ? 2 : 0]);
}

// Crossed edges span a parallelogram of the difference, of which a simplex is only half. In this
// order, its first vertex is a corner from which both edges start.
void order_crossing(std::uint32_t feature, DistanceCache& cache) {
  const std::uint32_t on_a = feature >> 16;
  if (cache.count != 3 || !is_edge(on_a) || !is_edge(feature)) return;
  cache.vertices_a = {first_vertex(on_a), second_vertex(on_a), first_vertex(on_a)};
  cache.vertices_b = {first_vertex(feature), first_vertex(feature), second_vertex(feature)};
}

[[gnu::always_inline]] inline std::array<CoreVertex, 3> vertices_of(const Convex& convex,
                                                                    const Ids& ids) {
  return {vertex_with_id(convex, ids[0]), vertex_with_id(convex, ids[1]),
          vertex_with_id(convex, ids[2])};
}

struct Bands {
  float a;
  float b;
};

Bands bands_at(const ContactPair& pair, float separation) {
  // Beyond the margin, the foremost vertices still have to count.
  const float margin = max(pair.margin, separation) + 0.1f * pair.tolerance;
  return {bearing_band(margin, separation, pair.size_a, pair.size_b),
          bearing_band(margin, separation, pair.size_b, pair.size_a)};
}

// Whether the cached face of the difference is still on its surface, and still under the origin.
[[gnu::always_inline]] inline bool confirm(const ContactPair& pair, float shallow,
                                           DistanceCache& cache, Meeting& meeting) {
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
  const bool continues = std::abs(agreement) * inverse > 0.9f && distance >= -shallow;
  if (!continues || !(under || separation > pair.margin)) return false;

  const Bands bands = bands_at(pair, separation);
  const Vec3 down = unrotate(pair.rotation, -normal);
  const float level_a = dot(a[0].point, normal);
  const float level_b = dot(b[0].point, down);
  const Bearing on_a = find_bearing(pair.a, normal, level_a - bands.a);
  const Bearing on_b = find_bearing(pair.b, down, level_b - bands.b);
  const float excess = (on_a.reach - level_a) + (on_b.reach - level_b);
  const bool apart = separation - excess > pair.margin;
  if (!apart && !(under && excess <= 0.02f * pair.tolerance)) return false;

  cache.axis = normal;
  cache.count = separation - excess > 2 * pair.margin ? 0 : 3;
  meeting = {
      normal,
      {arm + u * first_of_b + v * second_of_b - (pair.b.radius + 0.5f * separation) * normal,
       separation - excess,
       pair_feature(feature_of(a[0].id, a[1].id, a[2].id), feature_of(b[0].id, b[1].id, b[2].id))},
      on_a.vertices,
      on_b.vertices};
  return true;
}

[[gnu::noinline]] void search(const ContactPair& pair, float shallow, DistanceCache& cache,
                              Meeting& meeting) {
  const float radii = pair.a.radius + pair.b.radius;
  // A little past the margin, so that no rounding brings a far pair back within it.
  const float far = 1.0001f * (pair.margin + radii);
  const float precision =
      is_curved(pair) ? 0.005f * pair.tolerance : 5e-7f * min(pair.size_a, pair.size_b);
  const Closest closest = find_closest_or_deepest(
      pair, {.far = far, .shallow = shallow, .precision = precision}, cache);
  const float separation = closest.distance - radii;
  meeting.normal = closest.normal;
  meeting.point = {closest.arm - (pair.b.radius + 0.5f * separation) * closest.normal, separation,
                   pair_feature(feature_of(pair.a, cache.vertices_a, cache.count),
                                feature_of(pair.b, cache.vertices_b, cache.count))};
  order_crossing(meeting.point.feature, cache);
  // Sharp features that only just meet leave the normal open, and then every face gets a hearing.
  if (separation > pair.margin ||
      (cache.count < 3 && std::abs(closest.distance) < 0.1f * pair.tolerance))
    return;

  const Bands bands = bands_at(pair, separation);
  const Vec3 down = unrotate(pair.rotation, -closest.normal);
  const auto near = [](const Convex& convex, std::uint32_t foremost, Vec3 direction, float band) {
    const float level = dot(vertex_with_id(convex, foremost).point, direction);
    return find_bearing(convex, direction, level - band).vertices;
  };
  meeting.near_a = near(pair.a, cache.vertices_a[0], closest.normal, bands.a);
  meeting.near_b = near(pair.b, cache.vertices_b[0], down, bands.b);
}

}  // namespace

Meeting find_meeting(const ContactPair& pair, float shallow, DistanceCache& cache) {
  Meeting meeting;
  if (cache.count != 3 || is_curved(pair) || !confirm(pair, shallow, cache, meeting)) {
    search(pair, shallow, cache, meeting);
  }
  return meeting;
}

}  // namespace skerry::internal::collision
