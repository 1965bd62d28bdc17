// A register of triangles, and how far each kind of convex shape reaches along a direction.

#include "simd/access-inl.h"

SKERRY_BEGIN_LANES
SKERRY_INLINE_ALL

namespace scalar = internal::math;
using scalar::operator-;
using internal::ShapeData;
using internal::collision::TriangleRecord;

// One bit for each lane.
using LaneBits = std::uint32_t;

// The lanes of the register that starts at `first`, in a list of `count`.
inline LaneBits lanes_in_use(std::size_t first, std::size_t count) {
  return (1U << std::min<std::size_t>(count - first, kWidth)) - 1;
}

inline float& lane_of(Float& a, std::uint32_t lane) { return reinterpret_cast<float*>(&a)[lane]; }
inline float lane_of(const Float& a, std::uint32_t lane) {
  return reinterpret_cast<const float*>(&a)[lane];
}
inline skerry::Vec3 lane_of(const Vec3& a, std::uint32_t lane) {
  return {lane_of(a.x, lane), lane_of(a.y, lane), lane_of(a.z, lane)};
}
inline void set_lane(Vec3& a, std::uint32_t lane, skerry::Vec3 value) {
  lane_of(a.x, lane) = value.x;
  lane_of(a.y, lane) = value.y;
  lane_of(a.z, lane) = value.z;
}

inline Vec3 min(const Vec3& a, const Vec3& b) {
  return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}
inline Vec3 max(const Vec3& a, const Vec3& b) {
  return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}
inline Float largest(const Vec3& a) { return max(max(a.x, a.y), a.z); }
inline Mat3 splat(const scalar::Mat3& m) { return {splat(m.x), splat(m.y), splat(m.z)}; }

constexpr std::uint32_t next_corner(std::uint32_t corner) { return corner == 2 ? 0 : corner + 1; }
constexpr std::uint32_t previous_corner(std::uint32_t corner) {
  return corner == 0 ? 2 : corner - 1;
}

// Half of each lane's record. Lanes past the end of the list repeat its last.
struct TriangleHalves {
  simd::TriangleList list;
  std::size_t first;
  std::size_t word;

  const float* operator()(std::uint32_t lane) const {
    return reinterpret_cast<const float*>(list[std::min(first + lane, list.size() - 1)]) + word;
  }
};

struct Triangles {
  std::array<Vec3, 3> corners;
  Vec3 normal;
  Float height;  // Of the plane, along the normal.
  std::array<Float, 3> bends;
  Float owned;

  // The unit vector in the plane that leaves across an edge.
  [[nodiscard]] Vec3 outward(std::uint32_t edge) const {
    const Vec3 across = cross(corners[next_corner(edge)] - corners[edge], normal);
    return (1 / length(across)) * across;
  }
};

// Measured from `origin`.
inline Triangles load_triangles(simd::TriangleList list, std::size_t first, const Vec3& origin) {
  const Columns a = load_records(TriangleHalves{list, first, 0});
  const Columns b = load_records(TriangleHalves{list, first, 8});
  const Vec3 corner = Vec3{a[0], a[1], a[2]} - origin;
  const Vec3 normal{b[1], b[2], b[3]};
  return {{corner, Vec3{a[3], a[4], a[5]} - origin, Vec3{a[6], a[7], b[0]} - origin},
          normal,
          dot(normal, corner),
          {b[4], b[5], b[6]},
          b[7]};
}

// The least and the greatest of dot(direction, point) over a shape.
struct Interval {
  Float low, high;
};

// Each of these answers for a unit direction in the shape's own frame. `lowest` is exact, and
// `span` may be wider than the shape.
struct SphereReach {
  static constexpr bool kTurns = false;
  const ShapeData& shape;

  [[nodiscard]] Float lowest(const Vec3& /*direction*/) const { return -shape.radius; }
  [[nodiscard]] Interval span(const Vec3& /*direction*/) const {
    return {-shape.radius, shape.radius};
  }
};

struct CapsuleReach {
  static constexpr bool kTurns = true;
  const ShapeData& shape;

  [[nodiscard]] Float lowest(const Vec3& direction) const {
    return -(shape.half_height * abs(direction.y) + shape.radius);
  }
  [[nodiscard]] Interval span(const Vec3& direction) const {
    return {lowest(direction), -lowest(direction)};
  }
};

struct CylinderReach {
  static constexpr bool kTurns = true;
  const ShapeData& shape;

  [[nodiscard]] Float lowest(const Vec3& direction) const {
    return -(shape.half_height * abs(direction.y) +
             shape.radius * sqrt(direction.x * direction.x + direction.z * direction.z));
  }
  [[nodiscard]] Interval span(const Vec3& direction) const {
    return {lowest(direction), -lowest(direction)};
  }
};

struct PolyhedronReach {
  static constexpr bool kTurns = true;
  const ShapeData& shape;

  [[nodiscard]] Float lowest(const Vec3& direction) const {
    if (shape.type == ShapeType::kBox) return -dot(abs(direction), splat(shape.half_extents));
    Float least = shape.outer_radius + scalar::length(shape.mass.center);
    for (const skerry::Vec3& vertex : shape.hull->vertices) {
      least = min(dot(direction, splat(vertex)), least);
    }
    return least;
  }
  [[nodiscard]] Interval span(const Vec3& direction) const {
    const Float middle = dot(direction, splat(scalar::center(shape.bounds)));
    const Float half = dot(abs(direction), splat(scalar::half_extents(shape.bounds)));
    return {middle - half, middle + half};
  }
};

SKERRY_INLINE_ALL_END
SKERRY_END_LANES
