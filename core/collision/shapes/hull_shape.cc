#include "core/collision/shapes/hull_shape.h"

#include <algorithm>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "core/base/check.h"
#include "core/base/float_mode.h"
#include "core/collision/shapes/hull_faces.h"
#include "core/collision/shapes/hull_simplify.h"
#include "core/collision/shapes/input_limits.h"
#include "core/collision/shapes/mass.h"
#include "core/collision/shapes/quickhull.h"
#include "core/collision/shapes/shape_data.h"
#include "core/math/bounds.h"

namespace skerry::internal::collision {
namespace {

// How far rounding to floats can spread points that were coplanar, for each unit of their reach.
constexpr double kRounding = 3 * std::numeric_limits<float>::epsilon();
// A cloud thinner than this share of its diagonal is flat, to the precision of floats.
constexpr double kLeastThicknessOfSize = 1e-6;

// A triangulated hull that uses all of its vertices.
struct Shell {
  std::vector<Vec3> vertices;
  std::vector<HullTriangle> triangles;
  double tolerance = 0;
};

Error no_volume() {
  return invalid("points",
                 "have no volume: they lie in one plane, or too nearly so for their size and their "
                 "distance from the origin");
}

Bounds bounds_of(std::span<const Vec3> points) {
  Bounds bounds = kEmptyBounds;
  for (const Vec3 point : points) bounds = merge(bounds, point);
  return bounds;
}

double thickness_behind(const Shell& shell, const HullTriangle& triangle, Double3 normal) {
  const Double3 corner = widen(shell.vertices[triangle.corners[0]]);
  double thickness = 0;
  for (const Vec3 vertex : shell.vertices) {
    thickness = std::max(thickness, dot(normal, corner - widen(vertex)));
  }
  return thickness;
}

Result<double> tolerance_of(const Shell& shell) {
  const Bounds bounds = bounds_of(shell.vertices);
  const double size = length(widen(bounds.max) - widen(bounds.min));
  const Double3 reach = widen(max(abs(bounds.min), abs(bounds.max)));
  double tolerance = kHullToleranceOfSize * size + kRounding * length(reach);
  for (const HullTriangle& triangle : shell.triangles) {
    const Double3 normal = normalized(triangle.area);
    const double thickness = thickness_behind(shell, triangle, normal);
    const double blur = kRounding * dot(widen(abs(narrow(normal))), reach);
    if (thickness < std::max({blur, kLeastThicknessOfSize * size, double{kMinSize}})) {
      return no_volume();
    }
    tolerance = std::min(tolerance, kHullToleranceOfThickness * thickness);
  }
  return tolerance;
}

// Repeats until no point is left unused, so that the result depends on its own vertices alone.
Result<Shell> wrap_in_shell(std::span<const Vec3> points) {
  Shell shell{{points.begin(), points.end()}};
  for (std::size_t count = 0; count != shell.vertices.size();) {
    count = shell.vertices.size();
    shell.triangles = quickhull(shell.vertices, count);
    shell.vertices = used_points(shell.vertices, shell.triangles);
  }
  if (shell.triangles.empty()) return no_volume();
  const Result<double> tolerance = tolerance_of(shell);
  SKERRY_TRY(tolerance);
  shell.tolerance = tolerance.value();
  return shell;
}

// Every slab that holds the hull also holds this ball, so its radius is at most half the thickness.
float inscribed_radius(const Hull& hull, Vec3 center) {
  double radius = std::numeric_limits<double>::max();
  for (const HullPlane& plane : hull.planes) {
    double reach = 0;
    for (const Vec3 vertex : hull.vertices) {
      reach = std::max(reach, dot(widen(plane.normal), widen(vertex) - widen(center)));
    }
    radius = std::min(radius, reach);
  }
  return static_cast<float>(radius);
}

Shape to_shape(Hull hull) {
  ShapeData data;
  data.type = ShapeType::kHull;
  data.bounds = bounds_of(hull.vertices);
  data.mass = hull_mass(hull);
  for (const Vec3 vertex : hull.vertices) {
    data.outer_radius = max(data.outer_radius, length(vertex - data.mass.center));
  }
  data.turning_radius = data.outer_radius;
  data.inner_radius = inscribed_radius(hull, data.mass.center);
  data.hull = std::make_shared<const Hull>(std::move(hull));
  return ShapeAccess::wrap(std::move(data));
}

}  // namespace

Result<Shape> hull_from_vertices(std::span<const Vec3> vertices) {
  const FloatMode mode;
  SKERRY_TRY(check_points("points", vertices, kMaxHullVertices));
  const Result<Shell> wrapped = wrap_in_shell(vertices);
  SKERRY_TRY(wrapped);
  const Shell& shell = wrapped.value();
  return to_shape(merge_faces(shell.vertices, shell.triangles, shell.tolerance));
}

}  // namespace skerry::internal::collision

namespace skerry {

Result<Shape> Shape::hull(std::span<const Vec3> points) {
  using namespace internal;
  using namespace internal::collision;
  const FloatMode mode;
  SKERRY_TRY(check_points("points", points, kMaxHullPoints));
  if (points.size() < 4) {
    return invalid("points",
                   "have no volume: a hull needs at least 4, not " + std::to_string(points.size()));
  }
  const Result<Shell> wrapped =
      wrap_in_shell(used_points(points, quickhull(points, kHullCandidates)));
  SKERRY_TRY(wrapped);
  const Shell& shell = wrapped.value();
  return hull_from_vertices(simplify_hull(shell.vertices, shell.tolerance, kMaxHullVertices));
}

}  // namespace skerry
