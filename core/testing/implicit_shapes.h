// Random shapes, and an oracle for casts that shares no method with the engine: each convex piece
// is a convex function in double precision, negative inside, and questions become minimisations.
#pragma once

#include <skerry/shape.h>

#include <array>
#include <cstdint>
#include <vector>

#include "core/collision/shapes/shape_data.h"
#include "core/testing/random_source.h"

namespace skerry::internal::inline test_support {

using ImplicitPoint = std::array<double, 3>;

// A convex shape, a child or a triangle, placed in the world.
class ImplicitPiece {
 public:
  ImplicitPiece(const ShapeGeometry& convex, const Pose& pose);
  explicit ImplicitPiece(const std::array<Vec3, 3>& triangle);

  // Changes by at most one for each unit of distance.
  [[nodiscard]] double value(ImplicitPoint point) const;
  [[nodiscard]] double value(Vec3 point) const {
    return value(ImplicitPoint{point.x, point.y, point.z});
  }
  // A triangle's normal. Zero for a solid.
  [[nodiscard]] Vec3 front() const { return front_; }

 private:
  void add_plane(Vec3 point, Vec3 normal);

  ShapeType type_ = ShapeType::kHull;
  double radius_ = 0;
  double half_height_ = 0;
  Vec3 half_extents_;
  Pose pose_;
  std::vector<std::array<double, 4>> planes_;
  Vec3 front_;
};

// Numbered as hits number their parts.
std::vector<ImplicitPiece> pieces_of(const Shape& shape, const Pose& pose);

// The least value on a segment.
double least_value(const ImplicitPiece& piece, Vec3 origin, Vec3 translation);

// Whether any point is in both pieces, at some place along `translation`, once the mover has grown
// by `margin`. They must be within 20 units of the origin.
bool ever_meet(const ImplicitPiece& mover, Vec3 translation, const ImplicitPiece& target,
               double margin);

// Shapes are a unit or two across.
class RandomShapes : public RandomSource {
 public:
  using RandomSource::RandomSource;

  // No rotation one time in three, so that faces are often parallel.
  Quat orientation() { return one_in(3) ? Quat{} : rotation(); }
  Pose pose(float reach) { return {vector(reach), orientation()}; }

  Shape convex();
  Shape solid();  // Convex or a compound.
  Shape any();

 private:
  Shape hull();
};

inline collision::PlacedShape place(const Shape& shape, const Pose& pose = {}) {
  return {&ShapeAccess::data(shape), pose};
}

}  // namespace skerry::internal::inline test_support
