// Which edges and vertices of a mesh a body can touch from a given direction.
#pragma once

#include <skerry/math.h>

#include <cstdint>

#include "core/collision/shapes/mesh.h"
#include "core/collision/shapes/shape_data.h"
#include "core/math/vector.h"

namespace skerry::internal::collision {

// A body that has sunk in until its centre is this far behind a triangle is still pushed out. It is
// less than the body's half thickness, so that a body that touches the back is left alone.
inline float sinking_limit(const ShapeData& body, float margin) {
  return min(body.inner_radius, 0.5f * body.inner_radius + margin);
}

// A border of the surface, or a ridge sharper than 45 degrees. Other bodies may abut it.
inline bool is_rim(const Mesh& mesh, const MeshTriangle& triangle, int edge) {
  const EdgeKind kind = triangle.edge_kinds[edge];
  return kind == EdgeKind::kOpen ||
         (kind == EdgeKind::kConvex &&
          dot(triangle.normal, mesh.triangles[triangle.neighbors[edge]].normal) < 0.7f);
}

// Whether no edge from a corner of a triangle rises along the unit normal. An edge may rise by as
// much as it runs along `lenience`.
bool is_peak(const Mesh& mesh, std::uint32_t triangle, int corner, Vec3 normal, Vec3 lenience = {});

// Whether the triangle's highest edge or corner along the unit normal is also the highest part of
// the surface around it.
bool is_exposed(const Mesh& mesh, std::uint32_t triangle, Vec3 normal);

}  // namespace skerry::internal::collision
