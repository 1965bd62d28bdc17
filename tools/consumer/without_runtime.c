/* Calls the DLL as a program from MSVC does. It uses no C library, since Microsoft's cannot be had
 * on Linux. Vectors and handles are passed by value, where calling conventions differ most. */

#include <skerry.h>

/* The compiler refers to this wherever it meets a float. */
int _fltused; /* NOLINT(bugprone-reserved-identifier,cert-*,readability-identifier-naming) */

/* Returns the exit status. */
int start(void) {
  const skerry_vec3 half_extents = {0.5f, 0.5f, 0.5f};
  const skerry_vec3 gravity = {1, -2, 4};
  skerry_world* world = NULL;
  skerry_shape* box = NULL;
  skerry_body_def def;
  skerry_body_id body;
  skerry_body_state state;
  if (skerry_world_create(&world) || skerry_shape_box(half_extents, &box) ||
      skerry_world_set_gravity(world, gravity) || skerry_body_def_init(&def, sizeof def))
    return 1;
  def.shape = box;
  if (skerry_world_add_body(world, &def, sizeof def, &body) ||
      skerry_world_step(world, 0.25f, NULL) || skerry_world_body(world, body, &state, sizeof state))
    return 2;
  if (state.linear_velocity.x != 0.25f || state.linear_velocity.y != -0.5f ||
      state.linear_velocity.z != 1)
    return 3;
  return skerry_world_step(world, -1, NULL) == SKERRY_INVALID_ARGUMENT ? 0 : 4;
}
