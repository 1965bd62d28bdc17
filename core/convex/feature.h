// Feature ids. A point is named by the vertex, edge or face of each shape that it lies on, so its
// id does not depend on the routine that found it, nor on which face was the reference.
#pragma once

#include <cstdint>

namespace skerry::internal {

// Vertices are numbered below 128. The top bit keeps every id from being zero.
constexpr std::uint32_t edge_feature(std::uint32_t from, std::uint32_t to) {
  return 0x8000 | (from < to ? from << 8 | to : to << 8 | from);
}
constexpr std::uint32_t vertex_feature(std::uint32_t vertex) {
  return 0x8000 | vertex << 8 | vertex;
}
inline constexpr std::uint32_t kFaceFeature = 0xffff;

constexpr std::uint32_t pair_feature(std::uint32_t on_a, std::uint32_t on_b) {
  return on_a << 16 | on_b;
}

}  // namespace skerry::internal
