// Rollback networking in a level of 50,000 bodies. See docs/networking.md.
#include <skerry/skerry.h>

#include <cinttypes>
#include <cstdio>

#include "examples/rollback_netcode/session.h"

int main() {
  netcode::Session session(50'000, {});
  session.run();
  std::printf("The late joiner was sent %zu bytes.\n", session.welcome_bytes());
  const skerry::Snapshot first = session.peer(0).world().snapshot();
  for (int player = 0; player < netcode::kPlayers; ++player) {
    const netcode::Peer& peer = session.peer(player);
    const skerry::Snapshot own = peer.world().snapshot();
    std::printf("Peer %d played %d frames again, and ends at frame %d with the hash %016" PRIx64
                ".\n",
                player, peer.replayed_frames(), peer.frame(), own.full_hash().value());
    if (const skerry::Difference difference = first_difference(first, own).value()) {
      std::printf("It has parted from peer 0 in %s\n", difference.message().c_str());
      return 1;
    }
  }
}
