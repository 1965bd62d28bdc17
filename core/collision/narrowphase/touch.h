// Tells a real contact from a ghost: a contact with a feature that the ground around it buries.
//
// Every contact has a plane with the piece of ground behind it and the body all but in front. If
// one contact's points lie on or behind another's plane, the body cannot reach them while it keeps
// to that plane. If the other piece also stands out from the first's plane, it is in the way of
// anything that could: the first contact is with a buried feature. A kerb's top edge stands above
// the road's plane, so it is never buried.
#pragma once

#include <skerry/math.h>

#include <cstdint>
#include <span>

#include "core/base/function_ref.h"
#include "core/collision/convex/pair.h"
#include "core/collision/shapes/shape_data.h"
#include "core/contact/manifold.h"
#include "core/math/rotation.h"
#include "core/math/vector.h"

namespace skerry::internal::collision {

// A convex body's contact with a piece of ground. Places are measured from the body's position.
struct Touch {
  Vec3 normal;       // From the piece to the body.
  float height = 0;  // Of the plane, along the normal.
  float separation = 0;
  std::span<const ManifoldPoint> points;
  FunctionRef<float(Vec3)> reach;  // How far the piece extends along a direction.
};

using TouchVisitor = FunctionRef<void(const Touch&)>;
// Visits, in no fixed order and along the world's axes, the body's contacts with other ground.
using TouchSearch = FunctionRef<void(const Bounds&, TouchVisitor)>;

// Ordered by how fully the cover explains the contact.
enum class Burial : std::uint8_t {
  kExposed,
  kInCorner,  // Each piece stands out from the other's plane, as at the foot of a ramp.
  kFlush,     // The whole piece is behind the cover's plane.
};

// A normal this close (0.3 mrad) deflects a body at 30 m/s by a centimetre a second.
inline bool is_same_direction(Vec3 a, Vec3 b) { return length_squared(a - b) < 1e-7f; }

// Surfaces that differ by less than this are flush. It allows for the rounding of positions.
inline float flush_tolerance(const CollideSettings& settings, Vec3 ground, Vec3 body) {
  return 0.1f * settings.slop + 4e-7f * (largest(abs(body)) + largest(abs(body - ground)));
}

// Only contacts this near the border of a face are suspect. A body may sink as far and still slide.
inline float border_width(const CollideSettings& settings) { return 2 * settings.margin; }

// A plane that a body is much deeper behind than its contacts are is not the one that it slides on.
inline float deepest_credible(float separation, float tolerance) {
  return 2 * (min(separation, 0) - tolerance);
}

inline Vec3 on_ground(const ManifoldPoint& point, Vec3 normal) {
  return point.offset - (0.5f * point.separation) * normal;
}

inline bool lie_behind(std::span<const ManifoldPoint> points, Vec3 normal, Vec3 plane_normal,
                       float height) {
  for (const ManifoldPoint& point : points) {
    if (dot(plane_normal, on_ground(point, normal)) > height) return false;
  }
  return true;
}

Burial burial(const Touch& touch, const Touch& cover, float tolerance);

// The best cover among those offered, whatever their order.
struct Cover {
  Burial burial = Burial::kExposed;
  Vec3 normal;
  float separation = 0;
  bool is_continued = false;  // Whether any of them is in the touch's own plane.

  void offer(const Touch& touch, const Touch& cover, float tolerance);
  // Of two contacts that bury each other, this is true of one at most, so both are never dropped.
  [[nodiscard]] bool is_deeper_than(float other, const CollideSettings& settings) const {
    return separation < other - 0.01f * settings.slop;
  }
};

// Where to look for ground that buries points, whose axes `to_world` turns to the world's.
Bounds cover_bounds(std::span<const ManifoldPoint> points, const Mat3& to_world,
                    const PlacedShape& body, const CollideSettings& settings);

// The same point of the body, as a contact with another plane. On a curved surface it rolls round
// to face that plane: any other point of a rolling body is on its way down, and would make it hop.
ManifoldPoint redirect(const ManifoldPoint& point, Vec3 normal, const ShapeData& body,
                       Quat rotation, Vec3 new_normal, float new_height);

// A cylinder that lies just short of a piece may touch its edge along the face's normal. Where the
// ground goes on in the same plane, this moves such points to the cylinder's lowest line.
void roll_to_lowest_line(std::span<ManifoldPoint> points, Vec3 normal, float height,
                         const ShapeData& body, Quat rotation, float tolerance);

}  // namespace skerry::internal::collision
