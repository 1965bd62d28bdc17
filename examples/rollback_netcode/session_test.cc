#include "examples/rollback_netcode/session.h"

#include <gtest/gtest.h>

namespace netcode {
namespace {

// With every input known at once, and no snapshot on the way.
std::uint64_t hash_of_offline_game(int bodies) {
  Game game(bodies);
  for (int frame = 0; frame < kFrames; ++frame) {
    std::array<Input, kPlayers> inputs;
    for (int player = 0; player < kPlayers; ++player) {
      if (frame >= kFirstFrames[player]) inputs[player] = scripted_input(player, frame);
    }
    game.step(inputs);
  }
  return game.world.snapshot().full_hash().value();
}

void expect_one_hash(int bodies, const Weather& weather) {
  Session session(bodies, weather);
  session.run();
  const std::uint64_t expected = hash_of_offline_game(bodies);
  for (int player = 0; player < kPlayers; ++player) {
    EXPECT_GT(session.peer(player).replayed_frames(), 50);
    EXPECT_EQ(session.peer(player).world().snapshot().full_hash().value(), expected);
  }
  EXPECT_LT(session.welcome_bytes(), 100'000);
}

TEST(RollbackNetcode, AllPeersEndAsTheOfflineGameDoesAmong50000Bodies) {
  expect_one_hash(50'000, {});
}

TEST(RollbackNetcode, ALinkThatIsSlowerThanTheRingIsLongOnlyStallsThem) {
  expect_one_hash(400, {.least_delay = 70, .jitter = 30, .loss_percent = 60, .seed = 2});
}

}  // namespace
}  // namespace netcode
