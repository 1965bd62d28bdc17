// Four lanes that every supported CPU has, for short loops inside scalar code (a tree node's
// children, a hull's vertices), where a dispatched call would cost more than wider lanes save.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "core/base/platform.h"

namespace skerry::internal::inline math {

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

inline Float4 sqrt(Float4 a) { return sqrt_lanes(a); }

}  // namespace skerry::internal::inline math
