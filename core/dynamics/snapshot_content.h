// What a Snapshot holds: a copy of the state of one of the solver's clients.
#pragma once

#include <skerry/snapshot.h>

#include <cstdint>
#include <memory>

namespace skerry::internal {

// Each client's state names itself, as `kClient`.
enum class Client : std::uint8_t { kWorld, kBackend };

struct SnapshotContent {
  explicit SnapshotContent(Client owner) : client(owner) {}
  SnapshotContent(const SnapshotContent&) = delete;
  SnapshotContent& operator=(const SnapshotContent&) = delete;
  virtual ~SnapshotContent() = default;

  Client client;
};

struct SnapshotAccess {
  // Null if it holds nothing, or another client's state.
  template <class State>
  static const State* find(const Snapshot& snapshot) {
    if (!snapshot.content_ || snapshot.content_->client != State::kClient) return nullptr;
    return &static_cast<const Holder<State>&>(*snapshot.content_).state;
  }

  // A state to overwrite, which keeps its memory if it was this client's before.
  template <class State>
  static State& to_fill(Snapshot& snapshot) {
    if (find<State>(snapshot) == nullptr) snapshot.content_ = std::make_unique<Holder<State>>();
    return static_cast<Holder<State>&>(*snapshot.content_).state;
  }

 private:
  template <class State>
  struct Holder final : SnapshotContent {
    Holder() : SnapshotContent(State::kClient) {}
    State state;
  };
};

}  // namespace skerry::internal
