#include "core/narrowphase/rounded_contact.h"

#include <cmath>

#include "core/math/bounds.h"
#include "core/math/float4.h"
#include "core/narrowphase/clusters.h"
#include "core/narrowphase/mesh_features.h"

namespace skerry::internal {
namespace {

// A capsule that is within this sine of lying along a face or a ridge gets the points that it is
// about to rest on, or it would rock from one to the other.
constexpr float kRockingSine = 0.05f;

// The features of the two ends. They stay the same from one triangle to the next.
constexpr std::uint32_t end_feature(int end) { return end + 1; }

// A triangle's three edges, in lanes. The fourth lane repeats the first.
struct EdgeLanes {
  Float4 x, y, z;  // The outward normals, in the triangle's plane.
  Float4 offset;

  EdgeLanes(const std::array<Vec3, 3>& c, Vec3 normal) {
    const Float4 tail_x{c[0].x, c[1].x, c[2].x, c[0].x};
    const Float4 tail_y{c[0].y, c[1].y, c[2].y, c[0].y};
    const Float4 tail_z{c[0].z, c[1].z, c[2].z, c[0].z};
    const Float4 along_x = Float4{c[1].x, c[2].x, c[0].x, c[1].x} - tail_x;
    const Float4 along_y = Float4{c[1].y, c[2].y, c[0].y, c[1].y} - tail_y;
    const Float4 along_z = Float4{c[1].z, c[2].z, c[0].z, c[1].z} - tail_z;
    x = along_y * normal.z - along_z * normal.y;
    y = along_z * normal.x - along_x * normal.z;
    z = along_x * normal.y - along_y * normal.x;
    offset = x * tail_x + y * tail_y + z * tail_z;
  }
};

// Squares, keeping the sign.
Float4 signed_square(Float4 a) { return a * abs(a); }

}  // namespace

bool RoundedContact::find(const Mesh& mesh, const RoundedBody& body, float margin, float reach) {
  mesh_ = &mesh;
  body_ = body;
  end_count_ = body.half_axis == Vec3{} ? 1 : 2;
  range_ = body.radius + margin;
  gap_ = square(body.radius + reach);  // Squared, and from the core, until the end.
  points_.clear();
  const Vec3 half = abs(body.half_axis) + splat(body.radius + reach);
  bool smooth = true;
  visit_overlaps(mesh.bvh, {body.center - half, body.center + half},
                 [&](std::uint32_t index) { return smooth = test_triangle(index); });
  gap_ = max(std::sqrt(gap_) - body.radius, 0);
  return smooth;
}

bool RoundedContact::test_triangle(std::uint32_t index) {
  const MeshTriangle& triangle = mesh_->triangles[index];
  std::array<Vec3, 3> corners = mesh_->corners(index);
  for (Vec3& corner : corners) corner -= body_.center;
  const float height = -dot(triangle.normal, corners[0]);
  const float tilt = dot(triangle.normal, body_.half_axis);
  const float lowest = height - std::abs(tilt);

  // How far each end is outside each edge, times the edge's length.
  const EdgeLanes edges(corners, triangle.normal);
  const Vec3 axis = body_.half_axis;
  const Float4 sway = edges.x * axis.x + edges.y * axis.y + edges.z * axis.z;
  const std::array<Float4, 2> outside{sway - edges.offset, -sway - edges.offset};
  const Float4 length_squared = edges.x * edges.x + edges.y * edges.y + edges.z * edges.z;
  const Float4 aside = signed_square(min(outside[0], outside[1])) / length_squared;
  const float distance_squared = square(max(std::abs(height) - std::abs(tilt), 0)) +
                                 max(max(aside[0], aside[1]), max(aside[2], 0));
  gap_ = min(distance_squared, gap_);
  if (distance_squared > square(range_)) return true;
  if (lowest <= 0) return false;

  // Faces overlap a little, to close the wedges over edges that are only nearly flat.
  const Float4 overlap =
      square(2 * kFlatEdgeSine * range_ + 0.02f * (range_ - body_.radius)) * length_squared;
  for (int end = 0; end < end_count_; ++end) {
    const float distance = end == 0 ? height + tilt : height - tilt;
    if (distance <= range_ && lane_bits(signed_square(outside[end]) > overlap) == 0) {
      add(end == 0 ? axis : -axis, triangle.normal, distance, end_feature(end));
    }
  }
  for (unsigned past = lane_bits(max(outside[0], outside[1]) > 0) & 7; past != 0;
       past &= past - 1) {
    const int edge = __builtin_ctz(past);
    if (triangle.edge_kinds[edge] < EdgeKind::kConvex) continue;
    if (is_rim(*mesh_, triangle, edge)) return false;
    const int head = edge == 2 ? 0 : edge + 1;
    test_ridge(index, edge, corners[edge], corners[head] - corners[edge]);
    test_peak(index, edge, corners[edge]);
    test_peak(index, head, corners[head]);
  }
  return true;
}

void RoundedContact::test_ridge(std::uint32_t index, int edge, Vec3 tail, Vec3 along) {
  const MeshTriangle& triangle = mesh_->triangles[index];
  const std::uint32_t neighbor = triangle.neighbors[edge];
  const MeshTriangle& other = mesh_->triangles[neighbor];
  if (neighbor < index && other.neighbors[triangle.neighbor_edges[edge]] == index) return;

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

void RoundedContact::test_crossing(Vec3 tail, Vec3 along, Vec3 face, Vec3 other_face,
                                   std::uint32_t feature) {
  const Vec3 axis = body_.half_axis;
  const Vec3 across = cross(axis, along);
  const float area = length_squared(across);
  if (area <= 1e-6f * length_squared(axis) * length_squared(along)) return;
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
  const Vec3 lenience = at_end ? Vec3{} : kRockingSine * normalized(axis);
  if (is_peak(*mesh_, index, corner, away / distance, lenience)) {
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

}  // namespace skerry::internal
