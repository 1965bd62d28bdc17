// Characters: upright capsules that walk. See docs/characters.md.
#pragma once

#include <skerry/body.h>
#include <skerry/filter.h>
#include <skerry/math.h>

#include <cstdint>
#include <optional>

namespace skerry {

struct CharacterDef {
  Vec3 position{};  // Of its feet.
  Vec3 up{0, 1, 0};
  std::optional<float> radius{};       // Default: 0.3 m.
  std::optional<float> height{};       // From foot to crown. Default: 1.8 m.
  std::optional<float> step_height{};  // The most that it climbs, or keeps to. Default: 0.35 m.
  float max_slope = 0.87f;             // In radians: 50°.
  float mass = 80;                     // With which it weighs on a dynamic body.
  std::optional<float> push_force{};   // The most that it pushes with. Default: 500 N.
  Filter filter{};
  std::uint64_t user_data = 0;
};

// What a character is to do for one step.
struct CharacterMove {
  BodyId character{};
  Vec3 velocity{};      // Over its ground. The part along its up is left out, unless it is flying.
  float jump = 0;       // A speed to leave with, along its up. It works in the air too.
  bool flying = false;  // With no gravity, as on a ladder or under water.
  std::optional<float> height{};  // A new one. It grows only where there is room.
  std::optional<Vec3> up{};       // A new one.
};

enum class Footing : std::uint8_t { kInAir, kOnSteepSlope, kOnGround };

// As its last move left it.
struct CharacterState {
  Vec3 position{};  // Of its feet.
  Vec3 velocity{};  // How far it really went, over the time.
  Vec3 up{};
  float height = 0;
  Quat turn{};  // About its up: how its ground turned under it. Turn your model by this.
  Footing footing = Footing::kInAir;
  // The rest is zero in the air.
  BodyId ground{};
  std::uint32_t ground_part = 0;
  std::uint32_t ground_material = 0;  // Material::id.
  Vec3 ground_point{};
  Vec3 ground_normal{};
  Vec3 ground_velocity{};  // At that point, with any surface velocity.
};

}  // namespace skerry
