// The order of a Solver's step.
#pragma once

#include <skerry/events.h>

#include <array>

#include "core/backend/backend_state.h"
#include "core/backend/keyed_pairs.h"
#include "simd/kernels.h"

namespace skerry::internal::backend {

struct BackendTimes {
  std::array<PhaseTime, 2> phases{{{"solver"}, {"islands"}}};
};

// A Solver has no contacts to find: its user sends them.
inline void absorb_edits(BackendState& /*state*/, BackendScratch& /*scratch*/) {}

BackendTimes step(BackendState& state, const simd::Kernels& kernels, float time_step,
                  BackendScratch& scratch);

}  // namespace skerry::internal::backend
