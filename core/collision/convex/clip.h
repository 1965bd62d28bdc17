// Polygon clipping: where two convex polygons overlap, seen along a contact normal. The reference
// polygon gives the plane, and the incident one is cut to its sides.
#pragma once

#include <skerry/math.h>

#include <array>
#include <cstdint>

#include "core/collision/convex/patch.h"
#include "core/collision/shapes/hull.h"
#include "core/math/rotation.h"
#include "core/math/vec3x4.h"

namespace skerry::internal::collision {

// In the contact frame, where z runs along the normal from the reference polygon to the incident
// one. Corners run counter-clockwise seen from outside their shape, and the last block is padded
// with the first corner. An incident polygon may be a segment or a point.
struct Polygon {
  std::array<Vec3x4, kMaxHullVertices / 4> blocks;
  std::array<std::uint8_t, kMaxHullVertices + 1> ids;  // The first is repeated after the last.
  std::uint32_t count;
  HullPlane plane;
};

struct ClipSettings {
  Mat3 axes;  // Of the contact frame, as the patch's offsets need them.
  bool reference_is_a = true;
  float radius = 0;  // Of the incident shape.
  float lowest = 0;  // No separation is less than this, but for the tolerance.
  float margin = 0;
  float tolerance = 0;  // A corner this little outside the reference polygon still counts.
};

// Adds the corners of the overlap that are within the margin.
void clip(const Polygon& reference, const Polygon& incident, const ClipSettings& settings,
          CandidatePatch& patch);

// The same for the corners of `points`, taken as lone vertices with no edges between them.
void clip_vertices(const Polygon& reference, const Polygon& points, const ClipSettings& settings,
                   CandidatePatch& patch);

}  // namespace skerry::internal::collision
