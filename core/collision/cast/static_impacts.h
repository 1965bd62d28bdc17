// The first impacts of many sweeps with shapes that stand still. It gives what `time_of_impact`
// gives, but first shows cheaply that most sweeps have none: a body that rolls or slides along a
// surface stays above its planes.
#pragma once

#include <cstdint>
#include <vector>

#include "core/collision/cast/parts.h"
#include "core/collision/cast/sweep.h"
#include "core/collision/shapes/triangle_search.h"
#include "simd/kernels.h"

namespace skerry::internal::collision {

struct StaticImpact {
  float time = 1;
  // If not, `center_correction` has nothing to do for the whole sweep.
  bool may_need_correction = false;
};

// One for each thread. It holds only scratch memory.
class StaticImpacts {
 public:
  void begin(float length_unit);
  // The sweep, the target and the result must stay where they are until `finish` has returned. Many
  // targets may share a result.
  void add(const Sweep& mover, const PlacedShape& target, StaticImpact& result);
  void finish(const simd::Kernels& kernels);

 private:
  // A convex part on its way over a surface. Its place in their list is the number of its search.
  struct Passage {
    const Sweep* mover;
    const PlacedShape* target;
    StaticImpact* result;
    std::uint32_t part;
    const ShapeData* solid;
    Pose start, end;  // In the surface's frame.
    float stray;
  };

  [[nodiscard]] bool stays_outside(const Sweep& mover, const PlacedShape& target) const;
  void pass_over(const simd::Kernels& kernels, const Passage& passage, FoundTriangles triangles);

  float length_unit_ = 1;
  std::vector<Passage> passages_;
  TriangleSearch search_;
  std::vector<simd::Suspect> suspects_;
};

}  // namespace skerry::internal::collision
