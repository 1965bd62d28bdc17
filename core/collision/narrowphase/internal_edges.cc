#include "core/collision/narrowphase/internal_edges.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/collision/convex/collide_convex.h"
#include "core/collision/convex/face_patch.h"
#include "core/collision/distance/distance.h"
#include "core/collision/shapes/compound.h"
#include "core/collision/shapes/hull.h"
#include "core/contact/reduce.h"
#include "core/math/rotation.h"

namespace skerry::internal::collision {
namespace {

// A convex shape's support distance along a unit direction, measured from `origin`.
struct SupportDistance {
  const PlacedShape& placed;
  Vec3 origin;

  float operator()(Vec3 direction) const {
    const Convex convex = convex_of(*placed.shape);
    const Vec3 local = unrotate(placed.pose.rotation, direction);
    return dot(direction, placed.pose.position - origin) + dot(local, support(convex, local)) +
           convex.radius;
  }
};

float separation_along(const SupportDistance& piece, const PlacedShape& body, Vec3 direction) {
  return -SupportDistance{body, body.pose.position}(-direction) - piece(direction);
}

ContactPlane plane_of(const Manifold& manifold, const SupportDistance& reach) {
  ContactPlane contact{manifold.normal, reach(manifold.normal), manifold.points[0].separation,
                       std::span(manifold.points.data(), manifold.point_count), reach};
  for (const ManifoldPoint& point : contact.points) {
    contact.separation = min(point.separation, contact.separation);
  }
  return contact;
}

// The normal of a polyhedron's face that lies along a direction, if it has one.
std::optional<Vec3> face_along(const PlacedShape& piece, Vec3 direction) {
  if (!is_polyhedron(piece.shape->type)) return {};
  const Vec3 local = unrotate(piece.pose.rotation, direction);
  for (const HullPlane& face : piece.shape->hull->planes) {
    if (is_same_direction(face.normal, local)) return rotate(piece.pose.rotation, face.normal);
  }
  return {};
}

// In radii. Nearer to the middle of a cap, no one direction leads to the side.
constexpr float kOuterCap = 0.5f;

// Visits the outward normal of each other flat face of the piece that has all the points within
// `band` behind its plane. Only there can a neighbour abut.
template <class Visit>
void visit_bordering_faces(const PlacedShape& piece, const PlacedShape& body,
                           const Manifold& manifold, const CollideSettings& settings,
                           const Visit& visit) {
  const float band = seam_width(*body.shape, settings.margin);
  const Mat3 turn = to_matrix(piece.pose.rotation);
  const Vec3 normal = unrotate(turn, manifold.normal);
  const Vec3 shift = body.pose.position - piece.pose.position;
  const Vec3 first = unrotate(turn, on_ground(manifold.points[0], manifold.normal) + shift);
  const auto test = [&](const HullPlane& face) {
    if (dot(face.normal, first) < face.offset - band) return;
    if (is_same_direction(face.normal, normal) || is_same_direction(-face.normal, normal)) return;
    const Vec3 outward = rotate(turn, face.normal);
    if (lie_behind({manifold.points.data(), manifold.point_count}, manifold.normal, -outward,
                   dot(outward, shift) + band - face.offset)) {
      visit(outward);
    }
  };
  if (is_polyhedron(piece.shape->type)) {
    for (const HullPlane& face : piece.shape->hull->planes) test(face);
  } else if (has_cylindrical_side(piece.shape->type)) {
    // The ends of a capsule's straight part border it as a cylinder's caps do.
    test({{0, 1, 0}, piece.shape->half_height});
    test({{0, -1, 0}, piece.shape->half_height});
    // A cap is bordered by the side, for which its nearest tangent plane stands.
    const Vec3 out{first.x, 0, first.z};
    if (piece.shape->type == ShapeType::kCylinder && is_same_direction(abs(normal), {0, 1, 0}) &&
        length(out) > kOuterCap * piece.shape->radius) {
      test({normalized(out), piece.shape->radius});
    }
  }
}

// Moves each point of a sphere or capsule to core point - radius * normal. Clipping to a piece's
// edge can leave it some distance d to the side, where a spin w has a speed w d along the normal,
// and the solver would make the body hop.
void put_under_core(const PlacedShape& body, Manifold& manifold) {
  const ShapeData& shape = *body.shape;
  if (!is_swept_sphere(shape.type)) return;
  const Vec3 axis = rotate(body.pose.rotation, {0, 1, 0});
  for (ManifoldPoint& point : std::span(manifold.points.data(), manifold.point_count)) {
    const Vec3 to_core = (shape.radius + 0.5f * point.separation) * manifold.normal;
    const float along =
        clamp(dot(axis, point.offset + to_core), -shape.half_height, shape.half_height);
    point.offset = along * axis - to_core;
  }
}

// In slops. An old point is kept if it is this much deeper than every newly clipped one.
constexpr float kMissedPointSlops = 0.5f;

// A contact at the border of a piece, and what the ground around it says of it.
class BorderContact {
 public:
  BorderContact(const PlacedShape& piece, const PlacedShape& body, const CollideSettings& settings,
                Manifold& manifold)
      : piece_(piece),
        body_(body),
        settings_(settings),
        reach_{piece, body.pose.position},
        tolerance_(flush_tolerance(settings, piece.pose.position, body.pose.position)),
        manifold_(manifold) {}

  // Returns whether it changed the normal. In order of preference, the new one is that of a face
  // shared with a neighbour, that of a flush occluder, or in a corner that of one of the piece's
  // own faces.
  bool correct(PlaneSearch search) {
    const Manifold inset = within_borders();
    const ContactPlane contact = plane_of(inset, reach_);
    Occluder occluder;
    SharedFaces faces(settings_, *body_.shape, tolerance_);
    const auto add_face = [&](Vec3 face) {
      faces.add(face, reach_(face), separation_along(reach_, body_, face));
    };
    if (const std::optional<Vec3> own = face_along(piece_, contact.normal)) add_face(*own);
    visit_faces(add_face);
    search(occluder_bounds(contact.points, Mat3{}, body_, settings_),
           [&](const ContactPlane& other) {
             occluder.offer(contact, other, tolerance_);
             faces.offer(contact, other);
           });

    const bool is_held = occluder.is_deeper_than(contact.separation, settings_);
    const bool is_real = faces.is_open(contact.normal);
    std::optional<Vec3> normal = is_real ? std::nullopt : faces.flush_normal(occluder);
    if (!is_real && !normal && occluder.occlusion == Occlusion::kInCorner) {
      normal = face_nearest_to(occluder.normal, min(occluder.separation, contact.separation));
    }
    if (normal) turn(*normal, is_held && is_same_direction(*normal, occluder.normal));
    if (!normal && occluder.is_continued) {
      roll_to_lowest_line({manifold_.points.data(), manifold_.point_count}, contact.normal,
                          contact.height, *body_.shape, body_.pose.rotation, tolerance_);
    }
    return normal.has_value();
  }

 private:
  template <class Visit>
  void visit_faces(const Visit& visit) const {
    visit_bordering_faces(piece_, body_, manifold_, settings_, visit);
  }

  // Projects the points back into the piece. Clipping may leave them a tolerance outside, where no
  // plane would occlude them.
  Manifold within_borders() const {
    Manifold inset = manifold_;
    visit_faces([&](Vec3 face) {
      const float height = reach_(face);
      for (ManifoldPoint& point : std::span(inset.points.data(), inset.point_count)) {
        point.offset -= max(dot(face, on_ground(point, inset.normal)) - height, 0) * face;
      }
    });
    return inset;
  }

  // The bordering face best aligned with `direction`, if it beats the present normal and the body
  // is not too deep behind it.
  std::optional<Vec3> face_nearest_to(Vec3 direction, float known_separation) const {
    std::optional<Vec3> best;
    float best_alignment = dot(manifold_.normal, direction);
    visit_faces([&](Vec3 face) {
      if (dot(face, direction) > best_alignment &&
          separation_along(reach_, body_, face) >=
              least_credible_separation(known_separation, tolerance_)) {
        best_alignment = dot(face, direction);
        best = face;
      }
    });
    return best;
  }

  // Clips again along a new normal. `may_vanish` says that a deeper contact holds the body already.
  void turn(Vec3 normal, bool may_vanish) {
    CandidatePatch patch;
    convex_patch(piece_, body_, normal, settings_, patch);
    if (!may_vanish) {
      // Clipping along another normal may miss the points that were touching.
      const float limit =
          min(least_separation(patch) - kMissedPointSlops * settings_.slop, settings_.margin);
      const float height = reach_(normal);
      // Clipping may have left a point a little outside the body.
      const float least = separation_along(reach_, body_, normal);
      for (std::uint32_t i = 0; i < manifold_.point_count; ++i) {
        ManifoldPoint point = redirect(manifold_.points[i], manifold_.normal, *body_.shape,
                                       body_.pose.rotation, normal, height);
        point.separation = max(point.separation, least);
        if (point.separation <= limit) patch.add(point);
      }
    }
    manifold_ = reduce(patch.points(), normal, settings_.reduction);
  }

  const PlacedShape& piece_;
  const PlacedShape& body_;
  const CollideSettings& settings_;
  SupportDistance reach_;
  float tolerance_;
  Manifold& manifold_;
};

}  // namespace

void correct_internal_edge(const PlacedShape& piece, const PlacedShape& body,
                           const CollideSettings& settings, PlaneSearch search,
                           Manifold& manifold) {
  for (int turns = 0; turns < kMaxCorrections && manifold.point_count > 0; ++turns) {
    bool is_at_border = false;
    visit_bordering_faces(piece, body, manifold, settings, [&](Vec3) { is_at_border = true; });
    if (!is_at_border || !BorderContact(piece, body, settings, manifold).correct(search)) break;
  }
  put_under_core(body, manifold);
}

bool faces_sibling(const PlacedShape& compound, std::uint32_t child,
                   std::span<const ManifoldPoint> points, Vec3 normal, const Mat3& to_world,
                   const CollideSettings& settings) {
  const Compound& parts = *compound.shape->compound;
  const float tolerance = flush_tolerance(settings, {}, {});
  return std::ranges::all_of(points, [&](const ManifoldPoint& point) {
    // A probe one slop outside the child's surface. If a sibling holds it, this part of the child
    // is internal to the compound.
    const Vec3 outside = point.offset + (0.5f * point.separation - settings.slop) * normal;
    const Vec3 probe = parts.children[child].pose.position +
                       unrotate(compound.pose.rotation, rotate(to_world, outside));
    bool covered = false;
    visit_overlaps(parts.bvh, inflate({probe, probe}, tolerance), [&](std::uint32_t other) {
      if (other == child || covered || !is_shown(*compound.shape, other)) return;
      const PlacedShape sibling = place_child({}, parts.children[other]);
      DistanceCache cache;
      const Pose probe_pose{to_local(sibling.pose, probe)};
      covered = distance(convex_of(*sibling.shape), {}, probe_pose, cache).distance <= tolerance;
    });
    return covered;
  });
}

void visit_convex_plane(const PlacedShape& piece, const PlacedShape& body,
                        const CollideSettings& settings, PlaneVisitor visit) {
  PairCache cache;
  Manifold manifold;
  collide_convex(piece, body, settings, cache, manifold);
  if (manifold.point_count == 0) return;
  const SupportDistance reach{piece, body.pose.position};
  ContactPlane contact = plane_of(manifold, reach);
  // The contact's separation is that of its clipped points, and the whole body may reach deeper.
  contact.bounds_body =
      separation_along(reach, body, contact.normal) >= contact.separation - settings.margin;
  contact.is_face = face_along(piece, contact.normal).has_value();
  visit(contact);
}

}  // namespace skerry::internal::collision
