// Feature ids. A point is named by the vertex, edge or face of each shape that it lies on, so its
// id does not depend on the routine that found it, nor on which face was the reference.
#pragma once

#include <cstdint>

namespace skerry::internal::collision {

// One shape's feature takes 16 bits. Vertex ids are below 128, and the top bit keeps every id from
// being zero.
//
//   edge     1 | lower id (7 bits) | 0 | higher id (7 bits)
//   vertex   an edge from the vertex to itself
//   face     all ones
constexpr std::uint32_t edge_feature(std::uint32_t from, std::uint32_t to) {
  return 0x8000 | (from < to ? from << 8 | to : to << 8 | from);
}
constexpr std::uint32_t vertex_feature(std::uint32_t vertex) {
  return 0x8000 | vertex << 8 | vertex;
}
inline constexpr std::uint32_t kFaceFeature = 0xffff;

// These look at the low half of their argument.
constexpr std::uint8_t first_vertex(std::uint32_t feature) { return feature >> 8 & 0x7f; }
constexpr std::uint8_t second_vertex(std::uint32_t feature) { return feature & 0x7f; }
constexpr bool is_edge(std::uint32_t feature) {
  return first_vertex(feature) != second_vertex(feature);
}

constexpr std::uint32_t pair_feature(std::uint32_t on_a, std::uint32_t on_b) {
  return on_a << 16 | on_b;
}

}  // namespace skerry::internal::collision
