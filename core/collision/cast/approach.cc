#include "core/collision/cast/approach.h"

#include <cmath>

namespace skerry::internal::collision {
namespace {

// These bound the work: planes tried, steps of the root finder, and samples along one plane.
constexpr int kMaxWalls = 128;
constexpr int kMaxRefinements = 24;
constexpr float kMaxSamples = 256;
// A plane on the mover is tried only if it needs no more samples than this.
constexpr float kFewSamples = 32;

Pose relative_pose(const SweptPart& mover, const SweptPart& target, float time) {
  Pose pose = to_local(target.sweep.at(time), mover.sweep.at(time));
  if (!is_convex(mover.sweep.shape().type)) pose = to_world(pose, mover.part.pose);
  if (target.sweep.shape().type == ShapeType::kCompound) pose = to_local(target.part.pose, pose);
  return pose;
}

// How far a part's points stray from straight paths, as the other sees them.
float part_bulge(const SweptPart& seen, const Sweep& frame) {
  const Sweep& sweep = seen.sweep;
  if (seen.part.solid != nullptr || sweep.turn_rate() > 0) {
    return bulge(sweep, sweep.center(), sweep.shape().turning_radius, frame);
  }
  const auto& [a, b, c] = *seen.part.convex.corners;
  return bulge(sweep, to_world(sweep.start(), a), max(length(b - a), length(c - a)), frame);
}

Wall wall_at(const Moment& moment, bool on_mover) {
  const Separation& gap = moment.separation;
  if (!on_mover) return {gap.normal, gap.point_a, false};
  return {unrotate(moment.pose.rotation, -gap.normal), to_local(moment.pose, gap.point_b), true};
}

}  // namespace

Approach::Approach(const SweptPart& mover, const SweptPart& target)
    : mover_(mover),
      target_(target),
      first_(relative_pose(mover, target, 0)),
      last_(relative_pose(mover, target, 1)) {}

Pose Approach::pose_at(float time) const {
  if (time == 0) return first_;
  return time == 1 ? last_ : relative_pose(mover_, target_, time);
}

Moment Approach::moment_at(float time) {
  const Pose pose = pose_at(time);
  return {time, pose, signed_distance(target_.part.convex, mover_.part.convex, pose, cache_)};
}

std::optional<Moment> Approach::fall_to(Band band, Moment from, float limit) {
  for (int tried = 0; tried < kMaxWalls; ++tried) {
    if (from.separation.distance <= band.least + band.width) return from;
    // Either part may be the one that shows a face, so they take turns.
    const bool on_mover = tried % 2 == 1 && samples_for(true, band.width) <= kFewSamples;
    const Wall wall = wall_at(from, on_mover);
    // Aiming for the lower half leaves room for the distance to exceed the gap.
    const float time = fall_to(wall, {band.least, 0.5f * band.width}, from.time);
    if (time == 1 || time > limit) return {};
    if (time == from.time) return from;  // Rounding is coarser than the band.
    from = moment_at(time);
  }
  // Only a long graze gets here. It counts if the parts do overlap.
  return from.separation.distance <= 0 ? std::optional(from) : std::nullopt;
}

float Approach::gap(const Wall& wall, float time) const {
  const Pose pose = wall.on_mover ? to_local(pose_at(time), Pose{}) : pose_at(time);
  const Convex& other = (wall.on_mover ? target_ : mover_).part.convex;
  return -extent(other, {pose.position - wall.point, pose.rotation}, -wall.normal);
}

// How many samples n of the whole step keep the dips between them this small: stray / n² <= dip.
float Approach::samples_for(bool on_mover, float dip) const {
  const float stray =
      on_mover ? part_bulge(target_, mover_.sweep) : part_bulge(mover_, target_.sweep);
  return std::sqrt(stray / dip);
}

float Approach::fall_to(const Wall& wall, Band band, float from) const {
  const float stride = 1 / clamp(samples_for(wall.on_mover, 2 * band.width), 1, kMaxSamples);
  while (from < 1) {
    const float next = min(from + stride, 1);
    if (gap(wall, next) < band.least) return find_crossing(wall, band, from, next);
    from = next;
  }
  return 1;
}

// False position, which is exact without turning, in turns with bisection, which is sure.
float Approach::find_crossing(const Wall& wall, Band band, float above, float below) const {
  const float half = 0.5f * band.width;
  const auto excess_at = [&](float time) { return gap(wall, time) - (band.least + half); };
  float over = excess_at(above);
  float under = excess_at(below);
  for (int i = 0; i < kMaxRefinements && over > half; ++i) {
    const float time = above + (below - above) * (i % 2 == 0 ? over / (over - under) : 0.5f);
    const float excess = excess_at(time);
    const bool is_above = excess >= -half;
    (is_above ? above : below) = time;
    (is_above ? over : under) = excess;
  }
  return above;
}

}  // namespace skerry::internal::collision
