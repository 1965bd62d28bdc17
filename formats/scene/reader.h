// Reads scene files. See docs/scenes.md.
#pragma once

#include <skerry/result.h>

#include <string>
#include <string_view>

#include "formats/scene/model.h"
#include "formats/scene/robot_parts.h"
#include "formats/scene/scene.h"

namespace skerry::scene {

// An error's field is its place in the text: "bodies[3].shape.radius", or a line and a column.
// Without a loader, a shape that names a file is an error, and so is a robot without a reader,
// or a decomposition without a decomposer.
// Player::start checks the values that only a world can judge.
Result<Scene> parse_scene(std::string_view text, const ModelLoader& load_model = {},
                          const RobotReader& read_robot = {}, const Decomposer& decompose = {});
Result<Scene> read_scene(const std::string& path, const ModelLoader& load_model = {});

// What a file has for it under "do".
std::string_view verb_of(const Edit& edit);

}  // namespace skerry::scene
