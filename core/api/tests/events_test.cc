// An example of each rule of events in docs/islands-and-sleep.md.

#include <gtest/gtest.h>

#include <cmath>
#include <utility>

#include "core/testing/test_world.h"

namespace skerry::internal {
namespace {

std::size_t count_pair_events(const Events& events) {
  return events.contact_begins.size() + events.contact_ends.size() + events.sensor_enters.size() +
         events.sensor_exits.size();
}

TEST(Events, AContactBeginsWithItsPointNormalAndApproachSpeed) {
  FloorWorld world;
  const BodyId ball = world.add({.shape = Shape::sphere(0.5f).value(), .position = {3, 1.5f, 2}});
  for (int i = 0; i < 60 && world.events().contact_begins.empty(); ++i) world.run_steps();
  ASSERT_EQ(world.events().contact_begins.size(), 1);
  const ContactBegin begin = world.events().contact_begins[0];
  EXPECT_EQ((BodyPair{begin.a, begin.b}), (BodyPair{world.floor, ball}));
  EXPECT_LT(std::hypot(begin.point.x - 3, begin.point.y, begin.point.z - 2), 0.04f);
  EXPECT_NEAR(begin.normal.y, 1, 1e-6f);
  // It has fallen a metre, give or take one step.
  EXPECT_NEAR(begin.approach_speed, std::sqrt(2 * 9.81f), 9.81f * kStep);
}

TEST(Events, AContactEndsOnceWhenItsBodiesPart) {
  SleepingWorld world;
  world.set_velocity(world.apart, {0, 5, 0}, {}).value();
  world.run_steps();
  EXPECT_EQ(list(world.events().contact_ends), (std::vector{BodyPair{world.plinth, world.apart}}));
  world.run_steps();
  EXPECT_EQ(count_pair_events(world.events()), 0);
}

TEST(Events, RemovingABodyEndsItsContacts) {
  SleepingWorld world;
  world.remove_body(world.top).value();
  world.run_steps();
  EXPECT_EQ(list(world.events().contact_ends), (std::vector{BodyPair{world.bottom, world.top}}));
}

TEST(Events, ABodyEntersAndExitsASensorThatDoesNotSlowIt) {
  FloorWorld world;
  const BodyId gate = world.add({.type = BodyType::kStatic, .position = {0, 5, 0}, .sensor = true});
  // At 0.1 m a step, they overlap from 10.5 steps to 30.5.
  const BodyId body =
      world.add({.position = {-2.05f, 5, 0}, .linear_velocity = {6, 0, 0}, .gravity_scale = 0});
  const std::vector<BodyPair> pair{{gate, body}};
  for (int step = 1; step < 40; ++step) {
    world.run_steps();
    EXPECT_EQ(list(world.events().sensor_enters), step == 11 ? pair : std::vector<BodyPair>{});
    EXPECT_EQ(list(world.events().sensor_exits), step == 31 ? pair : std::vector<BodyPair>{});
  }
  EXPECT_EQ(world[body].linear_velocity.x, 6);
}

TEST(Events, ASensorSeesASleeperWithoutWakingIt) {
  SleepingWorld world;
  const BodyId sensor = world.add({.type = BodyType::kKinematic,
                                   .position = {0, 2.2f, 0},
                                   .linear_velocity = {0.1f, 0, 0},
                                   .sensor = true});
  const std::vector<BodyPair> pair{{sensor, world.top}};
  world.run_steps();
  EXPECT_EQ(list(world.events().sensor_enters), pair);
  world.remove_body(sensor).value();
  world.run_steps();
  EXPECT_EQ(list(world.events().sensor_exits), pair);
  EXPECT_TRUE(world.asleep(world.top));
}

TEST(Events, SleepingAndWakingAreReportedAndMakeNoOtherEvent) {
  SleepingWorld world;
  world.add({.type = BodyType::kStatic, .position = {0, 2.2f, 0}, .sensor = true});
  world.run_steps();
  world.wake(world.top).value();
  const std::vector stack{world.bottom, world.top};
  const std::vector<BodyId> none;
  for (int step = 0; step < 60; ++step) {
    const bool was_awake = !world.asleep(world.top);
    world.run_steps();
    const Events events = world.events();
    EXPECT_EQ(list(events.woke), step == 0 ? stack : none);
    EXPECT_EQ(list(events.slept), was_awake && world.asleep(world.top) ? stack : none);
    EXPECT_EQ(list(events.moved), was_awake ? stack : none);
    EXPECT_EQ(count_pair_events(events), 0);
  }
  EXPECT_TRUE(world.asleep(world.top));
}

TEST(Events, ABodyForcedAsleepAfterAnEditMakesNoContactEventOnWaking) {
  FloorWorld world;
  const BodyId body = world.add({.position = {0, 0.5f, 0}, .gravity_scale = 0});
  const auto events_asleep_and_on_waking = [&] {
    world.sleep(body).value();
    world.run_steps();
    const std::size_t asleep = count_pair_events(world.events());
    world.wake(body).value();
    world.run_steps();
    return std::pair(static_cast<int>(asleep), static_cast<int>(count_pair_events(world.events())));
  };
  EXPECT_EQ(events_asleep_and_on_waking(), std::pair(1, 0));
  world.set_shape(body, Shape::sphere(0.5f).value()).value();
  EXPECT_EQ(events_asleep_and_on_waking(), std::pair(0, 0));
  world.set_pose(body, {{0, 0.515f, 0}}).value();
  EXPECT_EQ(events_asleep_and_on_waking(), std::pair(1, 0));
}

TEST(Events, AStaticThatAnEditMovedIsReportedOnce) {
  FloorWorld world;
  world.set_pose(world.floor, {{0, -1, 0}}).value();
  world.run_steps();
  EXPECT_EQ(list(world.events().moved), std::vector{world.floor});
  world.run_steps();
  EXPECT_TRUE(world.events().moved.empty());
}

TEST(Events, ContactImpulsesBearTheWeightAsleepOrAwake) {
  SleepingWorld world;
  for (const bool asleep : {true, false}) {
    ASSERT_EQ(world.asleep(world.bottom), asleep);
    std::vector<Contact> contacts;
    world.contacts(world.bottom, contacts).value();
    ASSERT_EQ(contacts.size(), 2);
    for (const Contact& contact : contacts) {
      float impulse = 0;
      for (const ContactPoint& point : contact.points) impulse += point.impulse;
      const float weight = (contact.a == world.floor ? 2000 : 1000) * 9.81f;
      EXPECT_NEAR(impulse / kStep, weight, 0.01f * weight);
      EXPECT_TRUE(contact.touching);
    }
    world.wake(world.top).value();
    world.run_steps();
  }
}

TEST(Events, ABodysIslandCanBeRead) {
  const SleepingWorld world;
  EXPECT_EQ(world[world.top].island, world[world.bottom].island);
  EXPECT_NE(world[world.top].island, world[world.apart].island);
  EXPECT_NE(world[world.top].island, 0);
  EXPECT_EQ(world[world.floor].island, 0);
}

TEST(Events, ABodyThatLeavesTheRangeOfTheNumbersIsLostAlone) {
  SleepingWorld world;
  world.apply_force(world.top, {0, 1e30f, 0}).value();
  world.run_steps();
  EXPECT_EQ(list(world.events().lost), std::vector{world.top});
  EXPECT_FALSE(world.body(world.top).ok());
  EXPECT_NEAR(world[world.bottom].position.y, 0.5f, 0.005f);
}

}  // namespace
}  // namespace skerry::internal
