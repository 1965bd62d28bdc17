// Keeps the manifolds that a Solver's client sends, under its keys.
#pragma once

#include <skerry/result.h>
#include <skerry/solver.h>

#include <cstdint>
#include <span>
#include <vector>

#include "core/backend/backend_state.h"
#include "core/contact/manifold.h"
#include "core/dynamics/step_scratch.h"

namespace skerry::internal::backend {

// What one call of `set_pairs` has to do, as indices of its entries.
struct PairPlan {
  std::vector<std::uint32_t> constraints;  // By entry: what its key names now, or kNone.
  std::vector<std::uint32_t> refreshed;    // These only have new points.
  std::vector<std::uint32_t> remixed;      // These need another material than their pair's last.
  std::vector<std::uint32_t> added;
  std::vector<std::uint32_t> removed;    // Constraints.
  std::vector<std::uint32_t> disturbed;  // Bodies to wake.
};

// What a Solver's calls work in. It is not state.
struct BackendScratch {
  dynamics::StepScratch solver;
  PairPlan plan;
  std::vector<std::vector<ManifoldPoint>> points;  // One for each worker.
  std::vector<std::uint64_t> new_keys;
  std::vector<std::uint64_t> last_seen;  // By constraint: the call that last named it.
  std::uint64_t calls = 0;
  std::vector<std::uint32_t> emptied;  // Pairs that may have no manifold left.
  std::vector<std::uint32_t> sleepers;

  void bind(Executor* executor) { solver.bind(executor); }
};

// Checks all entries, and finds the constraint that each one's key names.
Result<void> check_pairs(const BackendState& state, std::span<const PairDef> defs,
                         BackendScratch& scratch);

// What a new pair between resting bodies does if they overlap.
enum class Overlap : std::uint8_t { kWakes, kWakesNothing };
Result<void> set_pairs(BackendState& state, std::span<const PairDef> defs, BackendScratch& scratch,
                       Overlap overlap = Overlap::kWakes);
void remove_pairs(BackendState& state, std::span<const std::uint64_t> keys,
                  BackendScratch& scratch);

// Removes one of the solver's pairs, with all its keys.
void drop_pair(BackendState& state, std::uint32_t pair);
void drop_pairs_of(BackendState& state, std::uint32_t body);

// Whether `a` comes first in a pair: as in a World, if it alone is not dynamic, or else is older.
bool leads(const Dynamics& dynamics, std::uint32_t a, std::uint32_t b);
bool can_push(const Dynamics& dynamics, std::uint32_t a, std::uint32_t b);

}  // namespace skerry::internal::backend
