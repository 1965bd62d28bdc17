#include "core/testing/expect.h"

typedef struct Scene {
  skerry_world* world;
  skerry_shape* sphere;
  skerry_body_id floor, ball;
} Scene;

static skerry_body_def ball_def(const Scene* scene, float x, float y) {
  skerry_body_def def;
  OK(skerry_body_def_init(&def, sizeof def));
  def.shape = scene->sphere;
  def.position = (skerry_vec3){x, y, 0};
  def.mass = (skerry_optional_float){1, 2};
  return def;
}

/* A ball of 2 kg, 1 m above a floor whose top is at zero. */
static Scene set_up(void) {
  Scene scene;
  skerry_shape* slab = NULL;
  OK(skerry_world_create(&scene.world));
  OK(skerry_shape_sphere(0.5f, &scene.sphere));
  OK(skerry_shape_box((skerry_vec3){50, 0.5f, 50}, &slab));
  skerry_body_def def = ball_def(&scene, 0, 1.5f);
  def.user_data = 0x123456789abc;
  OK(skerry_world_add_body(scene.world, &def, sizeof def, &scene.ball));
  def.shape = slab;
  def.type = SKERRY_BODY_STATIC;
  def.position.y = -0.5f;
  OK(skerry_world_add_body(scene.world, &def, sizeof def, &scene.floor));
  skerry_shape_destroy(slab);
  return scene;
}

static void step(const Scene* scene, int count, skerry_executor* executor) {
  for (int i = 0; i < count; ++i) OK(skerry_world_step(scene->world, 1.0f / 60, executor));
}

static skerry_body_state ball_state(const Scene* scene) {
  skerry_body_state state;
  OK(skerry_world_body(scene->world, scene->ball, &state, sizeof state));
  return state;
}

static uint64_t hash(const skerry_world* world) {
  uint64_t value = 0;
  OK(skerry_world_state_hash(world, &value));
  return value;
}

static void ball_lands_and_sleeps(const Scene* scene) {
  skerry_contact_begin begin;
  size_t count = 0;
  for (int i = 0; i < 60 && count == 0; ++i) {
    step(scene, 1, NULL);
    OK(skerry_world_events(scene->world, SKERRY_EVENTS_CONTACT_BEGINS, &begin, sizeof begin, 1,
                           &count));
  }
  EXPECT(count == 1);
  NEAR(begin.approach_speed, 4.43, 0.2); /* sqrt(2 g h), to within one step's gain. */
  step(scene, 120, NULL);
  const skerry_body_state state = ball_state(scene);
  NEAR(state.position.y, 0.5, 0.005);
  EXPECT(state.asleep && state.user_data == 0x123456789abc && state.mass == 2);
  skerry_contact contact;
  OK(skerry_world_contacts(scene->world, scene->ball, &contact, sizeof contact, 1, &count));
  EXPECT(count == 1 && contact.touching && contact.point_count == 1);
  NEAR(contact.points[0].impulse, 2 * 9.81 / 60, 0.005);

  skerry_body_id woke;
  OK(skerry_world_apply_impulse(scene->world, scene->ball, (skerry_vec3){0, 6, 0}, NULL));
  NEAR(ball_state(scene).linear_velocity.y, 3, 1e-5);
  step(scene, 1, NULL);
  OK(skerry_world_events(scene->world, SKERRY_EVENTS_WOKE, &woke, sizeof woke, 1, &count));
  SAME_ID(woke, scene->ball);
}

static void motor_turns_a_hinge(const Scene* scene) {
  skerry_joint_def def;
  skerry_joint_tuning tuning;
  skerry_joint_id hinge;
  skerry_joint_state state;
  OK(skerry_joint_def_init(&def, sizeof def));
  OK(skerry_joint_tuning_init(&tuning, sizeof tuning));
  def.type = SKERRY_JOINT_HINGE;
  def.b = scene->ball;
  def.anchor.y = 1.5f;
  tuning.has_motor = 1;
  tuning.motor_speed = 1;
  tuning.motor_max_force = 1000;
  OK(skerry_world_add_joint(scene->world, &def, sizeof def, &tuning, sizeof tuning, &hinge));
  step(scene, 60, NULL);
  OK(skerry_world_joint(scene->world, hinge, &state, sizeof state));
  NEAR(state.angle, 1, 0.02);
  NEAR(state.force.y, 2 * 9.81, 0.1);

  skerry_joint_tuning read;
  OK(skerry_world_joint_tuning(scene->world, hinge, &read, sizeof read));
  EXPECT(read.has_motor && read.motor_max_force == 1000 && !read.has_limits);
  read.break_force = (skerry_optional_float){1, 1};
  OK(skerry_world_tune_joint(scene->world, hinge, &read, sizeof read));
  step(scene, 1, NULL);
  skerry_joint_id broken;
  size_t count = 0;
  OK(skerry_world_events(scene->world, SKERRY_EVENTS_BROKEN_JOINTS, &broken, sizeof broken, 1,
                         &count));
  SAME_ID(broken, hinge);
  FAILS(skerry_world_remove_joint(scene->world, hinge), SKERRY_STALE_HANDLE, "joint");
}

static void queries_find_the_ball(const Scene* scene) {
  const skerry_ray ray = {{0, 4, 0}, {0, -8, 0}};
  const skerry_pose pose = {{0, 4, 0}, {0, 0, 0, 1}};
  skerry_hit hits[2];
  size_t count = 0;
  OK(skerry_world_cast_ray_all(scene->world, &ray, NULL, 0, hits, sizeof *hits, 2, &count));
  EXPECT(count == 2);
  NEAR(hits[0].fraction, 0.25, 1e-5);
  SAME_ID(hits[1].body, scene->floor);
  OK(skerry_world_cast_shape(scene->world, scene->sphere, &pose, ray.translation, NULL, 0, hits,
                             sizeof *hits));
  NEAR(hits[0].fraction, 1.5 / 8, 1e-3);

  skerry_query_filter filter;
  OK(skerry_query_filter_init(&filter, sizeof filter));
  filter.ignore = &scene->ball;
  filter.ignore_count = 1;
  OK(skerry_world_cast_rays(scene->world, &ray, 1, &filter, sizeof filter, hits, sizeof *hits,
                            NULL));
  NEAR(hits[0].fraction, 0.5, 1e-5);

  const skerry_pose near = {{0, 2, 0}, {0, 0, 0, 1}};
  skerry_body_id found;
  OK(skerry_world_overlap(scene->world, scene->sphere, &near, NULL, 0, &found, 1, &count));
  SAME_ID(found, scene->ball);
}

static void compound_gives_back_its_children(const Scene* scene) {
  skerry_shape* children[2] = {scene->sphere, scene->sphere};
  skerry_pose poses[2] = {{{-1, 0, 0}, {0, 0, 0, 1}}, {{3, 0, 0}, {0, 0, 0, 1}}};
  skerry_shape* compound = NULL;
  skerry_shape_info info;
  size_t count = 0;
  OK(skerry_shape_compound(children, poses, 2, &compound));
  OK(skerry_shape_describe(compound, &info, sizeof info));
  EXPECT(info.type == SKERRY_SHAPE_COMPOUND && info.child_count == 2);
  NEAR(info.mass_properties.center.x, 1, 1e-5);
  memset(poses, 0, sizeof poses);
  OK(skerry_shape_children(compound, children, poses, 2, &count));
  OK(skerry_shape_describe(children[1], &info, sizeof info));
  EXPECT(info.radius == 0.5f && poses[1].position.x == 3);
  for (size_t i = 0; i < count; ++i) skerry_shape_destroy(children[i]);
  skerry_shape_destroy(compound);
}

static void run_backwards(void* calls, int count, skerry_task task, void* context) {
  ++*(int*)calls;
  while (count-- > 0) task(context, count);
}

static void saved_world_continues_on_any_executor(const Scene* scene) {
  for (int i = 0; i < 800; ++i) {
    const skerry_body_def def =
        ball_def(scene, (float)(i % 80) - 40.5f, 0.5f + (float)(i / 80 % 10));
    skerry_body_id id;
    OK(skerry_world_add_body(scene->world, &def, sizeof def, &id));
  }
  step(scene, 2, NULL);
  skerry_snapshot* snapshot = NULL;
  size_t size = 0;
  OK(skerry_snapshot_create(&snapshot));
  OK(skerry_world_snapshot(scene->world, snapshot));
  OK(skerry_snapshot_to_bytes(snapshot, NULL, 0, &size));
  void* bytes = malloc(size);
  OK(skerry_snapshot_to_bytes(snapshot, bytes, size, &size));
  skerry_snapshot_destroy(snapshot);
  FAILS(skerry_snapshot_from_bytes(bytes, size - 1, &snapshot), SKERRY_CORRUPT_DATA, "");
  OK(skerry_snapshot_from_bytes(bytes, size, &snapshot));
  free(bytes);
  step(scene, 5, NULL);
  const uint64_t expected = hash(scene->world);

  int calls = 0;
  skerry_executor* executors[2];
  OK(skerry_executor_thread_pool(3, &executors[0]));
  OK(skerry_executor_custom(4, run_backwards, &calls, &executors[1]));
  for (int i = 0; i < 2; ++i) {
    OK(skerry_world_restore(scene->world, snapshot));
    EXPECT(hash(scene->world) != expected);
    step(scene, 4, executors[i]);
    OK(skerry_step_worlds(&scene->world, 1, 1.0f / 60, executors[i]));
    EXPECT(hash(scene->world) == expected);
    skerry_executor_destroy(executors[i]);
  }
  EXPECT(calls > 0);
  skerry_snapshot_destroy(snapshot);
}

static void bad_input_is_named_and_changes_nothing(const Scene* scene) {
  const uint64_t before = hash(scene->world);
  skerry_body_def def = ball_def(scene, 0, 9);
  skerry_body_id ids[2];
  size_t count = 0;
  def.type = 258; /* As a byte, this would be dynamic. */
  FAILS(skerry_world_add_body(scene->world, &def, sizeof def, ids), SKERRY_INVALID_ARGUMENT,
        "type: 258");
  def = ball_def(scene, 0, 9);
  def.lock = 64;
  FAILS(skerry_world_add_body(scene->world, &def, sizeof def, ids), SKERRY_INVALID_ARGUMENT,
        "lock: 64");
  const skerry_body_def both[2] = {ball_def(scene, 0, 9), def};
  FAILS(skerry_world_add_bodies(scene->world, both, sizeof def, 2, ids), SKERRY_INVALID_ARGUMENT,
        "defs[1].lock: 64");
  def.lock = 0;
  FAILS(skerry_world_add_body(scene->world, &def, sizeof(void*), ids), SKERRY_INVALID_ARGUMENT,
        "size");
  FAILS(skerry_world_add_body(scene->world, &def, sizeof def, NULL), SKERRY_INVALID_ARGUMENT,
        "body: is null");
  FAILS(skerry_world_set_type(scene->world, scene->ball, -1), SKERRY_INVALID_ARGUMENT, "type: -1");
  FAILS(skerry_world_step(scene->world, NAN, NULL), SKERRY_INVALID_ARGUMENT, "time_step");
  FAILS(skerry_world_events(scene->world, 9, NULL, 0, 0, &count), SKERRY_INVALID_ARGUMENT,
        "kind: 9");
  FAILS(skerry_world_events(scene->world, SKERRY_EVENTS_CONTACT_ENDS, ids, sizeof *ids, 2, &count),
        SKERRY_INVALID_ARGUMENT, "size");
  FAILS(skerry_world_wake(scene->world, ids, (size_t)-1), SKERRY_LIMIT_EXCEEDED, "bodies");
  FAILS(skerry_world_bodies(scene->world, ids, 1, &count), SKERRY_BUFFER_TOO_SMALL, "at least 2");
  EXPECT(count == 2 && hash(scene->world) == before);
}

static void bulk_calls_match_single_ones(const Scene* scene) {
  const skerry_body_def defs[2] = {ball_def(scene, 5, 7), ball_def(scene, 8, 9)};
  skerry_body_id ids[2];
  skerry_body_state states[2];
  skerry_body_state single;
  OK(skerry_world_add_bodies(scene->world, defs, sizeof *defs, 2, ids));
  OK(skerry_world_states(scene->world, ids, 2, states, sizeof *states));
  OK(skerry_world_body(scene->world, ids[1], &single, sizeof single));
  EXPECT(states[0].position.x == 5 && states[1].position.y == 9 && single.position.x == 8);
}

static void phases_have_names(const Scene* scene) {
  skerry_phase_time phases[16];
  size_t count = 0;
  step(scene, 1, NULL);
  OK(skerry_world_phase_times(scene->world, phases, sizeof *phases, 16, &count));
  EXPECT(count > 0);
  for (size_t i = 0; i < count; ++i) EXPECT(*phases[i].name && phases[i].milliseconds >= 0);
}

static void version_macro_is_the_librarys(const Scene* scene) {
  char text[32];
  (void)scene;
  (void)snprintf(text, sizeof text, "%d.%d.%d", SKERRY_VERSION / 10000, SKERRY_VERSION / 100 % 100,
                 SKERRY_VERSION % 100);
  EXPECT(strcmp(text, skerry_version()) == 0);
}

/* As from a program that was built when structs ended earlier. */
static void shorter_structs_work(const Scene* scene) {
  const size_t def_size = offsetof(skerry_body_def, friction) / 8 * 8;
  skerry_body_def def = ball_def(scene, 5, 5);
  skerry_body_id id;
  def.restitution = 0.25f;
  OK(skerry_world_add_body(scene->world, &def, def_size, &id));
  OK(skerry_world_get_body_def(scene->world, id, &def, sizeof def));
  EXPECT(def.position.x == 5 && def.restitution == 0 && def.friction == 0.6f);

  def.restitution = 0.5f;
  OK(skerry_world_set_body_def(scene->world, id, &def, sizeof def));
  def.position.x = 6;
  def.restitution = 1;
  OK(skerry_world_set_body_def(scene->world, id, &def, def_size));
  OK(skerry_world_get_body_def(scene->world, id, &def, sizeof def));
  EXPECT(def.position.x == 6 && def.restitution == 0.5f);

  struct {
    skerry_body_id body;
    float fraction;
  } hits[3] = {{{0, 0}, 0}, {{0, 0}, 0}, {{7, 7}, 7}};
  const skerry_ray ray = {{0, 4, 0}, {0, -8, 0}};
  size_t count = 0;
  OK(skerry_world_cast_ray_all(scene->world, &ray, NULL, 0, (skerry_hit*)hits, sizeof *hits, 2,
                               &count));
  NEAR(hits[1].fraction, 0.5, 1e-5);
  EXPECT(hits[2].body.index == 7);
}

/* As from a program that was built for a later release. */
static void longer_structs_work(const Scene* scene) {
  struct {
    skerry_body_def def;
    uint64_t later;
  } longer = {.later = 7};
  skerry_body_id id;
  OK(skerry_body_def_init(&longer.def, sizeof longer));
  EXPECT(longer.later == 0);
  longer.def = ball_def(scene, 5, 1.5f);
  OK(skerry_world_add_body(scene->world, &longer.def, sizeof longer, &id));
  longer.later = 1;
  FAILS(skerry_world_add_body(scene->world, &longer.def, sizeof longer, &id), SKERRY_UNSUPPORTED,
        "this release lacks");

  struct {
    skerry_contact_begin begin;
    uint32_t later;
  } begins[2];
  size_t count = 0;
  memset(begins, 0xff, sizeof begins);
  for (int i = 0; i < 60 && count == 0; ++i) {
    step(scene, 1, NULL);
    OK(skerry_world_events(scene->world, SKERRY_EVENTS_CONTACT_BEGINS, begins, sizeof *begins, 2,
                           &count));
  }
  EXPECT(count == 2 && begins[0].later == 0 && begins[1].later == 0);
  NEAR(begins[0].begin.point.x + begins[1].begin.point.x, 5, 1e-3);
}

int main(void) {
  void (*const tests[])(const Scene*) = {
      ball_lands_and_sleeps,
      motor_turns_a_hinge,
      queries_find_the_ball,
      compound_gives_back_its_children,
      bad_input_is_named_and_changes_nothing,
      bulk_calls_match_single_ones,
      phases_have_names,
      version_macro_is_the_librarys,
      shorter_structs_work,
      longer_structs_work,
      saved_world_continues_on_any_executor,
  };
  for (size_t i = 0; i < sizeof tests / sizeof *tests; ++i) {
    const Scene scene = set_up();
    tests[i](&scene);
    skerry_shape_destroy(scene.sphere);
    skerry_world_destroy(scene.world);
  }
  return 0;
}
