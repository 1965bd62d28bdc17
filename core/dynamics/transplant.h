// Copies one world from a state into another, where it goes on bit for bit. `Dynamics` says what
// each call means.
#pragma once

#include <cstdint>

#include "core/dynamics/members.h"
#include "core/dynamics/state.h"

namespace skerry::internal::dynamics {

void make_members(State& state, std::uint32_t count, const MemberRange& room);
void forget_member(State& state, std::uint32_t member);
Rebase transplant_bodies_and_joints(const State& from, std::uint32_t source, State& to,
                                    std::uint32_t target);
std::uint32_t transplant_pair(const State& from, std::uint32_t pair, const Rebase& rebase,
                              State& to);
std::uint32_t transplant_wheel(const State& from, std::uint32_t wheel, const Rebase& rebase,
                               State& to);

}  // namespace skerry::internal::dynamics
