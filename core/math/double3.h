// Vectors in double precision, for building shapes and for searches that span very unequal sizes.
#pragma once

#include <skerry/math.h>

#include <cmath>

namespace skerry::internal::inline math {

struct Double3 {
  double x = 0;
  double y = 0;
  double z = 0;

  friend Double3 operator+(Double3 a, Double3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Double3 operator-(Double3 a, Double3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Double3 operator-(Double3 a) { return {-a.x, -a.y, -a.z}; }
  friend Double3 operator*(double s, Double3 a) { return {s * a.x, s * a.y, s * a.z}; }
  friend Double3& operator+=(Double3& a, Double3 b) { return a = a + b; }

  friend double dot(Double3 a, Double3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend Double3 cross(Double3 a, Double3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
  friend double length_squared(Double3 a) { return dot(a, a); }
  friend double length(Double3 a) { return std::sqrt(dot(a, a)); }
  friend Double3 normalized(Double3 a) {
    const double norm = length(a);
    return {a.x / norm, a.y / norm, a.z / norm};
  }
};

constexpr Double3 widen(Vec3 a) { return {a.x, a.y, a.z}; }
constexpr Vec3 narrow(Double3 a) {
  return {static_cast<float>(a.x), static_cast<float>(a.y), static_cast<float>(a.z)};
}

}  // namespace skerry::internal::inline math
