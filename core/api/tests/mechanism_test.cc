// Machines under load, on which iterated constraints stretch, sag or sink. All use the default
// settings.

#include <algorithm>
#include <vector>

#include "core/testing/machines.h"
#include "core/testing/random_source.h"

namespace skerry::internal {
namespace {

TEST(WreckingBall, SwingsOnALightChain) {
  for (const float mass : {1e3f, 1e5f}) {
    for (const int links : {20, 80}) {
      SCOPED_TRACE(testing::Message() << mass << " kg on " << links);
      Machine world;
      const BodyId last = world.add_chain({}, {}, 5 * kX, links).back();
      const BodyId load = world.add_part({.shape = ball(), .position = 5.5f * kX, .mass = mass});
      world.join({.type = JointType::kBall, .a = last, .b = load, .anchor = 5 * kX});
      world.run(1.5f, [&] { ASSERT_LT(world.widest_gap(), 0.001f); });
      float highest = -5;
      world.run(3.5f, [&] {
        ASSERT_LT(world.widest_gap(), 0.001f);
        highest = max(highest, world[load].position.y);
      });
      EXPECT_NEAR(highest, -0.15f, 0.16f);
    }
  }
}

TEST(WreckingBall, GainsNoEnergyWhenItsChainSnapsTaut) {
  Machine world;
  const BodyId last = world.add_chain({}, {}, 5 * kY, 20).back();
  const BodyId load = world.add_part(
      {.shape = ball(), .position = 5.5f * kY, .linear_velocity = 0.3f * kX, .mass = 1000});
  world.join({.type = JointType::kBall, .a = last, .b = load, .anchor = 5 * kY});
  const float energy = world.energy();
  world.run(5, [&] {
    ASSERT_LT(world.widest_gap(), 0.03f);
    ASSERT_LT(world.energy(), 1.01f * energy);
  });
}

TEST(WeldedBeam, DoesNotDroopAndBearsItsMoment) {
  for (const int links : {20, 200}) {
    Machine world;
    const float span = 0.5f * static_cast<float>(links);
    const BodyId tip = world.add_chain({}, {}, span * kX, links, JointType::kFixed).back();
    world.run(4, [&] { ASSERT_GT(world[tip].position.y, -0.001f); });
    const float weight = static_cast<float>(links) * kG;
    EXPECT_TRUE(
        near(world[world.joints()[0]].torque, weight * span / 2 * kZ, 1e-3f * weight * span));
  }
}

TEST(Arm, HoldsALoadThroughLightLinks) {
  const std::array<JointTuning, 3> ways{
      {{.motor = Motor{0, 1000}}, {.limits = Limits{0, 0}}, {.friction = 1000}}};
  for (const JointTuning& tuning : ways) {
    Machine world;
    BodyId last;
    for (int i = 0; i < 6; ++i) {
      const Vec3 anchor = 0.2f * static_cast<float>(i) * kX;
      const BodyId link =
          world.add_part({.shape = box(0.1f, 0.03f, 0.03f),
                          .position = anchor + 0.1f * kX,
                          .mass = std::array{5.0f, 0.05f, 3.0f, 0.05f, 0.05f, 20.0f}[i]});
      world.join({.type = JointType::kHinge,
                  .a = last,
                  .b = link,
                  .anchor = anchor,
                  .axis = std::array{kZ, kY, kZ, kX, kZ, kX}[i],
                  .tuning = tuning});
      last = link;
    }
    world.run(4, [&] { ASSERT_GT(world[last].position.y, -1e-4f); });
  }
}

// Twenty planks of 2 kg in a V, each lower than the last by `sag`.
void add_bridge(Machine& world, int planks, float sag) {
  const auto end = [&](int i) {
    return Vec3{0.5f * static_cast<float>(i), -sag * static_cast<float>(std::min(i, planks - i)),
                0};
  };
  BodyId last;
  for (int i = 0; i <= planks; ++i) {
    const BodyId plank = i == planks ? BodyId{}
                                     : world.add_part({.shape = box(0.24f, 0.03f, 1),
                                                       .position = lerp(end(i), end(i + 1), 0.5f),
                                                       .mass = 2});
    world.join({.type = JointType::kHinge, .a = last, .b = plank, .anchor = end(i), .axis = kZ});
    last = plank;
  }
}

TEST(RopeBridge, CarriesATruckAndDoesNotThrowIt) {
  for (const auto [sag, mass, drop] :
       {Vec3{0.1f, 1000, 0}, Vec3{0.1f, 5000, 0}, Vec3{0.1f, 1000, 2}, Vec3{0, 1000, 0}}) {
    SCOPED_TRACE(testing::Message() << sag << ", " << mass << ", " << drop);
    Machine world;
    add_bridge(world, 20, sag);
    const float start = 0.5f - 10 * sag + drop;
    const BodyId truck =
        world.add({.shape = box(0.7f, 0.3f, 0.6f), .position = {5, start, 0}, .mass = mass});
    world.run(7, [&] {
      ASSERT_LT(world.widest_gap(), 0.005f);
      ASSERT_LE(world[truck].position.y, start);
    });
    EXPECT_GT(world[truck].position.y, 0.2f - 10 * sag);
  }
}

// Four hinges in a plane hold three more freedoms than there are.
TEST(FourBarLinkage, StaysClosedThoughItsJointsAreRedundant) {
  Machine world;
  const BodyId crank =
      world.add_part({.shape = box(0.02f, 0.25f, 0.02f), .position = 0.25f * kY, .mass = 0.1f});
  const BodyId beam =
      world.add_part({.shape = box(1, 0.1f, 0.1f), .position = {1, 0.75f, 0}, .mass = 100});
  const BodyId rocker =
      world.add_part({.shape = box(0.02f, 0.6f, 0.02f), .position = {2, 0.6f, 0}, .mass = 0.1f});
  world.hinge({}, crank, {}, {.motor = Motor{3, 1e5f}});
  world.hinge(crank, beam, 0.5f * kY);
  world.hinge(beam, rocker, {2, 1.2f, 0});
  const JointId last = world.hinge(rocker, {}, 2 * kX);
  world.run(5, [&] {
    ASSERT_LT(world.widest_gap(), 1e-4f);
    ASSERT_NEAR(world[crank].angular_velocity.z, 3, 0.01f);
    ASSERT_LT(std::abs(world[last].force.z), 1);
  });
}

TEST(DoublePendulum, KeepsItsEnergy) {
  Machine world;
  world.add_chain({}, {}, 2 * kX, 2, JointType::kHinge);
  world.run(10, [&] { ASSERT_NEAR(world.energy(), 0, 0.02f * 2 * kG); });
}

TEST(Wheel, RunsTrueAtMotorwaySpeedOnAnyHub) {
  for (const float hub_mass : {500.0f, 15.0f, 1.0f}) {
    for (const float spin : {100.0f, 300.0f, 500.0f}) {
      SCOPED_TRACE(testing::Message() << hub_mass << " kg, " << spin << " rad/s");
      Machine world(Vec3{});
      const BodyId hub = world.add({.shape = box(1, 0.2f, 0.5f), .mass = hub_mass});
      const BodyId wheel = world.add({.shape = Shape::cylinder(0.3f, 0.1f).value(),
                                      .position = {1, 0.7f, 0},
                                      .angular_velocity = {0.5f, spin, 0},
                                      .mass = 15});
      world.join({.type = JointType::kHinge, .a = hub, .b = wheel, .anchor = {1, 0.7f, 0}});
      world.run(4, [&] {
        ASSERT_TRUE(
            near(rotate(world[wheel].rotation, kY), rotate(world[hub].rotation, kY), 0.005f));
      });
      EXPECT_NEAR(length(world[wheel].angular_velocity), spin, 0.01f * spin);
    }
  }
}

TEST(LongChain, HangsStillAndSleepsEvenFarFromTheOrigin) {
  for (const Vec3 top : {Vec3{}, Vec3{1e4f, 1e4f, -1e4f}}) {
    Machine world;
    world.set_settings({}).value();
    const BodyId last = world.add_chain({}, top, top - 128 * kY, 512).back();
    EXPECT_GE(world.run_until_asleep(last), 0);
    EXPECT_NEAR(world[last].position.y - top.y, -127.875f, 0.005f);
    EXPECT_NEAR(world[world.joints()[0]].force.y, 512 * kG, kG);
  }
}

TEST(SwingingChain, SleepsFarFromTheOrigin) {
  Machine world;
  world.set_settings({}).value();
  const Vec3 top{1e4f, 1e4f, -1e4f};
  const std::vector<BodyId> links = world.add_chain({}, top, top + 2 * kX, 4);
  for (const BodyId link : links)
    world.edit(link, [](BodyDef& def) { def.linear_damping = def.angular_damping = 3; });
  EXPECT_GE(world.run_until_asleep(links.back()), 0);
}

TEST(Crate, BearsAThousandTimesItsMassAtOnce) {
  for (const int crates : {1, 3}) {
    for (const float size : {1.0f, 0.1f}) {
      FloorWorld world;
      BodyId top;
      for (int i = 0; i <= crates; ++i) {
        top = world.add(
            {.shape = box(splat(size / 2)),
             .position = size * Vec3{i == crates ? 0.1f : 0, 0.5f + static_cast<float>(i), 0},
             .mass = i == crates ? 1000 : 1});
      }
      const float height = world[top].position.y;
      world.run(2, [&] { ASSERT_GT(world[top].position.y, height - 0.001f); });
      EXPECT_TRUE(world.asleep(top));
    }
  }
}

TEST(Crate, UnderALoadSlidesByCoulombsLaw) {
  TestWorld world;
  world.add_ground(0.25f);
  const BodyId crate = world.add({.shape = box(1, 0.1f, 1),
                                  .position = 0.1f * kY,
                                  .linear_velocity = 5 * kX,
                                  .mass = 1,
                                  .friction = 1});
  const BodyId load = world.add({.shape = box(0.8f, 0.2f, 0.8f),
                                 .position = 0.4f * kY,
                                 .linear_velocity = 5 * kX,
                                 .mass = 1000,
                                 .friction = 1});
  world.run(2);
  EXPECT_NEAR(world[load].position.x, 25 / (2 * 0.5f * kG), 0.03f);
  EXPECT_NEAR(world[crate].position.x, world[load].position.x, 0.001f);
  EXPECT_TRUE(near(world.contact_force(load), 1000 * kG * kY, 10));
}

TEST(Tower, OfFortyLooseCubesStands) {
  for (const std::uint64_t seed : {1, 2, 3, 4, 5, 6}) {
    RandomSource random(seed);
    FloorWorld world;
    BodyId top;
    for (int i = 0; i < 40; ++i) {
      top = world.add(
          {.position = {random.within(0.03f), 0.5f + static_cast<float>(i), random.within(0.03f)},
           .rotation = turn_about(kY, random.within(0.1f))});
    }
    EXPECT_GE(world.run_until_asleep(top), 0) << seed;
    EXPECT_NEAR(world[top].position.y, 39.5f, 0.02f) << seed;
  }
}

TEST(Gripper, WithLightFingersGripsHard) {
  for (const float force : {5.0f, 70.0f, 1000.0f}) {
    SCOPED_TRACE(force);
    TestWorld world(Vec3{});
    const BodyId block = world.add({.shape = box(splat(0.02f)), .mass = 0.1f, .friction = 0.8f});
    const auto finger = [&](float x) {
      return world.add({.shape = box(0.01f, 0.03f, 0.03f),
                        .position = x * kX,
                        .mass = 0.015f,
                        .friction = 0.8f});
    };
    world.join({.b = finger(-0.03f), .anchor = -0.03f * kX});
    const JointId slider = world.join({.type = JointType::kSlider,
                                       .b = finger(0.03f),
                                       .anchor = 0.03f * kX,
                                       .axis = -kX,
                                       .tuning = {.motor = Motor{0.1f, force}}});
    world.run(0.5f);
    world.set_gravity(-kG * kY).value();
    world.run(4);
    EXPECT_TRUE(near(world[block].position, {}, 5e-4f));
    EXPECT_LT(world[slider].travel, 5e-4f);
    EXPECT_NEAR(world[slider].force.x, -force, 0.01f * force);
  }
}

TEST(Ball, BouncesOffALightPaddleAsOffWhatHoldsIt) {
  TestWorld world(Vec3{});
  world.join({.b = world.add({.shape = box(0.05f, 0.5f, 0.5f), .mass = 1})});
  const BodyId ball_id = world.add({.shape = ball(0.1f),
                                    .position = 0.4f * kX,
                                    .linear_velocity = -2 * kX,
                                    .mass = 1,
                                    .restitution = 0.8f});
  world.run(0.5f);
  EXPECT_TRUE(near(world[ball_id].linear_velocity, 1.6f * kX, 0.02f));
}

TEST(Teleport, OfALinkIsDrawnBackAndLeavesNoSpeed) {
  for (const JointType type : {JointType::kFixed, JointType::kBall, JointType::kHinge}) {
    for (const Vec3 shift : {kX, kY, Vec3{0, 0.3f, 1}, 0.01f * kY, 30 * kY}) {
      SCOPED_TRACE(testing::Message() << static_cast<int>(type) << to_text(shift));
      Machine world(Vec3{});
      const BodyId link = world.add_chain({}, {}, 2.5f * kX, 5, type)[2];
      world
          .set_pose(link,
                    {world[link].position + shift, turn_about({1, 2, 3}, min(length(shift), 2))})
          .value();
      world.run(3, [&] { ASSERT_LT(world.kinetic_energy(), 1e-4f); });
      EXPECT_LT(world.widest_gap(), 1e-5f);
    }
  }
}

TEST(Teleport, LeavesNoSpeedInAChainSoLongThatItIsCut) {
  Machine world(Vec3{});
  const BodyId link = world.add_chain({}, {}, 18 * kX, 60, JointType::kHinge)[30];
  world.set_pose(link, {world[link].position + Vec3{0, 0.6f, 0.2f}, turn_about({1, 2, 3}, 1)})
      .value();
  world.run(3, [&] { ASSERT_LT(world.kinetic_energy(), 0.01f); });
  EXPECT_LT(world.widest_gap(), 1e-4f);
}

// Whichever hinge of the parallelogram closes its loop.
TEST(Linkage, ABrakeInALoopDoesNotCreep) {
  for (const JointTuning& brake : {JointTuning{.friction = 1e6f}, {.motor = Motor{0, 1e6f}}}) {
    for (const bool is_upper : {false, true}) {
      Machine world;
      const BodyId load =
          world.add_part({.position = {1, 0.25f, 0}, .mass = 1000, .can_sleep = false});
      for (const float y : {0.0f, 0.5f}) {
        const BodyId bar =
            world.add_part({.shape = box(0.5f, 0.03f, 0.03f), .position = {0.5f, y, 0}, .mass = 1});
        world.hinge(bar, load, {1, y, 0});
        world.hinge({}, bar, y * kY, is_upper == (y > 0) ? brake : JointTuning{});
      }
      world.run(20);
      EXPECT_NEAR(world[load].position.y, 0.25f, 2e-4f);
    }
  }
}

TEST(Linkage, AFastCrankDoesNotThrowItsPiston) {
  Machine world(Vec3{});
  const auto add = [&](float x, float mass, float moment) {
    return world.add_part({.shape = ball(0.05f),
                           .position = x * kX,
                           .mass = mass,
                           .inertia = Inertia{moment, moment, moment}});
  };
  const BodyId crank = add(0, 5, 0.1f);
  const BodyId rod = add(0.125f, 0.5f, 1e-3f);
  const BodyId piston = add(0.2f, 0.5f, 5e-4f);
  world.hinge({}, crank, {}, {.motor = Motor{170, 1e4f}});
  world.hinge(crank, rod, 0.05f * kX);
  world.hinge(rod, piston, 0.2f * kX);
  world.join({.type = JointType::kSlider, .b = piston, .anchor = 0.2f * kX, .axis = kX});
  world.run(1);
  world.run(3, [&] { ASSERT_NEAR(world[piston].position.x, 0.15f, 0.08f); });
}

TEST(Blow, OnALightLinkDoesNotBounceWithoutRestitution) {
  for (const float mass : {1.0f, 9.0f, 100.0f}) {
    for (const bool is_rotor : {false, true}) {
      SCOPED_TRACE(testing::Message() << mass << " kg, " << is_rotor);
      Machine world(Vec3{});
      const BodyId link = world.add_part({.shape = ball(0.2f), .mass = 1});
      if (is_rotor) {
        world.join(
            {.type = JointType::kSlider, .b = link, .axis = kX, .tuning = {.armature = mass}});
      } else {
        world.join({.a = link, .b = world.add_part({.position = kX, .mass = mass})});
      }
      const BodyId shot =
          world.add({.shape = ball(0.2f), .position = -kX, .linear_velocity = 3 * kX, .mass = 1});
      world.run(0.5f);
      EXPECT_NEAR(world[shot].linear_velocity.x, 3 / (2 + mass), 0.06f);
    }
  }
}

TEST(Blow, OfAHeavierCubeDoesNotBounceOffOneOnTheFloor) {
  for (const float mass : {3.0f, 10.0f, 19.0f, 100.0f}) {
    FloorWorld world;
    world.add({.position = 0.5f * kY, .mass = 1});
    const BodyId cube = world.add({.position = 3.5f * kY, .mass = mass});
    world.run(2, [&] { ASSERT_LT(world[cube].linear_velocity.y, 0.15f) << mass; });
  }
}

TEST(Blow, OffCentreOnALooseBlockDoesNotToppleItsLoad) {
  FloorWorld world;
  world.add({.shape = box(0.1f, 0.1f, 0.1f), .position = 0.1f * kY, .mass = 1});
  const BodyId load = world.add({.position = {0.05f, 1.7f, 0}, .mass = 1000});
  world.run(3);
  EXPECT_TRUE(near(world[load].position, {0.05f, 0.7f, 0}, 0.003f));
}

TEST(Fingers, DoNotChatterAndDropALoadThatFrictionCanBear) {
  for (const float mass : {0.3f, 1.0f, 1.9f}) {
    Machine world(Vec3{});
    const auto add_finger = [&](float x) {
      return world.add_part(
          {.shape = box(0.01f, 0.03f, 0.03f), .position = x * kX, .mass = 0.1f, .friction = 0.5f});
    };
    const BodyId load =
        world.add({.shape = box(0.02f, 0.02f, 0.02f), .mass = mass, .friction = 0.5f});
    world.join({.b = add_finger(-0.03f)});
    world.join({.type = JointType::kSlider,
                .b = add_finger(0.03f),
                .anchor = 0.03f * kX,
                .axis = -kX,
                .tuning = {.motor = Motor{0.1f, 1.2f * mass * kG}}});
    world.run(0.5f);
    world.set_gravity(-kG * kY).value();
    world.run(4);
    EXPECT_NEAR(world[load].position.y, 0, 0.001f) << mass;
  }
}

TEST(RopeBridge, DoesNotThrowItsLoadWhenSubstepsAreShort) {
  for (const int substeps : {4, 16}) {
    Machine world(-kG * kY, substeps);
    add_bridge(world, 40, 0.1f);
    world.add({.shape = box(0.7f, 0.3f, 0.6f), .position = {10, -1.5f, 0}, .mass = 100});
    const float energy = world.energy();
    world.run(4, [&] { ASSERT_LT(world.energy(), energy + 1) << substeps; });
  }
}

TEST(Limits, DrawAJointInAndLeaveNoSpeed) {
  for (const JointType type : {JointType::kHinge, JointType::kSlider, JointType::kBall}) {
    for (const float low : {1.0f, 0.01f}) {
      Machine world(Vec3{});
      const BodyId body = world.add({.position = kX});
      const JointId joint =
          world.join({.type = type, .b = body, .tuning = {.limits = Limits{low, 2}}});
      world.run(1, [&] { ASSERT_LT(length(world[body].linear_velocity), 1e-3f); });
      EXPECT_NEAR(type == JointType::kSlider ? world[joint].travel : world[joint].angle, low,
                  1e-3f);
    }
  }
}

TEST(TautChain, BetweenKinematicBodiesPullsWithABoundedForce) {
  Machine world;
  world.set_settings({}).value();
  const BodyId left = world.add_part({.type = BodyType::kKinematic});
  const BodyId right =
      world.add_part({.type = BodyType::kKinematic, .position = 5 * kX, .linear_velocity = kX});
  const BodyId last = world.add_chain(left, {}, 5 * kX, 10).back();
  const JointId joint =
      world.join({.type = JointType::kBall, .a = last, .b = right, .anchor = 5 * kX});
  world.run(1);
  const float force = length(world[joint].force);
  world.run(5, [&] {
    ASSERT_LT(length(world[joint].force), 1.01f * force);
    ASSERT_LT(world.kinetic_energy(), 1);
  });
  world.set_velocity(right, {}, {}).value();
  EXPECT_GE(world.run_until_asleep(last), 0);
}

TEST(Contradiction, BetweenWeldsGivesBoundedForcesAndSleeps) {
  PlainWorld world;
  const BodyId body = world.add({.mass = 1});
  world.join({.b = body});
  const JointId other =
      world.join({.b = body, .frame_a = Pose{3 * kX, turn_about(kY, 1)}, .frame_b = Pose{}});
  EXPECT_GE(world.run_until_asleep(body), 0);
  EXPECT_LT(length(world[other].force), 1e4f);
  EXPECT_TRUE(near(world[body].position, {}, 1e-4f));
}

TEST(LockedAxes, HoldThroughJoints) {
  Machine world;
  const BodyId rail =
      world.add_part({.mass = 1, .lock = {.y = true, .rx = true, .ry = true, .rz = true}});
  const BodyId bob = world.add_part({.shape = ball(0.1f), .position = 2 * kX, .mass = 100});
  world.hinge(rail, bob, {});
  const float center = 200.0f / 101;
  world.run(3, [&] {
    ASSERT_EQ(world[rail].position.y, 0);
    ASSERT_LT(world.widest_gap(), 0.02f);
    ASSERT_NEAR((world[rail].position.x + 100 * world[bob].position.x) / 101, center, 1e-3f);
  });
}

// A net is iterated, and so stretches. Once it is cut into strands, it is exact.
TEST(Net, ChangesSolverAsJointsComeAndGo) {
  constexpr int kSide = 10;
  Machine world;
  std::vector<std::vector<BodyId>> strands;
  for (int i = 0; i < kSide; ++i) {
    const Vec3 top = static_cast<float>(i) * kX;
    strands.push_back(world.add_chain({}, top, top - kSide * kY, kSide));
  }
  std::vector<JointId> across;
  for (int i = 1; i < kSide; ++i) {
    for (int k = 0; k < kSide; ++k) {
      across.push_back(world.join({.type = JointType::kBall,
                                   .a = strands[i - 1][k],
                                   .b = strands[i][k],
                                   .anchor = world[strands[i][k]].position - 0.5f * kX}));
    }
  }
  world.run(2);
  EXPECT_GT(world.widest_gap(), 1e-4f);
  EXPECT_LT(world.widest_gap(), 2e-3f);
  for (const JointId joint : across) world.remove_joint(joint).value();
  world.run(1);
  EXPECT_LT(world.widest_gap(), 1e-5f);
}

}  // namespace
}  // namespace skerry::internal
