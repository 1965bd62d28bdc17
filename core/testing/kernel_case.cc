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

// Makes limits, and perhaps a spring, a drive, friction and armature, act near a coordinate.
AxisFields<InRow> random_axis(const KernelSetup& setup, float coordinate, bool slides,
                              RandomSource& random) {
  float room = setup.gaps ? random.between(-0.004f, 0.004f) : random.between(-0.02f, -0.01f);
  if (random.one_in(3)) room = 0.3f;
  const bool low = random.one_in(2);
  AxisFields<InRow> axis{.low = coordinate - (low ? room : 0.3f),
                         .high = coordinate + (low ? 0.3f : room)};
  if (slides && random.one_in(2)) {
    axis.spring_frequency = random.between(1, 8);
    axis.spring_damping_ratio = random.between(0, 1);
    axis.spring_target = coordinate + random.between(-0.1f, 0.1f);
  }
  if (random.one_in(3)) axis.friction = random.between(0, 50);
  if (setup.kind == Kind::kGeneral && random.one_in(3)) axis.armature = random.between(0, 1);
  if (random.one_in(3)) return axis;
  axis.speed = random.between(-1, 1);
  axis.max_force = random.between(10, 100);
  axis.damping = kMotorDamping;
  if (random.one_in(2)) return axis;
  axis.stiffness = random.between(0, 500);
  axis.damping = random.between(0, 50);
  axis.target = coordinate + random.between(-0.1f, 0.1f);
  axis.force = random.between(-10, 10);
  return axis;
}

// Locks, tunes or frees each axis. Returns b's frame in a's.
Pose choose_axes(const KernelSetup& setup, RandomSource& random, JointRow& row) {
  const bool swings = random.one_in(3);
  row.chart = swings ? kSwingTwistChart : kOrderedChart;
  std::array<float, kJointAxes> x{};
  for (std::size_t i = 0; i < kJointAxes; ++i) {
    const bool is_swing = swings && i >= kFirstRotation;
    const int choice = is_swing ? 1 : random.below(3);
    (choice == 0 ? row.locked_axes : row.tuned_axes) +=
        choice < 2 ? static_cast<float>(1U << i) : 0;
    x[i] = choice == 0 ? random.within(1e-3f) : random.within(i == 3 || i == 5 ? 2.5f : 0.7f);
    if (is_swing && i < 5) x[i] = i == 3 ? random.between(0.3f, 1.8f) : 0;
    if (choice == 1) row.axes[i] = random_axis(setup, x[i], i < kFirstRotation, random);
    // A drive on these would be a rotation drive.
    if (is_swing) row.axes[i].max_force = 0;
    if (is_swing && i == 4) row.axes[i] = {.low = -1, .high = 1};
  }
  const Quat first =
      swings ? turn_about({0.6f, 0.8f, 0}, x[3]) : turn_about(kX, x[3]) * turn_about(kY, x[4]);
  return {{x[0], x[1], x[2]}, first * turn_about(kZ, x[5])};
}

// A joint anywhere in its freedom, with small errors in the rest.
JointRow random_joint(const KernelSetup& setup, const KernelCase& test_case, RandomSource& random) {
  JointRow row{.break_force = random.between(0, 300),
               .break_torque = random.between(0, 300),
               .force = {random.vector(10), random.vector(10)}};
  Pose relative{random.vector(5e-4f), random.rotation()};
  if (setup.kind == Kind::kGeneral) relative = choose_axes(setup, random, row);
  if (setup.kind == Kind::kDistance) {
    relative.position.z = random.between(0.5f, 1);
    row.axes[0] = random_axis(setup, length(relative.position), true, random);
  }
  const Pose a{lerp(test_case.poses[0].center, test_case.poses[1].center, 0.5f), random.rotation()};
  const auto frame_on = [](const PoseRecord& body, const Pose& frame) {
    return JointFrame<InRow>{conjugate(body.rotation) * frame.rotation,
                             unrotate(frame.rotation, frame.position - body.center)};
  };
  row.frame_a = frame_on(test_case.poses[0], a);
  row.frame_b = frame_on(test_case.poses[1], to_world(a, relative));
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
  std::vector<Record> records(5 * size);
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
              .details = &records[2 + 4 * size],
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
