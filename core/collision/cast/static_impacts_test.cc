// Screening must change no sweep's outcome.
#include "core/collision/cast/static_impacts.h"

#include <gtest/gtest.h>

#include <array>
#include <vector>

#include "core/collision/cast/center_guard.h"
#include "core/collision/cast/time_of_impact.h"
#include "core/testing/grounds.h"
#include "core/testing/random_source.h"
#include "core/testing/shape_builders.h"

namespace skerry::internal::collision {
namespace {

TEST(StaticImpacts, AgreeWithTheSearchOfEveryPart) {
  RandomSource random;
  const std::vector<Shape> movers{
      ball(0.2f),
      Shape::capsule(0.1f, 0.3f).value(),
      box(0.3f, 0.05f, 0.2f),
      Shape::cylinder(0.3f, 0.1f).value(),
      prism(5, 0.2f, 0.2f),
      Shape::compound(std::array{ChildShape{ball(0.1f), 0.2f * kX},
                                 ChildShape{box(0.1f, 0.1f, 0.2f), -0.2f * kX}})
          .value()};
  const std::vector<Shape> grounds{
      sheet(16, 0.4f), terrain(16, 0.4f, [&](float, float) { return random.within(0.1f); }),
      as_mesh(terrain(16, 0.4f, [&](float, float) { return random.within(0.1f); })),
      merged_mesh({{box(0.5f, 0.1f, 0.5f)}}), box(0.5f, 0.1f, 0.5f)};
  StaticImpacts impacts;
  int hits = 0;
  int clear = 0;
  for (int round = 0; round < 4800; ++round) {
    const Pose frame{random.vector(), random.rotation()};
    const PlacedShape ground{&ShapeAccess::data(grounds[round / 6 % 4]), frame};
    const Pose from{{random.within(1), random.between(0.15f, 0.6f), random.within(1)},
                    random.rotation()};
    const Vec3 axis = random.one_in(2) ? kY : random.direction();
    const Pose to{from.position + random.vector(0.3f),
                  from.rotation * turn_about(axis, random.within(0.7f))};
    const Sweep sweep(ShapeAccess::data(movers[round % 6]), to_world(frame, from),
                      to_world(frame, to));
    StaticImpact found;
    impacts.begin(1);
    impacts.add(sweep, ground, found);
    impacts.finish(simd::usable_kernels());
    const float expected = time_of_impact(sweep, {*ground.shape, frame, frame}, 1).value_or(1);
    ASSERT_EQ(found.time, expected) << round;
    if (!found.may_need_correction) {
      ASSERT_EQ(length(center_correction(sweep, ground)), 0) << round;
    }
    hits += expected < 1 ? 1 : 0;
    clear += expected == 1 && !found.may_need_correction ? 1 : 0;
  }
  EXPECT_GT(hits, 500);
  EXPECT_GT(clear, 1500);
}

}  // namespace
}  // namespace skerry::internal::collision
