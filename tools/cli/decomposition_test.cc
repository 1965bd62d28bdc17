#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <string>

#include "tools/cli/shell_fixture.h"

namespace skerry::cli {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;

// A square cup, 2 m wide and 1 m high, whose walls and floor are 0.25 m thick.
constexpr const char* kCup =
    "v -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1\nv -1 1 -1\nv -1 1 1\nv 1 1 1\nv 1 1 -1\n"
    "v -.75 1 -.75\nv -.75 1 .75\nv .75 1 .75\nv .75 1 -.75\n"
    "v -.75 .25 -.75\nv -.75 .25 .75\nv .75 .25 .75\nv .75 .25 -.75\n"
    "f 4 3 2 1\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\nf 5 6 10 9\nf 6 7 11 10\n"
    "f 7 8 12 11\nf 8 5 9 12\nf 9 10 14 13\nf 10 11 15 14\nf 11 12 16 15\nf 12 9 13 16\n"
    "f 13 14 15 16\n";
constexpr double kCupVolume = 2 * 2 * 1 - 1.5 * 1.5 * 0.75;
constexpr const char* kTetrahedron =
    "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

class Decomposition : public ShellFixture {
 protected:
  // A ball falls onto the model. At the end, a copy of twice the size is struck, far away.
  void write_scene(const std::string& model) const {
    write("model.obj", model);
    write("scene.json", R"({"version": 1, "steps": 120, "bodies": [
      {"name": "floor", "type": "static", "position": [0, -1, 0],
       "shape": {"type": "box", "half_extents": [9, 1, 9]}},
      {"name": "model", "position": [0, 0.1, 0],
       "shape": {"type": "decomposition", "file": "model.obj"}},
      {"name": "ball", "shape": {"type": "sphere", "radius": 0.25}, "position": [0, 2, 0]}],
      "actions": [{"after": 119, "do": "add_body", "body": {"name": "copy", "position": [50, 0, 0],
        "shape": {"type": "decomposition", "file": "model.obj", "scale": [2, -2, 2]}}},
        {"after": 119, "do": "apply_impulse", "body": "copy", "impulse": [8000, 0, 0]}]})");
  }

  [[nodiscard]] Json hash_of(const std::string& command) const {
    EXPECT_EQ(shell(command + " --json"), 0);
    EXPECT_EQ(read("err"), "");
    return Json::parse(read("out"))["hash"];
  }
};

TEST_F(Decomposition, ADynamicCupHoldsABallAndGivesTheSameBitsAgainAndFromASave) {
  write_scene(kCup);
  const Json hash = hash_of(R"("$skerry" run scene.json --trace trace --every 120)");
  const std::string trace = read("trace");
  const Json bodies = Json::parse(trace.substr(trace.find('\n')))["bodies"];
  EXPECT_NEAR(bodies["model"]["p"][1].get<double>(), 0, 0.01);
  EXPECT_NEAR(bodies["ball"]["p"][1].get<double>(), 0.25 + 0.25, 0.01);
  // Its mass is 8,000 kg for each m³ of the cup.
  EXPECT_NEAR(1 / bodies["copy"]["v"][0].get<double>(), kCupVolume, 0.03 * kCupVolume);

  ASSERT_EQ(shell(R"("$skerry" run scene.json --steps 20 --save run && rm model.obj)"), 0);
  EXPECT_EQ(hash_of(R"(SKERRY_COACD=/none "$skerry" run run --threads 2)"), hash);
}

TEST_F(Decomposition, ShowsProgressOnATerminal) {
  write_scene(kTetrahedron);
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  ASSERT_TRUE(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
  ASSERT_EQ(shell(R"("$skerry" run scene.json 2>)" + std::string(ptsname(terminal))), 0);
  std::string screen;
  for (char c = 0; ::read(terminal, &c, 1) == 1;) screen += c;
  close(terminal);
  EXPECT_THAT(screen, HasSubstr(R"(Decomposing "model.obj": round 1, 1 part to try)"));
  EXPECT_THAT(screen, testing::EndsWith(" \r"));
}

TEST_F(Decomposition, SaysHowToGetCoacd) {
  write_scene(kCup);
  EXPECT_EQ(shell(R"(SKERRY_COACD=/none "$skerry" run scene.json)"), 2);
  EXPECT_THAT(read("err"), HasSubstr(R"(bodies[1].shape.file: "model.obj": needs CoACD: install)"));
}

TEST_F(Decomposition, RefusesACloudOfPointsAndAConcavityOutOfRange) {
  write_scene("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n");
  EXPECT_EQ(shell(R"("$skerry" run scene.json)"), 2);
  EXPECT_THAT(read("err"), HasSubstr("has no faces"));
  write("scene.json", R"({"version": 1, "steps": 0, "bodies": [],
    "shapes": {"cup": {"type": "decomposition", "file": "model.obj", "concavity": 0}}})");
  EXPECT_EQ(shell(R"("$skerry" run scene.json)"), 2);
  EXPECT_THAT(read("err"), HasSubstr("shapes.cup.concavity: must be from 0.01 to 1, not 0"));
}

}  // namespace
}  // namespace skerry::cli
