// A box or a hull on a surface: its vertices over faces, its edges across ridges, and its faces
// over peaks.

#define SKERRY_KERNEL_SOURCE "simd/polyhedron_kernels.cc"
#include "simd/each_target.h"
// This must come second.
#include "simd/surface_features-inl.h"

SKERRY_BEGIN_LANES
namespace {
SKERRY_INLINE_ALL

using internal::collision::Hull;
using internal::collision::HullEdge;
using internal::collision::HullPlane;
using Ground = Surroundings<PolyhedronReach>;
// By vertex: whether it is within the margin of a near triangle's plane, or behind it. An edge with
// no such end touches nothing.
using LowVertices = std::array<std::uint8_t, internal::collision::kMaxHullVertices>;

// Ids, listed with no branch, since none could be predicted.
template <std::size_t kMost>
struct IdList {
  std::array<std::uint16_t, kMost> ids;
  std::size_t count = 0;

  void add_if(bool wanted, std::uint32_t id) {
    ids[count] = static_cast<std::uint16_t>(id);
    count += wanted ? 1 : 0;
  }
  [[nodiscard]] std::span<const std::uint16_t> span() const { return {ids.data(), count}; }
};

void touch_with_vertices(Ground& ground, const Hull& hull, LowVertices& is_low) {
  IdList<internal::collision::kMaxHullVertices> low;
  for (std::uint32_t id = 0; id < hull.vertices.size(); ++id) {
    const Vec3 vertex = splat(hull.vertices[id]);
    LaneBits lanes = 0;
    for (const Faces& pack : ground.faces) {
      lanes |= pack.near & lane_bits(pack.height_of(vertex) <= ground.query.margin);
    }
    is_low[id] = lanes != 0 ? 1 : 0;
    low.add_if(lanes != 0, id);
  }
  for (const std::uint32_t id : low.span()) {
    const Vec3 vertex = splat(hull.vertices[id]);
    for (const Faces& pack : ground.faces) {
      ground.touch_faces(pack, pack.facing, vertex, pack.height_of(vertex), id);
    }
  }
}

void touch_with_edge(Ground& ground, const Hull& hull, std::uint32_t id) {
  const HullEdge& edge = hull.edges[id];
  const Vec3 start = splat(hull.vertices[edge.tail]);
  const Vec3 step = splat(hull.vertices[edge.head]) - start;
  const Vec3 left = splat(hull.planes[edge.left_face].normal);
  const Vec3 right = splat(hull.planes[edge.right_face].normal);
  const Float size = length(step);
  for (const Ridges& pack : ground.ridges) {
    const Crossing crossing = cross_ridges(pack, start, step);
    const Vec3 normal = select(dot(crossing.normal, left + right) > 0, -1, 1) * crossing.normal;
    const Float separation = dot(normal, start - pack.tail);
    const Float past =
        max(overshoot(crossing.share, size), overshoot(crossing.ridge_share, pack.size));
    const Mask meets =
        crossing.crosses & (separation <= ground.query.margin) & ground.reaches(separation, past);
    if ((lane_bits(meets) & pack.places.used) == 0) continue;
    const Vec3 sideways = (1 / size) * cross(step, normal);
    const Mask is_lowest = min(dot(sideways, left), -dot(sideways, right)) >= -kFallingSine;
    const Leaned leaned = pack.lean(normal, kRockingSine);
    ground.add(pack.places, meets & is_lowest & leaned.fits, Touched::kRidge, leaned.normal,
               start + clamp(crossing.share, 0, 1) * step, ground.faded(separation, past), id);
  }
}

// How far a point is outside a face, seen along its normal.
Float past_face(const Hull& hull, std::uint32_t face, const Vec3& point) {
  const std::span<const std::uint8_t> loop = hull.face_vertices(face);
  Float past = 0;
  skerry::Vec3 tail = hull.vertices[loop.back()];
  for (const std::uint8_t vertex : loop) {
    const skerry::Vec3 head = hull.vertices[vertex];
    const skerry::Vec3 outward =
        scalar::normalized(scalar::cross(head - tail, hull.planes[face].normal));
    past = max(dot(splat(outward), point - splat(tail)), past);
    tail = head;
  }
  return past;
}

void touch_with_faces(Ground& ground, const Hull& hull) {
  bool is_any_near = false;
  for (Peaks& pack : ground.peaks) {
    Float outside = -ground.shape.outer_radius;
    for (const HullPlane& plane : hull.planes) {
      outside = max(dot(splat(plane.normal), pack.point) - plane.offset, outside);
    }
    pack.places.used &= lane_bits(outside <= ground.query.margin);
    is_any_near |= pack.places.used != 0;
  }
  for (std::uint32_t face = 0; is_any_near && face < hull.planes.size(); ++face) {
    const Vec3 normal = -splat(hull.planes[face].normal);
    for (const Peaks& pack : ground.peaks) {
      const Mask may_touch = pack.may_touch_along(normal);
      if ((lane_bits(may_touch) & pack.places.used) == 0) continue;
      const Float separation = -dot(normal, pack.point) - hull.planes[face].offset;
      const Float past = past_face(hull, face, pack.point);
      ground.add(pack.places, may_touch & ground.reaches(separation, past), Touched::kPeakUnderFace,
                 normal, pack.point + separation * normal, ground.faded(separation, past), face);
    }
  }
}

SKERRY_KERNEL void collide(const SurfaceQuery& query, SurfaceResult& result) {
  Ground ground(query, result);
  if (ground.faces.empty()) return;
  const Hull& hull = *query.shape->hull;
  LowVertices is_low;
  touch_with_vertices(ground, hull, is_low);
  IdList<internal::collision::kMaxHullEdges> low_edges;
  for (std::uint32_t id = 0; !ground.ridges.empty() && id < hull.edges.size(); ++id) {
    low_edges.add_if(is_low[hull.edges[id].tail] + is_low[hull.edges[id].head] > 0, id);
  }
  for (const std::uint32_t id : low_edges.span()) touch_with_edge(ground, hull, id);
  touch_with_faces(ground, hull);
}

SKERRY_INLINE_ALL_END
}  // namespace

void add_polyhedron_kernels(Kernels& kernels) { kernels.surface.collide_polyhedron = collide; }

SKERRY_END_LANES
