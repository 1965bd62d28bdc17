// The calls on characters. Each checks its input, and means what World's call does.
#pragma once

#include <skerry/character.h>
#include <skerry/result.h>

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/scheduler.h"
#include "core/gameplay/obstacles.h"
#include "core/gameplay/walker.h"
#include "core/world/world_state.h"

namespace skerry::internal::gameplay {

struct CharacterScratch {
  std::vector<Obstacles> obstacles;  // One for each worker.
  std::vector<Stride> strides;
  std::vector<Contact> contacts;
  std::vector<std::uint32_t> order;
};

// With no body yet, and with the defaults filled in.
Result<world::Character> character_from(const world::WorldState& state, const CharacterDef& def);
// The definition of its body.
Result<BodyDef> body_of(const world::WorldState& state, const world::Character& character,
                        const CharacterDef& def);

Result<CharacterState> character_state(const world::WorldState& state, BodyId body);
Result<CharacterDef> character_def(const world::WorldState& state, BodyId body);
Result<void> move_characters(world::WorldState& state, std::span<const CharacterMove> moves,
                             float time_step, Scheduler& scheduler, CharacterScratch& scratch);

}  // namespace skerry::internal::gameplay
