// Records a world to a file, which `skerry view` turns into a replay. See docs/recording.md.
#pragma once

#include <skerry/world.h>

#include <memory>
#include <string>
#include <string_view>

namespace skerry {

struct RecorderOptions {
  // Adds contact points, exactly which bodies are linked, and every joint's load in every frame. It
  // can cost as much as the step.
  bool contacts = false;
};

// It changes no result of the world. Each frame is with the operating system when `record` returns,
// so a program that crashes loses none.
class Recorder {
 public:
  // Replaces any file at the path.
  static Result<Recorder> create(const std::string& path, const RecorderOptions& options = {});
  // A recorder that was moved from can only be assigned to or destroyed.
  Recorder(Recorder&& other) noexcept;
  Recorder& operator=(Recorder&& other) noexcept;
  ~Recorder();

  // These three go into the next frame. A text is UTF-8, of up to 4,096 bytes.
  Result<void> name(BodyId body, std::string_view name);
  Result<void> name(JointId joint, std::string_view name);
  Result<void> mark(std::string_view text, BodyId body = {});  // An event of your own.

  // Adds a frame of the world as it is now, `elapsed` seconds after the last one. Unless that is
  // zero, the frame has the events of the world's last step. It needs the world to itself.
  // After a failure to write, each further call fails too.
  Result<void> record(World& world, float elapsed);

 private:
  struct State;
  explicit Recorder(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace skerry
