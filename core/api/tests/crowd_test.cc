// Sensors over many bodies, and many edits around one body. These take paths that small scenes do
// not, and must give what the plain ones would.
#include <gtest/gtest.h>
#include <skerry/skerry.h>
#include <skerry/solver.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <set>
#include <span>
#include <vector>

#include "core/api/backend.h"
#include "core/api/simulation.h"
#include "core/collision/narrowphase/collide.h"
#include "core/testing/dynamics_access.h"
#include "core/testing/grounds.h"
#include "core/testing/random_source.h"
#include "core/testing/serial_executor.h"
#include "core/testing/test_world.h"
#include "core/testing/world_validator.h"

namespace skerry::internal {
namespace {

const world::WorldState& state_of(const World& world) {
  return WorldAccess::simulation(world).state;
}

testing::AssertionResult is_valid(const auto& state) {
  Verdict verdict;
  validate(state, verdict);
  return verdict.ok() ? testing::AssertionSuccess()
                      : testing::AssertionFailure() << verdict.fault();
}

std::vector<std::byte> bytes_of(const auto& engine) { return engine.snapshot().to_bytes().value(); }

void load_into(auto& copy, const auto& engine) {
  copy.restore(Snapshot::from_bytes(bytes_of(engine)).value()).value();
}

Vec3 grid_point(int index, int side, float y) {
  const int row = index / side;
  return {index % side - 0.5f * (side - 1), y, row - 0.5f * (side - 1)};
}

// ---- Sensors ----

std::vector<Shape> sensor_shapes() {
  const Shape cylinder = Shape::cylinder(5, 0.3f).value();
  const Shape capsule = Shape::capsule(2, 3).value();
  RandomSource random;
  std::vector<Vec3> cloud = random.on_sphere(30);
  for (Vec3& point : cloud) point = 5 * point;
  return {box(5, 0.3f, 4),
          ball(5),
          capsule,
          cylinder,
          prism(7, 5, 0.3f),
          Shape::hull(cloud).value(),
          Shape::compound(std::array{ChildShape{box(3, 1, 2), 2 * kX}, ChildShape{ball(2), -3 * kZ},
                                     ChildShape{capsule, -3 * kX, turn_about(kX, 1.4f)}})
              .value(),
          terrain(10, 1, [](float x, float z) { return std::sin(x) * std::cos(z); })};
}

// Weightless bodies of every type about the plane y = 0, and a sensor among them.
class SensedCrowd {
 public:
  SensedCrowd(const Shape& shape, Vec3 origin, std::uint64_t seed)
      : random_(seed), origin_(origin) {
    constexpr int kSide = 18;
    world.set_settings({.gravity = Vec3{}}).value();
    const std::array shapes{box(splat(0.15f)), ball(0.2f), shifted(box(splat(0.1f)), 0.1f * kX)};
    const std::array types{BodyType::kStatic, BodyType::kKinematic, BodyType::kDynamic};
    for (int i = 0; i < kSide * kSide; ++i) {
      const BodyType type = types[random_.below(3)];
      const Vec3 place = origin + grid_point(i, kSide, random_.within(0.7f));
      bodies_.push_back(world.add({.shape = shapes[random_.below(3)],
                                   .type = type,
                                   .position = place,
                                   .rotation = random_.rotation(),
                                   .asleep = type == BodyType::kDynamic}));
    }
    bodies_.push_back(world.add(
        {.shape = box(20, 0.5f, 20), .type = BodyType::kStatic, .position = origin - 2 * kY}));
    sensor_ = world.add(
        {.shape = shape, .type = BodyType::kKinematic, .position = origin, .sensor = true});
  }

  // Makes the same edits in both worlds. A level move keeps the sensor's top in its plane.
  void disturb(World& twin, bool is_level) {
    const Vec3 free = is_level ? Vec3{1, 0, 1} : splat(1);
    const Vec3 spin = is_level ? random_.within(1) * kY : random_.vector();
    const Vec3 shift = scale(free, random_.vector(2));
    const BodyId body = bodies_[random_.below(static_cast<int>(bodies_.size()) - 1)];
    const BodyState was = world[body];
    const Quat turned = turn_about(spin, 0.3f) * world[sensor_].rotation;
    const int choice = random_.below(24);
    for (World* each : std::array<World*, 2>{&world, &twin}) {
      if (choice == 0) each->set_velocity(sensor_, shift, {}).value();
      if (choice == 1) each->set_velocity(sensor_, {}, spin).value();
      if (choice == 2) each->set_velocity(sensor_, shift, spin).value();
      if (choice == 3) each->set_velocity(sensor_, {}, {}).value();
      if (choice == 4) each->set_pose(sensor_, {origin_ + shift, turned}).value();
      if (choice == 5) each->set_pose(body, {was.position + 0.1f * shift, was.rotation}).value();
      if (choice > 18) each->sleep(body).value();
      if (choice > 10 && choice <= 18 && was.type != BodyType::kStatic) {
        each->set_velocity(body, choice < 14 ? shift : 0.001f * shift, {}).value();
      }
    }
  }

  // Whether the events so far tell what a test of each body finds.
  testing::AssertionResult events_are_right() {
    for (const BodyPair pair : world.events().sensor_exits) {
      if (held_.erase(pair.b) == 0) return testing::AssertionFailure() << "an exit with no enter";
    }
    for (const BodyPair pair : world.events().sensor_enters) {
      if (!held_.insert(pair.b).second) return testing::AssertionFailure() << "a second enter";
    }
    exits += world.events().sensor_exits.size();
    const TrackedArray<world::Proxy>& proxies = state_of(world).proxies;
    for (const BodyId body : bodies_) {
      collision::PairCache cache;
      collision::Gap gap;
      const bool overlaps = collision::NarrowPhase::overlap(proxies[sensor_.index].placed,
                                                            proxies[body.index].placed, cache, gap);
      if (held_.contains(body) ? overlaps || gap.distance < 1e-4f : !overlaps) continue;
      return testing::AssertionFailure()
             << "body " << body.index << " is wrongly " << (overlaps ? "outside" : "inside");
    }
    return testing::AssertionSuccess();
  }

  TestWorld world;
  std::size_t exits = 0;

 private:
  RandomSource random_;
  Vec3 origin_;
  std::vector<BodyId> bodies_;
  BodyId sensor_;
  std::set<BodyId> held_;
};

TEST(Crowd, AMovingSensorMissesNoEnterOrExit) {
  SerialExecutor executor(3, SerialExecutor::kBackwards);
  std::uint64_t seed = 0;
  for (const Shape& shape : sensor_shapes()) {
    for (const Vec3 origin : {Vec3{}, Vec3{900, -40, 300}}) {
      SensedCrowd crowd(shape, origin, ++seed);
      World twin;
      for (int step = 0; step < 400; ++step) {
        // A loaded world has other trees and lists, which must change nothing.
        if (step % 50 == 0) load_into(twin, crowd.world);
        crowd.disturb(twin, step < 200);
        if (step % 50 == 25) load_into(twin, crowd.world);
        crowd.world.run_steps();
        twin.step(kStep, &executor).value();
        ASSERT_TRUE(crowd.events_are_right()) << "seed " << seed << ", step " << step;
        if (step % 25 != 24) continue;
        ASSERT_TRUE(is_valid(state_of(crowd.world))) << "seed " << seed << ", step " << step;
        ASSERT_TRUE(bytes_of(twin) == bytes_of(crowd.world))
            << "seed " << seed << ", step " << step;
      }
      EXPECT_GT(crowd.exits, 50) << "seed " << seed;
    }
  }
}

TEST(Crowd, SleepersUnderAMovingSensorAreNotCheckedEachStep) {
  constexpr int kSide = 20;
  FloorWorld world;
  world.add({.shape = box(15, 2, 15),
             .type = BodyType::kKinematic,
             .linear_velocity = 0.01f * kX,
             .sensor = true});
  for (int i = 0; i < kSide * kSide; ++i) {
    world.add({.shape = box(splat(0.25f)), .position = grid_point(i, kSide, 0.25f)});
  }
  world.run_steps(90);
  ASSERT_EQ(world.statistics().awake_bodies, 1);
  EXPECT_EQ(state_of(world).separations.size(), 1);  // The floor's.
}

TEST(Crowd, ABodyDeepInASensorExitsOnTime) {
  TestWorld world(Vec3{});
  world.add({.shape = box(splat(5)), .type = BodyType::kStatic, .sensor = true});
  const BodyId body = world.add({.shape = ball(0.01f), .linear_velocity = 0.7f * kX});
  do {
    ASSERT_LE(world[body].position.x, 5.01f);
    world.run_steps();
  } while (world.events().sensor_exits.empty());
  EXPECT_GT(world[body].position.x, 5.01f);
}

TEST(Crowd, ABodyExitsOnTimeFromASensorThatAnEditHasTurned) {
  TestWorld world(Vec3{});
  const BodyId sensor =
      world.add({.shape = box(10, 4, 4), .type = BodyType::kStatic, .sensor = true});
  const BodyId body =
      world.add({.shape = ball(0.1f), .position = 3 * kX, .linear_velocity = 0.7f * kX});
  world.run_steps();
  world.set_pose(sensor, {{}, turn_about(kY, kPi / 2)}).value();
  do {
    ASSERT_LE(world[body].position.x, 4.1f);
    world.run_steps();
  } while (world.events().sensor_exits.empty());
  EXPECT_GT(world[body].position.x, 4.1f);
}

// ---- Many statics under one body ----

TEST(Crowd, ASlabFallsOnlyOnceItsLastStaticsAreGone) {
  constexpr int kSide = 12;
  TestWorld world;
  std::vector<BodyId> tiles(std::size_t{kSide} * kSide);
  for (int i = 0; i < kSide * kSide; ++i) {
    tiles[i] = world.add({.type = BodyType::kStatic, .position = grid_point(i, kSide, -0.5f)});
  }
  const BodyId slab = world.add({.shape = box(5, 0.5f, 5), .position = 0.5f * kY});
  // Each round bares edges that the removed tiles hid.
  for (const int round : {0, 1, 2}) {
    world.run_steps(10);
    EXPECT_NEAR(world[slab].position.y, 0.5f, 0.005f);
    for (std::size_t i = round; i < tiles.size(); i += 3) world.remove_body(tiles[i]).value();
    ASSERT_TRUE(is_valid(state_of(world)));
    for (const Adjacency::Link link : state_of(world).dynamics.pairs_of(slab.index)) {
      EXPECT_TRUE(state_of(world).broad_phase_pairs[link.edge].queued);
    }
  }
  world.run_steps(30);
  EXPECT_LT(world[slab].position.y, 0);
}

// ---- Many keys on one pair of bodies ----

class ManyKeys : public testing::Test {
 protected:
  void add_keys(BodyId a, BodyId b, std::uint64_t first, std::uint64_t last, float gap) {
    for (std::uint64_t key = first; key < last; ++key) {
      const PairPoint point{grid_point(static_cast<int>(key % 100), 10, 0), gap,
                            static_cast<std::uint32_t>(key)};
      const PairDef def{.key = key, .a = a, .b = b, .points = {&point, 1}};
      solver.set_pairs({&def, 1}).value();
    }
  }
  void remove_key(std::uint64_t key) { solver.remove_pairs({&key, 1}); }
  // The keys of the upper body's contacts, as it lists them.
  std::vector<std::uint32_t> keys() {
    std::vector<Contact> contacts;
    solver.contacts(upper, contacts).value();
    std::vector<std::uint32_t> found(contacts.size());
    std::ranges::transform(contacts, found.begin(),
                           [](const Contact& contact) { return contact.points[0].feature; });
    return found;
  }
  dynamics::Dynamics& insides() { return BackendAccess::simulation(solver).state.dynamics; }

  Solver solver;
  BodyId ground = solver.add_body({.type = BodyType::kStatic}).value();
  BodyId lower = solver.add_body({.asleep = true}).value();
  BodyId upper = solver.add_body({.position = kY, .asleep = true}).value();
};

TEST_F(ManyKeys, RemovingSomeLeavesTheRestInOrder) {
  add_keys(ground, upper, 1, 7, 0);
  solver.remove_pairs(std::array<std::uint64_t, 3>{6, 1, 3});
  add_keys(ground, upper, 7, 9, 0);
  EXPECT_EQ(keys(), (std::vector<std::uint32_t>{2, 4, 5, 7, 8}));
  EXPECT_TRUE(is_valid(insides()));
}

TEST_F(ManyKeys, APairDoesNotRunOutOfParts) {
  add_keys(ground, upper, 1, 4, 0);
  const std::uint32_t newest = insides().first_contact(0);
  dynamics::DynamicsAccess::state(insides()).constraints.edit(newest).part = kNone;
  add_keys(ground, upper, 4, 6, 0);
  EXPECT_EQ(keys(), (std::vector<std::uint32_t>{1, 2, 3, 4, 5}));
  EXPECT_TRUE(is_valid(insides()));
}

TEST_F(ManyKeys, SleepersStayOneIslandUntilTheirLastKeyGoes) {
  add_keys(lower, upper, 0, 50, 0.015f);
  add_keys(ground, lower, 50, 100, 0.015f);
  solver.step(kStep).value();
  for (std::uint64_t key = 100; key-- > 0;) {
    EXPECT_EQ(solver.statistics().islands, 1);
    remove_key(key);
    EXPECT_EQ(solver.statistics().awake_bodies, 0);
    ASSERT_TRUE(is_valid(insides()));
  }
  EXPECT_EQ(solver.statistics().islands, 2);
  solver.step(kStep).value();
  EXPECT_TRUE(solver.events().woke.empty());
}

TEST_F(ManyKeys, ReplacingManyManifoldsKeepsThoseThatStay) {
  dynamics::StepScratch scratch;
  scratch.bind(nullptr);
  const std::uint32_t pair = insides().add_pair(ground.index, upper.index);
  const auto send = [&](std::uint32_t count, std::uint32_t stride) {
    std::vector<Manifold> manifolds;
    for (std::uint32_t i = count; i-- > 0;) {
      manifolds.push_back({.normal = kY, .id = i * stride, .point_count = 1});
    }
    insides().replace_manifolds(pair, manifolds, {}, scratch, 0);
    insides().commit_contacts(scratch);
    return insides().contacts_by_part(pair);
  };
  const std::vector<std::uint32_t> before = send(60, 2);
  const std::vector<std::uint32_t> after = send(40, 3);
  ASSERT_EQ(after.size(), 40);
  for (std::size_t i = 0; i < 40; ++i) EXPECT_EQ(insides().part_of(after[i]), 3 * i);
  for (std::size_t i = 0; i < 20; ++i) EXPECT_EQ(after[2 * i], before[3 * i]);
  EXPECT_TRUE(is_valid(insides()));
}

}  // namespace
}  // namespace skerry::internal
