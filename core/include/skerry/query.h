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

}  // namespace skerry
