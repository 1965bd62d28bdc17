// The memory that a step works in. It is kept so that a steady step allocates nothing, and it is
// not state: nothing in it outlasts a call.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/broadphase/broad_phase.h"
#include "core/contact/manifold.h"
#include "core/narrowphase/collide.h"
#include "core/solver/step.h"
#include "core/world/continuous.h"
#include "core/world/state.h"

namespace skerry::internal {

struct NewBounds {
  std::uint32_t body;
  Bounds bounds;
};

// What one thread found, for the calling thread to apply.
struct alignas(64) Findings {
  std::vector<NewBounds> new_bounds;
  std::vector<FastBody> fast_bodies;
  std::vector<ProxyPair> began;
  std::vector<ProxyPair> ended;
  std::vector<std::uint32_t> to_queue;  // Pairs, as are the rest.
  std::vector<std::uint32_t> to_close;
  std::vector<std::uint32_t> to_unwatch;
  std::vector<std::uint32_t> sensor_changes;
  std::vector<Watch> to_watch;

  std::unique_ptr<Collider> collider;  // Large, so made when first needed.
  std::vector<Manifold> manifolds;
};

struct Scratch {
  SolverScratch solver;
  std::vector<Findings> findings;  // One for each worker.

  void employ(Executor* executor) {
    solver.employ(executor);
    if (findings.size() < solver.crew.size()) findings.resize(solver.crew.size());
  }
};

}  // namespace skerry::internal
