// Fast bodies in whole worlds: none tunnels, sticks or loses travel.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>
#include <skerry/world.h>

#include <array>
#include <cmath>

#include "core/math/rotation.h"
#include "core/testing/implicit_shapes.h"
#include "core/testing/shape_builders.h"

namespace skerry::internal {
namespace {

using namespace collision;

constexpr float kStep = 1.0f / 60;
constexpr float kHalfRoot = 0.70710678f;

// Facing up, `half` each way from the origin.
Shape sheet(float half, std::uint32_t cells) {
  const std::vector<float> level((cells + 1) * (cells + 1));
  return Shape::height_field(level, cells + 1, cells + 1, 2 * half / static_cast<float>(cells))
      .value();
}

class Scene {
 public:
  explicit Scene(Vec3 gravity = {}) { world.set_gravity(gravity).value(); }

  BodyId add(const BodyDef& def) { return world.add_body(def).value(); }
  BodyId fix(BodyDef def) {
    def.type = BodyType::kStatic;
    return add(def);
  }
  void run(int steps, Executor* executor = nullptr) {
    for (int i = 0; i < steps; ++i) world.step(kStep, executor).value();
  }
  BodyState operator[](BodyId body) const { return world.body(body).value(); }

  // Thin boxes or sheets, one unit from the origin.
  void add_room(bool of_sheets) {
    for (const Quat turn : {Quat{}, Quat{1, 0, 0, 0}, Quat{kHalfRoot, 0, 0, kHalfRoot},
                            Quat{-kHalfRoot, 0, 0, kHalfRoot}, Quat{0, 0, kHalfRoot, kHalfRoot},
                            Quat{0, 0, -kHalfRoot, kHalfRoot}}) {
      fix({.shape = of_sheets ? sheet(1.5f, 3) : box(1.5f, 0.005f, 1.5f),
           .position = rotate(turn, {0, -1, 0}),
           .rotation = turn});
    }
  }

  World world;
};

// Small, thin or both.
Shape projectile(RandomShapes& random) {
  const float thin = random.between(0.004f, 0.05f);
  const float wide = random.between(0.05f, 0.4f);
  switch (random.below(8)) {
    case 0:
      return ball(thin);
    case 1:
      return Shape::capsule(thin, wide).value();
    case 2:
      return box(thin, thin, wide);
    case 3:
      return box(wide, thin, wide);
    case 4:
      return Shape::cylinder(wide, thin).value();
    case 5:
      return Shape::cylinder(thin, wide).value();
    case 6:
      return Shape::hull(std::array<Vec3, 4>{
                             {{wide, 0, 0}, {0, 0, wide}, {-wide, 0, -wide}, {0, 4 * thin, 0}}})
          .value();
    default:
      return Shape::compound(std::array<ChildShape, 2>{
                                 {{box(wide, thin, thin)}, {ball(2 * thin), {wide, 0, 0}}}})
          .value();
  }
}

RC_GTEST_PROP(Continuous, NothingLeavesARoomOrSticksInIt, (unsigned seed)) {
  RandomShapes random(seed);
  Scene scene({0, -10, 0});
  scene.add_room(random.below(2) == 0);
  const BodyId body = scene.add({.shape = projectile(random),
                                 .rotation = random.orientation(),
                                 .linear_velocity = random.vector(random.between(5, 300)),
                                 .angular_velocity = random.vector(random.between(0, 100)),
                                 .friction = random.between(0, 1),
                                 .restitution = random.between(0, 0.7f),
                                 .bullet = random.below(2) == 0});
  int stalls = 0;
  for (int step = 0; step < 90; ++step) {
    const BodyState before = scene[body];
    scene.run(1);
    const BodyState after = scene[body];
    RC_ASSERT(largest(abs(after.center_of_mass)) < 1);
    if (length(after.angular_velocity) > 1e5f) return;  // Too near to overflow.
    const float pace = length(after.linear_velocity);
    const float travel = length(after.center_of_mass - before.center_of_mass);
    // Past the documented limit of spin, only staying in is promised.
    const bool spins_wildly = length(after.angular_velocity) > 180;
    stalls = !spins_wildly && pace > 1 && travel < 0.01f * pace * kStep ? stalls + 1 : 0;
    RC_ASSERT(stalls < 10);
  }
}

RC_GTEST_PROP(Continuous, StoppedBodyKeepsItsVelocityAndBouncesNextStep, (unsigned seed)) {
  RandomShapes random(seed);
  Scene scene;
  scene.fix({.shape = random.below(2) == 0 ? sheet(50, 7) : box(50, 0.001f, 50)});
  const float radius = random.between(0.003f, 0.3f);
  const Vec3 velocity = Vec3{0, -600, 0} + random.vector(300);
  const BodyId shot = scene.add({.shape = ball(radius),
                                 .position = {0, random.between(1, 4), 0},
                                 .linear_velocity = velocity,
                                 .friction = 0,
                                 .restitution = 0.5f});
  scene.run(1);
  RC_ASSERT(scene[shot].linear_velocity == velocity);
  RC_ASSERT(std::abs(scene[shot].position.y - radius - 0.003f) < 0.003f);
  scene.run(1);
  RC_ASSERT(std::abs(scene[shot].linear_velocity.y / velocity.y + 0.5f) < 0.03f);
}

RC_GTEST_PROP(Continuous, SpinningRodDoesNotPassAPost, (unsigned seed)) {
  RandomShapes random(seed);
  Scene scene;
  const float reach = random.between(0.2f, 0.9f);
  scene.fix({.shape = Shape::capsule(0.01f, 1).value(), .position = {0, 0, reach}});
  const BodyId rod = scene.add({.shape = box(1, 0.01f, 0.01f),
                                .angular_velocity = {0, random.between(-320, 320), 0},
                                .lock = {.x = true, .y = true, .z = true, .rx = true, .rz = true}});
  for (int step = 0; step < 30; ++step) {
    scene.run(1);
    RC_ASSERT(rotate(scene[rod].rotation, {1, 0, 0}).x > 0);
  }
}

RC_GTEST_PROP(Continuous, HeavyBodyDoesNotHammerALightOneThrough, (unsigned seed)) {
  RandomShapes random(seed);
  Scene scene({0, -10, 0});
  scene.fix({.shape = random.below(2) == 0 ? sheet(50, 7) : box(50, 0.005f, 50)});
  const Shape shape = projectile(random);
  const BodyId light =
      scene.add({.shape = shape, .position = {0, 0.005f - shape.bounds().min.y, 0}, .mass = 0.1f});
  scene.add({.shape = random.below(2) == 0 ? box(0.5f, 0.5f, 0.5f) : ball(0.5f),
             .position = Vec3{0, 2, 0} + random.vector(0.1f),
             .linear_velocity = {0, random.between(-60, 0), 0},
             .mass = 1000,
             .bullet = random.below(2) == 0});
  for (int step = 0; step < 60 && largest(abs(scene[light].position)) < 30; ++step) {
    const Vec3 before = scene[light].center_of_mass;
    scene.run(1);
    const Vec3 after = scene[light].center_of_mass;
    // A slow step is not swept, so it is up to the contacts alone.
    if (length(after - before) <= 0.5f * place(shape).shape->inner_radius && after.y < 0.005f)
      return;
    RC_ASSERT(after.y > -0.005f);
  }
}

TEST(Continuous, SlidingAndRollingLoseNoTravel) {
  struct Runner {
    Shape shape;
    float height;
    Quat rotation{};
    bool rolls = false;
  };
  const Quat lying{kHalfRoot, 0, 0, kHalfRoot};
  for (const Runner& runner :
       {Runner{box(0.5f, 0.5f, 0.5f), 0.5f}, Runner{box(0.2f, 0.005f, 0.2f), 0.005f},
        Runner{ball(0.05f), 0.05f, {}, true},
        Runner{Shape::capsule(0.2f, 0.3f).value(), 0.2f, lying, true},
        Runner{Shape::cylinder(0.3f, 0.1f).value(), 0.3f, lying, true}}) {
    for (const bool on_tiles : {false, true}) {
      Scene scene({0, -10, 0});
      if (!on_tiles) scene.fix({.shape = sheet(20, 100), .friction = 0});
      for (int i = -20; on_tiles && i < 20; ++i) {
        scene.fix({.shape = box(0.5f, 0.5f, 2),
                   .position = {static_cast<float>(i), -0.5f, 0},
                   .friction = 0});
      }
      const BodyId body =
          scene.add({.shape = runner.shape,
                     .position = {-15, runner.height, 0},
                     .rotation = runner.rotation,
                     .linear_velocity = {30, 0, 0},
                     .angular_velocity = {0, 0, runner.rolls ? -30 / runner.height : 0},
                     .lock = {.rx = runner.rolls, .ry = runner.rolls}});
      scene.run(60);
      EXPECT_NEAR(scene[body].position.x, 15, 0.01f) << runner.height << " on tiles: " << on_tiles;
    }
  }
}

TEST(Continuous, NearMissLosesNoTravel) {
  Scene scene;
  scene.fix({.shape = box(0.5f, 1, 1), .position = {3.3f, -1.101f, 0}});
  scene.add({.shape = box(0.5f, 1, 1), .position = {3.3f, 1.101f, 0}});
  const BodyId shot =
      scene.add({.shape = box(0.1f, 0.1f, 0.1f), .linear_velocity = {120, 0, 0}, .bullet = true});
  scene.run(5);
  EXPECT_NEAR(scene[shot].position.x, 10, 1e-4f);
}

TEST(Continuous, LowRailStopsAFastCube) {
  Scene scene({0, -10, 0});
  scene.fix({.shape = box(50, 1, 50), .position = {0, -1, 0}, .friction = 0});
  scene.fix({.shape = box(0.02f, 0.04f, 5), .position = {3, 0, 0}});
  const BodyId cube = scene.add(
      {.shape = box(0.5f, 0.5f, 0.5f), .position = {0, 0.5f, 0}, .linear_velocity = {240, 0, 0}});
  scene.run(1);
  EXPECT_NEAR(scene[cube].position.x, 2.48f, 0.005f);
}

TEST(Continuous, OnlyWhatWouldCollideStopsAShot) {
  const auto passes = [](BodyDef wall, BodyDef shot) {
    Scene scene;
    wall.shape = box(0.01f, 5, 5);
    shot.shape = ball(0.02f);
    shot.position = {-1.3f, 0, 0};
    shot.linear_velocity = {300, 0, 0};
    scene.add(wall);
    const BodyId body = scene.add(shot);
    scene.run(3);
    return scene[body].position.x > 1;
  };
  for (const BodyType type : {BodyType::kStatic, BodyType::kKinematic, BodyType::kDynamic}) {
    EXPECT_FALSE(passes({.type = type}, {.bullet = true}));
    EXPECT_EQ(passes({.type = type}, {}), type == BodyType::kDynamic);
    EXPECT_TRUE(passes({.type = type, .sensor = true}, {.bullet = true}));
    EXPECT_TRUE(passes({.type = type}, {.sensor = true, .bullet = true}));
    EXPECT_TRUE(passes({.type = type, .filter = {.mask = 2}}, {.bullet = true}));
  }
  EXPECT_FALSE(passes({.asleep = true}, {.bullet = true}));
}

RC_GTEST_PROP(Continuous, BulletHitsWhatCrossesItsPath, (unsigned seed)) {
  RandomShapes random(seed);
  Scene scene;
  const float time =
      random.between(1.1f, 2) * kStep;  // At which both centres would be at the origin.
  const Vec3 first = Vec3{300, 0, 0} + random.vector(100);
  const Vec3 second = random.vector(random.below(2) == 0 ? 150 : 1);
  const auto launch = [&](Vec3 velocity, bool bullet) {
    return scene.add({.shape = ball(random.between(0.01f, 0.2f)),
                      .position = -time * velocity,
                      .linear_velocity = velocity,
                      .mass = 1,
                      .bullet = bullet});
  };
  const BodyId a = launch(first, true);
  const BodyId b = launch(second, random.below(2) == 0);
  scene.run(3);
  RC_ASSERT(length(scene[a].linear_velocity - scene[b].linear_velocity) <
            0.2f * length(first - second));
  RC_ASSERT(length(scene[a].linear_velocity + scene[b].linear_velocity - first - second) < 0.01f);
}

TEST(Continuous, BulletsInARoomIgnoreThreads) {
  const auto hash_with = [](Executor* executor) {
    RandomShapes random(1);
    Scene scene;
    scene.add_room(true);
    for (int i = 0; i < 150; ++i) {
      scene.add({.shape = i % 2 == 0 ? ball(0.03f) : box(0.05f, 0.02f, 0.03f),
                 .position = random.vector(0.9f),
                 .linear_velocity = random.vector(60),
                 .restitution = 0.9f,
                 .bullet = i % 3 != 0});
    }
    scene.run(20, executor);
    for (const BodyId body : scene.world.bodies()) {
      EXPECT_LT(largest(abs(scene[body].position)), 1.0001f);
    }
    return scene.world.state_hash();
  };
  EXPECT_EQ(hash_with(nullptr), hash_with(make_thread_pool(3).value().get()));
}

}  // namespace
}  // namespace skerry::internal
