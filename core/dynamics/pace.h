// Small bodies fall through their own size sooner, and sink into soft contacts by a larger part of
// it. So a component that has one takes shorter substeps, which lets that body's own contacts be
// stiffer.
#pragma once

#include <cstdint>

#include "core/dynamics/state.h"

namespace skerry::internal::dynamics {

bool is_small(const State& state, const BodySpec& spec);

// That of the group in which an island belongs.
Pace pace_of(const State& state, std::uint32_t island);

// Call this when an awake body's size has changed.
void renew_pace(State& state, std::uint32_t body);

// An awake island can hold several components, and can lose its last small body. This moves every
// component that has none to a plain group, so that its pace depends on it alone.
void release_plain_components(State& state);

}  // namespace skerry::internal::dynamics
