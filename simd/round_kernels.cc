// A sphere, a capsule or a cylinder on a surface. A contact on a curved side always lies straight
// under the axis: any other point of a rolling body has a speed along the normal, and would make it
// hop.

#define SKERRY_KERNEL_SOURCE "simd/round_kernels.cc"
#include "simd/each_target.h"
// This must come second.
#include "simd/surface_features-inl.h"

SKERRY_BEGIN_LANES
namespace {
SKERRY_INLINE_ALL

// The body's features. Ends and caps come first, as 0 and 1.
constexpr std::uint32_t kSide = 2;
constexpr std::uint32_t kFirstRimPoint = 8;

constexpr float sign_of_end(std::uint32_t end) { return end == 0 ? 1.0f : -1.0f; }

// ---- The straight side of a capsule or a cylinder ----

template <class Ground>
void touch_ridges_with_side(Ground& ground) {
  const float half = ground.shape.half_height;
  const Vec3 start{0, -half, 0};
  for (const Ridges& pack : ground.ridges) {
    const Crossing crossing = cross_ridges(pack, start, {0, 2 * half, 0});
    const Float height = -dot(crossing.normal, pack.tail);
    const Float separation = abs(height) - ground.shape.radius;
    const Float past = overshoot(crossing.share, 2 * half);
    const Leaned leaned = pack.lean(select(height < 0, -1, 1) * crossing.normal, kRockingSine);
    const Vec3 core{0, half * (2 * clamp(crossing.share, 0, 1) - 1), 0};
    ground.add(pack.places,
               crossing.crosses & leaned.fits & ground.reaches(separation, past) &
                   (overshoot(crossing.ridge_share, pack.size) <= ground.overlap),
               Touched::kRidge, leaned.normal, core - ground.shape.radius * leaned.normal,
               ground.faded(separation, past), kSide);
  }
}

// A peak under the point of the axis at `core`, in the chosen lanes.
template <class Ground>
void touch_peaks_from(Ground& ground, const Peaks& pack, const Vec3& core, Mask chosen,
                      Touched touched, std::uint32_t feature) {
  const Vec3 away = core - pack.point;
  const Float distance = length(away);
  const Vec3 normal = (1 / distance) * away;
  ground.add(pack.places, chosen & (distance > 0) & pack.may_touch_along(normal), touched, normal,
             core - ground.shape.radius * normal, distance - ground.shape.radius, feature);
}

template <class Ground>
void touch_peaks_with_side(Ground& ground, float slack) {
  for (const Peaks& pack : ground.peaks) {
    touch_peaks_from(ground, pack, {0, pack.point.y, 0},
                     abs(pack.point.y) < ground.shape.half_height + slack, Touched::kPeakUnderLine,
                     kSide);
  }
}

// ---- Spheres and capsules ----

template <class Ground>
void touch_with_end(Ground& ground, float place, std::uint32_t feature) {
  const float radius = ground.shape.radius;
  const float range = radius + ground.query.margin;
  const Vec3 core{0, place, 0};
  // A ridge that is too gentle to count leaves a thin wedge that is over neither face.
  const float growth = 4 * internal::collision::kFlatEdgeSine * range + ground.overlap;
  for (const Faces& pack : ground.faces) {
    const Float height = pack.height_of(core);
    const LaneBits lanes = pack.near & lane_bits((height > 0) & (height <= range) &
                                                 (pack.farthest_beyond(core) <= growth) &
                                                 pack.is_in_bounds(core, height, growth));
    if (lanes == 0) continue;
    ground.add_on_faces(pack, lanes, core - radius * pack.triangles.normal, height - radius,
                        feature);
  }
  for (const Ridges& pack : ground.ridges) {
    const Vec3 from_tail = core - pack.tail;
    const Float share = dot(from_tail, pack.along) * pack.per_size * pack.per_size;
    const Vec3 away = from_tail - share * pack.along;
    const Float distance = length(away);
    const Vec3 normal = (1 / distance) * away;
    const Mask is_in_wedge = min(dot(away, pack.outward), dot(away, pack.other_outward)) > 0;
    ground.add(pack.places, is_in_wedge & (overshoot(share, 1) <= 0), Touched::kRidge, normal,
               core - radius * normal, distance - radius, feature);
  }
  for (const Peaks& pack : ground.peaks) {
    touch_peaks_from(ground, pack, core, pack.point.y * place >= place * place,
                     Touched::kPeakUnderPoint, feature);
  }
}

void find_pierced_by_axis(Surroundings<CapsuleReach>& ground) {
  const float half = ground.shape.half_height;
  for (const Faces& pack : ground.faces) {
    const Float place = pack.triangles.height / pack.triangles.normal.y;
    ground.add_pierced(pack, pack.near & lane_bits((abs(place) <= half) &
                                                   (pack.farthest_beyond({0, place, 0}) <= 0)));
  }
}

SKERRY_KERNEL void collide_swept_sphere(const SurfaceQuery& query, SurfaceResult& result) {
  if (query.shape->type == ShapeType::kSphere) {
    Surroundings<SphereReach> ground(query, result);
    touch_with_end(ground, 0, 0);
    return;
  }
  Surroundings<CapsuleReach> ground(query, result);
  find_pierced_by_axis(ground);
  for (std::uint32_t end = 0; end < 2; ++end) {
    touch_with_end(ground, sign_of_end(end) * query.shape->half_height, end);
  }
  touch_ridges_with_side(ground);
  touch_peaks_with_side(ground, 0);
}

// ---- Cylinders ----

using CylinderGround = Surroundings<CylinderReach>;

// A cap within 18° of a face may come to stand on it. Within 45° it rocks on it more than it rolls.
constexpr float kStandingCosine = 0.95f;
constexpr float kRockingCosine = 0.7f;
// The cosines and sines of the turns from a rim's lowest point to the others that it rocks onto.
constexpr std::array<std::array<float, 2>, 8> kRimTurns{{{1, 0},
                                                         {0.92387953f, 0.38268343f},
                                                         {0.92387953f, -0.38268343f},
                                                         {0.70710678f, 0.70710678f},
                                                         {0.70710678f, -0.70710678f},
                                                         {0, 1},
                                                         {0, -1},
                                                         {-1, 0}}};
constexpr std::array<std::array<float, 2>, 8> kLevelTurns{{{1, 0},
                                                           {0.70710678f, 0.70710678f},
                                                           {0, 1},
                                                           {-0.70710678f, 0.70710678f},
                                                           {-1, 0},
                                                           {-0.70710678f, -0.70710678f},
                                                           {0, -1},
                                                           {0.70710678f, -0.70710678f}}};

// The lowest point of the rim over each face, and others round from it. While the rim dips by less
// than the slop they are fixed to the cap instead, so that they keep their impulses.
void touch_faces_with_rim(CylinderGround& ground, std::uint32_t cap) {
  const float radius = ground.shape.radius;
  const float side = sign_of_end(cap);
  bool may_rock = true;
  for (std::uint32_t i = 0; i < kRimTurns.size() && may_rock; ++i) {
    may_rock = false;
    for (const Faces& pack : ground.faces) {
      const Vec3& normal = pack.triangles.normal;
      const Mask rocks = -side * normal.y > kRockingCosine;
      const LaneBits rocking = pack.facing & lane_bits(rocks);
      may_rock |= rocking != 0;
      if (i > 0 && rocking == 0) continue;
      const Polar down = polar({-normal.x, 0, -normal.z}, {1, 0, 0});
      const auto [cosine, sine] = kRimTurns[i];
      const Vec3 turned{cosine * down.direction.x - sine * down.direction.z, 0,
                        cosine * down.direction.z + sine * down.direction.x};
      const Mask is_level = rocks & (2 * radius * down.length < ground.query.slop);
      const Vec3 point =
          radius * select(is_level, {kLevelTurns[i][0], 0, kLevelTurns[i][1]}, turned) +
          Vec3{0, side * ground.shape.half_height, 0};
      ground.touch_faces(pack, i == 0 ? pack.facing : rocking, point, pack.height_of(point),
                         kFirstRimPoint * (cap + 1) + i);
    }
  }
}

// A search goes past the usual count only while the rim is within the margin of the ridge.
constexpr int kUsualRimIterations = 3;
constexpr int kMostRimIterations = 8;
// In radii: the move along the rim at which a search ends, and the longest last move of one that
// has found its point. Where a ridge runs nearly along the rim, it closes in slowly.
constexpr float kLeastMove = 0.002f;
constexpr float kSettledMove = 0.05f;

// Finds where the rim comes closest to each ridge, from a first guess of the place on the ridge.
// The rim is taken for its tangent, which is exact where the two touch.
void touch_ridges_with_rim(CylinderGround& ground, const Ridges& pack, Float side, Float guess,
                           std::uint32_t feature) {
  const float radius = ground.shape.radius;
  const Float place = side * ground.shape.half_height;
  const Vec3 first = pack.tail + guess * pack.along;
  Polar radial = polar({first.x, 0, first.z}, {1, 0, 0});
  const float range = 2 * scalar::max(ground.query.margin, ground.shape.inner_radius);
  const Mask is_near = max(abs(radial.length - radius), abs(first.y - place)) <= range;
  if ((lane_bits(is_near) & pack.places.used) == 0) return;
  for (int iteration = 1;; ++iteration) {
    const Vec3& out = radial.direction;
    const Vec3 point{radius * out.x, place, radius * out.z};
    const Vec3 tangent{-radius * out.z, 0, radius * out.x};
    const Crossing crossing = cross_ridges(pack, point, tangent);
    Mask goes_on = is_near & (abs(crossing.share) > kLeastMove);
    if (iteration >= kUsualRimIterations) {
      goes_on = goes_on & (abs(dot(crossing.normal, point - pack.tail)) < ground.query.margin) &
                (overshoot(crossing.ridge_share, pack.size) < ground.query.margin);
    }
    if (iteration < kMostRimIterations && (lane_bits(goes_on) & pack.places.used) != 0) {
      const Vec3 next = polar(Vec3{point.x, 0, point.z} + crossing.share * tangent, out).direction;
      radial.direction = select(goes_on, next, out);
      continue;
    }
    const Float towards_side = dot(crossing.normal, out);
    const Float towards_cap = side * crossing.normal.y;
    const Float sign = select(towards_side + towards_cap > 0, -1, 1);
    const Vec3 normal = sign * crossing.normal;
    const Float separation = dot(normal, point - pack.tail);
    // A rim that rolls would hop on any normal but its own.
    const Mask may_lean =
        (-sign * towards_cap > kStandingCosine) | (separation < -0.5f * ground.query.slop);
    const Leaned leaned = pack.lean(normal, select(may_lean, kRockingSine, 0));
    const Float past = overshoot(crossing.ridge_share, pack.size);
    const Mask is_lowest = max(sign * towards_side, sign * towards_cap) <= kFallingSine;
    ground.add(pack.places,
               is_near & crossing.crosses & (abs(crossing.share) < kSettledMove) & is_lowest &
                   leaned.fits & ground.reaches(separation, past),
               Touched::kRidge, leaned.normal, point, ground.faded(separation, past), feature);
    return;
  }
}

// A ridge that touches a rim passes through the cap's plane or the side's tube close by.
void touch_ridges_with_rims(CylinderGround& ground) {
  const float half = ground.shape.half_height;
  for (std::uint32_t cap = 0; cap < 2; ++cap) {
    for (const Ridges& pack : ground.ridges) {
      const Float share = (sign_of_end(cap) * half - pack.tail.y) / pack.along.y;
      touch_ridges_with_rim(ground, pack, sign_of_end(cap), share, cap);
    }
  }
  for (std::uint32_t root = 0; root < 2; ++root) {
    for (const Ridges& pack : ground.ridges) {
      const Vec3 tail{pack.tail.x, 0, pack.tail.z};
      const Vec3 step{pack.along.x, 0, pack.along.z};
      const Float per_square = 1 / dot(step, step);
      const Float middle = -dot(tail, step) * per_square;
      const Vec3 nearest = tail + middle * step;
      const Float room = scalar::square(ground.shape.radius) - dot(nearest, nearest);
      const Float share = middle + sign_of_end(root) * sqrt(max(room, 0) * per_square);
      touch_ridges_with_rim(ground, pack, select(pack.tail.y + share * pack.along.y < 0, -1, 1),
                            share, kSide + 1 + root);
    }
  }
}

void touch_peaks_with_cap(CylinderGround& ground, std::uint32_t cap) {
  const float side = sign_of_end(cap);
  const Vec3 normal{0, -side, 0};
  for (const Peaks& pack : ground.peaks) {
    const Float separation = side * pack.point.y - ground.shape.half_height;
    const Float past = length({pack.point.x, 0, pack.point.z}) - ground.shape.radius;
    ground.add(pack.places, ground.reaches(separation, past) & pack.may_touch_along(normal),
               Touched::kPeakUnderFace, normal, pack.point + separation * normal,
               ground.faded(separation, past), cap);
  }
}

// Those that are off both the cap and the side.
void touch_peaks_with_rims(CylinderGround& ground) {
  const float half = ground.shape.half_height;
  for (const Peaks& pack : ground.peaks) {
    const Polar radial = polar({pack.point.x, 0, pack.point.z}, {1, 0, 0});
    const Vec3 rim =
        ground.shape.radius * radial.direction + Vec3{0, select(pack.point.y < 0, -half, half), 0};
    const Polar away = polar(rim - pack.point, zero_vector());
    ground.add(
        pack.places,
        (min(radial.length - ground.shape.radius, abs(pack.point.y) - half) > ground.overlap) &
            pack.may_touch_along(away.direction),
        Touched::kPeakUnderPoint, away.direction, rim, away.length, kSide);
  }
}

SKERRY_KERNEL void collide_cylinder(const SurfaceQuery& query, SurfaceResult& result) {
  CylinderGround ground(query, result);
  for (std::uint32_t cap = 0; cap < 2; ++cap) {
    touch_faces_with_rim(ground, cap);
    touch_peaks_with_cap(ground, cap);
  }
  touch_ridges_with_side(ground);
  touch_ridges_with_rims(ground);
  touch_peaks_with_side(ground, ground.overlap);
  touch_peaks_with_rims(ground);
}

SKERRY_INLINE_ALL_END
}  // namespace

void add_round_kernels(Kernels& kernels) {
  kernels.surface.collide_swept_sphere = collide_swept_sphere;
  kernels.surface.collide_cylinder = collide_cylinder;
}

SKERRY_END_LANES
