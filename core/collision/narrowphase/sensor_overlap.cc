// The yes-or-no test that sensors use.
#include <cstddef>
#include <cstring>
#include <type_traits>

#include "core/collision/distance/distance.h"
#include "core/collision/narrowphase/collide.h"
#include "core/collision/narrowphase/pieces.h"
#include "core/collision/shapes/height_field.h"
#include "core/collision/shapes/triangle_source.h"

namespace skerry::internal::collision {
namespace {

static_assert(sizeof(DistanceCache) <= sizeof(PairCache::words) &&
              std::is_trivially_copyable_v<DistanceCache>);

Separation separation(const PlacedShape& a, const PlacedShape& b, DistanceCache& cache) {
  return distance(convex_of(*a.shape), convex_of(*b.shape), to_local(a.pose, b.pose), cache);
}

// These two lower `nearest`, and look no farther than it.
void approach_surface(const PlacedShape& surface, const PlacedShape& piece, float& nearest) {
  const Pose pose = to_local(surface.pose, piece.pose);
  const Convex convex = convex_of(*piece.shape);
  TriangleSource(*surface.shape)
      .visit_overlaps(inflate(world_bounds({piece.shape, pose}), nearest),
                      [&](std::uint32_t /*triangle*/, TriangleCorners corners) {
                        for (Vec3& corner : corners) corner -= pose.position;
                        DistanceCache cache;
                        const Pose turned{{}, pose.rotation};
                        nearest = min(distance(convex_of(corners), convex, turned, cache).distance,
                                      nearest);
                        return nearest > 0;
                      });
}

void approach_solid(const PlacedShape& solid, const PlacedShape& piece, float& nearest) {
  visit_pieces_near(solid, piece, nearest, [&](const PlacedShape& other, std::uint32_t) {
    DistanceCache cache;
    if (nearest > 0) nearest = min(separation(other, piece, cache).distance, nearest);
  });
}

}  // namespace

// The widest gap that is proved, as a share of the smaller outer radius. A wider one lets the pair
// be skipped for longer, but visits more pieces.
constexpr float kGapOfSize = 0.5f;

bool NarrowPhase::overlap(const PlacedShape& a, const PlacedShape& b, PairCache& cache, Gap& gap) {
  if (is_convex(a.shape->type) && is_convex(b.shape->type)) {
    DistanceCache last;
    std::memcpy(static_cast<void*>(&last), cache.words.data(), sizeof last);
    const Separation found = separation(a, b, last);
    // The padding after the count is left out, since the cache is saved with the world.
    std::memcpy(cache.words.data(), &last, offsetof(DistanceCache, count) + sizeof last.count);
    gap = {rotate(a.pose.rotation, found.normal), max(found.distance, 0)};
    return found.distance <= 0;
  }
  float nearest = kGapOfSize * min(a.shape->outer_radius, b.shape->outer_radius);
  // So that an edit of the field need look no farther for the gaps that it outdates.
  if (a.shape->height_field) nearest = min(nearest, a.shape->height_field->cell());
  visit_pieces_near(b, a, nearest, [&](const PlacedShape& piece, std::uint32_t) {
    if (nearest <= 0) return;
    if (is_surface(a.shape->type)) {
      approach_surface(a, piece, nearest);
    } else {
      approach_solid(a, piece, nearest);
    }
  });
  gap = {{}, max(nearest, 0)};
  return nearest <= 0;
}

}  // namespace skerry::internal::collision
