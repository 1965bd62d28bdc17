// Support faces: the part of a core's surface that would meet a plane, which is a face, a line or a
// point. Each can be made into a polygon for clipping.
#pragma once

#include <skerry/math.h>

#include <cstdint>
#include <span>

#include "core/collision/convex/clip.h"
#include "core/collision/convex/support_set.h"
#include "core/collision/distance/convex.h"
#include "core/collision/shapes/hull.h"
#include "core/math/rotation.h"

namespace skerry::internal::collision {

// In the core's own frame.
struct SupportFace {
  HullPlane plane;
  // The cosine between the plane's normal and the direction asked for; zero if it is not a face.
  float alignment = 0;
  std::uint32_t index = 0;
};

// An alignment above any cosine, which makes a face the reference.
inline constexpr float kChosen = 2;

// A cylinder's values of SupportFace::index.
inline constexpr std::uint32_t kBottomCap = 0;
inline constexpr std::uint32_t kTopCap = 1;
inline constexpr std::uint32_t kSideLine = 2;

// Faces are +X, -X, +Y, -Y, +Z, -Z.
inline SupportFace box_support_face(Vec3 half_extents, Vec3 direction) {
  const float along[3] = {direction.x, direction.y, direction.z};
  const float extents[3] = {half_extents.x, half_extents.y, half_extents.z};
  static constexpr Vec3 kNormals[6] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                       {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
  const Vec3 size = abs(direction);
  std::uint32_t axis = size.y > size.x ? 1 : 0;
  axis = size.z > max(size.x, size.y) ? 2 : axis;
  const std::uint32_t face = 2 * axis + (along[axis] < 0 ? 1 : 0);
  return {{kNormals[face], extents[axis]}, largest(size), face};
}

// The face holds the core's support point along the unit direction.
SupportFace support_face(const Convex& convex, Vec3 direction);

// Takes a core's points into the contact frame.
struct ContactTransform {
  Mat3 rotation;
  Vec3 origin;  // Of the contact frame, in the core's.
};

// A cylinder's cap becomes sixteen points of its rim. They are fixed to the cap while it is level
// with the contact plane to within `level`; after that they turn to include the lowest.
void face_polygon(const Convex& convex, const SupportFace& face, const ContactTransform& transform,
                  float level, Polygon& polygon);

// A regular 16-gon leaves out the outer 1 - cos(π / 16) = 2% of a cap's radius, on which a small
// body can stand. If `guest` is small and near the rim, this makes the polygon again with most of
// its points beside the guest.
void refine_cap(const Convex& cylinder, const SupportFace& cap, const ContactTransform& transform,
                const Polygon& guest, Polygon& polygon);

// A cylinder's side line as a narrow face, on which a parallel line can rest.
void strip_polygon(const Convex& cylinder, const SupportFace& side,
                   const ContactTransform& transform, Polygon& polygon);

// Two or three vertices, wound so that they face along z times `side`. The plane's normal is not of
// unit length.
void support_set_polygon(const Convex& convex, VertexSet vertices,
                         const ContactTransform& transform, float side, Polygon& polygon);

// Some vertices of a hull, for `clip_vertices`.
void place_vertices(const Hull& hull, std::span<const std::uint8_t> ids,
                    const ContactTransform& transform, Polygon& points);

}  // namespace skerry::internal::collision
