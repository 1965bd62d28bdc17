// A pyramid falls asleep, is struck by a heavy ball, and settles again.

#include <cstdio>

#include "examples/bullet_collision/simulation.h"

int main() {
  example::Scene scene = example::pyramid(8);
  scene.pieces.push_back({.form = example::Form::kBall,
                          .position = {0, 0.5f, -15},
                          .velocity = {0, 0, 10},
                          .mass = 5});
  const auto simulation = example::solved_by_skerry(scene);
  for (int step = 1; step <= 360; ++step) {
    simulation->step();
    if (step % 30 != 0) continue;
    int asleep = 0;
    for (std::size_t i = 1; i < scene.pieces.size(); ++i)
      asleep += simulation->is_asleep(i) ? 1 : 0;
    std::printf("%.1f s: %d of %zu asleep\n", step * example::kStep, asleep,
                scene.pieces.size() - 1);
  }
}
