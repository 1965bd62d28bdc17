// What the kernels for a convex body on a surface take and give. Their lanes run across triangles.
// Vectors are along the surface's axes. The order of results is the same at any width.
#pragma once

#include <skerry/math.h>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/collision/shapes/hull.h"
#include "core/collision/shapes/shape_data.h"
#include "core/collision/shapes/triangle_record.h"
#include "core/math/rotation.h"
#include "simd/lane_table.h"

namespace skerry::internal::simd {

using TriangleList = std::span<const collision::TriangleRecord* const>;

// A flat or straight side that is within this sine of lying on a feature gets a contact with it, or
// the body would rock from one point to the next.
inline constexpr float kRockingSine = 0.05f;

struct Placement {
  Vec3 position;
  Mat3 rotation;
};

struct SurfaceQuery {
  TriangleList triangles;
  const ShapeData* shape = nullptr;
  Placement placement;
  float margin = 0;
  float slop = 0;
  float reach = 0;          // The triangles are all those within this of the body.
  float sinking_limit = 0;  // How far behind a triangle the body's centre still counts.
};

// The feature of a triangle that a contact is with.
enum class Touched : std::uint8_t {
  kFace,
  kRidge,
  // A kernel sees only two of the edges that meet at a peak, so the rest must still be checked.
  // What they may do depends on the part of the body that is over it.
  kPeakUnderFace,
  kPeakUnderLine,  // One along the body's Y axis.
  kPeakUnderPoint,
};

struct FeatureContact {
  Vec3 normal;  // Towards the body.
  float separation = 0;
  Vec3 offset;             // From the body's position to midway between the surfaces.
  std::uint32_t slot = 0;  // The triangle's place in the list.
  std::uint16_t body_feature = 0;
  Touched touched = Touched::kFace;
  std::uint8_t corner = 0;  // The peak, or where the ridge starts.
};

struct SurfaceResult {
  std::vector<FeatureContact> contacts;
  // The slots of triangles that the body's centre, its core or a long tip has passed through.
  std::vector<std::uint32_t> pierced;
  float gap = 0;  // A lower bound of how far the body can move before any triangle pushes it.
  bool is_near_sharp_edge = false;
  std::array<std::vector<Line>, 3> scratch;
};

struct SweepQuery {
  TriangleList triangles;
  const ShapeData* shape = nullptr;
  Placement start;
  Placement end;
  float stray = 0;          // How far the body's surface leaves the straight way between the two.
  float surface_stray = 0;  // The same for the triangles, as the body sees them.
  float dip = 0;            // An overlap that grows by no more than this is no impact,
  float most_sunk = 0;      // unless it is deeper than this at the start.
  float touch = 0;          // The gap at which the body may count as touching.
  float clearance = 0;      // The height that its centre should keep over a face.
};

// A triangle that a sweep may hit, and a fraction of the way before which it does not.
struct Suspect {
  float earliest = 0;
  std::uint32_t slot = 0;
};

struct SurfaceKernels {
  using Collide = void (*)(const SurfaceQuery& query, SurfaceResult& result);
  Collide collide_polyhedron = nullptr;
  Collide collide_swept_sphere = nullptr;
  Collide collide_cylinder = nullptr;
  // Appends the suspects. Returns whether the centre may end without its clearance.
  bool (*screen_sweep)(const SweepQuery& query, std::vector<Suspect>& suspects) = nullptr;
};

}  // namespace skerry::internal::simd
