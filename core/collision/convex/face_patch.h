// Builds a manifold's points by clipping: each shape gives its support face along the normal, the
// better aligned is the reference face, and the other, incident face is clipped to its sides.
#pragma once

#include <skerry/math.h>

#include "core/collision/convex/closest_features.h"
#include "core/collision/convex/contact_pair.h"
#include "core/collision/convex/patch.h"
#include "core/collision/convex/support_face.h"

namespace skerry::internal::collision {

// The support faces of a along the normal, and of b against it.
struct FacePair {
  Vec3 normal;
  float separation = 0;  // Of the rounded shapes along the normal.
  SupportFace a;
  SupportFace b;
};

// position·normal - h_a(normal) - h_b(-normal) - radii, where h is a core's support distance.
float separation_along(const ContactPair& pair, Vec3 normal);

inline FacePair support_faces(const ContactPair& pair, Vec3 normal, float separation) {
  return {normal, separation, support_face(pair.a, normal),
          support_face(pair.b, unrotate(pair.rotation, -normal))};
}

// Adds nothing if neither face is level enough to be the reference.
void add_face_patch(const ContactPair& pair, const FacePair& faces, CandidatePatch& patch);

// A short cut that needs no support faces: if one support set has three vertices and the other no
// more, they are the polygons. Returns false, and adds nothing, otherwise or if that triangle is
// not level.
bool add_small_patch(const ContactPair& pair, const ClosestFeatures& features,
                     CandidatePatch& patch);

float least_separation(const CandidatePatch& patch);

// Adds the closest point unless the patch has one that is as deep, to within the tolerance.
// Clipping can miss it on a curve, or when no face is level enough.
void include_closest(const ManifoldPoint& closest, float tolerance, CandidatePatch& patch);

}  // namespace skerry::internal::collision
