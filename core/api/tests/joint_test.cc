// What each joint holds and what it leaves free, its reactions, and its life.

#include "core/testing/lab.h"

namespace skerry::internal {
namespace {

constexpr std::array kTypes{JointType::kFixed, JointType::kBall, JointType::kHinge,
                            JointType::kSlider, JointType::kDistance};

// A joint at `anchor` about Z. A rod goes from there to `end`.
JointDef link(JointType type, BodyId a, BodyId b, Vec3 anchor, Vec3 end) {
  JointDef def{.type = type, .a = a, .b = b, .anchor = anchor, .axis = kZ};
  if (type == JointType::kDistance) def.anchor_b = end;
  return def;
}

TEST(Reaction, ToAHangingLoadIsItsWeightWithTheWorldOnEitherSide) {
  for (const JointType type : kTypes) {
    for (const int substeps : {1, 4, 64}) {
      SCOPED_TRACE(testing::Message() << static_cast<int>(type) << ", " << substeps);
      Lab lab(-kG * kY, substeps);
      const BodyId b = lab.add({.shape = box(), .position = -kY, .mass = 50});
      const BodyId a = lab.add({.shape = shifted(box(), kX), .position = {2, -1, 0}, .mass = 50});
      const JointId holds_b = lab.join(link(type, {}, b, {}, -kY));
      const JointId holds_a = lab.join(link(type, a, {}, {3, -0.5f, 0}, 3 * kX));
      lab.run(1);
      EXPECT_TRUE(near(lab[holds_b].force, 50 * kG * kY, kG / 2));
      EXPECT_TRUE(near(lab[holds_a].force, -50 * kG * kY, kG / 2));
      EXPECT_TRUE(near(lab[holds_b].torque, {}, kG / 2));
      EXPECT_TRUE(near(lab[b].position, -kY, 0.002f));
      EXPECT_TRUE(near(lab[a].center_of_mass, {3, -1, 0}, 0.002f));
    }
  }
}

TEST(Reaction, OfACantileverIsWeightTimesArm) {
  for (const JointType type : {JointType::kFixed, JointType::kHinge, JointType::kSlider}) {
    SCOPED_TRACE(static_cast<int>(type));
    Lab lab;
    const BodyId beam = lab.add({.shape = shifted(box({1, 0.1f, 0.1f}), kX), .mass = 10});
    const JointId joint = lab.join({.type = type, .b = beam, .axis = kX});
    lab.run(2);
    EXPECT_TRUE(near(lab[joint].force, 10 * kG * kY, 0.1f * kG));
    EXPECT_TRUE(near(lab[joint].torque, 10 * kG * kZ, 0.1f * kG));
    EXPECT_TRUE(near(lab[beam].center_of_mass, kX, 0.005f));
  }
}

TEST(Reaction, AlongAChainIsTheWeightBelow) {
  Lab lab;
  std::vector<JointId> joints;
  BodyId above;
  for (int i = 0; i < 10; ++i) {
    const Vec3 top = -static_cast<float>(i) * kY;
    const BodyId body = lab.add({.shape = ball(), .position = top - 0.5f * kY, .mass = 2});
    joints.push_back(lab.join(link(kTypes[i % 5], above, body, top, top - 0.5f * kY)));
    above = body;
  }
  lab.run(4);
  for (int i = 0; i < 10; ++i) {
    const float weight = 2 * kG * static_cast<float>(10 - i);
    EXPECT_TRUE(near(lab[joints[i]].force, weight * kY, weight / 100)) << i;
  }
}

TEST(Reaction, InACircleIsTheCentripetalForce) {
  for (const JointType type : {JointType::kBall, JointType::kHinge, JointType::kDistance}) {
    Lab lab({});
    const BodyId body = lab.add({.shape = ball(),
                                 .position = 2 * kX,
                                 .linear_velocity = 4 * kY,
                                 .angular_velocity = 2 * kZ,
                                 .mass = 3});
    const JointId joint = lab.join(link(type, {}, body, {}, 2 * kX));
    lab.run(0.25f);
    EXPECT_NEAR(length(lab[joint].force), 24, 0.24f);
    EXPECT_NEAR(length(lab[body].position), 2, 0.002f);
  }
}

// T = 2π √(I / (m g l)) · (1 + θ² / 16), with I about the pivot.
TEST(Pendulum, HasItsPeriod) {
  for (const JointType type : {JointType::kBall, JointType::kHinge, JointType::kDistance}) {
    for (const bool flat : {false, true}) {
      Lab lab;
      const Quat swing = turn(kZ, 0.2f);
      const BodyId bob = lab.add({.shape = shifted(ball(), -kY),
                                  .rotation = swing,
                                  .lock = {.z = flat, .rx = flat, .ry = flat}});
      lab.join(link(type, {}, bob, {}, rotate(swing, -kY)));
      Oscillation oscillation;
      lab.run(7, [&] { oscillation.add(lab[bob].center_of_mass.x); });
      const float moment = type == JointType::kDistance ? 1 : 1.1f;
      EXPECT_NEAR(oscillation.period(), 2 * kPi * std::sqrt(moment / kG) * 1.0025f, 0.005f);
    }
  }
}

// A fast top on a pivot circles at m g l / (I ω).
TEST(Pendulum, AGyroscopePrecesses) {
  Lab lab(-kG * kY, 16);
  const float rate = kG * 0.25f / (0.125f * 60);
  const BodyId wheel = lab.add({.shape = Shape::cylinder(0.5f, 0.05f).value(),
                                .position = 0.25f * kX,
                                .rotation = turn(kZ, kPi / 2),
                                .linear_velocity = -0.25f * rate * kZ,
                                .angular_velocity = {60, rate, 0}});
  lab.join({.type = JointType::kBall, .b = wheel});
  lab.run(3);
  EXPECT_TRUE(near(4 * lab[wheel].position, rotate(turn(kY, 3 * rate), kX), 0.05f));
}

TEST(Freedom, AHingeOnlyTurnsAndASliderOnlySlides) {
  for (const Vec3 axis : {kX, -kZ, kY, normalized(Vec3{1, -2, -3})}) {
    Lab lab({});
    const BodyId wheel = lab.add({.shape = ball(), .linear_velocity = kX, .angular_velocity = kY});
    const BodyId block = lab.add({.shape = ball(), .position = 5 * kY, .angular_velocity = kY});
    const JointId hinge = lab.join({.type = JointType::kHinge, .b = wheel, .axis = 3 * axis});
    const JointId slider =
        lab.join({.type = JointType::kSlider, .b = block, .anchor = 5 * kY, .axis = 3 * axis});
    lab.set_velocity(wheel, kX, {1, 2, -1}).value();
    lab.set_velocity(block, {1, 2, -1}, kX).value();
    lab.run(1);
    const float kept = dot({1, 2, -1}, axis);
    EXPECT_TRUE(near(lab[wheel].angular_velocity, kept * axis, 1e-3f));
    EXPECT_TRUE(near(lab[wheel].position, {}, 1e-4f));
    EXPECT_NEAR(lab[hinge].angle, kept, 1e-3f);
    EXPECT_TRUE(near(lab[block].position, 5 * kY + kept * axis, 1e-3f));
    EXPECT_TRUE(near(rotate(lab[block].rotation, kY), kY, 1e-4f));
    EXPECT_NEAR(lab[slider].travel, kept, 1e-3f);
  }
}

// The locks leave the joint's other rows nothing to act on but rounding errors.
TEST(Freedom, LocksThatRepeatAJointDoNotJamIt) {
  for (const Vec3 axis : {kX, kY, kZ, -kX, -kY, -kZ}) {
    SCOPED_TRACE(to_text(axis));
    const bool x = axis.x == 0;
    const bool y = axis.y == 0;
    const bool z = axis.z == 0;
    Lab lab({});
    const Quat tilt = turn({1, 2, 3}, 1);
    const BodyId base = lab.add({.shape = ball(), .type = BodyType::kStatic, .rotation = tilt});
    const BodyId wheel = lab.add({.shape = ball(),
                                  .rotation = tilt,
                                  .angular_velocity = axis,
                                  .lock = {.rx = x, .ry = y, .rz = z}});
    const BodyId block = lab.add({.shape = ball(),
                                  .position = splat(5),
                                  .linear_velocity = axis,
                                  .lock = {x, y, z, true, true, true}});
    const JointId hinge =
        lab.join({.type = JointType::kHinge, .a = base, .b = wheel, .axis = axis});
    const JointId slider = lab.join(
        {.type = JointType::kSlider, .a = base, .b = block, .anchor = splat(5), .axis = axis});
    lab.run(1);
    EXPECT_NEAR(lab[hinge].angle, 1, 1e-3f);
    EXPECT_NEAR(lab[slider].travel, 1, 1e-3f);
  }
}

TEST(Freedom, EveryJointKeepsMomentumAndMakesNoEnergy) {
  for (const JointType type : kTypes) {
    SCOPED_TRACE(static_cast<int>(type));
    Lab lab({});
    const BodyId a = lab.add({.shape = box(), .linear_velocity = kY, .mass = 2});
    const BodyId b = lab.add({.shape = shifted(box({0.5f, 0.3f, 0.2f}), kY),
                              .position = {2, -1, 0},
                              .angular_velocity = {1, 2, 3},
                              .mass = 1});
    const JointId joint = lab.join(link(type, a, b, kX, 1.5f * kX));
    const Vec3 angular_momentum = lab.angular_momentum();
    const float energy = lab.kinetic_energy();
    lab.run(3);
    EXPECT_TRUE(near(lab.momentum(), 2 * kY, 1e-3f));
    EXPECT_TRUE(near(lab.angular_momentum(), angular_momentum, 0.02f * length(angular_momentum)));
    EXPECT_LT(lab.kinetic_energy(), energy);
    const float gap = length(lab[joint].anchor_b - lab[joint].anchor_a);
    EXPECT_NEAR(gap, std::abs(lab[joint].travel), 1e-3f);
  }
}

TEST(Rope, FallsFreelyUntilTautAndARodHoldsFromBelow) {
  Lab lab;
  const BodyId hung = lab.add({.shape = ball(), .position = -kY});
  const BodyId propped = lab.add({.shape = ball(), .position = 2 * kY, .mass = 1});
  JointDef def = link(JointType::kDistance, {}, hung, {}, -kY);
  def.tuning.limits = Limits{0, 3};
  const JointId rope = lab.join(def);
  const JointId rod = lab.join(link(JointType::kDistance, {}, propped, {}, 2 * kY));
  lab.run(0.5f);
  EXPECT_NEAR(lab[hung].linear_velocity.y, -kG / 2, 1e-3f);
  EXPECT_EQ(lab[rope].force, Vec3{});
  lab.run(1, [&] { ASSERT_LT(lab[rope].travel, 3.005f); });
  EXPECT_NEAR(lab[rope].travel, 3, 1e-3f);
  EXPECT_NEAR(lab[rod].travel, 2, 1e-3f);
  EXPECT_TRUE(near(lab[rod].force, kG * kY, kG / 100));
}

TEST(Kinematic, CarriesWhatIsFixedToIt) {
  for (const bool first : {false, true}) {
    Lab lab;
    const BodyId arm = lab.add({.shape = ball(),
                                .type = BodyType::kKinematic,
                                .linear_velocity = kX,
                                .angular_velocity = kY});
    const BodyId load = lab.add({.shape = box(), .position = 2 * kZ});
    lab.join({.a = first ? arm : load, .b = first ? load : arm, .anchor = 1.5f * kZ});
    lab.run(2);
    EXPECT_TRUE(near(lab[arm].position, 2 * kX, 1e-4f));
    EXPECT_TRUE(near(lab[load].position, 2 * kX + rotate(turn(kY, 2), 2 * kZ), 0.005f));
  }
}

TEST(Edits, AJointKeepsItsAnchorThroughNewShapesAndTypes) {
  Lab lab;
  const BodyId body =
      lab.add({.shape = box(), .position = -kY, .rotation = turn(kY, 1), .mass = 1});
  const JointId joint = lab.join({.b = body, .axis = {1, 1, 0}});
  lab.set_shape(body, shifted(box(), 0.5f * kX)).value();
  EXPECT_TRUE(near(lab[joint].anchor_b, {}, 1e-5f));
  for (const BodyType type : {BodyType::kStatic, BodyType::kKinematic, BodyType::kDynamic}) {
    lab.set_type(body, type).value();
    lab.run(1);
    EXPECT_TRUE(near(lab[body].position, -kY, 0.005f));
  }
  EXPECT_TRUE(near(lab[joint].force, kG * kY, kG / 100));
}

TEST(Breaking, HappensOnceAndOnlyPastTheLimit) {
  for (const bool by_torque : {false, true}) {
    Lab lab({});
    const BodyId body = lab.add({.shape = box(), .mass = 1});
    JointDef def{.b = body};
    (by_torque ? def.tuning.break_torque : def.tuning.break_force) = 100.5f;
    const JointId joint = lab.join(def);
    float load = 0;
    while (lab.events().broken_joints.empty() && load < 200) {
      load += 1;
      lab.apply_force(body, (by_torque ? 500 : load) * kX).value();
      lab.apply_torque(body, (by_torque ? load : 500) * kY).value();
      lab.run(kStep);
    }
    EXPECT_EQ(load, 101);
    ASSERT_EQ(lab.events().broken_joints.size(), 1);
    EXPECT_TRUE(lab.events().broken_joints[0] == joint);
    EXPECT_TRUE(lab.joints().empty());
    lab.apply_impulse(body, kZ).value();
    lab.run(kStep);
    EXPECT_TRUE(lab.events().broken_joints.empty());
    EXPECT_NEAR(lab[body].linear_velocity.z, 1, 1e-3f);
  }
}

TEST(Collide, OnlyWhenAskedOrOnceTheJointIsGone) {
  for (const bool remove : {false, true}) {
    Lab lab;
    const BodyId ground = lab.add_ground();
    const BodyId body = lab.add({.shape = box(), .position = 0.5f * kY});
    lab.run(0.1f);
    JointTuning tuning{.limits = Limits{-0.3f, 1}};
    const JointId joint =
        lab.join({.type = JointType::kSlider, .a = ground, .b = body, .tuning = tuning});
    lab.run(1);
    EXPECT_NEAR(lab[body].position.y, 0.2f, 0.005f);
    tuning.collide = true;
    (remove ? lab.remove_joint(joint) : lab.tune_joint(joint, tuning)).value();
    lab.run(1);
    EXPECT_NEAR(lab[body].position.y, 0.5f, 0.005f);
  }
}

TEST(Removal, OfABodyTakesItsJointsAndDropsWhatTheyHeld) {
  Lab lab;
  lab.set_settings({}).value();
  const BodyId upper = lab.add({.shape = ball(), .position = -kY});
  const BodyId lower = lab.add({.shape = ball(), .position = -3 * kY});
  lab.join({.type = JointType::kBall, .b = upper});
  lab.join({.type = JointType::kBall, .a = upper, .b = lower, .anchor = -2 * kY});
  lab.run(2);
  ASSERT_TRUE(lab[lower].asleep);
  lab.remove_body(upper).value();
  EXPECT_TRUE(lab.joints().empty());
  lab.run(1);
  EXPECT_TRUE(lab.events().broken_joints.empty());
  EXPECT_NEAR(lab[lower].linear_velocity.y, -kG, 1e-3f);
}

// A plate on one joint, with a thousand loads of a kilogram hung from it or laid on it.
TEST(Hub, CarriesAThousandJointsOrContacts) {
  for (const bool jointed : {true, false}) {
    SCOPED_TRACE(jointed);
    Lab lab;
    const BodyId hub = lab.add({.shape = box({21, 0.5f, 21}), .mass = 1000});
    const JointId mount = lab.join({.b = hub});
    const Shape shape = ball(0.25f);
    std::vector<BodyId> loads;
    for (int x = 0; x < 40; ++x) {
      for (int z = 0; z < 25; ++z) {
        const Vec3 place{static_cast<float>(x) - 19.5f, jointed ? -1 : 0.75f,
                         static_cast<float>(z) - 12};
        loads.push_back(lab.add({.shape = shape, .position = place, .mass = 1}));
        if (jointed) lab.join(link(kTypes[z % 5], hub, loads.back(), place + kY / 2, place));
      }
    }
    lab.run(0.5f);
    EXPECT_EQ(lab.statistics().joints + lab.statistics().contacts, 1001);
    EXPECT_TRUE(near(lab[mount].force, 2000 * kG * kY, 20 * kG));
    for (const BodyId load : loads) {
      ASSERT_NEAR(lab[load].position.y, jointed ? -1 : 0.75f, 0.005f);
    }
  }
}

}  // namespace
}  // namespace skerry::internal
