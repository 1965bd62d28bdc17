// What a Snapshot holds: a copy of a World's state, or of a Solver's.
#pragma once

#include <skerry/snapshot.h>

#include <memory>
#include <variant>

#include "core/backend/backend_state.h"
#include "core/world/world_state.h"

namespace skerry::internal {

struct SnapshotContent {
  std::variant<std::monostate, world::WorldState, backend::BackendState> state;
};

struct SnapshotAccess {
  // Null if it holds nothing, or the other kind of state.
  template <class State>
  static const State* find(const Snapshot& snapshot) {
    return snapshot.content_ ? std::get_if<State>(&snapshot.content_->state) : nullptr;
  }

  // A state to overwrite, which keeps its memory if it was of this kind before.
  template <class State>
  static State& to_fill(Snapshot& snapshot) {
    if (!snapshot.content_) snapshot.content_ = std::make_unique<SnapshotContent>();
    State* const held = std::get_if<State>(&snapshot.content_->state);
    return held != nullptr ? *held : snapshot.content_->state.emplace<State>();
  }

  template <class State>
  static void fill(Snapshot& snapshot, const State& state) {
    to_fill<State>(snapshot) = state;
  }

  // Returns false, and changes nothing, if it holds no state of this kind.
  template <class State>
  static bool copy_out(const Snapshot& snapshot, State& state) {
    const auto* const held = find<State>(snapshot);
    if (held != nullptr) state = *held;
    return held != nullptr;
  }
};

}  // namespace skerry::internal
