#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <skerry/solver.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <limits>
#include <map>
#include <random>
#include <vector>

#include "core/base/key_table.h"
#include "core/math/rotation.h"

namespace skerry {
namespace {

using namespace internal;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr float kStep = 1.0f / 60;
constexpr float kGravity = 9.81f;
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

using Bytes = std::vector<std::byte>;
Bytes bytes_of(const Solver& solver) { return solver.snapshot().to_bytes().value(); }

// A crate of 1 m and 2 kg on the ground.
class Crate : public testing::Test {
 protected:
  BodyState state() { return solver.body(crate).value(); }

  // A grid on its underside, with no features, over the part from `left` to `right`.
  PairDef underside(std::uint64_t key = 1, float left = -0.5f, float right = 0.5f, int side = 2) {
    std::vector<PairPoint>& points = storage.emplace_back();
    const BodyState now = state();
    for (int i = 0; i < side; ++i) {
      for (int k = 0; k < side; ++k) {
        const Vec3 local{left + (right - left) * i / (side - 1), -0.5f,
                         1.0f * k / (side - 1) - 0.5f};
        const Vec3 point = to_world({now.position, now.rotation}, local);
        points.push_back({point, point.y});
      }
    }
    return {.key = key, .a = ground, .b = crate, .points = points};
  }

  void send(const std::vector<PairDef>& pairs) { solver.set_pairs(pairs).value(); }
  void run(int steps) {
    for (int i = 0; i < steps; ++i) solver.step(kStep).value();
  }
  void settle() {
    send({underside()});
    run(40);
    ASSERT_TRUE(state().asleep);
  }
  Contact contact(std::uint64_t key) {
    Contact found;
    solver.pair_contacts({&key, 1}, {&found, 1}).value();
    return found;
  }
  float impulse(std::uint64_t key) {
    float sum = 0;
    for (const ContactPoint& point : contact(key).points) sum += point.impulse;
    return sum;
  }

  Solver solver;
  BodyId ground = solver.add_body({.type = BodyType::kStatic}).value();
  BodyId crate = solver
                     .add_body({.position = {0, 0.5f, 0},
                                .mass = {.mass = 2, .moments = splat(1.0f / 3)},
                                .radius = 0.87f,
                                .user_data = 42})
                     .value();
  std::deque<std::vector<PairPoint>> storage;
};

TEST_F(Crate, SendingAnOffCentreStaticsPoseAgainDoesNotWakeIt) {
  const Pose pose{{0.1f, 0, 0}};
  ground = solver
               .add_body({.type = BodyType::kStatic,
                          .position = pose.position,
                          .mass = {.center = {0.5f, 0, 0}}})
               .value();
  settle();
  solver.set_pose(ground, pose).value();
  EXPECT_TRUE(state().asleep);
}

TEST_F(Crate, StaysPutOnceMadeStatic) {
  solver.set_type(crate, BodyType::kStatic).value();
  const Vec3 start = state().position;
  run(10);
  EXPECT_EQ(state().position, start);
}

TEST_F(Crate, RestsOnAPairThatWasSentOnce) {
  send({underside(1, -0.5f, 0.5f, 30)});
  run(1);
  EXPECT_EQ(solver.events().contact_begins.size(), 1);
  run(20);
  EXPECT_EQ(contact(1).point_count, 4);
  EXPECT_NEAR(impulse(1), 2 * kGravity * kStep, 1e-4);
  EXPECT_THAT(solver.stale_pairs(), IsEmpty());
  run(20);
  EXPECT_NEAR(state().position.y, 0.5, 0.005);
  EXPECT_TRUE(state().asleep);
  EXPECT_EQ(state().user_data, 42);
}

TEST_F(Crate, SlidesOnPairsThatAreSentWhenStale) {
  solver.set_velocity(crate, {3, 0, 0}, {}).value();
  send({underside()});
  int sent = 0;
  for (int i = 0; i < 100; ++i) {
    run(1);
    if (solver.stale_pairs().empty()) continue;
    EXPECT_THAT(solver.stale_pairs(), ElementsAre(1));
    send({underside()});
    ++sent;
  }
  EXPECT_NEAR(state().position.x, 9 / (2 * 0.6 * kGravity), 0.02);
  EXPECT_GT(sent, 20);
  EXPECT_LT(sent, 35);  // It slides for 31 steps.
}

TEST_F(Crate, SleepsOnTimeThoughItsPairIsSentOnEveryStep) {
  for (int i = 0; i < 100; ++i) {
    send({underside()});
    run(1);
    if (i >= 31) ASSERT_TRUE(state().asleep) << i;
    ASSERT_THAT(solver.events().woke, IsEmpty());
    ASSERT_THAT(solver.events().contact_ends, IsEmpty());
  }
}

TEST_F(Crate, KeepsTheForcesOfPointsWithoutFeaturesInAnyOrder) {
  const auto loaded_step = [&] {
    solver.apply_torque(crate, {1, 0, 3}).value();
    run(1);
  };
  send({underside()});
  for (int i = 0; i < 30; ++i) loaded_step();
  const Contact before = contact(1);
  const PairDef again = underside();
  std::ranges::reverse(storage.back());
  send({again});
  EXPECT_GT(std::abs(before.points[0].impulse - before.points[3].impulse), 0.01);
  for (int i = 0; i < 4; ++i) EXPECT_EQ(contact(1).points[i].impulse, before.points[3 - i].impulse);
}

TEST_F(Crate, TouchesOnceThroughSeveralKeysWithTheirOwnFriction) {
  solver.set_velocity(crate, {0, 0, 5}, {}).value();
  std::size_t begins = 0;
  for (int i = 0; i < 10; ++i) {
    std::vector pairs{underside(1, -0.5f, -0.4f), underside(2, 0.4f, 0.5f)};
    pairs[0].friction = 0;
    pairs[1].friction = 0.1f;
    send(pairs);
    run(1);
    begins += solver.events().contact_begins.size();
  }
  EXPECT_EQ(begins, 1);
  EXPECT_EQ(length(contact(1).friction_impulse), 0);
  EXPECT_NEAR(length(contact(2).friction_impulse), 0.1f * impulse(2), 1e-3);
  EXPECT_NEAR(impulse(1) + impulse(2), 2 * kGravity * kStep, 0.01);

  send({{.key = 1}, {.key = 2}, underside(3)});
  run(1);
  EXPECT_THAT(solver.events().contact_begins, IsEmpty());
  EXPECT_THAT(solver.events().contact_ends, IsEmpty());
  EXPECT_EQ(solver.statistics().contacts, 1);
}

TEST_F(Crate, FallsWhenItsSupportIsRemoved) {
  settle();
  solver.remove_pairs(std::array<std::uint64_t, 3>{1, 99, 1});
  run(1);
  EXPECT_THAT(solver.events().woke, ElementsAre(crate));
  EXPECT_THAT(solver.events().contact_ends, ElementsAre(BodyPair{ground, crate}));
  EXPECT_NEAR(state().linear_velocity.y, -kGravity * kStep, 1e-5);
  EXPECT_EQ(contact(1).a, BodyId{});
}

TEST_F(Crate, IsWokenByANewStaticOnlyIfThatPushes) {
  settle();
  const BodyId wall = solver.add_body({.type = BodyType::kStatic}).value();
  std::array<PairPoint, 1> point{{{{-0.5f, 0.5f, 0}, 0.015f}}};
  const PairDef pair{.key = 2, .a = wall, .b = crate, .normal = {1, 0, 0}, .points = point};
  for (const PairDef& next : {pair, PairDef{.key = 2}, pair}) {
    send({next});
    run(1);
    EXPECT_TRUE(state().asleep);
    EXPECT_THAT(solver.events().moved, IsEmpty());
  }
  point[0].separation = -0.05f;
  send({pair});
  EXPECT_FALSE(state().asleep);
  solver.remove_pairs(std::array<std::uint64_t, 1>{2});
  solver.sleep(crate).value();
  send({pair});
  run(60);
  EXPECT_NEAR(state().position.x, 0.05, 0.01);
}

TEST_F(Crate, IsWokenWhenItsGroundChanges) {
  settle();
  solver.set_pose(ground, {}).value();
  EXPECT_TRUE(state().asleep);
  const Snapshot asleep = solver.snapshot();

  solver.set_pose(ground, {.position = {0, -1, 0}}).value();
  EXPECT_FALSE(state().asleep);

  solver.restore(asleep).value();
  PairDef icy = underside();
  icy.friction = 0;
  send({icy});
  EXPECT_FALSE(state().asleep);

  solver.restore(asleep).value();
  const PairDef sunk = underside();
  for (PairPoint& point : storage.back()) point.separation += 0.1f;
  send({sunk});
  run(60);
  EXPECT_NEAR(state().position.y, 0.4, 0.006);
}

TEST_F(Crate, LosesItsKeysWithABodyATypeOrAJoint) {
  settle();
  const Snapshot start = solver.snapshot();
  const JointId joint = solver.add_joint({.a = ground, .b = crate}).value();
  send({underside()});
  EXPECT_EQ(contact(1).point_count, 0);
  solver.tune_joint(joint, {.collide = true}).value();
  send({underside()});
  EXPECT_EQ(contact(1).point_count, 4);

  solver.restore(start).value();
  SolverBodyDef def = solver.body_def(crate).value();
  def.type = BodyType::kKinematic;
  solver.set_body_def(crate, def).value();
  send({underside(2)});
  EXPECT_EQ(solver.statistics().contacts, 0);

  solver.restore(start).value();
  solver.remove_body(ground).value();
  EXPECT_EQ(contact(1).point_count, 0);
  EXPECT_FALSE(state().asleep);
}

TEST_F(Crate, RefusesAWholeCallForOneBadEntry) {
  settle();
  const Bytes before = bytes_of(solver);
  const auto refusal = [&](const PairDef& bad) {
    const Result<void> result = solver.set_pairs(std::array{PairDef{.key = 1}, underside(2), bad});
    EXPECT_TRUE(bytes_of(solver) == before);
    return result.ok() ? "" : result.error().message();
  };
  const std::span<const PairPoint> points = underside().points;
  const std::array<PairPoint, 2> bad_points{{{}, {.separation = kNan}}};
  EXPECT_EQ(refusal(underside(1)), "pairs[2].key: is 1, as is that of pairs[0]");
  EXPECT_EQ(refusal(underside(2)), "pairs[2].key: is 2, as is that of pairs[1]");
  EXPECT_THAT(refusal({.b = crate, .points = points}), HasSubstr("pairs[2].a: names no body"));
  EXPECT_THAT(refusal({.a = crate, .b = crate, .points = points}), HasSubstr("must differ"));
  EXPECT_THAT(refusal({0, ground, crate, {0, kNan, 0}, 0, 0, points}), HasSubstr("normal"));
  EXPECT_THAT(refusal({0, ground, crate, {0, 1, 0}, -1, 0, points}), HasSubstr("friction"));
  EXPECT_EQ(refusal({.a = ground, .b = crate, .points = bad_points}),
            "pairs[2].points[1].separation: must be finite, not NaN");

  std::array<BodyId, 2> made;
  EXPECT_EQ(
      solver.add_bodies(std::array<SolverBodyDef, 2>{{{}, {.radius = -1}}}, made).error().message(),
      "defs[1].radius: must be positive, not -1");
  EXPECT_TRUE(bytes_of(solver) == before);
}

TEST(Solver, SwingsAPendulumAboutAnOffsetCentreOfMass) {
  Solver solver;
  const BodyId bob =
      solver.add_body({.mass = {.center = {1, 0, 0}, .moments = splat(0.5f)}}).value();
  solver.add_joint({.type = JointType::kHinge, .b = bob, .axis = {0, 0, 1}}).value();
  float fastest = 0;
  for (int i = 0; i < 60; ++i) {
    solver.step(kStep).value();
    fastest = max(fastest, length(solver.body(bob).value().angular_velocity));
  }
  EXPECT_NEAR(fastest, std::sqrt(2 * kGravity / 1.5), 0.05);
  EXPECT_LT(length(solver.body(bob).value().position), 0.005);
}

// A client for a heap of balls, which finds contacts by brute force and sends them all.
class Heap {
 public:
  Heap() {
    std::vector<SolverBodyDef> defs{{.type = BodyType::kStatic}};
    for (int i = 0; i < 300; ++i) {
      const std::div_t cell = std::div(i % 100, 10);
      const int layer = i / 100;
      defs.push_back({.position = {cell.quot + 0.3f * layer, 0.5f + layer, cell.rem + 0.1f * layer},
                      .mass = {.moments = splat(0.1f)},
                      .radius = 0.5f});
    }
    bodies_.resize(defs.size());
    solver.add_bodies(defs, bodies_).value();
  }

  std::vector<PairDef> collide() {
    std::vector<Pose> poses(bodies_.size());
    solver.poses(bodies_, poses).value();
    points_.clear();
    std::vector<PairDef> pairs;
    for (std::uint64_t b = 1; b < poses.size(); ++b) {
      const Vec3 centre = poses[b].position;
      for (std::uint64_t a = 0; a < b; ++a) {
        // The ground acts as a ball just under each.
        const Vec3 offset = a == 0 ? Vec3{0, centre.y + 0.5f, 0} : centre - poses[a].position;
        if (length_squared(offset) > 2) continue;
        const PairPoint& point =
            points_.emplace_back(PairPoint{centre - 0.5f * offset, length(offset) - 1});
        pairs.push_back({.key = a << 32 | b,
                         .a = bodies_[a],
                         .b = bodies_[b],
                         .normal = normalized(offset),
                         .points = {&point, point.separation < 0.05f ? 1U : 0U}});
      }
    }
    return pairs;
  }

  Solver solver;

 private:
  std::vector<BodyId> bodies_;
  std::deque<PairPoint> points_;
};

TEST(Solver, GivesTheSameBitsWhateverTheOrderTheThreadsAndTheReloads) {
  Heap plain;
  Heap shuffled;
  std::mt19937 random(1);
  const auto pool = make_thread_pool(3).value();
  std::size_t ends = 0;
  for (int i = 0; i < 60; ++i) {
    plain.solver.set_pairs(plain.collide()).value();
    plain.solver.step(kStep).value();
    ends += plain.solver.events().contact_ends.size();

    std::vector<PairDef> pairs = shuffled.collide();
    std::ranges::shuffle(pairs, random);
    for (PairDef& pair : pairs) {
      if (random() % 2 == 0) continue;
      std::swap(pair.a, pair.b);
      pair.normal = -pair.normal;
    }
    shuffled.solver.set_pairs(pairs, pool.get()).value();
    if (i % 7 == 0)
      shuffled.solver.restore(Snapshot::from_bytes(bytes_of(shuffled.solver)).value()).value();
    shuffled.solver.step(kStep, pool.get()).value();
    ASSERT_TRUE(bytes_of(plain.solver) == bytes_of(shuffled.solver)) << "step " << i;
  }
  EXPECT_GT(ends, 100);
}

TEST(KeyTable, AgreesWithAMap) {
  KeyTable table;
  std::map<std::uint64_t, std::uint32_t> map;
  std::mt19937_64 random(1);
  for (std::uint32_t i = 0; i < 50000; ++i) {
    const std::uint64_t key = random() % 500 << 40;
    ASSERT_EQ(table.find(key), map.contains(key) ? map[key] : kNone);
    if (map.erase(key) > 0) {
      table.erase(key);
    } else {
      table.insert(key, map[key] = i);
    }
  }
}

}  // namespace
}  // namespace skerry
