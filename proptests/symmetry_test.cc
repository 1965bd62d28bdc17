// Over a short run, a scene that is mirrored, turned, scaled or given a common velocity does the
// same thing. docs/accuracy.md states these tolerances.

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/testing/cases.h"
#include "core/testing/random_scenes.h"
#include "core/testing/test_world.h"

namespace skerry::internal {
namespace {

constexpr float kSeconds = 0.3f;

// A mirroring in z = 0, a turn, a scaling and a common velocity, in that order.
struct Symmetry {
  bool mirrors = false;
  Quat turn;
  float scale = 1;
  Vec3 velocity;

  [[nodiscard]] Vec3 vector(Vec3 v) const { return rotate(turn, {v.x, v.y, mirrors ? -v.z : v.z}); }
  // A spin, or an axis that angles are measured about, changes its sign in a mirror.
  [[nodiscard]] Vec3 axial(Vec3 v) const { return (mirrors ? -1.0f : 1.0f) * vector(v); }
  [[nodiscard]] Quat rotation(Quat q) const {
    return turn * (mirrors ? Quat{-q.x, -q.y, q.z, q.w} : q);
  }

  [[nodiscard]] RandomScene apply(RandomScene scene) const {
    for (auto& [solid, def] : scene.bodies) {
      def.position = vector(def.position);
      def.rotation = rotation(def.rotation);
      def.linear_velocity = vector(def.linear_velocity) + velocity;
      def.angular_velocity = axial(def.angular_velocity);
    }
    for (JointDef& joint : scene.joints) {
      joint.anchor = vector(joint.anchor);
      if (joint.anchor_b) joint.anchor_b = vector(*joint.anchor_b);
      joint.axis = joint.type == JointType::kSlider ? vector(joint.axis) : axial(joint.axis);
    }
    return scene;
  }
};

// A chain in the air, and a solid that is thrown down on a floor. The floor is kinematic, so that
// it can share a velocity.
RandomScene random_scene(RandomSource& random) {
  RandomScene scene;
  scene.add_chain(random, 4 * kY, 4);
  scene.tune_joints(random);
  scene.bodies.push_back({{.half = {5, 1, 5}}, {.type = BodyType::kKinematic, .position = -kY}});
  SceneBody thrown{SolidRecipe::random(random, 3),
                   {.rotation = random.rotation(),
                    .linear_velocity = random.vector(0.5f) - 0.5f * kY,
                    .angular_velocity = random.vector(2),
                    .mass = log_between(random, 0.1f, 10),
                    .friction = random.between(0, 1)}};
  World probe;
  probe.add_body({.shape = box(5, 1, 5), .type = BodyType::kStatic, .position = -kY}).value();
  const Hit hit =
      probe
          .cast_shape(
              {.shape = thrown.solid.make(), .pose = {kY, thrown.def.rotation}, .translation = -kY})
          .value();
  thrown.def.position = (1 - hit.fraction + random.between(0, 0.05f)) * kY;
  scene.bodies.push_back(thrown);
  return scene;
}

// How far centres of mass end from their images, in the first scene's units.
struct Asymmetry {
  float of_chain = 0;
  float of_thrown = 0;
};

Asymmetry asymmetry(RandomSource& random, const Symmetry& symmetry) {
  const RandomClock clock(random);
  const RandomScene scene = random_scene(random);
  TestWorld first(-kG * kY, clock.substeps);
  TestWorld second(symmetry.scale * symmetry.vector(-kG * kY), clock.substeps);
  Settings settings = second.settings();
  settings.length_unit = symmetry.scale;
  second.set_settings(settings).value();
  const std::vector<BodyId> bodies = scene.build(first);
  symmetry.apply(scene).build(second, symmetry.scale);

  float time = 0;
  while (time < kSeconds) {
    const float step = clock.next(random);
    first.step(step).value();
    second.step(step).value();
    time += step;
  }
  Asymmetry found;
  for (const BodyId body : bodies) {
    const Vec3 image = symmetry.vector(first[body].center_of_mass) + time * symmetry.velocity;
    float& worst = body == bodies.back() ? found.of_thrown : found.of_chain;
    worst = std::max(worst, length(second[body].center_of_mass / symmetry.scale - image));
  }
  return found;
}

// Rounding differs, and now and then it decides which points a tumbling body gets, or when.
template <class Draw>
void check_symmetry(const Draw& draw) {
  std::vector<float> errors;
  check_cases(200, 100, [&] {
    RandomSource random(any_seed());
    const Symmetry symmetry = draw(random);
    const Asymmetry found = asymmetry(random, symmetry);
    errors.push_back(found.of_thrown);
    RC_ASSERT(found.of_chain < 0.005f);
    RC_ASSERT(found.of_thrown < 0.1f);
  });
  EXPECT_LT(quantile(errors, 0.9), 0.001f);
}

TEST(Symmetry, AMirroredSceneDoesTheSame) {
  check_symmetry([](RandomSource& /*random*/) { return Symmetry{.mirrors = true}; });
}

TEST(Symmetry, ATurnedSceneDoesTheSame) {
  check_symmetry([](RandomSource& random) { return Symmetry{.turn = random.rotation()}; });
}

TEST(Symmetry, ASceneWithACommonVelocityDoesTheSame) {
  check_symmetry([](RandomSource& random) { return Symmetry{.velocity = random.vector(20)}; });
}

TEST(Symmetry, ASceneInOtherUnitsDoesTheSame) {
  check_symmetry(
      [](RandomSource& random) { return Symmetry{.scale = log_between(random, 0.01f, 1000)}; });
}

// A power of four changes no rounding, so any length that misses its unit shows.
TEST(Symmetry, ASceneScaledByAPowerOfFourGivesTheSameBits) {
  check_cases(200, 100, [] {
    RandomSource random(any_seed());
    const Symmetry symmetry{.scale = std::ldexp(1.0f, 2 * random.below(9) - 6)};
    const Asymmetry found = asymmetry(random, symmetry);
    RC_ASSERT(found.of_chain == 0);
    RC_ASSERT(found.of_thrown == 0);
  });
}

}  // namespace
}  // namespace skerry::internal
