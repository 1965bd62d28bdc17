// Four lanes that every supported CPU has, for short loops inside scalar code (a tree node's
// children, a hull's vertices), where a dispatched call would cost more than wider lanes save.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

namespace skerry::internal::inline math {

// Arithmetic and comparisons work lane by lane, and `mask ? a : b` selects.
using Float4 = float __attribute__((vector_size(16)));
using Int4 = std::int32_t __attribute__((vector_size(16)));

inline Float4 splat4(float value) { return Float4{value, value, value, value}; }

inline Float4 load4(const float* from) {
  Float4 lanes;
  std::memcpy(&lanes, from, sizeof lanes);
  return lanes;
}

inline Float4 min(Float4 a, Float4 b) { return a < b ? a : b; }
inline Float4 max(Float4 a, Float4 b) { return a > b ? a : b; }
inline Float4 abs(Float4 a) { return max(a, -a); }

inline float least_lane(Float4 a) {
  const Float4 halves = min(a, Float4{a[2], a[3], a[0], a[1]});
  return halves[0] < halves[1] ? halves[0] : halves[1];
}
inline float greatest_lane(Float4 a) { return -least_lane(-a); }

inline Float4 sqrt(Float4 a) {
#if defined(__SSE2__) && !defined(__clang__)  // Clang makes one instruction of the other.
  return __builtin_ia32_sqrtps(a);
#else
  return Float4{std::sqrt(a[0]), std::sqrt(a[1]), std::sqrt(a[2]), std::sqrt(a[3])};
#endif
}

// Bit i is set where lane i of a comparison's result is true.
inline unsigned lane_bits(Int4 mask) {
#ifdef __SSE__
  return __builtin_ia32_movmskps(__builtin_bit_cast(Float4, mask));
#else
  const Int4 bits = mask & Int4{1, 2, 4, 8};
  return bits[0] | bits[1] | bits[2] | bits[3];
#endif
}

}  // namespace skerry::internal::inline math
