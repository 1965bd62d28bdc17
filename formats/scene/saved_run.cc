#include "formats/scene/saved_run.h"

#include <array>
#include <cstdio>
#include <filesystem>
#include <span>
#include <utility>

#include "core/snapshot/envelope.h"
#include "formats/scene/paths.h"
#include "formats/scene/reader.h"
#include "formats/scene/refusal.h"
#include "formats/scene/run_content.h"
#include "formats/scene/run_format_1.h"
#include "formats/scene/scene_limits.h"
#include "formats/scene/text.h"

namespace skerry::scene {
namespace {

using internal::snapshot::EnvelopeReader;
using internal::snapshot::EnvelopeWriter;
using internal::snapshot::kSignature;
using internal::snapshot::Subject;

constexpr std::uint64_t kMaxStepsDone = std::uint64_t{1} << 53;

// No JSON text starts with a signature's first byte, so even that one is enough.
bool starts_as(std::string_view signature, std::string_view bytes) {
  return !bytes.empty() && signature.starts_with(bytes.substr(0, signature.size()));
}

template <class T>
void require_sound(const Result<T>& outcome) {
  if (outcome) return;
  const Error& error = outcome.error();
  if (error.code == ErrorCode::kCorruptData) refuse_as_damaged("it is " + error.cause);
  refuse("", "the saved run is " + error.cause, error.code);
}

RunContent read_run(std::string_view bytes) {
  if (!is_saved_run(bytes)) refuse("", "is not a saved run", ErrorCode::kCorruptData);
  if (starts_as(kFormat1Signature, bytes)) return read_run_format_1(bytes);
  Result<EnvelopeReader> envelope = EnvelopeReader::open(std::as_bytes(std::span(bytes)));
  require_sound(envelope);
  if (envelope.value().subject() != Subject::kRun) {
    refuse("", "is not a saved run: it has no scene, as when a program saves a world or a solver");
  }
  RunContent run;
  require_sound(envelope.value().content(run));
  require_sound(envelope.value().finish());
  return run;
}

template <class T>
T require(Result<T>&& result, const std::string& part) {
  if (!result) {
    refuse("", "the saved run's " + part + ": " + result.error().message(), result.error().code);
  }
  return std::move(result).value();
}

Scene read_source(const Source& source, const SavedRobots& robots_in) {
  const ModelLoader load_model = [&](const std::string& file) {
    return find_saved(source.models, file);
  };
  const Decomposer decompose = [&](const std::string& file, float concavity) {
    return find_saved(source.decompositions, std::pair(file, concavity));
  };
  const RobotReader read_robot = robots_in ? robots_in(source) : RobotReader();
  return require(parse_scene(source.text, load_model, read_robot, decompose), "scene");
}

Player resume(RunContent run, Source& source_out, const SavedRobots& robots_in) {
  if (run.steps_done > kMaxStepsDone) refuse_as_damaged("its step is out of range");
  Source source{.text = std::move(run.text)};
  for (SavedModel& model : run.models) {
    source.models[model.name] = {std::move(model.vertices), std::move(model.triangles)};
  }
  for (SavedRobot& robot : run.robots) source.robots[robot.name] = std::move(robot.text);
  for (SavedDecomposition& saved : run.decompositions) {
    Hulls& hulls = source.decompositions[{saved.name, saved.concavity}];
    for (SavedHull& hull : saved.hulls) hulls.push_back(std::move(hull.points));
  }
  Stage stage;
  stage.bodies = std::move(run.bodies);
  stage.joints = std::move(run.joints);
  require(stage.world.restore(require(Snapshot::from_bytes(run.world), "world")), "world");
  Result<Player> player =
      Player::resume(read_source(source, robots_in), std::move(stage), run.steps_done);
  if (!player) refuse_as_damaged(player.error().message());
  source_out = std::move(source);
  return std::move(player).value();
}

}  // namespace

bool is_saved_run(std::string_view bytes) {
  return starts_as(kSignature, bytes) || starts_as(kFormat1Signature, bytes);
}

bool is_saved_world(std::string_view bytes) {
  const Result<EnvelopeReader> envelope = EnvelopeReader::open(std::as_bytes(std::span(bytes)));
  return envelope && envelope.value().subject() != Subject::kRun;
}

bool is_saved_run_file(const std::string& path) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(path_of(path), ignored))
    return false;
  std::FILE* const file = std::fopen(path.c_str(), "rb");
  if (file == nullptr) return false;
  std::array<char, kSignature.size()> start{};
  const std::size_t got = std::fread(start.data(), 1, start.size(), file);
  std::fclose(file);
  return is_saved_run({start.data(), got});
}

Result<std::string> save_run(const Player& player, const Source& source) {
  Result<std::vector<std::byte>> world = player.world().snapshot().to_bytes();
  if (!world) return world.error();
  RunContent run{.steps_done = player.steps_done(),
                 .text = source.text,
                 .bodies = player.stage().bodies,
                 .joints = player.stage().joints,
                 .world = std::move(world).value()};
  for (const auto& [name, model] : source.models) {
    run.models.push_back({name, model.vertices, model.triangles});
  }
  for (const auto& [name, text] : source.robots) run.robots.push_back({name, text});
  for (const auto& [key, hulls] : source.decompositions) {
    run.decompositions.push_back({key.first, key.second});
    for (const std::vector<Vec3>& points : hulls)
      run.decompositions.back().hulls.push_back({points});
  }
  EnvelopeWriter envelope(Subject::kRun);
  envelope.content(std::exchange(run, {}));
  const std::span<const std::byte> bytes = envelope.seal();
  if (bytes.size() > kMaxSavedRunBytes) {
    return Error{ErrorCode::kLimitExceeded, "",
                 "would be larger than the limit of " + counted(kMaxSavedRunBytes, "", "bytes")};
  }
  return std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size());
}

Result<Player> load_run(std::string_view bytes, Source& source, const SavedRobots& robots_in) {
  try {
    return resume(read_run(bytes), source, robots_in);
  } catch (const Refusal& refusal) {
    return refusal.error;
  }
}

}  // namespace skerry::scene
