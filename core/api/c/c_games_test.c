/* The calls that serve games. */
#include "core/testing/expect.h"

static const float kStep = 1.0f / 60;

static skerry_body_id add(skerry_world* world, skerry_shape* shape, int32_t type,
                          skerry_vec3 position) {
  skerry_body_def def;
  skerry_body_id body;
  OK(skerry_body_def_init(&def, sizeof def));
  def.shape = shape;
  def.type = type;
  def.position = position;
  def.mass = (skerry_optional_float){1, 100};
  OK(skerry_world_add_body(world, &def, sizeof def, &body));
  skerry_shape_destroy(shape);
  return body;
}

static skerry_shape* ball(void) {
  skerry_shape* shape = NULL;
  OK(skerry_shape_sphere(0.5f, &shape));
  return shape;
}

/* One cell, 100 m across, of material 9. */
static void add_ground(skerry_world* world) {
  const float heights[4] = {0};
  const skerry_material material = {.friction = 1, .id = 9};
  const uint16_t index = 0;
  skerry_shape *plain = NULL, *shape = NULL;
  OK(skerry_shape_height_field(heights, 2, 2, 100, &plain));
  OK(skerry_shape_with_materials(plain, &material, 1, &index, 1, &shape));
  skerry_shape_destroy(plain);
  add(world, shape, SKERRY_BODY_STATIC, (skerry_vec3){0, 0, 0});
}

static void character_walks(skerry_world* world) {
  skerry_character_def def;
  skerry_character_move move = {.velocity = {2, 0, 0}, .height = {1, 1}};
  skerry_character_state state;
  OK(skerry_character_def_init(&def, sizeof def));
  def.filter.group = 3;
  OK(skerry_world_add_character(world, &def, sizeof def, &move.character));
  for (int i = 0; i < 60; ++i)
    OK(skerry_world_move_characters(world, &move, sizeof move, 1, kStep, NULL));
  OK(skerry_world_character(world, move.character, &state, sizeof state));
  NEAR(state.position.x, 2, 1e-3);
  EXPECT(state.footing == SKERRY_FOOTING_ON_GROUND && state.ground_material == 9);
  OK(skerry_world_get_character_def(world, move.character, &def, sizeof def));
  EXPECT(def.height.value == 1 && def.filter.group == 3);
  move.jump = -1;
  FAILS(skerry_world_move_characters(world, &move, sizeof move, 1, kStep, NULL),
        SKERRY_INVALID_ARGUMENT, "moves[0].jump");
}

static void vehicle_drives(skerry_world* world) {
  const skerry_body_id car = add(world, ball(), SKERRY_BODY_DYNAMIC, (skerry_vec3){0, 0.75f, 0});
  skerry_vehicle_def def;
  skerry_wheel_def wheels[4], read[4];
  skerry_wheel_control controls[4];
  skerry_wheel_state states[4];
  size_t count = 0;
  OK(skerry_vehicle_def_init(&def, sizeof def));
  for (int i = 0; i < 4; ++i) {
    OK(skerry_wheel_def_init(&wheels[i], sizeof *wheels));
    wheels[i].position = (skerry_vec3){i & 1 ? 0.5f : -0.5f, -0.2f, i & 2 ? 0.5f : -0.5f};
    wheels[i].rolling_resistance = 0;
    controls[i] = (skerry_wheel_control){.drive_torque = 0.35f * 102.5f / 4}; /* For 1 m/s². */
  }
  OK(skerry_world_set_vehicle(world, car, &def, sizeof def, wheels, sizeof *wheels, 4));
  OK(skerry_world_get_vehicle_def(world, car, &def, sizeof def, read, sizeof *read, 4, &count));
  EXPECT(count == 4 && read[3].position.z == 0.5f && def.forward.z == 1);
  OK(skerry_world_set_wheel_controls(world, car, controls, sizeof *controls, 4));
  for (int i = 0; i < 120; ++i) OK(skerry_world_step(world, kStep, NULL));
  OK(skerry_world_wheels(world, car, states, sizeof *states, 4, &count));
  NEAR(states[0].spin * states[0].radius, 2, 0.05);
  NEAR(states[0].load + states[1].load + states[2].load + states[3].load, 981, 10);
}

static void fall_makes_a_hit_unless_a_rule_forbids(skerry_world* world) {
  const skerry_body_id ghost = add(world, ball(), SKERRY_BODY_DYNAMIC, (skerry_vec3){5, 1.5f, 0});
  const skerry_body_id stone = add(world, ball(), SKERRY_BODY_DYNAMIC, (skerry_vec3){0, 1.5f, 0});
  skerry_closest_point ground;
  skerry_pair_rule rule;
  skerry_contact_hit hit;
  size_t count = 0;
  OK(skerry_world_closest_point(world, (skerry_vec3){9, 1, 9}, 2, NULL, 0, &ground, sizeof ground));
  OK(skerry_pair_rule_init(&rule, sizeof rule));
  rule.collide = 0;
  OK(skerry_world_set_pair_rule(world, ground.body, ghost, &rule, sizeof rule));
  for (int i = 0; i < 60 && count == 0; ++i) {
    OK(skerry_world_step(world, kStep, NULL));
    OK(skerry_world_events(world, SKERRY_EVENTS_CONTACT_HITS, &hit, sizeof hit, 1, &count));
  }
  EXPECT(count == 1 && hit.material_a == 9);
  SAME_ID(hit.b, stone);
  NEAR(hit.speed, sqrt(2 * 9.81), 0.17);
}

static void new_fields_are_zero_by_default(skerry_world* world) {
  skerry_settings settings;
  skerry_body_def def;
  const skerry_body_id body = add(world, ball(), SKERRY_BODY_DYNAMIC, (skerry_vec3){0, 5, 0});
  OK(skerry_world_settings(world, &settings, sizeof settings));
  EXPECT(!settings.restitution_mixing.is_set && settings.restitution_mixing.value == 0);
  settings.restitution_mixing = (skerry_optional_mixing){1, SKERRY_MIX_MEAN};
  OK(skerry_world_set_settings(world, &settings, sizeof settings));
  OK(skerry_world_settings(world, &settings, sizeof settings));
  EXPECT(settings.restitution_mixing.value == SKERRY_MIX_MEAN);
  for (skerry_bool enabled = 0; enabled < 2; ++enabled) {
    OK(skerry_world_set_enabled(world, body, enabled));
    OK(skerry_world_get_body_def(world, body, &def, sizeof def));
    EXPECT(def.disabled == !enabled);
  }
}

static void children_keep_their_properties_when_scaled(skerry_world* world) {
  skerry_shape *sphere = ball(), *compound = NULL, *scaled = NULL;
  skerry_child_shape child;
  skerry_material material;
  size_t count = 0;
  OK(skerry_child_shape_init(&child, sizeof child));
  FAILS(skerry_shape_compound_of(&child, sizeof child, 1, &compound), SKERRY_INVALID_ARGUMENT,
        "children[0].shape: is null");
  child.shape = sphere;
  child.position.x = 1;
  child.material = (skerry_optional_material){1, {.id = 4}};
  OK(skerry_shape_compound_of(&child, sizeof child, 1, &compound));
  OK(skerry_shape_scaled(compound, (skerry_vec3){3, 3, 3}, &scaled));
  OK(skerry_shape_child_properties(scaled, &child, sizeof child, 1, &count));
  EXPECT(child.position.x == 3);
  OK(skerry_world_material(world, add(world, scaled, SKERRY_BODY_STATIC, (skerry_vec3){0, 0, 0}), 0,
                           &material));
  EXPECT(material.id == 4);
  skerry_shape_destroy(compound);
  skerry_shape_destroy(sphere);
}

static void drawing_counts_both_lists(skerry_world* world) {
  skerry_draw_options options;
  skerry_drawn_line line;
  skerry_drawn_triangle triangles[2];
  size_t lines = 0, count = 0;
  OK(skerry_draw_options_init(&options, sizeof options));
  options.faces = 1;
  FAILS(skerry_world_draw(world, &options, sizeof options, &line, 1, &lines, triangles, 2, &count),
        SKERRY_BUFFER_TOO_SMALL, "capacity");
  EXPECT(lines >= 4 && count == 2);
  OK(skerry_world_draw(world, &options, sizeof options, NULL, 0, &lines, triangles, 2, &count));
  NEAR(fabs((double)triangles[1].c.x), 50, 1e-4);
}

static void terrain_rises_under_a_chunk_after_a_shift(skerry_world* world) {
  const skerry_grid_region all = {0, 0, 2, 2};
  const float raised[4] = {2, 2, 2, 2};
  float read[4];
  skerry_body_id ground;
  skerry_body_id sleeper;
  skerry_body_def def;
  skerry_body_state state;
  skerry_shape* old = NULL;
  skerry_shape* edited = NULL;
  skerry_shape* shape = ball();
  size_t count = 0;
  OK(skerry_world_bodies(world, &ground, 1, &count));
  OK(skerry_body_def_init(&def, sizeof def));
  def.shape = shape;
  def.position.y = 0.5f;
  def.asleep = 1;
  OK(skerry_world_load_chunk(world, &def, sizeof def, 1, &sleeper));
  OK(skerry_world_shift_origin(world, (skerry_vec3){0, 10, 0}));
  OK(skerry_world_body_shape(world, ground, &old));
  OK(skerry_shape_with_heights(old, all, raised, &edited));
  OK(skerry_shape_read_heights(edited, all, read));
  NEAR(read[3], 2, 0);
  OK(skerry_world_set_shape(world, ground, edited));
  OK(skerry_world_body(world, sleeper, &state, sizeof state));
  NEAR(state.position.y, -7.5, 0.01);
  OK(skerry_world_unload_chunk(world, &sleeper, 1));
  skerry_shape_destroy(shape);
  skerry_shape_destroy(old);
  skerry_shape_destroy(edited);
}

static void changes_arrive_and_differ_from_their_base(skerry_world* world) {
  static char base[4096];
  static char changes[4096];
  size_t base_count = 0;
  size_t count = 0;
  uint64_t hashes[2];
  skerry_difference difference;
  skerry_snapshot* before = NULL;
  skerry_snapshot* after = NULL;
  skerry_snapshot* joined = NULL;
  OK(skerry_snapshot_create(&before));
  OK(skerry_snapshot_create(&after));
  OK(skerry_world_snapshot(world, before));
  OK(skerry_snapshot_to_bytes(before, base, sizeof base, &base_count));
  const skerry_body_id added = add(world, ball(), SKERRY_BODY_DYNAMIC, (skerry_vec3){0, 3, 0});
  OK(skerry_world_snapshot(world, after));
  OK(skerry_snapshot_to_bytes_since(after, base, base_count, changes, sizeof changes, &count));
  OK(skerry_snapshot_from_bytes_since(base, base_count, changes, count, &joined));
  OK(skerry_snapshot_full_hash(after, &hashes[0]));
  OK(skerry_snapshot_full_hash(joined, &hashes[1]));
  EXPECT(hashes[0] == hashes[1]);
  OK(skerry_first_difference(before, joined, &difference, sizeof difference));
  EXPECT(difference.kind == SKERRY_DIFFERENCE_BODY && difference.a.index == added.index);
  skerry_snapshot_destroy(before);
  skerry_snapshot_destroy(after);
  skerry_snapshot_destroy(joined);
}

int main(void) {
  void (*const tests[])(skerry_world*) = {
      character_walks,
      vehicle_drives,
      fall_makes_a_hit_unless_a_rule_forbids,
      new_fields_are_zero_by_default,
      children_keep_their_properties_when_scaled,
      drawing_counts_both_lists,
      terrain_rises_under_a_chunk_after_a_shift,
      changes_arrive_and_differ_from_their_base,
  };
  for (size_t i = 0; i < sizeof tests / sizeof *tests; ++i) {
    skerry_world* world = NULL;
    OK(skerry_world_create(&world));
    add_ground(world);
    tests[i](world);
    skerry_world_destroy(world);
  }
  return 0;
}
