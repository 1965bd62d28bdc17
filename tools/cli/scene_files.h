// Reads the models and robots that a scene names, and keeps them for a saved run.
#pragma once

#include <skerry/result.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "formats/scene/robot_parts.h"
#include "formats/scene/saved_run.h"

namespace skerry::cli {

// What a scene's text was first read with. All that it is given must outlive it.
struct SceneFiles {
  std::filesystem::path folder;
  scene::Source& source;
  std::vector<std::string>& paths;  // It adds each that it reads.
  std::function<void(const std::string&)> warn;

  [[nodiscard]] std::string path_to(const std::string& file) const;
  [[nodiscard]] Result<scene::Model> read_model(const std::string& file) const;
  [[nodiscard]] Result<scene::Hulls> read_hulls(const std::string& file, float concavity) const;
  [[nodiscard]] scene::RobotReader robot_reader() const;
};

// Reads the robots of a saved run from what it holds.
scene::RobotReader saved_robot_reader(const scene::Source& source);

}  // namespace skerry::cli
