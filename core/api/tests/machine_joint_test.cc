// What real machines ask of bodies and joints: given inertias, frames, whole turns, drives, general
// joints and couplings.

#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "core/testing/grounds.h"
#include "core/testing/machines.h"

namespace skerry::internal {
namespace {

using enum JointType;

template <class Value>
std::string refusal(const Result<Value>& result) {
  return result.ok() ? "" : result.error().message();
}

// The direct solver has a lone joint. Tying its first body into a net hands it to the iterated one.
class EachSolver : public testing::TestWithParam<bool> {
 protected:
  EachSolver() {
    if (!GetParam()) return;
    std::vector<BodyId> knots;
    for (int i = 0; i < 8; ++i) {
      base = world.add_part({.mass = 1e6f, .lock = {true, true, true, true, true, true}});
      for (const BodyId other : knots) world.join({.type = kBall, .a = other, .b = base});
      knots.push_back(base);
    }
  }

  // A rotor of 2 kg and 0.5 kg m² about any axis.
  JointId add_rotor(JointType type, const JointTuning& tuning) {
    body = world.add_part({.mass = 2, .inertia = Inertia{0.5f, 0.5f, 0.5f}});
    JointDef def{.type = type, .a = base, .b = body, .tuning = tuning};
    if (type != kGeneral) def.axis = kZ;
    return world.join(def);
  }

  Machine world{Vec3{}};
  BodyId base, body;
};
INSTANTIATE_TEST_SUITE_P(Joints, EachSolver, testing::Bool());

TEST_P(EachSolver, AHingeCountsItsTurnsEitherWay) {
  for (const float speed : {10.0f, -400.0f}) {
    const JointId hinge = add_rotor(kHinge, {.motor = Motor{speed, 1e9f}});
    world.run(3);
    EXPECT_NEAR(world.angle(hinge), 3 * speed, 2e-3f * std::abs(speed));
    EXPECT_LE(std::abs(world[hinge].angle), kPi);
    EXPECT_NEAR(world[hinge].speed, speed, 1e-2f);
  }
}

TEST_P(EachSolver, LimitsMayLieAnywhere) {
  for (const Limits limits :
       {Limits{0, 1.5f * kPi}, Limits{-2 * kPi, 2 * kPi}, Limits{-1, 20}, Limits{0, 2 * kPi}}) {
    const JointId hinge = add_rotor(kHinge, {.limits = limits, .motor = Motor{10, 50}});
    world.run(3);
    EXPECT_NEAR(world.angle(hinge), limits.high, 2e-3f);
    world.tune_joint(hinge, {.limits = limits, .motor = Motor{-10, 50}}).value();
    world.run(3);
    EXPECT_NEAR(world.angle(hinge), limits.low, 2e-3f);
  }
}

TEST_P(EachSolver, ADriveHasItsStiffnessAndArmatureAddsInertia) {
  for (const float armature : {0.0f, 1.5f}) {
    const JointId hinge =
        add_rotor(kHinge, {.drive = Drive{.stiffness = 50, .target = 1}, .armature = armature});
    Oscillation oscillation;
    world.run(4, [&] { oscillation.add(world.angle(hinge) - 1); });
    EXPECT_NEAR(oscillation.period(), 2 * kPi * std::sqrt((0.5f + armature) / 50), 0.01f);
  }
}

TEST_P(EachSolver, ADriveSettlesWhereItsForcesBalance) {
  const JointId slider = add_rotor(
      kSlider,
      {.drive = Drive{.stiffness = 200, .damping = 40, .target = 0.5f, .speed = 1, .force = 10}});
  world.run(4);
  EXPECT_NEAR(world[slider].travel, 0.5f + (40 + 10) / 200.0f, 1e-3f);
}

TEST_P(EachSolver, ADriveIsStableAtAnyGainAndKeepsToItsForce) {
  const JointId hinge = add_rotor(
      kHinge, {.drive = Drive{.stiffness = 1e12f, .damping = 1e12f, .target = 10, .max_force = 2}});
  world.run(0.5f);
  EXPECT_NEAR(world[hinge].speed, 2 / 0.5f * 0.5f, 1e-2f);
  EXPECT_NEAR(world[hinge].torque.z, 2, 1e-2f);
  world.tune_joint(hinge, {.drive = Drive{.stiffness = 1e15f, .target = 10}}).value();
  world.run(1);
  EXPECT_NEAR(world.angle(hinge), 10, 1e-3f);
  EXPECT_NEAR(world[hinge].speed, 0, 1e-2f);
}

TEST_P(EachSolver, FrictionStopsAJointAndNeverReversesIt) {
  const JointId hinge = add_rotor(kHinge, {.friction = 1, .armature = 0.5f});
  world.set_velocity(body, {}, 4 * kZ).value();
  world.run(5, [&] { ASSERT_GT(world[hinge].speed, -1e-5f); });
  EXPECT_NEAR(world.angle(hinge), 16.0f / 2, 0.02f);
}

TEST_P(EachSolver, ABallTurnsToItsTargetWithinItsTorque) {
  const Quat target = turn_about({1, 2, -2}, 2.5f);
  const JointId joint =
      add_rotor(kBall, {.rotation_drive = RotationDrive{
                            .stiffness = 500, .damping = 200, .target = target, .max_torque = 3}});
  world.run(0.25f);
  EXPECT_TRUE(near(world[body].angular_velocity, 3 / 0.5f * 0.25f * Vec3{1, 2, -2} / 3, 0.1f));
  world.run(8, [&] { ASSERT_LT(length(world[joint].torque), 3.01f); });
  EXPECT_LT(chord(world[body].rotation, target), 1e-3f);
}

TEST_P(EachSolver, OrderedHingesEachReachTheirOwnTarget) {
  constexpr std::array<std::array<int, 3>, 6> kOrders{
      {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}}};
  for (std::size_t order = 0; order < kOrders.size(); ++order) {
    for (int free = 0; free < 8; ++free) {
      SCOPED_TRACE(testing::Message() << "order " << order << ", free " << free);
      const Vec3 angles{(free & 1) != 0 ? 0.9f : 0, (free & 2) != 0 ? -0.6f : 0,
                        (free & 4) != 0 ? 1.2f : 0};
      const auto driven = [](float target) {
        return target == 0
                   ? std::nullopt
                   : std::optional(JointAxis{
                         .drive = Drive{.stiffness = 2000, .damping = 200, .target = target}});
      };
      const JointId joint = add_rotor(kGeneral, {.x = driven(0.3f),
                                                 .y = JointAxis{.limits = Limits{-2, -1}},
                                                 .rx = driven(angles.x),
                                                 .ry = driven(angles.y),
                                                 .rz = driven(angles.z),
                                                 .order = static_cast<RotationOrder>(order)});
      world.run(1.5f);
      Quat expected;
      for (const int axis : kOrders[order])
        expected = expected * turn_about(std::array{kX, kY, kZ}[axis], component(angles, axis));
      EXPECT_LT(chord(world[body].rotation, expected), 2e-3f);
      const std::array<float, 6> found = world[joint].coordinates;
      EXPECT_TRUE(near({found[3], found[4], found[5]}, angles, 2e-3f));
      EXPECT_TRUE(near({found[0], found[1], found[2]}, world[body].position, 2e-3f));
      EXPECT_NEAR(found[0], 0.3f, 2e-3f);
      EXPECT_TRUE(found[1] < -0.999f && found[1] > -2.001f);
      world.remove_body(body).value();
    }
  }
}

TEST_P(EachSolver, GearsShareATorqueByTheirRatio) {
  const JointId first = add_rotor(kHinge, {.drive = Drive{.force = 10}});
  const JointId second = add_rotor(kHinge, {});
  const JointId rack = add_rotor(kSlider, {});
  const JointId gears =
      world.join({.type = kCoupling, .joint_a = first, .joint_b = second, .ratio = -3});
  world.join({.type = kCoupling, .joint_a = second, .joint_b = rack, .ratio = 0.5f});
  world.run(3);
  const float acceleration = 10 / (0.5f + 9 * 0.5f + 2.25f * 2);
  // In a net, the coupling is solved apart from the drive, and lags by up to a substep's torque.
  EXPECT_NEAR(world[first].speed, 3 * acceleration, GetParam() ? 10 / 0.5f / 240 : 0.01f);
  EXPECT_NEAR(world.angle(second), -3 * world.angle(first), 1e-3f);
  EXPECT_NEAR(world[rack].travel, 0.5f * world.angle(second), 1e-3f);
  EXPECT_NEAR(world[gears].torque.z, -3 * acceleration * (0.5f + 0.25f * 2), 0.02f);
}

TEST(GeneralJoint, AsAUniversalJointGivesCardansUnevenSpeed) {
  constexpr float kBend = 0.5f;
  Machine world(Vec3{});
  const Vec3 out = rotate(turn_about(kY, kBend), kX);
  const BodyId input = world.add_part({.position = -kX, .mass = 1});
  const BodyId output =
      world.add_part({.position = out, .rotation = turn_about(kY, kBend), .mass = 1});
  const JointId motor =
      world.join({.type = kHinge, .b = input, .axis = kX, .tuning = {.motor = Motor{2, 1e6f}}});
  const JointId bearing = world.join({.type = kHinge, .b = output, .axis = out});
  world.join({.type = kGeneral,
              .a = input,
              .b = output,
              .tuning = {.ry = JointAxis{}, .rz = JointAxis{}},
              .frame_a = Pose{kX},
              .frame_b = Pose{-kX}});
  world.run(4, [&] {
    // With the input's pin square to the plane of the shafts at first, tan(out) = tan(in)
    // cos(bend).
    const float in = world.angle(motor);
    ASSERT_NEAR(std::remainder(
                    world.angle(bearing) - std::atan2(std::sin(in) * std::cos(kBend), std::cos(in)),
                    2 * kPi),
                0, 2e-3f);
  });
}

TEST(GeneralJoint, AsAHandLiftsOnlyWhatItsForceCan) {
  for (const float mass : {5.0f, 20.0f}) {
    Machine world;
    world.add_ground();
    const BodyId crate = world.add({.position = 0.5f * kY, .mass = mass});
    const JointAxis pull{.drive = Drive{.stiffness = 1e4f, .damping = 1e3f, .max_force = 100}};
    const JointId hand =
        world.join({.type = kGeneral,
                    .b = crate,
                    .anchor = kY,
                    .tuning = {.rotation_drive = RotationDrive{.stiffness = 100, .damping = 20},
                               .x = pull,
                               .y = pull,
                               .z = pull,
                               .rx = JointAxis{},
                               .ry = JointAxis{},
                               .rz = JointAxis{}}});
    world.set_joint_targets(std::array{JointTarget{.joint = hand, .axis = Axis::kY, .target = 1}})
        .value();
    world.run(4);
    EXPECT_NEAR(world[crate].position.y, mass * kG < 100 ? 1.5f - mass * kG / 1e4f : 0.5f, 2e-3f);
  }
}

// A car of 1,000 kg with a wheelbase of 2.6 m, on sprung cylinders.
struct Car : Machine {
  Car(const Shape& ground, float speed) {
    add({.shape = ground, .type = BodyType::kStatic, .friction = 1});
    body = add_part({.shape = box(1.8f, 0.15f, 0.6f),
                     .position = {-80, 0.45f, 0},
                     .linear_velocity = speed * kX,
                     .mass = 1000});
    for (const float x : {-1.3f, 1.3f}) {
      for (const float z : {-0.9f, 0.9f}) {
        const Vec3 hub{x - 80, 0.3f, z};
        const BodyId wheel = add_part({.shape = Shape::cylinder(0.3f, 0.1f).value(),
                                       .position = hub,
                                       .rotation = turn_about(kX, kPi / 2),
                                       .linear_velocity = speed * kX,
                                       .angular_velocity = -speed / 0.3f * kZ,
                                       .mass = 20,
                                       .friction = 1});
        JointTuning tuning{
            .y = JointAxis{.drive = Drive{.stiffness = 4e4f, .damping = 4e3f, .target = -0.06f}},
            .rz = JointAxis{}};
        if (x < 0) tuning.rz->drive = Drive{.damping = 100, .speed = -speed / 0.3f};
        if (x > 0) tuning.ry = JointAxis{.drive = Drive{.stiffness = 1e6f, .damping = 1e4f}};
        const JointId joint =
            join({.type = kGeneral, .a = body, .b = wheel, .anchor = hub, .tuning = tuning});
        if (x > 0) steering.push_back({.joint = joint, .axis = Axis::kRy});
      }
    }
  }

  BodyId body;
  std::vector<JointTarget> steering;
};

TEST(Car, TurnsAtTheRateThatItsSteeringGives) {
  Car car(shifted(box(300, 1, 300), -kY), 30);
  for (JointTarget& wheel : car.steering) wheel.target = 0.02f;
  car.set_joint_targets(car.steering).value();
  car.run(2);
  float sum = 0;
  car.run(2, [&] { sum += car[car.body].angular_velocity.y; });
  EXPECT_NEAR(sum / 120 / (30 * std::tan(0.02f) / 2.6f), 1, 0.05f);
}

TEST(Car, RunsStraightOnAFlatHeightField) {
  Car car(sheet(100, 2), 30);
  car.run(5);
  EXPECT_TRUE(near(car[car.body].position, {70, 0.45f, 0}, 0.5f));
}

// Thirteen bones on ball joints, 70 kg in all, that hang from a kinematic pelvis.
TEST(PoweredRagdoll, FollowsAnAnimation) {
  struct Bone {
    int parent;
    Vec3 from, to;
    float mass;
  };
  std::vector<Bone> bones{
      {-1, {}, 0.2f * kY, 12}, {0, 0.2f * kY, 0.55f * kY, 22}, {1, 0.55f * kY, 0.8f * kY, 5}};
  for (const float side : {-1.0f, 1.0f}) {
    const auto at = [side](float x, float y) { return Vec3{side * x, y, 0}; };
    const int first = static_cast<int>(bones.size());
    bones.insert(bones.end(), {{1, at(0.2f, 0.5f), at(0.2f, 0.2f), 2},
                               {first, at(0.2f, 0.2f), at(0.2f, -0.1f), 1.5f},
                               {0, at(0.1f, 0), at(0.1f, -0.45f), 7},
                               {first + 2, at(0.1f, -0.45f), at(0.1f, -0.85f), 4},
                               {first + 3, at(0.1f, -0.85f), at(0.1f, -1), 1}});
  }
  Machine world;
  std::vector<BodyId> bodies;
  std::vector<JointTarget> targets;
  for (const Bone& bone : bones) {
    bodies.push_back(
        world.add_part({.shape = Shape::capsule(0.05f, length(bone.to - bone.from) / 2).value(),
                        .position = lerp(bone.from, bone.to, 0.5f),
                        .mass = bone.mass}));
    targets.push_back(
        {world.join({.type = kBall,
                     .a = bone.parent < 0 ? BodyId{} : bodies[bone.parent],
                     .b = bodies.back(),
                     .anchor = bone.from,
                     .tuning = {.rotation_drive = RotationDrive{
                                    .stiffness = 2e4f, .damping = 500, .max_torque = 1500}}})});
  }
  float error = 0;
  for (int step = 1; step <= 300; ++step) {
    for (std::size_t i = 0; i < targets.size(); ++i) {
      const Vec3 axis =
          normalized(Vec3{1, std::sin(static_cast<float>(i)), std::cos(static_cast<float>(3 * i))});
      const float phase = 2 * kPi * kStep * static_cast<float>(step);
      const float reach = i < 2 ? 0.15f : 0.6f;
      targets[i].rotation = turn_about(axis, reach * std::sin(phase));
      targets[i].spin = 2 * kPi * reach * std::cos(phase) * axis;
    }
    world.set_joint_targets(targets).value();
    world.run_steps();
    for (std::size_t i = 0; i < targets.size(); ++i) {
      const Quat parent = bones[i].parent < 0 ? Quat{} : world[bodies[bones[i].parent]].rotation;
      error += chord(parent * targets[i].rotation, world[bodies[i]].rotation);
    }
  }
  const float degrees = error / (300 * 13) * 180 / kPi;
  RecordProperty("degrees", std::to_string(degrees));
  EXPECT_LT(degrees, 1);
}

TEST(SlowDrive, DoesNotSleepShortOfItsTarget) {
  for (const JointType type : {kHinge, kSlider}) {
    Machine world;
    world.set_settings({.gravity = Vec3{}}).value();
    const BodyId body = world.add({.shape = ball(0.2f), .mass = 1});
    const Drive drive{.stiffness = 100, .damping = 100, .target = 0.04f};
    const JointId joint = world.join({.type = type, .b = body, .tuning = {.drive = drive}});
    world.run(10);
    EXPECT_NEAR(type == kHinge ? world[joint].angle : world[joint].travel, 0.04f, 1e-3f);
    EXPECT_TRUE(world.asleep(body));
  }
}

TEST(Armature, ResistsABlowButNotANewVelocity) {
  Machine world(Vec3{});
  const BodyId body = world.add({.mass = 1, .inertia = Inertia{1, 1, 1}});
  const JointId hinge = world.hinge({}, body, {}, {.armature = 9});
  world.run_steps();
  world.apply_angular_impulse(body, 10 * kZ).value();
  world.run_steps();
  EXPECT_NEAR(world[hinge].speed, 1, 1e-4f);
  world.set_velocity(body, {}, 5 * kZ).value();
  world.run_steps();
  EXPECT_NEAR(world[hinge].speed, 5, 1e-4f);
}

TEST(Coupling, IsTurnedByAKinematicCrankAndGoesWithItsJoint) {
  Machine world;
  const BodyId crank = world.add_part({.type = BodyType::kKinematic, .angular_velocity = 5 * kZ});
  const JointId first = world.hinge({}, crank, {});
  const JointId second = world.hinge({}, world.add_part({.position = 3 * kX}), 3 * kX);
  const JointId gears = world.join(
      {.type = kCoupling, .joint_a = first, .joint_b = second, .ratio = 0.3f, .offset = 1});
  world.run(4);
  EXPECT_NEAR(world.angle(first), 20, 1e-3f);
  EXPECT_NEAR(world.angle(second), 7, 1e-3f);
  world.tune_joint(second, {.break_force = 1}).value();
  world.run_steps();
  EXPECT_EQ(list(world.events().broken_joints), (std::vector{second, gears}));
  EXPECT_EQ(world.joints(), std::vector{first});
}

TEST(Inertia, AndACentreOfMassSetAPendulumsPeriod) {
  Machine world;
  const BodyId body = world.add({.rotation = turn_about(kZ, 0.05f),
                                 .mass = 2,
                                 .center_of_mass = -0.4f * kY,
                                 .inertia = Inertia{0.5f, 0.6f, 0.7f, 0.1f, -0.05f, 0.02f}});
  world.hinge({}, body, {});
  Oscillation oscillation;
  world.run(8, [&] { oscillation.add(world[body].center_of_mass.x); });
  EXPECT_NEAR(oscillation.period(), 2 * kPi * std::sqrt((0.7f + 2 * 0.16f) / (2 * kG * 0.4f)),
              0.005f);
  EXPECT_TRUE(near(world[body].position, {}, 1e-4f));
}

TEST(Inertia, WithProductsTurnsAnImpulseAside) {
  Machine world(Vec3{});
  const BodyId body = world.add({.inertia = Inertia{5, 6, 7, 1, -0.5f, 0.25f}});
  world.apply_angular_impulse(body, {5, 1, -0.5f}).value();
  EXPECT_TRUE(near(world[body].angular_velocity, kX, 1e-5f));
}

TEST(CenterOfMass, BelowABallsMiddleRightsIt) {
  FloorWorld world;
  const BodyId toy = world.add({.shape = ball(),
                                .position = 0.5f * kY,
                                .rotation = turn_about(kZ, 1.5f),
                                .angular_damping = 3,
                                .center_of_mass = -0.3f * kY});
  world.run(10, [&] { ASSERT_NEAR(world[toy].position.y, 0.5f, 0.006f); });
  EXPECT_TRUE(near(world[toy].center_of_mass - world[toy].position, -0.3f * kY, 0.01f));
}

TEST(JointDef, IsReadBackAsFramesThatMakeTheSameJoint) {
  Machine world;
  const BodyId a = world.add_part(
      {.position = kY, .rotation = turn_about({1, 2, 3}, 1), .center_of_mass = 0.2f * kX});
  const BodyId b = world.add_part({.position = 2 * kX, .rotation = turn_about({3, 1, 0}, 2)});
  const JointId hinge = world.join({.type = kHinge,
                                    .a = a,
                                    .b = b,
                                    .anchor = kX,
                                    .axis = {1, 1, 0},
                                    .tuning = {.motor = Motor{1, 1e6f}},
                                    .user_data = 77});
  world.run(1);
  const JointState state = world[hinge];
  const JointState copy = world[world.join(world.joint_def(hinge).value())];
  EXPECT_NEAR(copy.angle, 1, 1e-3f);
  EXPECT_TRUE(near(copy.anchor_a, state.anchor_a, 1e-5f));
  EXPECT_TRUE(near(copy.anchor_b, state.anchor_b, 1e-5f));
  EXPECT_EQ(copy.user_data, 77);
  EXPECT_EQ(copy.tuning, state.tuning);
}

TEST(Targets, WakeOnlyWhenTheyChangeAndAreSetAllOrNone) {
  PlainWorld world(Vec3{});
  const BodyId body = world.add({.mass = 1});
  const JointId slider = world.join(
      {.type = kSlider, .b = body, .tuning = {.drive = Drive{.stiffness = 1e3f, .damping = 100}}});
  const JointId weld = world.join({.b = world.add({.position = 5 * kX})});
  world.run_until_asleep(body);
  world.set_joint_targets(std::array{JointTarget{.joint = slider}}).value();
  EXPECT_EQ(refusal(world.set_joint_targets(
                std::array{JointTarget{.joint = slider, .target = 1}, JointTarget{.joint = weld}})),
            "targets[1].joint: has no drive");
  EXPECT_TRUE(world.asleep(body));
  world.set_joint_targets(std::array{JointTarget{.joint = slider, .target = 1}}).value();
  world.run(2);
  std::array<JointState, 2> states;
  world.joint_states(std::array{weld, slider}, states).value();
  EXPECT_NEAR(states[1].travel, 1, 1e-3f);
  EXPECT_EQ(states[1].tuning.drive->target, 1);
}

TEST(MachineInput, IsRefusedWithItsFieldAndCause) {
  Machine world;
  const BodyId b = world.add({});
  const JointId hinge = world.hinge({}, b, {}, {.drive = Drive{}});
  const JointId weld = world.join({.b = b});
  const auto starts = [](const auto& result, const std::string& text) {
    EXPECT_EQ(refusal(result).substr(0, text.size()), text);
  };
  starts(world.add_body({.shape = box(), .inertia = Inertia{1, 1, 2.1f}}),
         "inertia: is that of no real body");
  starts(world.add_body({.shape = box(), .inertia = Inertia{1, 1, 1, 2}}),
         "inertia: is that of no real body");
  starts(world.add_body({.shape = box(), .inertia = Inertia{1, kNaN, 1}}),
         "inertia.yy: must be finite");
  starts(world.add_joint({.b = b, .frame_a = Pose{}}), "frame_b: must be given");
  starts(world.add_joint({.b = b, .anchor = kX, .frame_a = Pose{}, .frame_b = Pose{}}),
         "anchor: cannot be given beside frames");
  starts(world.add_joint({.b = b, .frame_a = Pose{{}, {0, 0, 0, 0}}, .frame_b = Pose{}}),
         "frame_a.rotation:");
  starts(world.add_joint(
             {.type = kGeneral, .b = b, .tuning = {.ry = JointAxis{.limits = Limits{1, 0}}}}),
         "ry.limits: must have low at most high");
  starts(world.add_joint({.type = kGeneral, .b = b, .tuning = {.rotation_drive = RotationDrive{}}}),
         "rx: must be free");
  starts(world.add_joint({.type = kCoupling, .joint_a = hinge, .joint_b = weld}),
         "joint_b: must be a hinge, a slider or a distance joint, not a fixed joint");
  starts(world.add_joint({.type = kCoupling, .joint_a = hinge, .joint_b = hinge}),
         "joint_b: must differ");
  starts(world.add_joint({.type = kCoupling, .joint_a = hinge}), "joint_b: names no joint");
  starts(world.add_joint({.b = b, .ratio = 2}), "ratio: is only for a coupling");
  starts(world.tune_joint(hinge, {.motor = Motor{}, .drive = Drive{}}),
         "drive: cannot be given beside a motor");
  starts(world.tune_joint(hinge, {.drive = Drive{.stiffness = -1}}), "drive.stiffness:");
  starts(world.tune_joint(hinge, {.x = JointAxis{}}), "x: is only for a general joint");
  starts(world.set_joint_targets(std::array{JointTarget{.joint = hinge, .target = kNaN}}),
         "targets[0].target: must be finite");
  starts(world.set_joint_targets(std::array{JointTarget{.joint = hinge, .spin = kX}}),
         "targets[0].spin: is only for a rotation_drive");
  EXPECT_EQ(world.joints().size(), 2);
  EXPECT_EQ(world.bodies().size(), 1);
}

}  // namespace
}  // namespace skerry::internal
