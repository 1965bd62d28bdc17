// Contact between a triangle (a) and a convex shape (b).
//
// All vectors, in and out, are along axes of the caller's choice (a mesh's, say), and all points
// are measured from the shape's position. Feature ids tell apart the points of one triangle only.
#pragma once

#include <skerry/math.h>

#include <cstdint>

#include "core/collision/convex/pair.h"
#include "core/collision/convex/patch.h"
#include "core/collision/distance/convex.h"
#include "core/collision/shapes/shape_data.h"
#include "core/math/rotation.h"

namespace skerry::internal::collision {

// A triangle that has an area.
struct ContactTriangle {
  TriangleCorners corners;
  Vec3 normal;  // Of unit length, towards the front.
};

// A convex shape at the origin. Make it once for all the triangles near it.
struct OrientedShape {
  OrientedShape(const ShapeData& data, Quat turn)
      : shape(&data), convex(convex_of(data)), rotation(to_matrix(turn)) {}

  const ShapeData* shape;
  Convex convex;
  Mat3 rotation;
};

enum class TriangleFeature : std::uint8_t { kFace, kEdge, kVertex };

struct TriangleContact {
  // From the triangle to the shape. Both sides collide, so it may point behind the triangle. For
  // the face it is exactly the triangle's normal or its opposite.
  Vec3 normal;
  float separation = 0;  // Along the normal.
  TriangleFeature feature = TriangleFeature::kFace;
  std::uint8_t index = 0;  // Of the vertex or edge. Edge k runs from corner k to the next.
};

// Replaces `patch`. It is empty if the two are farther apart than the margin, and the separation
// is then a lower bound. The face on the side of the shape's centre is tried first, and cheaply. It
// is the answer if the shape's lowest point is over it, and no nearer to an edge than it is deep.
TriangleContact collide_triangle(const ContactTriangle& triangle, const OrientedShape& shape,
                                 const CollideSettings& settings, CandidatePatch& patch);

// How far the shape's lowest point is in front of the triangle's plane. This is cheaper still.
float face_separation(const ContactTriangle& triangle, const OrientedShape& shape);

// Replaces `patch` with the points at which the two face each other along a given unit normal,
// within the margin. There may be none.
void triangle_patch(const ContactTriangle& triangle, const OrientedShape& shape, Vec3 normal,
                    const CollideSettings& settings, CandidatePatch& patch);

}  // namespace skerry::internal::collision
