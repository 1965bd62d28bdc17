// The order of a step.
#pragma once

#include <skerry/events.h>

#include <array>

#include "core/world/scratch.h"
#include "core/world/world_state.h"
#include "simd/kernels.h"

namespace skerry::internal::world {

struct StepTimes {
  std::array<PhaseTime, 5> phases{
      {{"broad phase"}, {"narrow phase"}, {"solver"}, {"sweep"}, {"islands"}}};
};

// Brings contacts up to date with the edits since the last step. It costs nothing if there were
// none.
void absorb_edits(WorldState& state, Scratch& scratch);

// Contacts are found at the end of a step, so that sleep, sensors and callers see those of the
// present poses.
StepTimes step(WorldState& state, const simd::Kernels& kernels, float time_step, Scratch& scratch);

}  // namespace skerry::internal::world
