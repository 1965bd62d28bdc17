#include "core/narrowphase/seam.h"

#include <optional>

#include "core/contact/reduce.h"
#include "core/convex/collide_convex.h"
#include "core/distance/convex.h"
#include "core/geometry/hull.h"
#include "core/math/bounds.h"
#include "core/math/rotation.h"

namespace skerry::internal {
namespace {

// How far a convex shape extends from an origin along a unit direction.
struct Reach {
  const PlacedShape& placed;
  Vec3 origin;

  float operator()(Vec3 direction) const {
    const Convex convex = convex_of(*placed.shape);
    const Vec3 local = unrotate(placed.pose.rotation, direction);
    return dot(direction, placed.pose.position - origin) + dot(local, support(convex, local)) +
           convex.radius;
  }
};

float separation_along(const Reach& piece, const PlacedShape& body, Vec3 direction) {
  return -Reach{body, body.pose.position}(-direction) - piece(direction);
}

Touch touch_of(const Manifold& manifold, const Reach& reach) {
  Touch touch{manifold.normal, reach(manifold.normal), manifold.points[0].separation,
              std::span(manifold.points.data(), manifold.point_count), reach};
  for (const ManifoldPoint& point : touch.points) {
    touch.separation = min(point.separation, touch.separation);
  }
  return touch;
}

// Visits the normals of the piece's other flat faces that all the points are near.
template <class Visit>
void visit_bordering_faces(const PlacedShape& piece, Vec3 origin, const Manifold& manifold,
                           float band, const Visit& visit) {
  const Mat3 turn = to_matrix(piece.pose.rotation);
  const Vec3 normal = unrotate(turn, manifold.normal);
  const Vec3 shift = origin - piece.pose.position;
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
  if (piece.shape->hull) {
    for (const HullPlane& face : piece.shape->hull->planes) test(face);
  } else if (piece.shape->type != ShapeType::kSphere) {
    // The ends of a capsule's straight part border it as a cylinder's caps do.
    test({{0, 1, 0}, piece.shape->half_height});
    test({{0, -1, 0}, piece.shape->half_height});
  }
}

class Seam {
 public:
  Seam(const PlacedShape& piece, const PlacedShape& body, const CollideSettings& settings)
      : piece_(piece), body_(body), settings_(settings), reach_{piece, body.pose.position} {}

  bool is_at_border(const Manifold& manifold) const {
    bool found = false;
    visit_bordering_faces(piece_, body_.pose.position, manifold, band(),
                          [&](Vec3) { found = true; });
    return found;
  }

  void mend(TouchSearch search, Manifold& manifold) const {
    const Touch touch = touch_of(manifold, reach_);
    const float tolerance = flush_tolerance(settings_, piece_.pose.position, body_.pose.position);
    Bounds points = kEmptyBounds;
    for (const ManifoldPoint& point : touch.points) {
      points = merge(points, body_.pose.position + point.offset);
    }
    Cover cover;
    search(cover_bounds(points, body_, settings_),
           [&](const Touch& other) { cover.offer(touch, other, tolerance); });

    if (cover.burial == Burial::kFlush) {
      turn(manifold, cover.normal, cover.is_deeper_than(touch.separation, settings_));
    } else if (cover.burial == Burial::kInCorner) {
      // A plane that is deeper than this is not the one that the body is sliding on.
      const float lowest = 2 * (min(min(cover.separation, touch.separation), 0) - tolerance);
      if (const auto face = face_nearest_to(cover.normal, manifold, lowest)) {
        turn(manifold, *face,
             is_same_direction(*face, cover.normal) &&
                 cover.is_deeper_than(touch.separation, settings_));
      }
    }
  }

 private:
  // A body may sink this far and still slide over seams.
  float band() const { return 2 * settings_.margin; }

  std::optional<Vec3> face_nearest_to(Vec3 direction, const Manifold& manifold,
                                      float lowest) const {
    std::optional<Vec3> best;
    float best_alignment = dot(manifold.normal, direction);
    visit_bordering_faces(piece_, body_.pose.position, manifold, band(), [&](Vec3 face) {
      if (dot(face, direction) > best_alignment &&
          separation_along(reach_, body_, face) >= lowest) {
        best_alignment = dot(face, direction);
        best = face;
      }
    });
    return best;
  }

  void turn(Manifold& manifold, Vec3 normal, bool may_vanish) const {
    Patch patch;
    convex_patch(piece_, body_, normal, settings_, patch);
    if (patch.empty() && !may_vanish) {
      const float height = reach_(normal);
      for (std::uint32_t i = 0; i < manifold.point_count; ++i) {
        const ManifoldPoint point =
            redirect(manifold.points[i], manifold.normal, *body_.shape, normal, height);
        if (point.separation <= settings_.margin) patch.add(point);
      }
    }
    manifold = reduce(patch.points(), normal, settings_.reduction);
  }

  const PlacedShape& piece_;
  const PlacedShape& body_;
  const CollideSettings& settings_;
  Reach reach_;
};

}  // namespace

void mend_seam(const PlacedShape& piece, const PlacedShape& body, const CollideSettings& settings,
               TouchSearch search, Manifold& manifold) {
  const Seam seam(piece, body, settings);
  if (seam.is_at_border(manifold)) seam.mend(search, manifold);
}

void visit_convex_touch(const PlacedShape& piece, const PlacedShape& body,
                        const CollideSettings& settings, TouchVisitor visit) {
  PairCache cache;
  Manifold manifold;
  collide_convex(piece, body, settings, cache, manifold);
  if (manifold.point_count == 0) return;
  const Reach reach{piece, body.pose.position};
  const Touch touch = touch_of(manifold, reach);
  // A plane that the body hangs far below shields nothing.
  if (separation_along(reach, body, touch.normal) >= touch.separation - settings.margin) {
    visit(touch);
  }
}

}  // namespace skerry::internal
