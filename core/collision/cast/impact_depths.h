// The lengths that decide what is an impact, for one pair of convex parts.
#pragma once

#include "core/base/tolerances.h"
#include "core/math/vector.h"

namespace skerry::internal::collision {

struct ImpactDepths {
  // The radius is the moving part's inner one.
  ImpactDepths(float mover_radius, float length_unit)
      : slop(kSlop * length_unit),
        margin(kContactMargin * length_unit),
        deep(kDeepOfRadius * mover_radius),
        shallow(min(deep, margin)),
        headway(min(slop, kHeadwayOfDeep * deep)),
        most_sunk(min(mover_radius, max(deep, margin))) {}

  // How far a part may get behind a plane of the other, and surely have no impact.
  [[nodiscard]] float harmless_dip() const { return kDipOfShallow * shallow; }

  float slop;
  float margin;
  // The overlap left to contacts after a glancing blow, or one that they saw coming. To pass
  // through, the parts would have to overlap at least twice as far.
  float deep;
  // The same after a square blow, so that a low kerb stops what a flush seam does not.
  float shallow;
  // How much nearer the parts may always come. Without it, a body could be held for ever.
  float headway;
  // A part that starts no farther behind a triangle's plane may be resting on that plane.
  float most_sunk;

 private:
  // As a share of the inner radius. A part that goes edge first into a seam never overlaps either
  // side by more than the whole of that, however thick they are.
  static constexpr float kDeepOfRadius = 0.5f;
  // As a share of the deep overlap, so that twice the headway is still well short of it.
  static constexpr float kHeadwayOfDeep = 0.25f;
  // The rest of the shallow overlap is left for the precision of the searches.
  static constexpr float kDipOfShallow = 0.75f;
};

}  // namespace skerry::internal::collision
