// The worlds of a batch, each beside a World that is given the same calls.
#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <skerry/batch.h>

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "core/testing/cars.h"
#include "core/testing/cases.h"
#include "core/testing/edit.h"
#include "core/testing/random_source.h"
#include "core/testing/serial_executor.h"
#include "core/testing/shape_builders.h"

namespace skerry::internal {
namespace {

using Reach = std::map<std::string_view, int>;

void apply_random_edit(World& world, RandomSource& random) {
  std::array<std::uint8_t, sizeof(Edit)> bytes;
  for (std::uint8_t& byte : bytes) byte = random.below(256);
  Edit edit = decode_edits(bytes).front();
  edit.spoiled = 0;
  if (edit.action != EditKind::kAddCrowd) apply(world, edit);
}

// It has once had so many bodies and joints, and so leaves room for them.
World make_original(RandomSource& random, int room) {
  World world = make_playground();
  std::vector<BodyId> extras(room);
  for (BodyId& body : extras) {
    body = world.add_body({.shape = ball()}).value();
    world.add_joint({.b = body}).value();
  }
  for (const BodyId body : extras) world.remove_body(body).value();
  if (random.one_in(2)) {
    add_car(world, {-3, 0.2f, 0});
    world.add_character({.position = {3, 0, 0}}).value();
  }
  for (int i = 0; i < 12; ++i) apply_random_edit(world, random);
  return world;
}

template <class Item>
Item pick(const std::vector<Item>& items, RandomSource& random) {
  return items.empty() ? Item{} : items[random.below(static_cast<int>(items.size()))];
}

class Twins {
 public:
  Twins(RandomSource& random, Reach& reach)
      : random_(random),
        reach_(reach),
        original_(make_original(random, random.one_in(3) ? 150 : 50)),
        batch_(Batch::copies_of(original_, alone_.size()).value()) {
    for (World& world : alone_) world.restore(original_.snapshot()).value();
  }

  void take_turn() {
    const int kind = random_.below(12);
    const int world = random_.below(static_cast<int>(alone_.size()));
    if (kind < 3) return step();
    if (kind < 6) return edit_through_snapshot(world);
    if (kind < 10) return call_both(world);
    if (kind == 10) {
      batch_.reset(world).value();
      return alone_[world].restore(original_.snapshot()).value();
    }
    // Each goes on from the copy that the other kind made.
    Snapshot taken;
    batch_.snapshot(0, taken).value();
    batch_.restore(world, alone_[0].snapshot()).value();
    alone_[world].restore(taken).value();
  }

  void compare() {
    Snapshot taken;
    for (std::size_t world = 0; world < alone_.size(); ++world) {
      batch_.snapshot(world, taken).value();
      RC_ASSERT(first_difference(taken, alone_[world].snapshot()).value().message() ==
                Difference().message());
      RC_ASSERT(batch_.state_hash(world).value() == alone_[world].state_hash());
      compare_events(batch_.events(world).value(), alone_[world].events());
    }
  }

 private:
  void step() {
    SerialExecutor executor(3, SerialExecutor::kForwards);
    const float time_step = random_.one_in(4) ? 1 / 144.0f : 1 / 60.0f;
    for (int steps = 1 + random_.below(9); steps > 0; --steps) {
      batch_.step(time_step, random_.one_in(2) ? &executor : nullptr).value();
      for (World& world : alone_) world.step(time_step).value();
    }
  }

  void edit_through_snapshot(std::size_t number) {
    World& world = alone_[number];
    const Snapshot before = world.snapshot();
    for (int i = 0; i < 3; ++i) apply_random_edit(world, random_);
    if (random_.one_in(8)) static_cast<void>(world.shift_origin(random_.vector(3)).ok());
    const bool fits = batch_.restore(number, world.snapshot()).ok();
    ++reach_[fits ? "restores" : "refusals"];
    if (!fits) world.restore(before).value();
  }

  void call_both(std::size_t number) {
    World& world = alone_[number];
    const BodyId body = pick(world.bodies(), random_);
    const JointId joint = pick(world.joints(), random_);
    const Vec3 vector = random_.vector(random_.one_in(3) ? 60 : 3);
    const auto agree = [&](const Result<void>& ours, const Result<void>& theirs) {
      RC_ASSERT((ours ? "" : ours.error().message()) == (theirs ? "" : theirs.error().message()));
      reach_["calls"] += ours ? 1 : 0;
    };
    switch (random_.below(7)) {
      case 0:
        return agree(batch_.set_gravity(number, vector), world.set_gravity(vector));
      case 1:
        return agree(batch_.set_pose(number, body, {vector}), world.set_pose(body, {vector}));
      case 2:
        return agree(batch_.set_velocity(number, body, vector, vector),
                     world.set_velocity(body, vector, vector));
      case 3:
        return agree(batch_.apply_force(number, body, 100 * vector),
                     world.apply_force(body, 100 * vector));
      case 4: {
        const JointTuning tuning{.break_force = 100 * length(vector),
                                 .drive = Drive{.stiffness = 50, .damping = 2}};
        agree(batch_.tune_joint(number, joint, tuning), world.tune_joint(joint, tuning));
        const std::array targets{JointTarget{.joint = joint, .target = vector.x}};
        return agree(batch_.set_joint_targets(number, targets), world.set_joint_targets(targets));
      }
      default: {
        if (body == BodyId{}) return;
        BodyDef def = batch_.body_def(number, body).value();
        def.mass = random_.between(1, 3000);
        def.friction = random_.between(0, 1);
        def.restitution = random_.between(0, 1);
        def.bullet = random_.one_in(2);
        def.asleep = random_.one_in(4);
        return agree(batch_.set_body_def(number, body, def), world.set_body_def(body, def));
      }
    }
  }

  void compare_events(const Events& ours, const Events& theirs) {
    const auto same = [&](auto Events::* list, std::string_view name) {
      RC_ASSERT(std::ranges::equal(ours.*list, theirs.*list));
      reach_[name] += static_cast<int>((ours.*list).size());
    };
    same(&Events::contact_begins, "contact_begins");
    same(&Events::contact_ends, "contact_ends");
    same(&Events::contact_hits, "contact_hits");
    same(&Events::sensor_enters, "sensor_enters");
    same(&Events::sensor_exits, "sensor_exits");
    same(&Events::slept, "slept");
    same(&Events::woke, "woke");
    same(&Events::moved, "moved");
    same(&Events::lost, "lost");
    same(&Events::broken_joints, "broken_joints");
  }

  RandomSource& random_;
  Reach& reach_;
  std::array<World, 5> alone_;
  World original_;
  Batch batch_;
};

TEST(BatchProperty, EachWorldGetsTheBitsThatItWouldGetAlone) {
  Reach reach;
  check_cases(25, 100, [&] {
    RandomSource random(any_seed());
    Twins twins(random, reach);
    for (int turn = 0; turn < 60; ++turn) {
      twins.take_turn();
      twins.compare();
    }
  });
  expect_reach(reach, {{"restores", 200},
                       {"refusals", 5},
                       {"calls", 200},
                       {"contact_begins", 200},
                       {"contact_hits", 100},
                       {"sensor_enters", 5},
                       {"slept", 20},
                       {"woke", 20},
                       {"broken_joints", 5}});
}

}  // namespace
}  // namespace skerry::internal
