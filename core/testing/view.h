// What a World's API shows at one moment, with its components found by a flood fill from scratch.
#pragma once

#include <skerry/world.h>

#include <cstdint>
#include <vector>

namespace skerry::internal::inline test_support {

struct BodyView {
  BodyId id;  // The default while the index is free.
  BodyDef def;
  BodyState state;
  std::vector<std::uint32_t> neighbours;  // One for each manifold and joint. The world is zero.
  std::vector<JointId> joints;
  bool is_newborn = false;      // Added asleep since the last step.
  std::uint32_t component = 0;  // Meaningful if it is dynamic.

  [[nodiscard]] bool exists() const { return id != BodyId{}; }
  [[nodiscard]] bool is_dynamic() const { return exists() && def.type == BodyType::kDynamic; }
  [[nodiscard]] bool sleeps() const { return is_dynamic() && state.asleep; }
  [[nodiscard]] bool is_still() const {
    return state.linear_velocity == Vec3{} && state.angular_velocity == Vec3{};
  }
  [[nodiscard]] bool is_moving() const { return is_dynamic() ? !state.asleep : !is_still(); }
};

struct JointView {
  JointId id;
  JointTuning tuning;
  float gap = 0;    // Between anchors that should meet.
  float reach = 0;  // The longer of its arms.
};

struct WorldView {
  explicit WorldView(const World& world);

  // Null if there is no such body.
  [[nodiscard]] const BodyView* find(BodyId id) const {
    const bool found = id != BodyId{} && id.index < bodies.size() && bodies[id.index].id == id;
    return found ? &bodies[id.index] : nullptr;
  }

  Settings settings;
  std::vector<BodyView> bodies;   // By index.
  std::vector<JointView> joints;  // By index.
  std::vector<std::vector<std::uint32_t>> components;
  std::vector<BodyPair> touching;  // Sorted.
  float least_separation = 0;
  bool finite = true;  // Whether every body's state is.
};

}  // namespace skerry::internal::inline test_support
