// Arithmetic on vectors. Every operation rounds the same way on every CPU.
#pragma once

#include <skerry/math.h>

#include <cmath>

namespace skerry::internal::inline math {

inline constexpr float kPi = 3.14159265358979f;

// Unlike the native instructions, these agree between x86 and Arm on signed zeros and NaN.
constexpr float min(float a, float b) { return a < b ? a : b; }
constexpr float max(float a, float b) { return a > b ? a : b; }
constexpr float clamp(float x, float low, float high) { return min(max(x, low), high); }
constexpr float square(float x) { return x * x; }

constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
constexpr Vec3 operator*(float s, Vec3 a) { return {s * a.x, s * a.y, s * a.z}; }
constexpr Vec3 operator/(Vec3 a, float s) { return {a.x / s, a.y / s, a.z / s}; }
constexpr Vec3& operator+=(Vec3& a, Vec3 b) { return a = a + b; }
constexpr Vec3& operator-=(Vec3& a, Vec3 b) { return a = a - b; }

constexpr Vec3 splat(float s) { return {s, s, s}; }
constexpr Vec3 scale(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
constexpr Vec3 min(Vec3 a, Vec3 b) { return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)}; }
constexpr Vec3 max(Vec3 a, Vec3 b) { return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)}; }
inline Vec3 abs(Vec3 a) { return {std::abs(a.x), std::abs(a.y), std::abs(a.z)}; }
constexpr float smallest(Vec3 a) { return min(min(a.x, a.y), a.z); }
constexpr float largest(Vec3 a) { return max(max(a.x, a.y), a.z); }
constexpr float component(Vec3 a, int axis) {
  if (axis == 0) return a.x;
  return axis == 1 ? a.y : a.z;
}

constexpr float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
constexpr float length_squared(Vec3 a) { return dot(a, a); }
inline float length(Vec3 a) { return std::sqrt(dot(a, a)); }
inline Vec3 normalized(Vec3 a) { return (1 / length(a)) * a; }
constexpr Vec3 lerp(Vec3 a, Vec3 b, float t) { return a + t * (b - a); }

inline bool is_finite(Vec3 a) {
  return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z);
}

// A unit vector at right angles to a unit vector.
inline Vec3 perpendicular(Vec3 unit) {
  return normalized(std::abs(unit.x) > 0.5f ? Vec3{unit.y, -unit.x, 0} : Vec3{0, unit.z, -unit.y});
}

}  // namespace skerry::internal::inline math
