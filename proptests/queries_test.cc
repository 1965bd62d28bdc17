// World's queries against a pass over every body. cast_test.cc checks the casts themselves.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>
#include <skerry/world.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/collision/cast/cast.h"
#include "core/math/vector.h"
#include "core/testing/implicit_shapes.h"

namespace skerry::internal {
namespace {

using namespace collision;

bool same(const Hit& a, const Hit& b) {
  return a.body == b.body && a.fraction == b.fraction && a.point == b.point &&
         a.normal == b.normal && a.part == b.part;
}

// Bodies of every kind, some of them twins, after a step and then more edits.
World random_world(RandomShapes& random) {
  World world;
  BodyDef def;
  for (int i = 0; i < 40; ++i) {
    if (i == 0 || random.below(4) != 0) {
      def = {.shape = random.any(), .position = random.vector(6), .rotation = random.orientation()};
    }
    const bool is_solid = !is_surface(place(def.shape).shape->type);
    def.type = static_cast<BodyType>(random.below(is_solid ? 3 : 2));
    def.asleep = def.type == BodyType::kDynamic && random.below(2) == 0;
    def.sensor = random.below(8) == 0;
    def.filter = {.layers = 1U << random.below(3), .mask = 0};
    world.add_body(def).value();
    const std::vector<BodyId> bodies = world.bodies();
    const BodyId victim = bodies[random.below(static_cast<int>(bodies.size()))];
    if (i % 5 == 3) world.remove_body(victim).value();
    if (i % 5 == 4) world.set_pose(victim, random.pose(6)).value();
    if (i == 25) world.step(0.2f).value();
  }
  return world;
}

// Calls visit(body, placed) for the bodies that the filter admits, oldest first.
template <class Visit>
void visit_admitted(const World& world, const QueryFilter& filter, const Visit& visit) {
  for (const BodyId body : world.bodies()) {
    const BodyDef def = world.body_def(body).value();
    if ((def.filter.layers & filter.mask) == 0 || (def.sensor && !filter.sensors)) continue;
    if (std::ranges::count(filter.ignore, body) > 0) continue;
    visit(body, place(def.shape, {def.position, def.rotation}));
  }
}

template <class Cast>
void check_hits(const World& world, const QueryFilter& filter, const Hit& first,
                const std::vector<Hit>& all, const Cast& cast) {
  std::vector<Hit> expected;
  visit_admitted(world, filter, [&](BodyId body, const PlacedShape& placed) {
    if (const auto hit = cast(placed)) {
      expected.push_back({body, hit->fraction, hit->point, hit->normal, hit->part});
    }
  });
  std::ranges::stable_sort(expected, {}, &Hit::fraction);
  RC_ASSERT(std::ranges::equal(all, expected, same));
  RC_ASSERT(same(first, expected.empty() ? Hit{} : expected[0]));
}

RC_GTEST_PROP(Queries, AgreeWithBruteForceAndChangeNothing, (unsigned seed)) {
  RandomShapes random(seed);
  const World world = random_world(random);
  const std::uint64_t hash = world.state_hash();
  const std::vector<BodyId> bodies = world.bodies();
  std::vector<Hit> hits;
  for (int test_case = 0; test_case < 10; ++test_case) {
    const QueryFilter filter{
        .mask = 7U - random.below(4),
        .sensors = random.below(2) == 0,
        .ignore = std::span(bodies).subspan(random.below(20), random.below(4))};
    const Ray ray{random.vector(7), random.vector(14)};
    world.cast_ray_all(ray, hits, filter).value();
    check_hits(world, filter, world.cast_ray(ray, filter).value(), hits,
               [&](const PlacedShape& target) { return cast_ray(ray, target); });

    const ShapeCast cast{random.solid(), {ray.origin, random.orientation()}, ray.translation};
    const PlacedShape probe = place(cast.shape, cast.pose);
    world.cast_shape_all(cast, hits, filter).value();
    check_hits(
        world, filter, world.cast_shape(cast, filter).value(), hits,
        [&](const PlacedShape& target) { return cast_shape(probe, ray.translation, target); });

    std::vector<BodyId> found{BodyId{}};
    std::vector<BodyId> expected;
    world.overlap(cast.shape, probe.pose, found, filter).value();
    visit_admitted(world, filter, [&](BodyId body, const PlacedShape& placed) {
      if (overlaps(probe, placed)) expected.push_back(body);
    });
    RC_ASSERT(found == expected);
  }
  RC_ASSERT(world.state_hash() == hash);
}

TEST(Queries, BatchOnThreadsGivesTheSameHits) {
  RandomShapes random(1);
  const World world = random_world(random);
  std::vector<Ray> rays(3000);
  for (Ray& ray : rays) ray = {random.vector(7), random.vector(14)};
  std::vector<Hit> hits(rays.size());
  world.cast_rays(rays, hits, {}, make_thread_pool(3).value().get()).value();
  EXPECT_GT(std::ranges::count_if(hits, [](const Hit& hit) { return bool{hit}; }), 100);
  for (std::size_t i = 0; i < rays.size(); ++i) {
    EXPECT_TRUE(same(hits[i], world.cast_ray(rays[i]).value())) << i;
  }
}

TEST(Queries, RaysOnAndInsideASolid) {
  World world;
  world.add_body({.shape = Shape::box({1, 1, 1}).value()}).value();
  EXPECT_FALSE(world.cast_ray({{0, 1, 0}, {0, 1, 0}}).value());
  EXPECT_FALSE(world.cast_ray({{0, 2, 0}, {}}).value());
  EXPECT_EQ(world.cast_ray({{0, 1, 0}, {1, -1, 0}}).value().normal, (Vec3{0, 1, 0}));
  EXPECT_EQ(world.cast_ray({{0, 0.5f, 0}, {3, 0, 0}}).value().normal, (Vec3{-1, 0, 0}));
  EXPECT_EQ(world.cast_ray({{0, 0.5f, 0}, {}}).value().fraction, 0);
  const Hit from_afar = world.cast_ray({{0.25f, 5e8f, 0}, {0, -1e9f, 0}}).value();
  EXPECT_NEAR(length(from_afar.point - Vec3{0.25f, 1, 0}), 0, 1e-6f);
}

TEST(Queries, BadInputNamesTheFieldAndWritesNothing) {
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  World world;
  const Shape ball = Shape::sphere(1).value();
  const Shape ground = Shape::height_field(std::array<float, 4>{}, 2, 2, 1).value();
  const std::array gone{world.add_body({.shape = ball}).value()};
  world.remove_body(gone[0]).value();
  std::vector<Hit> hits(2, Hit{.fraction = 7});
  std::vector<BodyId> bodies(1);
  const std::array rays{Ray{}, Ray{.translation = {2e9f, 0, 0}}};

  EXPECT_EQ(world.cast_ray({{kNan, 0, 0}, {}}).error().field, "origin");
  EXPECT_EQ(world.cast_ray_all({}, hits, {.ignore = gone}).error().field, "filter.ignore[0]");
  EXPECT_EQ(world.cast_rays(rays, hits).error().field, "rays[1].translation");
  EXPECT_EQ(world.cast_rays(std::span(rays).first(1), hits).error().field, "hits");
  EXPECT_EQ(world.cast_shape({}).error().field, "shape");
  EXPECT_EQ(world.cast_shape_all({.shape = ground}, hits).error().field, "shape");
  EXPECT_EQ(world.overlap(ball, {{}, {0, 0, 0, 0}}, bodies).error().field, "rotation");
  EXPECT_EQ(hits.at(0).fraction, 7);
  EXPECT_EQ(bodies.size(), 1);
}

}  // namespace
}  // namespace skerry::internal
