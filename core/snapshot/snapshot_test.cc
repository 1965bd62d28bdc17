#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <skerry/skerry.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iterator>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "core/snapshot/saved_fields.h"
#include "core/snapshot/tagged.h"
#include "core/testing/sample_worlds.h"

namespace skerry::samples {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Bytes from_text(std::string_view text) {
  const auto bytes = std::as_bytes(std::span(text));
  return {bytes.begin(), bytes.end()};
}

Bytes fixture(const std::string& name) {
  std::ifstream file("core/snapshot/fixtures/" + name, std::ios::binary);
  return from_text(std::string(std::istreambuf_iterator<char>(file), {}));
}

std::string refusal(const Bytes& bytes, ErrorCode code = ErrorCode::kCorruptData) {
  const Result<Snapshot> snapshot = Snapshot::from_bytes(bytes);
  if (snapshot.ok()) return "";
  EXPECT_EQ(snapshot.error().code, code);
  return snapshot.error().message();
}

// Of the section's content.
std::size_t offset_of(const Bytes& bytes, std::string_view tag) {
  return std::ranges::search(bytes, from_text(tag)).begin() - bytes.begin() + 12;
}

template <class Simulation>
BodyState state_of(const Simulation& simulation, Role role) {
  return simulation.body(body_in(simulation, role)).value();
}

void run(World& world, int steps) {
  for (int i = 0; i < steps; ++i) world.step(kStep).value();
}

// Bytes hold the last events too, so this compares those.
template <class Simulation>
void expect_same_future(Simulation original) {
  auto copy = loaded<Simulation>(bytes_of(original));
  for (int i = 0; i < 100; ++i) {
    ASSERT_EQ(copy.state_hash(), original.state_hash()) << "step " << i;
    ASSERT_TRUE(bytes_of(copy) == bytes_of(original)) << "step " << i;
    original.step(kStep).value();
    copy.step(kStep).value();
  }
}

TEST(Bytes, OfAnEmptyWorldContinue) { expect_same_future(World()); }
TEST(Bytes, OfAWorldWithEditsPendingContinue) { expect_same_future(world()); }
TEST(Bytes, OfASolverContinue) { expect_same_future(solver()); }

TEST(Bytes, ContinueFromEveryStep) {
  World original = world();
  World reloaded = world();
  for (int i = 0; i < 100; ++i) {
    reloaded = loaded<World>(bytes_of(reloaded));
    run(original, 1);
    run(reloaded, 1);
  }
  EXPECT_TRUE(bytes_of(reloaded) == bytes_of(original));
}

// A plank under more bodies than there are shared colours, in an island too big to search at once.
World crowd() {
  World world;
  const Shape cube = Shape::box({0.25f, 0.25f, 0.25f}).value();
  world.add_body({.shape = Shape::box({9, 1, 9}).value(), .type = BodyType::kStatic}).value();
  world.add_body({.shape = Shape::box({8, 0.5f, 8}).value(), .position = {0, 1.5f, 0}}).value();
  for (int i = 0; i < 400; ++i) {
    const std::div_t cell = std::div(i, 20);
    const Vec3 position{0.505f * cell.quot - 5, 2.25f, 0.505f * cell.rem - 5};
    world.add_body({.shape = cube, .position = position}).value();
  }
  return world;
}

TEST(Bytes, AreTheSameOnAnyThreadCountAndAcrossAReload) {
  World alone = crowd();
  World threaded = crowd();
  const auto pool = make_thread_pool(3).value();
  for (int i = 0; i < 48; ++i) {
    if (i >= 28) threaded = loaded<World>(bytes_of(threaded));
    alone.step(kStep).value();
    threaded.step(kStep, pool.get()).value();
    if (i % 8 == 7) ASSERT_TRUE(bytes_of(alone) == bytes_of(threaded)) << "step " << i;
  }
  EXPECT_EQ(threaded.statistics().awake_bodies, 0);
}

BodyId add_cube(World& world, Vec3 position, float mass) {
  const Shape cube = Shape::box({0.25f, 0.25f, 0.25f}).value();
  return world.add_body({.shape = cube, .position = position, .mass = mass}).value();
}

JointId add_hinge(World& world, BodyId a, BodyId b, Vec3 anchor, const JointTuning& tuning = {}) {
  return world
      .add_joint({.type = JointType::kHinge,
                  .a = a,
                  .b = b,
                  .anchor = anchor,
                  .axis = {0, 0, 1},
                  .tuning = tuning})
      .value();
}

// Sets every field of drives, frames, general joints and couplings. Its angles pass whole turns.
World machine() {
  World world;
  const BodyId rotor = world
                           .add_body({.shape = Shape::sphere(0.25f).value(),
                                      .mass = 2,
                                      .center_of_mass = Vec3{0.1f, 0.05f, 0},
                                      .inertia = Inertia{0.3f, 0.4f, 0.5f, 0.01f, 0.02f, 0.03f}})
                           .value();
  const JointId motor = world
                            .add_joint({.type = JointType::kHinge,
                                        .b = rotor,
                                        .tuning = {.drive = Drive{50, 20, 30, 1, 2, 400.0f},
                                                   .friction = 0.5f,
                                                   .armature = 0.1f},
                                        .frame_a = Pose{{0, 0, 1}},
                                        .frame_b = Pose{{0, 0, 1}},
                                        .user_data = ~0ULL})
                            .value();
  const JointId wheel = add_hinge(world, {}, add_cube(world, {2, 0, 0}, 3), {2, 0, 0});
  world
      .add_joint({.type = JointType::kCoupling,
                  .joint_a = motor,
                  .joint_b = wheel,
                  .ratio = -0.5f,
                  .offset = 0.01f,
                  .user_data = 7})
      .value();
  const JointAxis sprung{Limits{-0.2f, 0.3f}, Drive{200, 3, 0.1f}, 0.2f, 0.05f};
  world
      .add_joint({.type = JointType::kGeneral,
                  .b = add_cube(world, {5, 0, 0}, 1),
                  .anchor = {5, 0.1f, 0},
                  .tuning = {.x = sprung,
                             .y = sprung,
                             .z = JointAxis{},
                             .rx = sprung,
                             .ry = sprung,
                             .rz = JointAxis{.drive = Drive{.damping = 5, .speed = -12}},
                             .order = RotationOrder::kYxz}})
      .value();
  world
      .add_joint(
          {.type = JointType::kBall,
           .b = add_cube(world, {8, 0, 0}, 1),
           .anchor = {8, 1, 0},
           .tuning = {.friction = 0.1f,
                      .rotation_drive = RotationDrive{30, 2, {1, 0, 0, 0}, {0, 1, 0}, 8.0f}}})
      .value();
  return world;
}

// A parallelogram of hinges, which swings a tonne on two cranks of 1 kg.
World loop() {
  World world;
  const BodyId load = add_cube(world, {2, -1, 0}, 1000);
  for (const float x : {0.0f, 2.0f}) {
    const BodyId crank = add_cube(world, {x + 0.5f, -0.5f, 1}, 1);
    add_hinge(world, {}, crank, {x, 0, 1});
    add_hinge(world, crank, load, {x + 1, -1, 1});
  }
  return world;
}

// A tonne that lands on a crate of 1 kg, and falls asleep there.
World loaded_crate() {
  World world;
  world.add_body({.shape = Shape::box({9, 1, 9}).value(), .type = BodyType::kStatic}).value();
  add_cube(world, {0, 1.25f, 0}, 1);
  add_cube(world, {0.05f, 1.8f, 0}, 1000);
  return world;
}

void expect_to_continue_from_every_step(World original) {
  auto reloaded = loaded<World>(bytes_of(original));
  for (int i = 0; i < 100; ++i) {
    run(original, 1);
    run(reloaded, 1);
    ASSERT_EQ(reloaded.state_hash(), original.state_hash()) << "step " << i;
    const Bytes bytes = bytes_of(reloaded);
    ASSERT_TRUE(bytes == bytes_of(original)) << "step " << i;
    reloaded = loaded<World>(bytes);
  }
}

TEST(Bytes, OfAMachineContinueFromEveryStep) { expect_to_continue_from_every_step(machine()); }
TEST(Bytes, OfALoopContinueFromEveryStep) { expect_to_continue_from_every_step(loop()); }
TEST(Bytes, OfAHeavyLoadOnALightCrateContinueFromEveryStep) {
  expect_to_continue_from_every_step(loaded_crate());
}

void expect_same_joint(const World& copy, const World& original, JointId id) {
  const auto definition = [&](const World& world) {
    const JointDef def = world.joint_def(id).value();
    return std::tuple(def.type, def.a, def.b, def.tuning, def.frame_a, def.frame_b, def.joint_a,
                      def.joint_b, def.ratio, def.offset, def.user_data);
  };
  const auto reading = [&](const World& world) {
    const JointState state = world.joint(id).value();
    return std::tuple(state.angle, state.turns, state.speed, state.coordinates, state.speeds);
  };
  EXPECT_EQ(definition(copy), definition(original)) << "joint " << id.index;
  EXPECT_EQ(reading(copy), reading(original)) << "joint " << id.index;
}

TEST(Bytes, KeepEveryFieldOfAMachineWithOrWithoutCaches) {
  World original = machine();
  run(original, 60);
  const std::vector<JointId> joints = original.joints();
  ASSERT_GT(original.joint(joints[0]).value().turns, 1);
  ASSERT_LT(original.joint(joints[3]).value().coordinates.back(), -7);
  const BodyId rotor = original.bodies()[0];
  const BodyDef def = original.body_def(rotor).value();
  for (const Bytes& bytes : {bytes_of(original), with_foreign_caches(bytes_of(original))}) {
    const auto copy = loaded<World>(bytes);
    ASSERT_EQ(copy.joints(), joints);
    for (const JointId joint : joints) expect_same_joint(copy, original, joint);
    EXPECT_EQ(copy.body_def(rotor).value().center_of_mass, def.center_of_mass);
    EXPECT_EQ(copy.body_def(rotor).value().inertia, def.inertia);
  }
}

TEST(Bytes, KeepACouplingThatIsInAnEarlierSlotThanItsJoints) {
  World original;
  const BodyId first = add_cube(original, {}, 1);
  const JointId removed = add_hinge(original, {}, first, {});
  const JointId a = add_hinge(original, {}, first, {1, 0, 0});
  const JointId b = add_hinge(original, {}, add_cube(original, {3, 0, 0}, 1), {3, 0, 0});
  original.remove_joint(removed).value();
  const JointId coupling =
      original.add_joint({.type = JointType::kCoupling, .joint_a = a, .joint_b = b}).value();
  ASSERT_LT(coupling.index, a.index);
  auto copy = loaded<World>(bytes_of(original));
  copy.remove_joint(b).value();
  EXPECT_THAT(copy.joints(), ElementsAre(a));
  expect_same_future(std::move(original));
}

TEST(Bytes, KeepHandlesAndFreeLists) {
  World original = world();
  auto copy = loaded<World>(bytes_of(original));
  EXPECT_EQ(copy.bodies(), original.bodies());
  EXPECT_EQ(copy.joints(), original.joints());
  for (int i = 0; i < 2; ++i) {
    const BodyDef def{.shape = Shape::sphere(1).value()};
    const BodyId body = original.add_body(def).value();
    EXPECT_EQ(copy.add_body(def).value(), body);
    EXPECT_EQ(copy.add_joint({.b = body}).value(), original.add_joint({.b = body}).value());
  }
}

TEST(Bytes, AShapeFromBeforeTheSaveDoesNotWakeItsLoadedBody) {
  const World original = world();
  auto copy = loaded<World>(bytes_of(original));
  const BodyId sleeper = body_in(copy, kUpperSleeper);
  copy.set_shape(sleeper, original.body_def(sleeper).value().shape).value();
  EXPECT_TRUE(copy.body(sleeper).value().asleep);
  copy.set_shape(sleeper, Shape::sphere(0.5f).value()).value();  // With the same bounds.
  EXPECT_FALSE(copy.body(sleeper).value().asleep);
}

TEST(Bytes, DoNotDifferAfterTheSameCrateIsAddedToAWorldAndItsLoadedCopy) {
  const Shape crate = Shape::box({0.5f, 0.5f, 0.5f}).value();
  const std::array<ChildShape, 2> pair{{{crate}, {crate, {1, 0, 0}}}};
  World original;
  original.add_body({.shape = crate}).value();
  auto copy = loaded<World>(bytes_of(original));
  for (World* each : {&original, &copy}) {
    each->add_body({.shape = crate, .position = {5, 0, 0}}).value();
    each->add_body({.shape = Shape::compound(pair).value(), .position = {9, 0, 0}}).value();
  }
  EXPECT_TRUE(bytes_of(copy) == bytes_of(original));
}

TEST(Bytes, KeepShapesApartThatDifferInOneBit) {
  World original;
  const std::array radii{1.0f, std::nextafter(1.0f, 2.0f)};
  for (const float radius : radii)
    original.add_body({.shape = Shape::sphere(radius).value()}).value();
  const auto copy = loaded<World>(bytes_of(original));
  for (std::size_t i = 0; i < radii.size(); ++i) {
    EXPECT_EQ(copy.body_def(copy.bodies()[i]).value().shape.geometry().radius, radii[i]);
  }
}

TEST(Snapshot, FitsOnlyItsOwnKindOfSimulation) {
  World world;
  Solver solver;
  Snapshot snapshot;
  EXPECT_THAT(snapshot.to_bytes().error().message(), HasSubstr("holds nothing"));
  solver.snapshot(snapshot);
  EXPECT_THAT(world.restore(snapshot).error().message(), HasSubstr("holds no world"));
  world.snapshot(snapshot);
  EXPECT_THAT(solver.restore(snapshot).error().message(), HasSubstr("holds no solver"));
  solver.snapshot(snapshot);
  EXPECT_TRUE(solver.restore(snapshot).ok());
}

TEST(BadBytes, CutShortAnywhereAreRefused) {
  const Bytes whole = bytes_of(solver());
  for (auto end = whole.begin(); end != whole.end(); ++end) {
    ASSERT_THAT(refusal({whole.begin(), end}), HasSubstr("cut short"));
    ASSERT_NE(refusal(resealed({whole.begin(), end})), "");
  }
}

TEST(BadBytes, WithAnyByteChangedAreRefused) {
  Bytes bytes = bytes_of(solver());
  for (std::byte& byte : bytes) {
    byte ^= std::byte{0x10};
    ASSERT_NE(refusal(bytes), "");
    byte ^= std::byte{0x10};
  }
}

TEST(BadBytes, InFormat1AreToldApart) {
  const Bytes good = fixture("world_1.skerry");
  const auto with = [&](std::size_t offset, std::uint8_t value) {
    Bytes bytes = good;
    bytes[offset] = std::byte{value};
    return bytes;
  };
  const std::size_t bodies = offset_of(good, "BODY");
  EXPECT_THAT(refusal(from_text("{\"bodies\": []}")), HasSubstr("not saved by Skerry"));
  EXPECT_THAT(refusal(with(bodies, 0)), HasSubstr("checksum"));
  EXPECT_THAT(refusal(resealed(with(8, 3)), ErrorCode::kUnsupported), HasSubstr("format 3"));
  EXPECT_THAT(refusal(resealed(with(bodies + 3, 0xff))),
              HasSubstr("BODY holds a list that is longer"));
  EXPECT_THAT(refusal(resealed(with(bodies + 4, 2))), HasSubstr("index 2 twice"));
  EXPECT_THAT(refusal(resealed(with(bodies + 20, 9))), HasSubstr("bodies[0].type"));
  EXPECT_THAT(refusal(resealed(with(offset_of(good, "SHAP") + 8, 0xc1))),
              HasSubstr("shapes[0].half_extents"));
}

// The first run of these bytes has its last one changed.
Bytes with_changed(Bytes bytes, const Bytes& run, char last) {
  const auto found = std::ranges::search(bytes, run);
  EXPECT_FALSE(found.empty());
  if (!found.empty()) found.back() = static_cast<std::byte>(last);
  return resealed(std::move(bytes));
}

TEST(BadBytes, InFormat2AreToldApart) {
  World world;
  world.add_body({.shape = Shape::sphere(1).value(), .restitution = 0.5f}).value();
  const Bytes good = bytes_of(world);
  EXPECT_EQ(
      refusal(with_changed(good, from_text("collider.restitution"), 'x'), ErrorCode::kUnsupported),
      "bytes: are from a later release, and this one lacks collider.restitutiox");
  // The tag of the restitution and then 0.5, which becomes 2.
  EXPECT_THAT(refusal(with_changed(good, from_text({"\x10\0\0\0\x3f", 5}), '\x40')),
              HasSubstr("bodies[0].restitution: must be from 0 to 1, not 2"));
  Bytes run = good;
  run[12] = std::byte{3};
  EXPECT_THAT(refusal(resealed(run)), HasSubstr("a saved run"));
}

void expect_no_events(const Events& events) {
  EXPECT_THAT(events.contact_begins, IsEmpty());
  EXPECT_THAT(events.contact_ends, IsEmpty());
  EXPECT_THAT(events.sensor_enters, IsEmpty());
  EXPECT_THAT(events.sensor_exits, IsEmpty());
  EXPECT_THAT(events.woke, IsEmpty());
  EXPECT_THAT(events.slept, IsEmpty());
}

TEST(ForeignCaches, AreRebuiltWithoutWakingOrEvents) {
  World original = world();
  for (const JointId joint : original.joints()) original.remove_joint(joint).value();
  const std::vector<BodyId> bodies = original.bodies();
  for (const BodyId body : bodies) {
    if (original.body(body).value().user_data == 0) original.remove_body(body).value();
  }
  original.remove_body(body_in(original, kFalling)).value();
  run(original, 10);
  auto rebuilt = loaded<World>(with_foreign_caches(bytes_of(original)));
  EXPECT_EQ(rebuilt.state_hash(), original.state_hash());
  EXPECT_EQ(rebuilt.statistics().contacts, 3);
  for (int i = 0; i < 30; ++i) {
    run(rebuilt, 1);
    expect_no_events(rebuilt.events());
  }
  EXPECT_NEAR(state_of(rebuilt, kRestless).position.y, 0.5, 0.005);

  // The sleepers are linked again, and their contacts are known to have begun.
  rebuilt.remove_body(body_in(rebuilt, kLowerSleeper)).value();
  run(rebuilt, 1);
  EXPECT_THAT(rebuilt.events().woke, ElementsAre(body_in(rebuilt, kUpperSleeper)));
  EXPECT_EQ(rebuilt.events().contact_ends.size(), 2);
}

TEST(ForeignCaches, LeaveTheEventsThatWereDue) {
  World original = world();
  const BodyId restless = body_in(original, kRestless);
  original.remove_body(restless).value();
  auto rebuilt = loaded<World>(with_foreign_caches(bytes_of(original)));
  run(rebuilt, 1);
  EXPECT_THAT(rebuilt.events().contact_ends,
              testing::Contains(BodyPair{body_in(rebuilt, kGround), restless}));
  EXPECT_THAT(rebuilt.events().sensor_exits,
              ElementsAre(BodyPair{body_in(rebuilt, kSensor), restless}));
}

TEST(ForeignCaches, DoNotWakeASleeperThatABodyHadCreptNear) {
  World original;
  original.set_gravity({}).value();
  const Shape ball = Shape::sphere(0.5f).value();
  const BodyId sleeper = original.add_body({.shape = ball, .asleep = true}).value();
  const BodyId creeper = original
                             .add_body({.shape = ball,
                                        .position = {1.021f, 0, 0},
                                        .linear_velocity = {-0.06f, 0, 0},
                                        .can_sleep = false})
                             .value();
  run(original, 3);
  original.set_velocity(creeper, {}, {}).value();
  ASSERT_TRUE(original.body(sleeper).value().asleep);

  auto rebuilt = loaded<World>(with_foreign_caches(bytes_of(original)));
  run(rebuilt, 5);
  EXPECT_TRUE(rebuilt.body(sleeper).value().asleep);
  rebuilt.set_velocity(creeper, {-1, 0, 0}, {}).value();
  run(rebuilt, 3);
  EXPECT_NEAR(rebuilt.body(sleeper).value().linear_velocity.x, -0.5, 0.01);
}

TEST(ForeignCaches, DoNotWakeASleeperThatIsJoinedToAMovingPlatform) {
  World original = world();
  original.sleep(original.joint(original.joints()[0]).value().b).value();
  EXPECT_EQ(loaded<World>(with_foreign_caches(bytes_of(original))).state_hash(),
            original.state_hash());
}

// Each file holds `world()` or `solver()` as the first release of its format saved it, and is never
// to be written again. The parameters are the format, and whether its caches are skipped.
class Fixture : public testing::TestWithParam<std::tuple<int, bool>> {
 protected:
  template <class Simulation>
  static Simulation open(const std::string& name) {
    const auto [format, skips_caches] = GetParam();
    const Bytes bytes = fixture(name + "_" + std::to_string(format) + ".skerry");
    return loaded<Simulation>(skips_caches ? with_foreign_caches(bytes) : bytes);
  }
};
INSTANTIATE_TEST_SUITE_P(EachFormat, Fixture,
                         testing::Combine(testing::Values(1, 2), testing::Bool()));

// The writer of each format saved the same state. If nothing is lost, both load as equal states.
TEST(Format1, MigratesWhole) {
  EXPECT_TRUE(bytes_of(loaded<World>(fixture("world_2_in_format_1.skerry"))) ==
              bytes_of(loaded<World>(fixture("world_2.skerry"))));
  EXPECT_TRUE(bytes_of(loaded<Solver>(fixture("solver_2_in_format_1.skerry"))) ==
              bytes_of(loaded<Solver>(fixture("solver_2.skerry"))));
}

// One line for each field, with its tag, and for each value of an enumeration, with its number.
template <class Value>
void list_tags(std::set<std::string>& lines) {
  using namespace internal;
  if constexpr (schema::Described<Value>) {
    const auto list = [&]<class Member>(const schema::Field& field, const Member& /*member*/) {
      lines.insert(snapshot::feature_of<Value>(field) + " " + std::to_string(field.tag));
      list_tags<Member>(lines);
    };
    const Value record{};
    schema::Schema<Value>::fields(list, record);
  } else if constexpr (snapshot::Optional<Value> || snapshot::List<Value>) {
    list_tags<typename Value::value_type>(lines);
  } else if constexpr (schema::Named<Value>) {
    for (std::size_t i = 0; i < schema::Vocabulary<Value>::kWords.size(); ++i) {
      lines.insert(snapshot::feature_of(static_cast<Value>(i)) + " " + std::to_string(i));
    }
  }
}

// The fixtures cannot show this of the fields that they leave at their defaults.
TEST(Format2, KeepsEveryReleasedTag) {
  std::set<std::string> present;
  list_tags<internal::snapshot::SavedWorld>(present);
  list_tags<internal::snapshot::SavedSolver>(present);
  std::ifstream file("core/snapshot/fixtures/tags_2.txt");
  for (std::string line; std::getline(file, line);)
    EXPECT_EQ(present.erase(line), 1U) << "gone or renumbered: " << line;
  for (const std::string& line : present) ADD_FAILURE() << "add to tags_2.txt: " << line;
}

TEST_P(Fixture, WorldOpens) {
  const auto world = open<World>("world");
  EXPECT_EQ(world.settings(), (Settings{.gravity = Vec3{0, -10, 0},
                                        .substeps = 5,
                                        .sleep_when = {.time = 0.4f},
                                        .reduction = Reduction::kScored}));
  std::vector<BodyDef> defs;
  std::string shapes;
  for (const BodyId body : world.bodies()) {
    defs.push_back(world.body_def(body).value());
    shapes += std::to_string(static_cast<int>(defs.back().shape.geometry().type));
  }
  ASSERT_EQ(shapes, "2672201453220000020022");
  EXPECT_EQ(defs[3].shape, defs[4].shape);
  EXPECT_EQ(defs[8].shape.geometry().children[0].shape, defs[3].shape);
  EXPECT_EQ(defs[4].mass, 7);
  EXPECT_TRUE(defs[4].asleep);
  EXPECT_EQ(defs[6].density, 400);
  EXPECT_EQ(defs[6].restitution, 0.3f);
  EXPECT_EQ(defs[6].angular_damping, 0.2f);
  EXPECT_EQ(defs[7].friction, 0.1f);
  EXPECT_EQ(defs[7].lock, (AxisLocks{.x = true, .ry = true}));
  EXPECT_EQ(defs[7].filter, (Filter{3, 5, -2}));
  EXPECT_EQ(defs[8].sleep_when, (SleepRule{.linear = 0.1f, .time = 3}));
  EXPECT_TRUE(defs[10].sensor);
  EXPECT_TRUE(defs[18].bullet);
  const std::vector<JointId> joints = world.joints();
  ASSERT_EQ(joints.size(), 5);
  EXPECT_EQ(world.joint(joints[0]).value().tuning,
            (JointTuning{.limits = Limits{-1, 1}, .cone = 1.2f, .cone_damping = 2}));
  EXPECT_EQ(world.joint(joints[1]).value().tuning,
            (JointTuning{.motor = Motor{1, 50}, .break_torque = 1e7f}));
  EXPECT_EQ(world.joint(joints[2]).value().tuning,
            (JointTuning{.spring = Spring{2, 0.5f, 0.1f}, .collide = true}));
}

TEST_P(Fixture, WorldGoesOn) {
  auto world = open<World>("world");
  run(world, 60);
  EXPECT_NEAR(state_of(world, kFalling).linear_velocity.y, -20, 1e-3);
  EXPECT_NEAR(state_of(world, kPlatform).position.x, 1, 1e-4);
  EXPECT_NEAR(state_of(world, kLoaded).linear_velocity.x, 1, 1e-5);
  EXPECT_NEAR(state_of(world, kUpperSleeper).position.y, 1.5, 0.005);
  EXPECT_NEAR(world.joint(world.joints()[3]).value().travel, 1.02, 0.01);
  EXPECT_EQ(world.add_body({.shape = Shape::sphere(1).value()}).value(), (BodyId{18, 2}));
}

TEST_P(Fixture, SolverGoesOn) {
  auto solver = open<Solver>("solver");
  EXPECT_THAT(solver.stale_pairs(), ElementsAre(0));
  solver.step(kStep).value();
  expect_no_events(solver.events());
  EXPECT_TRUE(state_of(solver, kLowerSleeper).asleep);
  EXPECT_NEAR(state_of(solver, kRestless).position.x, 5 + 2 * 61 * kStep, 1e-3);

  solver.wake(body_in(solver, kLowerSleeper)).value();
  for (int i = 0; i < 25; ++i) solver.step(kStep).value();
  const std::array<std::uint64_t, 2> keys{7, ~0ULL};
  std::array<Contact, 2> sides;
  solver.pair_contacts(keys, sides).value();
  for (const Contact& side : sides) {
    EXPECT_NEAR(side.points[0].impulse + side.points[1].impulse, 9.81 * kStep / 2, 1e-3);
  }
}

}  // namespace
}  // namespace skerry::samples
