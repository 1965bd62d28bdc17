// Four vectors, one in each lane.
#pragma once

#include <skerry/math.h>

#include "core/math/float4.h"
#include "core/math/rotation.h"

namespace skerry::internal::inline math {

struct Vec3x4 {
  Float4 x;
  Float4 y;
  Float4 z;

  static Vec3x4 of(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    return {Float4{a.x, b.x, c.x, d.x}, Float4{a.y, b.y, c.y, d.y}, Float4{a.z, b.z, c.z, d.z}};
  }
  static Vec3x4 all(Vec3 v) { return {splat4(v.x), splat4(v.y), splat4(v.z)}; }

  [[nodiscard]] Vec3 lane(int i) const { return {x[i], y[i], z[i]}; }

  friend Vec3x4 operator+(const Vec3x4& a, const Vec3x4& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  friend Vec3x4 operator-(const Vec3x4& a, const Vec3x4& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
  friend Vec3x4 operator*(Float4 s, const Vec3x4& a) { return {s * a.x, s * a.y, s * a.z}; }
  friend Float4 dot(const Vec3x4& a, const Vec3x4& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend Vec3x4 cross(const Vec3x4& a, const Vec3x4& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
  friend Vec3x4 lerp(const Vec3x4& a, const Vec3x4& b, Float4 t) { return a + t * (b - a); }
  friend Vec3x4 rotate(const Mat3& m, const Vec3x4& v) {
    return {v.x * m.x.x + v.y * m.y.x + v.z * m.z.x, v.x * m.x.y + v.y * m.y.y + v.z * m.z.y,
            v.x * m.x.z + v.y * m.y.z + v.z * m.z.z};
  }
};

}  // namespace skerry::internal::inline math
