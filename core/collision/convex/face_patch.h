// Builds a manifold's points by clipping: each shape gives its support face along the normal, the
// better aligned is the reference face, and the other, incident face is clipped to its sides.
#pragma once

#include <skerry/math.h>

#include "core/collision/convex/contact_pair.h"
#include "core/collision/convex/facet.h"
#include "core/collision/convex/meeting.h"
#include "core/collision/convex/patch.h"

namespace skerry::internal::collision {

// The support faces of a along the normal, and of b against it.
struct Facing {
  Vec3 normal;
  float separation = 0;  // Of the rounded shapes along the normal.
  CoreFacet a;
  CoreFacet b;
};

// position·normal - h_a(normal) - h_b(-normal) - radii, where h is a core's support distance.
float separation_along(const ContactPair& pair, Vec3 normal);

inline Facing face_off(const ContactPair& pair, Vec3 normal, float separation) {
  return {normal, separation, facet_towards(pair.a, normal),
          facet_towards(pair.b, unrotate(pair.rotation, -normal))};
}

// Adds nothing if neither face is level enough to be the reference.
void add_face_patch(const ContactPair& pair, const Facing& facing, Patch& patch);

// A short cut that needs no support faces: if one support set has three vertices and the other no
// more, they are the polygons. Returns false, and adds nothing, otherwise or if that triangle is
// not level.
bool add_small_patch(const ContactPair& pair, const Meeting& meeting, Patch& patch);

float least_separation(const Patch& patch);

// Adds the closest point unless the patch has one that is as deep, to within the tolerance.
// Clipping can miss it on a curve, or when no face is level enough.
void include_closest(const ManifoldPoint& closest, float tolerance, Patch& patch);

}  // namespace skerry::internal::collision
