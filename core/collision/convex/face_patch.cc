#include "core/collision/convex/face_patch.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "core/collision/convex/clip.h"
#include "core/collision/convex/feature.h"

namespace skerry::internal::collision {
namespace {

// A cosine (78°). Depths are measured to the reference plane, which a steeper face makes unsteady.
constexpr float kLeastAlignment = 0.2f;
// A cosine (8°). Lines or planes within it of each other count as parallel.
constexpr float kParallel = 0.99f;

// Right-handed, with the unit vector as z (Duff et al., "Building an Orthonormal Basis,
// Revisited").
Mat3 axes_about(Vec3 z) {
  const float sign = std::copysign(1.0f, z.z);
  const float a = -1 / (sign + z.z);
  const float b = z.x * z.y * a;
  return {{1 + sign * z.x * z.x * a, sign * b, -sign * z.x}, {b, sign + z.y * z.y * a, -z.y}, z};
}

struct PlacedFace {
  const Convex& convex;
  const SupportFace& face;
  const ContactTransform& transform;
};

// The transforms of a's and b's cores into the contact frame, whose axes are `m` and whose origin
// is b's position.
std::array<ContactTransform, 2> transforms_into(const Mat3& m, const ContactPair& pair) {
  const Mat3& r = pair.rotation;
  return {{{{{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}}, pair.position},
           {{unrotate(m, r.x), unrotate(m, r.y), unrotate(m, r.z)}, {}}}};
}

bool is_side_line(const Convex& convex, const SupportFace& face) {
  return convex.core == Core::kCylinder && face.index == kSideLine;
}

bool is_cap(const PlacedFace& side) {
  return side.convex.core == Core::kCylinder && side.face.index != kSideLine;
}

bool are_parallel_lines(const ContactPair& pair, const FacePair& faces) {
  const bool line_a = pair.a.core == Core::kSegment || is_side_line(pair.a, faces.a);
  const bool line_b = pair.b.core == Core::kSegment || is_side_line(pair.b, faces.b);
  return line_a && line_b && std::abs(pair.rotation.y.y) > kParallel && is_curved(pair);
}

// A hull may rest on several faces that are nearly level with each other. This adds the low
// vertices that the incident face lacks.
void add_other_vertices(const PlacedFace& side, const Polygon& reference, const Polygon& incident,
                        const ClipSettings& settings, CandidatePatch& patch) {
  const Hull& hull = *side.convex.hull;
  const Vec3 up = unrotate(side.transform.rotation, reference.plane.normal);
  const float ceiling = reference.plane.offset + dot(up, side.transform.origin) +
                        settings.margin * reference.plane.normal.z;
  std::array<std::uint8_t, kMaxHullVertices> ids;
  std::size_t found = 0;
  for (std::size_t first = 0; first < hull.vertices.size(); first += 32) {
    const std::size_t count = std::min<std::size_t>(32, hull.vertices.size() - first);
    std::uint64_t low = 0;
    for (std::size_t i = 0; i < count; i += 4) {
      low |= std::uint64_t{lane_bits(hull.vertex_lanes.dot4(first + i, up) <= ceiling)} << i;
    }
    low &= (std::uint64_t{1} << count) - 1;
    for (std::uint32_t i = 0; i < incident.count; ++i) {
      const std::size_t bit = incident.ids[i] - first;
      low &= ~(bit < count ? std::uint64_t{1} << bit : 0);
    }
    for (; low != 0; low &= low - 1)
      ids[found++] = static_cast<std::uint8_t>(first + std::countr_zero(low));
  }
  if (found == 0) return;
  Polygon points;
  place_vertices(hull, {ids.data(), found}, side.transform, points);
  clip_vertices(reference, points, settings, patch);
}

}  // namespace

float separation_along(const ContactPair& pair, Vec3 normal) {
  return dot(pair.position, normal) - support_distance(pair.a, normal) -
         support_distance(pair.b, unrotate(pair.rotation, -normal)) -
         (pair.a.radius + pair.b.radius);
}

// In tolerances. A cap whose rim dips by less than this is level, and its points stay fixed to it,
// so that they keep their impulses.
constexpr float kLevelCapTolerances = 10;
// In tolerances: how far the reference face grows under a line that lies along its edge.
constexpr float kAlongEdgeTolerances = 4;

void add_face_patch(const ContactPair& pair, const FacePair& faces, CandidatePatch& patch) {
  const float alignment = max(faces.a.alignment, faces.b.alignment);
  const bool on_strip = alignment < kLeastAlignment;
  if (on_strip && !are_parallel_lines(pair, faces)) return;
  const bool reference_is_a =
      on_strip ? pair.a.core == Core::kCylinder : faces.a.alignment >= faces.b.alignment;

  const Mat3 m = axes_about((reference_is_a ? 1.0f : -1.0f) * faces.normal);
  const std::array<ContactTransform, 2> transforms = transforms_into(m, pair);
  const PlacedFace sides[2] = {{pair.a, faces.a, transforms[0]}, {pair.b, faces.b, transforms[1]}};
  const PlacedFace& below = sides[reference_is_a ? 0 : 1];
  const PlacedFace& above = sides[reference_is_a ? 1 : 0];

  Polygon reference;
  Polygon incident;
  const float level = kLevelCapTolerances * pair.tolerance;
  if (on_strip) {
    strip_polygon(below.convex, below.face, below.transform, reference);
  } else {
    face_polygon(below.convex, below.face, below.transform, level, reference);
  }
  face_polygon(above.convex, above.face, above.transform, level, incident);
  if (is_cap(below)) refine_cap(below.convex, below.face, below.transform, incident, reference);
  if (is_cap(above)) refine_cap(above.convex, above.face, above.transform, reference, incident);

  // A line that lies along an edge of the reference face must not slip off it for a small error in
  // the normal.
  const bool along_edge = incident.count == 2 && alignment < kParallel && !on_strip;
  const ClipSettings settings{
      .axes = m,
      .reference_is_a = reference_is_a,
      .radius = above.convex.radius,
      .lowest = faces.separation,
      .margin = pair.margin,
      .tolerance = along_edge ? kAlongEdgeTolerances * pair.tolerance : pair.tolerance};
  clip(reference, incident, settings, patch);
  if (above.convex.core == Core::kHull) {
    const std::size_t on_face = patch.points().size();
    add_other_vertices(above, reference, incident, settings, patch);
    if (patch.points().size() > on_face) patch.mark_nonplanar();
  }
}

bool add_small_patch(const ContactPair& pair, const ClosestFeatures& features,
                     CandidatePatch& patch) {
  const int on_a = features.near_a.count();
  const int on_b = features.near_b.count();
  if (std::max(on_a, on_b) != 3) return false;
  const int below =
      (on_a < 3) | ((on_b == 3) & ((features.point.feature & kFaceFeature) == kFaceFeature)) ? 1
                                                                                             : 0;
  const Mat3 m = axes_about(static_cast<float>(1 - 2 * below) * features.normal);
  const std::array<ContactTransform, 2> transforms = transforms_into(m, pair);
  const std::array<const Convex*, 2> shapes{&pair.a, &pair.b};
  const std::array<VertexSet, 2> near{features.near_a, features.near_b};
  Polygon reference;
  Polygon incident;
  support_set_polygon(*shapes[below], near[below], transforms[below], 1, reference);
  support_set_polygon(*shapes[1 - below], near[1 - below], transforms[1 - below], -1, incident);
  const Vec3 normal = reference.plane.normal;
  if (!(square(normal.z) > square(kParallel) * length_squared(normal))) return false;
  clip(reference, incident,
       {.axes = m,
        .reference_is_a = below == 0,
        .radius = shapes[1 - below]->radius,
        .lowest = features.point.separation,
        .margin = pair.margin,
        .tolerance = pair.tolerance},
       patch);
  return true;
}

float least_separation(const CandidatePatch& patch) {
  float least = std::numeric_limits<float>::infinity();
  for (const ManifoldPoint& point : patch.points()) least = min(point.separation, least);
  return least;
}

void include_closest(const ManifoldPoint& closest, float tolerance, CandidatePatch& patch) {
  if (least_separation(patch) <= closest.separation + tolerance) return;
  for (ManifoldPoint& point : patch.points()) {
    if (point.feature == closest.feature) {
      point = closest;
      return;
    }
  }
  patch.add(closest);
}

}  // namespace skerry::internal::collision
