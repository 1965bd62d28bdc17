// The separating axis test (SAT) for two boxes (Gottschalk, Lin and Manocha, 1996). Along a unit
// axis L, with t between the centres, half extents h and box axes A and B,
//
//   separation = |t·L| - Σ h_a[i] |A_i·L| - Σ h_b[j] |B_j·L|.
//
// The fifteen axes are the six face normals and the nine A_i × B_j, tested three at a time. The one
// with the largest separation is the normal. A face of one box is then the reference face, and the
// other box is the incident one.
#include "core/collision/convex/box_box.h"

#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "core/base/platform.h"
#include "core/collision/convex/face_patch.h"
#include "core/collision/convex/feature.h"
#include "core/math/float4.h"

namespace skerry::internal::collision {
namespace {

// A Float4 here holds a value for each of three axes. The fourth lane repeats the first.
Float4 to_lanes(Vec3 v) { return Float4{v.x, v.y, v.z, v.x}; }
Vec3 to_vector(Float4 v) { return {v[0], v[1], v[2]}; }
Float4 next_axis(Float4 v) { return pick_lanes<1, 2, 0, 1>(v); }
Float4 previous_axis(Float4 v) { return pick_lanes<2, 0, 1, 2>(v); }
float largest(Float4 v) { return max(max(v, next_axis(v)), previous_axis(v))[0]; }
int lane_of(Float4 v, float value) { return std::countr_zero(lane_bits(v == value) | 4); }
Float4 square_root(Float4 v) {
  return Float4{std::sqrt(v[0]), std::sqrt(v[1]), std::sqrt(v[2]), std::sqrt(v[3])};
}

constexpr std::array<Vec3, 3> kAxes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
constexpr std::array<int, 3> kNext{1, 2, 0};
constexpr std::array<int, 3> kPrevious{2, 0, 1};

// One box in the other's frame.
struct RelativeBox {
  std::array<Float4, 3> axes;
  Float4 center;
  Float4 half;

  [[nodiscard]] Float4 face_separations(Float4 own_half) const {
    return abs(center) - own_half -
           (abs(axes[0]) * half[0] + abs(axes[1]) * half[1] + abs(axes[2]) * half[2]);
  }
};

// Edges within 1e-5 rad of parallel span no axis. The face normals cover that case.
constexpr float kParallelEdgeSineSquared = 1e-10f;

// The separations along A_i × B_j for each j. The formula is evaluated for the raw cross product
// and divided by its length, the sine between the edges. That magnifies rounding, so `error` is
// taken off first and a nearly parallel pair cannot win by noise.
Float4 edge_separations(const RelativeBox& a, const RelativeBox& b, int i, float error) {
  const int j = kNext[i];
  const int k = kPrevious[i];
  const Float4 lean = abs(a.axes[i]);
  const Float4 apart = abs(a.axes[j] * b.center[k] - a.axes[k] * b.center[j]);
  const Float4 reach_a = abs(a.axes[k]) * a.half[j] + abs(a.axes[j]) * a.half[k];
  const Float4 reach_b =
      next_axis(b.half) * previous_axis(lean) + previous_axis(b.half) * next_axis(lean);
  const Float4 sine_squared = a.axes[j] * a.axes[j] + a.axes[k] * a.axes[k];
  return sine_squared > kParallelEdgeSineSquared
             ? (apart - reach_a - reach_b - error) / square_root(sine_squared)
             : splat4(-std::numeric_limits<float>::infinity());
}

// A short cut past clipping: adds the corners of the incident face that are within `band` of its
// lowest. Returns false if one lies outside the reference face.
bool add_corners(const ContactPair& pair, const RelativeBox& incident, Float4 reference_half,
                 int axis, bool reference_is_a, float band, CandidatePatch& patch) {
  const float side = std::copysign(1.0f, incident.center[axis]);
  const Vec3 down =
      -side * Vec3{incident.axes[0][axis], incident.axes[1][axis], incident.axes[2][axis]};
  const Vec3 half = to_vector(incident.half);
  const Float4 drops = 2 * incident.half * abs(to_lanes(down));
  const CoreVertex lowest = box_support(half, down);
  // Crossing the box along axis k raises a corner by drops[k]. The axis of the incident face's
  // normal is left out, since it leads to the opposite face.
  const unsigned level_axes =
      lane_bits(drops <= band) & 7 & ~(1U << box_support_face(half, down).index / 2);
  const Float4 limit = reference_half + pair.tolerance;
  const float floor = side * incident.center[axis] - reference_half[axis];

  unsigned flips = 0;
  do {
    const std::uint32_t id = lowest.id ^ flips;
    const Vec3 corner = box_vertex(half, id);
    const Float4 arm =
        incident.axes[0] * corner.x + incident.axes[1] * corner.y + incident.axes[2] * corner.z;
    const Float4 place = incident.center + arm;
    if ((lane_bits(abs(place) > limit) & 7 & ~(1U << axis)) != 0) return false;
    if (const float separation = floor - dot(corner, down); separation <= pair.margin) {
      const Vec3 lift = (-0.5f * side * separation) * kAxes[axis];
      const std::uint32_t feature = pair_feature(kFaceFeature, vertex_feature(id));
      patch.add(reference_is_a ? ManifoldPoint{to_vector(arm) + lift, separation, feature}
                               : ManifoldPoint{rotate(pair.rotation, to_vector(place) + lift),
                                               separation, std::rotl(feature, 16)});
    }
    flips = (flips - level_axes) & level_axes;  // The next subset.
  } while (flips != 0);
  return true;
}

// Boxes are square to each other if each axis is within 0.8° of one of the other's.
constexpr float kAlignedAxesCosine = 0.9999f;

// Whether square boxes overlap by less than the tolerance along two face normals, and so share only
// an edge:
//
//       +---+
//       | b |
//   +---+---+
//   | a |
//   +---+
bool is_graze(const ContactPair& pair, const RelativeBox& incident, Float4 separations) {
  const unsigned clear = lane_bits(separations > -pair.tolerance) & 7;
  if ((clear & (clear - 1)) == 0) return false;
  const auto& axes = incident.axes;
  return lane_bits(max(max(abs(axes[0]), abs(axes[1])), abs(axes[2])) > kAlignedAxesCosine) == 15;
}

// The middle of a box's edge along `axis` that is farthest along the direction.
CoreVertex edge_middle(Vec3 half, int axis, Vec3 direction) {
  const CoreVertex end = box_support(half, direction);
  return {scale(end.point, splat(1) - kAxes[axis]),
          edge_feature(end.id & ~(1U << axis), end.id | 1U << axis)};
}

// Adds the point where two edges cross, if they do and neither box has a face nearly level.
bool add_crossing(const ContactPair& pair, const RelativeBox& b, int axis_a, int axis_b,
                  const ContactAxis& contact, CandidatePatch& patch) {
  const Vec3 down = unrotate(pair.rotation, -contact.normal);
  const auto level_axes = [&](Vec3 half, Vec3 direction, float own_size, float other_size) {
    return lane_bits(2 * to_lanes(half) * abs(to_lanes(direction)) <=
                     support_band(pair.margin, contact.separation, own_size, other_size)) &
           7;
  };
  const float cosine = b.axes[axis_b][axis_a];
  if (level_axes(pair.a.half_extents, contact.normal, pair.size_a, pair.size_b) != 1U << axis_a ||
      level_axes(pair.b.half_extents, down, pair.size_b, pair.size_a) != 1U << axis_b ||
      square(cosine) > kCrossingCosineSquared) {
    return false;
  }
  const CoreVertex on_a = edge_middle(pair.a.half_extents, axis_a, contact.normal);
  const CoreVertex on_b = edge_middle(pair.b.half_extents, axis_b, down);
  const Vec3 arm = rotate(pair.rotation, on_b.point);
  const Vec3 along_b = to_vector(b.axes[axis_b]);
  const Float4 between = to_lanes(pair.position - on_a.point + arm);
  // The closest points of two lines with unit directions A and B, where r leads from a's edge to
  // b's (Ericson, "Real-Time Collision Detection", 5.1.8): t = ((A·B)(A·r) - B·r) / (1 - (A·B)²)
  // along B, and A·r + t A·B along A. Both must be within their edges.
  const float t =
      (cosine * between[axis_a] - dot(along_b, to_vector(between))) / (1 - square(cosine));
  if (std::abs(t) > b.half[axis_b] ||
      std::abs(between[axis_a] + t * cosine) > to_lanes(pair.a.half_extents)[axis_a]) {
    return false;
  }
  patch.add({arm + t * along_b - (0.5f * contact.separation) * contact.normal, contact.separation,
             pair_feature(on_a.id, on_b.id)});
  return true;
}

// In tolerances: how much shallower than the SAT's depth the clipped points may be. It covers the
// bias towards faces, which is up to two.
constexpr float kClipTolerances = 3;

// Clips the incident face to the reference face. If no point is about as deep as the SAT said, GJK
// decides: for boxes that are apart, the closest features (two corners, say) need not lie along any
// of the fifteen axes.
ContactAxis clip_or_search(const ContactPair& pair, const ContactAxis& contact, ContactCache& cache,
                           CandidatePatch& patch) {
  patch.clear();
  FacePair faces{contact.normal, contact.separation,
                 box_support_face(pair.a.half_extents, contact.normal),
                 box_support_face(pair.b.half_extents, unrotate(pair.rotation, -contact.normal))};
  if (cache.choice == kFaceOfB) faces.b.alignment = kChosen;
  if (cache.choice == kFaceOfA) faces.a.alignment = kChosen;
  add_face_patch(pair, faces, patch);
  if (least_separation(patch) <= contact.separation + kClipTolerances * pair.tolerance +
                                     clamp(contact.separation, 0, pair.slop)) {
    return contact;
  }
  patch.clear();
  ContactCache general{.search = cache.search};
  general.search.axis = contact.normal;
  const ContactAxis found = collide_general(pair, pair.slop - contact.separation, general, patch);
  cache.search = general.search;
  return found;
}

}  // namespace

// The rounding of an edge separation, as a share of the boxes' sizes: about three float epsilons.
constexpr float kSatRounding = 4e-7f;
// In tolerances: by how much an edge axis must beat the best face, to stay the normal or to become
// it. A face gives more points and a steadier normal.
constexpr float kKeepEdgeTolerances = 1.0f;
constexpr float kTakeEdgeTolerances = 2.0f;

ContactAxis collide_boxes(const ContactPair& pair, ContactCache& cache, CandidatePatch& patch) {
  const Mat3& r = pair.rotation;
  const RelativeBox b{{to_lanes(r.x), to_lanes(r.y), to_lanes(r.z)},
                      to_lanes(pair.position),
                      to_lanes(pair.b.half_extents)};
  RelativeBox a{{to_lanes({r.x.x, r.y.x, r.z.x}), to_lanes({r.x.y, r.y.y, r.z.y}),
                 to_lanes({r.x.z, r.y.z, r.z.z})},
                {},
                to_lanes(pair.a.half_extents)};
  a.center = -(a.axes[0] * b.center[0] + a.axes[1] * b.center[1] + a.axes[2] * b.center[2]);

  const std::array<Float4, 2> faces{b.face_separations(a.half), a.face_separations(b.half)};
  const float best_of_a = largest(faces[0]);
  const float best_of_b = largest(faces[1]);
  // Hysteresis: last time's reference box keeps the role unless the other is better by the
  // tolerance.
  const bool of_a =
      best_of_a + (cache.choice == kFaceOfB ? -1.0f : 1.0f) * pair.tolerance >= best_of_b &&
      (best_of_b <= pair.margin || best_of_a >= best_of_b);
  const Float4 separations = faces[of_a ? 0 : 1];
  const RelativeBox& incident = of_a ? b : a;
  const float best_face = of_a ? best_of_a : best_of_b;
  const int axis = lane_of(separations, best_face);
  const Vec3 outward = of_a ? kAxes[axis] : -to_vector(b.axes[axis]);
  const ContactAxis face{std::copysign(1.0f, incident.center[axis]) * outward, best_face};
  if (best_face > kFarMargins * pair.margin) cache.search = {.axis = face.normal};
  if (max(best_of_a, best_of_b) > pair.margin || is_graze(pair, incident, separations)) return face;

  if (cache.search.count == 0) cache.search.axis = {};  // No longer far.

  const float error = kSatRounding * (pair.size_a + pair.size_b);
  const std::array<Float4, 3> edges{edge_separations(a, b, 0, error),
                                    edge_separations(a, b, 1, error),
                                    edge_separations(a, b, 2, error)};
  const float best_edge = largest(max(max(edges[0], edges[1]), edges[2]));
  if (best_edge <=
      min(best_face + (cache.choice == kCrossedEdges ? kKeepEdgeTolerances : kTakeEdgeTolerances) *
                          pair.tolerance,
          pair.margin)) {
    cache.choice = of_a ? kFaceOfA : kFaceOfB;
    const float band = support_band(pair.margin, best_face, of_a ? pair.size_b : pair.size_a,
                                    of_a ? pair.size_a : pair.size_b);
    if (add_corners(pair, incident, of_a ? a.half : b.half, axis, of_a, band, patch) &&
        !patch.empty()) {
      return face;
    }
    return clip_or_search(pair, face, cache, patch);
  }

  cache.choice = kCrossedEdges;
  const int winner =
      std::countr_zero(lane_bits(edges[0] == best_edge) | lane_bits(edges[1] == best_edge) << 4 |
                       (lane_bits(edges[2] == best_edge) | 4) << 8);
  const Vec3 across = normalized(cross(kAxes[winner / 4], to_vector(b.axes[winner % 4])));
  const ContactAxis edge{std::copysign(1.0f, dot(across, pair.position)) * across, best_edge};
  if (best_edge > pair.margin || add_crossing(pair, b, winner / 4, winner % 4, edge, patch)) {
    return edge;
  }
  return clip_or_search(pair, edge, cache, patch);
}

}  // namespace skerry::internal::collision
