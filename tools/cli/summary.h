// What a run measured, for people and for programs.
#pragma once

#include <skerry/world.h>

#include <cstdint>
#include <string>
#include <vector>

#include "formats/scene/player.h"

namespace skerry::cli {

struct Measurements {
  std::vector<float> step_ms{};     // Each step with the actions before it.
  std::vector<PhaseTime> phases{};  // Summed over the steps.
  std::uint32_t lost_bodies = 0;
  std::uint32_t broken_joints = 0;

  // Takes in the step that the world has just made.
  void add(const World& world, float milliseconds);
};

std::string readable_summary(const scene::Player& player, const Measurements& run, int threads);
std::string json_summary(const scene::Player& player, const Measurements& run, int threads);

}  // namespace skerry::cli
