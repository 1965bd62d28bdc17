// The steps of loading that a World and a Solver share, in the order in which they are taken.
#pragma once

#include <skerry/result.h>

#include <cstdint>
#include <span>
#include <string_view>

#include "core/base/check.h"
#include "core/base/function_ref.h"
#include "core/dynamics/dynamics.h"
#include "core/snapshot/caches.h"
#include "core/snapshot/saved_content.h"

// As SKERRY_TRY, for one entry of a list. It spells the entry's name only on failure.
#define SKERRY_TRY_ENTRY(list, index, result)               \
  do {                                                      \
    if (const auto& outcome = (result); !outcome.ok()) {    \
      return inside(indexed(list, index), outcome.error()); \
    }                                                       \
  } while (false)

namespace skerry::internal {

// A body's origin, centre and bounds differ, so each can lie a little past the limit on another.
inline constexpr float kMaxReach = 8 * kMaxCoordinate;
Result<void> check_reach(std::string_view field, Vec3 value);
Result<void> check_unit(std::string_view field, Quat rotation);
Result<void> check_unit(std::string_view field, Vec3 normal);
// Pairs of handles in rising order, whose indices have been used.
Result<void> check_reports(const Dynamics& dynamics, std::string_view field,
                           std::span<const BodyPair> pairs);

// The part of a spec that is saved with every body.
BodySpec spec_of(const SavedBody& body);

// `specs` has one for each saved body. The settings have been checked.
Result<void> load_bodies(const SavedDynamics& saved, std::span<const BodySpec> specs,
                         const CachedDynamics* cached, Dynamics& dynamics);
Result<void> load_joints(const SavedDynamics& saved, const CachedDynamics* cached,
                         Dynamics& dynamics);

bool is_live(const Dynamics& dynamics, std::uint32_t body);
// Gives a pair, which has none, its manifolds.
Result<void> load_contacts(const CachedPair& cached, std::uint32_t pair, Dynamics& dynamics);
// Once all are loaded: the last events, and those that are due.
Result<void> load_reports(const SavedDynamics& saved, const CachedDynamics& cached,
                          Dynamics& dynamics);

// In place of those two, once manifolds have been found anew: makes them agree with what has been
// reported, so that only a real change makes an event.
Result<void> reconcile_reports(const SavedDynamics& saved, Dynamics& dynamics,
                               FunctionRef<bool(std::uint32_t pair)> can_touch);

}  // namespace skerry::internal
