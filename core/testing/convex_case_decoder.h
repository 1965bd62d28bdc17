// Turns arbitrary bytes into shapes and poses, for convex_case.h. The corpus of `convex_fuzzer`
// depends on which byte makes which choice.
#pragma once

#include <skerry/math.h>
#include <skerry/shape.h>

#include <cstdint>
#include <span>

#include "core/collision/distance/convex.h"

namespace skerry::internal::inline test_support {

// Reads zeros once the bytes run out.
class ConvexCaseDecoder {
 public:
  explicit ConvexCaseDecoder(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

  std::uint8_t byte();
  float signed_unit();
  Vec3 vector();
  Vec3 direction();
  Quat rotation();
  Shape shape();
  collision::TriangleCorners triangle();

  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[byte() % choices.size()];
  }

 private:
  float size();
  Shape hull();

  std::span<const std::uint8_t> bytes_;
};

}  // namespace skerry::internal::inline test_support
