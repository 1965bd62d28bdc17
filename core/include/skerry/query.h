// Asking a world what is where. See docs/queries.md.
#pragma once

#include <skerry/body.h>
#include <skerry/math.h>
#include <skerry/shape.h>

#include <cstdint>
#include <span>

namespace skerry {

struct QueryFilter {
  std::uint32_t mask = 0xffffffff;  // The layers to look at.
  bool sensors = false;
  std::span<const BodyId> ignore{};
  // For casts: pass over the parts that the ray or shape starts in.
  bool skip_initial_overlaps = false;
  // For casts that fill a list: give a hit for each child or triangle, not one for each body.
  bool every_part = false;
};

// The segment from `origin` to `origin + translation`.
struct Ray {
  Vec3 origin{};
  Vec3 translation{};
};

// A convex or compound shape, moved without turning.
struct ShapeCast {
  Shape shape{};
  Pose pose{};
  Vec3 translation{};
};

struct Hit {
  BodyId body{};       // BodyId{} for a miss.
  float fraction = 1;  // Of the translation.
  Vec3 point{};
  Vec3 normal{};           // Out of the body that was hit.
  std::uint32_t part = 0;  // The child or triangle, as numbered by Shape::geometry().

  explicit operator bool() const { return body != BodyId{}; }
};

// A point at which a shape touches a body, or comes within a margin of it.
struct ShapeContact {
  BodyId body{};
  Vec3 point{};                // On the body's surface.
  Vec3 normal{};               // Out of the body.
  float depth = 0;             // Negative across a gap.
  std::uint32_t part = 0;      // Of the body.
  std::uint32_t own_part = 0;  // Of the shape that was given.
};

struct ClosestPoint {
  BodyId body{};       // BodyId{} if none is in range.
  Vec3 point{};        // On its surface.
  Vec3 normal{};       // Out of it.
  float distance = 0;  // Negative from inside a solid.
  std::uint32_t part = 0;

  explicit operator bool() const { return body != BodyId{}; }
};

}  // namespace skerry
