#include "core/collision/cast/cast.h"
#include "core/collision/cast/parts.h"
#include "core/collision/distance/distance.h"

namespace skerry::internal::collision {

bool overlaps(const PlacedShape& shape, const PlacedShape& target) {
  const Pose frame = to_local(target.pose, shape.pose);
  bool found = false;
  visit_all_parts(*shape.shape, [&](const Part& own) {
    if (found) return;
    const Pose pose = to_world(frame, own.pose);
    visit_parts_along(*target.shape, world_bounds({own.solid, pose}), {}, 1, [&](const Part& part) {
      DistanceCache cache;
      found = distance(part.convex, own.convex, to_local(part.pose, pose), cache).distance <= 0;
      return found ? -1.0f : 1.0f;
    });
  });
  return found;
}

}  // namespace skerry::internal::collision
