#include "core/testing/shape_validator.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "core/collision/shapes/compound.h"
#include "core/collision/shapes/hull_shape.h"
#include "core/collision/shapes/mesh.h"
#include "core/collision/shapes/shape_data.h"
#include "core/math/bounds.h"
#include "core/math/double3.h"

namespace skerry::internal::inline test_support {
namespace {

using namespace collision;

constexpr double kEpsilon = std::numeric_limits<float>::epsilon();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

double reach_of(const Hull& hull) {
  double reach = 0;
  for (const Vec3 vertex : hull.vertices) reach = std::max(reach, length(widen(vertex)));
  return reach;
}

double height_above(const HullPlane& plane, Vec3 point) {
  return dot(widen(plane.normal), widen(point)) - plane.offset;
}

std::string_view loop_fault(const Hull& hull, std::size_t face) {
  const auto loop = hull.face_vertices(face);
  if (loop.size() < 3) return "a face has under three vertices";
  for (std::size_t i = 0; i < loop.size(); ++i) {
    const std::uint8_t tail = loop[i];
    const std::uint8_t head = loop[(i + 1) % loop.size()];
    const HullEdge& edge = hull.edges[hull.face_edges(face)[i]];
    const bool is_left = edge.left_face == face && edge.tail == tail && edge.head == head;
    const bool is_right = edge.right_face == face && edge.tail == head && edge.head == tail;
    if (!is_left && !is_right) return "a face and its edge disagree";
    if (std::ranges::count(loop, tail) != 1) return "a face repeats a vertex";
    if (std::ranges::count(hull.vertex_faces(tail), face) != 1) return "a vertex lacks its face";
  }
  return {};
}

std::string_view topology_fault(const Hull& hull) {
  if (hull.vertices.size() > kMaxHullVertices) return "too many vertices";
  if (hull.vertices.size() + hull.planes.size() != hull.edges.size() + 2) return "not a sphere";
  if (hull.loop_vertices.size() != 2 * hull.edges.size()) return "not closed";
  for (std::size_t face = 0; face < hull.planes.size(); ++face) {
    if (const std::string_view fault = loop_fault(hull, face); !fault.empty()) return fault;
  }
  for (std::size_t vertex = 0; vertex < hull.vertices.size(); ++vertex) {
    if (hull.vertex_faces(vertex).size() < 3) return "a vertex has under three faces";
    for (const std::uint16_t index : hull.vertex_edges(vertex)) {
      const HullEdge& edge = hull.edges[index];
      if (edge.tail != vertex && edge.head != vertex) return "a vertex has another's edge";
    }
  }
  return {};
}

std::string_view face_fault(const Hull& hull, std::size_t face, double tolerance, double rounding) {
  const HullPlane& plane = hull.planes[face];
  if (!(std::abs(length(plane.normal) - 1) < 1e-6f)) return "a normal is not of unit length";
  for (const Vec3 vertex : hull.vertices) {
    if (height_above(plane, vertex) > rounding) return "not convex";
  }
  const auto loop = hull.face_vertices(face);
  for (std::size_t i = 0; i < loop.size(); ++i) {
    const Vec3 tail = hull.vertices[loop[i]];
    if (height_above(plane, tail) < -2 * tolerance - rounding) return "a face is not flat";
    const Double3 along = widen(hull.vertices[loop[(i + 1) % loop.size()]]) - widen(tail);
    const Double3 inward = normalized(cross(widen(plane.normal), along));
    for (const std::uint8_t other : loop) {
      const double inside = dot(inward, widen(hull.vertices[other]) - widen(tail));
      if (!(inside >= -0.1 * tolerance - rounding)) return "a face is not convex";
    }
  }
  return {};
}

std::string_view mass_fault(const ShapeData& data, double rounding) {
  const auto [x, y, z] = data.mass.moments;
  for (const float value : {data.mass.mass, x, y, z, data.inner_radius, data.outer_radius}) {
    if (!std::isnormal(value) || value < 0) return "a mass, moment or radius is out of range";
  }
  if (2 * largest(data.mass.moments) > 1.00001f * (x + y + z)) return "no solid has these moments";
  for (const HullPlane& plane : data.hull->planes) {
    if (height_above(plane, data.mass.center) > rounding - data.inner_radius) {
      return "the inner ball sticks out";
    }
  }
  return {};
}

double distance_to_segment(Double3 a, Double3 b) {
  return length(a + std::clamp(dot(a, a - b) / length_squared(b - a), 0.0, 1.0) * (b - a));
}

double distance_to_triangle(Double3 a, Double3 b, Double3 c) {
  const Double3 normal = cross(b - a, c - a);
  if (std::min({dot(normal, cross(a, b)), dot(normal, cross(b, c)), dot(normal, cross(c, a))}) >
      0) {
    return std::abs(dot(normalized(normal), a));
  }
  return std::min(
      {distance_to_segment(a, b), distance_to_segment(b, c), distance_to_segment(c, a)});
}

// Measures from the vertices, since far from the origin a plane's offset is coarsely rounded.
bool is_inside(const Hull& hull, Vec3 point) {
  for (std::size_t face = 0; face < hull.planes.size(); ++face) {
    const auto is_under = [&](std::uint8_t vertex) {
      return dot(widen(hull.planes[face].normal), widen(point) - widen(hull.vertices[vertex])) <= 0;
    };
    if (std::ranges::none_of(hull.face_vertices(face), is_under)) return false;
  }
  return true;
}

double escape(const Hull& hull, Vec3 point) {
  if (is_inside(hull, point)) return 0;
  double distance = kInfinity;
  for (std::size_t face = 0; face < hull.planes.size(); ++face) {
    const auto loop = hull.face_vertices(face);
    const auto corner = [&](std::size_t i) { return widen(hull.vertices[loop[i]]) - widen(point); };
    for (std::size_t i = 2; i < loop.size(); ++i) {
      distance = std::min(distance, distance_to_triangle(corner(0), corner(i - 1), corner(i)));
    }
  }
  return distance;
}

bool same_children(const Compound& a, const Compound& b) {
  const auto fields = [](const CompoundChild& c) { return std::tie(c.shape, c.pose, c.bounds); };
  return a.bvh == b.bvh && std::ranges::equal(a.children, b.children, {}, fields, fields);
}

}  // namespace

std::string_view hull_fault(const Shape& shape) {
  const ShapeData& data = ShapeAccess::data(shape);
  const Hull& hull = *data.hull;
  const double rounding = 2 * kEpsilon * reach_of(hull);
  const double tolerance = stated_tolerance(hull);
  std::string_view fault = topology_fault(hull);
  for (std::size_t face = 0; face < hull.planes.size() && fault.empty(); ++face) {
    fault = face_fault(hull, face, tolerance, rounding);
  }
  return fault.empty() ? mass_fault(data, rounding) : fault;
}

double stated_tolerance(const Hull& hull) {
  Bounds bounds = kEmptyBounds;
  for (const Vec3 vertex : hull.vertices) bounds = merge(bounds, vertex);
  const double size = length(widen(bounds.max) - widen(bounds.min));
  const double reach = length(widen(max(abs(bounds.min), abs(bounds.max))));
  double thickness = kInfinity;
  for (const HullPlane& plane : hull.planes) {
    double depth = 0;
    for (const Vec3 vertex : hull.vertices) depth = std::max(depth, -height_above(plane, vertex));
    thickness = std::min(thickness, depth + 2 * kEpsilon * reach);
  }
  // The cloud was a little larger than the hull that is left of it.
  return 1.02 * std::min(kHullToleranceOfSize * size + 3 * kEpsilon * reach,
                         kHullToleranceOfThickness * thickness);
}

double worst_escape(const Hull& hull, std::span<const Vec3> points) {
  double worst = 0;
  for (const Vec3 point : points) worst = std::max(worst, escape(hull, point));
  return worst;
}

bool same_data(const Shape& first, const Shape& second) {
  const ShapeData& a = ShapeAccess::data(first);
  const ShapeData& b = ShapeAccess::data(second);
  const auto fields = [](const ShapeData& data) {
    return std::tie(data.type, data.radius, data.half_height, data.half_extents, data.bounds,
                    data.mass, data.outer_radius, data.turning_radius, data.inner_radius);
  };
  return fields(a) == fields(b) && (!a.hull || *a.hull == *b.hull) &&
         (!a.mesh || *a.mesh == *b.mesh) &&
         (!a.height_field || (first.geometry().vertices == second.geometry().vertices &&
                              first.geometry().triangles == second.geometry().triangles)) &&
         (!a.compound || same_children(*a.compound, *b.compound));
}

}  // namespace skerry::internal::inline test_support
