// Quaternions, rotation matrices and poses.
#pragma once

#include <skerry/math.h>

#include <cmath>

#include "core/math/vector.h"

namespace skerry::internal::inline math {

constexpr Vec3 vector_part(Quat q) { return {q.x, q.y, q.z}; }
constexpr Quat conjugate(Quat q) { return {-q.x, -q.y, -q.z, q.w}; }
constexpr float dot(Quat a, Quat b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

// The rotation b, then a.
constexpr Quat operator*(Quat a, Quat b) {
  const Vec3 u = vector_part(a);
  const Vec3 v = vector_part(b);
  const Vec3 product = a.w * v + b.w * u + cross(u, v);
  return {product.x, product.y, product.z, a.w * b.w - dot(u, v)};
}

inline Quat normalized(Quat q) {
  const float s = 1 / std::sqrt(dot(q, q));
  return {s * q.x, s * q.y, s * q.z, s * q.w};
}

// Blends along the shorter arc, at a pace that is only nearly even.
inline Quat blend(Quat a, Quat b, float t) {
  const float s = 1 - t;
  const float u = dot(a, b) < 0 ? -t : t;
  return normalized(
      Quat{s * a.x + u * b.x, s * a.y + u * b.y, s * a.z + u * b.z, s * a.w + u * b.w});
}

// How far the turn from a to b carries a point at unit distance from its axis.
inline float chord(Quat a, Quat b) { return 2 * length(vector_part(b * conjugate(a))); }

constexpr Vec3 rotate(Quat q, Vec3 v) {
  const Vec3 t = 2 * cross(vector_part(q), v);
  return v + q.w * t + cross(vector_part(q), t);
}
constexpr Vec3 unrotate(Quat q, Vec3 v) { return rotate(conjugate(q), v); }

// The columns are the images of the three axes.
struct Mat3 {
  Vec3 x{1, 0, 0};
  Vec3 y{0, 1, 0};
  Vec3 z{0, 0, 1};
};

constexpr Mat3 to_matrix(Quat q) {
  const Vec3 twice = 2 * vector_part(q);
  const Vec3 squares = scale(twice, vector_part(q));
  const Vec3 mixed{twice.y * q.z, twice.z * q.x, twice.x * q.y};
  const Vec3 turn = q.w * twice;
  return {{1 - squares.y - squares.z, mixed.z + turn.z, mixed.y - turn.y},
          {mixed.z - turn.z, 1 - squares.x - squares.z, mixed.x + turn.x},
          {mixed.y + turn.y, mixed.x - turn.x, 1 - squares.x - squares.y}};
}
constexpr Vec3 rotate(const Mat3& m, Vec3 v) { return v.x * m.x + v.y * m.y + v.z * m.z; }
constexpr Vec3 unrotate(const Mat3& m, Vec3 v) { return {dot(m.x, v), dot(m.y, v), dot(m.z, v)}; }

constexpr Vec3 to_world(const Pose& frame, Vec3 point) {
  return frame.position + rotate(frame.rotation, point);
}
constexpr Vec3 to_local(const Pose& frame, Vec3 point) {
  return unrotate(frame.rotation, point - frame.position);
}
constexpr Pose to_world(const Pose& frame, const Pose& pose) {
  return {to_world(frame, pose.position), frame.rotation * pose.rotation};
}
constexpr Pose to_local(const Pose& frame, const Pose& pose) {
  return {to_local(frame, pose.position), conjugate(frame.rotation) * pose.rotation};
}

inline bool is_same_pose(const Pose& a, const Pose& b) {
  const Quat opposite{-a.rotation.x, -a.rotation.y, -a.rotation.z, -a.rotation.w};
  return a.position == b.position && (a.rotation == b.rotation || opposite == b.rotation);
}

}  // namespace skerry::internal::inline math
