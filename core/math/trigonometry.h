// Sines and angles from arithmetic alone, since those of libm differ from one system to the next.
#pragma once

#include <skerry/math.h>

#include <cmath>

#include "core/math/rotation.h"

namespace skerry::internal::inline math {

struct SineAndCosine {
  float sine = 0;
  float cosine = 1;
};

// By Taylor's series in double precision. It is right to a float for an angle within ±2π.
constexpr SineAndCosine sine_and_cosine(float angle) {
  constexpr int kTerms = 14;
  const double squared = double{angle} * angle;
  double sine = 1;
  double cosine = 1;
  for (int k = kTerms; k > 0; --k) {
    sine = 1 - sine * squared / (2 * k * (2 * k + 1));
    cosine = 1 - cosine * squared / (2 * k * (2 * k - 1));
  }
  return {static_cast<float>(sine * angle), static_cast<float>(cosine)};
}

constexpr Quat rotation_about(Vec3 unit_axis, float angle) {
  const auto [sine, cosine] = sine_and_cosine(0.5f * angle);
  return {sine * unit_axis.x, sine * unit_axis.y, sine * unit_axis.z, cosine};
}

// The axis of a rotation times its angle, the short way round.
inline Vec3 rotation_vector(Quat rotation) {
  constexpr int kDegree = 17;
  // With t the tangent of an eighth of the angle, Gregory's series gives 8 (t - t³/3 + ...).
  const Vec3 part = rotation.w < 0 ? -vector_part(rotation) : vector_part(rotation);
  const float run = 1 + std::abs(rotation.w);
  const Vec3 tangent = part / (run + std::sqrt(square(run) + length_squared(part)));
  float series = 0;
  for (int power = kDegree; power > 0; power -= 2) {
    series = 1 / static_cast<float>(power) - length_squared(tangent) * series;
  }
  return (8 * series) * tangent;
}

// The least rotation that takes one unit vector to another.
inline Quat rotation_between(Vec3 from, Vec3 to) {
  constexpr float kLeastSumSquared = 1e-10f;  // Nearer to opposite, any half turn will do.
  const Vec3 sum = from + to;
  const Vec3 middle =
      length_squared(sum) > kLeastSumSquared ? normalized(sum) : perpendicular(from);
  const Vec3 axis = cross(from, middle);
  return normalized(Quat{axis.x, axis.y, axis.z, dot(from, middle)});
}

}  // namespace skerry::internal::inline math
