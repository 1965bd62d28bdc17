// Seeded random numbers for tests and benchmarks.
#pragma once

#include <skerry/math.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/math/rotation.h"

namespace skerry::internal::inline test_support {

// A linear congruential generator modulo 2⁶⁴. Its low bits have short periods, so only high ones
// are used. Unlike the standard distributions, it gives the same numbers with every library. The
// corpus of `hull_fuzzer` depends on those of the default seed.
//
// Draw in separate statements or inside braces, where the order of evaluation is fixed.
class RandomSource {
 public:
  explicit RandomSource(std::uint64_t seed = 1) : state_(seed) {}

  // From 0 to count - 1.
  int below(int count) { return static_cast<int>((next() >> 32) * count >> 32); }
  bool one_in(int count) { return below(count) == 0; }

  float between(float low, float high) {
    return low + (high - low) * static_cast<float>(next() >> 40) * 0x1p-24f;
  }
  float within(float size) { return between(-size, size); }

  Vec3 vector(float low, float high) {
    return {between(low, high), between(low, high), between(low, high)};
  }
  // In a cube about the origin.
  Vec3 vector(float half_size = 1) { return vector(-half_size, half_size); }
  Vec3 direction() {
    Vec3 point = vector();
    while (length_squared(point) > 1) point = vector();
    return normalized(point);
  }
  std::vector<Vec3> on_sphere(std::size_t count) {
    std::vector<Vec3> points(count);
    for (Vec3& point : points) point = direction();
    return points;
  }
  // Can be any rotation, though not all are equally likely.
  Quat rotation() { return normalized(Quat{within(1), within(1), within(1), within(1)}); }

 private:
  std::uint64_t next() { return state_ = state_ * 6364136223846793005 + 1442695040888963407; }

  std::uint64_t state_;
};

}  // namespace skerry::internal::inline test_support
