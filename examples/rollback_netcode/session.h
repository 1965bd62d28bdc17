// Two peers play over bad links, and a third joins them late.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "examples/rollback_netcode/link.h"
#include "examples/rollback_netcode/peer.h"

namespace netcode {

inline constexpr int kFrames = 600;
inline constexpr int kLatePlayer = 2;
inline constexpr int kJoiningFrame = 240;

// A player who swings the stick to a new place three times a second.
inline Input scripted_input(int player, int frame) {
  const auto bits =
      static_cast<std::uint32_t>((frame + 7 * player) / 20 * kPlayers + player + 1) * 2654435761U;
  const auto axis = [&](int shift) {
    return static_cast<std::int8_t>(static_cast<int>((bits >> shift) % 3) - 1);
  };
  return {axis(12), axis(20)};
}

// A second after asking to join, the late player gets the controls.
inline constexpr std::array<int, kPlayers> kFirstFrames{0, 0, kJoiningFrame + 60};

class Session {
 public:
  Session(int bodies, const Weather& weather) : welcomes_(weather, 99) {
    for (int player = 0; player < kPlayers; ++player) {
      peers_.emplace_back(player, bodies, kFirstFrames);
      inboxes_.emplace_back(weather, player);
    }
  }

  // Until every peer has confirmed the last frame.
  void run() {
    for (int now = 0; !is_over(); ++now) {
      if (now >= kJoiningFrame && !has_joined_) admit_late_player(now);
      for (int player = 0; player < present(); ++player) take_turn(player, now);
    }
  }

  [[nodiscard]] const Peer& peer(int player) const { return peers_[player]; }
  [[nodiscard]] std::size_t welcome_bytes() const {
    return welcome_ ? welcome_->changes.size() : 0;
  }

 private:
  [[nodiscard]] int present() const { return has_joined_ ? kPlayers : kLatePlayer; }

  [[nodiscard]] bool is_over() const {
    for (const Peer& peer : peers_) {
      if (peer.confirmed_frame() < kFrames) return false;
    }
    return true;
  }

  // The first peer sends the same welcome until it has arrived.
  void admit_late_player(int now) {
    if (!welcome_) welcome_ = peers_[0].welcome();
    welcomes_.send(now, *welcome_);
    const std::vector<Welcome> arrived = welcomes_.receive(now);
    if (arrived.empty()) return;
    peers_[kLatePlayer].join(arrived[0]);
    has_joined_ = true;
  }

  void take_turn(int player, int now) {
    Peer& peer = peers_[player];
    for (const Packet& packet : inboxes_[player].receive(now)) peer.receive(packet);
    peer.play_to(std::min(now + 1, kFrames),
                 [&](int frame) { return scripted_input(player, frame); });
    for (int other = 0; other < present(); ++other) {
      if (other != player) inboxes_[other].send(now, peer.packet_for(other));
    }
  }

  std::vector<Peer> peers_;
  std::vector<Link<Packet>> inboxes_;
  Link<Welcome> welcomes_;
  std::optional<Welcome> welcome_;
  bool has_joined_ = false;
};

}  // namespace netcode
