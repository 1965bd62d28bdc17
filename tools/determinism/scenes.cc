// All arithmetic here is on small multiples of powers of two, and so exact. The scenes are the same
// whatever the compiler fuses and whatever floating-point mode is on.

#include "tools/determinism/scenes.h"

#include <array>
#include <vector>

#include "tools/determinism/recorder.h"

namespace skerry::determinism {
namespace {

class ExactRandomSource {
 public:
  // From -1 to 1, in 128ths.
  float number() {
    state_ = state_ * 1664525 + 1013904223;
    return static_cast<float>(static_cast<int>(state_ >> 24) - 128) / 128;
  }
  Vec3 vector(float size) { return {size * number(), size * number(), size * number()}; }
  Quat rotation() { return {number(), number(), number(), 0.5f}; }

 private:
  std::uint32_t state_ = 1;
};

BodyId add(World& world, const BodyDef& def) { return world.add_body(def).value(); }
JointId join(World& world, const JointDef& def) { return world.add_joint(def).value(); }
Shape box(Vec3 half_extents) { return Shape::box(half_extents).value(); }
Shape cube() { return box({0.5f, 0.5f, 0.5f}); }
Shape ball(float radius) { return Shape::sphere(radius).value(); }

Vec3 cell(int x, int y, int z, float size, Vec3 origin = {}) {
  return {origin.x + size * static_cast<float>(x), origin.y + size * static_cast<float>(y),
          origin.z + size * static_cast<float>(z)};
}

void add_ground(World& world) {
  add(world, {.shape = box({100, 1, 100}), .type = BodyType::kStatic, .position = {0, -1, 0}});
}

std::vector<Shape> solids(ExactRandomSource& random) {
  std::array<Vec3, 24> cloud;
  for (Vec3& point : cloud) point = random.vector(0.5f);
  const Shape capsule = Shape::capsule(0.25f, 0.25f).value();
  const Shape brick = box({0.5f, 0.125f, 0.25f});
  const std::array children{ChildShape{brick}, ChildShape{capsule, {0.25f, 0.25f, 0}, {1, 0, 0, 2}},
                            ChildShape{ball(0.25f), {-0.25f, 0.25f, 0}}};
  return {ball(0.375f),
          capsule,
          brick,
          Shape::cylinder(0.375f, 0.25f).value(),
          Shape::hull(cloud).value(),
          Shape::compound(children).value()};
}

// One island, heavy enough to be shared between threads, on a slab with more contacts than there
// are colours. A wrecking ball on a chain joins it.
std::uint64_t one_island(World& world, Executor* executor) {
  constexpr int kBase = 12;
  add_ground(world);
  const BodyId slab = add(world, {.shape = box({9, 0.5f, 9}), .position = {0, 0.5f, 0}});
  const Shape shape = cube();
  for (int y = 0; y < kBase; ++y) {
    for (int i = 0; i < (kBase - y) * (kBase - y); ++i) {
      Vec3 position = cell(2 * (i % (kBase - y)) + y, 0, 2 * (i / (kBase - y)) + y, 0.5625f);
      position = {position.x - 6, 1.5f + static_cast<float>(y), position.z - 6};
      add(world, {.shape = shape, .position = position});
    }
  }
  const BodyId wrecker = add(world, {.shape = ball(1.5f),
                                     .position = {-7, 6, 0},
                                     .linear_velocity = {20, 0, 1},
                                     .restitution = 0.5f});
  join(world, {.type = JointType::kDistance,
               .a = slab,
               .b = wrecker,
               .anchor = {-8, 1, 0},
               .anchor_b = Vec3{-7, 6, 0},
               .tuning = {.limits = Limits{0, 7}, .collide = true}});
  Recorder recorder(world, executor);
  recorder.step(20);
  return recorder.finish();
}

// Small stacks that fall asleep, and are woken by a kinematic body, by blows and by gravity.
std::uint64_t many_islands(World& world, Executor* executor) {
  world.set_settings({.sleep_when = {.time = 0.125f}}).value();
  add_ground(world);
  const Shape shape = cube();
  std::vector<BodyId> bodies;
  for (int i = 0; i < 900; ++i) {
    Vec3 position = cell(i / 3 % 20, 0, i / 60, 2);
    position.y = 0.5f + static_cast<float>(i % 3);
    bodies.push_back(add(world, {.shape = shape, .position = position, .asleep = i >= 750}));
  }
  add(world, {.shape = box({0.5f, 0.5f, 4}),
              .type = BodyType::kKinematic,
              .position = {-2, 0.5f, 4},
              .linear_velocity = {4, 0, 0},
              .angular_velocity = {0, 0.125f, 0}});
  Recorder recorder(world, executor);
  recorder.step(20);
  ExactRandomSource random;
  for (std::size_t i = 0; i < bodies.size(); i += 31) {
    world.apply_impulse(bodies[i], random.vector(2048)).value();
  }
  recorder.step(10);
  world.set_gravity({1, -8, 0}).value();
  recorder.step(5);
  return recorder.finish();
}

// Bouncy dice that are made inside each other, over a tray that has more contacts than colours.
std::uint64_t dice_on_a_tray(World& world, Executor* executor) {
  add_ground(world);
  add(world, {.shape = box({0.5f, 0.0625f, 0.5f}), .position = {0, 0.0625f, 0}, .mass = 1});
  const Shape die = box({0.015625f, 0.015625f, 0.0234375f});
  for (int i = 0; i < 144; ++i) {
    add(world, {.shape = die,
                .position = cell(i / 4 % 6, 0, i / 24, 0.125f, {-0.3125f, 0.25f, -0.3125f}),
                .restitution = 0.5f});
  }
  Recorder recorder(world, executor);
  recorder.step(30);
  return recorder.finish();
}

void add_terrain(World& world, ExactRandomSource& random) {
  std::array<float, 144> heights{};
  for (float& height : heights) height = random.number() / 4;
  add(world, {.shape = Shape::height_field(heights, 12, 12, 1).value(), .type = BodyType::kStatic});
  const std::array<Vec3, 5> vertices{{{0, 1, 0}, {-2, 0, -2}, {-2, 0, 2}, {2, 0, 2}, {2, 0, -2}}};
  const std::array<Triangle, 4> triangles{{{0, 1, 2}, {0, 2, 3}, {0, 3, 4}, {0, 4, 1}}};
  add(world, {.shape = Shape::mesh(vertices, triangles).value(),
              .type = BodyType::kKinematic,
              .angular_velocity = {0, 1, 0}});
}

// Every shape falls on terrain through a sensor, and fast bodies are shot into the heap.
std::uint64_t all_shapes(World& world, Executor* executor) {
  world.set_settings({.reduction = Reduction::kScored}).value();
  ExactRandomSource random;
  add_terrain(world, random);
  add(world, {.shape = ball(2), .type = BodyType::kStatic, .position = {1, 3, 0}, .sensor = true});
  const std::vector<Shape> shapes = solids(random);
  for (int i = 0; i < 125; ++i) {
    add(world, {.shape = shapes[i % shapes.size()],
                .position = cell(i % 5, i / 25, i / 5 % 5, 1.25f, {-2.5f, 1.75f, -2.5f}),
                .rotation = random.rotation(),
                .linear_velocity = {0, -4, 0},
                .angular_velocity = random.vector(8),
                .restitution = i % 4 == 0 ? 0.5f : 0,
                .linear_damping = i % 5 == 0 ? 0.5f : 0,
                .angular_damping = i % 7 == 0 ? 2.0f : 0,
                .gravity_scale = i % 11 == 0 ? 2.0f : 1,
                .lock = {.z = i % 13 == 0, .rx = i % 13 == 0, .ry = i % 13 <= 1},
                .filter = {.group = i % 9 == 0 ? 1 : 0}});
  }
  Recorder recorder(world, executor);
  recorder.step(35);
  for (int i = 0; i < 12; ++i) {
    add(world, {.shape = shapes[i % shapes.size()],
                .position = cell(i % 4, 0, i / 4, 1.5f, {-2, 9, -1.5f}),
                .linear_velocity = {random.number(), -128, 0},
                .angular_velocity = random.vector(32),
                .bullet = i % 5 < 3});
  }
  recorder.step(25);
  return recorder.finish();
}

JointDef some_joint(int kind, Vec3 anchor) {
  const Limits limits{-0.25f, 0.5f};
  const Spring spring{.frequency = 3, .damping_ratio = 0.25f};
  const Motor motor{.speed = 2, .max_force = 4096};
  const Vec3 along{anchor.x + 0.25f, anchor.y, anchor.z};
  const std::array<JointDef, 10> kinds{{
      {.type = JointType::kBall},
      {.type = JointType::kBall, .tuning = {.limits = limits, .cone = 0.5f}},
      {.type = JointType::kFixed, .tuning = {.break_torque = 4096}},
      {.type = JointType::kHinge, .tuning = {.limits = limits, .spring = spring}},
      {.type = JointType::kHinge, .tuning = {.motor = motor, .collide = true}},
      {.type = JointType::kSlider, .tuning = {.limits = limits, .motor = motor}},
      {.type = JointType::kSlider, .tuning = {.spring = spring, .break_force = 8192}},
      {.type = JointType::kDistance, .anchor_b = along},
      {.type = JointType::kDistance, .anchor_b = along, .tuning = {.limits = Limits{0, 0.5f}}},
      {.type = JointType::kDistance, .anchor_b = along, .tuning = {.spring = spring}},
  }};
  JointDef def = kinds[kind % kinds.size()];
  def.anchor = anchor;
  return def;
}

// Chains of every joint swing down on to the ground, and some break.
std::uint64_t all_joints(World& world, Executor* executor) {
  world.set_settings({.substeps = 6}).value();
  add_ground(world);
  ExactRandomSource random;
  const std::vector<Shape> shapes = solids(random);
  for (int chain = 0; chain < 20; ++chain) {
    BodyId previous;
    for (int link = 0; link < 7; ++link) {
      const Vec3 position = cell(link, 1, chain, 1.25f);
      JointDef def = some_joint(chain + 3 * link, {position.x - 0.625f, position.y, position.z});
      def.a = previous;
      def.b = add(world, {.shape = shapes[link % shapes.size()],
                          .position = position,
                          .rotation = random.rotation()});
      def.axis = {random.number(), random.number(), 0.5f};
      join(world, def);
      previous = def.b;
    }
  }
  Recorder recorder(world, executor);
  recorder.step(50);
  return recorder.finish();
}

// Drives, friction and armature, on each type of joint that has them.
JointDef some_machine_joint(int kind, Vec3 anchor) {
  const Drive servo{.stiffness = 4096, .damping = 256, .target = 0.5f, .max_force = 2048};
  const JointAxis driven{.limits = Limits{-1, 1}, .drive = servo, .armature = 0.25f};
  const std::array<JointDef, 4> kinds{{
      {.type = JointType::kHinge, .axis = {0, 0, 1}, .tuning = {.drive = servo, .friction = 8}},
      {.type = JointType::kGeneral,
       .tuning = {.rx = driven, .ry = driven, .rz = driven, .order = RotationOrder::kZxy}},
      {.type = JointType::kBall,
       .tuning = {.rotation_drive = RotationDrive{4096, 256, {0.5f, 0.5f, 0.5f, 0.5f}, {}, 1024}}},
      {.type = JointType::kGeneral, .tuning = {.y = driven, .rz = JointAxis{.friction = 4}}},
  }};
  JointDef def = kinds[kind % kinds.size()];
  def.anchor = anchor;
  return def;
}

// Arms with drives, gears and loops, of which one is teleported.
void add_arms(World& world) {
  const Shape bar = box({0.375f, 0.125f, 0.125f});
  for (int arm = 0; arm < 20; ++arm) {
    std::vector<BodyId> links{BodyId{}};
    std::vector<JointId> joints;
    for (int link = 0; link < 5 + arm % 3; ++link) {
      const Vec3 position = cell(link, 2, arm, 1);
      JointDef def = some_machine_joint(arm + link, {position.x - 0.5f, position.y, position.z});
      def.a = links.back();
      def.b = add(world, {.shape = bar, .position = position, .mass = link == 4 ? 256.0f : 1.0f});
      links.push_back(def.b);
      joints.push_back(join(world, def));
    }
    if (arm % 4 == 0) {
      join(world,
           {.type = JointType::kCoupling, .joint_a = joints[0], .joint_b = joints[4], .ratio = -2});
    } else if (arm % 4 == 1) {
      join(world,
           {.type = JointType::kBall, .a = links[1], .b = links[5], .anchor = cell(2, 3, arm, 1)});
    } else if (arm == 2) {
      world.set_pose(links[2], {cell(1, 3, arm, 1)}).value();
    }
  }
}

// A grid of beads that hangs by its first row. One bead wide, it is a chain.
void add_beads(World& world, int width, int length, Vec3 origin) {
  const Shape bead = ball(0.0625f);
  std::vector<BodyId> beads;
  for (int i = 0; i < width * length; ++i) {
    const Vec3 at = cell(i / width, 0, i % width, 0.25f, origin);
    beads.push_back(add(world, {.shape = bead, .position = at}));
    join(world, {.type = JointType::kBall,
                 .a = i < width ? BodyId{} : beads[i - width],
                 .b = beads[i],
                 .anchor = {at.x - 0.125f, at.y, at.z}});
    if (i % width == 0) continue;
    join(world, {.type = JointType::kBall,
                 .a = beads[i - 1],
                 .b = beads[i],
                 .anchor = {at.x, at.y, at.z - 0.125f}});
  }
}

// Every path of the direct solver, beside a net, which is iterated.
std::uint64_t machines(World& world, Executor* executor) {
  add_ground(world);
  add_arms(world);
  add_beads(world, 1, 80, {0, 1, -4});
  add_beads(world, 8, 8, {0, 3, -8});
  for (int i = 0; i < 3; ++i) {
    add(world, {.shape = cube(),
                .position = cell(0, i, 0, 1, {-4, 0.5f, 0}),
                .mass = i == 2 ? 1024.0f : 1.0f});
  }
  Recorder recorder(world, executor);
  recorder.step(40);
  return recorder.finish();
}

void edit(World& world, int kind, ExactRandomSource& random, const std::vector<Shape>& shapes) {
  const std::vector<BodyId> bodies = world.bodies();
  const BodyId body = bodies[1 + 7 * static_cast<std::size_t>(kind) % (bodies.size() - 2)];
  const Vec3 above{2 * random.number(), 3, 2 * random.number()};
  const Shape& shape = shapes[kind % shapes.size()];
  const std::vector<JointId> joints = world.joints();
  switch (kind % 11) {
    case 0:
      return world.remove_body(body).value();
    case 1:
      return world.set_pose(body, {above, random.rotation()}).value();
    case 2:
      return world.set_shape(body, shape).value();
    case 3:
      return world.set_type(body, kind % 2 == 0 ? BodyType::kStatic : BodyType::kKinematic).value();
    case 4:
      return world.apply_force(body, random.vector(4096), above).value();
    case 5:
      return world.apply_angular_impulse(body, random.vector(64)).value();
    case 6:
      return world.sleep(body).value();
    case 7:
      join(world, {.type = JointType::kHinge, .a = body, .b = bodies.back(), .anchor = above});
      return;
    case 8:
      if (!joints.empty()) world.tune_joint(joints.back(), {.motor = Motor{1, 512}}).value();
      return;
    case 9:
      if (joints.size() > 1) world.remove_joint(joints.front()).value();
      return;
    default:
      add(world, {.shape = shape, .position = above, .mass = 64});
      // This one leaves the range of the numbers.
      add(world, {.shape = shape, .position = {1e9f, 0, 0}, .linear_velocity = {1e9f, 0, 0}});
  }
}

// Edits between steps of varying length, with a rollback and a replay.
std::uint64_t edits_and_rollback(World& world, Executor* executor) {
  add_ground(world);
  ExactRandomSource random;
  const std::vector<Shape> shapes = solids(random);
  for (int i = 0; i < 48; ++i) {
    add(world, {.shape = shapes[i % shapes.size()],
                .position = cell(i % 4, i / 16, i / 4 % 4, 1, {-1.5f, 0.5f, -1.5f})});
  }
  Recorder recorder(world, executor);
  const auto play = [&](int first, int last) {
    for (int i = first; i < last; ++i) {
      edit(world, i, random, shapes);
      recorder.step(1, static_cast<float>(1 + i % 3) / 128);
    }
  };
  play(0, 30);
  const Snapshot snapshot = world.snapshot();
  play(40, 65);
  world.restore(snapshot).value();
  play(30, 70);
  return recorder.finish();
}

// Every kind of query, among shapes that have settled and others that were only just added.
std::uint64_t all_queries(World& world, Executor* executor) {
  ExactRandomSource random;
  add_terrain(world, random);
  add(world, {.shape = ball(2), .type = BodyType::kStatic, .position = {1, 1, 0}, .sensor = true});
  const std::vector<Shape> shapes = solids(random);
  Recorder recorder(world, executor);
  for (int i = 0; i < 50; ++i) {
    if (i == 40) recorder.step(20);
    add(world, {.shape = shapes[i % shapes.size()],
                .position = cell(i % 5, i / 25, i / 5 % 5, 1.25f, {-2.5f, 1.5f, -2.5f}),
                .rotation = random.rotation(),
                .filter = {.layers = i % 4 == 0 ? 2U : 1U}});
  }
  const std::vector<BodyId> bodies = world.bodies();
  std::vector<Ray> rays;
  std::vector<Hit> hits;
  std::vector<BodyId> found;
  for (int i = 0; i < 150; ++i) {
    const Vec3 start = random.vector(4);
    const Vec3 end = random.vector(2);
    const Ray ray{{start.x, start.y + 4, start.z}, {end.x - start.x, -8, end.z - start.z}};
    const ShapeCast cast{
        shapes[i % shapes.size()], {ray.origin, random.rotation()}, ray.translation};
    const QueryFilter filter{.mask = i % 5 == 0 ? 1U : 3U,
                             .sensors = i % 7 == 0,
                             .ignore = std::span(bodies).subspan(i % 40, i % 3)};
    rays.push_back(ray);
    recorder.add(world.cast_ray(ray, filter).value());
    recorder.add(world.cast_shape(cast, filter).value());
    world.cast_ray_all(ray, hits, filter).value();
    recorder.add_list(std::span(hits));
    world.cast_shape_all(cast, hits, filter).value();
    recorder.add_list(std::span(hits));
    world.overlap(cast.shape, {end, cast.pose.rotation}, found, filter).value();
    recorder.add_list(std::span(found));
  }
  hits.resize(rays.size());
  world.cast_rays(rays, hits, {}, executor).value();
  recorder.add_list(std::span(hits));
  return recorder.finish();
}

// Stands in for a collision detector: each body rests on the one before it in its column of four,
// or on the ground. Coordinates are rounded to 1024ths, so that the sums here stay exact.
void send_pairs(Solver& solver, BodyId ground, std::span<const BodyId> bodies, Executor* executor) {
  constexpr std::array<std::array<float, 2>, 6> kCorners{
      {{-1, -1}, {1, 1}, {-1, 1}, {1, -1}, {0, 1.5f}, {0.5f, 0}}};
  const auto place_of = [&](BodyId body) {
    const auto round = [](float x) {
      return static_cast<float>(static_cast<int>(1024 * x)) / 1024;
    };
    const Vec3 position = solver.body(body).value().position;
    return Vec3{round(position.x), round(position.y), round(position.z)};
  };
  std::vector<std::array<PairPoint, kCorners.size()>> points(bodies.size());
  std::vector<PairDef> pairs;
  for (std::uint32_t i = 0; i < bodies.size(); ++i) {
    const BodyId below = i % 4 == 0 ? ground : bodies[i - 1];
    if (!solver.body(bodies[i]) || !solver.body(below)) continue;
    const Vec3 at = place_of(bodies[i]);
    const float gap = at.y - place_of(below).y - 1;
    for (std::uint32_t k = 0; k < kCorners.size(); ++k) {
      const Vec3 corner{at.x + kCorners[k][0] / 4, at.y - 0.5f, at.z + kCorners[k][1] / 4};
      points[i][k] = {corner, gap, i % 3 == 0 ? 0 : k + 1};
    }
    pairs.push_back({.key = 977ULL * i,
                     .a = below,
                     .b = bodies[i],
                     .friction = i % 5 == 0 ? 0.125f : 0.5f,
                     .restitution = i % 7 == 0 ? 0.5f : 0,
                     .points = std::span(points[i]).first(gap < 0.125f ? 1 + i / 4 % 6 : 0)});
  }
  solver.set_pairs(pairs, executor).value();
}

void edit(Solver& solver, int kind, ExactRandomSource& random) {
  const std::vector<BodyId> bodies = solver.bodies();
  const BodyId body = bodies[1 + 37 * static_cast<std::size_t>(kind) % (bodies.size() - 1)];
  SolverBodyDef def = solver.body_def(body).value();
  const std::array<std::uint64_t, 2> keys{977ULL * kind, 5};
  switch (kind % 9) {
    case 0:
      return solver.remove_body(body).value();
    case 1:
      return solver.set_pose(body, {cell(kind, 8, 0, 1), random.rotation()}).value();
    case 2:
      def.mass = {.mass = 4, .center = {0, 0.125f, 0}};
      def.linear_damping = 2;
      return solver.set_body_def(body, def).value();
    case 3:
      return solver.set_type(body, BodyType::kKinematic).value();
    case 4:
      return solver.apply_torque(body, random.vector(16)).value();
    case 5:
      return solver.apply_impulse(body, random.vector(2), def.position).value();
    case 6:
      return solver.sleep(body).value();
    case 7:
      return solver.remove_joint(solver.joints().front()).value();
    default:
      solver.remove_pairs(keys);
  }
}

// Columns with pairs of up to six points and joints of every type, under edits and a rollback.
std::uint64_t solver_alone(Solver& solver, Executor* executor) {
  solver.set_settings({.sleep_when = {.time = 0.125f}}).value();
  ExactRandomSource random;
  const BodyId ground =
      solver.add_body({.type = BodyType::kStatic, .position = {0, -0.5f, 0}}).value();
  std::vector<BodyId> bodies;
  for (int i = 0; i < 400; ++i) {
    const Vec3 position = cell(i / 4 % 10 * 2, i % 4, i / 40 * 2, 1, {0, 0.5f, 0});
    bodies.push_back(solver
                         .add_body({.position = position,
                                    .linear_velocity = {0, i % 28 == 7 ? -4.0f : 0, 0},
                                    .mass = {.mass = 2, .moments = {0.5f, 0.25f, 0.375f}},
                                    .lock = {.rx = i % 11 == 0},
                                    .asleep = i % 28 != 7 && i >= 360})
                         .value());
    if (i % 16 != 3) continue;
    JointDef def = some_joint(i / 16, position);
    def.a = bodies[i - 1];
    def.b = bodies[i];
    solver.add_joint(def).value();
  }
  Recorder recorder(solver, executor);
  const auto play = [&](int first, int last) {
    for (int i = first; i < last; ++i) {
      edit(solver, i, random);
      send_pairs(solver, ground, bodies, executor);
      recorder.step(1);
      recorder.add_list(solver.stale_pairs());
    }
  };
  play(0, 15);
  const Snapshot snapshot = solver.snapshot();
  play(30, 35);
  solver.restore(snapshot).value();
  play(15, 30);
  return recorder.finish();
}

// Characters and cars among loose bodies, on a belt of two materials that is partly under water.
std::uint64_t games(World& world, Executor* executor) {
  ExactRandomSource random;
  const std::array halves{
      ChildShape{box({20, 1, 40}), {-20, 0, 0}, {}, Material{.friction = 0.125f, .id = 1}},
      ChildShape{
          box({20, 1, 40}), {20, 0, 0}, {}, Material{.surface_velocity = {0, 0, 1}, .id = 2}}};
  add(world, {.shape = Shape::compound(halves).value(),
              .type = BodyType::kStatic,
              .position = {0, -1, 0}});
  const VehicleDef wheels{.wheels = {{{1, 0, 1}}, {{-1, 0, 1}}, {{1, 0, -1}}, {{-1, 0, -1}}}};
  const std::array shapes{ball(0.25f), Shape::cone(0.5f, 0.25f).value(),
                          Shape::tapered_capsule(0.25f, 0.125f, 0.25f).value()};
  std::vector<CharacterMove> moves;
  std::vector<BodyId> loose;
  for (int i = 0; i < 36; ++i) {
    const Vec3 place = cell(i % 6 - 3, 0, i / 6, 4, {0, 0.5f, 0});
    const BodyId car = add(world, {.shape = box({0.75f, 0.25f, 1}), .position = place});
    world.set_vehicle(car, wheels).value();
    const WheelControl front{0.5f * random.number(), 512 * random.number()};
    world.set_wheel_controls(car, std::array{front, front, WheelControl{}, WheelControl{}}).value();
    moves.push_back(
        {world.add_character({.position = cell(1, 0, 0, 2, place)}).value(), random.vector(4)});
    loose.push_back(add(world, {.shape = shapes[i % 3],
                                .position = cell(1, 0, 1, 2, place),
                                .rolling_resistance = 0.125f}));
  }
  Recorder recorder(world, executor);
  for (int i = 0; i < 50; ++i) {
    if (i == 25) world.apply_blast({{0, 0, 8}, 8, 2048}).value();
    for (const BodyId body : loose)
      world.apply_buoyancy(body, {.point = {0, 0.125f, 0}}, 1.0f / 60).value();
    recorder.step(1);
    world.move_characters(moves, 1.0f / 60, executor).value();
    recorder.add_list(world.events().contact_hits);
  }
  return recorder.finish();
}

// Chunks come and go on terrain that is dug and raised, while the origin moves.
std::uint64_t large_world(World& world, Executor* executor) {
  ExactRandomSource random;
  std::array<float, 40 * 40> heights{};
  for (float& height : heights) height = random.number() / 8;
  Shape field = Shape::height_field(heights, 40, 40, 0.3f).value();
  const BodyId ground = add(world, {.shape = field, .type = BodyType::kStatic});
  join(world, {.type = JointType::kHinge,
               .b = add(world, {.shape = cube(), .position = {1, 6, 0}}),
               .anchor = {0, 6, 0},
               .axis = {0, 1, 2}});
  const std::vector<Shape> shapes = solids(random);
  Recorder recorder(world, executor);
  std::vector<BodyId> chunk;
  for (std::uint32_t round = 0; round < 4; ++round) {
    if (round == 2) world.unload_chunk(chunk).value();
    std::vector<BodyDef> defs;
    for (int i = 0; i < 25; ++i) {
      defs.push_back({.shape = shapes[i % shapes.size()],
                      .position = cell(i % 5, 2 * static_cast<int>(round), i / 5, 1.25f,
                                       world.body(ground).value().position),
                      .asleep = i % 3 == 0});
      defs.back().position.y += 1;
    }
    chunk.resize(defs.size());
    world.load_chunk(defs, chunk).value();
    recorder.step(30);
    for (float& height : heights) height = random.number() / 4 + 0.25f * static_cast<float>(round);
    field = field.with_heights({20 + round, 20, 12, 12}, std::span(heights).first(144)).value();
    field = field.with_holes({34, 22 + 3 * round, 2, 2}, std::array<std::uint8_t, 4>{1, 1, 0, 1})
                .value();
    world.set_shape(ground, field).value();
    world.shift_origin(random.vector(300)).value();
    recorder.step(10);
    recorder.add(world.snapshot().full_hash().value());
  }
  return recorder.finish();
}

// Copies of a walker, each under its own gravity. One is reset on the way.
std::uint64_t batch_of_walkers(World& world, Executor* executor) {
  add_ground(world);
  const BodyId trunk = add(world, {.shape = box({1, 0.125f, 1}), .position = {0, 1, 0}});
  for (int leg = 0; leg < 4; ++leg) {
    const Vec3 hip = cell(leg % 2, 0, leg / 2, 2, {-1, 1, -1});
    JointDef def = some_machine_joint(0, hip);
    def.a = trunk;
    def.b = add(world, {.shape = Shape::cylinder(0.125f, 0.375f).value(),
                        .position = {hip.x, 0.5f, hip.z}});
    join(world, def);
  }
  Batch batch = Batch::copies_of(world, 100).value();
  ExactRandomSource random;
  for (std::size_t i = 0; i < batch.size(); ++i)
    batch.set_gravity(i, {random.number(), -8, random.number()}).value();
  Recorder recorder(world, executor);
  for (int step = 0; step < 30; ++step) {
    if (step == 20) batch.reset(7).value();
    batch.step(1.0f / 60, executor).value();
    for (std::size_t i = 0; i < batch.size(); ++i) recorder.add(batch.state_hash(i).value());
  }
  Snapshot last;
  batch.snapshot(batch.size() - 1, last).value();
  world.restore(last).value();
  return recorder.finish();
}

constexpr std::array<Scenario<World>, 11> kWorldScenes{{{"one_island", one_island},
                                                        {"many_islands", many_islands},
                                                        {"all_shapes", all_shapes},
                                                        {"all_joints", all_joints},
                                                        {"edits_and_rollback", edits_and_rollback},
                                                        {"all_queries", all_queries},
                                                        {"dice_on_a_tray", dice_on_a_tray},
                                                        {"machines", machines},
                                                        {"games", games},
                                                        {"large_world", large_world},
                                                        {"batch_of_walkers", batch_of_walkers}}};
constexpr std::array<Scenario<Solver>, 1> kSolverScenes{{{"solver_alone", solver_alone}}};

}  // namespace

std::span<const Scenario<World>> world_scenes() { return kWorldScenes; }
std::span<const Scenario<Solver>> solver_scenes() { return kSolverScenes; }

}  // namespace skerry::determinism
