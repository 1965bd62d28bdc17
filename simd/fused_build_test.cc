// This program is linked with a probe that was compiled with -ffp-contract=fast.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <skerry/skerry.h>

#include "simd/kernels.h"

namespace skerry {
namespace {

TEST(FusedBuild, RefusesToStep) {
  if (internal::simd::highway_kernels()[0].name.starts_with("SSE"))
    GTEST_SKIP() << "this CPU cannot fuse";
  World world;
  Solver solver;
  for (const Error& error :
       {simd_target().error(), world.step(0.01f).error(), solver.step(0.01f).error()}) {
    EXPECT_EQ(error.code, ErrorCode::kUnsupported);
    EXPECT_THAT(error.message(), testing::HasSubstr("fuses multiply-adds"));
  }
}

}  // namespace
}  // namespace skerry
