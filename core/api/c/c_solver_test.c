#include "core/testing/expect.h"

/* Arrays whose items are longer than the library's, as from a later release. */
typedef struct LongerPoint {
  skerry_pair_point point;
  uint32_t later;
} LongerPoint;

/* Sends where a unit cube at `center` meets the plane y = 0. */
static void send_corners(skerry_solver* solver, const skerry_body_id* bodies, skerry_vec3 center) {
  LongerPoint points[4];
  const float gap = center.y - 0.5f;
  for (uint32_t i = 0; i < 4; ++i) {
    const skerry_vec3 corner = {(i & 1) ? 0.5f : -0.5f, gap / 2, (i & 2) ? 0.5f : -0.5f};
    points[i] = (LongerPoint){{corner, gap, i + 1}, 0};
  }
  skerry_pair_def pair;
  OK(skerry_pair_def_init(&pair, sizeof pair));
  pair.key = 42;
  pair.a = bodies[0];
  pair.b = bodies[1];
  pair.points = &points[0].point;
  pair.point_count = 4;
  OK(skerry_solver_set_pairs(solver, &pair, sizeof pair, sizeof *points, 1, NULL));
}

/* A slider's drive lifts the body at 2 m/s. */
static void lift(skerry_solver* solver, skerry_body_id body) {
  skerry_joint_def def;
  skerry_joint_tuning tuning;
  skerry_joint_target target;
  skerry_joint_state state;
  OK(skerry_joint_def_init(&def, sizeof def));
  OK(skerry_joint_tuning_init(&tuning, sizeof tuning));
  OK(skerry_joint_target_init(&target, sizeof target));
  def.type = SKERRY_JOINT_SLIDER;
  def.b = body;
  tuning.drive.is_set = 1;
  tuning.drive.value.damping = 1e6f;
  OK(skerry_solver_add_joint(solver, &def, sizeof def, &tuning, sizeof tuning, &target.joint));
  target.speed = 2;
  OK(skerry_solver_set_joint_targets(solver, &target, sizeof target, 1));
  for (int i = 0; i < 5; ++i) OK(skerry_solver_step(solver, 1.0f / 60, NULL));
  OK(skerry_solver_joint_states(solver, &target.joint, 1, &state, sizeof state));
  NEAR(state.speed, 2, 1e-3);
  OK(skerry_solver_get_joint_def(solver, target.joint, &def, sizeof def));
  NEAR(def.frame_b.value.position.y, -0.5, 0.005);
}

int main(void) {
  skerry_solver* solver = NULL;
  skerry_solver_body_def defs[2];
  skerry_body_id bodies[2];
  skerry_body_state states[2];
  OK(skerry_solver_create(&solver));
  for (int i = 0; i < 2; ++i) OK(skerry_solver_body_def_init(&defs[i], sizeof *defs));
  defs[0].type = SKERRY_BODY_STATIC;
  defs[1].position.y = 0.5f;
  defs[1].mass.mass = 3;
  OK(skerry_solver_add_bodies(solver, defs, sizeof *defs, 2, bodies));

  /* The floor carries the cube's weight. */
  for (int i = 0; i < 60; ++i) {
    OK(skerry_solver_states(solver, bodies, 2, states, sizeof *states));
    send_corners(solver, bodies, states[1].position);
    OK(skerry_solver_step(solver, 1.0f / 60, NULL));
  }
  NEAR(states[1].position.y, 0.5, 0.005);
  const uint64_t key = 42;
  skerry_contact contact;
  float impulse = 0;
  OK(skerry_solver_pair_contacts(solver, &key, 1, &contact, sizeof contact));
  for (uint32_t i = 0; i < contact.point_count; ++i) impulse += contact.points[i].impulse;
  NEAR(impulse, 3 * 9.81 / 60, 0.005);
  uint32_t features = 0;
  for (uint32_t i = 0; i < 4; ++i) features |= 1U << contact.points[i].feature;
  EXPECT(features == 0x1e);

  /* A negative count is refused, and does not break the solver. */
  const skerry_pair_point point = {{0, 0, 0}, 0, 0};
  const skerry_pair_def endless = {.points = &point, .point_count = (uint32_t)-1};
  FAILS(skerry_solver_set_pairs(solver, &endless, sizeof endless, sizeof point, 1, NULL),
        SKERRY_LIMIT_EXCEEDED, "pairs[0].points");

  /* Without the pair it falls freely, until a restore brings the pair back. */
  skerry_snapshot* snapshot = NULL;
  OK(skerry_snapshot_create(&snapshot));
  OK(skerry_solver_snapshot(solver, snapshot));
  OK(skerry_solver_remove_pairs(solver, &key, 1));
  for (int i = 0; i < 30; ++i) OK(skerry_solver_step(solver, 1.0f / 60, NULL));
  OK(skerry_solver_body(solver, bodies[1], states, sizeof *states));
  NEAR(states[0].linear_velocity.y, -9.81 / 2, 0.01);
  OK(skerry_solver_restore(solver, snapshot));
  OK(skerry_solver_pair_contacts(solver, &key, 1, &contact, sizeof contact));
  EXPECT(contact.point_count == 4);

  lift(solver, bodies[1]);

  OK(skerry_solver_remove_body(solver, bodies[1]));
  FAILS(skerry_solver_wake(solver, bodies + 1, 1), SKERRY_STALE_HANDLE, "bod");
  skerry_snapshot_destroy(snapshot);
  skerry_solver_destroy(solver);
  return 0;
}
