#include "core/collision/cast/conservative_advancement.h"

#include <cmath>

namespace skerry::internal::collision {
namespace {

// These bound the work: planes tried, steps of the root finder, and samples along one plane.
constexpr int kMaxPlanes = 128;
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
float part_chord_error(const SweptPart& seen, const Sweep& frame) {
  const Sweep& sweep = seen.sweep;
  if (seen.part.solid != nullptr || sweep.turn_rate() > 0) {
    return chord_error(sweep, sweep.center(), sweep.shape().turning_radius, frame);
  }
  const auto& [a, b, c] = *seen.part.convex.corners;
  return chord_error(sweep, to_world(sweep.start(), a), max(length(b - a), length(c - a)), frame);
}

SeparatingPlane plane_at(const TimeSample& sample, bool on_mover) {
  const Separation& gap = sample.separation;
  if (!on_mover) return {gap.normal, gap.point_a, false};
  return {unrotate(sample.pose.rotation, -gap.normal), to_local(sample.pose, gap.point_b), true};
}

}  // namespace

ConservativeAdvancement::ConservativeAdvancement(const SweptPart& mover, const SweptPart& target)
    : mover_(mover),
      target_(target),
      first_(relative_pose(mover, target, 0)),
      last_(relative_pose(mover, target, 1)) {}

Pose ConservativeAdvancement::pose_at(float time) const {
  if (time == 0) return first_;
  return time == 1 ? last_ : relative_pose(mover_, target_, time);
}

TimeSample ConservativeAdvancement::sample_at(float time) {
  const Pose pose = pose_at(time);
  return {time, pose, signed_distance(target_.part.convex, mover_.part.convex, pose, cache_)};
}

std::optional<TimeSample> ConservativeAdvancement::advance_to(DistanceBand band, TimeSample from,
                                                              float limit) {
  for (int tried = 0; tried < kMaxPlanes; ++tried) {
    if (from.separation.distance <= band.least + band.width) return from;
    // Either part may be the one that shows a face, so they take turns.
    const bool on_mover = tried % 2 == 1 && samples_for(true, band.width) <= kFewSamples;
    const SeparatingPlane plane = plane_at(from, on_mover);
    // Aiming for the lower half leaves room for the distance to exceed the gap.
    const float time = advance_to(plane, {band.least, 0.5f * band.width}, from.time);
    if (time == 1 || time > limit) return {};
    if (time == from.time) return from;  // Rounding is coarser than the band.
    from = sample_at(time);
  }
  // Only a long graze gets here. It counts if the parts do overlap.
  return from.separation.distance <= 0 ? std::optional(from) : std::nullopt;
}

float ConservativeAdvancement::gap(const SeparatingPlane& plane, float time) const {
  const Pose pose = plane.on_mover ? to_local(pose_at(time), Pose{}) : pose_at(time);
  const Convex& other = (plane.on_mover ? target_ : mover_).part.convex;
  return -support_extent(other, {pose.position - plane.point, pose.rotation}, -plane.normal);
}

// How many samples n of the whole step keep the dips between them this small: stray / n² <= dip.
float ConservativeAdvancement::samples_for(bool on_mover, float dip) const {
  const float stray =
      on_mover ? part_chord_error(target_, mover_.sweep) : part_chord_error(mover_, target_.sweep);
  return std::sqrt(stray / dip);
}

float ConservativeAdvancement::advance_to(const SeparatingPlane& plane, DistanceBand band,
                                          float from) const {
  const float stride = 1 / clamp(samples_for(plane.on_mover, 2 * band.width), 1, kMaxSamples);
  while (from < 1) {
    const float next = min(from + stride, 1);
    if (gap(plane, next) < band.least) return find_crossing(plane, band, from, next);
    from = next;
  }
  return 1;
}

// False position, which is exact without turning, in turns with bisection, which is sure.
float ConservativeAdvancement::find_crossing(const SeparatingPlane& plane, DistanceBand band,
                                             float above, float below) const {
  const float half = 0.5f * band.width;
  const auto excess_at = [&](float time) { return gap(plane, time) - (band.least + half); };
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
