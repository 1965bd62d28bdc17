// The memory that a step works in. It is kept so that a steady step allocates nothing, and it is
// not state: nothing in it outlasts a call.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/collision/broadphase/broad_phase.h"
#include "core/collision/cast/static_impacts.h"
#include "core/collision/narrowphase/collide.h"
#include "core/contact/manifold.h"
#include "core/dynamics/step_scratch.h"
#include "core/world/continuous.h"
#include "core/world/shape_views.h"
#include "core/world/wheels.h"
#include "core/world/world_state.h"
#include "simd/kernels.h"

namespace skerry::internal::world {

struct NewBounds {
  std::uint32_t body;
  Bounds bounds;
};

// What one thread found, for the calling thread to apply.
struct alignas(64) WorkerOutput {
  std::vector<NewBounds> new_bounds;
  std::vector<FastBody> fast_bodies;
  std::vector<collision::ProxyPair> began;
  std::vector<collision::ProxyPair> ended;
  std::vector<std::uint32_t> to_queue;  // Pairs, as are the rest.
  std::vector<std::uint32_t> to_close;
  std::vector<std::uint32_t> dropped_separations;
  std::vector<std::uint32_t> sensor_changes;
  std::vector<SeparationCache> new_separations;

  collision::StaticImpacts static_impacts;
  std::unique_ptr<collision::NarrowPhase> narrow_phase;  // Large, so made when first needed.
  std::vector<Manifold> manifolds;
  // For pairs that are not plain.
  std::vector<ShapeView> views;  // Two for each of a run's. It never grows within a run.
  std::vector<dynamics::SurfaceMaterial> materials;
  std::vector<std::array<std::uint32_t, 2>> part_changes;  // A pair, and the side whose sensors.
};

struct Scratch {
  const simd::Kernels* kernels = &simd::usable_kernels();
  dynamics::StepScratch solver;
  std::vector<WorkerOutput> outputs;  // One for each worker.

  std::vector<Vec3> travels;  // By body: how far this step has taken it. Zero between steps.
  float travel_time = 0;      // This step's length, once those are known.
  std::vector<collision::ProxyPair> grazing;
  WheelScratch wheels;
  std::vector<std::uint32_t> mechanism;
  std::vector<bool> held_back;      // By body. All false between steps.
  std::vector<BodyPair> crossings;  // Sensors, and the bullets whose paths met them in this step.

  void bind(Executor* executor) {
    solver.bind(executor);
    if (outputs.size() < solver.scheduler().size()) outputs.resize(solver.scheduler().size());
  }
};

}  // namespace skerry::internal::world
