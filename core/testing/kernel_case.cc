#include "core/testing/kernel_case.h"

#include <cmath>
#include <vector>

#include "core/math/rotation.h"
#include "core/testing/shape_builders.h"

namespace skerry::internal::inline test_support {
namespace {

using namespace simd;

Vec3 only(Vec3 vector, float set) {
  const int axes = static_cast<int>(set);
  return {axes & 1 ? vector.x : 0, axes & 2 ? vector.y : 0, axes & 4 ? vector.z : 0};
}

Vec3 falling(Vec3 values) {
  std::array sorted{values.x, values.y, values.z};
  std::ranges::sort(sorted);
  return {sorted[2], sorted[1], sorted[0]};
}

BodyRow random_body(RandomSource& random, bool locked) {
  const float linear_axes = locked ? std::floor(random.between(0, 8)) : kAllAxes;
  const float angular_axes = locked ? std::floor(random.between(0, 8)) : kAllAxes;
  return {.velocity = {only(random.vector(1), linear_axes), only(random.vector(1), angular_axes)},
          .load = {random.vector(10), random.vector(10)},
          .inverse_mass = random.between(0.5f, 2),
          .inverse_moments = random.one_in(4) ? splat(2) : falling(random.vector(1.5f, 3)),
          .principal_axes = random.rotation(),
          .free_linear_axes = linear_axes,
          .free_angular_axes = angular_axes,
          .linear_damping = random.between(0, 2),
          .angular_damping = random.between(0, 2),
          .gravity_scale = random.between(0, 2),
          .sleep_linear_speed = random.between(0, 2),
          .sleep_angular_speed = random.between(0, 4)};
}

ContactRow random_contact(const KernelSetup& setup, const KernelCase& test_case,
                          RandomSource& random) {
  const Mat3 axes = to_matrix(random.rotation());
  int count = setup.kind == Kind::kOnePoint ? 1 : 2;
  if (setup.kind == Kind::kFourPoints) count = random.one_in(3) ? 3 : 4;
  ContactRow row{.friction = random.between(0, 1.5f),
                 .tolerance = 1,  // So that all points count alike for the centre of friction.
                 .friction_force = random.between(-20, 20) * axes.x,
                 .twist_torque = count > 1 ? random.between(-5, 5) : 0,
                 .normal = axes.z,
                 .offset = test_case.poses[1].center - test_case.poses[0].center,
                 .rotation_a = test_case.poses[0].rotation,
                 .rotation_b = test_case.poses[1].rotation,
                 .point_count = static_cast<float>(count)};
  for (int i = 0; i < count; ++i) {
    row.points[i] = {.arm = rotate(axes, scale(random.vector(0.6f), {1, 1, 0})) - 0.4f * axes.z,
                     .separation = random.between(-0.2f, -0.1f),
                     .force = random.between(0, 40)};
    if (setup.gaps && !random.one_in(4)) row.points[i].separation = random.between(-0.004f, 0.004f);
  }
  return row;
}

// Makes the drive and the cone act near the joint's present coordinate and swing.
void tune(const KernelSetup& setup, float coordinate, float swing, RandomSource& random,
          JointRow& row) {
  const auto room = [&] {
    if (random.one_in(3)) return 0.3f;
    return setup.gaps ? random.between(-0.004f, 0.004f) : random.between(-0.02f, -0.01f);
  };
  const bool low = random.one_in(2);
  row.drive = {.low = coordinate - (low ? room() : 0.3f),
               .high = coordinate + (low ? 0.3f : room())};
  row.cone = swing + room();
  row.forces = {random.vector(10), random.vector(10)};
  (low ? row.forces.low : row.forces.high) = random.between(0, 10);
  row.forces.cone = random.between(0, 10);
  row.break_force = random.between(0, 300);
  row.break_torque = random.between(0, 300);
  if (setup.kind == Kind::kLimitedBall) return;
  if (random.one_in(2)) {
    row.drive.spring_frequency = random.between(1, 8);
    row.drive.spring_damping_ratio = random.between(0, 1);
    row.drive.spring_target = coordinate + random.between(-0.1f, 0.1f);
    row.forces.spring = random.between(-10, 10);
  }
  if (random.one_in(2) && setup.kind != Kind::kDistance) {
    row.drive.motor_speed = random.between(-1, 1);
    row.drive.motor_max_force = random.between(10, 100);
    row.forces.motor = random.between(-10, 10);
  }
}

// A joint anywhere in its freedom, with small errors in the rest.
JointRow random_joint(const KernelSetup& setup, const KernelCase& test_case, RandomSource& random) {
  const Kind kind = setup.kind;
  const bool turns = kind != Kind::kFixed && kind != Kind::kSlider;
  const float coordinate =
      turns && kind != Kind::kDistance ? random.between(-2.5f, 2.5f) : random.between(0.5f, 1);
  const float swing = turns && kind != Kind::kHinge ? random.between(0.3f, 1.8f) : 1e-3f;
  const Pose a{lerp(test_case.poses[0].center, test_case.poses[1].center, 0.5f), random.rotation()};
  const float travel = kind == Kind::kSlider || kind == Kind::kDistance ? coordinate : 0;
  const Pose b = to_world(
      a, Pose{Vec3{0, 0, travel} + random.vector(5e-4f),
              turn_about({0.6f, 0.8f, 0}, swing) * turn_about({0, 0, 1}, turns ? coordinate : 0)});
  const auto frame_on = [](const PoseRecord& body, const Pose& frame) {
    return JointFrame<InRow>{conjugate(body.rotation) * frame.rotation,
                             unrotate(frame.rotation, frame.position - body.center)};
  };
  JointRow row{.frame_a = frame_on(test_case.poses[0], a),
               .frame_b = frame_on(test_case.poses[1], b)};
  tune(setup, coordinate, swing, random, row);
  // Two rows across an axis keep no third force.
  if (kind == Kind::kHinge) row.forces.angular.z = 0;
  if (kind == Kind::kSlider) row.forces.linear.z = 0;
  return row;
}

// A table with its scratch memory, which starts full of NaNs.
struct ScratchTable {
  LaneTable table;
  std::vector<Line> scratch{};

  Lanes lanes(std::uint32_t scratch_words, std::uint32_t spare_slot) {
    Line poison{};
    poison.bytes.fill(std::byte{0xff});
    scratch.assign(blocks_for(table.size()) * scratch_words, poison);
    return {table.block(0), scratch.data(), 0, table.size(), static_cast<std::int32_t>(spare_slot)};
  }
};

void run_phases(const Kernels& kernels, const KernelSetup& setup, const Pass& pass,
                ScratchTable& body_run, ScratchTable& constraint_run) {
  const ConstraintKernels& constraints = kernels.of(setup.kind);
  const std::uint32_t spare_slot = blocks_for(body_run.table.size()) * kBlockLanes;
  const Lanes bodies = body_run.lanes(kernels.bodies.scratch_words, spare_slot);
  const Lanes lanes = constraint_run.lanes(constraints.scratch_words, spare_slot);
  const auto constrain = [&](Kernel kernel) {
    if (kernel != nullptr && setup.linked) kernel(pass, lanes);
  };
  for (int substep = 0; substep < setup.substeps; ++substep) {
    (substep == 0 ? kernels.bodies.begin : kernels.bodies.accelerate)(pass, bodies);
    if (substep == 0) constrain(constraints.begin);
    constrain(constraints.solve);
    kernels.bodies.move(pass, bodies);
    constrain(constraints.relax);
  }
  constrain(constraints.measure_impacts);
  constrain(constraints.apply_restitution);
  kernels.bodies.finish(pass, bodies);
  constrain(constraints.finish);
}

}  // namespace

StepConstants KernelSetup::constants() const {
  return {.step = static_cast<float>(substeps) / 240,
          .substep = 1.0f / 240,
          .substeps = substeps,
          .gravity = {1, -9, 2},
          .contact = {8, 0.8f},
          .static_contact = {20, 0.9f},
          .joint = {30, 0.95f},
          .max_spring_frequency = 60,
          .max_push_speed = 3,
          .restitution_threshold = 0.3f};
}

KernelCase random_case(const KernelSetup& setup, RandomSource& random) {
  KernelCase test_case;
  const bool anchored = random.one_in(4);
  if (!anchored) {
    test_case.poses[0] = {random.rotation(), random.vector(0.5f), 1};
    test_case.bodies[0] = random_body(random, false);
  }
  test_case.poses[1] = {random.rotation(), random.vector(0.5f), random.between(0.5f, 1.5f)};
  test_case.bodies[1] = random_body(random, !anchored && random.one_in(2));
  if (is_contact(setup.kind)) {
    test_case.contact = random_contact(setup, test_case, random);
  } else {
    test_case.joint = random_joint(setup, test_case, random);
    for (BodyRow& body : test_case.bodies) body.has_joints = 1;
  }
  return test_case;
}

// Case i has the constraint i and the bodies 2i + 1 and 2i + 2.
Reports step_in_lanes(const Kernels& kernels, const KernelSetup& setup,
                      std::span<KernelCase> cases) {
  ScratchTable bodies{LaneTable(sizeof(BodyRow) / 4)};
  ScratchTable constraints{LaneTable(words_of(setup.kind))};
  std::vector<PoseRecord> poses(1);
  std::vector<std::int32_t> slots{kStillSlot};
  for (KernelCase test_case : cases) {
    for (const int side : {0, 1}) {
      BodyRow& row = test_case.bodies[side];
      row.id = row.inverse_mass > 0 ? static_cast<std::int32_t>(poses.size()) : kWorldBody;
      poses.push_back(test_case.poses[side]);
      slots.push_back(row.id == kWorldBody ? kStillSlot
                                           : static_cast<std::int32_t>(bodies.table.append(row)));
    }
    test_case.contact.link =
        test_case.joint.link = {static_cast<std::int32_t>(constraints.table.size()),
                                test_case.bodies[0].id, test_case.bodies[1].id};
    is_contact(setup.kind) ? constraints.table.append(test_case.contact)
                           : constraints.table.append(test_case.joint);
  }

  // Two records lie below slot zero, and the spare one above the last block.
  const std::size_t size = 2 + blocks_for(bodies.table.size()) * kBlockLanes + 1;
  std::vector<Record> records(4 * size);
  const std::vector<std::uint32_t> contact_counts(poses.size());
  Reports reports;
  run_phases(kernels, setup,
             {.constants = setup.constants(),
              .poses = poses.data(),
              .slots = slots.data(),
              .contact_counts = contact_counts.data(),
              .velocities = &records[2],
              .motions = &records[2 + size],
              .responses = &records[2 + 2 * size],
              .pushes = &records[2 + 3 * size],
              .reports = &reports},
             bodies, constraints);

  for (std::uint32_t i = 0; i < cases.size(); ++i) {
    KernelCase& test_case = cases[i];
    for (const int side : {0, 1}) {
      const std::uint32_t id = 2 * i + 1 + side;
      test_case.poses[side] = poses[slots[id] == kStillSlot ? kWorldBody : id];
      if (slots[id] != kStillSlot) test_case.bodies[side] = bodies.table.read<BodyRow>(slots[id]);
      test_case.bodies[side].id = 0;
    }
    if (is_contact(setup.kind)) {
      test_case.contact = constraints.table.read<ContactRow>(i);
    } else {
      test_case.joint = constraints.table.read<JointRow>(i);
    }
    test_case.contact.link = test_case.joint.link = {};
  }
  return reports;
}

}  // namespace skerry::internal::inline test_support
