// Vectors in double precision. A simplex may span a floor of 100 km and still has to resolve a
// fraction of a millimetre, and scalar doubles cost no more than floats.
#pragma once

#include <skerry/math.h>

#include <cmath>
#include <concepts>

namespace skerry::internal {

// Uninitialised by default, so that scratch arrays cost nothing.
struct Double3 {
  double x;
  double y;
  double z;
};

constexpr Double3 widen(Vec3 a) { return {a.x, a.y, a.z}; }
constexpr Vec3 narrow(const Double3& a) {
  return {static_cast<float>(a.x), static_cast<float>(a.y), static_cast<float>(a.z)};
}

constexpr Double3 operator+(const Double3& a, const Double3& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
constexpr Double3 operator-(const Double3& a, const Double3& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
constexpr Double3 operator-(const Double3& a) { return {-a.x, -a.y, -a.z}; }
constexpr Double3 operator*(double s, const Double3& a) { return {s * a.x, s * a.y, s * a.z}; }

// Templates, so that a braced list of three numbers still means a Vec3.
template <std::same_as<Double3> V>
constexpr double dot(const V& a, const V& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
template <std::same_as<Double3> V>
constexpr V cross(const V& a, const V& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
template <std::same_as<Double3> V>
constexpr double length_squared(const V& a) {
  return dot(a, a);
}
template <std::same_as<Double3> V>
V normalized(const V& a) {
  return (1 / std::sqrt(dot(a, a))) * a;
}
inline double taxicab_length(const Double3& a) {
  return std::abs(a.x) + std::abs(a.y) + std::abs(a.z);
}

}  // namespace skerry::internal
