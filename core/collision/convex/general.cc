#include "core/collision/convex/general.h"

#include "core/collision/convex/closest_features.h"
#include "core/collision/convex/face_patch.h"
#include "core/collision/convex/feature.h"
#include "core/collision/distance/support.h"

namespace skerry::internal::collision {
namespace {

Vec3 edge_vector(const Convex& convex, std::uint32_t feature) {
  return vertex_with_id(convex, first_vertex(feature)).point -
         vertex_with_id(convex, second_vertex(feature)).point;
}

bool is_crossing(const ContactPair& pair, std::uint32_t feature) {
  if (!is_edge(feature >> 16) || !is_edge(feature)) return false;
  const Vec3 a = edge_vector(pair.a, feature >> 16);
  const Vec3 b = rotate(pair.rotation, edge_vector(pair.b, feature));
  return square(dot(a, b)) < kCrossingCosineSquared * length_squared(a) * length_squared(b);
}

// One point is the whole manifold if a support set is a single vertex, or if both are edges and
// they cross. Most contacts in a pile are like that.
bool is_single_point(const ContactPair& pair, const ClosestFeatures& features) {
  const int on_a = features.near_a.count();
  const int on_b = features.near_b.count();
  return (on_a <= 1) | (on_b <= 1) ||
         ((on_a == 2) & (on_b == 2) && is_crossing(pair, features.point.feature));
}

Vec3 face_normal(const ContactPair& pair, bool of_a, const SupportFace& face) {
  return of_a ? face.plane.normal : -rotate(pair.rotation, face.plane.normal);
}

// Given one shape's face and the normal, finds the other's support face.
void find_opposing_face(const ContactPair& pair, bool of_a, FacePair& faces) {
  if (of_a) {
    faces.b = support_face(pair.b, unrotate(pair.rotation, -faces.normal));
  } else {
    faces.a = support_face(pair.a, faces.normal);
  }
}

// A face up to 60° from the normal is tried for shapes that touch, where GJK's normal may be any in
// a wide cone.
constexpr float kTouchingFaceCosine = 0.5f;
// For shapes that are apart, or from one step to the next, it must be within 11°.
constexpr float kApartFaceCosine = 0.98f;
// In rad². Normals within 3e-6 rad differ only by rounding.
constexpr float kSameNormalSquared = 1e-11f;

// Takes a face's own normal if the separation along it is within the tolerance of the best. Unlike
// GJK's normal, it holds still from step to step.
bool try_face(const ContactPair& pair, bool of_a, FacePair& faces) {
  SupportFace& own = of_a ? faces.a : faces.b;
  if (own.alignment < (faces.separation < pair.tolerance ? kTouchingFaceCosine : kApartFaceCosine))
    return false;
  const Vec3 normal = face_normal(pair, of_a, own);
  const float turn_squared = length_squared(normal - faces.normal);
  // Turning the normal moves the closest point sideways by depth * angle. Past the slop, that could
  // carry it off the shapes.
  if (square(min(faces.separation, 0)) * turn_squared > square(pair.slop)) return false;
  const bool turns = turn_squared > kSameNormalSquared;
  const float separation = turns ? separation_along(pair, normal) : faces.separation;
  if (separation < faces.separation - pair.tolerance) return false;
  faces.normal = normal;
  faces.separation = separation;
  if (turns) find_opposing_face(pair, of_a, faces);
  own.alignment = kChosen;
  return true;
}

std::uint32_t prefer_face(const ContactPair& pair, FacePair& faces) {
  if (try_face(pair, true, faces)) return kFaceOfA;
  return try_face(pair, false, faces) ? kFaceOfB : 0;
}

// Whether to try this face first next time. One or two points on polytopes are cheaper to confirm
// from the cached simplex.
bool is_worth_keeping(const ContactPair& pair, const CandidatePatch& patch) {
  return patch.points().size() > 2 || is_curved(pair);
}

// The most that a cached axis's squared length may differ from 1. It only chooses a face.
constexpr float kUnitAxisError = 0.01f;
// In tolerances: twice what a face needs to be chosen, so that the choice does not flicker.
constexpr float kKeptFaceTolerances = 2;

// Tries last time's reference face without GJK, which is slowest where faces or curves lie on a
// face. The separation along the face's normal is a lower bound on the true one, and any clipped
// point's is an upper bound. If the two agree, the face is still the answer.
bool keep_face(const ContactPair& pair, float shallow, ContactCache& cache, ContactAxis& contact,
               CandidatePatch& patch) {
  const Vec3 axis = cache.search.axis;
  if (!(std::abs(length_squared(axis) - 1) < kUnitAxisError)) return false;
  const bool of_a = cache.choice == kFaceOfA;
  FacePair faces;
  SupportFace& own = of_a ? faces.a : faces.b;
  own = of_a ? support_face(pair.a, axis) : support_face(pair.b, unrotate(pair.rotation, -axis));
  if (own.alignment < kApartFaceCosine) return false;
  faces.normal = face_normal(pair, of_a, own);
  faces.separation = separation_along(pair, faces.normal);
  if (faces.separation > pair.margin || faces.separation < -shallow) return false;
  find_opposing_face(pair, of_a, faces);
  own.alignment = kChosen;
  add_face_patch(pair, faces, patch);
  if (least_separation(patch) > faces.separation + kKeptFaceTolerances * pair.tolerance) {
    patch.clear();
    return false;
  }
  cache.search.axis = faces.normal;
  if (!is_worth_keeping(pair, patch)) cache.choice = 0;
  contact = {faces.normal, faces.separation};
  return true;
}

}  // namespace

ContactAxis collide_general(const ContactPair& pair, float shallow, ContactCache& cache,
                            CandidatePatch& patch) {
  ContactAxis contact;
  if (cache.choice != 0 && keep_face(pair, shallow, cache, contact, patch)) return contact;
  cache.choice = 0;
  // A face that is preferred below may be deeper by the tolerance, and must still be shallow.
  ClosestFeatures features =
      find_closest_features(pair, max(shallow - pair.tolerance, 0), cache.search);
  contact = {features.normal, features.point.separation};
  if (contact.separation > pair.margin) return contact;
  if (is_single_point(pair, features)) {
    patch.add(features.point);
    return contact;
  }
  if (add_small_patch(pair, features, patch)) {
    include_closest(features.point, pair.tolerance, patch);
    return contact;
  }
  FacePair faces = support_faces(pair, contact.normal, contact.separation);
  const std::uint32_t face = prefer_face(pair, faces);
  add_face_patch(pair, faces, patch);
  features.point.separation = max(features.point.separation, faces.separation);
  include_closest(features.point, pair.tolerance, patch);
  if (is_worth_keeping(pair, patch)) cache.choice = face;
  return {faces.normal, faces.separation};
}

}  // namespace skerry::internal::collision
