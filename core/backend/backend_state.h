// A Solver's whole state. Its assignment takes or restores a snapshot.
//
// What its client calls a pair is one manifold of `Dynamics`. Those between the same two bodies
// share one of its pairs, which is what events speak of, and which exists while it has any.
#pragma once

#include <cstdint>
#include <vector>

#include "core/base/key_table.h"
#include "core/dynamics/dynamics.h"

namespace skerry::internal::backend {

using dynamics::BodySpec;
using dynamics::Dynamics;
using dynamics::Ends;

struct BackendState {
  Dynamics dynamics;
  KeyTable constraints;
  TrackedArray<std::uint64_t> keys;  // By constraint.
  std::vector<std::uint64_t> stale;  // Keys, as of the last step.

  void name(std::uint32_t constraint, std::uint64_t key) {
    constraints.insert(key, constraint);
    reach(keys, constraint) = key;
  }
};

}  // namespace skerry::internal::backend
