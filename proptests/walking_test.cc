// A character under random orders in random closed rooms. The oracle is the world's shape casts.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>
#include <skerry/world.h>

#include <cmath>
#include <cstdint>
#include <vector>

#include "core/testing/grounds.h"
#include "core/testing/random_source.h"

namespace skerry::internal {
namespace {

constexpr float kHalfRoom = 4;
constexpr float kRadius = 0.3f;

// A floor of random roughness, walls and a ceiling. The clutter is solids, and meshes of solids.
World random_room(RandomSource& random) {
  World world;
  const auto add = [&](const Shape& shape, const Pose& pose) {
    world
        .add_body({.shape = shape,
                   .type = BodyType::kStatic,
                   .position = pose.position,
                   .rotation = pose.rotation})
        .value();
  };
  const float roughness = square(random.between(0, 1));
  const Shape floor = terrain(12, 1, [&](float, float) { return random.between(-roughness, 0); });
  add(random.one_in(2) ? floor : as_mesh(floor), {});
  for (const Vec3 side : {kX, -kX, kZ, -kZ})
    add(sheet(4, 4), {kHalfRoom * side, turn_about(cross(side, kY), kPi / 2)});
  add(sheet(1, 16), {6 * kY, turn_about(kX, kPi)});
  for (int i = random.below(25); i > 0; --i) {
    Shape shape = box(random.vector(0.02f, 0.9f));
    if (random.one_in(3)) shape = Shape::hull(random.on_sphere(8)).value();
    if (random.one_in(2)) shape = merged_mesh({{shape}});
    if (random.one_in(8)) shape = Shape::cylinder(0.5f, 0.3f).value();
    const Vec3 place{random.within(kHalfRoom), random.between(-0.5f, 1.5f),
                     random.within(kHalfRoom)};
    add(shape, {place, random.one_in(2) ? random.rotation() : Quat{}});
  }
  return world;
}

// Its capsule, made thinner or fatter.
ShapeCast probe(const CharacterState& state, float growth, Vec3 translation) {
  return {Shape::capsule(kRadius + growth, 0.5f * state.height - kRadius).value(),
          {state.position + 0.5f * state.height * kY},
          translation};
}

RC_GTEST_PROP(Walking, NeverSinksInLeavesTheRoomOrSticks, (std::uint64_t seed)) {
  RandomSource random(seed);
  World world = random_room(random);
  const BodyId hero = world.add_character({.position = 4 * kY}).value();
  const QueryFilter others{.ignore = {&hero, 1}};
  const float time_step = random.one_in(3) ? 1.0f / 20 : 1.0f / 60;
  CharacterMove move{hero};
  for (int step = 0; step < 300; ++step) {
    if (random.one_in(12)) {
      const float speed = random.one_in(8) ? 60 : 6;
      move.velocity = {random.within(speed), 0, random.within(speed)};
      move.height = random.one_in(3) ? 1 : 1.8f;
    }
    const CharacterState before = world.character(hero).value();
    move.jump = random.one_in(40) ? 5 : 0;
    world.step(time_step).value();
    world.move_characters({&move, 1}, time_step).value();
    const CharacterState after = world.character(hero).value();
    RC_LOG() << "step " << step << "\n";

    const ShapeCast thin = probe(after, -0.01f, {});
    std::vector<BodyId> overlapped;
    world.overlap(thin.shape, thin.pose, overlapped, others).value();
    RC_ASSERT(overlapped.empty());
    RC_ASSERT(max(std::abs(after.position.x), std::abs(after.position.z)) < kHalfRoom);
    RC_ASSERT(after.position.y > -1.1f);
    RC_ASSERT(after.position.y < 6);

    // Where the way is free, it makes headway.
    const Vec3 way = time_step * move.velocity;
    const bool is_free = !world.cast_shape(probe(before, -0.003f, way), others).value();
    if (is_free && length(way) > 0.08f && length(way) < 0.3f &&
        before.footing == Footing::kOnGround && before.ground_normal.y > 0.95f && move.jump == 0 &&
        after.height == before.height) {
      RC_ASSERT(dot(after.position - before.position, way) > 0.1f * length_squared(way));
    }
  }
}

}  // namespace
}  // namespace skerry::internal
