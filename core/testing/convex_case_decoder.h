// Turns arbitrary bytes into shapes and poses, for convex_case.h. The corpus of `convex_fuzzer`
// depends on which byte makes which choice.
#pragma once

#include <skerry/math.h>
#include <skerry/shape.h>

#include "core/collision/distance/convex.h"
#include "core/testing/fuzz_input.h"

namespace skerry::internal::inline test_support {

class ConvexCaseDecoder : public FuzzInput {
 public:
  using FuzzInput::FuzzInput;

  Vec3 direction();
  Quat rotation();
  Shape shape();
  collision::TriangleCorners triangle();

 private:
  float size();
  Shape hull();
};

}  // namespace skerry::internal::inline test_support
