// Measures how near two points are in the tree's fixed subdivision of space.
//
// Space is halved along x, then z, then y, over and over, at multiples of powers of two. The
// *level* of two points is that of the largest cut which parts them: the exponent of the highest
// bit in which their coordinates differ, read from the floats themselves, so no scale or extent is
// assumed (Connor and Kumar, "Fast construction of k-nearest neighbor graphs", 2010).
#pragma once

#include <skerry/math.h>

#include <array>
#include <bit>

#include "core/base/platform.h"
#include "core/collision/broadphase/node.h"
#include "core/math/float4.h"

namespace skerry::internal::collision::broad {

// Which lanes are at some level from a point.
struct LevelSet {
  LaneSet lanes = 0;
  bool coincide = false;  // No cut parts them from the point.
};

// The levels between a point and the upper corners of a node's boxes. Unused lanes are the highest.
// `offset` is added to all of them first.
class Levels {
 public:
  Levels(const TreeNode& node, Vec3 point, Vec3 offset) {
    for (unsigned half = 0; half < 2; ++half) {
      const auto along = [&](int axis) {
        return level(load4(&node.high[axis][4 * half]) + component(offset, axis),
                     splat4(component(point + offset, axis)));
      };
      halves_[half] = max(max(along(0) + kX, along(1)), along(2) + kZ);
    }
  }

  void ignore(unsigned lane) { halves_[lane / 4][lane % 4] = kInfinity; }

  [[nodiscard]] LevelSet nearest() const {
    const Float4 m = min(halves_[0], halves_[1]);
    return at(min(min(m[0], m[1]), min(m[2], m[3])));
  }

  [[nodiscard]] LevelSet farthest() const {
    const Float4 m = max(halves_[0], halves_[1]);
    return at(max(max(m[0], m[1]), max(m[2], m[3])));
  }

 private:
  // Among cuts of one size, y comes last: most worlds are wider than they are tall.
  static constexpr float kX = 0.5f;
  static constexpr float kZ = 0.25f;

  static Float4 level(Float4 a, Float4 b) {
    constexpr int kExponent = 0x7f800000;
    constexpr int kMantissa = 0x007fffff;
    constexpr int kSignCut = 0x7f000000;  // Above every cut but that of an unused lane's infinity.
    const auto bits = [](Float4 x) { return std::bit_cast<Int4>(x); };
    const auto floats = [](Int4 x) { return std::bit_cast<Float4>(x); };
    const Int4 differ = bits(a) ^ bits(b);
    const Float4 power = max(floats(bits(a) & kExponent), floats(bits(b) & kExponent));
    // With equal exponents, the mantissas' difference is brought to scale by a subtraction.
    const Int4 alike = (differ & kExponent) == 0;
    const Float4 cut =
        floats((differ & kMantissa & alike) | bits(power)) - floats(bits(power) & alike);
    const Float4 sign_cut = floats((differ < 0) & kSignCut);
    return convert_lanes<Float4>(bits(max(cut, sign_cut)) >> 23);
  }

  [[nodiscard]] LevelSet at(float value) const {
    return {lane_bits(halves_[0] == value) | lane_bits(halves_[1] == value) << 4, value < 1};
  }

  std::array<Float4, 2> halves_{};
};

}  // namespace skerry::internal::collision::broad
