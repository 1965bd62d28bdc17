// An example of each rule of events in docs/islands-and-sleep.md.

#include <gtest/gtest.h>

#include <cmath>
#include <utility>

#include "core/testing/yard.h"

namespace skerry::internal {
namespace {

std::size_t count_pair_events(const Events& events) {
  return events.contact_begins.size() + events.contact_ends.size() + events.sensor_enters.size() +
         events.sensor_exits.size();
}

TEST(Events, AContactBeginsWithItsPointNormalAndApproachSpeed) {
  Yard yard;
  const BodyId ball = yard.add({.shape = Shape::sphere(0.5f).value(), .position = {3, 1.5f, 2}});
  for (int i = 0; i < 60 && yard.world.events().contact_begins.empty(); ++i) yard.step();
  ASSERT_EQ(yard.world.events().contact_begins.size(), 1);
  const ContactBegin begin = yard.world.events().contact_begins[0];
  EXPECT_EQ((BodyPair{begin.a, begin.b}), (BodyPair{yard.floor, ball}));
  EXPECT_LT(std::hypot(begin.point.x - 3, begin.point.y, begin.point.z - 2), 0.04f);
  EXPECT_NEAR(begin.normal.y, 1, 1e-6f);
  // It has fallen a metre, give or take one step.
  EXPECT_NEAR(begin.approach_speed, std::sqrt(2 * 9.81f), 9.81f * Yard::kStep);
}

TEST(Events, AContactEndsOnceWhenItsBodiesPart) {
  Sleepers yard;
  yard.world.set_velocity(yard.apart, {0, 5, 0}, {}).value();
  yard.step();
  EXPECT_EQ(list(yard.world.events().contact_ends),
            (std::vector{BodyPair{yard.plinth, yard.apart}}));
  yard.step();
  EXPECT_EQ(count_pair_events(yard.world.events()), 0);
}

TEST(Events, RemovingABodyEndsItsContacts) {
  Sleepers yard;
  yard.world.remove_body(yard.top).value();
  yard.step();
  EXPECT_EQ(list(yard.world.events().contact_ends), (std::vector{BodyPair{yard.bottom, yard.top}}));
}

TEST(Events, ABodyEntersAndExitsASensorThatDoesNotSlowIt) {
  Yard yard;
  const BodyId gate = yard.add({.type = BodyType::kStatic, .position = {0, 5, 0}, .sensor = true});
  // At 0.1 m a step, they overlap from 10.5 steps to 30.5.
  const BodyId body =
      yard.add({.position = {-2.05f, 5, 0}, .linear_velocity = {6, 0, 0}, .gravity_scale = 0});
  const std::vector<BodyPair> pair{{gate, body}};
  for (int step = 1; step < 40; ++step) {
    yard.step();
    EXPECT_EQ(list(yard.world.events().sensor_enters), step == 11 ? pair : std::vector<BodyPair>{});
    EXPECT_EQ(list(yard.world.events().sensor_exits), step == 31 ? pair : std::vector<BodyPair>{});
  }
  EXPECT_EQ(yard.state(body).linear_velocity.x, 6);
}

TEST(Events, ASensorSeesASleeperWithoutWakingIt) {
  Sleepers yard;
  const BodyId sensor = yard.add({.type = BodyType::kKinematic,
                                  .position = {0, 2.2f, 0},
                                  .linear_velocity = {0.1f, 0, 0},
                                  .sensor = true});
  const std::vector<BodyPair> pair{{sensor, yard.top}};
  yard.step();
  EXPECT_EQ(list(yard.world.events().sensor_enters), pair);
  yard.world.remove_body(sensor).value();
  yard.step();
  EXPECT_EQ(list(yard.world.events().sensor_exits), pair);
  EXPECT_TRUE(yard.asleep(yard.top));
}

TEST(Events, SleepingAndWakingAreReportedAndMakeNoOtherEvent) {
  Sleepers yard;
  yard.add({.type = BodyType::kStatic, .position = {0, 2.2f, 0}, .sensor = true});
  yard.step();
  yard.world.wake(yard.top).value();
  const std::vector stack{yard.bottom, yard.top};
  const std::vector<BodyId> none;
  for (int step = 0; step < 60; ++step) {
    const bool was_awake = !yard.asleep(yard.top);
    yard.step();
    const Events events = yard.world.events();
    EXPECT_EQ(list(events.woke), step == 0 ? stack : none);
    EXPECT_EQ(list(events.slept), was_awake && yard.asleep(yard.top) ? stack : none);
    EXPECT_EQ(list(events.moved), was_awake ? stack : none);
    EXPECT_EQ(count_pair_events(events), 0);
  }
  EXPECT_TRUE(yard.asleep(yard.top));
}

TEST(Events, ABodyForcedAsleepAfterAnEditMakesNoContactEventOnWaking) {
  Yard yard;
  const BodyId body = yard.add({.position = {0, 0.5f, 0}, .gravity_scale = 0});
  const auto events_asleep_and_on_waking = [&] {
    yard.world.sleep(body).value();
    yard.step();
    const std::size_t asleep = count_pair_events(yard.world.events());
    yard.world.wake(body).value();
    yard.step();
    return std::pair(static_cast<int>(asleep),
                     static_cast<int>(count_pair_events(yard.world.events())));
  };
  EXPECT_EQ(events_asleep_and_on_waking(), std::pair(1, 0));
  yard.world.set_shape(body, Shape::sphere(0.5f).value()).value();
  EXPECT_EQ(events_asleep_and_on_waking(), std::pair(0, 0));
  yard.world.set_pose(body, {{0, 0.515f, 0}}).value();
  EXPECT_EQ(events_asleep_and_on_waking(), std::pair(1, 0));
}

TEST(Events, AStaticThatAnEditMovedIsReportedOnce) {
  Yard yard;
  yard.world.set_pose(yard.floor, {{0, -1, 0}}).value();
  yard.step();
  EXPECT_EQ(list(yard.world.events().moved), std::vector{yard.floor});
  yard.step();
  EXPECT_TRUE(yard.world.events().moved.empty());
}

TEST(Events, ContactImpulsesBearTheWeightAsleepOrAwake) {
  Sleepers yard;
  for (const bool asleep : {true, false}) {
    ASSERT_EQ(yard.asleep(yard.bottom), asleep);
    std::vector<Contact> contacts;
    yard.world.contacts(yard.bottom, contacts).value();
    ASSERT_EQ(contacts.size(), 2);
    for (const Contact& contact : contacts) {
      float impulse = 0;
      for (const ContactPoint& point : contact.points) impulse += point.impulse;
      const float weight = (contact.a == yard.floor ? 2000 : 1000) * 9.81f;
      EXPECT_NEAR(impulse / Yard::kStep, weight, 0.01f * weight);
      EXPECT_TRUE(contact.touching);
    }
    yard.world.wake(yard.top).value();
    yard.step();
  }
}

TEST(Events, ABodysIslandCanBeRead) {
  const Sleepers yard;
  EXPECT_EQ(yard.state(yard.top).island, yard.state(yard.bottom).island);
  EXPECT_NE(yard.state(yard.top).island, yard.state(yard.apart).island);
  EXPECT_NE(yard.state(yard.top).island, 0);
  EXPECT_EQ(yard.state(yard.floor).island, 0);
}

TEST(Events, ABodyThatLeavesTheRangeOfTheNumbersIsLostAlone) {
  Sleepers yard;
  yard.world.apply_force(yard.top, {0, 1e30f, 0}).value();
  yard.step();
  EXPECT_EQ(list(yard.world.events().lost), std::vector{yard.top});
  EXPECT_FALSE(yard.world.body(yard.top).ok());
  EXPECT_NEAR(yard.state(yard.bottom).position.y, 0.5f, 0.005f);
}

}  // namespace
}  // namespace skerry::internal
