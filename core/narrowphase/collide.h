// Finds the manifolds between two shapes. The results depend on the arguments alone.
#pragma once

#include <skerry/math.h>

#include <vector>

#include "core/base/function_ref.h"
#include "core/contact/manifold.h"
#include "core/convex/pair.h"
#include "core/geometry/shape_data.h"

namespace skerry::internal {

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
