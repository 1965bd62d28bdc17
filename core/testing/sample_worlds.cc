#include "core/testing/sample_worlds.h"

#include <array>

#include "core/snapshot/envelope.h"

namespace skerry::samples {
namespace {

constexpr std::size_t kHeaderSize = 24;

void put(Bytes& bytes, std::size_t offset, std::size_t size, std::uint64_t value) {
  for (std::size_t i = 0; i < size; ++i) bytes[offset + i] = static_cast<std::byte>(value >> 8 * i);
}

std::size_t last_section(const Bytes& bytes) {
  std::size_t last = 0;
  for (std::size_t next = kHeaderSize; next + 4 < bytes.size();) {
    last = next;
    std::uint64_t length = 0;
    internal::snapshot::Reader(std::span(bytes).subspan(last + 4))(length);
    next += 12 + length;
  }
  return last;
}

BodyId add(World& world, const BodyDef& def) { return world.add_body(def).value(); }

void add_terrain(World& world) {
  add(world, {.shape = Shape::box({10, 0.5f, 10}).value(),
              .type = BodyType::kStatic,
              .position = {0, -0.5f, 0},
              .user_data = kGround});
  const std::array<Vec3, 5> valley{{{0, 0, 0}, {-2, 1, -2}, {-2, 1, 2}, {2, 1, 2}, {2, 1, -2}}};
  const std::array<Triangle, 4> slopes{{{0, 1, 2}, {0, 2, 3}, {0, 3, 4}, {0, 4, 1}}};
  add(world, {.shape = Shape::mesh(valley, slopes).value(),
              .type = BodyType::kStatic,
              .position = {20, 0, 0}});
  const std::array<float, 9> heights{0.1f, 0, 0.2f, 0, 0, 0, 0.3f, 0, 0.1f};
  add(world, {.shape = Shape::height_field(heights, 3, 3, 2).value(),
              .type = BodyType::kStatic,
              .position = {-20, 0, 0}});
}

void add_solids(World& world, const Shape& cube, const Shape& ball) {
  const std::array<Vec3, 5> spike{{{-1, 0, -1}, {1, 0, -1}, {1, 0, 1}, {-1, 0, 1}, {0, 1, 0}}};
  const std::array<ChildShape, 2> parts{{{cube}, {ball, {1, 0, 0}, {0, 0.6f, 0, 0.8f}}}};
  add(world, {.shape = cube, .position = {0, 0.5f, 0}, .user_data = kLowerSleeper});
  add(world, {.shape = cube, .position = {0, 1.5f, 0}, .mass = 7, .user_data = kUpperSleeper});
  add(world, {.shape = ball, .position = {20.3f, 1.2f, 0}, .can_sleep = false});
  add(world, {.shape = Shape::capsule(0.3f, 0.5f).value(),
              .position = {-20, 1, 0},
              .rotation = {0.6f, 0, 0, 0.8f},
              .density = 400,
              .restitution = 0.3f,
              .angular_damping = 0.2f});
  add(world, {.shape = Shape::hull(spike).value(),
              .position = {-5, 0.1f, 0},
              .linear_velocity = {0, 0, 3},
              .friction = 0.1f,
              .lock = {.x = true, .ry = true},
              .filter = {.layers = 3, .mask = 5, .group = -2}});
  add(world, {.shape = Shape::compound(parts).value(),
              .position = {5, 0.6f, 5},
              .sleep_when = {.linear = 0.1f, .time = 3}});
  add(world, {.shape = Shape::cylinder(0.5f, 0.5f).value(),
              .position = {5, 0.5f, 0},
              .can_sleep = false,
              .user_data = kRestless});
  add(world, {.shape = cube,
              .type = BodyType::kStatic,
              .position = {5.5f, 0.6f, 0},
              .sensor = true,
              .user_data = kSensor});
  add(world, {.shape = cube,
              .type = BodyType::kKinematic,
              .position = {0, 5, -8},
              .linear_velocity = {0.5f, 0, 0},
              .user_data = kPlatform});
}

// A chain that swings from the platform, with a joint of each type.
void add_chain(World& world, const Shape& ball) {
  const std::array<JointDef, 5> joints{{
      {.type = JointType::kBall,
       .tuning = {.limits = Limits{-1, 1}, .cone = 1.2f, .cone_damping = 2}},
      {.type = JointType::kHinge, .tuning = {.motor = Motor{1, 50}, .break_torque = 1e7f}},
      {.type = JointType::kSlider, .tuning = {.spring = Spring{2, 0.5f, 0.1f}, .collide = true}},
      {.type = JointType::kDistance},
      {.type = JointType::kFixed, .tuning = {.break_force = 1e8f}},
  }};
  BodyId last = body_in(world, kPlatform);
  Vec3 at{0, 5, -8};
  for (JointDef joint : joints) {
    joint.a = last;
    joint.anchor = at;
    at.z -= 1.02f;
    joint.b = last = add(world, {.shape = ball, .position = at, .linear_damping = 0.1f});
    if (joint.type == JointType::kDistance) joint.anchor_b = at;
    world.add_joint(joint).value();
  }
}

}  // namespace

World world() {
  World world;
  world
      .set_settings({.gravity = Vec3{0, -10, 0},
                     .substeps = 5,
                     .sleep_when = {.time = 0.4f},
                     .reduction = Reduction::kScored})
      .value();
  const Shape cube = Shape::box({0.5f, 0.5f, 0.5f}).value();
  const Shape ball = Shape::sphere(0.5f).value();
  add_terrain(world);
  add_solids(world, cube, ball);
  add_chain(world, ball);
  const BodyId doomed = add(world, {.shape = cube, .position = {-5, 0.5f, -5}});
  const BodyId moved = add(world, {.shape = cube, .position = {5, 0.5f, -5}});
  add(world, {.shape = ball, .position = {0, 50, 5}, .bullet = true, .user_data = kFalling});
  world.add_joint({.type = JointType::kBall, .b = doomed, .anchor = {-5, 0.5f, -5}}).value();
  for (int i = 0; i < 60; ++i) world.step(kStep).value();

  const BodyId loaded = add(
      world,
      {.shape = ball, .position = {0, 30, 0}, .mass = 2, .gravity_scale = 0, .user_data = kLoaded});
  world.apply_force(loaded, {120, 0, 0}).value();
  add(world, {.shape = cube, .position = {-8, 0.5f, -8}, .asleep = true});
  add(world, {.shape = cube, .type = BodyType::kStatic, .position = {6, 0.5f, -5}});
  world.set_pose(moved, {.position = {5, 0.5f, -4.5f}}).value();
  world.remove_body(doomed).value();
  return world;
}

Solver solver() {
  Solver solver;
  const BodyId ground = solver.add_body({.type = BodyType::kStatic, .user_data = kGround}).value();
  const BodyId spare = solver.add_body({}).value();
  const BodyId crate =
      solver.add_body({.position = {0, 0.5f, 0}, .user_data = kLowerSleeper}).value();
  const BodyId sled = solver
                          .add_body({.position = {5, 0.5f, 0},
                                     .linear_velocity = {2, 0, 0},
                                     .mass = {.mass = 3, .center = {0, -0.1f, 0}},
                                     .user_data = kRestless})
                          .value();
  solver.add_joint({.type = JointType::kSlider, .b = sled, .axis = {1, 0, 0}}).value();
  const std::array<PairPoint, 2> left{{{{-0.5f, 0, -0.5f}, 0, 1}, {{-0.5f, 0, 0.5f}, 0, 2}}};
  const std::array<PairPoint, 2> right{{{{0.5f, 0, -0.5f}}, {{0.5f, 0, 0.5f}}}};
  const std::array<PairPoint, 1> runner{{{{5, 0, 0}}}};
  const std::array<PairDef, 3> pairs{{
      {.key = 7, .a = ground, .b = crate, .points = left},
      {.key = ~0ULL,
       .a = crate,
       .b = ground,
       .normal = {0, -1, 0},
       .friction = 0.2f,
       .points = right},
      {.key = 0, .a = ground, .b = sled, .friction = 0, .points = runner},
  }};
  solver.set_pairs(pairs).value();
  for (int i = 0; i < 60; ++i) solver.step(kStep).value();
  solver.remove_body(spare).value();
  return solver;
}

Bytes resealed(Bytes bytes) {
  if (bytes.size() < kHeaderSize + 4) return bytes;
  put(bytes, 16, 8, bytes.size());
  put(bytes, bytes.size() - 4, 4,
      internal::snapshot::checksum(std::span(bytes).first(bytes.size() - 4)));
  return bytes;
}

Bytes with_foreign_caches(Bytes bytes) {
  const std::size_t last = last_section(bytes);
  constexpr std::size_t kLength = 9;
  bytes.resize(last + 12);
  bytes.resize(last + 12 + kLength + 4, std::byte{0xee});
  put(bytes, last + 4, 8, kLength);
  return resealed(std::move(bytes));
}

}  // namespace skerry::samples
