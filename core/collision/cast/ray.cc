#include <array>
#include <cmath>
#include <utility>

#include "core/collision/cast/cast.h"
#include "core/collision/cast/clipped_ray.h"
#include "core/collision/cast/ray_convex.h"
#include "core/collision/shapes/compound.h"
#include "core/collision/shapes/mesh.h"

namespace skerry::internal::collision {
namespace {

// Shears space so that the ray is an axis. A vertex then lands on the same point in all of its
// triangles and the sides of edges are found exactly, so no ray slips between two triangles (Woop,
// Benthin and Wald, "Watertight ray/triangle intersection", 2013).
class ShearedRay {
 public:
  explicit ShearedRay(const Ray& ray) : origin_(ray.origin) {
    const Vec3 size = abs(ray.translation);
    if (size.x < largest(size)) along_ = size.y < size.z ? 2 : 1;
    right_ = (along_ + 1) % 3;
    up_ = (along_ + 2) % 3;
    length_ = component(ray.translation, along_);
    if (length_ < 0) std::swap(right_, up_);
    shear_right_ = component(ray.translation, right_) / length_;
    shear_up_ = component(ray.translation, up_) / length_;
  }

  // The fraction at which the ray's line meets a triangle's front.
  [[nodiscard]] std::optional<float> crossing(const std::array<Vec3, 3>& corners) const {
    const Vec3 a = shear(corners[0]);
    const Vec3 b = shear(corners[1]);
    const Vec3 c = shear(corners[2]);
    const double u = side(b, c);
    const double v = side(c, a);
    const double w = side(a, b);
    const double sum = u + v + w;
    if (u < 0 || v < 0 || w < 0 || sum == 0) return {};
    return static_cast<float>((u * a.z + v * b.z + w * c.z) / (sum * length_));
  }

 private:
  // Products of floats are exact in a double.
  static double side(Vec3 p, Vec3 q) { return double{q.x} * p.y - double{q.y} * p.x; }

  [[nodiscard]] Vec3 shear(Vec3 point) const {
    const std::array<float, 3> p{point.x - origin_.x, point.y - origin_.y, point.z - origin_.z};
    return {p[right_] - shear_right_ * p[along_], p[up_] - shear_up_ * p[along_], p[along_]};
  }

  Vec3 origin_;
  int along_ = 0;
  int right_;
  int up_;
  float length_;
  float shear_right_;
  float shear_up_;
};

std::optional<ShapeHit> cast_at_mesh(const Ray& ray, const Mesh& mesh, float limit) {
  std::optional<ShapeHit> best;
  if (ray.translation == Vec3{}) return best;
  const ShearedRay sheared(ray);
  visit_along(mesh.bvh, {ray.origin, ray.origin}, ray.translation, limit, [&](std::uint32_t index) {
    const auto [a, b, c] = mesh.corners(index);
    const float fraction = sheared.crossing({a, b, c}).value_or(-1);
    if (fraction >= 0 && fraction <= limit) {
      // A long ray's rounding would leave the point off the plane.
      const Vec3 normal = mesh.triangles[index].normal;
      const Vec3 point = ray.origin + fraction * ray.translation;
      keep_first(best, {fraction, point - dot(normal, point - a) * normal, normal, index});
    }
    return best ? best->fraction : limit;
  });
  return best;
}

std::optional<ShapeHit> cast_at_compound(const Ray& ray, const Compound& compound, float limit) {
  std::optional<ShapeHit> best;
  visit_along(compound.bvh, {ray.origin, ray.origin}, ray.translation, limit,
              [&](std::uint32_t index) {
                if (auto hit = cast_ray(ray, place_child({}, compound.children[index]), limit)) {
                  hit->part = index;
                  keep_first(best, *hit);
                }
                return best ? best->fraction : limit;
              });
  return best;
}

std::optional<ShapeHit> cast_in_frame(const Ray& ray, const ShapeData& shape, float limit) {
  if (is_convex(shape.type)) return cast_ray_at_convex(ray, shape);
  if (is_surface(shape.type)) return cast_at_mesh(ray, *shape.mesh, limit);
  return cast_at_compound(ray, *shape.compound, limit);
}

}  // namespace

std::optional<ShapeHit> cast_ray(const Ray& ray, const PlacedShape& target, float limit) {
  const std::optional<ClippedRay> clipped = clip_ray(ray, 0, target, limit);
  if (!clipped) return {};
  return on_whole_path(cast_in_frame(clipped->local, *target.shape, clipped->limit), *clipped,
                       target.pose, limit);
}

}  // namespace skerry::internal::collision
