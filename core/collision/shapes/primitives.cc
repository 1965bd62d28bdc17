// Spheres, boxes, capsules and cylinders. Their masses and moments are the textbook integrals.
#include <skerry/shape.h>

#include <cmath>
#include <memory>
#include <numbers>
#include <utility>

#include "core/base/check.h"
#include "core/base/float_mode.h"
#include "core/collision/shapes/hull.h"
#include "core/collision/shapes/shape_data.h"
#include "core/math/vector.h"

namespace skerry {

using namespace internal;
using namespace internal::collision;

namespace {

MassProperties centered_mass(double mass, double moment_x, double moment_y, double moment_z) {
  return {.mass = static_cast<float>(mass),
          .moments = {static_cast<float>(moment_x), static_cast<float>(moment_y),
                      static_cast<float>(moment_z)}};
}

double ball_volume(double r) { return 4 * std::numbers::pi / 3 * r * r * r; }
double tube_volume(double r, double h) { return 2 * std::numbers::pi * r * r * h; }

MassProperties sphere_mass(double r) {
  const double moment = 0.4 * ball_volume(r) * r * r;
  return centered_mass(ball_volume(r), moment, moment, moment);
}

MassProperties box_mass(double x, double y, double z) {
  const double mass = 8 * x * y * z;
  return centered_mass(mass, mass * (y * y + z * z) / 3, mass * (x * x + z * z) / 3,
                       mass * (x * x + y * y) / 3);
}

MassProperties cylinder_mass(double r, double h) {
  const double mass = tube_volume(r, h);
  const double across = mass * (r * r / 4 + h * h / 3);
  return centered_mass(mass, across, mass * r * r / 2, across);
}

// Each cap's centre of mass is 3r/8 beyond the end of the straight part.
MassProperties capsule_mass(double r, double h) {
  const double tube = tube_volume(r, h);
  const double caps = ball_volume(r);
  const double across =
      tube * (r * r / 4 + h * h / 3) + caps * (0.4 * r * r + h * h + 0.75 * h * r);
  return centered_mass(tube + caps, across, (tube / 2 + 0.4 * caps) * r * r, across);
}

ShapeData centered(ShapeType type, Vec3 reach, const MassProperties& mass, float outer_radius) {
  ShapeData data;
  data.type = type;
  data.bounds = {-reach, reach};
  data.mass = mass;
  data.outer_radius = outer_radius;
  data.turning_radius = outer_radius;
  data.inner_radius = smallest(reach);
  return data;
}

}  // namespace

Result<Shape> Shape::sphere(float radius) {
  const FloatMode mode;
  SKERRY_TRY(check_size("radius", radius));
  ShapeData data = centered(ShapeType::kSphere, splat(radius), sphere_mass(radius), radius);
  data.radius = radius;
  data.turning_radius = 0;
  return ShapeAccess::wrap(std::move(data));
}

Result<Shape> Shape::box(Vec3 half_extents) {
  const FloatMode mode;
  const auto [x, y, z] = half_extents;
  for (const float half : {x, y, z}) SKERRY_TRY(check_size("half_extents", half));
  ShapeData data = centered(ShapeType::kBox, half_extents, box_mass(x, y, z), length(half_extents));
  data.half_extents = half_extents;
  data.hull = std::make_shared<const Hull>(box_hull(half_extents));
  return ShapeAccess::wrap(std::move(data));
}

Result<Shape> Shape::capsule(float radius, float half_height) {
  const FloatMode mode;
  SKERRY_TRY(check_size("radius", radius));
  SKERRY_TRY(check_size("half_height", half_height));
  ShapeData data = centered(ShapeType::kCapsule, {radius, half_height + radius, radius},
                            capsule_mass(radius, half_height), half_height + radius);
  data.radius = radius;
  data.half_height = half_height;
  data.turning_radius = half_height;  // The surface follows the segment inside it.
  return ShapeAccess::wrap(std::move(data));
}

Result<Shape> Shape::cylinder(float radius, float half_height) {
  const FloatMode mode;
  SKERRY_TRY(check_size("radius", radius));
  SKERRY_TRY(check_size("half_height", half_height));
  ShapeData data =
      centered(ShapeType::kCylinder, {radius, half_height, radius},
               cylinder_mass(radius, half_height), std::sqrt(square(radius) + square(half_height)));
  data.radius = radius;
  data.half_height = half_height;
  return ShapeAccess::wrap(std::move(data));
}

}  // namespace skerry
