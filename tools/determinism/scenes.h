// Short scenes that between them use every feature that can change a result.
#pragma once

#include <skerry/skerry.h>

#include <cstdint>
#include <span>
#include <string_view>

namespace skerry::determinism {

template <class Engine>
struct Scenario {
  std::string_view name;
  // Plays the scene in an empty engine. Returns a hash of its states and events at every step.
  std::uint64_t (*play)(Engine& engine, Executor* executor);
};

std::span<const Scenario<World>> world_scenes();
std::span<const Scenario<Solver>> solver_scenes();

// Calls visit(scene, engine) for every scene, each with a new engine of its kind.
template <class Visit>
void for_each_scene(const Visit& visit) {
  for (const Scenario<World>& scene : world_scenes()) {
    World world;
    visit(scene, world);
  }
  for (const Scenario<Solver>& scene : solver_scenes()) {
    Solver solver;
    visit(scene, solver);
  }
}

}  // namespace skerry::determinism
