// Characters, vehicles and materials through rollback, saving, threads, random edits and bad input.

#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "core/api/simulation.h"
#include "core/testing/cars.h"
#include "core/testing/grounds.h"
#include "core/testing/random_source.h"
#include "core/testing/test_world.h"
#include "core/testing/world_validator.h"

namespace skerry::internal {
namespace {

void add_something(World& world, RandomSource& random) {
  const Vec3 place{random.within(6), random.between(0.3f, 2), random.within(6)};
  const std::array children{
      ChildShape{.shape = box(splat(0.3f)), .material = Material{.restitution = 0.4f, .id = 3}},
      ChildShape{
          .shape = ball(0.3f), .position = 0.5f * kX, .filter = Filter{.mask = 1}, .density = 50},
      ChildShape{.shape = ball(), .position = 0.5f * kY, .sensor = true}};
  switch (random.below(6)) {
    case 0:
      add_car(world, place, {.anti_roll = 0.5f});
      break;
    case 1:
      world.add_character({.position = place}).value();
      break;
    case 2:
      world.add_body({.shape = Shape::compound(children).value(), .position = place}).value();
      break;
    case 3:
      world
          .add_body({.shape = box(1, 0.1f, 1),
                     .type = BodyType::kStatic,
                     .position = place,
                     .surface_velocity = kX,
                     .one_way = kY})
          .value();
      break;
    default:
      world
          .add_body({.shape = ball(0.3f),
                     .position = place,
                     .filter = {.layers = 2},
                     .rolling_resistance = 0.1f})
          .value();
  }
}

// An edit that does not suit its body is refused, which is part of the test.
bool edit_something(World& world, RandomSource& random) {
  const std::vector<BodyId> bodies = world.bodies();
  const auto pick = [&] { return bodies[1 + random.below(static_cast<int>(bodies.size()) - 1)]; };
  const BodyId body = pick();
  const WheelControl control{random.within(0.5f), random.within(300),
                             random.one_in(2) ? 900.0f : 0};
  switch (random.below(11)) {
    case 0:
      add_something(world, random);
      return world.remove_body(body).ok();
    case 1:
      return world.set_enabled(body, !random.one_in(3)).ok();
    case 2:
      return world.set_pair_rule(body, pick(), {.collide = false}).ok();
    case 3:
      return world.set_pair_rule(bodies[0], body, {.friction = 0.1f, .surface_velocity = kZ}).ok();
    case 4:
      return world.set_pose(body, {random.vector(0.5f, 3)}).ok();
    case 5:
      return world.set_type(body, static_cast<BodyType>(random.below(3))).ok();
    case 6:
      return world.apply_blast({random.vector(4), 3, 300}).ok();
    case 7:
      return world.sleep(body).ok();
    case 8:
      return world.set_vehicle(body, random.one_in(4) ? four_wheels() : VehicleDef{}).ok();
    default:
      return world.set_wheel_controls(body, std::array{control, control, control, control}).ok();
  }
}

World playground(std::uint64_t seed) {
  World world;
  std::vector<std::uint16_t> indices(400);
  for (std::size_t i = 0; i < indices.size(); i += 3) indices[i] = 1;
  const std::array materials{Material{.id = 1}, Material{.friction = 0.05f, .id = 2}};
  world
      .add_body({.shape = sheet(20, 3).with_materials(materials, indices).value(),
                 .type = BodyType::kStatic})
      .value();
  RandomSource random(seed);
  for (int i = 0; i < 20; ++i) add_something(world, random);
  return world;
}

// All that can be seen of each step.
std::vector<float> play(World& world, std::uint64_t seed, int steps, Executor* executor = nullptr) {
  RandomSource random(seed);
  std::vector<float> seen;
  for (int i = 0; i < steps; ++i) {
    if (random.one_in(2)) seen.push_back(edit_something(world, random) ? 1 : 0);
    world.step(kStep, executor).value();
    std::vector<CharacterMove> moves;
    for (const BodyId body : world.bodies()) {
      std::vector<WheelState> wheels;
      if (world.wheels(body, wheels))
        seen.insert(seen.end(), {wheels[0].spin, wheels[3].load, wheels[1].pose.rotation.x});
      if (world.character(body))
        moves.push_back({body, random.vector(5), random.one_in(30) ? 4.0f : 0});
    }
    world.move_characters(moves, kStep, executor).value();
    for (const ContactHit& hit : world.events().contact_hits)
      seen.insert(seen.end(), {hit.impulse, static_cast<float>(hit.material_a)});
    seen.insert(seen.end(), {static_cast<float>(world.state_hash() >> 40),
                             static_cast<float>(world.events().sensor_enters.size())});
    Verdict verdict;
    validate(WorldAccess::simulation(world).state, verdict);
    if (!verdict.ok()) {
      ADD_FAILURE() << "seed " << seed << ", step " << i << ": " << verdict.fault();
      break;
    }
  }
  return seen;
}

TEST(GameState, RepeatsAfterRollbackAfterSavingAndOnThreads) {
  const auto pool = make_thread_pool(3).value();
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    World world = playground(seed);
    play(world, seed, 100);
    RandomSource random(seed);
    for (int i = 0; i < 3; ++i) edit_something(world, random);
    const Snapshot taken = world.snapshot();
    const std::vector<float> first = play(world, 100 + seed, 80);
    world.restore(taken).value();
    EXPECT_TRUE(play(world, 100 + seed, 80, pool.get()) == first) << seed;
    const Result<Snapshot> opened = Snapshot::from_bytes(taken.to_bytes().value());
    ASSERT_TRUE(opened.ok()) << seed << ": " << opened.error().message();
    World loaded;
    loaded.restore(opened.value()).value();
    EXPECT_TRUE(play(loaded, 100 + seed, 80) == first) << seed;
  }
}

TEST(GameState, BadInputIsNamedAndChangesNothing) {
  FloorWorld world;
  const BodyId car = add_car(world);
  const BodyId hero = world.add_character({.position = 5 * kX}).value();
  const std::vector<std::byte> before = world.snapshot().to_bytes().value();
  const auto expect_names = [](const auto& result, const std::string& field) {
    ASSERT_FALSE(result.ok()) << field;
    EXPECT_EQ(result.error().field, field);
  };
  using Moves = std::vector<CharacterMove>;
  expect_names(world.add_character({.height = 0.5f}), "height");
  expect_names(world.add_character({.up = {}}), "up");
  expect_names(world.move_characters(Moves{{hero, kX}, {car}}, kStep), "moves[1].character");
  expect_names(world.move_characters(Moves{{hero, kX}, {hero}}, kStep), "moves[1].character");
  expect_names(world.move_characters(Moves{{hero, splat(kNaN)}}, kStep), "moves[0].velocity");
  expect_names(world.set_type(hero, BodyType::kDynamic), "type");
  expect_names(world.set_vehicle(car, four_wheels({.radius = -1})), "wheels[0].radius");
  expect_names(world.set_vehicle(car, {.wheels = {{.opposite = 3}}}), "wheels[0].opposite");
  expect_names(world.set_vehicle(world.floor, four_wheels()), "body");
  expect_names(world.set_wheel_controls(car, std::array<WheelControl, 3>{}), "controls");
  expect_names(world.set_pair_rule(car, car, {}), "b");
  expect_names(world.set_pair_rule(car, hero, {.restitution = 2}), "restitution");
  expect_names(world.move_kinematic(car, {}, kStep), "body");
  expect_names(world.apply_blast({.radius = 9, .impulse_per_area = 1e30f}), "impulse_per_area");
  expect_names(world.apply_buoyancy(car, {.normal = {}}, kStep), "normal");
  expect_names(world.add_body({.shape = sheet(2, 1), .type = BodyType::kStatic, .one_way = kY}),
               "one_way");
  expect_names(world.material(car, 1), "part");
  expect_names(box().scaled({1, 0, 1}), "factors");
  expect_names(sheet(1, 1).with_materials(std::array{Material{}}, std::array<std::uint16_t, 1>{1}),
               "indices[0]");
  EXPECT_EQ(world.snapshot().to_bytes().value(), before);
}

}  // namespace
}  // namespace skerry::internal
