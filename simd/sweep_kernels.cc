// Shows, for most triangles near a fast body's way, that it does not hit them.
//
// Along an axis that is fixed to either, the gap between two convex sets is a minimum of linear
// functions of their points. So between two poses it is no less than the straight blend of its
// values at those poses, less the distance by which the points stray from straight paths.

#define SKERRY_KERNEL_SOURCE "simd/sweep_kernels.cc"
#include "simd/each_target.h"
// This must come second.
#include "simd/triangles-inl.h"

SKERRY_BEGIN_LANES
namespace {
SKERRY_INLINE_ALL

using simd::Suspect;
using simd::SweepQuery;

// What the axes that have been tried show of each triangle.
struct Proof {
  Float least_gap;  // Throughout the sweep.
  Float earliest;

  void offer(Float start, Float end, float stray, float touch) {
    least_gap = max(min(start, end) - stray, least_gap);
    earliest = max(select(end < start, (start - stray - touch) / (start - end), 0), earliest);
  }
};

template <class Reach>
class Screen {
 public:
  explicit Screen(const SweepQuery& query)
      : query_(query),
        reach_{*query.shape},
        travel_(splat(query.end.position - query.start.position)) {}

  bool run(std::vector<Suspect>& suspects) const {
    const skerry::Vec3 center = query_.shape->mass.center;
    const Vec3 first_center = splat(scalar::rotate(query_.start.rotation, center));
    const Vec3 last_center = travel_ + splat(scalar::rotate(query_.end.rotation, center));
    bool is_center_low = false;
    for (std::uint32_t first = 0; first < query_.triangles.size(); first += kWidth) {
      const Triangles triangles =
          load_triangles(query_.triangles, first, splat(query_.start.position));
      const Vec3& normal = triangles.normal;
      const Float start = reach_.lowest(seen_from(query_.start, normal)) - triangles.height;
      const Float end =
          reach_.lowest(seen_from(query_.end, normal)) + dot(normal, travel_) - triangles.height;
      // A body that rests a little in a flat floor is as far behind the triangles ahead of it.
      const Float floor = select(start >= -query_.most_sunk, min(start, 0), 0) - query_.dip;
      const LaneBits facing = lanes_in_use(first, query_.triangles.size()) &
                              lane_bits(dot(normal, first_center) >= triangles.height);
      const LaneBits dips = facing & lane_bits(min(start, end) - query_.stray < floor);
      const LaneBits sinks =
          facing & lane_bits(dot(normal, last_center) - triangles.height < query_.clearance);
      if ((dips | sinks) == 0) continue;

      Proof proof{min(start, end) - query_.stray, 0};
      proof.offer(start, end, query_.stray, query_.touch);
      offer_edges(triangles, proof);
      if constexpr (Reach::kTurns) offer_own_axes(triangles, proof);
      is_center_low |= (sinks & lane_bits(proof.least_gap < 0)) != 0;
      const auto unproved = [&] { return dips & lane_bits(proof.least_gap < -query_.dip); };
      if (Reach::kTurns && unproved() != 0) offer_crossed_edges(triangles, proof);
      for (LaneBits lanes = unproved(); lanes != 0; lanes &= lanes - 1) {
        const auto lane = static_cast<std::uint32_t>(std::countr_zero(lanes));
        suspects.push_back({lane_of(proof.earliest, lane), first + lane});
      }
    }
    return is_center_low;
  }

 private:
  static Vec3 seen_from(const simd::Placement& placement, const Vec3& vector) {
    return Reach::kTurns ? along(splat(placement.rotation), vector) : vector;
  }

  void offer_edges(const Triangles& triangles, Proof& proof) const {
    for (std::uint32_t edge = 0; edge < 3; ++edge) {
      const Vec3 outward = triangles.outward(edge);
      const Float border = dot(outward, triangles.corners[edge]);
      proof.offer(reach_.span(seen_from(query_.start, outward)).low - border,
                  reach_.span(seen_from(query_.end, outward)).low + dot(outward, travel_) - border,
                  query_.stray, query_.touch);
    }
  }

  // The gaps to the six sides of the body's own bounds.
  [[nodiscard]] std::array<Vec3, 2> gaps_to_bounds(const simd::Placement& placement,
                                                   const Vec3& origin,
                                                   const Triangles& triangles) const {
    const Vec3 a = seen_from(placement, triangles.corners[0] - origin);
    const Vec3 b = seen_from(placement, triangles.corners[1] - origin);
    const Vec3 c = seen_from(placement, triangles.corners[2] - origin);
    return {min(min(a, b), c) - splat(query_.shape->bounds.max),
            splat(query_.shape->bounds.min) - max(max(a, b), c)};
  }

  void offer_own_axes(const Triangles& triangles, Proof& proof) const {
    const std::array<Vec3, 2> start = gaps_to_bounds(query_.start, zero_vector(), triangles);
    const std::array<Vec3, 2> end = gaps_to_bounds(query_.end, travel_, triangles);
    for (std::size_t side = 0; side < 2; ++side) {
      proof.offer(start[side].x, end[side].x, query_.surface_stray, query_.touch);
      proof.offer(start[side].y, end[side].y, query_.surface_stray, query_.touch);
      proof.offer(start[side].z, end[side].z, query_.surface_stray, query_.touch);
    }
  }

  // The axes across an edge of the triangle and one of the body's own axes, as where a box tumbles
  // over the nose of a stair.
  void offer_crossed_edges(const Triangles& triangles, Proof& proof) const {
    const Mat3 own = splat(query_.start.rotation);
    for (std::uint32_t edge = 0; edge < 3; ++edge) {
      const Vec3& tail = triangles.corners[edge];
      for (const Vec3& own_axis : {own.x, own.y, own.z}) {
        const Vec3 across =
            polar(cross(own_axis, triangles.corners[next_corner(edge)] - tail), triangles.normal)
                .direction;
        const Vec3 axis = select(dot(across, tail) > 0, -across, across);
        const auto& [a, b, c] = triangles.corners;
        const Float border = max(max(dot(axis, a), dot(axis, b)), dot(axis, c));
        proof.offer(reach_.span(seen_from(query_.start, axis)).low - border,
                    reach_.span(seen_from(query_.end, axis)).low + dot(axis, travel_) - border,
                    query_.stray, query_.touch);
      }
    }
  }

  const SweepQuery& query_;
  Reach reach_;
  Vec3 travel_;
};

SKERRY_KERNEL bool screen_sweep(const SweepQuery& query, std::vector<Suspect>& suspects) {
  switch (query.shape->type) {
    case ShapeType::kSphere:
      return Screen<SphereReach>(query).run(suspects);
    case ShapeType::kCapsule:
      return Screen<CapsuleReach>(query).run(suspects);
    case ShapeType::kCylinder:
      return Screen<CylinderReach>(query).run(suspects);
    default:
      return Screen<PolyhedronReach>(query).run(suspects);
  }
}

SKERRY_INLINE_ALL_END
}  // namespace

void add_sweep_kernels(Kernels& kernels) { kernels.surface.screen_sweep = screen_sweep; }

SKERRY_END_LANES
