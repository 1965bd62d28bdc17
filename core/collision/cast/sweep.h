// A shape's motion through one step: its centre of mass on a straight line, its rotation blended.
#pragma once

#include <skerry/math.h>

#include <cmath>

#include "core/collision/shapes/shape_data.h"
#include "core/math/bounds.h"
#include "core/math/rotation.h"

namespace skerry::internal::collision {

class Sweep {
 public:
  Sweep() = default;
  Sweep(const ShapeData& shape, const Pose& start, const Pose& end)
      : shape_(&shape),
        start_(start),
        end_(end),
        center_(to_world(start, shape.mass.center)),
        travel_(to_world(end, shape.mass.center) - center_),
        turn_rate_(start.rotation == end.rotation ? 0 : peak_rate(start.rotation, end.rotation)) {}

  // The same motion, for a copy of its shape.
  [[nodiscard]] Sweep with_shape(const ShapeData& shape) const {
    Sweep sweep = *this;
    sweep.shape_ = &shape;
    return sweep;
  }

  [[nodiscard]] const ShapeData& shape() const { return *shape_; }
  [[nodiscard]] const Pose& start() const { return start_; }
  [[nodiscard]] const Pose& end() const { return end_; }
  [[nodiscard]] Vec3 center() const { return center_; }  // At the start.
  [[nodiscard]] Vec3 travel() const { return travel_; }
  // The fastest that it turns, in radians for the whole step.
  [[nodiscard]] float turn_rate() const { return turn_rate_; }

  [[nodiscard]] Pose at(float time) const {
    if (time == 0) return start_;
    if (time == 1) return end_;
    if (turn_rate_ == 0) return {start_.position + time * travel_, start_.rotation};
    const Quat rotation = blend(start_.rotation, end_.rotation, time);
    return {center_ + time * travel_ - rotate(rotation, shape_->mass.center), rotation};
  }

  // A box that holds the shape all the way, if it is moved along `travel`.
  [[nodiscard]] Bounds moving_box() const {
    const Bounds first = world_bounds({shape_, start_});
    if (turn_rate_ == 0) return first;
    const Bounds last = world_bounds({shape_, {end_.position - travel_, end_.rotation}});
    return inflate(merge(first, last), kChordError * shape_->turning_radius * square(turn_rate_));
  }

  // A path whose acceleration is at most a strays from its chord by at most a / 8. A point at
  // radius r has an acceleration of r * turn_rate², and a little more from the blend's uneven pace.
  static constexpr float kChordError = 1.1f / 8;

 private:
  // A blend through an angle is fastest half way, at 4 tan(angle / 4).
  static float peak_rate(Quat a, Quat b) {
    const Quat turn = b * conjugate(a);
    return 4 * length(vector_part(turn)) / (1 + std::abs(turn.w));
  }

  const ShapeData* shape_ = nullptr;
  Pose start_;
  Pose end_;
  Vec3 center_;
  Vec3 travel_;
  float turn_rate_ = 0;
};

// How far the points of `mover` stray from straight paths, seen from a frame that moves with
// `frame`. They are within `radius` of `center`, which travels with the mover's centre of mass.
// The three terms are the points' own turning, the centrifugal one and Coriolis's.
inline float chord_error(const Sweep& mover, Vec3 center, float radius, const Sweep& frame) {
  const float rate = frame.turn_rate();
  const float travel = length(mover.travel() - frame.travel());
  const float farthest = length(center - frame.center()) + travel;
  return Sweep::kChordError *
         (radius * square(mover.turn_rate() + rate) + farthest * square(rate) + 2 * rate * travel);
}

}  // namespace skerry::internal::collision
