// Reading, playing and saving scenes.

#include <gtest/gtest.h>

#include <bit>
#include <cstring>
#include <string>
#include <utility>
#include <vector>

#include "formats/scene/player.h"
#include "formats/scene/reader.h"
#include "formats/scene/saved_run.h"
#include "formats/scene/text.h"

namespace skerry::scene {
namespace {

using Cases = std::vector<std::pair<std::string, std::string>>;

// A scene of ten steps with a shape "ball" and these fields.
std::string with(const std::string& fields) {
  return R"({"version": 1, "steps": 10, "shapes": {"ball": {"type": "sphere", "radius": 0.5}}, )" +
         fields + "}";
}

std::string with_body(const std::string& fields) {
  return with(R"("bodies": [{"name": "a", )" + fields + "}]");
}

std::string with_shape(const std::string& shape) { return with_body(R"("shape": )" + shape); }

std::string with_pair(const std::string& fields) {
  return with(R"("bodies": [{"name": "left", "shape": "ball"},
                            {"name": "right", "shape": "ball", "position": [2, 0, 0]}], )" +
              fields);
}

std::string with_joint(const std::string& fields) {
  return with_pair(R"("joints": [{"name": "j", "a": "left", "b": "right", )" + fields + "}]");
}

std::string with_actions(const std::string& actions) {
  return with_pair(R"("settings": {"gravity": [0, 0, 0]},
      "joints": [{"name": "pin", "type": "hinge", "a": null, "b": "right", "anchor": [2, 0, 0],
                  "axis": [0, 1, 0]}], "actions": [)" +
                   actions + "]");
}

// Two hinges, of which the first is driven and the second is geared to it.
std::string with_gears(const std::string& actions) {
  return with_pair(R"("settings": {"gravity": [0, 0, 0]}, "joints": [
      {"name": "in", "type": "hinge", "a": null, "b": "left", "anchor": [0, 0, 0],
       "axis": [0, 0, 1], "drive": {"damping": 1e9}},
      {"name": "out", "type": "hinge", "a": null, "b": "right", "anchor": [2, 0, 0],
       "axis": [0, 0, 1]},
      {"name": "teeth", "type": "coupling", "joint_a": "in", "joint_b": "out", "ratio": -2,
       "offset": 0}], "actions": [)" +
                   actions + "]");
}

Player start(const std::string& text) { return Player::start(parse_scene(text).value()).value(); }

std::string refusal_of(const std::string& text) {
  Result<Scene> scene = parse_scene(text);
  if (!scene) return scene.error().message();
  const Result<Player> player = Player::start(std::move(scene).value());
  return player ? "accepted" : player.error().message();
}

// Each text must be refused with a message that starts as given.
void expect_refusals(const Cases& cases) {
  for (const auto& [text, start] : cases) {
    EXPECT_EQ(refusal_of(text).substr(0, start.size()), start) << text;
  }
}

TEST(Reader, TakesAListOfTimeStepsInTurn) {
  const auto with_steps = [](const std::string& list) {
    return with(R"("bodies": [], "settings": {"time_step": )" + list + "}");
  };
  const Scene scene = parse_scene(with_steps("[0.25, 0.5]")).value();
  EXPECT_EQ(scene.time_step_after(2), 0.25f);
  EXPECT_EQ(scene.time_step_after(3), 0.5f);
  EXPECT_EQ(scene.seconds_after(3), 1);
  expect_refusals({{with_steps("[]"), "settings.time_step: must not be an empty list"},
                   {with_steps("[0.1, 0]"), "settings.time_step[1]: must be positive"}});
}

TEST(Reader, ReadsEveryBodyField) {
  const Scene scene = parse_scene(with_body(R"("shape": "ball", "type": "kinematic",
      "position": [1, 2, 3], "rotation": [0, 1, 0, 0], "linear_velocity": [4, 5, 6],
      "angular_velocity": [7, 8, 9], "density": 10, "mass": 11, "friction": 0.25,
      "restitution": 0.5, "linear_damping": 12, "angular_damping": 13, "gravity_scale": -2,
      "lock": ["z", "rx"], "group": -3, "layers": 4294967295, "mask": 6, "sensor": true,
      "bullet": true, "can_sleep": false, "asleep": true, "sleep_when": {"angular": 14, "time": 15})"))
                          .value();
  const BodyDef& def = scene.bodies[0].def;
  EXPECT_EQ(def.shape.geometry().radius, 0.5f);
  EXPECT_EQ(def.type, BodyType::kKinematic);
  EXPECT_EQ((Pose{def.position, def.rotation}), (Pose{{1, 2, 3}, {0, 1, 0, 0}}));
  EXPECT_EQ(def.linear_velocity, (Vec3{4, 5, 6}));
  EXPECT_EQ(def.angular_velocity, (Vec3{7, 8, 9}));
  EXPECT_EQ((std::vector{*def.density, *def.mass, def.friction, def.restitution, def.linear_damping,
                         def.angular_damping, def.gravity_scale}),
            (std::vector<float>{10, 11, 0.25f, 0.5f, 12, 13, -2}));
  EXPECT_EQ(def.lock, (AxisLocks{.z = true, .rx = true}));
  EXPECT_EQ(def.filter, (Filter{0xffffffff, 6, -3}));
  EXPECT_TRUE(def.sensor && def.bullet && !def.can_sleep && def.asleep);
  EXPECT_EQ(def.sleep_when, (SleepRule{.angular = 14.0f, .time = 15.0f}));
}

TEST(Reader, ReadsSettingsAndLeavesDefaultsToTheEngine) {
  const Scene scene = parse_scene(with(R"("bodies": [], "settings": {"time_step": 0.01,
      "substeps": 8, "sleep": false, "length_unit": 100, "reduction": "scored",
      "optimize_islands": false})"))
                          .value();
  EXPECT_EQ(scene.time_steps, std::vector{0.01f});
  EXPECT_EQ(scene.settings, (Settings{.substeps = 8,
                                      .length_unit = 100,
                                      .sleep_when = {.linear = -1.0f},
                                      .reduction = Reduction::kScored,
                                      .optimize_islands = false}));
}

TEST(Reader, ReadsEveryJointField) {
  const Scene scene = parse_scene(with_joint(R"("type": "slider", "anchor": [1, 2, 3],
      "axis": [0, 0, 1], "limits": [-1, 2], "motor": {"speed": 3, "max_force": 4},
      "spring": {"frequency": 5, "damping_ratio": 6, "target": 7}, "break_force": 8,
      "break_torque": 9, "collide": true)"))
                          .value();
  const Joint& joint = scene.joints[0];
  EXPECT_EQ(std::pair(*joint.a, *joint.b), std::pair(0u, 1u));
  EXPECT_EQ(joint.def.anchor, (Vec3{1, 2, 3}));
  EXPECT_EQ(joint.def.axis, (Vec3{0, 0, 1}));
  EXPECT_EQ(joint.def.tuning, (JointTuning{.limits = Limits{-1, 2},
                                           .motor = Motor{3, 4},
                                           .spring = Spring{5, 6, 7.0f},
                                           .break_force = 8.0f,
                                           .break_torque = 9.0f,
                                           .collide = true}));
}

TEST(Reader, ReadsACentreOfMassAndAnInertia) {
  const Scene scene = parse_scene(with_body(R"("shape": "ball", "center_of_mass": [1, 2, 3],
      "inertia": {"xx": 7, "yy": 8, "zz": 9, "xy": 0.5, "xz": -1, "yz": 2})"))
                          .value();
  EXPECT_EQ(scene.bodies[0].def.center_of_mass, (Vec3{1, 2, 3}));
  EXPECT_EQ(scene.bodies[0].def.inertia, (Inertia{7, 8, 9, 0.5f, -1, 2}));
}

TEST(Reader, ReadsFramesAndADrive) {
  const Scene scene = parse_scene(with_joint(R"("type": "hinge",
      "frame_a": {"position": [1, 2, 3], "rotation": [0, 1, 0, 0]}, "frame_b": {},
      "drive": {"stiffness": 1, "damping": 2, "target": 3, "speed": 4, "force": 5, "max_force": 6},
      "friction": 7, "armature": 8)"))
                          .value();
  const JointDef& def = scene.joints[0].def;
  EXPECT_EQ(def.frame_a, (Pose{{1, 2, 3}, {0, 1, 0, 0}}));
  EXPECT_EQ(def.frame_b, Pose{});
  EXPECT_EQ(def.tuning,
            (JointTuning{.drive = Drive{1, 2, 3, 4, 5, 6.0f}, .friction = 7.0f, .armature = 8.0f}));
}

TEST(Reader, ReadsARotationDrive) {
  const Scene scene = parse_scene(with_joint(R"("type": "ball", "anchor": [0, 0, 0],
      "rotation_drive": {"stiffness": 1, "damping": 2, "target": [1, 0, 0, 0], "spin": [3, 4, 5],
                         "max_torque": 6})"))
                          .value();
  EXPECT_EQ(scene.joints[0].def.tuning.rotation_drive,
            (RotationDrive{1, 2, {1, 0, 0, 0}, {3, 4, 5}, 6.0f}));
}

TEST(Reader, LeavesTheAxesThatAGeneralJointOmitsLocked) {
  const Scene scene = parse_scene(with_joint(R"("type": "general", "anchor": [0, 0, 0], "y": {},
      "rz": {"limits": [-1, 5], "drive": {"stiffness": 2}, "friction": 3, "armature": 4},
      "order": "zxy")"))
                          .value();
  EXPECT_EQ(scene.joints[0].def.tuning,
            (JointTuning{.y = JointAxis{},
                         .rz = JointAxis{Limits{-1, 5}, Drive{.stiffness = 2}, 3, 4},
                         .order = RotationOrder::kZxy}));
}

TEST(Reader, RefusesMachinePartsThatDoNotFit) {
  const auto coupling = [](const std::string& fields) {
    return with_gears(R"({"after": 1, "do": "add_joint",
                          "joint": {"name": "c", "type": "coupling", )" +
                      fields + "}}");
  };
  expect_refusals({
      {with_body(R"("shape": "ball", "inertia": {"xx": 1, "yy": 1})"),
       "bodies[0].inertia.zz: is required"},
      {with_body(R"("shape": "ball", "inertia": {"xx": 1, "yy": 1, "zz": 3})"),
       "bodies[0].inertia: is that of no real body"},
      {with_joint(R"("type": "hinge", "frame_a": {}, "frame_b": {}, "axis": [0, 1, 0])"),
       "joints[0].axis: cannot be given beside frames"},
      {with_joint(R"("type": "hinge", "frame_a": {})"), "joints[0].frame_b: must be given"},
      {with_joint(R"("type": "fixed", "anchor": [0, 0, 0], "user_data": 1)"),
       "joints[0].user_data: is not a field"},
      {with_joint(R"("type": "ball", "anchor": [0, 0, 0], "drive": {})"),
       "joints[0].drive: is not a field of a ball joint"},
      {with_joint(R"("type": "general", "anchor": [0, 0, 0], "order": "xyx")"),
       "joints[0].order: unknown rotation order"},
      {with_joint(R"("type": "general", "anchor": [0, 0, 0], "rx": {"limits": [1, 0]})"),
       "joints[0].rx.limits: must have low at most high"},
      {with_joint(R"("type": "general", "anchor": [0, 0, 0], "x": {"drive": {"damping": -1}})"),
       "joints[0].x.drive.damping: "},
      {with_joint(R"("type": "coupling")"), "joints[0].a: is not a field of a coupling"},
      {coupling(R"("joint_a": "in")"), "actions[0].joint.joint_b: is required"},
      {coupling(R"("joint_a": "in", "joint_b": "c")"),
       R"(actions[0].joint.joint_b: no joint named "c")"},
      {coupling(R"("joint_a": "in", "joint_b": "in")"), "actions[0].joint.joint_b: must differ"},
      {coupling(R"("joint_a": "in", "joint_b": "teeth")"),
       R"(actions[0].joint: cannot couple "teeth")"},
  });
}

TEST(Reader, KnowsThatACouplingGoesWithEitherJoint) {
  for (const std::string removal :
       {R"("remove_joint", "joint": "in")", R"("remove_body", "body": "right")"}) {
    expect_refusals({{with_gears(R"({"after": 1, "do": )" + removal +
                                 R"(}, {"after": 2, "do": "remove_joint", "joint": "teeth"})"),
                      R"(actions[1].joint: "teeth" was already removed by actions[0])"}});
  }
}

TEST(Reader, TakesTextAsEditorsSaveIt) {
  const std::u16string wide =
      u"\ufeff{\"version\": 1, // one\r\n\"steps\": 1e1, /* ten */ \"bodies\": [{\"name\": "
      u"\"ö箱\U0001f9ca\", \"shape\": {\"type\": \"sphere\", \"radius\": 1}}]}\r\n";
  std::string little(2 * wide.size(), '\0');
  std::memcpy(little.data(), wide.data(), little.size());
  std::string big = little;
  for (std::size_t i = 0; i < big.size(); i += 2) std::swap(big[i], big[i + 1]);
  const std::string utf8 =
      "\ufeff// note\r\n" + with(R"("bodies": [{"name": "ö箱🧊", "shape": "ball"}])");
  for (const std::string& text : {utf8, little, big, little.substr(2), big.substr(2)}) {
    const Scene scene = parse_scene(text).value();
    EXPECT_EQ(scene.steps, 10u);
    EXPECT_EQ(scene.bodies[0].name, "ö箱🧊");
  }
}

TEST(Reader, TakesUtf32) {
  const std::u32string wide = U"\ufeff{\"version\": 1, \"steps\": 7, \"bodies\": []}";
  std::string bytes(4 * wide.size(), '\0');
  std::memcpy(bytes.data(), wide.data(), bytes.size());
  EXPECT_EQ(parse_scene(bytes).value().steps, 7u);
  EXPECT_TRUE(refusal_of(bytes + "\n").starts_with("starts like UTF-32"));
}

TEST(Reader, TakesRepeatedMarksAndAnyComment) {
  for (const std::string start : {"\ufeff\ufeff", "// caf\xe9\n", "// Ends at a lone CR.\r"}) {
    EXPECT_EQ(refusal_of(start + with(R"("bodies": [])")), "accepted") << start;
  }
}

TEST(Reader, RoundsLongAndTinyNumbersCorrectly) {
  const std::string zeros(800, '0');
  const std::vector<std::pair<std::string, float>> cases = {
      {"-0", 0.0f},
      {"-0.0", -0.0f},
      {"1e-400", 0.0f},
      {"-1e-99999", -0.0f},
      {"0." + zeros + "1", 0.0f},
      {"0.1" + zeros + "1", 0.1f},
      {"1e-45", 0x1p-149f},
      {"0.000000000000000000000000000000", 0.0f}};
  for (const auto& [text, expected] : cases) {
    const Scene scene =
        parse_scene(with_body(R"("shape": "ball", "gravity_scale": )" + text)).value();
    EXPECT_EQ(std::bit_cast<std::uint32_t>(scene.bodies[0].def.gravity_scale),
              std::bit_cast<std::uint32_t>(expected))
        << text;
  }
}

TEST(Reader, RefusesLoneSurrogates) {
  for (const std::string text : {R"(["\ud800"])", R"(["\udc00"])", R"({"\udc00": 1})"}) {
    EXPECT_NE(refusal_of(text).find("surrogate"), std::string::npos) << text;
  }
}

TEST(Reader, PlacesBadSyntaxByLineAndColumn) {
  expect_refusals({
      {" \n", "is empty"},
      {"{\n  \"é\": [1,]}", "line 2, column 11: JSON allows no comma before this ']'"},
      {R"({"a": NaN})", "line 1, column 7: numbers must be finite"},
      {R"({"a": 1e999})", "line 1, column 7: the number is too large"},
      {R"({"a": 9e308})", "line 1, column 7: the number is too large"},
      {"{\"a\": \"b\n}", "line 1, column 9: a closing quote is missing"},
      {R"({'a': 1})", "line 1, column 2: JSON needs straight double quotes"},
      {"{ # note\n}", "line 1, column 3: comments start with // or /*"},
      {R"({"a": [1)", "line 1, column 9: the text ends too soon"},
      {"{\"a\": \"\xe9t\"}", "line 1, column 8: this is not UTF-8"},
      {std::string("{}\n\0x", 5), "line 2, column 1: a zero byte"},
      {"{} {}", "line 1, column 4: The document root must not be followed"},
      {std::string("\xff\xfe{\0\0\xd8", 6), "starts like UTF-16"},
      {std::string(100'000, '['), "nests deeper than the limit of 32 levels"},
  });
}

TEST(Reader, SuggestsWhatWasMeant) {
  expect_refusals({
      {with_body(R"("shape": "ball", "postion": [0, 0, 0])"),
       R"(bodies[0].postion: is not a field of a body; did you mean "position"?)"},
      {with_shape(R"("bal")"),
       R"(bodies[0].shape: "shapes" has none named "bal"; did you mean "ball"?)"},
      {with_shape(R"({"type": "Sphere"})"),
       R"(bodies[0].shape.type: unknown shape type "Sphere"; did you mean "sphere"?)"},
      {with_shape(R"({"tpye": "box"})"),
       R"(bodies[0].shape.tpye: is not a field; did you mean "type"?)"},
      {with_actions(R"({"after": 1, "do": "remove_bdy"})"),
       R"(actions[0].do: unknown action "remove_bdy"; did you mean "remove_body"?)"},
      {with_actions(R"({"after": 1, "do": "wake", "body": "rihgt"})"),
       R"(actions[0].body: no body named "rihgt" exists by then; did you mean "right"?)"},
  });
}

TEST(Reader, IgnoresNothing) {
  expect_refusals({
      {R"({"version": 2, "novelty": 0})", "version: must be 1, the only version"},
      {R"({"version": 1, "bodies": []})", "steps: is required"},
      {R"({"version": 1, "steps": 1e8})", "steps: must be a whole number from 0 to 10000000"},
      {with_body(R"("shape": "ball", "mass": 1, "mass": 2)"), "bodies[0].mass: is given twice"},
      {with_body(R"("shape": "ball", "mass": 1e39)"), "bodies[0].mass: must be within the range"},
      {with_body(R"("shape": "ball", "mass": 1e-60)"), "bodies[0].mass: must be"},
      {with_body(R"("shape": "ball", "mass": "1")"), "bodies[0].mass: must be a number, not the"},
      {with_body(R"("shape": "ball", "group": 0.5)"), "bodies[0].group: must be a whole number"},
      {with_body(R"("shape": "ball", "position": [1, 2])"), "bodies[0].position: must be three"},
      {with_body(R"("shape": "ball"}, {"name": "a", "shape": "ball")"),
       R"(bodies[1].name: "a" is taken by bodies[0].name)"},
      {with_shape(R"({"type": "box", "radius": 1})"),
       "bodies[0].shape.radius: is not a field of a box; expected type or half_extents"},
      {with_shape(R"({"type": "hull", "points": [], "scale": 2})"), "bodies[0].shape.scale: goes"},
      {with_shape(R"({"type": "mesh", "vertices": [[0, 0, 0]], "triangles": [[0, 0, 1]]})"),
       "bodies[0].shape.triangles[0][2]: must be a whole number from 0 to 0, not 1"},
      {with_shape(R"({"type": "height_field", "cell": 1, "heights": [[0, 0], [0]]})"),
       "bodies[0].shape.heights[1]: must be a list of 2 heights"},
      {with_shape(
           R"({"type": "height_field", "cell": 1, "heights": [[0, 0], [0, 0]], "holes": [[0, 1]]})"),
       "bodies[0].shape.holes[0][1]: must be a whole number from 0 to 0, not 1"},
      {R"({"version": 1, "steps": 1, "bodies": [], "shapes": {"a b": "c", "c": "a b"}})",
       R"(shapes.c: shapes name each other in a circle)"},
      {with_joint(R"("type": "fixed", "anchor": [0, 0, 0], "limits": [0, 1])"),
       "joints[0].limits: is not a field of a fixed joint"},
      {with_joint(R"("type": "ball", "anchor": [0, 0, 0], "cone": 1)"),
       "joints[0].axis: is required"},
  });
}

TEST(Reader, FollowsActionsInTheOrderInWhichTheyRun) {
  expect_refusals({
      {with_actions(R"({"after": 11, "do": "wake", "body": "left"})"),
       "actions[0].after: 11 is past the end of a scene of 10 steps"},
      {with_actions(R"({"after": 5, "do": "wake", "body": "left"},
                       {"after": 2, "do": "remove_body", "body": "left"})"),
       R"(actions[0].body: "left" was already removed by actions[1])"},
      {with_actions(R"({"after": 2, "do": "remove_body", "body": "right"},
                       {"after": 2, "do": "remove_joint", "joint": "pin"})"),
       R"(actions[1].joint: "pin" was already removed by actions[0])"},
      {with_actions(R"({"after": 2, "do": "add_body", "body": {"name": "c", "shape": "ball"}},
                       {"after": 1, "do": "wake", "body": "c"})"),
       R"(actions[1].body: no body named "c" exists by then)"},
      {with_actions(R"({"after": 1, "do": "set_velocity", "body": "left"})"), "actions[0]: needs"},
  });
}

TEST(Reader, MirroredModelsStillFaceOutwards) {
  int loads = 0;
  const ModelLoader loader = [&](const std::string& /*file*/) -> Result<Model> {
    ++loads;
    return Model{{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}}, {{0, 1, 2}}};  // It faces up.
  };
  const Scene scene =
      parse_scene(with_shape(R"({"type": "mesh", "file": "m.obj", "scale": [-2, 1, 3]}},
          {"name": "b", "shape": {"type": "mesh", "file": "m.obj"})"),
                  loader)
          .value();
  const ShapeGeometry mesh = scene.bodies[0].def.shape.geometry();
  const auto corner = [&](int k) { return mesh.vertices[mesh.triangles[0][k]]; };
  const auto [a, b, c] = std::tuple(corner(0), corner(1), corner(2));
  EXPECT_EQ((b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z), 6);
  EXPECT_EQ(loads, 1);
}

TEST(Text, StaysOnOneLineAndValid) {
  EXPECT_EQ(quote("a\"\\\n\x1b\u2028é\xff"), R"("a\"\\\n\u001b\u2028é\ufffd")");
  EXPECT_EQ(quote(std::string(79, 'x') + "é"), "\"" + std::string(79, 'x') + "\"...");
}

TEST(Player, RefusesWhatTheEngineWouldBeforeTheFirstStep) {
  expect_refusals({
      {with_shape(R"({"type": "sphere", "radius": -1})"),
       "bodies[0].shape.radius: must be positive, not -1"},
      {with_body(R"("shape": "ball", "restitution": 2)"), "bodies[0].restitution: "},
      {with(R"("bodies": [], "settings": {"substeps": 0})"), "settings.substeps: "},
      {with_joint(R"("type": "hinge", "anchor": [0, 0, 0], "axis": [0, 1, 0], "limits": [1, -1])"),
       "joints[0].limits"},
      {with_actions(R"({"after": 9, "do": "set_pose", "body": "left", "position": [0, 0, 0],
                        "rotation": [0, 0, 0, 0]})"),
       "actions[0].rotation: "},
      {with_actions(
           R"({"after": 9, "do": "set_velocity", "body": "left", "linear": [1e30, 0, 0]})"),
       "actions[0].linear: "},
      {with_actions(R"({"after": 9, "do": "set_motor", "joint": "pin", "speed": 1,
                        "max_force": -1})"),
       "actions[0].max_force: "},
      {with_actions(R"({"after": 8, "do": "add_joint", "joint": {"name": "servo", "type": "hinge",
                        "a": null, "b": "left", "anchor": [0, 0, 0], "axis": [0, 0, 1], "drive": {}}},
                       {"after": 9, "do": "set_motor", "joint": "servo", "speed": 1, "max_force": 1})"),
       "actions[1].joint: "},
      {with_actions(R"({"after": 9, "do": "add_body",
                        "body": {"name": "c", "shape": "ball", "mass": 0}})"),
       "actions[0].body.mass: "},
  });
}

TEST(Player, KeepsWhatAnActionLeavesOut) {
  Player player = start(with_actions(R"(
      {"after": 0, "do": "set_pose", "body": "left", "position": [0, 5, 0], "rotation": [1, 0, 0, 0]},
      {"after": 0, "do": "set_pose", "body": "left", "position": [0, 9, 0]},
      {"after": 1, "do": "set_velocity", "body": "left", "linear": [6, 0, 0]},
      {"after": 1, "do": "set_velocity", "body": "left", "angular": [0, 2, 0]})"));
  const auto left = [&] { return player.world().body(player.body("left")).value(); };
  player.step().value();
  EXPECT_EQ((Pose{left().position, left().rotation}), (Pose{{0, 9, 0}, {1, 0, 0, 0}}));
  player.step().value();
  EXPECT_NEAR(left().linear_velocity.x, 6, 1e-5);
  EXPECT_NEAR(left().angular_velocity.y, 2, 1e-5);
}

TEST(Player, SetsATargetThatACouplingPassesOn) {
  Player player =
      start(with_gears(R"({"after": 4, "do": "set_target", "joint": "in", "speed": 3})"));
  player.run().value();
  const JointState out = player.world().joint(player.joint("out")).value();
  EXPECT_NEAR(out.speed, -2 * 3, 1e-3);
  EXPECT_NEAR(out.angle, -2 * 3 * 6 / 60.0, 1e-3);
}

TEST(Player, SetsTheTargetsOfAnAxisAndOfARotationDrive) {
  Player player = start(with_pair(R"("joints": [{"name": "hand", "type": "general", "a": null,
      "b": "left", "anchor": [0, 0, 0], "y": {"drive": {"stiffness": 9}},
      "rx": {}, "ry": {}, "rz": {}, "rotation_drive": {"damping": 8}}], "actions": [
      {"after": 0, "do": "set_target", "joint": "hand", "axis": "y", "target": 1, "speed": 2,
       "force": 3},
      {"after": 0, "do": "set_target", "joint": "hand", "axis": "rx", "rotation": [0, 1, 0, 0],
       "spin": [4, 5, 6]}])"));
  player.step().value();
  const JointTuning tuning = player.world().joint(player.joint("hand")).value().tuning;
  EXPECT_EQ(tuning.y, (JointAxis{.drive = Drive{9, 0, 1, 2, 3}}));
  EXPECT_EQ(tuning.rotation_drive, (RotationDrive{0, 8, {0, 1, 0, 0}, {4, 5, 6}}));
}

TEST(Player, RefusesATargetThatNoDriveTakes) {
  const auto target = [](const std::string& fields) {
    return with_gears(R"({"after": 9, "do": "set_target", )" + fields + "}");
  };
  expect_refusals({
      {target(R"("target": 1)"), "actions[0].joint: is required"},
      {target(R"("joint": "in", "stiffness": 1)"), "actions[0].stiffness: is not a field"},
      {target(R"("joint": "out")"), "actions[0].joint: has no drive"},
      {target(R"("joint": "teeth")"), "actions[0].joint: has no drive"},
      {target(R"("joint": "in", "axis": "rz")"), "actions[0].axis: is only for a general joint"},
      {target(R"("joint": "in", "spin": [1, 0, 0])"), "actions[0].spin: is only for a rotation"},
      {target(R"("joint": "in", "speed": 1e30)"), "actions[0].speed: "},
  });
}

std::string with_hero(const std::string& actions) {
  return with(R"("fluid": {"point": [0, 0.5, 0]}, "bodies": [
      {"name": "floor", "type": "static", "shape": {"type": "height_field", "cell": 50,
       "heights": [[0, 0], [0, 0]], "materials": [{"id": 6}], "material_indices": [0]}},
      {"name": "hero", "type": "character", "radius": 0.25},
      {"name": "cart", "position": [9, 1, 0], "vehicle": {"wheels": [{"position": [0, -0.5, 0]}]},
       "shape": {"type": "scaled", "scale": 0.5, "shape": {"type": "compound", "children": [
         {"shape": {"type": "cone", "radius": 1, "half_height": 1}, "density": 20},
         {"shape": "ball", "sensor": true, "filter": {"mask": 2}}]}}}], "actions": [)" +
              actions + "]");
}

TEST(Player, KeepsACharactersOrdersThroughASavedRun) {
  const Source source{with_hero(R"(
      {"after": 1, "do": "move_character", "body": "hero", "height": 1},
      {"after": 2, "do": "move_character", "body": "hero", "velocity": [6, 0, 0], "jump": 0.3},
      {"after": 2, "do": "set_wheel_controls", "body": "cart", "controls": [{"drive_torque": 1}]})")};
  Player player = start(source.text);
  for (int i = 0; i < 4; ++i) player.step().value();
  Source loaded;
  Player resumed = load_run(save_run(player, source).value(), loaded).value();
  player.run().value();
  resumed.run().value();
  EXPECT_EQ(resumed.world().state_hash(), player.world().state_hash());
  const CharacterState hero = resumed.world().character(resumed.body("hero")).value();
  EXPECT_NEAR(hero.position.x, 0.8, 1e-3);
  EXPECT_EQ(hero.height, 1);
  EXPECT_EQ(hero.ground_material, 6u);
}

TEST(Player, RefusesBadCharactersVehiclesAndMaterials) {
  const auto action = [](const std::string& fields) {
    return with_hero(R"({"after": 9, "do": )" + fields + "}");
  };
  expect_refusals({
      {action(R"("move_character", "body": "cart")"), "actions[0].body: is not a character"},
      {action(R"("move_character", "body": "hero", "height": 0.1)"), "actions[0].height: must be"},
      {action(R"("set_wheel_controls", "body": "cart", "controls": [])"), "actions[0].controls: "},
      {action(R"("set_pair_rule", "a": "cart", "b": "hero", "friction": -1)"),
       "actions[0].friction: "},
      {action(R"("move_kinematic", "body": "cart", "position": [0, 0, 0])"),
       "actions[0].body: must be kinematic"},
      {action(R"("apply_blast", "center": [0, 0, 0], "radius": 1)"),
       "actions[0].impulse_per_area: is required"},
      {with_body(R"("type": "character", "shape": "ball")"),
       "bodies[0].shape: is not a field of a character"},
      {with_body(
           R"("shape": "ball", "vehicle": {"wheels": [{"position": [0, 0, 0], "travel": -1}]})"),
       "bodies[0].vehicle.wheels[0].travel: "},
      {with(R"("bodies": [], "fluid": {"normal": [0, 0, 0]})"), "fluid.normal: "},
      {with_shape(R"({"type": "height_field", "cell": 1, "heights": [[0, 0], [0, 0]],
                      "materials": [{}], "material_indices": [1]})"),
       "bodies[0].shape.material_indices[0]: "},
  });
}

TEST(Player, KnowsBodiesThatAreGoneFromThoseThatTookTheirPlace) {
  Player player = start(with_actions(R"({"after": 1, "do": "remove_body", "body": "left"},
      {"after": 1, "do": "add_body", "body": {"name": "left", "shape": "ball"}})"));
  const BodyId old = player.body("left");
  EXPECT_EQ(player.number(old), 0u);
  player.run().value();
  EXPECT_EQ(player.number(old), 0u);
  EXPECT_EQ(player.number(player.body("left")), 2u);
}

TEST(Player, NamesAJointThatBrokeBeforeItsAction) {
  Player player = start(with_pair(R"("joints": [{"name": "weak", "type": "fixed", "a": null,
      "b": "left", "anchor": [0, 0, 0], "break_force": 1}],
      "actions": [{"after": 5, "do": "remove_joint", "joint": "weak"}])"));
  EXPECT_EQ(player.run().error().message(),
            R"(actions[0]: "weak" had broken, or lost a body, by step 5)");
}

// Has actions of each kind that keeps state, on both sides of any step at which it is saved.
Source busy_source() {
  return {
      with_actions(R"({"after": 0, "do": "apply_impulse", "body": "left", "impulse": [9e3, 9, 0]},
      {"after": 2, "do": "add_body", "body": {"name": "c", "shape": "ball", "position": [0, 5, 0]}},
      {"after": 3, "do": "sleep", "body": "c"},
      {"after": 4, "do": "set_motor", "joint": "pin", "speed": 3, "max_force": 500},
      {"after": 6, "do": "set_shape", "body": "c", "shape": "ball"},
      {"after": 7, "do": "remove_body", "body": "left"},
      {"after": 8, "do": "add_body", "body": {"name": "d", "shape": "ball", "position": [3, 0, 0]}},
      {"after": 9, "do": "remove_joint", "joint": "pin"})")};
}

void expect_to_continue_from_every_step(const Source& source) {
  Player whole = start(source.text);
  std::vector<std::string> saves;
  for (int step = 0; step < 10; ++step) {
    saves.push_back(save_run(whole, source).value());
    whole.step().value();
  }
  for (const std::string& bytes : saves) {
    Source loaded;
    Player rest = load_run(bytes, loaded).value();
    rest.run().value();
    EXPECT_EQ(rest.world().state_hash(), whole.world().state_hash());
    EXPECT_EQ(loaded.text, source.text);
  }
}

TEST(SavedRun, ContinuesBitForBitFromEveryStep) {
  expect_to_continue_from_every_step(busy_source());
}

TEST(SavedRun, ContinuesWithTargetsCouplingsAndGeneralJoints) {
  expect_to_continue_from_every_step({with_gears(R"(
      {"after": 1, "do": "set_target", "joint": "in", "speed": 30},
      {"after": 3, "do": "remove_joint", "joint": "teeth"},
      {"after": 5, "do": "add_joint",
       "joint": {"name": "belt", "type": "coupling", "joint_a": "out", "joint_b": "in"}},
      {"after": 7, "do": "remove_joint", "joint": "out"},
      {"after": 7, "do": "add_joint", "joint": {"name": "hand", "type": "general", "a": "left",
       "b": "right", "anchor": [1, 0, 0], "x": {"drive": {"stiffness": 1e4}}, "rz": {}}},
      {"after": 8, "do": "set_target", "joint": "hand", "axis": "x", "target": 1})")});
}

TEST(SavedRun, RefusesEveryTruncationAndEveryChangedByte) {
  Source source = busy_source();
  const std::string bytes = save_run(start(source.text), source).value();
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    std::string changed = bytes;
    changed[at] ^= 4;
    ASSERT_FALSE(load_run(changed, source)) << at;
    ASSERT_FALSE(load_run(bytes.substr(0, at), source)) << at;
  }
  EXPECT_FALSE(load_run(bytes + "\n", source));
}

TEST(SavedRun, RefusesAWorldThatIsNotItsScenes) {
  Source other = {with_shape(R"("ball")")};
  const std::string bytes = save_run(start(busy_source().text), other).value();
  EXPECT_EQ(load_run(bytes, other).error().message(),
            "the saved run is damaged: its world does not match its scene");
}

}  // namespace
}  // namespace skerry::scene
