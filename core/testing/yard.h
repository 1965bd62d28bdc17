// A world with a floor, for the examples of sleep and events.
#pragma once

#include <gtest/gtest.h>
#include <skerry/world.h>

#include <span>
#include <vector>

namespace skerry::internal::inline test_support {

template <class Item>
std::vector<Item> list(std::span<const Item> items) {
  return {items.begin(), items.end()};
}

// The floor's top is at y = 0.
struct Yard {
  static constexpr float kStep = 1.0f / 60;

  // A cube of one metre and one tonne, unless the definition has a shape.
  BodyId add(BodyDef def) {
    if (!def.shape) def.shape = cube;
    return world.add_body(def).value();
  }

  void step(int count = 1) {
    for (int i = 0; i < count; ++i) world.step(kStep).value();
  }

  [[nodiscard]] BodyState state(BodyId body) const { return world.body(body).value(); }
  [[nodiscard]] bool asleep(BodyId body) const { return state(body).asleep; }

  // How many steps it took, or -1 if ten seconds were not enough.
  int step_until_asleep(BodyId body) {
    for (int steps = 0; steps < 600; ++steps, step()) {
      if (asleep(body)) return steps;
    }
    return -1;
  }

  template <class Change>
  void edit(BodyId body, const Change& change) {
    BodyDef def = world.body_def(body).value();
    change(def);
    world.set_body_def(body, def).value();
  }

  World world;
  Shape cube = Shape::box({0.5f, 0.5f, 0.5f}).value();
  BodyId floor = add({.shape = Shape::box({40, 0.5f, 40}).value(),
                      .type = BodyType::kStatic,
                      .position = {0, -0.5f, 0}});
};

// Two cubes in a stack, and one apart on a floor of its own, all asleep.
struct Sleepers : Yard {
  Sleepers() { step(90); }

  BodyId bottom = add({.position = {0, 0.5f, 0}});
  BodyId top = add({.position = {0, 1.5f, 0}});
  BodyId plinth = add({.type = BodyType::kStatic, .position = {100, -0.5f, 0}});
  BodyId apart = add({.position = {100, 0.5f, 0}});
};

}  // namespace skerry::internal::inline test_support
