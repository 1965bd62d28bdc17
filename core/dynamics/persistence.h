// Takes the state apart into records, and builds it from them. `Dynamics` says what each call
// means.
#pragma once

#include <skerry/result.h>

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/base/function_ref.h"
#include "core/dynamics/saved_dynamics.h"
#include "core/dynamics/state.h"

namespace skerry::internal::dynamics {

std::vector<std::uint32_t> save_dynamics(const State& state, SavedDynamics& saved,
                                         CachedDynamics& cached);
std::vector<std::uint32_t> contacts_of_pair(const State& state, std::uint32_t pair);

Result<void> load_bodies(const SavedDynamics& saved, const CachedDynamics* cached, State& state);
Result<void> load_joints(const SavedDynamics& saved, const CachedDynamics* cached, State& state);
Result<std::uint32_t> load_wheel(const CachedWheel& cached, std::uint32_t body,
                                 std::uint32_t number, State& state);
Result<void> load_contacts(const CachedPair& cached, std::uint32_t pair, State& state);

Result<void> check_reports(const State& state, std::string_view field,
                           std::span<const BodyPair> pairs);
Result<void> load_reports(const SavedDynamics& saved, const CachedDynamics& cached, State& state);
Result<void> reconcile_reports(const SavedDynamics& saved, State& state,
                               FunctionRef<bool(std::uint32_t pair)> can_touch);

}  // namespace skerry::internal::dynamics
