// Awkward shapes in a running world. Each test is named after a fault that it once showed.

#include <random>

#include "core/testing/test_world.h"

namespace skerry::internal {
namespace {

std::vector<Vec3> rough_slab(std::uint32_t seed, float half_thickness) {
  std::mt19937 random(seed);
  const auto within = [&](float half) {
    return half * (static_cast<float>(random() % 2001) / 1000 - 1);
  };
  std::vector<Vec3> points(300);
  for (Vec3& point : points) point = {within(0.5f), within(half_thickness), within(0.5f)};
  return points;
}

TEST(Geometry, ARoughSlabDoesNotSinkBetweenItsContactPoints) {
  for (const Reduction reduction : {Reduction::kSimple, Reduction::kScored}) {
    for (std::uint32_t seed = 0; seed < 10; ++seed) {
      TestWorld world;
      world.set_settings({.reduction = reduction}).value();
      world.add_ground();
      const Shape shape = Shape::hull(rough_slab(seed, 0.03f)).value();
      const BodyId slab = world.add({.shape = shape, .position = 0.032f * kY});
      const std::vector<Vec3> corners = shape.geometry().vertices;
      world.run(1);
      float lowest = 0;
      world.run(2, [&] {
        const BodyState state = world[slab];
        for (const Vec3 corner : corners) {
          lowest = min(to_world({state.position, state.rotation}, corner).y, lowest);
        }
      });
      EXPECT_GT(lowest, -0.002f) << "seed " << seed;
    }
  }
}

TEST(Geometry, ASmallBodyDoesNotSinkAtTheRimOfALargeDisc) {
  for (const Shape& shape : {box(splat(0.1f)), Shape::cylinder(0.1f, 0.1f).value()}) {
    for (const float angle : {0.0f, 0.1f, 0.2f, 2.55f, 4.1f}) {
      TestWorld world;
      world.add(
          {.shape = Shape::cylinder(20, 1).value(), .type = BodyType::kStatic, .position = -kY});
      const Vec3 start = rotate(turn_about(kY, angle), {19.75f, 0.1f, 0});
      const BodyId body = world.add({.shape = shape, .position = start});
      world.run(2, [&] { ASSERT_TRUE(near(world[body].position, start, 0.001f)) << angle; });
    }
  }
}

TEST(Geometry, ADrumDoesNotHopWhereFlushDiscsOverlap) {
  constexpr float kRadius = 0.25f;
  const Quat heading = turn_about(kY, -0.08f);
  for (int phase = 0; phase < 40; ++phase) {
    TestWorld world;
    for (const float x : {-1.1f, 0.0f}) {
      world.add({.shape = Shape::cylinder(2, 0.2f).value(),
                 .type = BodyType::kStatic,
                 .position = {x, -0.2f, 0}});
    }
    const BodyId drum = world.add({.shape = Shape::cylinder(kRadius, 0.3f).value(),
                                   .position = {-2.4f + 0.005f * phase, kRadius, -0.16f},
                                   .rotation = heading * turn_about(kX, kPi / 2),
                                   .linear_velocity = rotate(heading, 12 * kX),
                                   .angular_velocity = rotate(heading, (-12 / kRadius) * kZ)});
    world.run(0.1f, [&] { ASSERT_NEAR(world[drum].position.y, kRadius, 0.001f) << phase; });
  }
}

TEST(Geometry, AThinBodyDoesNotFallThroughAKinematicSurface) {
  const Shape deck = Shape::height_field(std::array<float, 4>{}, 2, 2, 8).value();
  for (const float speed : {0.0f, 1.0f, -1.0f, 4.0f}) {
    TestWorld first;
    const BodyId lift = first.add({.shape = box()});
    first.edit(lift, [&](BodyDef& def) {
      def = {.shape = deck, .type = BodyType::kKinematic, .linear_velocity = speed * kY};
    });
    const BodyId puck =
        first.add({.shape = Shape::cylinder(0.2f, 0.02f).value(), .position = {1, 2.5f, 0.3f}});
    TestWorld reopened;
    reopened.restore(Snapshot::from_bytes(first.snapshot().to_bytes().value()).value()).value();
    for (TestWorld* world : {&first, &reopened}) {
      world->run(2);
      EXPECT_NEAR((*world)[puck].position.y - (*world)[lift].position.y, 0.02f, 0.002f) << speed;
    }
  }
}

}  // namespace
}  // namespace skerry::internal
