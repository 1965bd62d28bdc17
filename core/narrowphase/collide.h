// Finds the manifolds between two shapes. The results depend on the arguments alone.
#pragma once

#include <skerry/math.h>
#include <skerry/settings.h>

#include <array>
#include <cstdint>
#include <vector>

#include "core/base/function_ref.h"
#include "core/contact/manifold.h"
#include "core/geometry/shape_data.h"

namespace skerry::internal {

struct CollideSettings {
  float margin = 0;  // Points farther apart than this are left out.
  float slop = 0;
  Reduction reduction = Reduction::kSimple;
};

// Hints from a pair's last collision, all zero at first. They are saved with the world, so any bits
// at all must be safe.
struct PairCache {
  std::array<std::uint32_t, 6> words{};
};

// What is proved about a pair that has no manifold: it is at least `distance` apart along `axis`
// (from a to b, in the world frame) or, if the axis is zero, in every direction.
struct Gap {
  Vec3 axis;
  float distance = 0;
};

// Visits, in no fixed order, the solid static bodies other than a that may overlap the bounds.
using NeighbourSearch = FunctionRef<void(const Bounds&, FunctionRef<void(const PlacedShape&)>)>;

// One for each thread. It holds only scratch memory.
class Collider {
 public:
  // Replaces `manifolds`. `b` is convex or a compound. If `a` is static, `neighbours` lets features
  // that other statics bury be left out.
  Gap collide(const PlacedShape& a, const PlacedShape& b, const CollideSettings& settings,
              NeighbourSearch neighbours, PairCache& cache, std::vector<Manifold>& manifolds);
};

}  // namespace skerry::internal
