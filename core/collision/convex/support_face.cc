#include "core/collision/convex/support_face.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/base/platform.h"
#include "core/collision/distance/support.h"
#include "core/math/bounds.h"
#include "core/math/double3.h"

namespace skerry::internal::collision {
namespace {

constexpr std::uint32_t kRimPoints = 16;
constexpr std::array<float, kRimPoints> kRimCosines{
    1,  0.92387953f,  0.70710678f,  0.38268343f,  0, -0.38268343f, -0.70710678f, -0.92387953f,
    -1, -0.92387953f, -0.70710678f, -0.38268343f, 0, 0.38268343f,  0.70710678f,  0.92387953f};
// Points of a rim that cluster about one direction. Each is t = tan(angle / 2) from it, which gives
// cos = (1 - t²) / (1 + t²) and sin = 2t / (1 + t²) without trigonometry. These are in units of the
// cluster's width; the three of kFarSide, at about 113°, 180° and -113°, close the loop.
constexpr std::array<float, kRimPoints - 3> kCluster{-2,   -1,   -0.8f, -0.6f, -0.4f, -0.2f, 0,
                                                     0.2f, 0.4f, 0.6f,  0.8f,  1,     2};
constexpr std::array<float, 3> kFarSide{1.5f, 1e3f, -1.5f};
// Half the width of a strip, in radii. Its edges stand 0.0005 radii above the true side.
constexpr float kStripWidth = 0.03f;

constexpr std::uint8_t kBoxLoops[6][4] = {{1, 3, 7, 5}, {0, 4, 6, 2}, {2, 6, 7, 3},
                                          {0, 1, 5, 4}, {4, 5, 7, 6}, {0, 2, 3, 1}};

// Of the edges at the support vertex, takes the one nearest to the contact plane, and then the
// better aligned of its two faces. The best aligned face at the vertex might lack that edge, which
// is the next to touch.
SupportFace hull_support_face(const Hull& hull, Vec3 direction) {
  const std::uint32_t top = support_vertex(hull, direction);
  float least_slope = std::numeric_limits<float>::infinity();
  std::uint32_t ridge = hull.vertex_edges(top)[0];
  for (const std::uint32_t index : hull.vertex_edges(top)) {
    const Vec3 edge = hull.vertices[hull.edges[index].head] - hull.vertices[hull.edges[index].tail];
    const float slope = square(dot(edge, direction)) / length_squared(edge);
    ridge = slope < least_slope ? index : ridge;
    least_slope = min(slope, least_slope);
  }
  const HullEdge& edge = hull.edges[ridge];
  const float left = dot(hull.planes[edge.left_face].normal, direction);
  const float right = dot(hull.planes[edge.right_face].normal, direction);
  const std::uint32_t face = left > right ? edge.left_face : edge.right_face;
  return {hull.planes[face], max(left, right), face};
}

SupportFace triangle_support_face(const TriangleCorners& corners, Vec3 direction) {
  // In floats, a sliver's normal would be noise.
  const Double3 first = widen(corners[0]);
  const Double3 area = cross(widen(corners[1]) - first, widen(corners[2]) - first);
  if (!(length_squared(area) > 0)) return {};
  const bool back = dot(area, widen(direction)) < 0;
  const Double3 normal = normalized(back ? -area : area);
  return {{narrow(normal), static_cast<float>(dot(normal, first))},
          dot(narrow(normal), direction),
          back ? 1U : 0U};
}

// Within 45° of the axis the support face is a cap, and beyond that a line of the side.
constexpr float kCapCosineSquared = 0.5f;

SupportFace cylinder_support_face(Vec3 half_extents, Vec3 direction) {
  if (square(direction.y) > kCapCosineSquared) {
    return {{{0, std::copysign(1.0f, direction.y), 0}, half_extents.y},
            std::abs(direction.y),
            direction.y > 0 ? kTopCap : kBottomCap};
  }
  return {{normalized(Vec3{direction.x, 0, direction.z}), half_extents.x}, 0, kSideLine};
}

// `corner` gives the point for an id.
template <typename Corner>
SKERRY_ALWAYS_INLINE void fill(const std::uint8_t* ids, std::uint32_t count,
                               const ContactTransform& transform, Polygon& polygon, Corner corner) {
  polygon.count = count;
  for (std::uint32_t first = 0; first < count; first += 4) {
    std::array<Vec3, 4> p;
    for (std::uint32_t lane = 0; lane < 4; ++lane) {
      const std::uint8_t id = ids[first + lane < count ? first + lane : 0];
      polygon.ids[first + lane] = id;
      p[lane] = corner(id);
    }
    polygon.blocks[first / 4] = rotate(
        transform.rotation, Vec3x4::of(p[0], p[1], p[2], p[3]) - Vec3x4::all(transform.origin));
  }
  polygon.ids[count] = ids[0];
}

HullPlane place(const HullPlane& plane, const ContactTransform& transform) {
  return {rotate(transform.rotation, plane.normal),
          plane.offset - dot(plane.normal, transform.origin)};
}

std::array<std::uint8_t, kRimPoints> rim_ids(const SupportFace& cap) {
  std::array<std::uint8_t, kRimPoints> ids;
  for (std::uint32_t i = 0; i < kRimPoints; ++i) ids[i] = cap.index * kRimPoints + i;
  return ids;
}

void cap_polygon(Vec3 half_extents, const SupportFace& cap, const ContactTransform& transform,
                 float level, Polygon& polygon) {
  const float radius = half_extents.x;
  const float side = cap.plane.normal.y;
  // The rim's lowest point lies along the part of the contact normal that is in the cap's plane.
  const Vec3 lean = std::copysign(1.0f, side * transform.rotation.y.z) *
                    Vec3{transform.rotation.x.z, 0, transform.rotation.z.z};
  const float tilt = length(lean);
  const Vec3 first = tilt * radius > level ? (radius / tilt) * lean : Vec3{radius, 0, 0};
  const Vec3 second = cross(cap.plane.normal, first);
  fill(rim_ids(cap).data(), kRimPoints, transform, polygon, [&](std::uint32_t id) {
    return kRimCosines[id % kRimPoints] * first +
           kRimCosines[(id + 3 * kRimPoints / 4) % kRimPoints] * second +
           Vec3{0, side * half_extents.y, 0};
  });
}

void line_polygon(Vec3 middle, float half_height, std::uint8_t first_id,
                  const ContactTransform& transform, Polygon& polygon) {
  const std::uint8_t ids[2] = {first_id, static_cast<std::uint8_t>(first_id + 2)};
  fill(ids, half_height > 0 ? 2 : 1, transform, polygon, [&](std::uint32_t id) {
    return middle + Vec3{0, id == first_id ? -half_height : half_height, 0};
  });
}

}  // namespace

SupportFace support_face(const Convex& convex, Vec3 direction) {
  switch (convex.core) {
    case Core::kHull:
      return hull_support_face(*convex.hull, direction);
    case Core::kBox:
      return box_support_face(convex.half_extents, direction);
    case Core::kTriangle:
      return triangle_support_face(*convex.corners, direction);
    case Core::kCylinder:
      return cylinder_support_face(convex.half_extents, direction);
    case Core::kPoint:
    case Core::kSegment:
      break;  // No face.
  }
  return {};
}

void face_polygon(const Convex& convex, const SupportFace& face, const ContactTransform& transform,
                  float level, Polygon& polygon) {
  polygon.plane = place(face.plane, transform);
  const Vec3 half = convex.half_extents;
  switch (convex.core) {
    case Core::kHull: {
      const auto loop = convex.hull->face_vertices(face.index);
      const Vec3* vertices = convex.hull->vertices.data();
      return fill(loop.data(), loop.size(), transform, polygon,
                  [&](std::uint32_t id) { return vertices[id]; });
    }
    case Core::kBox:
      return fill(kBoxLoops[face.index], 4, transform, polygon,
                  [&](std::uint32_t id) { return box_vertex(half, id); });
    case Core::kTriangle: {
      static constexpr std::uint8_t kLoops[2][3] = {{0, 1, 2}, {0, 2, 1}};
      return fill(kLoops[face.index], 3, transform, polygon,
                  [&](std::uint32_t id) { return (*convex.corners)[id]; });
    }
    case Core::kCylinder:
      if (face.index != kSideLine) return cap_polygon(half, face, transform, level, polygon);
      return line_polygon(half.x * face.plane.normal, half.y, 2 * kRimPoints, transform, polygon);
    case Core::kPoint:
    case Core::kSegment:
      break;
  }
  line_polygon({}, half.y, 0, transform, polygon);
}

// In cap radii. A larger guest would span more of the rim than the clustered points do.
constexpr float kLargestGuest = 0.45f;
// In cap radii. The regular polygon holds everything within 0.98.
constexpr float kRegularCapReach = 0.97f;
// A guest of size s spans t = ±s / (2 radius). This factor is that half, and a fifth to spare.
constexpr float kClusterWidth = 0.6f;
// In cap radii. It keeps the clustered points distinct.
constexpr float kSmallestGuest = 0.02f;

void refine_cap(const Convex& cylinder, const SupportFace& cap, const ContactTransform& transform,
                const Polygon& guest, Polygon& polygon) {
  Bounds around = kEmptyBounds;
  for (std::uint32_t i = 0; i < guest.count; ++i) {
    around = merge(around, guest.blocks[i / 4].lane(static_cast<int>(i % 4)));
  }
  const float radius = cylinder.half_extents.x;
  const float size = length(half_extents(around));
  const Vec3 middle = unrotate(transform.rotation, center(around)) + transform.origin;
  const float out = length(Vec3{middle.x, 0, middle.z});
  if (size > kLargestGuest * radius || out + size < kRegularCapReach * radius) return;

  const float width = kClusterWidth * max(size / radius, kSmallestGuest);
  const Vec3 first = (radius / out) * Vec3{middle.x, 0, middle.z};
  const Vec3 second = cross(cap.plane.normal, first);
  fill(rim_ids(cap).data(), kRimPoints, transform, polygon, [&](std::uint32_t id) {
    const std::uint32_t i = id % kRimPoints;
    const float t = i < kCluster.size() ? width * kCluster[i] : kFarSide[i - kCluster.size()];
    return ((1 - t * t) * first + (2 * t) * second) / (1 + t * t) +
           cap.plane.offset * cap.plane.normal;
  });
}

void strip_polygon(const Convex& cylinder, const SupportFace& side,
                   const ContactTransform& transform, Polygon& polygon) {
  polygon.plane = place(side.plane, transform);
  const Vec3 middle = cylinder.half_extents.x * side.plane.normal;
  const Vec3 across = kStripWidth * cross(Vec3{0, 1, 0}, middle);
  const Vec3 along{0, cylinder.half_extents.y, 0};
  static constexpr std::uint8_t kLoop[4] = {2 * kRimPoints, 2 * kRimPoints + 1, 2 * kRimPoints + 3,
                                            2 * kRimPoints + 2};
  fill(kLoop, 4, transform, polygon, [&](std::uint32_t id) {
    return middle + ((id & 1) != 0 ? across : -across) + ((id & 2) != 0 ? along : -along);
  });
}

void support_set_polygon(const Convex& convex, VertexSet vertices,
                         const ContactTransform& transform, float side, Polygon& polygon) {
  const std::array<std::uint8_t, 3> ids = vertices.ids();
  const Vec3 first = vertex_with_id(convex, ids[0]).point;
  const Vec3x4 p =
      rotate(transform.rotation, Vec3x4::of(first, vertex_with_id(convex, ids[1]).point,
                                            vertex_with_id(convex, ids[2]).point, first) -
                                     Vec3x4::all(transform.origin));
  const Vec3 area = cross(p.lane(1) - p.lane(0), p.lane(2) - p.lane(0));
  const int reversed = side * area.z < 0 ? 1 : 0;
  const Int4 choice = Int4{} - reversed;
  const auto wind = [&](Float4 v) { return choice ? pick_lanes<0, 2, 1, 3>(v) : v; };
  polygon.blocks[0] = {wind(p.x), wind(p.y), wind(p.z)};
  polygon.ids[0] = polygon.ids[3] = ids[0];
  polygon.ids[1] = ids[1 + reversed];
  polygon.ids[2] = ids[2 - reversed];
  polygon.count = vertices.count();
  const Vec3 normal = static_cast<float>(1 - 2 * reversed) * area;
  polygon.plane = {normal, dot(normal, p.lane(0))};
}

void place_vertices(const Hull& hull, std::span<const std::uint8_t> ids,
                    const ContactTransform& transform, Polygon& points) {
  fill(ids.data(), ids.size(), transform, points,
       [&](std::uint32_t id) { return hull.vertices[id]; });
}

}  // namespace skerry::internal::collision
