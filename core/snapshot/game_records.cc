#include "core/snapshot/game_records.h"

#include <algorithm>
#include <string>
#include <utility>

#include "core/collision/shapes/part_materials.h"
#include "core/gameplay/characters.h"
#include "core/gameplay/vehicles.h"
#include "core/schema/check_fields.h"
#include "core/snapshot/saved_fields.h"
#include "core/world/wheels.h"

namespace skerry::internal::snapshot {

using namespace world;

namespace {

void save_vehicle(const WorldState& state, const Vehicle& vehicle, SavedWorld& saved,
                  CachedWorld& cached) {
  SavedVehicle& record = saved.vehicles.emplace_back(SavedVehicle{vehicle.body, vehicle.def});
  CachedVehicle& hints = cached.vehicles.emplace_back(CachedVehicle{vehicle.is_outdated});
  for (const Wheel& wheel : vehicle.wheels) {
    record.wheels.push_back({wheel.control, wheel.spin, wheel.angle, wheel.extension});
    CachedCast& cast = hints.casts.emplace_back();
    if (wheel.constraint != kNone)
      cast = {state.dynamics.save_wheel(wheel.constraint), wheel.ground_part};
  }
}

Result<void> check_index(const WorldState& state, std::string_view field, std::uint32_t body) {
  if (state.dynamics.is_live(body)) return {};
  return invalid(field, "names no body: " + std::to_string(body));
}

Result<void> load_rule(const SavedRule& saved, WorldState& state) {
  SKERRY_TRY(check_index(state, "a", saved.a));
  SKERRY_TRY(check_index(state, "b", saved.b));
  SKERRY_TRY(schema::check_fields(saved));
  if (saved.a == saved.b || state.rules.has(saved.a, saved.b))
    return invalid("b", "must make a new pair with a");
  state.rules.set(saved.a, saved.b, saved.rule);
  return {};
}

Result<void> load_character(const SavedCharacter& saved, WorldState& state) {
  SKERRY_TRY(check_index(state, "body", saved.body));
  SKERRY_TRY(schema::check_fields(saved));
  CharacterDef def;
  schema::walker_fields(schema::kCopy, def, saved);
  const Result<Character> made = gameplay::character_from(state, def);
  SKERRY_TRY(made);
  SKERRY_TRY(check_unit("rotation", saved.pose.rotation));
  SKERRY_TRY(check_unit("ground_rotation", saved.ground_pose.rotation));
  const Collider& collider = state.colliders[saved.body];
  const BodyType type =
      collider.enabled ? state.dynamics.spec(saved.body).type : collider.parked.type;
  if (type != BodyType::kKinematic || collider.sensor || collider.center_of_mass ||
      !collision::is_swept_sphere(ShapeAccess::data(collider.shape).type) ||
      state.characters.find(saved.body) != nullptr) {
    return invalid("body", "must be a kinematic capsule, and no other character's");
  }
  schema::walker_fields(schema::kCopy, state.characters.add(saved), made.value());
  return {};
}

Result<void> load_vehicle(const SavedVehicle& saved, WorldState& state) {
  SKERRY_TRY(check_index(state, "body", saved.body));
  if (saved.wheels.empty() || state.vehicles.find(saved.body) != nullptr)
    return invalid("body", "must be one vehicle, with wheels");
  SKERRY_TRY(
      check_same_size("wheel_states", saved.wheels.size(), "wheels", saved.def.wheels.size()));
  SKERRY_TRY(schema::check_fields(saved));
  Result<Vehicle> made = gameplay::vehicle_from(state, saved.body, saved.def);
  SKERRY_TRY(made);
  Vehicle& vehicle = state.vehicles.add(std::move(made).value());
  for (std::size_t i = 0; i < saved.wheels.size(); ++i) {
    const auto& [control, spin, angle, extension] = saved.wheels[i];
    vehicle.wheels[i] = {control, spin, angle, extension};
  }
  renew_wheel_reach(state, saved.body);
  return {};
}

Result<void> load_casts(const CachedVehicle& cached, Vehicle& vehicle, WorldState& state) {
  SKERRY_TRY(check_same_size("casts", cached.casts.size(), "wheels", vehicle.wheels.size()));
  for (std::uint32_t i = 0; i < vehicle.wheels.size(); ++i) {
    const auto& [link, part] = cached.casts[i];
    if (!link) continue;
    const Result<std::uint32_t> constraint = state.dynamics.load_wheel(*link, vehicle.body, i);
    SKERRY_TRY_ENTRY("casts", i, constraint);
    if (part >= collision::part_count(*state.proxies[link->ground].placed.shape)) {
      return invalid(indexed("casts", i), "names a part that is not there");
    }
    vehicle.wheels[i].constraint = constraint.value();
    vehicle.wheels[i].ground_part = part;
  }
  if (cached.is_outdated) outdate_vehicle(state, vehicle.body);
  return {};
}

}  // namespace

void save_game_records(const WorldState& state, SavedWorld& saved, CachedWorld& cached) {
  for (const dynamics::SavedBody& each : saved.dynamics.bodies) {
    const std::uint32_t body = each.id.index;
    const auto first = std::ssize(saved.rules);
    state.rules.visit_partners(body, [&](std::uint32_t other) {
      if (other > body) saved.rules.push_back({body, other, state.rules.find(body, other)});
    });
    std::ranges::sort(saved.rules.begin() + first, saved.rules.end(), {}, &SavedRule::b);
    if (const Character* character = state.characters.find(body))
      saved.characters.push_back(*character);
    if (const Vehicle* vehicle = state.vehicles.find(body))
      save_vehicle(state, *vehicle, saved, cached);
  }
}

Result<void> load_game_records(const SavedWorld& saved, WorldState& state) {
  for (std::size_t i = 0; i < saved.rules.size(); ++i)
    SKERRY_TRY_ENTRY("rules", i, load_rule(saved.rules[i], state));
  for (std::size_t i = 0; i < saved.characters.size(); ++i)
    SKERRY_TRY_ENTRY("characters", i, load_character(saved.characters[i], state));
  for (std::size_t i = 0; i < saved.vehicles.size(); ++i)
    SKERRY_TRY_ENTRY("vehicles", i, load_vehicle(saved.vehicles[i], state));
  return {};
}

Result<void> load_wheel_caches(const SavedWorld& saved, const CachedWorld& cached,
                               WorldState& state) {
  SKERRY_TRY(check_same_size("caches.vehicles", cached.vehicles.size(), "vehicles",
                             saved.vehicles.size()));
  for (std::size_t i = 0; i < saved.vehicles.size(); ++i) {
    SKERRY_TRY_ENTRY(
        "caches.vehicles", i,
        load_casts(cached.vehicles[i], *state.vehicles.edit(saved.vehicles[i].body), state));
  }
  return {};
}

}  // namespace skerry::internal::snapshot
