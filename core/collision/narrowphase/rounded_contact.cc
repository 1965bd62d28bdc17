#include "core/collision/narrowphase/rounded_contact.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "core/collision/narrowphase/active_edges.h"
#include "core/collision/narrowphase/clusters.h"
#include "core/math/bounds.h"
#include "core/math/float4.h"
#include "core/math/vec3x4.h"

namespace skerry::internal::collision {
namespace {

// A capsule that is within this sine of lying along a face or a ridge gets the points that it is
// about to rest on, or it would rock from one to the other.
constexpr float kRockingSine = 0.05f;

// The features of the two ends. They stay the same from one triangle to the next.
constexpr std::uint32_t end_feature(int end) { return end + 1; }

// Squares, keeping the sign.
Float4 signed_square(Float4 a) { return a * abs(a); }

int first_lane(unsigned bits) { return __builtin_ctz(bits); }

}  // namespace

// Four triangles, measured from the body's centre, and where the body stands to each.
struct RoundedContact::Batch {
  const std::uint32_t* indices = nullptr;
  std::array<Vec3x4, 3> corners;
  Vec3x4 normal;
  std::array<Float4, 2> heights;  // Of each end over the plane.
  Float4 distance_squared;        // No more than the core's true one.
  // Bit 4 * i + lane is set if end i is over the face, or if any end is outside edge i.
  unsigned ends_over = 0;
  unsigned edges_passed = 0;
};

bool RoundedContact::find(const Mesh& mesh, const RoundedBody& body, float margin, float reach) {
  mesh_ = &mesh;
  body_ = body;
  end_count_ = body.half_axis == Vec3{} ? 1 : 2;
  half_length_ = length(body.half_axis);
  range_ = body.radius + margin;
  points_.clear();
  const Vec3 half = abs(body.half_axis) + splat(body.radius + reach);
  const std::uint32_t count = gather_triangles({body.center - half, body.center + half});

  Float4 nearest = splat4(square(body.radius + reach));
  for (std::uint32_t first = 0; first < count; first += 4) {
    const Batch batch = measure(&triangles_[first]);
    nearest = min(batch.distance_squared, nearest);
    const unsigned used = count - first >= 4 ? 15 : (1U << (count - first)) - 1;
    if (!test_batch(batch, used & lane_bits(batch.distance_squared <= square(range_))))
      return false;
  }
  const float least = min(min(nearest[0], nearest[1]), min(nearest[2], nearest[3]));
  gap_ = max(std::sqrt(least) - body.radius, 0);
  return true;
}

// Breadth first and without branches, so that the loads of one level overlap. The list is padded to
// whole batches with its first entry.
std::uint32_t RoundedContact::gather_triangles(const Bounds bounds) {
  std::uint32_t count = 0;
  std::uint32_t queued = 1;
  queue_[0] = 0;
  for (std::uint32_t next = 0; next < queued; ++next) {
    if (std::max(queued, count) + 8 > queue_.size()) {
      queue_.resize(2 * queue_.size());
      triangles_.resize(queue_.size());
    }
    const BvhNode& node = mesh_->bvh.nodes[queue_[next]];
    const unsigned hits = overlapping_children(node, bounds);
    const Int4 children = std::bit_cast<Int4>(node.children);
    const unsigned branches = hits & lane_bits(children > 0);
    const unsigned leaves = hits & lane_bits(children < 0);
    for (int lane = 0; lane < 4; ++lane) {
      queue_[queued] = children[lane];
      queued += branches >> lane & 1;
      triangles_[count] = ~children[lane];
      count += leaves >> lane & 1;
    }
  }
  std::fill_n(&triangles_[count], 3, triangles_[0]);
  return count;
}

// In margins: how far faces overlap for the sake of rounding.
constexpr float kFaceOverlapMargins = 0.02f;

inline RoundedContact::Batch RoundedContact::measure(const std::uint32_t* indices) const {
  const MeshTriangle* const all = mesh_->triangles.data();
  const Vec3* const vertices = mesh_->vertices.data();
  const MeshTriangle &a = all[indices[0]], &b = all[indices[1]], &c = all[indices[2]],
                     &d = all[indices[3]];
  Batch batch;
  batch.indices = indices;
  batch.normal = Vec3x4::of(a.normal, b.normal, c.normal, d.normal);
  for (int k = 0; k < 3; ++k) {
    batch.corners[k] = Vec3x4::of(vertices[a.vertices[k]], vertices[b.vertices[k]],
                                  vertices[c.vertices[k]], vertices[d.vertices[k]]) -
                       Vec3x4::all(body_.center);
  }
  const Vec3x4 axis = Vec3x4::all(body_.half_axis);
  const Float4 height = -dot(batch.normal, batch.corners[0]);
  const Float4 tilt = dot(batch.normal, axis);
  batch.heights = {height + tilt, height - tilt};

  // An edge that counts as flat may bend by kFlatEdgeSine, which leaves a wedge of that angle over
  // it that projects into neither face. Each face grows by twice the wedge's width at `range_`.
  const float overlap =
      square(2 * kFlatEdgeSine * range_ + kFaceOverlapMargins * (range_ - body_.radius));
  std::array<Int4, 2> over{batch.heights[0] <= range_, batch.heights[1] <= range_};
  Float4 aside = splat4(0);
  for (int edge = 0; edge < 3; ++edge) {
    const Vec3x4& tail = batch.corners[edge];
    const Vec3x4 outward = cross(batch.corners[(edge + 1) % 3] - tail, batch.normal);
    const Float4 scale = 1 / dot(outward, outward);
    const Float4 middle = -dot(outward, tail);
    const Float4 sway = dot(outward, axis);
    // The signed squared distance of each end outside the edge, in the triangle's plane.
    const Float4 first = signed_square(middle + sway) * scale;
    const Float4 second = signed_square(middle - sway) * scale;
    over = {over[0] & (first <= overlap), over[1] & (second <= overlap)};
    aside = max(min(first, second), aside);
    batch.edges_passed |= lane_bits(max(first, second) > 0) << 4 * edge;
  }
  batch.ends_over = lane_bits(over[0]) | (end_count_ == 2 ? lane_bits(over[1]) << 4 : 0);
  const Float4 above = max(abs(height) - abs(tilt), splat4(0));
  batch.distance_squared = above * above + aside;
  return batch;
}

inline bool RoundedContact::test_batch(const Batch& batch, unsigned near) {
  if ((near & lane_bits(min(batch.heights[0], batch.heights[1]) <= 0)) != 0) return false;
  // Repeats the four lanes' bits for each end or edge.
  near *= 0x111;
  for (unsigned bits = batch.ends_over & near; bits != 0; bits &= bits - 1) {
    const int end = first_lane(bits) / 4;
    const int lane = first_lane(bits) % 4;
    add((1 - 2.0f * end) * body_.half_axis, batch.normal.lane(lane), batch.heights[end][lane],
        end_feature(end));
  }
  unsigned exposed = 0;
  for (int bit = 0; bit < 12; ++bit) {
    const EdgeKind kind = mesh_->triangles[batch.indices[bit % 4]].edge_kinds[bit / 4];
    exposed |= (kind >= EdgeKind::kConvex ? 1U : 0U) << bit;
  }
  for (unsigned bits = batch.edges_passed & exposed & near; bits != 0; bits &= bits - 1) {
    const int edge = first_lane(bits) / 4;
    const int lane = first_lane(bits) % 4;
    const int next = edge == 2 ? 0 : edge + 1;
    const std::uint32_t index = batch.indices[lane];
    if (is_boundary_edge(*mesh_, mesh_->triangles[index], edge)) return false;
    const Vec3 tail = batch.corners[edge].lane(lane);
    const Vec3 head = batch.corners[next].lane(lane);
    test_ridge(index, edge, tail, head - tail);
    const float span = square(range_ + half_length_);
    if (length_squared(tail) <= span) test_peak(index, edge, tail);
    if (length_squared(head) <= span) test_peak(index, next, head);
  }
  return true;
}

void RoundedContact::test_ridge(std::uint32_t index, int edge, Vec3 tail, Vec3 along) {
  const MeshTriangle& triangle = mesh_->triangles[index];
  const std::uint32_t neighbor = triangle.neighbors[edge];
  const MeshTriangle& other = mesh_->triangles[neighbor];
  // A shared edge is tested once, from the triangle with the lower index.
  if (neighbor < index && other.neighbors[triangle.neighbor_edges[edge]] == index) return;

  // The edge's Voronoi region is the wedge that is outside both faces.
  const Vec3 past_this = cross(along, triangle.normal);
  const Vec3 past_other = cross(other.normal, along);
  for (int end = 0; end < end_count_; ++end) {
    const Vec3 core = end == 0 ? body_.half_axis : -body_.half_axis;
    const Vec3 from_tail = core - tail;
    if (dot(from_tail, past_this) <= 0 || dot(from_tail, past_other) <= 0) continue;
    const float share = dot(from_tail, along) / length_squared(along);
    const Vec3 away = from_tail - share * along;
    const float distance = length(away);
    if (share >= 0 && share <= 1 && distance <= range_ && distance > 0) {
      add(core, away / distance, distance, end_feature(end));
    }
  }
  if (end_count_ == 2) {
    test_crossing(tail, along, triangle.normal, other.normal, piece_feature(index, edge));
  }
}

// An axis within 1 mrad of parallel to a ridge does not cross it. Its ends make the contacts.
constexpr float kParallelSineSquared = 1e-6f;

// The middle of a capsule across a ridge. The lines are closest at on_axis / area along the half
// axis and on_edge / area along the edge. Their common perpendicular is clamped to the wedge
// between the faces' normals, and counts if that turns it by no more than kRockingSine.
void RoundedContact::test_crossing(Vec3 tail, Vec3 along, Vec3 face, Vec3 other_face,
                                   std::uint32_t feature) {
  const Vec3 axis = body_.half_axis;
  const Vec3 across = cross(axis, along);
  const float area = length_squared(across);
  if (area <= kParallelSineSquared * length_squared(axis) * length_squared(along)) return;
  const float on_axis = dot(cross(tail, along), across);
  const float on_edge = dot(cross(tail, axis), across);
  if (std::abs(on_axis) >= area || on_edge < 0 || on_edge > area) return;

  const Vec3 common = ((dot(across, face) < 0 ? -1.0f : 1.0f) / std::sqrt(area)) * across;
  const float distance = -dot(common, tail);
  if (distance <= 0 || distance > range_) return;
  Vec3 normal = common;
  if (dot(common, cross(along, face)) < 0) {
    normal = face;
  } else if (dot(common, cross(other_face, along)) < 0) {
    normal = other_face;
  }
  if (length_squared(normal - common) <= square(kRockingSine)) {
    add((on_axis / area) * axis, normal, distance * dot(normal, common), feature);
  }
}

void RoundedContact::test_peak(std::uint32_t index, int corner, Vec3 vertex) {
  const Vec3 axis = body_.half_axis;
  const float share = end_count_ == 1 ? 1 : clamp(dot(vertex, axis) / length_squared(axis), -1, 1);
  const Vec3 away = share * axis - vertex;
  if (length_squared(away) > square(range_)) return;
  const float distance = length(away);
  if (!(distance > 0)) return;
  const bool at_end = std::abs(share) == 1;
  const Vec3 lenience = at_end ? Vec3{} : (kRockingSine / half_length_) * axis;
  if (is_active_vertex(*mesh_, index, corner, away / distance, lenience)) {
    add(share * axis, away / distance, distance,
        at_end ? end_feature(share > 0 ? 0 : 1)
               : piece_feature(mesh_->triangles[index].vertices[corner], 3));
  }
}

void RoundedContact::add(Vec3 core, Vec3 normal, float distance, std::uint32_t feature) {
  points_.push_back(
      {normal,
       {core - (0.5f * (distance + body_.radius)) * normal, distance - body_.radius, feature}});
}

}  // namespace skerry::internal::collision
