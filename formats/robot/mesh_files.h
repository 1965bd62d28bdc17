// Finds the meshes that a URDF file names.
#pragma once

#include <skerry/result.h>

#include <filesystem>
#include <map>
#include <string>

namespace skerry::robot {

using Packages = std::map<std::string, std::string>;  // Each one's folder, by its name.

// `name` is a path from the URDF file's folder, or starts with file:// or package://. A package
// that is not listed is looked for in each folder above the file, and then in those of the
// variables ROS_PACKAGE_PATH and AMENT_PREFIX_PATH.
Result<std::filesystem::path> find_mesh(const std::string& name, const std::filesystem::path& urdf,
                                        const Packages& packages);

}  // namespace skerry::robot
