// The part of the World facade that serves games: helpers, materials, characters and vehicles.

#include <skerry/world.h>

#include <string>

#include "core/api/simulation.h"
#include "core/base/check.h"
#include "core/base/float_mode.h"
#include "core/collision/shapes/part_materials.h"
#include "core/gameplay/blast.h"
#include "core/gameplay/buoyancy.h"
#include "core/gameplay/characters.h"
#include "core/gameplay/draw.h"
#include "core/gameplay/vehicles.h"
#include "core/math/trigonometry.h"
#include "core/schema/check_fields.h"
#include "core/world/materials.h"
#include "core/world/world_edits.h"

namespace skerry {

using namespace internal;

namespace {

Result<void> check_pair(const world::WorldState& state, BodyId a, BodyId b) {
  SKERRY_TRY(state.dynamics.check_body(a, "a"));
  SKERRY_TRY(state.dynamics.check_body(b, "b"));
  if (a == b) return invalid("b", "must differ from a");
  return {};
}

}  // namespace

Pose interpolate(const Motion& motion, float fraction) {
  return {lerp(motion.from.position, motion.to.position, fraction),
          blend(motion.from.rotation, motion.to.rotation, fraction)};
}

Result<void> World::motions(std::span<const BodyId> bodies, std::span<Motion> motions) const {
  const world::WorldState& state = simulation_->state;
  SKERRY_TRY(check_same_size("motions", motions.size(), "bodies", bodies.size()));
  SKERRY_TRY(state.dynamics.check_bodies(bodies));
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const std::uint32_t body = bodies[i].index;
    const std::uint32_t ahead = state.starts[body].placed_before - step_number(state);
    motions[i] = {start_of(state, body), pose_of(state, body), ahead <= 1};
  }
  return {};
}

Result<Vec3> World::velocity_at(BodyId body, Vec3 point) const {
  const FloatMode float_mode;
  const Result<BodyState> now = this->body(body);
  SKERRY_TRY(now);
  SKERRY_TRY(check_coordinates("point", point));
  return now.value().linear_velocity +
         cross(now.value().angular_velocity, point - now.value().center_of_mass);
}

Result<Material> World::material(BodyId body, std::uint32_t part) const {
  const world::WorldState& state = simulation_->state;
  SKERRY_TRY(state.dynamics.check_body(body));
  const std::size_t count = collision::part_count(*state.proxies[body.index].placed.shape);
  if (part >= count)
    return invalid("part",
                   "must be under " + std::to_string(count) + ", not " + std::to_string(part));
  return material_of(state, body.index, part);
}

Result<void> World::move_kinematic(BodyId body, const Pose& target, float time_step) {
  const FloatMode float_mode;
  const Result<BodyState> now = this->body(body);
  SKERRY_TRY(now);
  if (now.value().type != BodyType::kKinematic) return invalid("body", "must be kinematic");
  SKERRY_TRY(check_pose(target));
  SKERRY_TRY(check_time_step(time_step));
  const Pose from{now.value().position, now.value().rotation};
  const Pose to{target.position, unit_rotation(target.rotation)};
  const Vec3 center = simulation_->state.dynamics.spec(body.index).mass.center;
  const Vec3 linear = (to_world(to, center) - to_world(from, center)) / time_step;
  const Vec3 angular = is_same_pose({{}, from.rotation}, {{}, to.rotation})
                           ? Vec3{}
                           : rotation_vector(to.rotation * conjugate(from.rotation)) / time_step;
  if (!check_coordinates("", linear) || !check_coordinates("", angular))
    return invalid("target", "is too far to reach in that time");
  return set_velocity(body, linear, angular);
}

Result<void> World::set_pair_rule(BodyId a, BodyId b, const PairRule& rule) {
  const FloatMode float_mode;
  SKERRY_TRY(check_pair(simulation_->state, a, b));
  SKERRY_TRY(schema::check_fields(rule));
  world::set_pair_rule(simulation_->state, a.index, b.index, rule);
  return {};
}

Result<PairRule> World::pair_rule(BodyId a, BodyId b) const {
  SKERRY_TRY(check_pair(simulation_->state, a, b));
  return simulation_->state.rules.find(a.index, b.index);
}

Result<void> World::apply_blast(const Blast& blast, const QueryFilter& filter) {
  const FloatMode float_mode;
  return gameplay::apply_blast(simulation_->state, blast, filter);
}

Result<void> World::apply_buoyancy(BodyId body, const Fluid& fluid, float time_step) {
  const FloatMode float_mode;
  return gameplay::apply_buoyancy(simulation_->state, body, fluid, time_step);
}

Result<void> World::draw(const DrawOptions& options, Drawing& drawing) const {
  const FloatMode float_mode;
  return gameplay::draw(simulation_->state, options, drawing);
}

// ---- Characters ----

Result<BodyId> World::add_character(const CharacterDef& def) {
  const FloatMode float_mode;
  world::WorldState& state = simulation_->state;
  Result<world::Character> character = gameplay::character_from(state, def);
  SKERRY_TRY(character);
  const Result<BodyDef> body_def = gameplay::body_of(state, character.value(), def);
  SKERRY_TRY(body_def);
  Result<BodyId> body = add_body(body_def.value());
  SKERRY_TRY(body);
  character.value().body = body.value().index;
  character.value().pose = pose_of(state, body.value().index);
  state.characters.add(character.value());
  return body;
}

Result<CharacterState> World::character(BodyId character) const {
  const FloatMode float_mode;
  return gameplay::character_state(simulation_->state, character);
}

Result<CharacterDef> World::character_def(BodyId character) const {
  const FloatMode float_mode;
  return gameplay::character_def(simulation_->state, character);
}

Result<void> World::move_characters(std::span<const CharacterMove> moves, float time_step,
                                    Executor* executor) {
  const FloatMode float_mode;
  simulation_->scratch.bind(executor);
  return gameplay::move_characters(simulation_->state, moves, time_step,
                                   simulation_->scratch.solver.scheduler(),
                                   simulation_->character_scratch);
}

// ---- Vehicles ----

Result<void> World::set_vehicle(BodyId body, const VehicleDef& def) {
  const FloatMode float_mode;
  SKERRY_TRY(gameplay::set_vehicle(simulation_->state, body, def));
  simulation_->edits.note_body(body.index);
  return {};
}

Result<VehicleDef> World::vehicle_def(BodyId body) const {
  return gameplay::vehicle_def(simulation_->state, body);
}

Result<void> World::set_wheel_controls(BodyId body, std::span<const WheelControl> controls) {
  const FloatMode float_mode;
  return gameplay::set_wheel_controls(simulation_->state, body, controls);
}

Result<void> World::wheels(BodyId body, std::vector<WheelState>& wheels) const {
  const FloatMode float_mode;
  return gameplay::wheel_states(simulation_->state, body, wheels);
}

}  // namespace skerry
