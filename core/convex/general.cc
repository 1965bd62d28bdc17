#include "core/convex/general.h"

#include <array>

#include "core/convex/face_patch.h"
#include "core/convex/feature.h"
#include "core/distance/closest.h"

namespace skerry::internal {
namespace {

constexpr std::uint32_t kFaceOfA = 1;
constexpr std::uint32_t kFaceOfB = 2;

// The feature that the vertices of the closest point span.
std::uint32_t feature_of(const Convex& convex, const std::array<std::uint8_t, 3>& vertices,
                         std::uint32_t count) {
  if (convex.core == Core::kCylinder) return kFaceFeature;
  const std::uint32_t first = vertices[0];
  const std::uint32_t second = vertices[count > 1 ? 1 : 0];
  const std::uint32_t third = vertices[count > 2 ? 2 : 0];
  const bool distinct = (first != second) & (first != third) & (second != third);
  return distinct ? kFaceFeature : edge_feature(first, first != second ? second : third);
}

ManifoldPoint closest_point(const ContactPair& pair, const Closest& closest, float separation,
                            const DistanceCache& found) {
  return {closest.arm - (pair.b.radius + 0.5f * separation) * closest.normal, separation,
          pair_feature(feature_of(pair.a, found.vertices_a, found.count),
                       feature_of(pair.b, found.vertices_b, found.count))};
}

// How many vertices are within the band behind the given one. Three may stand for more.
[[gnu::always_inline]] inline int count_bearing(const Convex& convex, std::uint32_t foremost,
                                                Vec3 direction, float band) {
  if (convex.core == Core::kHull) {
    const Hull& hull = *convex.hull;
    const float floor = dot(hull.vertices[foremost], direction) - band;
    const std::size_t padded = hull.vertex_lanes.x.size();
    Int4 counts{};
    for (std::size_t i = 0; i < padded; i += 4) {
      counts -= hull.vertex_lanes.dot4(i, direction) >= floor;
    }
    const auto padding = static_cast<int>(padded - hull.vertices.size());
    return counts[0] + counts[1] + counts[2] + counts[3] -
           (dot(hull.vertices[0], direction) >= floor ? padding : 0);
  }
  const Vec3 drop = 2 * scale(convex.half_extents, abs(direction));
  switch (convex.core) {
    case Core::kPoint:
      return 1;
    case Core::kSegment:
      return drop.y <= band ? 2 : 1;
    case Core::kBox:
      return 1 + (drop.x <= band ? 1 : 0) + (drop.y <= band ? 1 : 0) + (drop.z <= band ? 1 : 0);
    default:
      return 3;
  }
}

bool is_edge(std::uint32_t feature) { return (feature >> 8 & 0x7f) != (feature & 0x7f); }

Vec3 edge_vector(const Convex& convex, std::uint32_t feature) {
  return vertex_with_id(convex, feature >> 8 & 0x7f).point -
         vertex_with_id(convex, feature & 0x7f).point;
}

bool is_crossing(const ContactPair& pair, std::uint32_t feature) {
  if (!is_edge(feature >> 16) || !is_edge(feature)) return false;
  const Vec3 a = edge_vector(pair.a, feature >> 16);
  const Vec3 b = rotate(pair.rotation, edge_vector(pair.b, feature));
  return square(dot(a, b)) < 0.99f * length_squared(a) * length_squared(b);
}

// Most contacts in a pile are one corner or two crossed edges, with nothing else near.
bool is_lone_point(const ContactPair& pair, Vec3 normal, const ManifoldPoint& point,
                   const DistanceCache& found) {
  if (pair.b.core == Core::kPoint) return true;
  // Sharp features that only just meet leave the normal open; a face may have a better one.
  if (found.count < 3 && point.separation + pair.b.radius < pair.tolerance) return false;
  const int on_b =
      count_bearing(pair.b, found.vertices_b[0], unrotate(pair.rotation, -normal),
                    bearing_band(pair.margin, point.separation, pair.size_b, pair.size_a));
  const int on_a =
      count_bearing(pair.a, found.vertices_a[0], normal,
                    bearing_band(pair.margin, point.separation, pair.size_a, pair.size_b));
  return on_a == 1 || on_b == 1 || (on_a == 2 && on_b == 2 && is_crossing(pair, point.feature));
}

// Takes a face's own normal if it is nearly as good, because that holds still from step to step.
bool try_face(const ContactPair& pair, std::uint32_t face, float tolerance, Facing& facing) {
  const bool of_a = face == kFaceOfA;
  CoreFacet& own = of_a ? facing.a : facing.b;
  if (own.alignment < (facing.separation < tolerance ? 0.5f : 0.98f)) return false;
  const Vec3 normal = of_a ? own.plane.normal : -rotate(pair.rotation, own.plane.normal);
  if (length_squared(normal - facing.normal) > 1e-11f) {
    const float separation = separation_along(pair, normal);
    if (separation < facing.separation - tolerance) return false;
    facing.separation = separation;
    (of_a ? facing.b : facing.a) = of_a ? facet_towards(pair.b, unrotate(pair.rotation, -normal))
                                        : facet_towards(pair.a, normal);
  }
  facing.normal = normal;
  own.alignment = 2;  // So that it is the reference.
  return true;
}

std::uint32_t prefer_face(const ContactPair& pair, std::uint32_t last, Facing& facing) {
  const std::uint32_t first = last == kFaceOfB ? kFaceOfB : kFaceOfA;
  const std::uint32_t second = last == kFaceOfB ? kFaceOfA : kFaceOfB;
  if (try_face(pair, first, (last == first ? 2.0f : 1.0f) * pair.tolerance, facing)) return first;
  return try_face(pair, second, pair.tolerance, facing) ? second : 0;
}

}  // namespace

ContactAxis collide_general(const ContactPair& pair, float shallow, ContactCache& cache,
                            Patch& patch) {
  const float radii = pair.a.radius + pair.b.radius;
  const Closest closest =
      find_closest_or_deepest(pair,
                              {.far = pair.margin + radii,
                               .shallow = shallow,
                               .precision = 5e-7f * min(pair.size_a, pair.size_b)},
                              cache.search);
  const float separation = closest.distance - radii;
  // The search compares before the radii are taken off, which rounds differently.
  if (separation > pair.margin || closest.distance >= pair.margin + radii) {
    return {closest.normal, separation};
  }

  const ManifoldPoint point = closest_point(pair, closest, separation, cache.search);
  if (is_lone_point(pair, closest.normal, point, cache.search)) {
    patch.add(point);
    return {closest.normal, separation};
  }
  Facing facing = face_off(pair, closest.normal, separation);
  cache.choice = prefer_face(pair, cache.choice, facing);
  add_face_patch(pair, facing, patch);
  include_closest(point, pair.tolerance, patch);
  return {facing.normal, facing.separation};
}

}  // namespace skerry::internal
