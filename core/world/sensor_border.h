// Where a sensor's move can change what it overlaps.
#pragma once

#include <skerry/math.h>

#include "core/collision/shapes/shape_data.h"

namespace skerry::internal::world {

// A shape fills the set S at one pose and S′ at another. A body that does not meet (S ∪ S′) −
// (S ∩ S′) has the same intersection with both, so it neither enters nor exits.
class BorderShift {
 public:
  BorderShift(const ShapeData& shape, const Pose& from, const Pose& to);

  // False only if the bounds surely miss that set.
  [[nodiscard]] bool may_meet(const Bounds& bounds) const { return test(bounds, rounding_); }
  // True whenever `may_meet` is for any part of the bounds, in spite of rounding. So a search finds
  // the same bodies in any tree.
  [[nodiscard]] bool may_meet_part_of(const Bounds& bounds) const {
    return test(bounds, 2 * rounding_);
  }

 private:
  [[nodiscard]] bool test(const Bounds& bounds, float margin) const;

  const ShapeData& shape_;
  Pose from_;
  Pose to_;
  float rounding_;
  Bounds reach_;  // Holds S and S′.
};

// How far two shapes that overlap can surely move against each other and still do so. It is zero
// unless a centre of the body lies in the sensor.
float overlap_allowance(const collision::PlacedShape& sensor, const collision::PlacedShape& body);

}  // namespace skerry::internal::world
