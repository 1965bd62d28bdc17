// Each example scene does what its name says.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "formats/scene/player.h"
#include "formats/scene/reader.h"

namespace skerry::scene {
namespace {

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
  EXPECT_LT(example.joints(), 11u);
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

}  // namespace
}  // namespace skerry::scene
