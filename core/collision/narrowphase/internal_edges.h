// Internal edge removal for convex pieces of ground that abut, such as tiles or a compound's
// children. ghost_contact.h has the test.
#pragma once

#include <cstdint>
#include <span>

#include "core/collision/convex/pair.h"
#include "core/collision/narrowphase/ghost_contact.h"
#include "core/collision/shapes/shape_data.h"
#include "core/contact/manifold.h"

namespace skerry::internal::collision {

// Gives an occluded contact the normal of the ground around it, which may leave it with no points.
// It searches only if all the points are at one border of the piece.
void correct_internal_edge(const PlacedShape& piece, const PlacedShape& body,
                           const CollideSettings& settings, PlaneSearch search, Manifold& manifold);

// Whether other children of a compound cover one child at all of these points, on the side that
// the normal comes from. `to_world` turns the axes of the points and the normal to the world's.
bool faces_sibling(const PlacedShape& compound, std::uint32_t child,
                   std::span<const ManifoldPoint> points, Vec3 normal, const Mat3& to_world,
                   const CollideSettings& settings);

// Visits the contact between two convex shapes, if there is one.
void visit_convex_plane(const PlacedShape& piece, const PlacedShape& body,
                        const CollideSettings& settings, PlaneVisitor visit);

}  // namespace skerry::internal::collision
