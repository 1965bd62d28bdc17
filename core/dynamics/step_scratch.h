// The memory that the solver works in. It is kept so that a steady step allocates nothing, and it
// is not state: nothing in it outlasts a step.
#pragma once

#include <skerry/executor.h>

#include <cstdint>
#include <vector>

#include "core/base/scheduler.h"
#include "core/dynamics/contacts.h"
#include "core/dynamics/substeps.h"

namespace skerry::internal::dynamics {

class StepScratch {
 public:
  // Makes room for each of the executor's workers. Call it before any other use.
  void bind(Executor* executor) {
    scheduler_.bind(executor);
    if (workspaces_.size() >= scheduler_.size()) return;
    workspaces_.resize(scheduler_.size());
    changes_.resize(scheduler_.size());
  }

  [[nodiscard]] Scheduler& scheduler() { return scheduler_; }

  // The contacts that needed new points when `advance` last ended, in no fixed order. Some may have
  // been removed since.
  [[nodiscard]] const std::vector<std::uint32_t>& stale_contacts() const {
    return workspaces_[0].reports.stale;
  }

 private:
  friend class Dynamics;

  Scheduler scheduler_;
  std::vector<Workspace> workspaces_;    // One for each worker.
  std::vector<ContactChanges> changes_;  // Likewise.
};

}  // namespace skerry::internal::dynamics
