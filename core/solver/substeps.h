// Runs the kernels over the groups: all substeps on one group, while it is in the cache.
#pragma once

#include <cstdint>
#include <vector>

#include "core/base/crew.h"
#include "core/base/huge_pages.h"
#include "core/solver/dynamics.h"
#include "simd/kernels.h"

namespace skerry::internal {

// One thread's scratch memory. Nothing in it outlasts a step.
struct alignas(64) Workspace {
  enum class Phase : std::uint8_t { kBegin, kAccelerate, kSolve, kMove, kRelax, kBounce, kFinish };

  // Lanes that one thread takes together.
  struct Task {
    Lanes lanes;
    const ConstraintKernels* kernels = nullptr;  // Null for bodies.
    std::uint32_t home_words = 0;
  };

  std::vector<Record> velocities;
  std::vector<Record> motions;
  std::vector<Record> responses;
  LargeVector<Line> scratch;
  bool has_kinematics = false;  // Whether this step's are in the records yet.

  std::vector<Task> tasks;           // The bodies', then the constraints' by colour.
  std::vector<std::uint32_t> items;  // Item i is the tasks from items[i] up to items[i + 1].
  std::vector<Crew::Stage> colours;  // The bodies' items, then each colour's.
  std::vector<Crew::Stage> stages;
  std::vector<Phase> phases;  // One for each stage.
  Reports reports;
};

// Advances every moving body by one step, and leaves what needs attention in the workspaces'
// reports. Groups that are small go side by side; a large one is shared, colour by colour.
void solve_groups(Dynamics& dynamics, const Kernels& kernels, const StepConstants& constants,
                  Crew& crew, std::vector<Workspace>& workspaces);

}  // namespace skerry::internal
