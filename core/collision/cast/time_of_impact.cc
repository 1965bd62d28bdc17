#include "core/collision/cast/time_of_impact.h"

#include "core/base/tolerances.h"
#include "core/collision/cast/approach.h"
#include "core/collision/cast/parts.h"

namespace skerry::internal::collision {
namespace {

// A blow glances if less than this share of the motion is along the normal: about 15 degrees.
constexpr float kGlancing = 0.25f;

// The lengths that decide what is an impact, for one pair of parts.
struct Depths {
  Depths(const Part& mover, const Part& target, float length_unit)
      : slop(kSlop * length_unit), margin(kContactMargin * length_unit) {
    const float own = mover.solid->inner_radius;
    const float both = own + (target.solid != nullptr ? target.solid->inner_radius : 0);
    deep = min(0.5f * both, max(0.5f * own, margin));
    shallow = min(deep, margin);
    headway = min(slop, 0.25f * deep);
  }

  float slop;
  float margin;
  // The overlap left to contacts after a glancing blow, or one that they saw coming. To pass
  // through, the parts would have to overlap at least twice as far.
  float deep;
  // The same after a square blow, so that a low kerb stops what a flush seam does not.
  float shallow;
  // How much nearer the parts may always come. Without it, a body could be held for ever.
  float headway;
};

class PartImpact {
 public:
  PartImpact(const SweptPart& mover, const SweptPart& target, float length_unit)
      : mover_(mover.part),
        target_(target.part),
        approach_(mover, target),
        depths_(mover.part, target.part, length_unit) {}

  std::optional<float> find(float limit) {
    if (is_triangle() && (is_behind(approach_.pose_at(0)) || stays_above_plane())) return {};
    const Moment start = approach_.moment_at(0);
    const float distance = start.separation.distance;
    const float stop = min(0.25f * depths_.slop, distance - depths_.headway);
    const float width = 0.5f * min(depths_.slop, distance - stop);
    const std::optional<Moment> touch = approach_.fall_to({stop, width}, start, limit);
    if (!touch || (is_triangle() && is_behind(touch->pose))) return {};

    const bool is_sudden = distance > depths_.margin && !glances(*touch);
    const float allowed = is_sudden ? depths_.shallow : depths_.deep;
    const float deepest = min(-allowed, distance - 2 * depths_.headway);
    if (!approach_.fall_to({deepest, 0.25f * allowed}, *touch, 1)) return {};
    return touch->time;
  }

 private:
  [[nodiscard]] bool is_triangle() const { return target_.solid == nullptr; }

  // Contacts ignore a triangle that has the part's centre behind it.
  [[nodiscard]] bool is_behind(const Pose& pose) const {
    const Vec3 center = to_world(pose, mover_.solid->mass.center);
    return dot(target_.front, center - (*target_.convex.corners)[0]) < 0;
  }

  // A body that rides a little below a flat surface is as far below the triangles ahead of it.
  [[nodiscard]] bool stays_above_plane() const {
    const Wall plane{target_.front, (*target_.convex.corners)[0]};
    const float gap = approach_.gap(plane, 0);
    if (-gap > min(mover_.solid->inner_radius, max(depths_.deep, depths_.margin))) return false;
    const Band band{min(gap, 0) - 0.75f * depths_.shallow, 0.125f * depths_.shallow};
    return approach_.fall_to(plane, band, 0) == 1;
  }

  [[nodiscard]] bool glances(const Moment& touch) const {
    constexpr float kInstant = 1.0f / 64;
    const Vec3 point = to_local(touch.pose, touch.separation.point_b);
    const Pose later = approach_.pose_at(touch.time + kInstant);
    const Vec3 center = mover_.solid->mass.center;
    // The point's own speed would not do: on a wheel that rolls, it is nil.
    const float travel = length(to_world(later, center) - to_world(touch.pose, center));
    const float closing =
        dot(touch.separation.normal, touch.separation.point_b - to_world(later, point));
    return closing < kGlancing * travel;
  }

  const Part& mover_;
  const Part& target_;
  Approach approach_;
  Depths depths_;
};

// A sphere's turning changes nothing, and would only slow the search.
Sweep without_idle_turn(const Sweep& sweep) {
  if (sweep.shape().type != ShapeType::kSphere) return sweep;
  return {sweep.shape(), {sweep.start().position}, {sweep.end().position}};
}

std::optional<float> first_impact(const Sweep& mover, const Sweep& target, float length_unit,
                                  float limit) {
  const Pose first = to_local(target.start(), mover.start());
  Pose last = to_local(target.end(), mover.end());
  const Vec3 center = mover.shape().mass.center;
  const Vec3 travel = to_world(last, center) - to_world(first, center);
  last.position -= travel;
  const float spare =
      kSlop * length_unit + bulge(mover, mover.center(), mover.shape().turning_radius, target);

  std::optional<float> earliest;
  visit_all_parts(mover.shape(), [&](const Part& own) {
    const Bounds box = merge(world_bounds({own.solid, to_world(first, own.pose)}),
                             world_bounds({own.solid, to_world(last, own.pose)}));
    visit_parts_along(target.shape(), inflate(box, spare), travel, limit, [&](const Part& part) {
      if (const auto time = PartImpact({mover, own}, {target, part}, length_unit).find(limit)) {
        earliest = limit = *time;
      }
      return limit;
    });
  });
  return earliest;
}

}  // namespace

std::optional<float> time_of_impact(const Sweep& mover, const Sweep& target, float length_unit,
                                    float limit) {
  return first_impact(without_idle_turn(mover), without_idle_turn(target), length_unit, limit);
}

}  // namespace skerry::internal::collision
