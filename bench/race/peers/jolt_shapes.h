// Builds Jolt's shapes from a scene's.
// lint-needs: Jolt/Jolt.h
#pragma once

#include <Jolt/Jolt.h>
// Jolt.h has to come first.
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/OffsetCenterOfMassShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>

#include <algorithm>

#include "bench/race/peers/jolt_values.h"

namespace jolt_runner {

inline constexpr float kShapeDensity = 1000;  // Jolt's default, which all shapes keep.

inline float convex_radius(float half_width) {
  return std::min(cDefaultConvexRadius, half_width / 2);
}

inline ShapeRefC build(const ShapeSettings& settings) {
  const ShapeSettings::ShapeResult result = settings.Create();
  if (result.HasError()) throw std::runtime_error(result.GetError().c_str());
  return result.Get();
}

// Jolt leaves a mesh's mass to the user. Sums signed tetrahedra and moves the centre of mass.
inline MassProperties weigh_mesh(const Json& mesh, ShapeRefC& shape) {
  float volume = 0;
  Vec3 moment = Vec3::sZero();
  Mat44 spread = Mat44::sZero();
  for (const Json& triangle : mesh.at("triangles")) {
    const auto corner = [&](int i) {
      return to_vector(mesh["vertices"].at(triangle[i].get<int>()));
    };
    const Vec3 a = corner(0), b = corner(1), c = corner(2), sum = a + b + c;
    const float part = a.Dot(b.Cross(c)) / 6;
    volume += part;
    moment += sum * (part / 4);
    for (Vec3 v : {a, b, c, sum}) spread += Mat44::sOuterProduct(v, v) * (part / 20);
  }
  if (volume <= 0) throw std::runtime_error("a dynamic mesh must enclose a volume");
  const Vec3 centre = moment / volume;
  spread = spread - Mat44::sOuterProduct(centre, moment);
  shape = new OffsetCenterOfMassShape(shape, centre);
  MassProperties mass;
  mass.mMass = kShapeDensity * volume;
  mass.mInertia =
      (Mat44::sScale(spread(0, 0) + spread(1, 1) + spread(2, 2)) - spread) * kShapeDensity;
  mass.mInertia.SetColumn4(3, Vec4(0, 0, 0, 1));
  return mass;
}

inline ShapeRefC make_simple_shape(const Json& j) {
  const std::string type = j.at("type");
  if (type == "sphere") return build(SphereShapeSettings(j.at("radius").get<float>()));
  if (type == "box") {
    const Vec3 half = to_vector(j.at("half_extents"));
    return build(BoxShapeSettings(half, convex_radius(half.ReduceMin())));
  }
  if (type == "capsule" || type == "cylinder") {
    const float half = j.at("half_height"), radius = j.at("radius");
    if (type == "capsule") return build(CapsuleShapeSettings(half, radius));
    return build(CylinderShapeSettings(half, radius, convex_radius(std::min(half, radius))));
  }
  if (type == "hull") {
    Array<Vec3> points;
    for (const Json& point : j.at("points")) points.push_back(to_vector(point));
    return build(ConvexHullShapeSettings(points));  // Shrinks its own convex radius.
  }
  if (type == "mesh") {
    VertexList vertices;
    IndexedTriangleList triangles;
    for (const Json& v : j.at("vertices")) vertices.push_back(Float3(v.at(0), v.at(1), v.at(2)));
    for (const std::array<uint32, 3> t : j.at("triangles")) {
      if (std::ranges::max(t) >= vertices.size()) throw std::runtime_error("bad vertex index");
      triangles.push_back(IndexedTriangle(t[0], t[1], t[2], 0));
    }
    return build(MeshShapeSettings(std::move(vertices), std::move(triangles)));
  }
  throw std::runtime_error("unknown shape type: " + type);
}

}  // namespace jolt_runner
