#include "examples/tbb/tbb_executor.h"

#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>
#include <skerry/skerry.h>

#include "tools/determinism/scenes.h"

namespace example {
namespace {

TEST(TbbExecutor, GivesTheBitsOfOneThread) {
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, 4);
  tbb::task_arena(4).execute([] {
    TbbExecutor executor;
    EXPECT_EQ(executor.concurrency(), 4);
    for (const auto& scene : skerry::determinism::world_scenes()) {
      skerry::World shared;
      skerry::World alone;
      EXPECT_EQ(scene.play(shared, &executor), scene.play(alone, nullptr)) << scene.name;
    }
  });
}

}  // namespace
}  // namespace example
