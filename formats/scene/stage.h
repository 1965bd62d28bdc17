// A world, with the handles that a scene's bodies and joints have in it.
#pragma once

#include <skerry/world.h>

#include <vector>

#include "formats/scene/scene.h"

namespace skerry::scene {

struct Stage {
  World world{};
  // By number. A handle names none until its owner is added, and stays when that is gone.
  std::vector<BodyId> bodies{};
  std::vector<JointId> joints{};
};

// Errors name their place in the scene's file.
Result<Stage> make_empty_stage(const Scene& scene);
Result<void> add_initial_body(const Scene& scene, BodyNumber body, Stage& stage);
Result<void> add_initial_joint(const Scene& scene, JointNumber joint, Stage& stage);
Result<void> perform(const Scene& scene, const Action& action, Stage& stage);

// Has the engine judge the time step and every action, on a world that holds only what they name.
Result<void> rehearse(const Scene& scene);

}  // namespace skerry::scene
