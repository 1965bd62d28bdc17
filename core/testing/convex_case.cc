#include "core/testing/convex_case.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>

#include "core/base/tolerances.h"
#include "core/collision/convex/collide_convex.h"
#include "core/collision/convex/collide_triangle.h"
#include "core/collision/distance/distance.h"
#include "core/testing/convex_case_decoder.h"
#include "core/testing/distance_oracle.h"

namespace skerry::internal::inline test_support {
namespace {

using namespace collision;

// Holds the oracle's view of one placing of a pair, and the first fault found.
class Judge {
 public:
  Judge(const OracleSet& a, const OracleSet& b, float size)
      : a_(a), b_(b), truth_(oracle_distance(a, b)), rounding_(1e-5 * size) {}

  [[nodiscard]] double truth() const { return truth_; }
  [[nodiscard]] const std::string& fault() const { return fault_; }

  void at_most(const char* what, double value, double limit) {
    if (value <= limit + rounding_ || !fault_.empty()) return;
    fault_ = (std::ostringstream() << what << ": " << value << " exceeds " << limit
                                   << " at a true distance of " << truth_)
                 .str();
  }
  void require(const char* what, bool holds) {
    if (!holds && fault_.empty()) fault_ = what;
  }

  double along(Vec3 normal) {
    require("the normal is not of unit length", std::abs(length(normal) - 1) < 1e-5f);
    return oracle_separation(a_, b_, normalized(widen(normal)));
  }

  // How much shallower the overlap is along the best of eight normals, a degree from this one.
  double gain_nearby(Vec3 normal) {
    const Vec3 x = perpendicular(normal);
    const Vec3 y = cross(normal, x);
    double best = -std::numeric_limits<double>::infinity();
    for (int i = 0; i < 8; ++i) {
      const float angle = kPi / 4 * static_cast<float>(i);
      const Vec3 aside = (kPi / 180) * (std::cos(angle) * x + std::sin(angle) * y);
      best = std::max(best, along(normalized(normal + aside)));
    }
    return best - along(normal);
  }

  void check_separation(const Separation& found, const Pose& frame, bool curved) {
    const double actual = along(rotate(frame.rotation, found.normal));
    at_most("distance against its own normal", std::abs(found.distance - actual), 0);
    // Deep in a cylinder the expanding polytope can fill up, with some 32 points on each rim.
    at_most("distance short of the best", truth_ - found.distance,
            curved ? (1 - std::cos(kPi / 32)) * std::max(-truth_, 0.0) : 0);
    on_shapes(widen(to_world(frame, found.point_a)), widen(to_world(frame, found.point_b)),
              found.distance > 0 ? 0 : 0.01 * -found.distance);
  }

  void check_points(std::span<const ManifoldPoint> points, Vec3 normal, Vec3 origin, double error) {
    const double lowest = along(normal);
    for (const ManifoldPoint& point : points) {
      require("a point is not finite", is_finite(point.offset) && std::isfinite(point.separation));
      require("a feature is zero or repeated",
              point.feature != 0 &&
                  std::ranges::count(points, point.feature, &ManifoldPoint::feature) == 1);
      at_most("a point's separation", point.separation, kContactMargin);
      at_most("a point below the lowest", lowest - point.separation, 0.2 * kSlop);
      const Double3 middle = widen(origin) + widen(point.offset);
      const Double3 half = (0.5 * point.separation) * widen(normal);
      on_shapes(middle - half, middle + half, error);
    }
  }

  // The normal may fall short of the best by `shortfall`.
  void check_contact(std::span<const ManifoldPoint> points, Vec3 normal, double shortfall) {
    const double actual = along(normal);
    at_most("normal short of the best", truth_ - actual, shortfall);
    const float deepest = std::ranges::min(points, {}, &ManifoldPoint::separation).separation;
    at_most("deepest point above the truth", deepest - std::max(truth_, actual),
            0.3 * kSlop + std::clamp<double>(truth_, 0, kSlop));
  }

 private:
  void on_shapes(const Double3& on_a, const Double3& on_b, double error) {
    at_most("a point outside a", oracle_distance(a_, on_a), error);
    at_most("a point outside b", oracle_distance(b_, on_b), error);
  }

  OracleSet a_;
  OracleSet b_;
  double truth_;
  double rounding_;
  std::string fault_;
};

// A point may stand a little off a face's edge. On a round shape, the second point of a line shares
// the first one's normal, which may be 8 degrees out.
double point_error(const Convex& a, const Convex& b) {
  return 2 * kSlop + 0.15 * (a.radius + b.radius);
}

// Brings b up to a along some direction, and then perhaps aside or right into it.
Vec3 approach(ConvexCaseDecoder& source, const OracleSet& a, const OracleSet& b_at_origin,
              Vec3 center) {
  const Double3 direction = widen(source.direction());
  const Vec3 touching = narrow(a.farthest(direction) - b_at_origin.farthest(-direction));
  const Vec3 unit = narrow(direction);
  const Vec3 centred = center + dot(touching - center, unit) * unit;
  const Vec3 aside =
      cross(unit, source.pick({0.0f, 1e-4f, 0.03f, 0.5f}) * source.pick({unit, source.vector()}));
  const float gap =
      source.pick({0.0f, 0.0f, -1e-6f, 1e-6f, -0.002f, 0.01f, -0.03f, 0.02f, 0.3f, -0.3f});
  return source.pick({touching, touching, centred, centred, centred, center}) + aside + gap * unit;
}

Pose nudge(ConvexCaseDecoder& source, const Pose& pose) {
  const float step = source.pick({1e-5f, 0.005f, 0.005f, 0.1f});
  const Vec3 turn = step * source.vector();
  return {pose.position + step * source.vector(),
          normalized(Quat{turn.x, turn.y, turn.z, 1} * pose.rotation)};
}

void judge_distances(const PlacedShape& a, const PlacedShape& b, DistanceCache& cache,
                     Judge& judge) {
  const Convex first = convex_of(*a.shape);
  const Convex second = convex_of(*b.shape);
  const Pose relative = to_local(a.pose, b.pose);
  DistanceCache copy = cache;
  const Separation apart = distance(first, second, relative, copy);
  const Separation found = signed_distance(first, second, relative, cache);
  judge.check_separation(found, a.pose,
                         first.core == Core::kCylinder || second.core == Core::kCylinder);
  const float floor = -(first.radius + second.radius);
  judge.at_most("the two distances' difference",
                std::abs(apart.distance - max(found.distance, floor)), 0);
}

void judge_collision(const PlacedShape& a, const PlacedShape& b, const CollideSettings& settings,
                     PairCache& cache, Judge& judge) {
  const bool boxes = a.shape->type == ShapeType::kBox && b.shape->type == ShapeType::kBox;
  const bool sides = a.shape->type == ShapeType::kCylinder || b.shape->type == ShapeType::kCylinder;
  const bool warm = cache.words != PairCache{}.words;
  Manifold manifold;
  const Gap gap = collide_convex(a, b, settings, cache, manifold);
  if (manifold.point_count == 0) {
    judge.at_most("the gap", gap.distance, judge.along(gap.axis));
    judge.at_most("a gap within the margin", boxes ? -0.1f * kSlop : kContactMargin, gap.distance);
    return;
  }
  const std::span points(manifold.points.data(), manifold.point_count);
  const double error = point_error(convex_of(*a.shape), convex_of(*b.shape));
  judge.check_points(points, manifold.normal, b.pose.position, error);
  // Within the slop, boxes keep to their fifteen axes and cylinders to their sides. In shallow
  // overlap a warm pair may keep to the way it came in, but no normal near that may be better.
  const double allowed = (boxes || sides ? 1.5 : 0.3) * kSlop;
  const double shallow = 0.5 * min(a.shape->inner_radius, b.shape->inner_radius);
  const double core_depth =
      -judge.along(manifold.normal) - convex_of(*a.shape).radius - convex_of(*b.shape).radius;
  const bool may_keep = core_depth > 0 && core_depth <= (warm ? 1 : 0.01) * shallow;
  if (may_keep)
    judge.at_most("the gain of a nearby normal", judge.gain_nearby(manifold.normal), allowed);
  judge.check_contact(points, manifold.normal, allowed + (may_keep ? core_depth : 0));

  CandidatePatch patch;
  convex_patch(a, b, manifold.normal, settings, patch);
  judge.check_points(patch.points(), manifold.normal, b.pose.position, error);
}

std::string try_shapes(ConvexCaseDecoder& source, const CollideSettings& settings) {
  const Shape shape_a = source.shape();
  const Shape shape_b = source.byte() % 4 == 0 ? shape_a : source.shape();
  const PlacedShape a{&ShapeAccess::data(shape_a), {source.vector(), source.rotation()}};
  const Quat turn = source.rotation();
  PlacedShape b{&ShapeAccess::data(shape_b), {{}, source.pick({turn, a.pose.rotation * turn})}};
  const OracleSet set_a(convex_of(*a.shape), a.pose);
  b.pose.position =
      approach(source, set_a, OracleSet(convex_of(*b.shape), b.pose), a.pose.position);

  PairCache cache;
  DistanceCache distance_cache;
  if (source.byte() % 8 == 7) {
    for (std::uint32_t& word : cache.words) {
      for (int i = 0; i < 4; ++i) word = word << 8 | source.byte();
    }
  }
  for (int step = 0; step < 3; ++step) {
    Judge judge(set_a, OracleSet(convex_of(*b.shape), b.pose),
                1 + a.shape->outer_radius + b.shape->outer_radius);
    judge_distances(a, b, distance_cache, judge);
    judge_collision(a, b, settings, cache, judge);
    if (!judge.fault().empty()) {
      return (std::ostringstream()
              << "types " << static_cast<int>(a.shape->type) << " and "
              << static_cast<int>(b.shape->type) << ", step " << step << ", " << judge.fault())
          .str();
    }
    b.pose = nudge(source, b.pose);
  }
  return {};
}

void judge_feature(const ContactTriangle& triangle, const TriangleContact& contact, Judge& judge) {
  if (contact.feature == TriangleFeature::kFace) {
    judge.require("a face's normal is not the triangle's",
                  contact.normal == triangle.normal || contact.normal == -triangle.normal);
    return;
  }
  const Vec3 named = triangle.corners[contact.index];
  const Vec3 edge = triangle.corners[(contact.index + 1) % 3] - named;
  const float slant = contact.feature == TriangleFeature::kEdge ? 0.004f * length(edge) : 0;
  if (slant > 0) judge.at_most("an edge's slant", std::abs(dot(edge, contact.normal)), slant);
  for (const Vec3 corner : triangle.corners) {
    // The normal comes from corners that were rounded, so it is right only to a small angle.
    judge.at_most("a corner ahead of the feature", dot(corner - named, contact.normal),
                  slant + 2e-4f * length(corner - named));
  }
}

std::string try_triangle(ConvexCaseDecoder& source, const CollideSettings& settings) {
  const Shape shape = source.shape();
  const ShapeData& data = ShapeAccess::data(shape);
  const Quat turn = source.rotation();
  const OrientedShape turned(data, turn);
  const OracleSet set_b(turned.convex, {{}, turn});

  const TriangleCorners flat = source.triangle();
  const Quat tilt = source.rotation();
  const Vec3 middle = rotate(tilt, (flat[0] + flat[1] + flat[2]) / 3);
  const Vec3 position = approach(source, OracleSet(convex_of(flat), {{}, tilt}), set_b, middle);
  ContactTriangle triangle;
  auto& c = triangle.corners;
  for (int i = 0; i < 3; ++i) c[i] = rotate(tilt, flat[i]) - position;
  const Double3 area = cross(widen(c[1]) - widen(c[0]), widen(c[2]) - widen(c[0]));
  if (length_squared(area) == 0) return {};
  triangle.normal = narrow(normalized(area));

  Judge judge(OracleSet(convex_of(c), {}), set_b, 1 + data.outer_radius + flat[2].x);
  DistanceCache cache;
  judge.check_separation(signed_distance(convex_of(c), turned.convex, {{}, turn}, cache), {},
                         data.type == ShapeType::kCylinder);
  judge.at_most("face separation's error",
                std::abs(face_separation(triangle, turned) - judge.along(triangle.normal)), 0);
  CandidatePatch patch;
  const TriangleContact contact = collide_triangle(triangle, turned, settings, patch);
  // It bounds the distance. Along the normal, a long triangle would magnify that normal's rounding.
  judge.at_most("the separation", contact.separation,
                std::max(judge.along(contact.normal), judge.truth()));
  const double error = point_error({}, turned.convex);
  if (patch.empty()) {
    judge.at_most("a gap within the margin", kContactMargin, contact.separation);
  } else {
    judge.check_points(patch.points(), contact.normal, {}, error);
    // A shape that has sunk in through the face leaves by the face.
    const bool sunk = contact.feature == TriangleFeature::kFace && contact.separation < 0;
    judge.check_contact(patch.points(), contact.normal,
                        1.3 * kSlop - (sunk ? contact.separation : 0));
    judge_feature(triangle, contact, judge);
  }
  triangle_patch(triangle, turned, triangle.normal, settings, patch);
  judge.check_points(patch.points(), triangle.normal, {}, error);
  if (judge.fault().empty()) return {};
  return "triangle and type " + std::to_string(static_cast<int>(data.type)) + ", " + judge.fault();
}

}  // namespace

std::string run_convex_case(std::span<const std::uint8_t> bytes) {
  ConvexCaseDecoder source(bytes);
  const CollideSettings settings{kContactMargin, kSlop};
  return source.byte() % 4 == 3 ? try_triangle(source, settings) : try_shapes(source, settings);
}

}  // namespace skerry::internal::inline test_support
