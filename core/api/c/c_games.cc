// The calls that serve games: helpers, pair rules, characters and vehicles.

#include "core/api/c/buffers.h"
#include "core/api/c/handles.h"

using namespace skerry;
using namespace skerry::internal::c_api;

skerry_status skerry_world_apply_buoyancy(skerry_world* world, skerry_body_id body,
                                          const skerry_fluid* fluid, size_t size, float time_step) {
  return edit(world, [&](World& engine) {
    take(engine.apply_buoyancy(from_c(body), read_one(fluid, size, "fluid", Fluid{}), time_step));
  });
}

skerry_status skerry_world_motions(const skerry_world* world, const skerry_body_id* bodies,
                                   size_t count, skerry_motion* motions, size_t size) {
  return inspect(world, [&](const World& engine) {
    const Output output(motions, size, count, "motions");
    const std::vector<BodyId> ids = read_plain<BodyId>(bodies, count, "bodies");
    std::vector<Motion> found(count);
    take(engine.motions(ids, found));
    output.write_all(found);
  });
}

skerry_status skerry_interpolate(const skerry_pose* from, const skerry_pose* to, float fraction,
                                 skerry_pose* pose) {
  return call([&] {
    const Motion motion{from_c(need(from, "from")), from_c(need(to, "to"))};
    need(pose, "pose") = to_c(interpolate(motion, fraction));
  });
}

skerry_status skerry_world_velocity_at(const skerry_world* world, skerry_body_id body,
                                       skerry_vec3 point, skerry_vec3* velocity) {
  return inspect(world, [&](const World& engine) {
    skerry_vec3& found = need(velocity, "velocity");
    found = to_c(take(engine.velocity_at(from_c(body), from_c(point))));
  });
}

skerry_status skerry_world_material(const skerry_world* world, skerry_body_id body, uint32_t part,
                                    skerry_material* material) {
  return inspect(world, [&](const World& engine) {
    skerry_material& found = need(material, "material");
    found = to_c(take(engine.material(from_c(body), part)));
  });
}

skerry_status skerry_world_set_enabled(skerry_world* world, skerry_body_id body,
                                       skerry_bool enabled) {
  return edit(world, [&](World& engine) { take(engine.set_enabled(from_c(body), enabled != 0)); });
}

skerry_status skerry_world_move_kinematic(skerry_world* world, skerry_body_id body,
                                          const skerry_pose* target, float time_step) {
  return edit(world, [&](World& engine) {
    take(engine.move_kinematic(from_c(body), from_c(need(target, "target")), time_step));
  });
}

skerry_status skerry_world_set_pair_rule(skerry_world* world, skerry_body_id a, skerry_body_id b,
                                         const skerry_pair_rule* rule, size_t size) {
  return edit(world, [&](World& engine) {
    take(engine.set_pair_rule(from_c(a), from_c(b), read_one(rule, size, "rule", PairRule{})));
  });
}

skerry_status skerry_world_get_pair_rule(const skerry_world* world, skerry_body_id a,
                                         skerry_body_id b, skerry_pair_rule* rule, size_t size) {
  return inspect(world, [&](const World& engine) {
    const Output output(rule, size, 1, "rule");
    output.write(0, to_c(take(engine.pair_rule(from_c(a), from_c(b)))));
  });
}

skerry_status skerry_world_add_character(skerry_world* world, const skerry_character_def* def,
                                         size_t size, skerry_body_id* character) {
  return edit(world, [&](World& engine) {
    skerry_body_id& added = need(character, "character");
    added = to_c(take(engine.add_character(read_one(def, size, "def", CharacterDef{}))));
  });
}

skerry_status skerry_world_character(const skerry_world* world, skerry_body_id character,
                                     skerry_character_state* state, size_t size) {
  return inspect(world, [&](const World& engine) {
    const Output output(state, size, 1, "state");
    output.write(0, to_c(take(engine.character(from_c(character)))));
  });
}

skerry_status skerry_world_get_character_def(const skerry_world* world, skerry_body_id character,
                                             skerry_character_def* def, size_t size) {
  return inspect(world, [&](const World& engine) {
    const Output output(def, size, 1, "def");
    output.write(0, to_c(take(engine.character_def(from_c(character)))));
  });
}

skerry_status skerry_world_move_characters(skerry_world* world, const skerry_character_move* moves,
                                           size_t size, size_t count, float time_step,
                                           skerry_executor* executor) {
  return edit(world, [&](World& engine) {
    take(engine.move_characters(read_all<CharacterMove>(moves, size, count, "moves"), time_step,
                                executor));
  });
}

skerry_status skerry_world_set_vehicle(skerry_world* world, skerry_body_id body,
                                       const skerry_vehicle_def* def, size_t def_size,
                                       const skerry_wheel_def* wheels, size_t wheel_size,
                                       size_t count) {
  return edit(world, [&](World& engine) {
    VehicleDef whole = read_one(def, def_size, "def", VehicleDef{});
    whole.wheels = read_all<WheelDef>(wheels, wheel_size, count, "wheels");
    take(engine.set_vehicle(from_c(body), whole));
  });
}

skerry_status skerry_world_get_vehicle_def(const skerry_world* world, skerry_body_id body,
                                           skerry_vehicle_def* def, size_t def_size,
                                           skerry_wheel_def* wheels, size_t wheel_size,
                                           size_t capacity, size_t* count) {
  return inspect(world, [&](const World& engine) {
    const Output output(def, def_size, 1, "def");
    const VehicleDef whole = take(engine.vehicle_def(from_c(body)));
    write_list(whole.wheels, wheels, wheel_size, capacity, count, "wheels");
    output.write(0, to_c(whole));
  });
}

skerry_status skerry_world_set_wheel_controls(skerry_world* world, skerry_body_id body,
                                              const skerry_wheel_control* controls, size_t size,
                                              size_t count) {
  return edit(world, [&](World& engine) {
    take(engine.set_wheel_controls(from_c(body),
                                   read_all<WheelControl>(controls, size, count, "controls")));
  });
}

skerry_status skerry_world_wheels(const skerry_world* world, skerry_body_id body,
                                  skerry_wheel_state* wheels, size_t size, size_t capacity,
                                  size_t* count) {
  return inspect(world, [&](const World& engine) {
    check_array(wheels, size, capacity, "wheels");
    size_t& length = need(count, "count");
    std::vector<WheelState> found;
    take(engine.wheels(from_c(body), found));
    write_list(found, wheels, size, capacity, &length, "wheels");
  });
}
