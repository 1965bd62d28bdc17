// What a Snapshot holds: a copy of a World's state, or of a Solver's.
#pragma once

#include <skerry/snapshot.h>

#include <memory>
#include <variant>

#include "core/backend/backend_state.h"
#include "core/world/world_state.h"

namespace skerry::internal {

struct SnapshotContent {
  std::variant<std::monostate, Frozen<world::WorldState>, Frozen<backend::BackendState>> state;
};

struct SnapshotAccess {
  template <class State>
  static bool holds(const Snapshot& snapshot) {
    return snapshot.content_ && std::holds_alternative<Frozen<State>>(snapshot.content_->state);
  }

  // It keeps its memory if it held this kind of state before. No other thread may be taking a
  // snapshot of the same state.
  template <class State>
  static void fill(Snapshot& snapshot, const State& state) {
    std::unique_ptr<SnapshotContent>& content = snapshot.content_;
    if (!content) content = std::make_unique<SnapshotContent>();
    auto* const held = std::get_if<Frozen<State>>(&content->state);
    (held != nullptr ? *held : content->state.emplace<Frozen<State>>()).freeze(state);
  }

  // Returns false, and changes nothing, if it holds no state of this kind.
  template <class State>
  static bool copy_out(const Snapshot& snapshot, State& state) {
    if (!holds<State>(snapshot)) return false;
    std::get_if<Frozen<State>>(&snapshot.content_->state)->thaw(state);
    return true;
  }
};

}  // namespace skerry::internal
