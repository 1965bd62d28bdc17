// Support sets. The support distance of a core along a unit direction d is h(d) = max dot(v, d)
// over its points v; variables call it `reach`. The support set is the vertices with dot(v, d) >=
// h(d) - band: those that may touch the other shape before the pair is collided again.
#pragma once

#include <skerry/math.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "core/base/platform.h"
#include "core/collision/distance/convex.h"
#include "core/collision/shapes/hull.h"
#include "core/math/float4.h"
#include "core/math/vec3x4.h"

namespace skerry::internal::collision {

// A set of vertex ids: bit i stands for vertex i.
class VertexSet {
 public:
  explicit VertexSet(std::uint64_t bits) : bits_(bits) {}
  // Stands for a cylinder's rim, and for a hull with more vertices than there are bits.
  static VertexSet many() { return VertexSet(~std::uint64_t{0}); }

  // The number of vertices, but at most 4.
  [[nodiscard]] int count() const {
    const std::uint64_t second = without_lowest(bits_);
    const std::uint64_t third = without_lowest(second);
    return (bits_ != 0 ? 1 : 0) + (second != 0 ? 1 : 0) + (third != 0 ? 1 : 0) +
           (without_lowest(third) != 0 ? 1 : 0);
  }

  // The first three ids. The first also fills in for a missing third.
  [[nodiscard]] std::array<std::uint8_t, 3> ids() const {
    const std::uint64_t second = without_lowest(bits_);
    const std::uint64_t third = without_lowest(second);
    return {lowest(bits_), lowest(second), lowest(third != 0 ? third : bits_)};
  }

 private:
  static std::uint64_t without_lowest(std::uint64_t bits) { return bits & (bits - 1); }
  static std::uint8_t lowest(std::uint64_t bits) { return std::countr_zero(bits); }

  std::uint64_t bits_;
};

struct SupportSet {
  float reach = 0;  // Of the core, along the direction.
  VertexSet vertices = VertexSet::many();
};

inline float highest_lane(Float4 v) {
  const Float4 pairs = max(v, pick_lanes<2, 3, 0, 1>(v));
  return max(pairs[0], pairs[1]);
}

// For a core with no special case below. It takes a copy so that callers can keep theirs in
// registers.
SKERRY_COLD inline float general_support_distance(Convex convex, Vec3 direction) {
  return dot(support(convex, direction), direction);
}

// In support bands. Above this rise, less than 48° of a rim to either side (cos a = 2/3) is in the
// band, and one point stands for that arc.
inline constexpr float kLoneRimRise = 3;

// Returns h(direction), and the vertices v with dot(v, direction) >= floor.
SKERRY_ALWAYS_INLINE SupportSet find_support_set(const Convex& convex, Vec3 direction,
                                                 float floor) {
  if (convex.hull != nullptr) {
    const VectorLanes& lanes = convex.hull->vertex_lanes;
    Float4 reach = splat4(-std::numeric_limits<float>::infinity());
    std::uint64_t bits = 0;
    std::size_t end = lanes.x.size();
    do {
      const Float4 high = lanes.dot4(end - 4, direction);
      const Float4 low = lanes.dot4(end - 8, direction);
      reach = max(reach, max(high, low));
      bits = bits << 8 | lane_bits(high >= floor) << 4 | lane_bits(low >= floor);
    } while ((end -= kHullPadding) != 0);
    const std::size_t count = convex.hull->vertices.size();
    return {highest_lane(reach),
            count <= 64 ? VertexSet(bits & ~std::uint64_t{0} >> (64 - count)) : VertexSet::many()};
  }
  if (convex.core == Core::kTriangle) {
    const TriangleCorners& c = *convex.corners;
    const Float4 reach = dot(Vec3x4::of(c[0], c[1], c[2], c[0]), Vec3x4::all(direction));
    return {highest_lane(reach), VertexSet(lane_bits(reach >= floor) & 7)};
  }
  const float top = convex.half_extents.y * direction.y;
  if (convex.core == Core::kPoint) return {0, VertexSet(1)};
  if (convex.core == Core::kSegment) {
    return {std::abs(top), VertexSet((-top >= floor ? 1 : 0) | (top >= floor ? 4 : 0))};
  }
  if (convex.core == Core::kCylinder) {
    // The other end of the side is 2 |top| lower than the support point, and the rim at an angle a
    // from it is rise * (1 - cos a) lower. The point is alone if both soon leave the band.
    const float rise = convex.half_extents.x * length({direction.x, 0, direction.z});
    const float band = std::abs(top) + rise - floor;
    const bool alone = 2 * std::abs(top) > band && rise > kLoneRimRise * band;
    return {std::abs(top) + rise, alone ? VertexSet(1) : VertexSet::many()};
  }
  return {general_support_distance(convex, direction), VertexSet::many()};
}

inline float support_distance(const Convex& convex, Vec3 direction) {
  return find_support_set(convex, direction, 0).reach;
}

}  // namespace skerry::internal::collision
