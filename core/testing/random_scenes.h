// Random passive scenes for the laws of motion, as plain definitions that a test can transform.
#pragma once

#include <skerry/skerry.h>

#include <cstdint>
#include <vector>

#include "core/testing/random_source.h"

namespace skerry::internal::inline test_support {

float log_between(RandomSource& random, float low, float high);

// A shape's kind and size, so that it can be made again at another scale. Each is its own mirror
// image in the plane z = 0.
struct SolidRecipe {
  // Within half a metre of its origin, and up to `slenderness` times as long as it is thick.
  static SolidRecipe random(RandomSource& random, float slenderness);
  [[nodiscard]] Shape make(float scale = 1) const;

  ShapeType type = ShapeType::kBox;
  Vec3 half;
};

struct SceneBody {
  SolidRecipe solid;
  BodyDef def;  // With no shape.
};

// The nth body is known to the joints as BodyId{n}.
struct RandomScene {
  // Two or three bars end to end, which do not collide with each other. Their joints have no limits
  // or springs. They fit in a ball of 1.5 m.
  void add_chain(RandomSource& random, Vec3 center, float spin);
  // A tree of bars that do not collide with each other, with joints of every type that holds its
  // anchors together. Masses lie between 1 and `heaviest`. Each of `loops` rods then ties two bars.
  void add_tree(RandomSource& random, int count, float heaviest, int loops);
  // Gives the joints limits and springs, all of which start slack.
  void tune_joints(RandomSource& random);

  // Returns the bodies, in order.
  std::vector<BodyId> build(World& world, float scale = 1) const;

  std::vector<SceneBody> bodies;
  std::vector<JointDef> joints;
};

// A time step, which in some runs is doubled now and then.
struct RandomClock {
  explicit RandomClock(RandomSource& random)
      : substeps(4 << random.below(3)),
        step(log_between(random, 1.0f / 240, 1.0f / 30)),
        uneven(random.one_in(3)) {}

  [[nodiscard]] float next(RandomSource& random) const {
    return uneven && random.one_in(4) ? 2 * step : step;
  }

  int substeps;
  float step;
  bool uneven;
};

}  // namespace skerry::internal::inline test_support
