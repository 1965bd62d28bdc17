// The worlds that the benchmarks step.
#pragma once

#include <benchmark/benchmark.h>
#include <skerry/skerry.h>

#include <vector>

namespace skerry::bench {

inline constexpr float kTimeStep = 1.0f / 60;

// A floor 20 km across, with its top at zero.
void add_floor(World& world);

struct Pyramids {
  int count = 1;
  int base = 10;        // Cubes along the bottom row.
  bool asleep = false;  // Otherwise they may not sleep.
  float z = 0;          // Of the first row. Later rows lie behind it.
};
std::vector<BodyId> add_pyramids(World& world, const Pyramids& pyramids);

// Boxes, balls and capsules that fall into a pit, where a paddle stirs them. The pit's area grows
// with their number, and it has a paddle for each 6,000.
void add_churning_pile(World& world, int bodies);

void take_steps(World& world, int steps, Executor* executor = nullptr);

// Times a step for each iteration, and reports the time for each awake body.
void time_steps(benchmark::State& state, World& world, Executor* executor = nullptr);

// The farthest that any of the bodies is from where it was.
float worst_drift(const World& world, const std::vector<BodyId>& bodies,
                  const std::vector<Pose>& was);
std::vector<Pose> poses_of(const World& world, const std::vector<BodyId>& bodies);

}  // namespace skerry::bench
