// What collision detection hands to the solver.
#pragma once

#include <skerry/math.h>

#include <array>
#include <cstdint>

namespace skerry::internal::inline contact {

inline constexpr std::uint32_t kMaxManifoldPoints = 4;

struct ManifoldPoint {
  // Midway between the surfaces. It is measured from body b's position along the world's axes, so
  // that it keeps its precision far from the origin.
  Vec3 offset;
  float separation = 0;  // Along the normal; negative in overlap.
  // Equal from step to step while the same features touch. A point takes over the impulse of the
  // old point with its feature or, if that is zero or matches none, of the nearest.
  std::uint32_t feature = 0;
};

// The triangle or child of each shape that a contact is on. A convex shape's is zero.
struct Parts {
  std::uint32_t a = 0;
  std::uint32_t b = 0;

  friend bool operator==(const Parts&, const Parts&) = default;
};

struct Manifold {
  Vec3 normal;           // From a to b, of unit length.
  std::uint32_t id = 0;  // Unique among a pair's manifolds, and stable from step to step.
  std::uint32_t point_count = 0;
  std::array<ManifoldPoint, kMaxManifoldPoints> points;
  Parts parts;  // Those at its deepest point.
};

}  // namespace skerry::internal::inline contact
