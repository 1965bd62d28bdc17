// The part of a mesh around one triangle that stands for a convex piece of ground.
#pragma once

#include <cstdint>

#include "core/collision/distance/convex.h"
#include "core/collision/narrowphase/ghost_contact.h"
#include "core/collision/shapes/triangle_source.h"

namespace skerry::internal::collision {

// Visits a triangle, and those up to two edges away that no valley parts from it. At the edge of a
// block they take in both its top and its side, as a convex piece would.
template <class Visit>
void visit_piece(TriangleSource mesh, std::uint32_t triangle, const Visit& visit) {
  const auto visit_beside = [&](std::uint32_t from, std::uint32_t except, const auto& next) {
    const MeshTriangle face = mesh.triangle(from);
    for (int edge = 0; edge < 3; ++edge) {
      const EdgeKind kind = face.edge_kinds[edge];
      if (kind == EdgeKind::kConcave || kind == EdgeKind::kOpen || face.neighbors[edge] == except)
        continue;
      next(face.neighbors[edge]);
    }
  };
  visit(triangle);
  visit_beside(triangle, kNoTriangle, [&](std::uint32_t near) {
    visit(near);
    visit_beside(near, triangle, visit);
  });
}

// The faces of that piece. The body is in the mesh's frame.
inline SharedFaces faces_around(TriangleSource mesh, std::uint32_t triangle,
                                const PlacedShape& body, const CollideSettings& settings,
                                float tolerance) {
  const Convex convex = convex_of(*body.shape);
  const Mat3 rotation = to_matrix(body.pose.rotation);
  SharedFaces faces(settings, *body.shape, tolerance);
  visit_piece(mesh, triangle, [&](std::uint32_t index) {
    const TriangleSource::Corners corners = mesh.corners(index);
    const Vec3 normal = mesh.normal(index, corners);
    const Vec3 local = unrotate(rotation, normal);
    const float height = dot(normal, corners[0] - body.pose.position);
    faces.add(normal, height, dot(local, support(convex, -local)) - convex.radius - height);
  });
  return faces;
}

}  // namespace skerry::internal::collision
