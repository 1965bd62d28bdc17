// Works out one character's move. It changes nothing, so many can run at once.
#pragma once

#include <skerry/character.h>

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/gameplay/obstacles.h"
#include "core/world/world_state.h"

namespace skerry::internal::gameplay {

// On a dynamic body that is in a character's way.
struct Push {
  std::uint32_t body = kNone;
  Vec3 point;
  Vec3 direction;
  float speed = 0;  // That the point needs along it, to keep ahead.
};

struct Stride {
  world::Character character;  // As the move leaves it.
  std::array<Push, 4> pushes;
  std::size_t push_count = 0;
};

Stride take_stride(const world::WorldState& state, const world::Character& character,
                   const CharacterMove& move, float time_step, Obstacles& obstacles);

}  // namespace skerry::internal::gameplay
