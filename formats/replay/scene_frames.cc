#include "formats/replay/scene_frames.h"

#include <span>
#include <string>
#include <utility>
#include <variant>

#include "core/api/simulation.h"
#include "formats/scene/reader.h"

namespace skerry::replay {

SceneFrames::SceneFrames(scene::Player& player)
    : player_(player), steps_done_(player.steps_done()), actions_left_(player.actions_left()) {}

const internal::recording::Frame& SceneFrames::take() {
  const std::uint64_t before = std::exchange(steps_done_, player_.steps_done());
  const float elapsed = before == steps_done_ ? 0 : player_.scene().time_step_after(before);
  internal::WorldAccess::capture(player_.world(), capture_, elapsed, frame_);
  frame_.step = steps_done_;
  add_names();
  add_marks();
  return frame_;
}

// Bodies and joints are added in the order of their numbers.
void SceneFrames::add_names() {
  const scene::Scene& scene = player_.scene();
  const auto& [world, bodies, joints] = player_.stage();
  frame_.names.clear();
  for (std::size_t& i = bodies_named_; i < bodies.size() && bodies[i] != BodyId{}; ++i)
    frame_.names.push_back({.text = scene.bodies[i].name, .body = bodies[i]});
  for (std::size_t& i = joints_named_; i < joints.size() && joints[i] != JointId{}; ++i)
    frame_.names.push_back({.text = scene.joints[i].name, .joint = joints[i]});
}

void SceneFrames::add_marks() {
  const std::size_t left = std::exchange(actions_left_, player_.actions_left());
  frame_.marks.clear();
  for (const scene::Action& action :
       std::span(player_.scene().actions).last(left).first(left - actions_left_)) {
    internal::recording::RecordedText mark{std::string(scene::verb_of(action.edit))};
    const auto name_subject = [&](const auto& edit) {
      if constexpr (requires { edit.body; }) mark.body = player_.stage().bodies[edit.body];
      if constexpr (requires { edit.joint; }) mark.joint = player_.stage().joints[edit.joint];
    };
    std::visit(name_subject, action.edit);
    frame_.marks.push_back(std::move(mark));
  }
}

}  // namespace skerry::replay
