#include "core/gameplay/characters.h"

#include <algorithm>
#include <numeric>
#include <string>

#include "core/math/trigonometry.h"
#include "core/schema/check_fields.h"
#include "core/schema/game_fields.h"
#include "core/world/world_edits.h"

namespace skerry::internal::gameplay {
namespace {

using world::Character;
using world::WorldState;

// In metres, and in newtons.
constexpr float kUsualRadius = 0.3f;
constexpr float kUsualHeight = 1.8f;
constexpr float kUsualStepHeight = 0.35f;
constexpr float kUsualPushForce = 500;
constexpr float kLeastRadius = 1e-4f;
// In heights: the longest way in one move.
constexpr float kLongestMove = 50;
// A character weighs on a body with at most so many times that body's own weight.
constexpr float kMostLoadRatio = 10;
// In m/s. Its body does not follow slower ground, which it would keep awake.
constexpr float kLeastRidingSpeed = 0.05f;
constexpr std::uint32_t kMovesPerItem = 16;

Result<const Character*> find_character(const WorldState& state, BodyId body) {
  SKERRY_TRY(state.dynamics.check_body(body, "character"));
  const Character* const character = state.characters.find(body.index);
  if (character == nullptr) return invalid("character", "names a body that is not a character");
  return character;
}

Result<void> check_height(float height, float radius) {
  if (height >= 2 * radius) return {};
  return invalid("height", "must be at least twice the radius, " + to_text(2 * radius) + ", not " +
                               to_text(height));
}

Result<Shape> shape_of(const WorldState& state, const Character& character) {
  const float radius = *character.radius - skin_of(state, character);
  const float half_height = 0.5f * *character.height - *character.radius;
  return half_height < kMinSize ? Shape::sphere(radius) : Shape::capsule(radius, half_height);
}

Result<void> check_move(const WorldState& state, const CharacterMove& move, float time_step) {
  const Result<const Character*> found = find_character(state, move.character);
  SKERRY_TRY(found);
  SKERRY_TRY(schema::check_fields(move));
  const Character& character = *found.value();
  if (move.height) SKERRY_TRY(check_height(*move.height, *character.radius));
  if (move.up) SKERRY_TRY(check_direction("up", *move.up));
  const float fastest = kLongestMove * *character.height / time_step;
  if (length(move.velocity) <= fastest && move.jump <= fastest) return {};
  return invalid(move.jump > fastest ? "jump" : "velocity",
                 "must take it no more than 50 heights in one move: use set_pose instead");
}

// How hard a body's contacts held it back along a direction in the last step.
float resistance_of(const WorldState& state, BodyId body, Vec3 direction, float time_step,
                    std::vector<Contact>& contacts) {
  state.dynamics.read_contacts(body.index, contacts);
  float impulse = 0;
  for (const Contact& contact : contacts) {
    Vec3 on_b = contact.friction_impulse;
    for (const ContactPoint& point : contact.points) on_b += point.impulse * contact.normal;
    impulse += dot(direction, contact.b == body ? -on_b : on_b);
  }
  return max(impulse, 0) / time_step;
}

// The force is the one that would give the point its speed in one step, against that resistance, if
// it is within the limit.
void push(WorldState& state, const Push& push, float most_force, float time_step,
          std::vector<Contact>& contacts) {
  dynamics::Dynamics& dynamics = state.dynamics;
  const Vec3 arm = push.point - state.proxies[push.body].center;
  const auto speed_of = [&](const dynamics::Twist& twist) {
    return dot(push.direction, twist.linear + cross(twist.angular, arm));
  };
  const float ease =
      speed_of(dynamics.response(push.body, {push.direction, cross(arm, push.direction)}));
  const float lack = push.speed - speed_of(dynamics.velocity(push.body));
  if (ease <= 0) return;
  const float resistance =
      resistance_of(state, dynamics.id_of(push.body), push.direction, time_step, contacts);
  const float size = min(resistance + lack / (ease * time_step), most_force);
  if (size <= 0) return;
  const Vec3 force = size * push.direction;
  dynamics.wake(push.body);
  dynamics.add_steady_load(push.body, {force, cross(arm, force)});
}

void weigh_on_ground(WorldState& state, const Character& character) {
  dynamics::Dynamics& dynamics = state.dynamics;
  const std::uint32_t ground = character.report.ground.index;
  if (character.report.footing != Footing::kOnGround || !dynamics.is_dynamic(ground) ||
      !dynamics.is_moving(ground))
    return;
  const float mass = min(character.mass, kMostLoadRatio * dynamics.spec(ground).mass.mass);
  const Vec3 force =
      -mass * length(dynamics.gravity_at(character.body)) * to_matrix(character.pose.rotation).y;
  dynamics.add_steady_load(
      ground, {force, cross(character.report.ground_point - state.proxies[ground].center, force)});
}

// Its body takes the velocity of its ground, so that it rides along with whatever else is there.
void place_body(WorldState& state, const Character& before, const Character& after) {
  dynamics::Dynamics& dynamics = state.dynamics;
  const std::uint32_t body = after.body;
  if (after.height != before.height) replace_shape(state, body, shape_of(state, after).value());
  shift_body(state, body, after.pose);
  state.starts.edit(body).pose = before.pose;
  state.starts.edit(body).moved_in = step_number(state);
  Vec3 velocity;
  if (const std::uint32_t ground = after.report.ground.index;
      after.report.footing == Footing::kOnGround && dynamics.is_moving(ground)) {
    const dynamics::Twist motion = dynamics.velocity(ground);
    velocity =
        motion.linear + cross(motion.angular, after.pose.position - state.proxies[ground].center);
    const float speed = length(velocity);
    const float least =
        dynamics.is_dynamic(ground) ? kLeastRidingSpeed * dynamics.settings().length_unit : 0;
    if (speed < least || speed > kMaxCoordinate) velocity = {};
  }
  dynamics.set_velocity(body, {velocity, {}});
}

}  // namespace

Result<Character> character_from(const WorldState& state, const CharacterDef& def) {
  SKERRY_TRY(schema::check_fields(def));
  SKERRY_TRY(check_direction("up", def.up));
  const float unit = state.dynamics.settings().length_unit;
  Character character{.radius = def.radius.value_or(kUsualRadius * unit),
                      .height = def.height.value_or(kUsualHeight * unit),
                      .step_height = def.step_height.value_or(kUsualStepHeight * unit),
                      .max_slope = def.max_slope,
                      .mass = def.mass,
                      .push_force = def.push_force.value_or(kUsualPushForce * unit)};
  SKERRY_TRY(check_range("radius", *character.radius, kLeastRadius, kMaxSize));
  SKERRY_TRY(check_height(*character.height, *character.radius));
  const Vec3 up = normalized(def.up);
  character.pose = {def.position + 0.5f * *character.height * up, rotation_between({0, 1, 0}, up)};
  return character;
}

Result<BodyDef> body_of(const WorldState& state, const Character& character,
                        const CharacterDef& def) {
  const Result<Shape> shape = shape_of(state, character);
  SKERRY_TRY(shape);
  return BodyDef{.shape = shape.value(),
                 .type = BodyType::kKinematic,
                 .position = character.pose.position,
                 .rotation = character.pose.rotation,
                 .filter = def.filter,
                 .user_data = def.user_data};
}

Result<CharacterState> character_state(const WorldState& state, BodyId body) {
  const Result<const Character*> found = find_character(state, body);
  SKERRY_TRY(found);
  const Character& character = *found.value();
  CharacterState report = character.report;
  report.up = to_matrix(character.pose.rotation).y;
  report.height = *character.height;
  report.position = character.pose.position - 0.5f * report.height * report.up;
  return report;
}

Result<CharacterDef> character_def(const WorldState& state, BodyId body) {
  const Result<CharacterState> report = character_state(state, body);
  SKERRY_TRY(report);
  CharacterDef def{.position = report.value().position,
                   .up = report.value().up,
                   .filter = state.colliders[body.index].filter,
                   .user_data = state.dynamics.user_data(body.index)};
  schema::walker_fields(schema::kCopy, def, *state.characters.find(body.index));
  return def;
}

Result<void> move_characters(WorldState& state, std::span<const CharacterMove> moves,
                             float time_step, Scheduler& scheduler, CharacterScratch& scratch) {
  SKERRY_TRY(check_time_step(time_step));
  for (std::size_t i = 0; i < moves.size(); ++i)
    SKERRY_TRY_ENTRY("moves", i, check_move(state, moves[i], time_step));
  const auto body_at = [&](std::uint32_t i) { return moves[i].character.index; };
  std::vector<std::uint32_t>& order = scratch.order;
  order.resize(moves.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t i) {
    return std::pair(state.dynamics.creation_index(body_at(i)), i);
  });
  if (const auto twice = std::ranges::adjacent_find(order, {}, body_at); twice != order.end()) {
    return invalid(indexed("moves", twice[1]) + ".character",
                   "is moved by " + indexed("moves", twice[0]) + " already");
  }
  std::erase_if(order, [&](std::uint32_t i) { return !is_enabled(state, body_at(i)); });

  scratch.strides.resize(order.size());
  if (scratch.obstacles.size() < scheduler.size()) scratch.obstacles.resize(scheduler.size());
  const WorldState& world = state;
  scheduler.for_ranges(order.size(), kMovesPerItem,
                       [&](std::uint32_t first, std::uint32_t last, std::uint32_t worker) {
                         for (std::uint32_t k = first; k < last; ++k) {
                           scratch.strides[k] =
                               take_stride(world, *world.characters.find(body_at(order[k])),
                                           moves[order[k]], time_step, scratch.obstacles[worker]);
                         }
                       });
  for (Stride& stride : scratch.strides) {
    Character& character = *state.characters.edit(stride.character.body);
    if (!check_coordinates("position", stride.character.pose.position))
      stride.character.pose = character.pose;
    place_body(state, character, stride.character);
    character = stride.character;
    for (const Push& each : std::span(stride.pushes).first(stride.push_count))
      push(state, each, *character.push_force, time_step, scratch.contacts);
    weigh_on_ground(state, character);
  }
  return {};
}

}  // namespace skerry::internal::gameplay
