// `skerry diff`: names the first place in which two saved worlds, solvers or runs differ.
#include <skerry/skerry.h>

#include <algorithm>
#include <cstdio>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/scene/read_file.h"
#include "formats/scene/saved_run.h"
#include "formats/scene/scene_limits.h"
#include "formats/scene/text.h"
#include "tools/cli/commands.h"
#include "tools/cli/failure.h"
#include "tools/cli/scene_files.h"

namespace skerry::cli {
namespace {

struct SavedFile {
  Snapshot snapshot;
  std::optional<scene::Player> run;  // It knows the names.
};

SavedFile open(const std::string& path) {
  const std::string bytes = require(scene::read_file(path, scene::kMaxSavedRunBytes), path);
  if (!scene::is_saved_run(bytes) || scene::is_saved_world(bytes)) {
    return {require(Snapshot::from_bytes(std::as_bytes(std::span(bytes))), path), {}};
  }
  scene::Source source;
  scene::Player player = require(scene::load_run(bytes, source, saved_robot_reader), path);
  Snapshot snapshot = player.world().snapshot();
  return {std::move(snapshot), std::move(player)};
}

// `made` has the handles of the scene's `items`, as far as the run has come.
template <class Id, class Item>
std::string name_among(Id id, const std::vector<Id>& made, const std::vector<Item>& items) {
  const auto found = std::ranges::find(made, id);
  if (found == made.end() || items[found - made.begin()].name.empty()) return {};
  return scene::quote(items[found - made.begin()].name);
}

// Empty if the run has no name for it.
std::string subject_in(const scene::Player& run, const Difference& difference) {
  const auto body = [&](BodyId id) {
    return name_among(id, run.stage().bodies, run.scene().bodies);
  };
  if (difference.kind == DifferenceKind::kJoint) {
    const std::string name = name_among(difference.joint, run.stage().joints, run.scene().joints);
    return name.empty() ? name : "joint " + name;
  }
  if (difference.kind == DifferenceKind::kWorld || body(difference.a).empty()) return {};
  if (difference.kind == DifferenceKind::kBody) return "body " + body(difference.a);
  return "contact of " + body(difference.a) + " and " + body(difference.b);
}

}  // namespace

bool diff(const DiffOptions& options) {
  const SavedFile first = open(options.first);
  const SavedFile second = open(options.second);
  const Result<Difference> found = first_difference(first.snapshot, second.snapshot);
  if (!found) fail(options.second, found.error().cause + ", unlike " + options.first);
  const Difference& difference = found.value();
  std::string line = difference.message();
  for (const SavedFile* file : {&second, &first}) {
    const std::string subject = difference && file->run ? subject_in(*file->run, difference) : "";
    if (!subject.empty()) line = subject + ": " + difference.detail;
  }
  std::puts(line.c_str());
  if (first.run && second.run && first.run->steps_done() != second.run->steps_done()) {
    std::printf("the runs were saved at steps %s and %s\n",
                scene::with_commas(first.run->steps_done()).c_str(),
                scene::with_commas(second.run->steps_done()).c_str());
  }
  return static_cast<bool>(difference);
}

}  // namespace skerry::cli
