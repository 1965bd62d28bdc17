#include <array>
#include <cmath>
#include <utility>

#include "core/collision/cast/cast.h"
#include "core/collision/cast/clipped_ray.h"
#include "core/collision/cast/ray_convex.h"
#include "core/collision/shapes/compound.h"
#include "core/collision/shapes/mesh.h"
#include "core/collision/shapes/triangle_source.h"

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

void cast_at_surface(const Ray& ray, TriangleSource surface, HitCollector& hits) {
  if (ray.translation == Vec3{}) return;
  const ShearedRay sheared(ray);
  surface.visit_along(
      {ray.origin, ray.origin}, ray.translation, hits.limit(),
      [&](std::uint32_t index, const TriangleSource::Corners& corners) {
        const float fraction = sheared.crossing(corners).value_or(-1);
        if (fraction >= 0 && fraction <= hits.limit()) {
          // A long ray's rounding would leave the point off the plane.
          const Vec3 normal = surface.normal(index, corners);
          const Vec3 point = ray.origin + fraction * ray.translation;
          hits.offer({fraction, point - dot(normal, point - corners[0]) * normal, normal, index});
        }
        return hits.limit();
      });
}

void cast_at_compound(const Ray& ray, const ShapeData& shape, bool skips_initial_overlaps,
                      HitCollector& hits) {
  const Compound& compound = *shape.compound;
  const float limit = hits.limit();
  visit_along(compound.bvh, {ray.origin, ray.origin}, ray.translation, limit,
              [&](std::uint32_t index) {
                if (!is_shown(shape, index)) return hits.limit();
                if (auto hit = cast_ray(ray, place_child({}, compound.children[index]), limit,
                                        {skips_initial_overlaps})) {
                  hit->part = index;
                  hits.offer(*hit);
                }
                return hits.limit();
              });
}

}  // namespace

std::optional<ShapeHit> cast_ray(const Ray& ray, const PlacedShape& target, float limit,
                                 const CastOptions& options) {
  const std::optional<ClippedRay> clipped = clip_ray(ray, 0, target, limit);
  if (!clipped) return {};
  const ShapeData& shape = *target.shape;
  HitCollector hits(*clipped, target.pose, limit, options);
  if (is_surface(shape.type)) {
    cast_at_surface(clipped->local, TriangleSource(shape), hits);
  } else if (!is_convex(shape.type)) {
    cast_at_compound(clipped->local, shape, options.skips_initial_overlaps, hits);
  } else if (const auto hit = cast_ray_at_convex(clipped->local, shape);
             hit && (hit->fraction > 0 || !options.skips_initial_overlaps)) {
    hits.offer(*hit);
  }
  return hits.first();
}

}  // namespace skerry::internal::collision
