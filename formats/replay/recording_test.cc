// A recording, read back, must agree with what the world's own calls said as it was made.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <skerry/skerry.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "core/recording/recording_file.h"
#include "core/testing/cars.h"
#include "core/testing/edit.h"
#include "core/testing/random_source.h"
#include "core/testing/test_world.h"
#include "formats/replay/recorded_world.h"
#include "formats/replay/recording_reader.h"
#include "formats/replay/replay_builder.h"

namespace skerry::internal {
namespace {

namespace fs = std::filesystem;
using recording::Frame;
using replay::RecordedWorld;
using replay::RecordingReader;
using testing::HasSubstr;

std::string own_path() {
  return fs::path(testing::TempDir()) /
         testing::UnitTest::GetInstance()->current_test_info()->name();
}

std::vector<Frame> read_frames(const std::string& path) {
  RecordingReader reader = RecordingReader::open(path).value();
  std::vector<Frame> frames;
  while (frames.size() < reader.frame_count()) frames.push_back(reader.next().value());
  return frames;
}

// Records a world, and follows the file as it grows.
class Follower {
 public:
  explicit Follower(const RecorderOptions& options = {})
      : recorder(Recorder::create(own_path(), options).value()), has_contacts_(options.contacts) {
    file_.seekg(recording::kHeaderBytes);
  }

  // Records a frame, and compares the whole of what the file then says with the world.
  void check(World& world, float elapsed = kStep) {
    const std::uintmax_t start = fs::file_size(own_path());
    recorder.record(world, elapsed).value();
    std::vector<std::byte> bytes(last_size = fs::file_size(own_path()) - start);
    file_.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
    frame = recording::parse_frame(std::span(bytes).subspan(recording::kFramePrefixBytes)).value();
    told.apply(frame).value();

    std::size_t bodies = 0;
    std::size_t joints = 0;
    for (std::uint32_t i = 0; i < told.bodies().size(); ++i) bodies += told.has_body(i) ? 1 : 0;
    for (std::uint32_t i = 0; i < told.joints().size(); ++i) joints += told.has_joint(i) ? 1 : 0;
    ASSERT_EQ(bodies, world.statistics().bodies);
    ASSERT_EQ(joints, world.statistics().joints);
    ASSERT_EQ(told.awake_count(), world.statistics().awake_bodies);
    for (const BodyId body : world.bodies()) ASSERT_NO_FATAL_FAILURE(check_body(world, body));
    for (const JointId joint : world.joints()) ASSERT_NO_FATAL_FAILURE(check_joint(world, joint));
  }

  Recorder recorder;
  RecordedWorld told;
  Frame frame;
  std::size_t last_size = 0;

 private:
  // Half a quantum on each axis, and the rounding of floats.
  static testing::AssertionResult is_within(Vec3 told, Vec3 truth, float quantum) {
    return near(told, truth, 0.87f * quantum + 3e-7f * length(truth));
  }

  void check_body(const World& world, BodyId body) const {
    ASSERT_TRUE(told.has_body(body.index));
    const RecordedWorld::Body& own = told.bodies()[body.index];
    const BodyDef def = world.body_def(body).value();
    ASSERT_EQ(own.def.id, body);
    ASSERT_EQ(own.def.enabled, def.enabled);
    ASSERT_EQ(told.shape(own.def.shape).bounds(), def.shape.bounds());
    if (!def.enabled) return;
    const BodyState truth = world.body(body).value();
    const recording::PackedState& state = told.state(body.index);
    ASSERT_EQ(own.def.type, truth.type);
    ASSERT_EQ(own.def.sensor, def.sensor);
    ASSERT_TRUE(truth.mass == 0 || own.def.mass.mass == truth.mass);
    ASSERT_LE(own.def.quantum, 1e-4f * world.settings().length_unit);
    ASSERT_TRUE(is_within(state.position, truth.position, own.def.quantum));
    ASSERT_TRUE(is_within(state.linear_velocity, truth.linear_velocity, 4 * own.def.quantum));
    ASSERT_TRUE(is_within(state.angular_velocity, truth.angular_velocity, 0x1p-11f));
    ASSERT_TRUE(near(rotate(state.rotation, kX), rotate(truth.rotation, kX), 3e-4f));
    std::vector<BodyId> waits_for;
    const AwakeReport report = world.why_awake(body, waits_for).value();
    ASSERT_EQ(state.reason, static_cast<float>(report.reason));
    if (report.reason == AwakeReason::kWaiting) check_island(world, body, waits_for);
    if (report.reason == AwakeReason::kNotAwake) {
      ASSERT_EQ(state.island, static_cast<float>(truth.island));
    }

    std::vector<WheelState> wheels;
    if (!world.wheels(body, wheels)) wheels.clear();
    ASSERT_EQ(own.wheels.size(), wheels.size());
    for (std::size_t i = 0; i < wheels.size(); ++i) ASSERT_EQ(own.wheels[i].pose, wheels[i].pose);
  }

  // Without contacts, an island may also hold bodies that have just left.
  void check_island(const World& world, BodyId body, const std::vector<BodyId>& waits_for) const {
    std::vector<BodyId> blockers;
    for (const BodyId other : world.bodies()) {
      const recording::PackedState& state = told.state(other.index);
      if (state.island == told.state(body.index).island && state.reason != 0 &&
          state.reason != static_cast<float>(AwakeReason::kWaiting))
        blockers.push_back(other);
    }
    EXPECT_THAT(blockers, testing::IsSupersetOf(waits_for));
    EXPECT_TRUE(!has_contacts_ || blockers == waits_for);
  }

  void check_joint(const World& world, JointId joint) const {
    ASSERT_TRUE(told.has_joint(joint.index));
    const RecordedWorld::Joint& own = told.joints()[joint.index];
    const JointDef def = world.joint_def(joint).value();
    ASSERT_EQ(own.def.id, joint);
    ASSERT_EQ(own.def.limits, def.tuning.limits);
    ASSERT_EQ(own.def.b, def.b);
    ASSERT_TRUE(near(own.def.frame_a.position, def.frame_a.value_or(Pose{}).position, 1e-3f));
    const Result<BodyState> b = world.body(def.b);
    if (b && b.value().type == BodyType::kDynamic) {
      ASSERT_FLOAT_EQ(own.force, length(world.joint(joint).value().force));
    }
  }

  std::ifstream file_{own_path(), std::ios::binary};
  bool has_contacts_;
};

TEST(Recording, AgreesWithTheWorldThroughRandomEditsAndChangesNothing) {
  for (std::uint32_t seed = 0; seed < 24; ++seed) {
    RandomSource random(seed);
    std::vector<std::uint8_t> bytes(40 * sizeof(Edit));
    for (std::uint8_t& byte : bytes) byte = random.below(256);
    World world = make_playground();
    World twin = make_playground();
    Follower follower({.contacts = seed % 2 == 0});
    Snapshot earlier = world.snapshot();
    for (Edit edit : decode_edits(bytes)) {
      SCOPED_TRACE("seed " + std::to_string(seed) + ", " + describe(edit));
      edit.spoiled = 0;
      if (edit.action == EditKind::kAddCrowd || random.below(4) == 0) edit.action = EditKind::kStep;
      // Some frames come between an edit and its step, and some only after many steps.
      apply(world, edit, [&](const Call& call) {
        if (!HasFailure() && random.below(8) < (call.time_step > 0 ? 7 : 3))
          follower.check(world, call.time_step);
      });
      ASSERT_FALSE(HasFailure());
      apply(twin, edit);
      if (random.below(16) != 0) continue;
      Snapshot now = world.snapshot();
      for (World* each : {&world, &twin}) each->restore(earlier).value();
      earlier = std::move(now);
    }
    EXPECT_EQ(fingerprint(world), fingerprint(twin));
  }
}

TEST(Recording, FollowsWhatGamesDo) {
  FloorWorld world;
  Follower follower;
  const BodyId car = add_car(world);
  const BodyId walker = world.add_character({.position = {5, 0, 0}}).value();
  std::array<BodyId, 1> chunk;
  for (int i = 0; i < 200 && !HasFailure(); ++i) {
    if (i == 5) drive(world, car, {.steer = 0.2f, .drive_torque = 100});
    if (i == 30) drive(world, car, {.brake_torque = 3000});
    if (i == 40) {
      const BodyDef crate{.shape = box(), .position = {-9, 0.5f, 0}, .asleep = true};
      world.load_chunk({&crate, 1}, chunk).value();
    }
    if (i == 50) world.set_enabled(chunk[0], false).value();
    if (i == 60) world.unload_chunk(chunk).value();
    if (i == 70) world.shift_origin({1000, 0, 0}).value();
    if (i == 190) world.set_vehicle(car, {}).value();
    world.run_steps();
    const CharacterMove move{
        .character = walker, .velocity = {0, 0, 1}, .height = i < 20 ? 1.8f : 1};
    world.move_characters({&move, 1}, kStep).value();
    follower.check(world);
  }
}

TEST(Recording, OneRecorderMayTakeTurnsAtWorldsAndOneWorldAtRecorders) {
  SleepingWorld first;
  FloorWorld second;
  Follower follower;
  Recorder other = Recorder::create(own_path() + ".other").value();
  for (int i = 0; i < 4; ++i) {
    follower.check(first);
    first.add({.type = BodyType::kStatic, .position = {20, 3.0f * i, 0}});
    other.record(first, 0).value();
    follower.check(first);
    follower.check(second);
  }
}

TEST(Recording, SleepersTakeNoBytes) {
  const auto frame_size = [](int sleepers) {
    FloorWorld world;
    for (int i = 0; i < sleepers; ++i) world.add({.position = {2.0f * i, 9, 0}, .asleep = true});
    Follower follower;
    for (int i = 0; i < 3; ++i) {
      follower.check(world);
      world.run_steps();
    }
    return follower.last_size;
  };
  EXPECT_EQ(frame_size(300), frame_size(1));
}

TEST(Recording, SleepersThatABodyAddedAsleepJoinsDoNotKeepTheirOldIslands) {
  for (const bool records_before_the_step : {false, true}) {
    FloorWorld world;
    std::vector<BodyId> towers;
    for (const Vec3 place : {Vec3{-1, 0.5f, 0}, {-1, 1.5f, 0}, {1, 0.5f, 0}, {1, 1.5f, 0}})
      towers.push_back(world.add({.position = place, .asleep = true}));
    Follower follower;
    world.run(2 * kStep, [&] { follower.check(world); });
    ASSERT_NE(follower.told.state(towers[0].index).island,
              follower.told.state(towers[2].index).island);
    world.add({.shape = box({1.5f, 0.5f, 0.5f}), .position = 2.5f * kY, .asleep = true});
    if (records_before_the_step) follower.check(world, 0);
    world.run(2 * kStep, [&] { follower.check(world); });
    EXPECT_EQ(follower.told.awake_count(), 0u);
    EXPECT_EQ(follower.told.state(towers[0].index).island,
              follower.told.state(towers[2].index).island);
  }
}

TEST(Recording, SleepersThatWakeAndSleepBetweenFramesDoNotKeepTheirOldIslands) {
  FloorWorld world;
  std::vector<BodyId> row;
  for (const float x : {0.0f, 2.0f, 4.0f})
    row.push_back(world.add({.position = {x, 0.5f, 0}, .asleep = true}));
  Follower follower;
  const auto are_ends_told_together = [&] {
    world.run(2 * kStep, [&] { follower.check(world); });
    EXPECT_EQ(follower.told.awake_count(), 0u);
    return follower.told.state(row[0].index).island == follower.told.state(row[2].index).island;
  };
  EXPECT_FALSE(are_ends_told_together());
  for (const BodyId end : {row[0], row[2]})
    world.add_joint({.type = JointType::kFixed, .a = row[1], .b = end}).value();
  world.sleep(row[0]).value();
  EXPECT_TRUE(are_ends_told_together());
  world.remove_body(row[1]).value();
  world.sleep(std::array{row[0], row[2]}).value();
  EXPECT_FALSE(are_ends_told_together());
}

TEST(Recording, KeepsBodiesThatAreTinyFarOrFast) {
  TestWorld world({});
  world.add({.shape = Shape::sphere(1e-4f).value(), .linear_velocity = {1e-3f, 0, 0}});
  world.add({.position = {9e8f, 0, 0}, .linear_velocity = {0, 3, 0}});
  world.add({.position = {0, 9, 0}, .linear_velocity = {0, 4e5f, 0}, .angular_velocity = 90 * kX});
  Follower follower;
  world.run(0.2f, [&] { follower.check(world); });
  EXPECT_LT(follower.told.bodies()[1].def.quantum, 1e-6f);
}

// A weight of 10 kg hangs from a hook, which is given a breaking force of 50 N before step 20. A
// car and a compound stand by.
void record_sample(const std::string& path) {
  FloorWorld world;
  Recorder recorder = Recorder::create(path, {.contacts = true}).value();
  const BodyId weight = world.add({.position = {0, 1.5f, 5}, .mass = 10, .can_sleep = false});
  const JointId hook = world.join({.type = JointType::kHinge,
                                   .b = weight,
                                   .anchor = {0, 2.5f, 5},
                                   .axis = kZ,
                                   .tuning = {.limits = Limits{-0.5f, 1}}});
  add_car(world);
  const std::array<ChildShape, 2> parts{{{box()}, {Shape::sphere(0.3f).value(), kY}}};
  world.add({.shape = Shape::compound(parts).value(), .position = {3, 0.5f, 0}});
  recorder.name(weight, "weight <é>").value();
  recorder.name(hook, "hook").value();
  recorder.record(world, 0).value();
  for (int step = 1; step <= 60; ++step) {
    if (step == 20) {
      world.tune_joint(hook, {.break_force = 50}).value();
      recorder.mark("weaken the hook", weight).value();
    }
    world.run_steps();
    recorder.record(world, kStep).value();
  }
}

void expect_sample(const std::string& path) {
  const std::vector<Frame> frames = read_frames(path);
  ASSERT_EQ(frames.size(), 61u);
  ASSERT_EQ(frames[0].names.size(), 2u);
  const auto [name, weight, none] = frames[0].names[0];
  const JointId hook = frames[0].names[1].joint;
  EXPECT_EQ(name, "weight <é>");
  EXPECT_EQ(frames[20].marks.at(0).text, "weaken the hook");
  EXPECT_EQ(frames[20].broken_joints, std::vector{hook});
  RecordedWorld told;
  std::vector<recording::RecordedHit> hits;
  for (const Frame& frame : frames) {
    told.apply(frame).value();
    hits.insert(hits.end(), frame.hits.begin(), frame.hits.end());
    EXPECT_EQ(told.has_joint(hook.index), frame.step < 20);
    if (frame.step == 19) {
      EXPECT_NEAR(told.joints()[hook.index].force, 10 * kG, 0.1);
      EXPECT_EQ(told.joints()[hook.index].def.limits, (Limits{-0.5f, 1}));
    }
    if (frame.step == 40) {
      EXPECT_NEAR(told.state(weight.index).linear_velocity.y, -kG * 20 * kStep, 0.01);
    }
  }
  // It has fallen one metre.
  ASSERT_EQ(hits.size(), 1u);
  EXPECT_NEAR(hits[0].speed, std::sqrt(2 * kG), 0.2);
  EXPECT_EQ(told.bodies()[weight.index].points.size(), 4u);
  EXPECT_EQ(told.bodies()[3].wheels.size(), 4u);
  EXPECT_EQ(told.shape(told.bodies()[4].def.shape).geometry().children.size(), 2u);
}

TEST(Recording, DoesNotRepeatTheEventsOfAStep) {
  FloorWorld world;
  world.join({.b = world.add({.position = {0, 5, 0}}), .tuning = {.break_force = 1}});
  Follower follower;
  world.run(kStep);
  for (const std::size_t breaks : {1, 0}) {
    follower.check(world, kStep / 2);
    EXPECT_EQ(follower.frame.broken_joints.size(), breaks);
  }
}

TEST(Recording, DoesNotRenameThePastOrCountBackAfterARestore) {
  FloorWorld world;
  const Snapshot start = world.snapshot();
  Recorder recorder = Recorder::create(own_path()).value();
  for (const auto& [name, size] : {std::pair("crate", 1.0f), {"grenade", 0.1f}}) {
    world.restore(start).value();
    recorder.name(world.add({.shape = box({size, size, size}), .position = 5 * kY}), name).value();
    world.run(2 * kStep, [&] { recorder.record(world, kStep).value(); });
  }
  replay::ReplayBuilder builder;
  for (const Frame& frame : read_frames(own_path())) builder.add(frame).value();
  const std::string header = builder.finish("", "").header;
  EXPECT_THAT(header, testing::HasSubstr(R"("crate","grenade")"));
  EXPECT_THAT(header, testing::ContainsRegex(R"("frames":\[\[1,.*\],\[2,.*\],\[3,.*\],\[4,)"));
  EXPECT_THAT(header, testing::HasSubstr("the world went back to its step 1"));
}

TEST(Recording, OfManyJointsTakesTheirLoadsInTurn) {
  World world;
  std::vector<JointId> hooks;
  for (int i = 0; i < 1024; ++i) {
    const Vec3 at{2.0f * static_cast<float>(i), 0, 0};
    const BodyId weight = world.add_body({.shape = box(), .position = at, .mass = 10}).value();
    hooks.push_back(world.add_joint({.type = JointType::kBall, .b = weight, .anchor = at}).value());
  }
  Recorder recorder = Recorder::create(own_path()).value();
  for (int step = 0; step < 10; ++step) {
    if (step == 6) world.set_gravity({0, -2, 0}).value();
    world.step(kStep).value();
    recorder.record(world, kStep).value();
  }
  RecordedWorld told;
  const std::vector<Frame> frames = read_frames(own_path());
  for (const Frame& frame : frames) told.apply(frame).value();
  EXPECT_EQ(frames.back().load_period, 4);
  EXPECT_EQ(frames.back().loads.size(), 256);
  for (const JointId hook : hooks) ASSERT_NEAR(told.joints()[hook.index].force, 10 * 2, 0.1);
}

TEST(Recording, HasNamesMarksEventsAndLoads) {
  record_sample(own_path());
  expect_sample(own_path());
}

// This file was written by `record_sample`, and is never written again.
TEST(Recording, OfVersion1StillOpens) { expect_sample("formats/replay/fixtures/recording_1.skr"); }

TEST(Recording, ThatIsCutAnywhereKeepsItsWholeFrames) {
  FloorWorld world;
  world.add({.position = {0, 5, 0}});
  Recorder recorder = Recorder::create(own_path()).value();
  std::vector<std::uintmax_t> ends;
  world.run(0.1f, [&] {
    recorder.record(world, kStep).value();
    ends.push_back(fs::file_size(own_path()));
  });
  for (std::uintmax_t size = ends.back(); size >= ends.front(); --size) {
    fs::resize_file(own_path(), size);
    EXPECT_EQ(read_frames(own_path()).size(), std::ranges::upper_bound(ends, size) - ends.begin());
    EXPECT_NE(RecordingReader::open(own_path()).value().is_cut_short(),
              std::ranges::binary_search(ends, size));
  }
  fs::resize_file(own_path(), ends.front() - 1);
  EXPECT_THAT(RecordingReader::open(own_path()).error().cause, HasSubstr("no whole frame"));
}

TEST(Recording, WithAnyByteDamagedIsRefusedAndNotMisread) {
  FloorWorld world;
  world.add({.position = {0, 5, 0}});
  Recorder recorder = Recorder::create(own_path()).value();
  world.run(0.05f, [&] { recorder.record(world, kStep).value(); });
  std::fstream file(own_path(), std::ios::binary | std::ios::in | std::ios::out);
  const auto flip = [&](std::streamoff at) {
    const int byte = file.seekg(at).get();
    file.seekp(at).put(static_cast<char>(byte ^ 0x10)).flush();
  };
  for (std::uintmax_t at = 0; at < fs::file_size(own_path()); ++at) {
    flip(static_cast<std::streamoff>(at));
    Result<RecordingReader> reader = RecordingReader::open(own_path());
    bool is_sound = reader.ok();
    for (std::size_t i = 0; is_sound && i < reader.value().frame_count(); ++i)
      is_sound = reader.value().next().ok();
    EXPECT_FALSE(is_sound) << at;
    flip(static_cast<std::streamoff>(at));
  }
}

TEST(Recording, BadInputIsRefusedByName) {
  EXPECT_THAT(Recorder::create(own_path() + "/no/folder").error().message(),
              HasSubstr("No such file or directory"));
  World world;
  Recorder recorder = Recorder::create(own_path()).value();
  EXPECT_EQ(recorder.record(world, kNaN).error().field, "elapsed");
  EXPECT_EQ(recorder.record(world, -1).error().field, "elapsed");
  EXPECT_EQ(recorder.name(BodyId{}, "x").error().field, "body");
  EXPECT_EQ(recorder.name(JointId{}, "x").error().field, "joint");
  EXPECT_EQ(recorder.mark(std::string(4097, 'x')).error().code, ErrorCode::kLimitExceeded);
  recorder.record(world, 0).value();
  EXPECT_TRUE(read_frames(own_path()).at(0).marks.empty());
}

}  // namespace
}  // namespace skerry::internal
