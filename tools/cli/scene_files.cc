#include "tools/cli/scene_files.h"

#include <map>
#include <utility>

#include "formats/model/model_file.h"
#include "formats/robot/scene_robot.h"
#include "formats/robot/urdf_options.h"
#include "formats/scene/paths.h"
#include "formats/scene/read_file.h"
#include "formats/scene/text.h"
#include "tools/cli/decomposition.h"

namespace skerry::cli {
namespace {

// Under which a saved run keeps a robot's mesh. No file's name holds a zero.
std::string mesh_key(const std::string& urdf, const std::string& mesh,
                     const robot::Packages& packages) {
  std::string key = urdf + '\0' + mesh;
  for (const auto& [name, folder] : packages)
    key.append(1, '\0').append(name).append(1, '\0').append(folder);
  return key;
}

// One line for each kind of note, with all the names that have it.
void warn_of_notes(const SceneFiles& files, const std::string& robot,
                   const std::vector<robot::Note>& notes) {
  std::map<std::string, std::string> names;
  for (const auto& [name, text] : notes) {
    std::string& list = names[text];
    if (!list.ends_with(scene::quote(name)))
      list += (list.empty() ? "" : ", ") + scene::quote(name);
  }
  for (const auto& [text, list] : names) {
    files.warn("robot " + scene::quote(robot).append(", ").append(list).append(": ").append(
                              scene::printable(text)));
  }
}

scene::RobotReader reader_of([[maybe_unused]] robot::RobotFiles files) {
#ifdef SKERRY_WITHOUT_URDF
  return {};
#else
  return robot::robot_reader(std::move(files));
#endif
}

}  // namespace

std::string SceneFiles::path_to(const std::string& file) const {
  return scene::text_of(folder / scene::path_of(file));
}

Result<scene::Model> SceneFiles::read_model(const std::string& file) const {
  paths.push_back(path_to(file));
  Result<scene::Model> model = model::read_model_file(paths.back());
  if (model) source.models.emplace(file, model.value());
  return model;
}

Result<scene::Hulls> SceneFiles::read_hulls(const std::string& file, float concavity) const {
  paths.push_back(path_to(file));
  const Result<scene::Model> model = model::read_model_file(paths.back());
  if (!model) return model.error();
  Result<scene::Hulls> hulls = decompose(model.value(), concavity, file);
  if (hulls) source.decompositions[{file, concavity}] = hulls.value();
  return hulls;
}

scene::RobotReader SceneFiles::robot_reader() const {
  const auto text = [this](const std::string& urdf) {
    paths.push_back(path_to(urdf));
    Result<std::string> read = scene::read_file(paths.back(), robot::kMaxUrdfBytes);
    if (read) source.robots.emplace(urdf, read.value());
    return read;
  };
  const auto mesh = [this](const std::string& urdf, const std::string& name,
                           const robot::Packages& given) -> Result<scene::Model> {
    const std::string key = mesh_key(urdf, name, given);
    if (source.models.contains(key)) return source.models.at(key);
    robot::Packages packages = given;
    for (auto& [package, home] : packages) home = path_to(home);
    const Result<std::filesystem::path> path =
        robot::find_mesh(name, folder / scene::path_of(urdf), packages);
    if (!path) return path.error();
    paths.push_back(scene::text_of(path.value()));
    Result<scene::Model> model = model::read_robot_mesh(paths.back());
    // A hull needs no triangles.
    if (model) source.models.emplace(key, scene::Model{model.value().vertices});
    return model;
  };
  return reader_of(
      {text, mesh, [this](const std::string& robot, const std::vector<robot::Note>& notes) {
         warn_of_notes(*this, robot, notes);
       }});
}

scene::RobotReader saved_robot_reader(const scene::Source& source) {
  return reader_of(
      {.text = [&](const std::string& urdf) { return scene::find_saved(source.robots, urdf); },
       .mesh =
           [&](const std::string& urdf, const std::string& mesh, const robot::Packages& packages) {
             return scene::find_saved(source.models, mesh_key(urdf, mesh, packages));
           },
       .report = [](const std::string& /*robot*/, const std::vector<robot::Note>& /*notes*/) {}});
}

}  // namespace skerry::cli
