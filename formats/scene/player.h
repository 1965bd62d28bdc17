// Plays a scene on a world.
//
//   Player player = Player::start(read_scene("examples/pyramid.json").value()).value();
//   player.run().value();
//   const BodyState top = player.world().body(player.body("top")).value();
#pragma once

#include <skerry/world.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "formats/scene/scene.h"
#include "formats/scene/stage.h"

namespace skerry::scene {

class Player {
 public:
  // Builds the world. It also refuses the actions that the engine would refuse later.
  static Result<Player> start(Scene scene);
  // Goes on from a stage on which the scene has been played for `steps_done` steps.
  static Result<Player> resume(Scene scene, Stage stage, std::uint64_t steps_done);

  // Makes the edits that are due, one step, and then each character's move. It fails if an action
  // names a body that was lost or a joint that broke.
  Result<void> step(Executor* executor = nullptr);
  // Steps to the end of the scene.
  Result<void> run(Executor* executor = nullptr);

  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] const Stage& stage() const { return stage_; }
  [[nodiscard]] const World& world() const { return stage_.world; }
  World& world() { return stage_.world; }
  [[nodiscard]] std::uint64_t steps_done() const { return steps_done_; }
  [[nodiscard]] std::size_t actions_left() const { return scene_.actions.size() - next_action_; }

  // The last that was added under that name, or else none. These search the whole scene.
  [[nodiscard]] BodyId body(std::string_view name) const;
  [[nodiscard]] JointId joint(std::string_view name) const;

  // For any handle that the scene has ever had. Another throws std::out_of_range.
  [[nodiscard]] BodyNumber number(BodyId body) const;
  [[nodiscard]] JointNumber number(JointId joint) const;

 private:
  Player(Scene scene, Stage stage, std::uint64_t steps_done);

  void note_orders(const Edit& edit);
  Result<void> apply_fluid(float time_step);
  Result<void> move_characters(float time_step, Executor* executor);

  Scene scene_;
  Stage stage_;
  std::uint64_t steps_done_;
  std::size_t next_action_;
  // What each character was last told. The actions so far imply it, so it need not be saved.
  std::map<BodyNumber, CharacterMove> orders_;
  std::vector<CharacterMove> moves_;  // Scratch space.
  // Filled on demand, so that steps do not pay for it. Actions add in the order of the numbers.
  mutable std::unordered_map<std::uint64_t, BodyNumber> body_numbers_;
  mutable std::unordered_map<std::uint64_t, JointNumber> joint_numbers_;
};

}  // namespace skerry::scene
