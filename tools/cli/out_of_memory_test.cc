#include <gmock/gmock.h>

#include <string>

#include "tools/cli/shell_fixture.h"

namespace skerry::cli {
namespace {

using OutOfMemory = ShellFixture;

// As the limit rises, memory runs out in reading, in starting threads, and then in their tasks.
TEST_F(OutOfMemory, WithThreadsExitsWithOneLineAndDoesNotAbort) {
  std::string scene = R"({"version": 1, "steps": 2,
    "shapes": {"cube": {"type": "box", "half_extents": [0.51, 0.51, 0.51]}}, "bodies": [)";
  for (int i = 0; i < 16 * 16 * 16; ++i) {
    scene += R"({"shape": "cube", "name": ")" + std::to_string(i) + R"(", "position": [)" +
             std::to_string(i % 16) + "," + std::to_string(i / 16 % 16) + "," +
             std::to_string(i / 256) + "]},";
  }
  scene.back() = ']';
  write("pile.json", scene + "}");

  int failures = 0;
  for (int megabytes = 16;; megabytes += 2) {
    ASSERT_LT(megabytes, 2000);
    const std::string limited =
        "ulimit -c 0; ulimit -v " + std::to_string(megabytes * 1024) + R"(; exec "$skerry" )";
    // With less, the system cannot load the program and its libraries.
    if (failures == 0 && shell(limited + "--version") != 0) continue;
    const int status = shell(limited + "run pile.json --threads 4");
    if (status == 0) break;
    ++failures;
    EXPECT_EQ(status, 2) << megabytes;
    EXPECT_THAT(read("err"),
                testing::MatchesRegex("skerry: (out of memory|--threads: cannot start[^\n]*)\n"));
  }
  EXPECT_GT(failures, 5);
}

}  // namespace
}  // namespace skerry::cli
