#include "formats/scene/player.h"

#include <algorithm>
#include <span>
#include <utility>

namespace skerry::scene {
namespace {

template <class Id>
std::uint64_t key_of(Id id) {
  return std::uint64_t{id.generation} << 32 | id.index;
}

template <class Id>
std::uint32_t look_up(Id id, const std::vector<Id>& handles,
                      std::unordered_map<std::uint64_t, std::uint32_t>& numbers) {
  for (std::size_t i = numbers.size(); i < handles.size() && handles[i] != Id{}; ++i) {
    numbers.emplace(key_of(handles[i]), i);
  }
  return numbers.at(key_of(id));
}

template <class Id, class Item>
Id find_named(std::string_view name, const std::vector<Item>& items,
              const std::vector<Id>& handles) {
  for (std::size_t i = items.size(); i-- > 0;) {
    if (items[i].name == name && handles[i] != Id{}) return handles[i];
  }
  return {};
}

// Whether the first `added` handles, and no others, are set and distinct, and cover the living.
template <class Id>
bool handles_fit(std::vector<Id> handles, std::size_t added, const std::vector<Id>& living) {
  const auto is_set = [](Id id) { return id != Id{}; };
  if (std::any_of(handles.begin() + added, handles.end(), is_set)) return false;
  handles.resize(added);
  std::ranges::sort(handles);
  const auto is_known = [&](Id id) { return std::ranges::binary_search(handles, id); };
  return std::ranges::all_of(handles, is_set) &&
         std::ranges::adjacent_find(handles) == handles.end() &&
         std::ranges::all_of(living, is_known);
}

bool stage_fits(const Scene& scene, const Stage& stage, std::uint64_t steps_done) {
  std::size_t bodies = scene.initial_bodies;
  std::size_t joints = scene.initial_joints;
  for (const Action& action : scene.actions) {
    if (action.after >= steps_done) break;
    if (std::holds_alternative<AddBody>(action.edit)) ++bodies;
    if (std::holds_alternative<AddJoint>(action.edit)) ++joints;
  }
  return stage.bodies.size() == scene.bodies.size() && stage.joints.size() == scene.joints.size() &&
         handles_fit(stage.bodies, bodies, stage.world.bodies()) &&
         handles_fit(stage.joints, joints, stage.world.joints());
}

}  // namespace

Player::Player(Scene scene, Stage stage, std::uint64_t steps_done)
    : scene_(std::move(scene)),
      stage_(std::move(stage)),
      steps_done_(steps_done),
      next_action_(std::ranges::lower_bound(scene_.actions, steps_done, {}, &Action::after) -
                   scene_.actions.begin()) {
  for (BodyNumber body = 0; body < scene_.initial_bodies; ++body) note_orders(AddBody{body});
  for (const Action& action : std::span(scene_.actions).first(next_action_))
    note_orders(action.edit);
  for (auto& [body, order] : orders_) order.jump = 0;
}

void Player::note_orders(const Edit& edit) {
  if (const auto* const added = std::get_if<AddBody>(&edit)) {
    if (scene_.bodies[added->body].character) orders_[added->body] = {};
  } else if (const auto* const told = std::get_if<MoveCharacter>(&edit)) {
    CharacterMove& order = orders_[told->body];
    const std::optional<float> height = told->move.height ? told->move.height : order.height;
    order = told->move;
    order.height = height;
  }
}

Result<void> Player::apply_fluid(float time_step) {
  if (!scene_.fluid) return {};
  for (const BodyId body : stage_.world.bodies()) {
    if (Result<void> done = stage_.world.apply_buoyancy(body, *scene_.fluid, time_step); !done)
      return done;
  }
  return {};
}

Result<void> Player::move_characters(float time_step, Executor* executor) {
  std::erase_if(orders_,
                [&](const auto& entry) { return !stage_.world.body(stage_.bodies[entry.first]); });
  moves_.clear();
  for (auto& [body, order] : orders_) {
    order.character = stage_.bodies[body];
    moves_.push_back(order);
    order.jump = 0;
  }
  return moves_.empty() ? Result<void>()
                        : stage_.world.move_characters(moves_, time_step, executor);
}

Result<Player> Player::start(Scene scene) {
  if (const Result<void> sound = rehearse(scene); !sound) return sound.error();
  Result<Stage> made = make_empty_stage(scene);
  if (!made) return made.error();
  Stage& stage = made.value();
  for (BodyNumber body = 0; body < scene.initial_bodies; ++body) {
    if (const auto added = add_initial_body(scene, body, stage); !added) return added.error();
  }
  for (JointNumber joint = 0; joint < scene.initial_joints; ++joint) {
    if (const auto added = add_initial_joint(scene, joint, stage); !added) return added.error();
  }
  return Player(std::move(scene), std::move(stage), 0);
}

Result<Player> Player::resume(Scene scene, Stage stage, std::uint64_t steps_done) {
  if (!stage_fits(scene, stage, steps_done)) {
    return Error{.code = ErrorCode::kCorruptData, .cause = "its world does not match its scene"};
  }
  return Player(std::move(scene), std::move(stage), steps_done);
}

Result<void> Player::step(Executor* executor) {
  for (; actions_left() > 0 && scene_.actions[next_action_].after <= steps_done_; ++next_action_) {
    if (Result<void> done = perform(scene_, scene_.actions[next_action_], stage_); !done) {
      return done;
    }
    note_orders(scene_.actions[next_action_].edit);
  }
  const float time_step = scene_.time_step_after(steps_done_);
  if (Result<void> done = apply_fluid(time_step); !done) return done;
  if (Result<void> done = stage_.world.step(time_step, executor); !done) return done;
  ++steps_done_;
  return move_characters(time_step, executor);
}

Result<void> Player::run(Executor* executor) {
  while (steps_done_ < scene_.steps) {
    if (Result<void> stepped = step(executor); !stepped) return stepped;
  }
  return {};
}

BodyId Player::body(std::string_view name) const {
  return find_named(name, scene_.bodies, stage_.bodies);
}

JointId Player::joint(std::string_view name) const {
  return find_named(name, scene_.joints, stage_.joints);
}

BodyNumber Player::number(BodyId body) const { return look_up(body, stage_.bodies, body_numbers_); }

JointNumber Player::number(JointId joint) const {
  return look_up(joint, stage_.joints, joint_numbers_);
}

}  // namespace skerry::scene
