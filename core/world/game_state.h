// What a world keeps of its characters, vehicles and pair rules.
#pragma once

#include <skerry/character.h>
#include <skerry/material.h>
#include <skerry/vehicle.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/adjacency.h"
#include "core/base/pool.h"

namespace skerry::internal::world {

struct Character {
  std::uint32_t body = kNone;
  // As in its definition. All are set.
  std::optional<float> radius;
  std::optional<float> height;
  std::optional<float> step_height;
  float max_slope = 0;
  float mass = 0;
  std::optional<float> push_force;

  // Of its capsule, where its last move left it. Its body rides on from there with its ground.
  Pose pose;
  Vec3 free_velocity;     // What it has from jumping, falling and the ground that it left.
  Pose ground_pose;       // At its last move.
  CharacterState report;  // But for the position, the up and the height.
};

struct Wheel {
  WheelControl control;
  float spin = 0;
  float angle = 0;  // About its axle, within ±π.
  float extension = 0;
  // The rest is found by a cast.
  std::uint32_t constraint = kNone;  // While it is on the ground, or may be within a step.
  std::uint32_t ground_part = 0;
};

struct Vehicle {
  std::uint32_t body = kNone;
  VehicleDef def;
  Quat frame;  // Turns Y to its up, and Z to its forward.
  std::vector<Wheel> wheels;
  bool is_outdated = false;  // By an edit. It is then in WorldState::outdated_vehicles.
};

class PairRules {
 public:
  [[nodiscard]] bool empty() const { return rules_.count() == 0; }

  // The default, if they have none.
  [[nodiscard]] PairRule find(std::uint32_t a, std::uint32_t b) const {
    const std::uint32_t edge = edge_between(a, b);
    if (edge == kNone) return {};
    PairRule rule = rules_[edge];
    if (std::optional<Vec3>& velocity = rule.surface_velocity;
        velocity && links_.ends(edge)[0] != a) {
      velocity = Vec3{0 - velocity->x, 0 - velocity->y, 0 - velocity->z};
    }
    return rule;
  }
  [[nodiscard]] bool has(std::uint32_t a, std::uint32_t b) const {
    return edge_between(a, b) != kNone;
  }

  void set(std::uint32_t a, std::uint32_t b, const PairRule& rule) {
    if (has(a, b)) remove(edge_between(a, b));
    if (rule == PairRule{}) return;
    extent_ = std::max({extent_, a + 1, b + 1});
    links_.add_node(extent_ - 1);
    const std::uint32_t edge = rules_.acquire();
    rules_.edit(edge) = rule;
    links_.add_edge(edge, a, b);
  }

  // Calls visit(other) for each body with which this one has a rule, in no fixed order.
  template <class Visit>
  void visit_partners(std::uint32_t body, const Visit& visit) const {
    if (body >= extent_) return;
    for (const Adjacency::Link link : links_.links(body)) visit(link.other);
  }
  void remove_all_of(std::uint32_t body) {
    if (body >= extent_) return;
    for (const Adjacency::Link link : links_.links(body)) remove(link.edge);
  }

 private:
  [[nodiscard]] std::uint32_t edge_between(std::uint32_t a, std::uint32_t b) const {
    if (std::max(a, b) >= extent_) return kNone;
    return links_.find(a, b, [](std::uint32_t /*edge*/) { return true; });
  }
  void remove(std::uint32_t edge) {
    links_.remove_edge(edge);
    rules_.release(edge);
  }

  Pool<PairRule> rules_;
  Adjacency links_;
  std::uint32_t extent_ = 0;  // Bodies from this index on have none.
};

}  // namespace skerry::internal::world
