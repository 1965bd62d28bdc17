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

// Takes the hits on a clipped ray as they are found.
class HitCollector {
 public:
  HitCollector(const ClippedRay& clipped, const Pose& frame, float limit,
               const CastOptions& options)
      : clipped_(clipped), frame_(frame), limit_(limit), options_(options) {}

  // The fraction of the clipped ray beyond which nothing is wanted.
  [[nodiscard]] float limit() const {
    return first_ && !options_.visit ? first_->fraction : clipped_.limit;
  }
  void offer(const ShapeHit& hit) {
    if (!first_ || hit.fraction < first_->fraction ||
        (hit.fraction == first_->fraction && hit.part < first_->part)) {
      first_ = hit;
    }
    if (!options_.visit) return;
    if (const auto whole = on_whole_path(hit, clipped_, frame_, limit_)) options_.visit(*whole);
  }
  [[nodiscard]] std::optional<ShapeHit> first() const {
    return on_whole_path(first_, clipped_, frame_, limit_);
  }

 private:
  const ClippedRay& clipped_;
  const Pose& frame_;
  float limit_;
  const CastOptions& options_;
  std::optional<ShapeHit> first_;
};

}  // namespace skerry::internal::collision
