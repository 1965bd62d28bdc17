// Runs the program as a user would.

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <vector>

namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr const char* kDrop = R"({"version": 1, "steps": 100, "bodies": [
  {"name": "floor", "type": "static", "shape": {"type": "box", "half_extents": [9, 1, 9]},
   "position": [0, -1, 0]},
  {"name": "</script>\"é\n", "shape": {"type": "sphere", "radius": 0.5}, "position": [0.1, 1, 0]}],
  "actions": [{"after": 90, "do": "remove_body", "body": "floor"}]})";
constexpr const char* kBall = "</script>\"é\n";

struct Outcome {
  int status = 0;
  std::string out{};
  std::string err{};
};

class Cli : public testing::Test {
 protected:
  Cli() {
    fs::create_directories(folder_);
    write("drop.json", kDrop);
  }

  [[nodiscard]] fs::path path(const std::string& name) const { return folder_ / name; }

  void write(const std::string& name, const std::string& text) const {
    fs::create_directories(path(name).parent_path());
    std::ofstream(path(name), std::ios::binary) << text;
  }

  [[nodiscard]] std::string read(const std::string& name) const {
    std::ostringstream text;
    text << std::ifstream(path(name), std::ios::binary).rdbuf();
    return text.str();
  }

  // From another directory, as `bazel run` does.
  [[nodiscard]] Outcome skerry(const std::string& arguments, const std::string& before = "") const {
    const std::string command = "export BUILD_WORKING_DIRECTORY=\"$TEST_TMPDIR\"/" + name_ + "; " +
                                before + R"( tools/cli/skerry >"$BUILD_WORKING_DIRECTORY/out" )" +
                                R"(2>"$BUILD_WORKING_DIRECTORY/err" )" + arguments;
    // NOLINTNEXTLINE(bugprone-command-processor): the tests need a shell's redirection and limits.
    const int status = std::system(command.c_str());
    return {WEXITSTATUS(status), read("out"), read("err")};
  }

  [[nodiscard]] Json summary(const std::string& arguments) const {
    const Outcome outcome = skerry("run --json " + arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return Json::parse(outcome.out);
  }

  [[nodiscard]] std::vector<Json> trace(const std::string& arguments) const {
    EXPECT_TRUE(summary("--trace trace.jsonl " + arguments).is_object());
    std::vector<Json> lines;
    std::istringstream text(read("trace.jsonl"));
    for (std::string line; std::getline(text, line);) lines.push_back(Json::parse(line));
    return lines;
  }

  void expect_refusal(const std::string& arguments, const std::string& words,
                      const std::string& before = "") const {
    const Outcome outcome = skerry(arguments, before);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_EQ(outcome.out, "") << arguments;
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
    EXPECT_NE(outcome.err.find(words), std::string::npos) << outcome.err;
  }

  // Where a ball dropped onto the model's origin comes to rest, less its radius.
  [[nodiscard]] double height_of(const std::string& shape_fields) const {
    write("models/scene.json", R"({"version": 1, "steps": 90, "bodies": [
        {"name": "ball", "shape": {"type": "sphere", "radius": 0.25}, "position": [0.1, 4, 0.2]},
        {"name": "model", "type": "static", "shape": {)" +
                                   shape_fields + "}}]}");
    return trace("models/scene.json --every 90").back()["bodies"]["ball"]["p"][1].get<double>() -
           0.25;
  }

 private:
  std::string name_ = testing::UnitTest::GetInstance()->current_test_info()->name();
  fs::path folder_ = fs::path(testing::TempDir()) / name_;
};

TEST_F(Cli, PlaysARobotAndGoesOnFromASaveWithoutItsFiles) {
  write("parts/wedge.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 2 4\n");
  write("parts/urdf/lift.urdf", R"(<robot name="lift"><link name="world"/>
    <link name="car"><collision><geometry><mesh filename="package://parts/wedge.obj"/></geometry>
      </collision><inertial><mass value="2"/>
      <inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial></link>
    <joint name="shaft" type="prismatic"><parent link="world"/><child link="car"/>
      <axis xyz="0 0 1"/><limit lower="0" upper="9" effort="500" velocity="0"/></joint></robot>)");
  write("lift.json", R"({"version": 1, "steps": 200, "bodies": [],
    "robots": [{"name": "a", "file": "parts/urdf/lift.urdf", "position": [0, 1, 0],
                "stiffness": 1000, "damping": 100, "joint_positions": {"shaft": 0.5}}],
    "actions": [{"after": 100, "do": "set_target", "joint": "a/shaft", "target": 2}]})");
  const std::vector<Json> lines = trace("lift.json --every 100");
  const double sag = 2 * 9.81 / 1000;
  EXPECT_NEAR(lines[lines.size() - 2]["bodies"]["a/car"]["p"][1].get<double>(), 1.5 - sag, 2e-3);
  EXPECT_NEAR(lines.back()["bodies"]["a/car"]["p"][1].get<double>(), 3 - sag, 2e-3);
  const Outcome half = skerry("run lift.json --steps 50 --save half.run");
  EXPECT_NE(half.err.find(R"(robot "a", "car": its mesh collides as its convex hull)"),
            std::string::npos);
  const Json whole = summary("lift.json");
  fs::remove_all(path("parts"));
  EXPECT_EQ(summary("half.run")["hash"], whole["hash"]);
  expect_refusal("run lift.json", "robots[0].file");
}

TEST_F(Cli, SumsUpForPeopleAndForPrograms) {
  const Json json = summary("drop.json");
  EXPECT_EQ(json["engine"].get<std::string>() + "\n", skerry("--version").out);
  EXPECT_EQ(json["step_ms"].size(), 100u);
  EXPECT_EQ(summary("drop.json --threads 3")["hash"], json["hash"]);
  const Outcome readable = skerry("run drop.json");
  EXPECT_EQ(readable.err, "");
  for (const std::string words : {json["hash"], json["simd"], Json("contacts"), Json("solver")}) {
    EXPECT_NE(readable.out.find(words), std::string::npos) << words;
  }
  EXPECT_NE(skerry("run --help").out.find("--trace"), std::string::npos);
}

TEST_F(Cli, TracesChosenStepsWithTheEventsBetween) {
  std::vector<Json> lines = trace("drop.json --every 45");
  std::string steps_and_events;
  for (const Json& line : lines) {
    steps_and_events += " " + line["step"].dump();
    for (const Json& event : line["events"])
      steps_and_events += " " + event["type"].get<std::string>();
  }
  EXPECT_EQ(steps_and_events, " 0 45 contact_begin contact_hit 90 slept 100 contact_end woke");
  EXPECT_EQ(lines[0]["bodies"].size(), 1u);
  EXPECT_EQ(lines[0]["bodies"][kBall]["p"][0], 0.100000001);
  EXPECT_EQ(lines[2]["bodies"][kBall]["asleep"], true);
  EXPECT_EQ(lines[2]["events"][0]["body"], kBall);
  Json& end = lines[3]["events"][0];
  EXPECT_EQ(std::minmax(end["a"], end["b"]).second, "floor");
}

TEST_F(Cli, ReportsLostBodiesAndBrokenJoints) {
  write("wild.json", R"({"version": 1, "steps": 20, "settings": {"time_step": 0.25},
    "shapes": {"s": {"type": "sphere", "radius": 1}}, "bodies": [{"name": "load", "shape": "s"},
    {"name": "comet", "shape": "s", "position": [999999000, 0, 0], "linear_velocity": [1e6, 0, 0]}],
    "joints": [{"name": "thread", "type": "ball", "a": null, "b": "load", "anchor": [0, 1, 0],
                "break_force": 1}]})");
  const std::string events = trace("wild.json --every 20").back()["events"].dump();
  EXPECT_NE(events.find(R"({"body":"comet","type":"lost"})"), std::string::npos) << events;
  EXPECT_NE(events.find(R"({"joint":"thread","type":"joint_broken"})"), std::string::npos);
  EXPECT_NE(read("err").find(R"(lost "comet")"), std::string::npos);
}

TEST_F(Cli, SaysWhenActionsWereNotReached) {
  EXPECT_EQ(summary("drop.json --steps 5")["step_ms"].size(), 5u);
  EXPECT_NE(read("err").find("1 action still to come"), std::string::npos);
}

TEST_F(Cli, RefusesABadSceneBeforeWritingAnything) {
  write("bad.json", R"({"version": 1, "steps": 9, "bodies": [], "actions": [{"after": 8,
    "do": "add_body", "body": {"name": "a", "mass": -1, "shape": {"type": "sphere", "radius": 1}}}]})");
  expect_refusal("run bad.json --trace t --save s", "skerry: bad.json: actions[0].body.mass: ");
  EXPECT_FALSE(fs::exists(path("t")) || fs::exists(path("s")));
  expect_refusal("run 'no\nsuch.json'", R"(no\nsuch.json: cannot be read: No such file)");
  expect_refusal("run .", "Is a directory");
  fs::resize_file(path("bad.json"), std::uintmax_t{3} << 30);
  expect_refusal("run bad.json", "larger than the limit");
  fs::remove(path("bad.json"));
}

TEST_F(Cli, RefusesBadFlags) {
  expect_refusal("", "needs a command");
  expect_refusal("rnu drop.json", R"(did you mean "run"?)");
  expect_refusal("run", "scene is required");
  expect_refusal("run drop.json --thread 2", R"(did you mean "--threads"?)");
  expect_refusal("run drop.json drop.json", "unexpected argument");
  expect_refusal("run drop.json --threads 0", "--threads: must be a whole number from 1 to 256");
  expect_refusal("run drop.json --steps=-1", "--steps: must be a whole number");
  expect_refusal("run drop.json --every 2", "--every requires --trace");
  expect_refusal("run drop.json --trace --json", "--trace");
  expect_refusal("run drop.json", "SKERRY_SIMD", "SKERRY_SIMD=abacus");
}

TEST_F(Cli, RefusesOutputsThatCannotBeWrittenOrWouldDestroyAnInput) {
  fs::create_symlink("drop.json", path("link"));
  for (const std::string flag :
       {"run drop.json --trace ", "run drop.json --save ", "view drop.json -o "}) {
    expect_refusal(flag + "link", "would overwrite the input drop.json");
    expect_refusal(flag + "nowhere/file", "nowhere/file: cannot be written: No such file");
    expect_refusal(flag + ".", "Is a directory");
  }
  expect_refusal("run drop.json --trace x --save ./x", "the same file");
  expect_refusal("run drop.json --trace t", "t: cannot be written: File too large", "ulimit -f 1;");
  EXPECT_EQ(read("drop.json"), kDrop);
}

TEST_F(Cli, ContinuesASavedRunBitForBit) {
  const std::vector<Json> whole = trace("drop.json");
  const Json hash = summary("drop.json")["hash"];
  EXPECT_EQ(summary("drop.json --steps 15 --save run")["step"], 15);
  fs::remove(path("drop.json"));
  EXPECT_EQ(summary("run --steps 10 --save run")["step"], 25);
  const std::vector<Json> rest = trace("run --save run");
  ASSERT_EQ(rest.size(), 76u);
  EXPECT_TRUE(std::equal(rest.begin() + 1, rest.end(), whole.begin() + 26));
  EXPECT_EQ(summary("run --steps 0")["hash"], hash);
  EXPECT_EQ(summary("run")["step"], 200);
}

// Each fixture is kDrop after 30 steps. Every release must open them: never remake one.
TEST_F(Cli, ContinuesARunSavedInEachFormat) {
  for (const std::string name : {"drop_1.run", "drop_2.run"}) {
    SCOPED_TRACE(name);
    fs::copy_file("tools/cli/fixtures/" + name, path(name));
    std::vector<Json> lines = trace(name + " --every 100");
    ASSERT_EQ(lines.size(), 2u);
    EXPECT_EQ(lines[0]["step"], 30);
    EXPECT_NEAR(lines[0]["bodies"][kBall]["p"][1].get<double>(), 0.5, 0.01);
    EXPECT_NEAR(lines[1]["bodies"][kBall]["v"][1].get<double>(), -9.81 * 10 / 60, 0.01);
  }
}

TEST_F(Cli, SavesARunOfTheFirstFormatAgainInThePresentOne) {
  fs::copy_file("tools/cli/fixtures/drop_1.run", path("old"));
  const Json hash = summary("old")["hash"];
  EXPECT_EQ(summary("old --steps 5 --save new")["step"], 35);
  EXPECT_TRUE(read("new").starts_with("\x89SKERRY\n"));
  EXPECT_EQ(summary("new")["hash"], hash);
}

TEST_F(Cli, RefusesADamagedRunOfTheFirstFormat) {
  fs::copy_file("tools/cli/fixtures/drop_1.run", path("old"));
  std::string bytes = read("old");
  write("cut", bytes.substr(0, bytes.size() - 1));
  expect_refusal("run cut", "it is cut short");
  bytes[bytes.size() / 2] ^= 1;
  write("changed", bytes);
  expect_refusal("run changed", "checksum");
}

TEST_F(Cli, AFailedSaveLeavesTheOldFileAndNoOther) {
  EXPECT_EQ(summary("drop.json --steps 1 --save run")["step"], 1);
  const std::string old = read("run");
  expect_refusal("run run --save run", "File too large", "ulimit -f 1;");
  EXPECT_EQ(read("run"), old);
  EXPECT_EQ(std::distance(fs::directory_iterator(path("")), {}), 4);  // With out and err.
}

TEST_F(Cli, RefusesDamagedSavedRuns) {
  EXPECT_EQ(summary("drop.json --save run")["step"], 100);
  std::string bytes = read("run");
  for (const std::size_t size : {std::size_t{3}, bytes.size() - 1}) {
    write("cut", bytes.substr(0, size));
    expect_refusal("run cut", "cut: the saved run is damaged: it is cut short");
  }
  bytes[bytes.size() / 2] ^= 1;
  write("run", bytes);
  expect_refusal("run run", "checksum");
}

TEST_F(Cli, ReadsModelsBesideTheScene) {
  // With a byte-order mark, and without a last line break, which Assimp alone would misread.
  write("models/slab.OBJ",
        "\ufeffv -1 1 -1\nv -1 1 1\nv 1 1 1\nv 1 1 -1\nv 0 0 0\nf 1 2 3 4\nl 1 5\n");
  write("models/slab.stl",
        "solid s\nfacet normal 0 1 0\nouter loop\nvertex -2 1 -2\nvertex 0 1 4\nvertex 2 1 -2\n"
        "endloop\nendfacet\nendsolid s\n");
  write("models/cloud.ply",
        "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\n"
        "property float z\nend_header\n0 0 0\n-2 1 -2\n2 1 -2\n0 1 4");
  // The same triangle, mirrored by its node and lifted by that node's parent.
  write("models/nodes.gltf",
        R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
    "nodes": [{"translation": [0, 1, 0], "children": [1]}, {"scale": [-1, 2, 1], "mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36, "uri":
    "data:application/octet-stream;base64,AAAAwAAAgD8AAADAAAAAAAAAgD8AAIBAAAAAQAAAgD8AAADA"}]})");
  EXPECT_NEAR(height_of(R"("type": "hull", "file": "slab.OBJ", "scale": [1, 3, 1])"), 3, 0.01);
  EXPECT_NEAR(height_of(R"("type": "mesh", "file": "slab.stl")"), 1, 0.01);
  EXPECT_NEAR(height_of(R"("type": "hull", "file": "cloud.ply")"), 1, 0.01);
  EXPECT_NEAR(height_of(R"("type": "mesh", "file": "nodes.gltf")"), 3, 0.01);
  EXPECT_NEAR(height_of(R"("type": "mesh", "file": "slab.OBJ", "scale": 2)"), 2, 0.01);
  expect_refusal("run models/scene.json --trace models/slab.OBJ", "would overwrite the input");

  const Json hash = summary("models/scene.json --steps 90")["hash"];
  EXPECT_EQ(summary("models/scene.json --steps 9 --save run")["step"], 9);
  write("models/slab.OBJ", "This is not a model at all.\n");
  EXPECT_EQ(summary("run")["hash"], hash);
  expect_refusal("run models/scene.json", R"(bodies[1].shape.file: "slab.OBJ": )");
  fs::remove(path("models/slab.OBJ"));
  expect_refusal("run models/scene.json", "No such file");
}

TEST_F(Cli, RefusesModelsThatAreCutShort) {
  const std::string header =
      " 1.0\nelement vertex 9\nproperty float x\nproperty float y\nproperty float z\nend_header\n";
  write("binary.ply", "ply\nformat binary_little_endian" + header + std::string(9 * 12 - 1, '\0'));
  write("text.ply", "ply\nformat ascii" + header + "0 0 0\n1 0 0\n0 1 0\n0 0 1\n");
  write("text.stl", "solid s\nfacet normal 0 1 0\nouter loop\nvertex 0 0 0\n");
  for (const std::string file : {"binary.ply", "text.ply", "text.stl"}) {
    write("scene.json", R"({"version": 1, "steps": 0, "bodies": [],
        "shapes": {"rock": {"type": "hull", "file": ")" +
                            file + R"("}}})");
    expect_refusal("run scene.json", "shapes.rock.file: \"" + file + "\": is cut short");
  }
}

Json header_of(const std::string& page) {
  const std::size_t start = page.find(R"({"title":)");
  return Json::parse(page.substr(start, page.find("</script>", start) - start));
}

TEST_F(Cli, ViewKeepsNamesAsText) {
  EXPECT_EQ(skerry("view drop.json").status, 0);
  EXPECT_NE(read("drop.html").find(R"("\u003c/script>\"é\n")"), std::string::npos);
}

TEST_F(Cli, ViewHasGeneralJointsAndCouplings) {
  write("gears.json",
        R"({"version": 1, "steps": 2, "shapes": {"s": {"type": "sphere", "radius": 1}},
    "bodies": [{"name": "a", "shape": "s"}, {"name": "b", "shape": "s", "position": [3, 0, 0]}],
    "joints": [
      {"name": "p", "type": "hinge", "a": null, "b": "a", "anchor": [0, 0, 0], "axis": [0, 0, 1]},
      {"name": "q", "type": "hinge", "a": null, "b": "b", "anchor": [3, 0, 0], "axis": [0, 0, 1]},
      {"name": "teeth", "type": "coupling", "joint_a": "p", "joint_b": "q"},
      {"name": "r", "type": "general", "a": "a", "b": "b", "anchor": [1, 0, 0], "rz": {}}]})");
  EXPECT_EQ(skerry("view gears.json -o page").status, 0);
  const Json joints = header_of(read("page"))["jointKinds"];
  ASSERT_EQ(joints.size(), 4u);
  EXPECT_EQ(joints[2], Json::parse(R"({"type": "coupling", "coupled": [0, 1], "ratio": 1})"));
  EXPECT_EQ(joints[3]["ends"][1],
            Json::parse(R"({"body": 1, "anchor": [-2, 0, 0], "rotation": [0, 0, 0, 1]})"));
}

TEST_F(Cli, ARunThatStopsOnAnErrorStillWritesItsGoodSteps) {
  write("snap.json", R"({"version": 1, "steps": 50,
    "bodies": [{"name": "a", "shape": {"type": "sphere", "radius": 1}}],
    "joints": [{"name": "pin", "type": "ball", "a": null, "b": "a", "anchor": [0, 0, 0],
                "break_force": 1}],
    "actions": [{"after": 20, "do": "remove_joint", "joint": "pin"}]})");
  expect_refusal("view snap.json", "Wrote the good steps to snap.html (20 steps");
  const Json header = header_of(read("snap.html"));
  EXPECT_EQ(header["frames"].size(), 21u);
  EXPECT_NE(header["notice"].get<std::string>().find("actions[0]"), std::string::npos);
}

TEST_F(Cli, ViewOpensARecordingWholeCutShortOrDamaged) {
  fs::copy_file("formats/replay/fixtures/recording_1.skr", path("whole.skr"));
  std::string bytes = read("whole.skr");
  EXPECT_EQ(skerry("view whole.skr").status, 0);
  EXPECT_EQ(header_of(read("whole.html"))["frames"].size(), 61u);
  EXPECT_EQ(header_of(read("whole.html"))["jointNames"], Json::array({"hook"}));
  expect_refusal("run whole.skr", "is a recording");
  expect_refusal("view whole.skr -o whole.skr", "would overwrite the input");

  write("cut.skr", bytes.substr(0, bytes.size() - 3));
  const Outcome cut = skerry("view cut.skr");
  EXPECT_EQ(cut.status, 0);
  EXPECT_NE(cut.err.find("cut short after 59 steps"), std::string::npos) << cut.err;
  EXPECT_EQ(header_of(read("cut.html"))["frames"].size(), 60u);

  bytes.back() = 1;
  write("damaged.skr", bytes);
  expect_refusal("view damaged.skr", "frame 60 is damaged");
  EXPECT_EQ(header_of(read("damaged.html"))["frames"].size(), 60u);
  bytes[8] = 2;
  write("later.skr", bytes);
  expect_refusal("view later.skr", "is a recording of version 2");
}

TEST_F(Cli, SkipAndStepsChooseAPartOfAReplay) {
  fs::copy_file("formats/replay/fixtures/recording_1.skr", path("run.skr"));
  for (const std::string input : {"run.skr", "drop.json"}) {
    EXPECT_EQ(skerry("view -o page --skip 30 --steps 40 " + input).status, 0);
    const Json frames = header_of(read("page"))["frames"];
    ASSERT_EQ(frames.size(), 11u);
    EXPECT_EQ(frames[0][0], 30);
    EXPECT_NEAR(frames[0][1].get<double>(), 0.5, 1e-6);
    expect_refusal("view --skip 41 --steps 40 " + input, "--skip: leaves nothing of 40 steps");
  }
}

TEST_F(Cli, ViewTakesAFileNameThatIsNotUtf8) {
  write("caf\xe9.json", kDrop);
  EXPECT_EQ(skerry("view caf\xe9.json -o page").status, 0);
  EXPECT_NE(read("page").find("{\"title\":\"caf\ufffd.json\","), std::string::npos);
}

TEST_F(Cli, NoNameBreaksALineOfATrace) {
  write("odd.json", R"({"version": 1, "steps": 0, "bodies": [
    {"name": "é\u0000\u0085\u2028", "shape": {"type": "sphere", "radius": 1}}]})");
  EXPECT_EQ(trace("odd.json").size(), 1u);
  EXPECT_NE(read("trace.jsonl").find(R"("é\u0000\u0085\u2028")"), std::string::npos);
}

TEST_F(Cli, SleepersAddNothingToAReplayPerFrame) {
  std::string scene = R"({"version": 1, "steps": 60, "bodies": [)";
  for (int i = 0; i < 200; ++i) {
    scene += R"({"name": ")" + std::to_string(i) + R"(", "asleep": true, "position": [)" +
             std::to_string(i) + R"(, 0, 0], "shape": {"type": "sphere", "radius": 0.5}},)";
  }
  scene.back() = ']';
  write("sleepers.json", scene + "}");
  const auto frame_bytes = [&](const std::string& steps) {
    EXPECT_EQ(skerry("view sleepers.json -o page --steps " + steps).status, 0);
    const std::string page = read("page");
    const std::size_t start = page.find(R"(<script id="body-track")");
    return (page.find("</script>", start) - start) / 4 * 3;
  };
  EXPECT_EQ(frame_bytes("302") - frame_bytes("2"), 300u);  // The zero that ends each frame.
}

TEST_F(Cli, ABallFallsThroughAHoleInAHeightField) {
  write("hole.json", R"({"version": 1, "steps": 60, "bodies": [
    {"name": "ground", "type": "static", "shape": {"type": "height_field", "cell": 2,
     "heights": [[0, 0, 0], [0, 0, 0]], "holes": [[0, 1]]}},
    {"name": "held", "shape": {"type": "sphere", "radius": 0.5}, "position": [0, 0.5, -1]},
    {"name": "lost", "shape": {"type": "sphere", "radius": 0.5}, "position": [0, 0.5, 1]}]})");
  const Json bodies = trace("hole.json").back()["bodies"];
  EXPECT_NEAR(bodies["held"]["p"][1].get<double>(), 0.5, 0.01);
  EXPECT_LT(bodies["lost"]["p"][1].get<double>(), -4);
}

TEST_F(Cli, DiffNamesTheFirstBodyThatDiffersAndExitsWithOne) {
  std::string moved = kDrop;
  write("moved.json", moved.replace(moved.find("0.1, 1"), 3, "0.2"));
  EXPECT_EQ(skerry("run drop.json --steps 0 --save a.run").status, 0);
  EXPECT_EQ(skerry("run moved.json --steps 0 --save b.run").status, 0);
  EXPECT_EQ(skerry("diff a.run a.run").status, 0);
  const Outcome outcome = skerry("diff a.run b.run");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(outcome.out.starts_with("body \"</script>")) << outcome.out;
  EXPECT_TRUE(outcome.out.ends_with(": center: (0.1, 1, 0) against (0.2, 1, 0)\n")) << outcome.out;
  EXPECT_EQ(skerry("diff a.run drop.json").status, 2);
}

}  // namespace
