#include "core/collision/cast/time_of_impact.h"

#include "core/base/tolerances.h"
#include "core/collision/cast/conservative_advancement.h"
#include "core/collision/cast/impact_depths.h"
#include "core/collision/cast/parts.h"

namespace skerry::internal::collision {
namespace {

// A blow glances if less than this share of the motion is along the normal: about 15 degrees.
constexpr float kGlancing = 0.25f;

// In slops: the gap at which a part is stopped.
constexpr float kTargetSlops = 0.25f;
// As a share of the allowed overlap: how precisely it is searched for.
constexpr float kDepthPrecision = 0.25f;
// The same for a dip under a triangle's plane, as a share of the shallow overlap.
constexpr float kPlaneDipPrecision = 0.125f;
// In slops: how much wider than that the gap may be, so that the parts still count as touching.
constexpr float kBandSlops = 0.5f;

class PartImpact {
 public:
  PartImpact(const SweptPart& mover, const SweptPart& target, float length_unit)
      : mover_(mover.part),
        target_(target.part),
        advancement_(mover, target),
        depths_(mover.part.solid->inner_radius, length_unit) {}

  // Two searches: for the touch, and on from there for an overlap deeper than is allowed. Only if
  // both succeed is the touch an impact.
  std::optional<float> find(float limit) {
    if (is_triangle() && (is_behind(advancement_.pose_at(0)) || stays_above_plane())) return {};
    const TimeSample start = advancement_.sample_at(0);
    const float distance = start.separation.distance;
    const float stop = min(kTargetSlops * depths_.slop, distance - depths_.headway);
    const float width = kBandSlops * min(depths_.slop, distance - stop);
    const std::optional<TimeSample> touch = advancement_.advance_to({stop, width}, start, limit);
    if (!touch || (is_triangle() && is_behind(touch->pose))) return {};

    const bool is_sudden = distance > depths_.margin && !glances(*touch);
    const float allowed = is_sudden ? depths_.shallow : depths_.deep;
    const float deepest = min(-allowed, distance - 2 * depths_.headway);
    if (!advancement_.advance_to({deepest, kDepthPrecision * allowed}, *touch, 1)) return {};
    return touch->time;
  }

 private:
  [[nodiscard]] bool is_triangle() const { return target_.solid == nullptr; }

  // Contacts ignore a triangle that has the part's centre behind it.
  [[nodiscard]] bool is_behind(const Pose& pose) const {
    const Vec3 center = to_world(pose, mover_.solid->mass.center);
    return dot(target_.front, center - (*target_.convex.corners)[0]) < 0;
  }

  // Whether the part gets little deeper behind the triangle's plane than it starts. A body that
  // rests slightly in a flat floor is as far behind the triangles ahead of it, and must not hit
  // their edges.
  [[nodiscard]] bool stays_above_plane() const {
    const SeparatingPlane plane{target_.front, (*target_.convex.corners)[0]};
    const float gap = advancement_.gap(plane, 0);
    if (-gap > depths_.most_sunk) return false;
    const DistanceBand band{min(gap, 0) - depths_.harmless_dip(),
                            kPlaneDipPrecision * depths_.shallow};
    return advancement_.advance_to(plane, band, 0) == 1;
  }

  // Whether the touching point closes along the normal at less than kGlancing of the centre's
  // speed, by a finite difference over kInstant of the step.
  [[nodiscard]] bool glances(const TimeSample& touch) const {
    constexpr float kInstant = 1.0f / 64;
    const Vec3 point = to_local(touch.pose, touch.separation.point_b);
    const Pose later = advancement_.pose_at(touch.time + kInstant);
    const Vec3 center = mover_.solid->mass.center;
    // The point's own speed would not do: on a wheel that rolls, it is nil.
    const float travel = length(to_world(later, center) - to_world(touch.pose, center));
    const float closing =
        dot(touch.separation.normal, touch.separation.point_b - to_world(later, point));
    return closing < kGlancing * travel;
  }

  const Part& mover_;
  const Part& target_;
  ConservativeAdvancement advancement_;
  ImpactDepths depths_;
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
  const float spare = kSlop * length_unit +
                      chord_error(mover, mover.center(), mover.shape().turning_radius, target);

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

std::optional<float> time_of_impact(const Sweep& mover, std::uint32_t mover_part,
                                    const Sweep& target, std::uint32_t target_part,
                                    float length_unit, float limit) {
  const Sweep moving = without_idle_turn(mover);
  return visit_part(mover.shape(), mover_part, [&](const Part& own) {
    return visit_part(target.shape(), target_part, [&](const Part& other) {
      return PartImpact({moving, own}, {target, other}, length_unit).find(limit);
    });
  });
}

}  // namespace skerry::internal::collision
