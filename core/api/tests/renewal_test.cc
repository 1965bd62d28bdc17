// Contacts that are renewed in lanes must stay true to the shapes.
#include <gtest/gtest.h>

#include <array>
#include <vector>

#include "core/base/tolerances.h"
#include "core/collision/distance/distance.h"
#include "core/testing/random_source.h"
#include "core/testing/shape_builders.h"
#include "core/testing/test_world.h"

namespace skerry::internal {
namespace {

// By GJK and EPA, which no contact between these shapes begins with.
float distance_between(const TestWorld& world, BodyId a, BodyId b) {
  const Shape first = world.body_def(a).value().shape;
  const Shape second = world.body_def(b).value().shape;
  const Pose relative = to_local(Pose{world[a].position, world[a].rotation},
                                 Pose{world[b].position, world[b].rotation});
  collision::DistanceCache cache;
  return collision::signed_distance(collision::convex_of(ShapeAccess::data(first)),
                                    collision::convex_of(ShapeAccess::data(second)), relative,
                                    cache)
      .distance;
}

TEST(Renewal, ContactsKeepTheTrueDistanceAsBodiesTumbleOffATable) {
  TestWorld world;
  world.add_ground();
  world.add({.shape = box(1, 0.5f, 1), .type = BodyType::kStatic, .position = 0.5f * kY});
  const std::array shapes{ball(0.25f), Shape::capsule(0.15f, 0.25f).value(),
                          box(0.3f, 0.15f, 0.2f)};
  RandomSource random;
  std::vector<BodyId> bodies;
  bodies.reserve(45);
  for (int i = 0; i < 45; ++i) {
    bodies.push_back(world.add(
        {.shape = shapes[random.below(3)],
         .position = {0.9f * (i % 3 - 1), 1.5f + 0.9f * (i / 9 % 5), 0.9f * (i / 3 % 3 - 1)},
         .rotation = random.rotation(),
         .linear_velocity = random.vector(0.5f)}));
  }
  int checked = 0;
  std::vector<Contact> contacts;
  world.run(4, [&] {
    for (const BodyId body : bodies) {
      world.contacts(body, contacts).value();
      for (const Contact& contact : contacts) {
        const float distance = distance_between(world, contact.a, contact.b);
        if (std::abs(distance) > kSlop) continue;
        float least = 1;
        for (std::uint32_t i = 0; i < contact.point_count; ++i) {
          least = min(contact.points[i].separation, least);
        }
        ASSERT_NEAR(least, distance, 0.5f * kSlop);
        ++checked;
      }
    }
  });
  EXPECT_GT(checked, 5000);
}

TEST(Renewal, BodiesThatGlideToTheEdgeOfATableFallOff) {
  const Quat lying = turn_about(kX, kPi / 2);
  for (const Shape& shape :
       {ball(0.2f), Shape::capsule(0.2f, 0.3f).value(), box(0.2f, 0.2f, 0.2f)}) {
    for (const BodyType type : {BodyType::kStatic, BodyType::kDynamic}) {
      TestWorld world;
      world.add_ground();
      world.add({.shape = box(2, 1, 2), .type = type, .position = kY});
      const BodyId body = world.add({.shape = shape,
                                     .position = 2.2f * kY,
                                     .rotation = lying,
                                     .linear_velocity = kX,
                                     .friction = 0});
      world.run(1.7f, [&] { ASSERT_NEAR(world[body].position.y, 2.2f, 0.002f); });
      world.run(0.8f);
      EXPECT_LT(world[body].position.y, 1.8f);
    }
  }
}

}  // namespace
}  // namespace skerry::internal
