#include <skerry.h>
#include <stdio.h>

static int drop_a_ball(skerry_world* world, const skerry_shape* sphere) {
  skerry_body_def def;
  skerry_body_id ball;
  skerry_body_state state;
  if (skerry_body_def_init(&def, sizeof def)) return 1;
  def.shape = sphere;
  def.position.y = 10;
  if (skerry_world_add_body(world, &def, sizeof def, &ball)) return 1;
  for (int i = 0; i < 60; ++i) {
    if (skerry_world_step(world, 1.0f / 60, NULL)) return 1;
  }
  if (skerry_world_body(world, ball, &state, sizeof state)) return 1;
  printf("falls at %.2f m/s\n", -state.linear_velocity.y);
  return 0;
}

int main(void) {
  skerry_world* world = NULL;
  skerry_shape* sphere = NULL;
  const int failed = skerry_world_create(&world) || skerry_shape_sphere(0.5f, &sphere) ||
                     drop_a_ball(world, sphere);
  if (failed) puts(skerry_last_error());
  skerry_shape_destroy(sphere);
  skerry_world_destroy(world);
  return failed;
}
