// Runs the kernels over the groups: all substeps on one group, while it is in the cache.
#pragma once

#include <cstdint>
#include <vector>

#include "core/base/huge_pages.h"
#include "core/base/scheduler.h"
#include "core/dynamics/direct_solver.h"
#include "core/dynamics/graph_search.h"
#include "core/dynamics/planner.h"
#include "core/dynamics/state.h"
#include "simd/kernels.h"

namespace skerry::internal::dynamics {

// One thread's scratch memory. Nothing in it outlasts a step.
struct alignas(64) Workspace {
  enum class Phase : std::uint8_t {
    kBegin,
    kAccelerate,
    kSolve,
    kMove,
    kRelax,
    kMeasureImpacts,
    kRestitution,
    kFinish,
    // The direct solver's. Their items are bundles.
    kBeginDirect,
    kSolveDirect,
    kFollowDirect,
    kBounceDirect,
    kFinishDirect
  };

  // Lanes that one thread takes together.
  struct Task {
    simd::Lanes lanes;
    const simd::ConstraintKernels* kernels = nullptr;  // Null for bodies.
    std::uint32_t home_words = 0;
    Colour lone_colour = 0;  // If it is not zero, the task is a simd::LoneLane of that colour.
  };

  std::vector<simd::Record> velocities;
  std::vector<simd::Record> motions;
  std::vector<simd::Record> responses;
  std::vector<simd::Record> pushes;
  std::vector<simd::Record> details;
  std::vector<simd::Record> corrections;
  std::vector<simd::Record> gravities;  // Empty unless members differ in theirs.
  LargeVector<simd::Line> scratch;
  bool has_kinematics = false;  // Whether this step's are in the records yet.

  std::vector<Task> tasks;                // The bodies', then the constraints' by colour.
  std::vector<std::uint32_t> items;       // Item i is the tasks from items[i] up to items[i + 1].
  std::vector<Scheduler::Stage> colours;  // The bodies' items, then each colour's.
  std::vector<Scheduler::Stage> stages;
  std::vector<Phase> phases;  // One for each stage.
  simd::Reports reports;

  Planner planner;
  DirectSolver direct;
  GraphSearch search;
};

// Advances every moving body by one step, and leaves what needs attention in the workspaces'
// reports. Groups that are small go side by side; a large one is shared, colour by colour.
void solve_groups(State& state, const simd::Kernels& kernels, float time_step, Scheduler& scheduler,
                  std::vector<Workspace>& workspaces);

}  // namespace skerry::internal::dynamics
