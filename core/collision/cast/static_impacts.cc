#include "core/collision/cast/static_impacts.h"

#include <algorithm>
#include <utility>

#include "core/collision/cast/center_guard.h"
#include "core/collision/cast/impact_depths.h"
#include "core/collision/cast/time_of_impact.h"
#include "core/collision/shapes/hull.h"

namespace skerry::internal::collision {
namespace {

// How far the height of a part's lowest point, along any fixed direction, strays from a straight
// blend of those at the two ends. A turn about an axis of symmetry changes no height.
float stray_of(const Sweep& sweep) {
  const ShapeData& shape = sweep.shape();
  const float stray = Sweep::kChordError * shape.turning_radius * square(sweep.turn_rate());
  if (stray == 0 || !has_cylindrical_side(shape.type)) return stray;
  const Vec3 way = vector_part(conjugate(sweep.start().rotation) * sweep.end().rotation);
  const float across = square(way.x) + square(way.z);
  return across < length_squared(way) ? stray * min(2 * std::sqrt(across / length_squared(way)), 1)
                                      : stray;
}

Pose pose_of(const Sweep& sweep, const Pose& whole, const Part& part) {
  return is_convex(sweep.shape().type) ? whole : to_world(whole, part.pose);
}

}  // namespace

void StaticImpacts::begin(float length_unit) {
  length_unit_ = length_unit;
  passages_.clear();
  search_.clear();
}

void StaticImpacts::add(const Sweep& mover, const PlacedShape& target, StaticImpact& result) {
  if (!is_surface(target.shape->type)) {
    if (stays_outside(mover, target)) return;
    result.may_need_correction = true;
    result.time =
        time_of_impact(mover, {*target.shape, target.pose, target.pose}, length_unit_, result.time)
            .value_or(result.time);
    return;
  }
  const Pose start = to_local(target.pose, mover.start());
  const Pose end = to_local(target.pose, mover.end());
  const float stray = stray_of(mover);
  visit_all_parts(mover.shape(), [&](const Part& part) {
    const Passage& passage = passages_.emplace_back(Passage{&mover, &target, &result, part.index,
                                                            part.solid, pose_of(mover, start, part),
                                                            pose_of(mover, end, part), stray});
    const Bounds way =
        merge(world_bounds({part.solid, passage.start}), world_bounds({part.solid, passage.end}));
    search_.add(*target.shape, inflate(way, stray));
  });
}

// Whether every part stays in front of one face of a polyhedron: the one that its centre is
// farthest from at the start.
bool StaticImpacts::stays_outside(const Sweep& mover, const PlacedShape& target) const {
  if (!is_polyhedron(target.shape->type)) return false;
  const float stray = stray_of(mover);
  bool stays = true;
  visit_all_parts(mover.shape(), [&](const Part& part) {
    if (!stays) return;
    const Pose start = pose_of(mover, mover.start(), part);
    const Pose end = pose_of(mover, mover.end(), part);
    const Vec3 center = to_local(target.pose, to_world(start, part.solid->mass.center));
    const HullPlane& face = *std::ranges::max_element(
        target.shape->hull->planes, {},
        [&](const HullPlane& plane) { return dot(plane.normal, center) - plane.offset; });
    const Vec3 up = rotate(target.pose.rotation, face.normal);
    const auto gap_at = [&](const Pose& pose) {
      return -support_extent(part.convex, {pose.position - target.pose.position, pose.rotation},
                             -up) -
             face.offset;
    };
    const ImpactDepths depths(part.solid->inner_radius, length_unit_);
    const float height =
        dot(up, to_world(end, part.solid->mass.center) - target.pose.position) - face.offset;
    stays = min(gap_at(start), gap_at(end)) - stray >= -depths.harmless_dip() &&
            height >= center_clearance(*part.solid);
  });
  return stays;
}

void StaticImpacts::finish(const simd::Kernels& kernels) {
  if (passages_.empty()) return;
  search_.run();
  for (std::uint32_t i = 0; i < passages_.size(); ++i) {
    const FoundTriangles triangles = search_.found(i);
    if (!triangles.indices.empty()) pass_over(kernels, passages_[i], triangles);
  }
}

void StaticImpacts::pass_over(const simd::Kernels& kernels, const Passage& passage,
                              FoundTriangles triangles) {
  const Sweep& mover = *passage.mover;
  const ShapeData& solid = *passage.solid;
  const ImpactDepths depths(solid.inner_radius, length_unit_);
  // As `chord_error` has it, for a point that stands still as near as the body reaches.
  const float rate = mover.turn_rate();
  const float travel = length(mover.travel());
  const float surface_stray =
      Sweep::kChordError * rate * ((mover.shape().outer_radius + 2 * travel) * rate + 2 * travel);
  suspects_.clear();
  StaticImpact& result = *passage.result;
  result.may_need_correction |=
      kernels.fitted_to(triangles.records.size())
          .surface.screen_sweep(
              {.triangles = triangles.records,
               .shape = &solid,
               .start = {passage.start.position, to_matrix(passage.start.rotation)},
               .end = {passage.end.position, to_matrix(passage.end.rotation)},
               .stray = passage.stray,
               .surface_stray = surface_stray,
               .dip = depths.harmless_dip(),
               .most_sunk = depths.most_sunk,
               .touch = depths.slop,
               .clearance = center_clearance(solid)},
              suspects_);
  if (suspects_.empty()) return;
  std::ranges::sort(suspects_, {},
                    [](simd::Suspect each) { return std::pair(each.earliest, each.slot); });
  const PlacedShape& target = *passage.target;
  const Sweep still(*target.shape, target.pose, target.pose);
  for (const simd::Suspect suspect : suspects_) {
    if (suspect.earliest > result.time) break;
    result.time = time_of_impact(mover, passage.part, still, triangles.indices[suspect.slot],
                                 length_unit_, result.time)
                      .value_or(result.time);
  }
}

}  // namespace skerry::internal::collision
