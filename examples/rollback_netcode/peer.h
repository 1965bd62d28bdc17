// One player's machine. It never waits for the others' inputs: it guesses them, and when a guess
// proves wrong it goes back to that frame and plays forward again.
#pragma once

#include <skerry/skerry.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include "examples/rollback_netcode/game.h"

namespace netcode {

// Each holds all that the receiver has not acknowledged, so a lost one needs no resending.
struct Packet {
  int from = 0;
  int first_frame = 0;
  std::vector<Input> inputs;
  int acknowledged = 0;  // How many of the receiver's inputs the sender has.
};

// What a late joiner needs, beside the level.
struct Welcome {
  int frame = 0;
  std::vector<std::byte> changes;
};

class Peer {
 public:
  // Each player's inputs are zero before the frame that is given for that player.
  Peer(int player, int bodies, const std::array<int, kPlayers>& first_frames)
      : player_(player), game_(bodies) {
    for (int each = 0; each < kPlayers; ++each) inputs_[each].resize(first_frames[each]);
    game_.world.snapshot(ring_[0]);
    base_ = ring_[0].to_bytes().value();
  }

  [[nodiscard]] const skerry::World& world() const { return game_.world; }
  [[nodiscard]] int frame() const { return frame_; }
  [[nodiscard]] int replayed_frames() const { return replayed_frames_; }
  // The latest frame that no input still to come can change.
  [[nodiscard]] int confirmed_frame() const {
    int frame = std::min(frame_, first_wrong_);
    for (int player = 0; player < kPlayers; ++player) frame = std::min(frame, known(player));
    return frame;
  }

  [[nodiscard]] Welcome welcome() const {
    return {confirmed_frame(), ring_[confirmed_frame() % kRing].to_bytes_since(base_).value()};
  }
  void join(const Welcome& welcome) {
    frame_ = welcome.frame;
    ring_[frame_ % kRing] = skerry::Snapshot::from_bytes_since(base_, welcome.changes).value();
    game_.world.restore(ring_[frame_ % kRing]).value();
    first_frame_ = frame_;
  }

  [[nodiscard]] Packet packet_for(int other) const {
    const std::vector<Input>& own = inputs_[player_];
    return {player_,
            acknowledged_[other],
            {own.begin() + acknowledged_[other], own.end()},
            known(other)};
  }

  void receive(const Packet& packet) {
    acknowledged_[packet.from] = std::max(acknowledged_[packet.from], packet.acknowledged);
    const int end = packet.first_frame + static_cast<int>(packet.inputs.size());
    for (int frame = known(packet.from); frame < end; ++frame) {
      const Input input = packet.inputs[frame - packet.first_frame];
      inputs_[packet.from].push_back(input);
      if (frame >= first_frame_ && frame < frame_ && input != used_[frame % kRing][packet.from]) {
        first_wrong_ = std::min(first_wrong_, frame);
      }
    }
  }

  // Mends wrong guesses, and plays on to a frame. It stops short if the ring would lose the
  // confirmed one. `controller(frame)` is this player's input.
  template <class Controller>
  void play_to(int goal, const Controller& controller) {
    if (first_wrong_ < frame_) {
      const int present = frame_;
      replayed_frames_ += present - first_wrong_;
      frame_ = first_wrong_;
      game_.world.restore(ring_[frame_ % kRing]).value();
      while (frame_ < present) advance();
    }
    first_wrong_ = kNever;
    while (frame_ < goal && frame_ + 1 - std::max(confirmed_frame(), first_frame_) < kRing) {
      if (known(player_) == frame_) inputs_[player_].push_back(controller(frame_));
      advance();
    }
  }

 private:
  static constexpr int kRing = 64;
  static constexpr int kNever = 1 << 30;

  [[nodiscard]] int known(int player) const { return static_cast<int>(inputs_[player].size()); }

  // The guess is that a player holds the stick where it was.
  void advance() {
    std::array<Input, kPlayers>& used = used_[frame_ % kRing];
    for (int player = 0; player < kPlayers; ++player) {
      used[player] =
          known(player) == 0 ? Input{} : inputs_[player][std::min(frame_, known(player) - 1)];
    }
    game_.step(used);
    game_.world.snapshot(ring_[++frame_ % kRing]);
  }

  int player_;
  Game game_;
  std::vector<std::byte> base_;  // The level as it was built.
  int first_frame_ = 0;          // That this machine has played from.
  int frame_ = 0;
  int first_wrong_ = kNever;
  int replayed_frames_ = 0;
  std::array<skerry::Snapshot, kRing> ring_;  // The world as each frame began.
  std::array<std::array<Input, kPlayers>, kRing> used_{};
  std::array<std::vector<Input>, kPlayers> inputs_;  // As far as they are known.
  std::array<int, kPlayers> acknowledged_{};
};

}  // namespace netcode
