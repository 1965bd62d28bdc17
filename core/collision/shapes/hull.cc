#include "core/collision/shapes/hull.h"

#include <array>
#include <utility>

namespace skerry::internal::collision {
namespace {

void append(VectorLanes& lanes, Vec3 vector) {
  lanes.x.push_back(vector.x);
  lanes.y.push_back(vector.y);
  lanes.z.push_back(vector.z);
}

std::size_t padded(std::size_t count) {
  return (count + kHullPadding - 1) / kHullPadding * kHullPadding;
}

void fill_lanes(Hull& hull) {
  for (std::size_t i = 0; i < padded(hull.vertices.size()); ++i) {
    append(hull.vertex_lanes, hull.vertices[i < hull.vertices.size() ? i : 0]);
  }
  for (std::size_t i = 0; i < padded(hull.planes.size()); ++i) {
    const HullPlane& plane = hull.planes[i < hull.planes.size() ? i : 0];
    append(hull.normal_lanes, plane.normal);
    hull.offset_lanes.push_back(plane.offset);
  }
}

void link_edges(Hull& hull, std::span<const FaceLoop> loops) {
  constexpr std::uint16_t kUnseen = 0xffff;
  const std::size_t count = hull.vertices.size();
  std::vector<std::uint16_t> edge_between(count * count, kUnseen);
  hull.loop_starts.push_back(0);
  for (std::size_t face = 0; face < loops.size(); ++face) {
    const FaceLoop& loop = loops[face];
    for (std::size_t i = 0; i < loop.size(); ++i) {
      const std::uint8_t tail = loop[i];
      const std::uint8_t head = loop[(i + 1) % loop.size()];
      std::uint16_t edge = edge_between[head * count + tail];
      if (edge == kUnseen) {
        edge = edge_between[tail * count + head] = hull.edges.size();
        hull.edges.push_back({tail, head, static_cast<std::uint8_t>(face), 0});
      } else {
        hull.edges[edge].right_face = face;
      }
      hull.loop_vertices.push_back(tail);
      hull.loop_edges.push_back(edge);
    }
    hull.loop_starts.push_back(hull.loop_vertices.size());
  }
}

void link_fans(Hull& hull) {
  hull.fan_starts.assign(hull.vertices.size() + 1, 0);
  for (const std::uint8_t vertex : hull.loop_vertices) ++hull.fan_starts[vertex + 1];
  for (std::size_t i = 0; i < hull.vertices.size(); ++i) {
    hull.fan_starts[i + 1] += hull.fan_starts[i];
  }
  hull.fan_faces.resize(hull.loop_vertices.size());
  hull.fan_edges.resize(hull.loop_vertices.size());
  std::vector<std::uint16_t> next = hull.fan_starts;
  for (std::size_t face = 0; face < hull.planes.size(); ++face) {
    for (std::size_t i = hull.loop_starts[face]; i < hull.loop_starts[face + 1]; ++i) {
      const std::size_t slot = next[hull.loop_vertices[i]]++;
      hull.fan_faces[slot] = face;
      hull.fan_edges[slot] = hull.loop_edges[i];
    }
  }
}

}  // namespace

Hull assemble_hull(std::vector<Vec3> vertices, std::vector<HullPlane> planes,
                   std::span<const FaceLoop> loops) {
  Hull hull;
  hull.vertices = std::move(vertices);
  hull.planes = std::move(planes);
  fill_lanes(hull);
  link_edges(hull, loops);
  link_fans(hull);
  return hull;
}

Hull box_hull(Vec3 half_extents) {
  const auto [x, y, z] = half_extents;
  std::vector<Vec3> corners(8);
  for (int i = 0; i < 8; ++i) corners[i] = {i & 1 ? x : -x, i & 2 ? y : -y, i & 4 ? z : -z};
  std::vector<HullPlane> planes{{{1, 0, 0}, x},  {{-1, 0, 0}, x}, {{0, 1, 0}, y},
                                {{0, -1, 0}, y}, {{0, 0, 1}, z},  {{0, 0, -1}, z}};
  const std::array<FaceLoop, 6> loops{
      {{1, 3, 7, 5}, {0, 4, 6, 2}, {2, 6, 7, 3}, {0, 1, 5, 4}, {4, 5, 7, 6}, {0, 2, 3, 1}}};
  return assemble_hull(std::move(corners), std::move(planes), loops);
}

}  // namespace skerry::internal::collision
