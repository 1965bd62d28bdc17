#include "formats/robot/mesh_files.h"

#include <cstdlib>
#include <sstream>
#include <string_view>
#include <vector>

#include "formats/scene/paths.h"
#include "formats/scene/text.h"

namespace skerry::robot {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFileScheme = "file://";
constexpr std::string_view kPackageScheme = "package://";
constexpr char kListSeparator = fs::path::preferred_separator == '/' ? ':' : ';';

// The folders that may hold packages, nearest first.
std::vector<fs::path> package_homes(const fs::path& urdf) {
  std::vector<fs::path> homes;
  std::error_code ignored;
  for (fs::path folder = fs::absolute(urdf, ignored).lexically_normal();
       folder.has_relative_path();)
    homes.push_back(folder = folder.parent_path());
  for (const auto& [variable, below] :
       {std::pair("ROS_PACKAGE_PATH", ""), {"AMENT_PREFIX_PATH", "share"}}) {
    const char* const value = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe)
    std::istringstream list(value == nullptr ? "" : value);
    for (std::string folder; std::getline(list, folder, kListSeparator);)
      homes.push_back(scene::path_of(folder) / below);
  }
  return homes;
}

}  // namespace

Result<fs::path> find_mesh(const std::string& name, const fs::path& urdf,
                           const Packages& packages) {
  if (!name.starts_with(kPackageScheme))
    return urdf.parent_path() /
           scene::path_of(name.substr(name.starts_with(kFileScheme) ? kFileScheme.size() : 0));
  const fs::path inside = scene::path_of(name.substr(kPackageScheme.size())).relative_path();
  const std::string package = inside.empty() ? "" : scene::text_of(*inside.begin());
  if (const auto listed = packages.find(package); listed != packages.end())
    return scene::path_of(listed->second) / inside.lexically_relative(scene::path_of(package));
  for (const fs::path& home : package_homes(urdf)) {
    if (std::error_code ignored; fs::exists(home / inside, ignored)) return home / inside;
  }
  return Error{.cause = "is in no folder " + scene::quote(package) +
                        " beside or above the URDF file, nor on ROS_PACKAGE_PATH or "
                        "AMENT_PREFIX_PATH. Name that package's folder in `packages`"};
}

}  // namespace skerry::robot
