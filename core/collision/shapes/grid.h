// Points on an integer grid, where the side of a plane that a point is on is decided exactly.
#pragma once

#include <cstdint>

#include "core/base/platform.h"
#include "core/math/double3.h"

namespace skerry::internal::collision {

// Coordinates differ by at most about 2^30, so a cross product fits 64 bits and a volume 128.
inline constexpr int kGridBits = 30;
using GridVolume = Int128;

struct GridPoint {
  std::int32_t x = 0;
  std::int32_t y = 0;
  std::int32_t z = 0;
  std::uint32_t source = 0;  // Its index in the cloud.

  [[nodiscard]] Double3 position() const { return {1.0 * x, 1.0 * y, 1.0 * z}; }
};

// The plane of a triangle. The normal's length is twice the area.
class GridPlane {
 public:
  GridPlane(const GridPoint& a, const GridPoint& b, const GridPoint& c) {
    const auto determinant = [](std::int64_t p, std::int64_t q, std::int64_t r, std::int64_t s) {
      return p * q - r * s;
    };
    x_ = determinant(b.y - a.y, c.z - a.z, b.z - a.z, c.y - a.y);
    y_ = determinant(b.z - a.z, c.x - a.x, b.x - a.x, c.z - a.z);
    z_ = determinant(b.x - a.x, c.y - a.y, b.y - a.y, c.x - a.x);
    offset_ = reach(a);
  }

  // Six times the volume between the triangle and the point. Positive in front.
  [[nodiscard]] GridVolume height(const GridPoint& point) const { return reach(point) - offset_; }

  [[nodiscard]] Double3 normal() const {
    return {static_cast<double>(x_), static_cast<double>(y_), static_cast<double>(z_)};
  }

 private:
  [[nodiscard]] GridVolume reach(const GridPoint& p) const {
    return GridVolume{x_} * p.x + GridVolume{y_} * p.y + GridVolume{z_} * p.z;
  }

  std::int64_t x_;
  std::int64_t y_;
  std::int64_t z_;
  GridVolume offset_;
};

}  // namespace skerry::internal::collision
