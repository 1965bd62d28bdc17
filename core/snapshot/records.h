// A snapshot, taken apart.
#pragma once

#include <skerry/snapshot.h>

#include "core/snapshot/envelope.h"
#include "core/snapshot/save.h"
#include "core/snapshot/snapshot_content.h"

namespace skerry::internal::snapshot {

struct WorldRecords {
  using State = world::WorldState;
  static constexpr Subject kSubject = Subject::kWorld;
  SavedWorld saved;
  CachedWorld cached;
};

struct SolverRecords {
  using State = backend::BackendState;
  static constexpr Subject kSubject = Subject::kSolver;
  SavedSolver saved;
  CachedSolver cached;
};

// Returns false if the snapshot holds nothing, or the other kind of state.
template <class Records>
bool take_apart(const Snapshot& snapshot, Records& records) {
  typename Records::State state;
  if (!SnapshotAccess::copy_out(snapshot, state)) return false;
  save(state, records.saved, records.cached);
  return true;
}

}  // namespace skerry::internal::snapshot
