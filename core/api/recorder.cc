// The Recorder facade. It checks its input, and writes what core/recording captures.

#include <skerry/recorder.h>

#include <cerrno>
#include <cstdio>
#include <optional>
#include <system_error>
#include <utility>

#include "core/api/simulation.h"
#include "core/base/check.h"
#include "core/base/float_mode.h"
#include "core/base/platform.h"
#include "core/recording/capture.h"
#include "core/recording/recording_file.h"

namespace skerry {

using namespace internal;

namespace {

constexpr std::size_t kMaxTextBytes = 4096;
constexpr float kMaxElapsed = 1e6f;  // In seconds.

struct FileCloser {
  // Nothing is buffered, so closing has nothing to lose.
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};

std::string cannot_write(const std::string& path) {
  return "cannot write " + path + ": " + std::generic_category().message(errno);
}

Result<void> add_text(std::vector<recording::RecordedText>& list, std::string_view field,
                      std::string_view text, BodyId body, JointId joint) {
  if (text.size() > kMaxTextBytes) {
    return Error{ErrorCode::kLimitExceeded, std::string(field),
                 "has " + std::to_string(text.size()) + " bytes, and the limit is " +
                     std::to_string(kMaxTextBytes)};
  }
  list.push_back({std::string(text), body, joint});
  return {};
}

}  // namespace

struct Recorder::State {
  std::string path;
  std::unique_ptr<std::FILE, FileCloser> file;
  recording::Capture capture;
  recording::Frame frame{};
  recording::FrameWriter writer{};
  std::optional<Error> failure{};  // Later frames would build on the one that was lost.

  Result<void> write(std::span<const std::byte> bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size()) return {};
    return *(failure = Error{ErrorCode::kLimitExceeded, "path", cannot_write(path)});
  }
};

Result<Recorder> Recorder::create(const std::string& path, const RecorderOptions& options) {
  if (path.find('\0') != std::string::npos) return invalid("path", "must not hold a zero byte");
  std::unique_ptr<std::FILE, FileCloser> file(create_file(path));
  if (!file || std::setvbuf(file.get(), nullptr, _IONBF, 0) != 0)
    return invalid("path", cannot_write(path));
  std::unique_ptr<State> state(
      new State{path, std::move(file), recording::Capture(options.contacts)});
  SKERRY_TRY(state->write(state->writer.header()));
  return Recorder(std::move(state));
}

Recorder::Recorder(std::unique_ptr<State> state) : state_(std::move(state)) {}
Recorder::Recorder(Recorder&& other) noexcept = default;
Recorder& Recorder::operator=(Recorder&& other) noexcept = default;
Recorder::~Recorder() = default;

Result<void> Recorder::name(BodyId body, std::string_view name) {
  if (body.generation == 0) return invalid("body", "names no body");
  return add_text(state_->frame.names, "name", name, body, {});
}

Result<void> Recorder::name(JointId joint, std::string_view name) {
  if (joint.generation == 0) return invalid("joint", "names no joint");
  return add_text(state_->frame.names, "name", name, {}, joint);
}

Result<void> Recorder::mark(std::string_view text, BodyId body) {
  return add_text(state_->frame.marks, "text", text, body, {});
}

Result<void> Recorder::record(World& world, float elapsed) {
  const FloatMode float_mode;
  if (state_->failure) return *state_->failure;
  SKERRY_TRY(check_range("elapsed", elapsed, 0, kMaxElapsed));
  recording::Frame& frame = state_->frame;
  WorldAccess::capture(world, state_->capture, elapsed, frame);
  const Result<std::span<const std::byte>> bytes = state_->writer.write(frame);
  frame.names.clear();
  frame.marks.clear();
  if (!bytes) return *(state_->failure = bytes.error());
  return state_->write(bytes.value());
}

}  // namespace skerry
