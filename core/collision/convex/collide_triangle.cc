#include "core/collision/convex/collide_triangle.h"

#include <bit>
#include <cmath>
#include <optional>

#include "core/collision/convex/face_patch.h"
#include "core/collision/convex/feature.h"
#include "core/collision/convex/general.h"
#include "core/collision/convex/rounded.h"
#include "core/collision/distance/support.h"
#include "core/math/vec3x4.h"

namespace skerry::internal::collision {
namespace {

// The three edges, one in each lane. The fourth lane repeats the first.
struct Edges {
  Vec3x4 start;
  Vec3x4 step;
};

Float4 clamp4(Float4 x, float low, float high) { return min(max(x, splat4(low)), splat4(high)); }

Edges edges_of(const TriangleCorners& c) {
  const Vec3x4 start = Vec3x4::of(c[0], c[1], c[2], c[0]);
  return {start, Vec3x4::of(c[1], c[2], c[0], c[1]) - start};
}

// Whether a point projects into the triangle, at least `inset` from its edges. `inside` is the
// signed distance from an edge times its length, so both sides are squared, keeping the sign.
bool is_over(const Edges& edges, Vec3 normal, Vec3 point, float inset) {
  const Float4 inside =
      dot(cross(Vec3x4::all(normal), edges.step), Vec3x4::all(point) - edges.start);
  return lane_bits(inside * abs(inside) >= square(inset) * dot(edges.step, edges.step)) == 15;
}

Vec3 lowest_point(const OrientedShape& shape, Vec3 up) {
  return rotate(shape.rotation, support_point(shape.convex, unrotate(shape.rotation, -up)).point);
}

ContactPair pair_of(const ContactTriangle& triangle, const OrientedShape& shape,
                    const CollideSettings& settings) {
  const TriangleCorners& c = triangle.corners;
  const float size = shape.shape->outer_radius;
  return {{convex_of(c), shape.convex, shape.rotation, {}},
          std::sqrt(max(length_squared(c[1] - c[0]), length_squared(c[2] - c[0]))),
          size,
          settings.margin,
          settings.slop,
          contact_tolerance(settings, size)};
}

bool is_round(const OrientedShape& shape) { return is_swept_sphere(shape.shape->type); }

// The ends of a sphere's or a capsule's axis, if all that are near enough are over the face.
bool add_round_ends(const ContactTriangle& triangle, const Edges& edges, const OrientedShape& shape,
                    Vec3 up, float margin, CandidatePatch& patch) {
  const float radius = shape.convex.radius;
  const std::uint32_t last = shape.convex.core == Core::kSegment ? 2 : 0;
  for (std::uint32_t id = 0; id <= last; id += 2) {
    const Vec3 end = box_vertex(shape.convex.half_extents, id).y * shape.rotation.y;
    if (!is_over(edges, triangle.normal, end, 0)) return false;
    if (const float separation = dot(end - triangle.corners[0], up) - radius;
        separation <= margin) {
      patch.add({end - (radius + 0.5f * separation) * up, separation,
                 pair_feature(kFaceFeature, vertex_feature(id))});
    }
  }
  return true;
}

void add_patch_on_face(const ContactTriangle& triangle, const OrientedShape& shape, Vec3 up,
                       float separation, const CollideSettings& settings, CandidatePatch& patch) {
  const SupportFace face{
      {up, dot(up, triangle.corners[0])}, kChosen, dot(up, triangle.normal) < 0 ? 1U : 0U};
  add_face_patch(pair_of(triangle, shape, settings),
                 {up, separation, face, support_face(shape.convex, unrotate(shape.rotation, -up))},
                 patch);
}

// A sphere or a capsule whose lowest point is not over the face is nearest to an edge. Gives up if
// the axis touches the triangle.
std::optional<TriangleContact> collide_with_edges(const Edges& edges, const OrientedShape& shape,
                                                  float margin, CandidatePatch& patch) {
  const Vec3x4 axis = Vec3x4::all(shape.rotation.y);
  const float half = shape.convex.half_extents.y;
  const Vec3x4 across = cross(edges.step, axis);
  // The closest points of two segments (Ericson, "Real-Time Collision Detection", 5.1.9): solve for
  // the lines, clamp to the edge, project onto the axis and clamp, then project back.
  Float4 t = clamp4(dot(cross(axis, edges.start), across) / dot(across, across), 0, 1);
  const Float4 along = clamp4(dot(edges.start, axis) + t * dot(edges.step, axis), -half, half);
  const Vec3x4 from_start = along * axis - edges.start;
  t = clamp4(dot(from_start, edges.step) / dot(edges.step, edges.step), 0, 1);
  const Vec3x4 between = from_start - t * edges.step;
  const Float4 distances = dot(between, between);
  const float least = min(min(distances[0], distances[1]), distances[2]);
  const float radius = shape.convex.radius;
  if (least < square(kLeastCoreDistance * radius)) return std::nullopt;

  const int edge = std::countr_zero(lane_bits(distances == least) | 4);
  // Inside an edge the normal must be perpendicular to it. Rounding tilts a short `between` by some
  // angle, and the edge's far end would then be its length times that angle past the plane.
  const Vec3 step = edges.step.lane(edge);
  const float slant =
      t[edge] > 0 && t[edge] < 1 ? dot(between.lane(edge), step) / length_squared(step) : 0;
  const ContactAxis contact = sphere_on_sphere(between.lane(edge) - slant * step, radius);
  const int low = t[edge] < 1 ? edge : (edge + 1) % 3;
  const int high = t[edge] > 0 ? (edge + 1) % 3 : edge;
  if (contact.separation <= margin) {
    ManifoldPoint point = sphere_point(contact, radius);
    point.offset += along[edge] * shape.rotation.y;
    point.feature =
        pair_feature(edge_feature(low, high),
                     edge_feature(along[edge] < half ? 0 : 2, along[edge] > -half ? 2 : 0));
    patch.add(point);
  }
  return TriangleContact{contact.normal, contact.separation,
                         low == high ? TriangleFeature::kVertex : TriangleFeature::kEdge,
                         static_cast<std::uint8_t>(low)};
}

// In rad². A normal within 1e-5 rad of the face's differs from it only by rounding.
constexpr float kFaceNormalErrorSquared = 1e-10f;
// An edge within 3 mrad of the contact plane touches as an edge, and not by its top vertex.
constexpr float kLevelEdgeSineSquared = 1e-5f;

// Names the triangle's support feature along the normal: its face, an edge or a vertex.
TriangleContact classify(const ContactTriangle& triangle, const ContactPair& pair,
                         const ContactAxis& contact) {
  const float side = std::copysign(1.0f, dot(contact.normal, triangle.normal));
  if (length_squared(contact.normal - side * triangle.normal) < kFaceNormalErrorSquared) {
    return {side * triangle.normal, separation_along(pair, side * triangle.normal)};
  }
  const TriangleCorners& c = triangle.corners;
  const auto top = static_cast<std::uint8_t>(triangle_support(c, contact.normal).id);
  const auto previous = static_cast<std::uint8_t>((top + 2) % 3);
  const auto slope_to = [&](Vec3 corner) {
    return square(dot(corner - c[top], contact.normal)) / length_squared(corner - c[top]);
  };
  const float ahead = slope_to(c[(top + 1) % 3]);
  const float behind = slope_to(c[previous]);
  if (min(ahead, behind) > kLevelEdgeSineSquared) {
    return {contact.normal, contact.separation, TriangleFeature::kVertex, top};
  }
  return {contact.normal, contact.separation, TriangleFeature::kEdge,
          ahead <= behind ? top : previous};
}

// Replaces a capsule's one closest point by a clipped segment if its higher end is within the
// margin too: separation + length * |axis·normal| <= margin. It may lie along the edge, or lean
// over it onto the face.
void widen_to_line(const ContactTriangle& triangle, const OrientedShape& shape,
                   const TriangleContact& contact, const CollideSettings& settings,
                   CandidatePatch& patch) {
  const float drop =
      2 * shape.convex.half_extents.y * std::abs(dot(shape.rotation.y, contact.normal));
  if (shape.convex.core != Core::kSegment || drop > settings.margin - contact.separation) return;
  const ManifoldPoint closest = patch.points()[0];
  const ContactPair pair = pair_of(triangle, shape, settings);
  patch.clear();
  add_face_patch(pair, support_faces(pair, contact.normal, contact.separation), patch);
  include_closest(closest, pair.tolerance, patch);
}

}  // namespace

float face_separation(const ContactTriangle& triangle, const OrientedShape& shape) {
  return dot(lowest_point(shape, triangle.normal) - triangle.corners[0], triangle.normal) -
         shape.convex.radius;
}

TriangleContact collide_triangle(const ContactTriangle& triangle, const OrientedShape& shape,
                                 const CollideSettings& settings, CandidatePatch& patch) {
  patch.clear();
  const Vec3 center = rotate(shape.rotation, shape.shape->mass.center);
  const Vec3 up =
      dot(center - triangle.corners[0], triangle.normal) < 0 ? -triangle.normal : triangle.normal;
  const Vec3 lowest = lowest_point(shape, up);
  const float height = dot(lowest - triangle.corners[0], up);
  const TriangleContact face{up, height - shape.convex.radius};
  if (face.separation > settings.margin) return face;

  // The face is the shortest way out only if the lowest point is at least as far inside every edge
  // as it is deep.
  const Edges edges = edges_of(triangle.corners);
  const float tolerance = contact_tolerance(settings, shape.shape->outer_radius);
  const bool over = is_over(edges, triangle.normal, lowest, max(-height - tolerance, 0.0f));
  if (is_round(shape) && over &&
      add_round_ends(triangle, edges, shape, up, settings.margin, patch)) {
    return face;
  }
  patch.clear();
  if (is_round(shape) && !over && height > 0) {
    if (const auto contact = collide_with_edges(edges, shape, settings.margin, patch)) {
      if (!patch.empty()) widen_to_line(triangle, shape, *contact, settings, patch);
      return *contact;
    }
  } else if (over || height > -settings.slop) {
    add_patch_on_face(triangle, shape, up, face.separation, settings, patch);
    if (least_separation(patch) <= face.separation + tolerance) return face;
    patch.clear();
  }
  ContactCache cache{.search = {.axis = up}};
  const ContactPair pair = pair_of(triangle, shape, settings);
  const float shallow = min(settings.slop, kShallowOfInnerRadius * shape.shape->inner_radius);
  return classify(triangle, pair, collide_general(pair, shallow, cache, patch));
}

void triangle_patch(const ContactTriangle& triangle, const OrientedShape& shape, Vec3 normal,
                    const CollideSettings& settings, CandidatePatch& patch) {
  patch.clear();
  if (normal != triangle.normal) {
    const ContactPair pair = pair_of(triangle, shape, settings);
    add_face_patch(pair, support_faces(pair, normal, separation_along(pair, normal)), patch);
    return;
  }
  const float separation = face_separation(triangle, shape);
  if (separation <= settings.margin) {
    add_patch_on_face(triangle, shape, normal, separation, settings, patch);
  }
}

}  // namespace skerry::internal::collision
