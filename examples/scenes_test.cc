// Each example scene does what its name says.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include "formats/scene/player.h"
#include "formats/scene/reader.h"

namespace skerry::scene {
namespace {

constexpr float kG = 9.81f;
constexpr float kPi = std::numbers::pi_v<float>;

class Example {
 public:
  explicit Example(const std::string& name)
      : player_(Player::start(read_scene("examples/" + name + ".json").value()).value()) {}

  void run_to(std::uint64_t step) {
    while (player_.steps_done() < step) player_.step().value();
  }
  void finish() { player_.run().value(); }

  [[nodiscard]] BodyState body(std::string_view name) const {
    return player_.world().body(player_.body(name)).value();
  }

  [[nodiscard]] std::vector<BodyState> bodies(std::string_view prefix) const {
    std::vector<BodyState> found;
    for (const Body& each : player_.scene().bodies) {
      if (each.name.starts_with(prefix)) found.push_back(body(each.name));
    }
    EXPECT_FALSE(found.empty()) << prefix;
    return found;
  }

  [[nodiscard]] std::size_t awake(std::string_view prefix) const {
    return std::ranges::count(bodies(prefix), false, &BodyState::asleep);
  }

  [[nodiscard]] float top(std::string_view prefix) const {
    const auto height = [](const BodyState& state) { return state.position.y; };
    return height(std::ranges::max(bodies(prefix), {}, height));
  }

  [[nodiscard]] JointState joint(std::string_view name) const {
    return player_.world().joint(player_.joint(name)).value();
  }

  // With its whole turns.
  [[nodiscard]] float angle(std::string_view hinge) const {
    const JointState state = joint(hinge);
    return state.angle + 2 * kPi * static_cast<float>(state.turns);
  }

  [[nodiscard]] const Player& player() const { return player_; }
  [[nodiscard]] std::size_t joints() const { return player_.world().joints().size(); }

 private:
  Player player_;
};

float distance(Vec3 a, Vec3 b) { return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z); }

TEST(Examples, PyramidStandsAndSleeps) {
  Example example("pyramid");
  example.finish();
  EXPECT_LT(distance(example.body("top").position, {0, 9.5f, 0}), 0.05f);
  EXPECT_EQ(example.awake("cube"), 0u);
}

TEST(Examples, KickedStackSleepsTopplesAndSleepsAgain) {
  Example example("kicked_stack");
  example.run_to(150);
  EXPECT_EQ(example.awake("cube"), 0u);
  EXPECT_NEAR(example.top("cube"), 5.5f, 0.05f);
  example.run_to(151);
  EXPECT_EQ(example.awake("cube"), 6u);
  EXPECT_EQ(example.awake("bystander"), 0u);
  example.finish();
  EXPECT_LT(example.top("cube"), 3);
  EXPECT_EQ(example.awake("cube"), 0u);
}

TEST(Examples, GameLevelTakesItsHeroOverStairsALiftAndIce) {
  Example example("game_level");
  const Player& player = example.player();
  const auto hero = [&] { return player.world().character(player.body("hero")).value(); };
  example.run_to(110);
  EXPECT_NEAR(hero().position.y, 2, 0.01f);
  example.run_to(172);
  EXPECT_EQ(hero().ground, player.body("lift"));
  EXPECT_NEAR(hero().position.y, 0.1f, 0.01f);
  example.run_to(260);
  EXPECT_GT(example.angle("door hinge"), 0.8f);
  example.run_to(430);
  EXPECT_GT(hero().position.x, 20);
  EXPECT_NEAR(example.body("crate").linear_velocity.z, 1, 0.05f);  // On the belt.
  example.run_to(670);
  const float speed = example.body("car").linear_velocity.x;
  example.run_to(730);
  EXPECT_NEAR(speed - example.body("car").linear_velocity.x, std::sqrt(0.005f * 1.5f) * kG, 0.02f);
  example.finish();
  EXPECT_GT(example.body("car").position.x, 68);
  EXPECT_TRUE(example.body("car").asleep);
}

TEST(Examples, PulledFloorDropsItsSleepersAndWakesNoOthers) {
  Example example("pulled_floor");
  example.run_to(120);
  EXPECT_EQ(example.awake("cube"), 0u);
  const float top = example.top("cube");
  example.run_to(150);
  EXPECT_NEAR(top - example.top("cube"), 9.81f * 0.5f * 0.5f / 2, 0.05f);
  EXPECT_EQ(example.awake("bystander"), 0u);
  example.finish();
  EXPECT_EQ(example.awake("cube"), 0u);
}

TEST(Examples, MarblesWakeOnlyWhereTheyArePushed) {
  Example example("marbles");
  example.run_to(60);
  EXPECT_EQ(example.awake("marble"), 0u);
  const Vec3 in_the_way = example.body("marble 0.1").position;
  const Vec3 aside = example.body("marble 0.6").position;
  example.run_to(200);
  EXPECT_GT(example.awake("marble"), 5u);
  example.finish();
  EXPECT_GT(distance(example.body("marble 0.1").position, in_the_way), 1);
  EXPECT_EQ(example.awake("marble"), 0u);
  EXPECT_EQ(example.body("marble 0.6").position, aside);
}

TEST(Examples, RagdollsFallIntoOneHeapInOnePiece) {
  Example example("ragdoll_heap");
  example.finish();
  EXPECT_LT(example.top("doll"), 1);
  for (const BodyState& part : example.bodies("doll")) {
    EXPECT_GT(part.position.y, 0.05f);
    EXPECT_LT(distance(part.position, {}), 2.5f);
    EXPECT_LT(distance(part.linear_velocity, {}), 0.1f);
  }
  for (const std::string doll : {"doll 1 ", "doll 2 ", "doll 3 "}) {
    const BodyState head = example.body(doll + "head");
    EXPECT_LT(distance(head.position, example.body(doll + "chest").position), 0.35f);
    EXPECT_EQ(head.island, example.body("doll 1 head").island) << doll << "is not in the heap";
  }
}

TEST(Examples, BridgeHoldsItselfAndBreaksUnderTheBoulder) {
  Example example("breaking_bridge");
  example.run_to(120);
  EXPECT_EQ(example.joints(), 11u);
  EXPECT_GT(example.body("plank 5").position.y, 3);
  example.finish();
  EXPECT_EQ(example.joints(), 10u);
  EXPECT_LT(example.body("boulder").position.y, 1.2f);
}

TEST(Examples, CartCrossesTheHillsUprightAndBrakes) {
  Example example("cart");
  float lowest = INFINITY;
  float highest = 0;
  for (int step = 60; step <= 600; ++step) {
    example.run_to(step);
    const BodyState chassis = example.body("chassis");
    lowest = std::min(lowest, chassis.position.y);
    highest = std::max(highest, chassis.position.y);
    const Quat q = chassis.rotation;
    ASSERT_GT(1 - 2 * (q.x * q.x + q.z * q.z), 0.9f) << "it tipped at step " << step;
  }
  EXPECT_GT(highest - lowest, 0.25f);
  // 8.5 s at 5 rad/s on wheels of 0.4 m is 17 m.
  EXPECT_NEAR(example.body("chassis").position.x, -10 + 17, 1);
  EXPECT_LT(distance(example.body("chassis").linear_velocity, {}), 0.05f);
}

TEST(Examples, CraneCarriesTwoTonnesOnAChainOfFourKilograms) {
  Example example("crane");
  for (int step = 1; step <= 1200; ++step) {
    example.run_to(step);
    for (const std::string name : {"slew", "shackle 0", "shackle 2", "shackle 4"}) {
      const JointState joint = example.joint(name);
      ASSERT_LT(distance(joint.anchor_a, joint.anchor_b), 0.001f) << name << " at step " << step;
    }
    ASSERT_NEAR(example.body("trolley").position.y, 7.9f, 0.005f) << "at step " << step;
  }
  // The load, the chain and the hook stretch a winch of 1 MN/m, which has wound in 2 m.
  const float weight = (2000 + 4 + 2) * kG;
  EXPECT_NEAR(example.joint("cable").force.y, weight, 0.01f * weight);
  EXPECT_NEAR(example.body("load").position.y, 0.5f + 2 - weight / 1e6f, 0.002f);
  // A quarter turn about Y, with the trolley 4 m out.
  EXPECT_LT(distance(example.body("load").position, {0, 2.48f, -4}), 0.05f);
  const float moment = (weight + 5 * kG) * 4 + 60 * kG * 2.5f;
  EXPECT_NEAR(example.joint("slew").torque.x, moment, 0.01f * moment);
}

TEST(Examples, GearedLinkageMovesItsRamAsASliderCrankAndHoldsIt) {
  constexpr float kCrank = 0.42f;
  constexpr float kRod = 1.5f;
  Example example("geared_linkage");
  for (int step = 1; step <= 480; ++step) {
    example.run_to(step);
    const float angle = example.angle("axle");
    ASSERT_NEAR(example.angle("motor"), -3 * angle, 0.002f) << "at step " << step;
    const float aside = kCrank * std::cos(angle);
    const float height = kCrank * std::sin(angle) + std::sqrt(kRod * kRod - aside * aside);
    ASSERT_NEAR(example.body("ram").position.y, 1 + height, 0.001f) << "at step " << step;
  }
  // Six turns of the motor are two of the wheel, so the crank is level again. There the ram and
  // the rod rise by its length for each radian, and the motor feels a third of their moment.
  EXPECT_NEAR(example.angle("axle"), 2 * 2 * kPi, 0.02f);
  const float torque = (500 + 2) * kG * kCrank / 3;
  EXPECT_NEAR(example.joint("motor").torque.z, -torque, 0.01f * torque);
}

TEST(Examples, PoweredRagdollStandsAndLiftsEachArmAsFarAsItsTorqueAllows) {
  Example example("powered_ragdoll");
  // From straight down.
  const auto lift = [&](const std::string& side) {
    const Vec3 shoulder = example.joint(side + " shoulder").anchor_b;
    const Vec3 forearm = example.body(side + " forearm").position;
    return std::acos((shoulder.y - forearm.y) / distance(shoulder, forearm));
  };
  example.run_to(300);
  // A level arm's moment bends the right shoulder's 1,000 N·m/rad. The left one has only 7 N·m.
  const float moment = (2 * 0.21f + 1.5f * 0.63f) * kG;
  EXPECT_NEAR(lift("right"), kPi / 2 - moment / 1000, 0.01f);
  EXPECT_NEAR(lift("left"), std::asin(7 / moment), 0.02f);

  example.run_to(420);
  const Vec3 head = example.body("head").position;
  example.run_to(430);
  EXPECT_LT(example.body("head").position.z, head.z - 0.003f) << "the shove did not move it";
  example.finish();
  EXPECT_LT(distance(example.body("head").position, head), 0.005f);
  EXPECT_NEAR(example.body("head").position.y, 1.74f, 0.01f);
  EXPECT_NEAR(example.angle("right elbow"), -kPi / 2, 0.01f);
  // The ankles carry all but the feet.
  const float carried = example.joint("left ankle").force.y + example.joint("right ankle").force.y;
  EXPECT_NEAR(carried, -66 * kG, 0.01f * 66 * kG);
}

}  // namespace
}  // namespace skerry::scene
