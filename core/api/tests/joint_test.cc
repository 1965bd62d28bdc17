// What each joint holds and what it leaves free, its reactions, and its life.

#include "core/testing/test_world.h"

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
      TestWorld world(-kG * kY, substeps);
      const BodyId b = world.add({.shape = box(), .position = -kY, .mass = 50});
      const BodyId a = world.add({.shape = shifted(box(), kX), .position = {2, -1, 0}, .mass = 50});
      const JointId holds_b = world.join(link(type, {}, b, {}, -kY));
      const JointId holds_a = world.join(link(type, a, {}, {3, -0.5f, 0}, 3 * kX));
      world.run(1);
      EXPECT_TRUE(near(world[holds_b].force, 50 * kG * kY, kG / 2));
      EXPECT_TRUE(near(world[holds_a].force, -50 * kG * kY, kG / 2));
      EXPECT_TRUE(near(world[holds_b].torque, {}, kG / 2));
      EXPECT_TRUE(near(world[b].position, -kY, 0.002f));
      EXPECT_TRUE(near(world[a].center_of_mass, {3, -1, 0}, 0.002f));
    }
  }
}

TEST(Reaction, OfACantileverIsWeightTimesArm) {
  for (const JointType type : {JointType::kFixed, JointType::kHinge, JointType::kSlider}) {
    SCOPED_TRACE(static_cast<int>(type));
    TestWorld world;
    const BodyId beam = world.add({.shape = shifted(box({1, 0.1f, 0.1f}), kX), .mass = 10});
    const JointId joint = world.join({.type = type, .b = beam, .axis = kX});
    world.run(2);
    EXPECT_TRUE(near(world[joint].force, 10 * kG * kY, 0.1f * kG));
    EXPECT_TRUE(near(world[joint].torque, 10 * kG * kZ, 0.1f * kG));
    EXPECT_TRUE(near(world[beam].center_of_mass, kX, 0.005f));
  }
}

TEST(Reaction, AlongAChainIsTheWeightBelow) {
  TestWorld world;
  std::vector<JointId> joints;
  BodyId above;
  for (int i = 0; i < 10; ++i) {
    const Vec3 top = -static_cast<float>(i) * kY;
    const BodyId body = world.add({.shape = ball(), .position = top - 0.5f * kY, .mass = 2});
    joints.push_back(world.join(link(kTypes[i % 5], above, body, top, top - 0.5f * kY)));
    above = body;
  }
  world.run(4);
  for (int i = 0; i < 10; ++i) {
    const float weight = 2 * kG * static_cast<float>(10 - i);
    EXPECT_TRUE(near(world[joints[i]].force, weight * kY, weight / 100)) << i;
  }
}

TEST(Reaction, InACircleIsTheCentripetalForce) {
  for (const JointType type : {JointType::kBall, JointType::kHinge, JointType::kDistance}) {
    TestWorld world(Vec3{});
    const BodyId body = world.add({.shape = ball(),
                                   .position = 2 * kX,
                                   .linear_velocity = 4 * kY,
                                   .angular_velocity = 2 * kZ,
                                   .mass = 3});
    const JointId joint = world.join(link(type, {}, body, {}, 2 * kX));
    world.run(0.25f);
    EXPECT_NEAR(length(world[joint].force), 24, 0.24f);
    EXPECT_NEAR(length(world[body].position), 2, 0.002f);
  }
}

// T = 2π √(I / (m g l)) · (1 + θ² / 16), with I about the pivot.
TEST(Pendulum, HasItsPeriod) {
  for (const JointType type : {JointType::kBall, JointType::kHinge, JointType::kDistance}) {
    for (const bool flat : {false, true}) {
      TestWorld world;
      const Quat swing = turn_about(kZ, 0.2f);
      const BodyId bob = world.add({.shape = shifted(ball(), -kY),
                                    .rotation = swing,
                                    .lock = {.z = flat, .rx = flat, .ry = flat}});
      world.join(link(type, {}, bob, {}, rotate(swing, -kY)));
      Oscillation oscillation;
      world.run(7, [&] { oscillation.add(world[bob].center_of_mass.x); });
      const float moment = type == JointType::kDistance ? 1 : 1.1f;
      EXPECT_NEAR(oscillation.period(), 2 * kPi * std::sqrt(moment / kG) * 1.0025f, 0.005f);
    }
  }
}

// A fast top on a pivot circles at m g l / (I ω).
TEST(Pendulum, AGyroscopePrecesses) {
  TestWorld world(-kG * kY, 16);
  const float rate = kG * 0.25f / (0.125f * 60);
  const BodyId wheel = world.add({.shape = Shape::cylinder(0.5f, 0.05f).value(),
                                  .position = 0.25f * kX,
                                  .rotation = turn_about(kZ, kPi / 2),
                                  .linear_velocity = -0.25f * rate * kZ,
                                  .angular_velocity = {60, rate, 0}});
  world.join({.type = JointType::kBall, .b = wheel});
  world.run(3);
  EXPECT_TRUE(near(4 * world[wheel].position, rotate(turn_about(kY, 3 * rate), kX), 0.05f));
}

TEST(Freedom, AHingeOnlyTurnsAndASliderOnlySlides) {
  for (const Vec3 axis : {kX, -kZ, kY, normalized(Vec3{1, -2, -3})}) {
    TestWorld world(Vec3{});
    const BodyId wheel =
        world.add({.shape = ball(), .linear_velocity = kX, .angular_velocity = kY});
    const BodyId block = world.add({.shape = ball(), .position = 5 * kY, .angular_velocity = kY});
    const JointId hinge = world.join({.type = JointType::kHinge, .b = wheel, .axis = 3 * axis});
    const JointId slider =
        world.join({.type = JointType::kSlider, .b = block, .anchor = 5 * kY, .axis = 3 * axis});
    world.set_velocity(wheel, kX, {1, 2, -1}).value();
    world.set_velocity(block, {1, 2, -1}, kX).value();
    world.run(1);
    const float kept = dot({1, 2, -1}, axis);
    EXPECT_TRUE(near(world[wheel].angular_velocity, kept * axis, 1e-3f));
    EXPECT_TRUE(near(world[wheel].position, {}, 1e-4f));
    EXPECT_NEAR(world[hinge].angle, kept, 1e-3f);
    EXPECT_TRUE(near(world[block].position, 5 * kY + kept * axis, 1e-3f));
    EXPECT_TRUE(near(rotate(world[block].rotation, kY), kY, 1e-4f));
    EXPECT_NEAR(world[slider].travel, kept, 1e-3f);
  }
}

// The locks leave the joint's other rows nothing to act on but rounding errors.
TEST(Freedom, LocksThatRepeatAJointDoNotJamIt) {
  for (const Vec3 axis : {kX, kY, kZ, -kX, -kY, -kZ}) {
    SCOPED_TRACE(to_text(axis));
    const bool x = axis.x == 0;
    const bool y = axis.y == 0;
    const bool z = axis.z == 0;
    TestWorld world(Vec3{});
    const Quat tilt = turn_about({1, 2, 3}, 1);
    const BodyId base = world.add({.shape = ball(), .type = BodyType::kStatic, .rotation = tilt});
    const BodyId wheel = world.add({.shape = ball(),
                                    .rotation = tilt,
                                    .angular_velocity = axis,
                                    .lock = {.rx = x, .ry = y, .rz = z}});
    const BodyId block = world.add({.shape = ball(),
                                    .position = splat(5),
                                    .linear_velocity = axis,
                                    .lock = {x, y, z, true, true, true}});
    const JointId hinge =
        world.join({.type = JointType::kHinge, .a = base, .b = wheel, .axis = axis});
    const JointId slider = world.join(
        {.type = JointType::kSlider, .a = base, .b = block, .anchor = splat(5), .axis = axis});
    world.run(1);
    EXPECT_NEAR(world[hinge].angle, 1, 1e-3f);
    EXPECT_NEAR(world[slider].travel, 1, 1e-3f);
  }
}

TEST(Freedom, EveryJointKeepsMomentumAndMakesNoEnergy) {
  for (const JointType type : kTypes) {
    SCOPED_TRACE(static_cast<int>(type));
    TestWorld world(Vec3{});
    const BodyId a = world.add({.shape = box(), .linear_velocity = kY, .mass = 2});
    const BodyId b = world.add({.shape = shifted(box({0.5f, 0.3f, 0.2f}), kY),
                                .position = {2, -1, 0},
                                .angular_velocity = {1, 2, 3},
                                .mass = 1});
    const JointId joint = world.join(link(type, a, b, kX, 1.5f * kX));
    const Vec3 angular_momentum = world.angular_momentum();
    const float energy = world.kinetic_energy();
    world.run(3);
    EXPECT_TRUE(near(world.momentum(), 2 * kY, 1e-3f));
    EXPECT_TRUE(near(world.angular_momentum(), angular_momentum, 0.02f * length(angular_momentum)));
    // A joint that loses nothing reports a little more: each velocity is that of a substep's chord.
    EXPECT_LT(world.kinetic_energy(), 1.0005f * energy);
    const float gap = length(world[joint].anchor_b - world[joint].anchor_a);
    EXPECT_NEAR(gap, std::abs(world[joint].travel), 1e-3f);
  }
}

TEST(Rope, FallsFreelyUntilTautAndARodHoldsFromBelow) {
  TestWorld world;
  const BodyId hung = world.add({.shape = ball(), .position = -kY});
  const BodyId propped = world.add({.shape = ball(), .position = 2 * kY, .mass = 1});
  JointDef def = link(JointType::kDistance, {}, hung, {}, -kY);
  def.tuning.limits = Limits{0, 3};
  const JointId rope = world.join(def);
  const JointId rod = world.join(link(JointType::kDistance, {}, propped, {}, 2 * kY));
  world.run(0.5f);
  EXPECT_NEAR(world[hung].linear_velocity.y, -kG / 2, 1e-3f);
  EXPECT_EQ(world[rope].force, Vec3{});
  world.run(1, [&] { ASSERT_LT(world[rope].travel, 3.005f); });
  EXPECT_NEAR(world[rope].travel, 3, 1e-3f);
  EXPECT_NEAR(world[rod].travel, 2, 1e-3f);
  EXPECT_TRUE(near(world[rod].force, kG * kY, kG / 100));
}

TEST(Kinematic, CarriesWhatIsFixedToIt) {
  for (const bool first : {false, true}) {
    TestWorld world;
    const BodyId arm = world.add({.shape = ball(),
                                  .type = BodyType::kKinematic,
                                  .linear_velocity = kX,
                                  .angular_velocity = kY});
    const BodyId load = world.add({.shape = box(), .position = 2 * kZ});
    world.join({.a = first ? arm : load, .b = first ? load : arm, .anchor = 1.5f * kZ});
    world.run(2);
    EXPECT_TRUE(near(world[arm].position, 2 * kX, 1e-4f));
    EXPECT_TRUE(near(world[load].position, 2 * kX + rotate(turn_about(kY, 2), 2 * kZ), 0.005f));
  }
}

TEST(Edits, AJointKeepsItsAnchorThroughNewShapesAndTypes) {
  TestWorld world;
  const BodyId body =
      world.add({.shape = box(), .position = -kY, .rotation = turn_about(kY, 1), .mass = 1});
  const JointId joint = world.join({.b = body, .axis = {1, 1, 0}});
  world.set_shape(body, shifted(box(), 0.5f * kX)).value();
  EXPECT_TRUE(near(world[joint].anchor_b, {}, 1e-5f));
  for (const BodyType type : {BodyType::kStatic, BodyType::kKinematic, BodyType::kDynamic}) {
    world.set_type(body, type).value();
    world.run(1);
    EXPECT_TRUE(near(world[body].position, -kY, 0.005f));
  }
  EXPECT_TRUE(near(world[joint].force, kG * kY, kG / 100));
}

// A weight hangs on a chain of three links, and is struck with 1 MN for one step.
std::vector<JointId> strike_chain(TestWorld& world, std::array<float, 3> strengths, float x) {
  std::vector<JointId> joints;
  BodyId last;
  for (const float strength : strengths) {
    const Vec3 at{x, -2 * static_cast<float>(joints.size()), 0};
    const BodyId link = world.add({.position = at - kY, .mass = joints.size() == 2 ? 1e3f : 1});
    joints.push_back(world.join({.type = JointType::kBall,
                                 .a = std::exchange(last, link),
                                 .b = link,
                                 .anchor = at,
                                 .tuning = {.break_force = strength}}));
  }
  world.apply_impulse(last, -1e6f * kStep * kY).value();
  return joints;
}

TEST(Breaking, AHardBlowDoesNotBreakStrongLinksWithTheWeakOne) {
  TestWorld world(Vec3{});
  const std::vector<JointId> fused = strike_chain(world, {1e5f, 1e3f, 1e5f}, 0);
  strike_chain(world, {1e5f, 1e5f, 1e5f}, 5);  // The other chain's fuse does not save it.
  world.run(0.5f);
  EXPECT_EQ(world.joints(), (std::vector{fused[0], fused[2]}));
}

TEST(Breaking, ALoadThatOutlastsTheFuseBreaksTheStrongJointNext) {
  TestWorld world(Vec3{});
  const BodyId weight = world.add({.mass = 1});
  for (const float strength : {10.0f, 100.0f}) {
    world.join({.type = JointType::kBall,
                .b = weight,
                .anchor = strength > 10 ? kX : -kX,
                .tuning = {.break_force = strength}});
  }
  for (const std::size_t left : {1, 0}) {
    world.apply_force(weight, 1e4f * kX).value();
    world.run(kStep);
    EXPECT_EQ(world.joints().size(), left);
  }
}

TEST(Breaking, HappensOnceAndOnlyPastTheLimit) {
  for (const bool by_torque : {false, true}) {
    TestWorld world(Vec3{});
    const BodyId body = world.add({.shape = box(), .mass = 1});
    JointDef def{.b = body};
    (by_torque ? def.tuning.break_torque : def.tuning.break_force) = 100.5f;
    const JointId joint = world.join(def);
    float load = 0;
    while (world.events().broken_joints.empty() && load < 200) {
      load += 1;
      world.apply_force(body, (by_torque ? 500 : load) * kX).value();
      world.apply_torque(body, (by_torque ? load : 500) * kY).value();
      world.run(kStep);
    }
    EXPECT_EQ(load, 101);
    ASSERT_EQ(world.events().broken_joints.size(), 1);
    EXPECT_TRUE(world.events().broken_joints[0] == joint);
    EXPECT_TRUE(world.joints().empty());
    world.apply_impulse(body, kZ).value();
    world.run(kStep);
    EXPECT_TRUE(world.events().broken_joints.empty());
    EXPECT_NEAR(world[body].linear_velocity.z, 1, 1e-3f);
  }
}

TEST(Collide, OnlyWhenAskedOrOnceTheJointIsGone) {
  for (const bool remove : {false, true}) {
    TestWorld world;
    const BodyId ground = world.add_ground();
    const BodyId body = world.add({.shape = box(), .position = 0.5f * kY});
    world.run(0.1f);
    JointTuning tuning{.limits = Limits{-0.3f, 1}};
    const JointId joint =
        world.join({.type = JointType::kSlider, .a = ground, .b = body, .tuning = tuning});
    world.run(1);
    EXPECT_NEAR(world[body].position.y, 0.2f, 0.005f);
    tuning.collide = true;
    (remove ? world.remove_joint(joint) : world.tune_joint(joint, tuning)).value();
    world.run(1);
    EXPECT_NEAR(world[body].position.y, 0.5f, 0.005f);
  }
}

TEST(Removal, OfABodyTakesItsJointsAndDropsWhatTheyHeld) {
  TestWorld world;
  world.set_settings({}).value();
  const BodyId upper = world.add({.shape = ball(), .position = -kY});
  const BodyId lower = world.add({.shape = ball(), .position = -3 * kY});
  world.join({.type = JointType::kBall, .b = upper});
  world.join({.type = JointType::kBall, .a = upper, .b = lower, .anchor = -2 * kY});
  world.run(2);
  ASSERT_TRUE(world[lower].asleep);
  world.remove_body(upper).value();
  EXPECT_TRUE(world.joints().empty());
  world.run(1);
  EXPECT_TRUE(world.events().broken_joints.empty());
  EXPECT_NEAR(world[lower].linear_velocity.y, -kG, 1e-3f);
}

// A plate on one joint, with a thousand loads of a kilogram hung from it or laid on it.
TEST(Hub, CarriesAThousandJointsOrContacts) {
  for (const bool jointed : {true, false}) {
    SCOPED_TRACE(jointed);
    TestWorld world;
    const BodyId hub = world.add({.shape = box({21, 0.5f, 21}), .mass = 1000});
    const JointId mount = world.join({.b = hub});
    const Shape shape = ball(0.25f);
    std::vector<BodyId> loads;
    for (int x = 0; x < 40; ++x) {
      for (int z = 0; z < 25; ++z) {
        const Vec3 place{static_cast<float>(x) - 19.5f, jointed ? -1 : 0.75f,
                         static_cast<float>(z) - 12};
        loads.push_back(world.add({.shape = shape, .position = place, .mass = 1}));
        if (jointed) world.join(link(kTypes[z % 5], hub, loads.back(), place + kY / 2, place));
      }
    }
    world.run(0.5f);
    EXPECT_EQ(world.statistics().joints + world.statistics().contacts, 1001);
    EXPECT_TRUE(near(world[mount].force, 2000 * kG * kY, 20 * kG));
    for (const BodyId load : loads) {
      ASSERT_NEAR(world[load].position.y, jointed ? -1 : 0.75f, 0.005f);
    }
  }
}

}  // namespace
}  // namespace skerry::internal
