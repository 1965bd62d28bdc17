// The triangles of a model file that a scene names.
#pragma once

#include <skerry/result.h>
#include <skerry/shape.h>

#include <functional>
#include <string>
#include <vector>

namespace skerry::scene {

struct Model {
  std::vector<Vec3> vertices{};
  std::vector<Triangle> triangles{};  // None, for a cloud of points.
};

// Takes the file's name as the scene spells it. It is asked once for each name.
using ModelLoader = std::function<Result<Model>(const std::string& file)>;

// A convex decomposition: the points of each hull.
using Hulls = std::vector<std::vector<Vec3>>;

// Gives the hulls of a model file. It is asked once for each name and concavity.
using Decomposer = std::function<Result<Hulls>(const std::string& file, float concavity)>;

}  // namespace skerry::scene
