// Rays, linear casts and overlaps against one shape. docs/queries.md gives the rules.
#pragma once

#include <skerry/math.h>
#include <skerry/query.h>

#include <cstdint>
#include <optional>

#include "core/base/function_ref.h"
#include "core/collision/shapes/shape_data.h"

namespace skerry::internal::collision {

struct ShapeHit {
  float fraction = 0;
  Vec3 point;
  Vec3 normal;  // Out of the target.
  std::uint32_t part = 0;
};

struct CastOptions {
  bool skips_initial_overlaps = false;
  // If set, it is given every hit, in no fixed order. A compound may hit one part several times.
  FunctionRef<void(const ShapeHit&)> visit;
};

// Both find the first hit, if it is no later than `limit`. Of equal ones, the lowest part's wins.
std::optional<ShapeHit> cast_ray(const Ray& ray, const PlacedShape& target, float limit = 1,
                                 const CastOptions& options = {});
// `mover` is convex or a compound.
std::optional<ShapeHit> cast_shape(const PlacedShape& mover, Vec3 translation,
                                   const PlacedShape& target, float limit = 1,
                                   const CastOptions& options = {});

// As a share of the outer radius: too little to see, and well above the rounding of GJK.
inline constexpr float kCastToleranceOfSize = 1e-4f;

// The widest gap at which a cast of this shape counts as touching, but for rounding.
inline float cast_tolerance(const ShapeData& mover) {
  return kCastToleranceOfSize * mover.outer_radius;
}

// `shape` is convex or a compound.
bool overlaps(const PlacedShape& shape, const PlacedShape& target);

}  // namespace skerry::internal::collision
