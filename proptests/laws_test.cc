// The laws of motion, over random shapes, masses, joints, speeds, steps and substeps.
// docs/accuracy.md states these tolerances.

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/testing/cases.h"
#include "core/testing/grounds.h"
#include "core/testing/machines.h"
#include "core/testing/random_scenes.h"
#include "core/testing/test_world.h"

namespace skerry::internal {
namespace {

// What every law starts from.
struct LawCase {
  explicit LawCase(Vec3 gravity = {}) : world(gravity, clock.substeps) {}

  template <class AfterStep>
  void run(float seconds, const AfterStep& after_step) {
    while (seconds > 0) {
      const float step = clock.next(random);
      world.step(step).value();
      seconds -= step;
      after_step();
    }
  }

  RandomSource random{any_seed()};
  RandomClock clock{random};
  Machine world;
};

TEST(Laws, FreeSpinKeepsItsEnergyAndMomentum) {
  std::vector<float> errors;
  check_cases(200, 100, [&] {
    LawCase test;
    auto& [random, clock, world] = test;
    world.add({.shape = SolidRecipe::random(random, 100).make(),
               .rotation = random.rotation(),
               .angular_velocity = log_between(random, 0.01f, 50) * random.direction(),
               .mass = log_between(random, 1e-3f, 1e4f)});
    const float energy = world.energy();
    const Vec3 momentum = world.angular_momentum();
    test.run(3, [] {});
    RC_ASSERT(std::abs(world.energy() / energy - 1) < 0.002f);
    // A needle that drills has so little momentum that the rounding of its spin shows.
    errors.push_back(length(world.angular_momentum() - momentum) / length(momentum));
    RC_ASSERT(errors.back() < 0.1f);
  });
  EXPECT_LT(quantile(errors, 0.95), 0.002f);
}

// The angular momentum that would take all of this energy. It is the scale for errors in that.
float most_angular_momentum(const TestWorld& world, float energy) {
  float inertia = 0;
  for (const BodyId body : world.bodies()) {
    inertia += world[body].mass * (length_squared(world[body].center_of_mass) + 0.01f);
  }
  return std::sqrt(2 * energy * inertia);
}

TEST(Laws, JointedBodiesInSpaceKeepTheirEnergyAndMomentum) {
  std::vector<float> losses;
  check_cases(200, 100, [&] {
    LawCase test;
    TestWorld& world = test.world;
    RandomScene scene;
    scene.add_chain(test.random, {}, 4);
    scene.build(world);
    const float given = world.energy();
    const Vec3 momentum = world.angular_momentum();
    const float scale = most_angular_momentum(world, given);
    // The first steps take out the part of the spins that the joints forbid.
    test.run(0.25f, [&] { RC_ASSERT(world.energy() / given < 1.01f); });
    const float energy = world.energy();
    test.run(2, [&] { RC_ASSERT((world.energy() - energy) / given < 0.01f); });
    // Thin bars that whip past each other lose the most.
    losses.push_back((energy - world.energy()) / given);
    RC_ASSERT(losses.back() < 0.3f);
    RC_ASSERT(length(world.momentum()) < 2e-3f);
    RC_ASSERT(length(world.angular_momentum() - momentum) / scale < 0.005f);
  });
  EXPECT_LT(quantile(losses, 0.95), 0.002f);
}

// Whenever their long axes line up, such bars spin about them for a moment, far faster than before.
TEST(Laws, ThinHingedBarsDoNotGainEnergyForEver) {
  std::vector<float> peaks;
  check_cases(60, 100, [&] {
    LawCase test;
    RandomScene scene;
    scene.add_chain(test.random, {}, 8);
    for (SceneBody& bar : scene.bodies) bar.solid.half = scale(bar.solid.half, {0.5f, 1, 0.5f});
    for (JointDef& joint : scene.joints) {
      joint = {.type = JointType::kHinge,
               .a = joint.a,
               .b = joint.b,
               .anchor = 0.5f * (joint.anchor + joint.anchor_b.value_or(joint.anchor)),
               .axis = joint.axis};
    }
    scene.build(test.world);
    test.run(0.25f, [] {});
    const float energy = test.world.energy();
    peaks.push_back(1);
    test.run(20, [&] { peaks.back() = std::max(peaks.back(), test.world.energy() / energy); });
    RC_ASSERT(peaks.back() < 1.5f);
  });
  EXPECT_LT(quantile(peaks, 0.8), 1.05f);
}

TEST(Laws, LimitsAndSpringsInSpaceGainNoEnergyAndKeepTheirMomentum) {
  check_cases(200, 100, [] {
    LawCase test;
    TestWorld& world = test.world;
    RandomScene scene;
    scene.add_chain(test.random, {}, 8);
    scene.tune_joints(test.random);
    scene.build(world);
    const float energy = world.energy();
    const Vec3 momentum = world.angular_momentum();
    const float scale = most_angular_momentum(world, energy);
    test.run(2, [&] { RC_ASSERT(world.energy() / energy < 1.01f); });
    RC_ASSERT(length(world.momentum()) < 2e-3f);
    RC_ASSERT(length(world.angular_momentum() - momentum) / scale < 0.005f);
  });
}

// Up to twelve bars, with masses as far apart as 1,000 to 1, and up to two loops.
std::vector<BodyId> add_any_mechanism(LawCase& test, bool spins) {
  RandomSource& random = test.random;
  RandomScene scene;
  const int count = 4 + random.below(9);
  const float heaviest = log_between(random, 2, 1000);
  scene.add_tree(random, count, heaviest, random.below(3));
  if (random.one_in(2)) scene.tune_joints(random);
  for (SceneBody& body : scene.bodies) body.def.angular_velocity = random.vector(spins ? 4 : 0);
  return scene.build(test.world);
}

TEST(Laws, MechanismsInSpaceGainNoEnergyAndKeepTheirMomentum) {
  std::vector<float> gaps;
  check_cases(150, 100, [&] {
    LawCase test;
    TestWorld& world = test.world;
    add_any_mechanism(test, true);
    const float energy = world.energy();
    const Vec3 momentum = world.angular_momentum();
    const float scale = most_angular_momentum(world, energy);
    gaps.push_back(0);
    test.run(2, [&] {
      RC_ASSERT(world.energy() / energy < 1.01f);
      gaps.back() = std::max(gaps.back(), test.world.widest_gap());
    });
    RC_ASSERT(gaps.back() < 0.02f);
    RC_ASSERT(length(world.momentum()) / scale < 0.005f);
    RC_ASSERT(length(world.angular_momentum() - momentum) / scale < 0.005f);
  });
  EXPECT_LT(quantile(gaps, 0.95), 0.001f);
}

TEST(Laws, MechanismsThatSwingGainLittleEnergyAndHoldTogether) {
  std::vector<float> gaps;
  std::vector<float> gains;
  check_cases(150, 100, [&] {
    LawCase test(-kG * kY);
    TestWorld& world = test.world;
    const std::vector<BodyId> bars = add_any_mechanism(test, false);
    world.join({.type = JointType::kBall, .b = bars.front()});
    // The scale for energy is that of the whole weight, falling by a metre.
    float weight = 0;
    for (const BodyId bar : bars) weight += kG * world[bar].mass;
    const float energy = world.energy();
    gaps.push_back(0);
    gains.push_back(0);
    test.run(3, [&] {
      gains.back() = std::max(gains.back(), (world.energy() - energy) / weight);
      gaps.back() = std::max(gaps.back(), test.world.widest_gap());
    });
    // A bar that cracks like a whip changes its spin faster than a substep can foresee.
    RC_ASSERT(gains.back() < 0.15f);
    RC_ASSERT(gaps.back() < 0.05f);
  });
  EXPECT_LT(quantile(gains, 0.9), 0.01f);
  EXPECT_LT(quantile(gaps, 0.95), 0.005f);
}

TEST(Laws, ACollisionInSpaceGainsNoEnergyAndKeepsItsMomentum) {
  std::map<std::string_view, int> reach;
  std::vector<float> errors;  // Of angular momentum.
  check_cases(400, 100, [&] {
    LawCase test;
    RandomSource& random = test.random;
    TestWorld& world = test.world;
    for (const float side : {-1.0f, 1.0f}) {
      world.add({.shape = SolidRecipe::random(random, 10).make(),
                 .position = 0.6f * side * kX + random.vector(0.05f),
                 .rotation = random.rotation(),
                 .linear_velocity = -side * log_between(random, 0.3f, 5) * kX,
                 .angular_velocity = random.vector(3),
                 .mass = log_between(random, 0.1f, 10),
                 .friction = random.between(0, 1),
                 .restitution = random.one_in(2) ? 0 : random.between(0, 1),
                 .bullet = true});
    }
    const float energy = world.energy();
    const Vec3 momentum = world.momentum();
    const Vec3 angular = world.angular_momentum();
    const float scale = most_angular_momentum(world, energy);
    test.run(1.5f, [&] {
      reach["collisions"] += static_cast<int>(world.events().contact_begins.size());
      RC_ASSERT(world.energy() / energy < 1.01f);
    });
    RC_ASSERT(length(world.momentum() - momentum) / scale < 1e-4f);
    errors.push_back(length(world.angular_momentum() - angular) / scale);
    RC_ASSERT(errors.back() < 0.25f);
  });
  expect_reach(reach, {{"collisions", 200}});
  EXPECT_LT(quantile(errors, 0.95), 0.02f);
}

// A floor or a bowl, with its lowest point at the origin.
void add_any_ground(TestWorld& world, RandomSource& random) {
  const float friction = random.one_in(4) ? 0 : random.between(0, 1);
  if (random.one_in(2)) {
    world.add_ground(friction);
    return;
  }
  static const Shape bowl =
      terrain(40, 0.4f, [](float x, float z) { return 0.06f * (x * x + z * z); });
  world.add({.shape = bowl, .type = BodyType::kStatic, .friction = friction});
}

bool has_deep_overlap(const TestWorld& world) {
  std::vector<Contact> contacts;
  return std::ranges::any_of(world.bodies(), [&](BodyId body) {
    world.contacts(body, contacts).value();
    return std::ranges::any_of(contacts, [&](const Contact& contact) {
      return world[contact.a].type == BodyType::kDynamic &&
             std::ranges::min(contact.points, {}, &ContactPoint::separation).separation < -0.01f;
    });
  });
}

// The energy never passes what it was at first, nor rises from a low. Two things may give back some
// of what they took: springs, and bodies that met too fast to be seen and start a step overlapping.
// Returns the greatest rise, as a share of the first energy.
float check_for_gain(LawCase& test, bool has_springs) {
  const float first = test.world.energy();
  float least = first;
  float rise = 0;
  bool was_deep = false;
  test.run(3, [&] {
    const float energy = test.world.energy();
    if (!has_springs) least = was_deep ? energy : std::min(least, energy);
    was_deep = has_deep_overlap(test.world);
    RC_ASSERT(energy / first < 1.01f);
    rise = std::max(rise, (energy - least) / first);
  });
  return rise;
}

// A hard landing may give back a little of what it took, but few do.
template <class Rise>
void check_rises(float greatest, const Rise& rise_of_case) {
  std::vector<float> rises;
  check_cases(150, 100, [&] {
    rises.push_back(rise_of_case());
    RC_ASSERT(rises.back() < greatest);
  });
  EXPECT_LT(quantile(rises, 0.95), 0.005f);
}

TEST(Laws, BodiesThatFallOnEachOtherGainNoEnergy) {
  check_rises(0.1f, [] {
    LawCase test(-kG * kY);
    RandomSource& random = test.random;
    add_any_ground(test.world, random);
    for (int i = 0, count = 1 + random.below(4); i < count; ++i) {
      test.world.add({.shape = SolidRecipe::random(random, 25).make(),
                      .position = static_cast<float>(1 + i) * 1.1f * kY + random.vector(0.05f),
                      .rotation = random.rotation(),
                      .linear_velocity = random.vector(0.5f),
                      .angular_velocity = random.vector(10),
                      .mass = log_between(random, 0.3f, 3),
                      .friction = random.between(0, 1),
                      .restitution = random.one_in(2) ? 0 : random.between(0, 0.9f)});
    }
    return check_for_gain(test, false);
  });
}

TEST(Laws, JointedBodiesThatFallGainNoEnergy) {
  check_rises(0.3f, [] {
    LawCase test(-kG * kY);
    add_any_ground(test.world, test.random);
    RandomScene scene;
    scene.add_chain(test.random, 2 * kY, 8);
    const bool is_tuned = test.random.one_in(2);
    if (is_tuned) scene.tune_joints(test.random);
    scene.build(test.world);
    return check_for_gain(test, is_tuned);
  });
}

TEST(Laws, ALevelLandingNeitherTurnsNorMovesSideways) {
  check_cases(200, 100, [] {
    LawCase test(-kG * kY);
    auto& [random, clock, world] = test;
    world.add_ground();
    const Vec3 half = random.vector(0.1f, 0.5f);
    const BodyId crate = world.add({.shape = box(half),
                                    .position = (half.y + random.between(0, 3)) * kY,
                                    .rotation = turn_about(kY, random.between(0, 3)),
                                    .mass = log_between(random, 1e-2f, 1e4f),
                                    .friction = random.between(0, 1),
                                    .restitution = random.one_in(2) ? 0 : 0.3f});
    test.run(2.5f, [] {});
    RC_ASSERT(length(world[crate].position - half.y * kY) < 0.001f);
  });
}

}  // namespace
}  // namespace skerry::internal
