// The points at which two shapes face each other along a normal.
#pragma once

#include <skerry/math.h>

#include "core/collision/convex/contact_pair.h"
#include "core/collision/convex/facet.h"
#include "core/collision/convex/meeting.h"
#include "core/collision/convex/patch.h"

namespace skerry::internal::collision {

struct Facing {
  Vec3 normal;
  float separation = 0;  // Of the rounded shapes along the normal.
  CoreFacet a;
  CoreFacet b;
};

float separation_along(const ContactPair& pair, Vec3 normal);

inline Facing face_off(const ContactPair& pair, Vec3 normal, float separation) {
  return {normal, separation, facet_towards(pair.a, normal),
          facet_towards(pair.b, unrotate(pair.rotation, -normal))};
}

// Adds nothing if neither facet can serve as a reference.
void add_face_patch(const ContactPair& pair, const Facing& facing, Patch& patch);

// The same, without looking for facets: where each shape has two or three vertices near, they are
// the facets. Returns false, and adds nothing, if that will not do.
bool add_small_patch(const ContactPair& pair, const Meeting& meeting, Patch& patch);

float least_separation(const Patch& patch);

// Clipping can miss the closest point: on a curve, or when no face is level enough.
void include_closest(const ManifoldPoint& closest, float tolerance, Patch& patch);

}  // namespace skerry::internal::collision
