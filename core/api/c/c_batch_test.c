#include "core/testing/expect.h"

enum { kWorlds = 3 };

static skerry_body_id add_ball(skerry_world* world) {
  skerry_shape* shape = NULL;
  skerry_body_def def;
  skerry_body_id ball;
  OK(skerry_shape_sphere(0.5f, &shape));
  OK(skerry_body_def_init(&def, sizeof def));
  def.shape = shape;
  OK(skerry_world_add_body(world, &def, sizeof def, &ball));
  skerry_shape_destroy(shape);
  return ball;
}

static float falling_speed(const skerry_batch* batch, size_t world, skerry_body_id ball) {
  skerry_body_state state;
  OK(skerry_batch_body(batch, world, ball, &state, sizeof state));
  return -state.linear_velocity.y;
}

int main(void) {
  skerry_world* original = NULL;
  skerry_batch* batch = NULL;
  skerry_snapshot* snapshot = NULL;
  OK(skerry_world_create(&original));
  const skerry_body_id ball = add_ball(original);
  OK(skerry_batch_create(original, kWorlds, &batch));
  OK(skerry_batch_set_gravity(batch, 1, (skerry_vec3){0, -2, 0}));
  OK(skerry_batch_set_velocity(batch, 2, ball, (skerry_vec3){0, 5, 0}, (skerry_vec3){0, 0, 0}));
  for (int i = 0; i < 60; ++i) OK(skerry_batch_step(batch, 1.0f / 60, NULL));
  NEAR(falling_speed(batch, 0, ball), 9.81, 1e-3);
  NEAR(falling_speed(batch, 1, ball), 2, 1e-3);
  NEAR(falling_speed(batch, 2, ball), 4.81, 1e-3);

  OK(skerry_snapshot_create(&snapshot));
  OK(skerry_batch_snapshot(batch, 1, snapshot));
  OK(skerry_batch_restore(batch, 0, snapshot));
  OK(skerry_batch_reset(batch, 1));
  OK(skerry_batch_step(batch, 0.5f, NULL));
  NEAR(falling_speed(batch, 0, ball), 3, 1e-3);
  NEAR(falling_speed(batch, 1, ball), 9.81 / 2, 1e-3);
  FAILS(skerry_batch_reset(batch, kWorlds), SKERRY_INVALID_ARGUMENT,
        "world: must be less than 3, not 3");

  skerry_snapshot_destroy(snapshot);
  skerry_batch_destroy(batch);
  skerry_world_destroy(original);
  return 0;
}
