// Clips a long path to the part that passes a shape's bounding sphere, so that a cast from far away
// is as accurate as one from nearby.
#pragma once

#include <skerry/math.h>
#include <skerry/query.h>

#include <optional>

#include "core/collision/cast/cast.h"
#include "core/collision/shapes/shape_data.h"

namespace skerry::internal::collision {

struct ClippedRay {
  Ray local;         // In the shape's frame.
  double first = 0;  // Where it starts, and how long it is, in fractions of the whole path.
  double span = 0;
  float limit = 0;  // The path's limit as a fraction of the clipped ray, rounded up.
};

// The part of the path, up to `limit`, on which something of this radius could touch the target.
// Its ends do not depend on the limit, so neither do the bits of a hit.
std::optional<ClippedRay> clip_ray(const Ray& path, float radius, const PlacedShape& target,
                                   float limit);

// A hit on the clipped ray, as one on the whole path.
std::optional<ShapeHit> on_whole_path(const std::optional<ShapeHit>& hit, const ClippedRay& clipped,
                                      const Pose& frame, float limit);

// Keeps the earlier of two hits on one shape.
inline void keep_first(std::optional<ShapeHit>& best, const ShapeHit& hit) {
  if (!best || hit.fraction < best->fraction ||
      (hit.fraction == best->fraction && hit.part < best->part)) {
    best = hit;
  }
}

}  // namespace skerry::internal::collision
