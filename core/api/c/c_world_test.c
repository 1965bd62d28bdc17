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

static skerry_joint_id join(const Scene* scene, const skerry_joint_def* def,
                            const skerry_joint_tuning* tuning) {
  skerry_joint_id id;
  OK(skerry_world_add_joint(scene->world, def, sizeof *def, tuning, sizeof *tuning, &id));
  return id;
}

static skerry_joint_def joint_to_world(int32_t type, skerry_body_id body, float x) {
  skerry_joint_def def;
  OK(skerry_joint_def_init(&def, sizeof def));
  def.type = type;
  def.b = body;
  def.anchor = (skerry_vec3){x, 1.5f, 0};
  return def;
}

static skerry_joint_tuning default_tuning(void) {
  skerry_joint_tuning tuning;
  OK(skerry_joint_tuning_init(&tuning, sizeof tuning));
  return tuning;
}

static skerry_joint_target target_for(skerry_joint_id joint) {
  skerry_joint_target target;
  OK(skerry_joint_target_init(&target, sizeof target));
  target.joint = joint;
  return target;
}

static void body_takes_a_centre_of_mass_and_an_inertia(const Scene* scene) {
  skerry_body_def def = ball_def(scene, 5, 5);
  skerry_body_id id;
  skerry_body_state state;
  def.center_of_mass = (skerry_optional_vec3){1, {0.25f, 0, 0}};
  def.inertia = (skerry_optional_inertia){1, {3, 4, 5, 0.5f, 0, 0}};
  OK(skerry_world_add_body(scene->world, &def, sizeof def, &id));
  OK(skerry_world_apply_impulse(scene->world, id, (skerry_vec3){0, 10, 0}, &def.position));
  OK(skerry_world_body(scene->world, id, &state, sizeof state));
  NEAR(state.center_of_mass.x, 5.25, 1e-6);
  NEAR(state.angular_velocity.z, -0.25 * 10 / 5, 1e-5);

  skerry_body_def read;
  OK(skerry_world_get_body_def(scene->world, id, &read, sizeof read));
  EXPECT(read.center_of_mass.is_set && read.center_of_mass.value.x == 0.25f);
  EXPECT(read.inertia.is_set && read.inertia.value.yy == 4 && read.inertia.value.xy == 0.5f);

  def.inertia.value.zz = 8; /* More than the sum of the other two. */
  FAILS(skerry_world_add_body(scene->world, &def, sizeof def, &id), SKERRY_INVALID_ARGUMENT,
        "inertia: is that of no real body");
  read.reserved_2 = 1;
  FAILS(skerry_world_add_body(scene->world, &read, sizeof read, &id), SKERRY_UNSUPPORTED,
        "reserved_2");
}

static void drive_holds_a_slider_between_frames(const Scene* scene) {
  const skerry_quat z_up = {-0.70710678f, 0, 0, 0.70710678f};
  skerry_joint_def def = joint_to_world(SKERRY_JOINT_SLIDER, scene->ball, 0);
  skerry_joint_tuning tuning = default_tuning();
  skerry_joint_id slider;
  def.frame_a = (skerry_optional_pose){1, {{0, 1, 0}, z_up}};
  def.frame_b = (skerry_optional_pose){1, {{0, 0, 0}, z_up}};
  def.user_data = 0xfedcba9876543210;
  tuning.drive = (skerry_optional_drive){1, {1000, 100, 2, 0, 5, {1, 500}}};
  tuning.armature = (skerry_optional_float){1, 0.5f};
  FAILS(skerry_world_add_joint(scene->world, &def, sizeof def, &tuning, sizeof tuning, &slider),
        SKERRY_INVALID_ARGUMENT, "anchor: cannot be given beside frames");
  def.anchor.y = 0;
  slider = join(scene, &def, &tuning);

  skerry_joint_state state;
  OK(skerry_world_joint(scene->world, slider, &state, sizeof state));
  NEAR(state.travel, 0.5, 1e-5);
  step(scene, 120, NULL);
  OK(skerry_world_joint(scene->world, slider, &state, sizeof state));
  NEAR(state.travel, 2 + (5 - 2 * 9.81) / 1000, 1e-3);
  EXPECT(state.user_data == def.user_data);

  skerry_joint_def read;
  OK(skerry_world_get_joint_def(scene->world, slider, &read, sizeof read));
  EXPECT(read.type == SKERRY_JOINT_SLIDER && read.user_data == def.user_data);
  EXPECT(read.frame_a.is_set && read.frame_b.is_set && !read.ratio.is_set);
  SAME_ID(read.b, scene->ball);
  NEAR(read.frame_a.value.position.y, 1, 1e-6);
  NEAR(read.frame_b.value.rotation.x, z_up.x, 1e-6);
  OK(skerry_world_joint_tuning(scene->world, slider, &tuning, sizeof tuning));
  EXPECT(tuning.drive.value.max_force.value == 500 && tuning.armature.value == 0.5f);

  OK(skerry_world_remove_joint(scene->world, slider));
  FAILS(skerry_world_get_joint_def(scene->world, slider, &def, sizeof def), SKERRY_STALE_HANDLE,
        "joint");
  slider = join(scene, &read, &tuning);
  OK(skerry_world_joint(scene->world, slider, &state, sizeof state));
  NEAR(state.travel, 2 + (5 - 2 * 9.81) / 1000, 1e-3);
}

static void general_joint_follows_its_targets(const Scene* scene) {
  const skerry_joint_def def = joint_to_world(SKERRY_JOINT_GENERAL, scene->ball, 0);
  skerry_joint_tuning tuning = default_tuning();
  tuning.x.is_set = 1;
  tuning.x.value.drive = (skerry_optional_drive){1, {1e4f, 1e3f, 0, 0, 0, {0, 0}}};
  tuning.rz = tuning.x;
  tuning.x.value.limits = (skerry_optional_limits){1, {-1, 0.5f}};
  tuning.order = (skerry_optional_order){1, SKERRY_ORDER_ZYX};
  const skerry_joint_id joint = join(scene, &def, &tuning);
  skerry_joint_target targets[2] = {target_for(joint), target_for(joint)};
  targets[0].target = 1;
  targets[1].target = 7;

  targets[1].axis = 256; /* As a byte, this would be X. */
  FAILS(skerry_world_set_joint_targets(scene->world, targets, sizeof *targets, 2),
        SKERRY_INVALID_ARGUMENT, "targets[1].axis: 256");
  targets[1].axis = SKERRY_AXIS_Y;
  FAILS(skerry_world_set_joint_targets(scene->world, targets, sizeof *targets, 2),
        SKERRY_INVALID_ARGUMENT, "targets[1].axis: has no drive");
  OK(skerry_world_joint_tuning(scene->world, joint, &tuning, sizeof tuning));
  EXPECT(tuning.x.value.drive.value.target == 0 && !tuning.y.is_set);
  EXPECT(tuning.order.value == SKERRY_ORDER_ZYX);

  skerry_joint_state state;
  targets[1].axis = SKERRY_AXIS_RZ;
  OK(skerry_world_set_joint_targets(scene->world, targets, sizeof *targets, 2));
  step(scene, 120, NULL);
  OK(skerry_world_joint(scene->world, joint, &state, sizeof state));
  NEAR(state.coordinates[SKERRY_AXIS_X], 0.5, 1e-3);
  NEAR(state.coordinates[SKERRY_AXIS_Y], 0, 1e-3);
  NEAR(state.coordinates[SKERRY_AXIS_RZ], 7, 1e-2);
}

static void rotation_drive_turns_a_ball_joint(const Scene* scene) {
  const skerry_joint_def def = joint_to_world(SKERRY_JOINT_BALL, scene->ball, 0);
  skerry_joint_tuning tuning = default_tuning();
  tuning.rotation_drive =
      (skerry_optional_rotation_drive){1, {100, 10, {0, 0, 0, 1}, {0, 0, 0}, {1, 50}}};
  skerry_joint_target target = target_for(join(scene, &def, &tuning));
  target.rotation = (skerry_quat){0.6f, 0, 0, 0.8f};
  OK(skerry_world_set_joint_targets(scene->world, &target, sizeof target, 1));
  step(scene, 120, NULL);
  NEAR(ball_state(scene).rotation.x, 0.6, 1e-3);
}

static void coupling_gears_two_hinges(const Scene* scene) {
  const skerry_body_def wheel = ball_def(scene, 3, 1.5f);
  const skerry_joint_tuning plain = default_tuning();
  skerry_joint_tuning driven = plain;
  skerry_joint_id hinges[2];
  skerry_joint_def def = joint_to_world(SKERRY_JOINT_HINGE, scene->ball, 0);
  driven.drive = (skerry_optional_drive){1, {0, 1e6f, 0, 2, 0, {0, 0}}};
  hinges[0] = join(scene, &def, &driven);
  def.anchor.x = 3;
  OK(skerry_world_add_body(scene->world, &wheel, sizeof wheel, &def.b));
  hinges[1] = join(scene, &def, &plain);
  OK(skerry_joint_def_init(&def, sizeof def));
  def.type = SKERRY_JOINT_COUPLING;
  def.joint_a = hinges[0];
  def.joint_b = hinges[1];
  def.ratio = (skerry_optional_float){1, -3};
  const skerry_joint_id coupling = join(scene, &def, &plain);

  skerry_joint_state states[2];
  step(scene, 60, NULL);
  OK(skerry_world_joint_states(scene->world, hinges, 2, states, sizeof *states));
  NEAR(states[0].angle, 2, 0.01);
  NEAR(states[1].speed, -6, 0.01);
  NEAR(states[1].angle, -6 + 6.2832, 0.03);
  EXPECT(states[0].turns == 0 && states[1].turns == -1);
  OK(skerry_world_get_joint_def(scene->world, coupling, &def, sizeof def));
  SAME_ID(def.joint_b, hinges[1]);
  EXPECT(def.ratio.value == -3 && def.offset.is_set && !def.frame_a.is_set);

  OK(skerry_world_remove_joint(scene->world, hinges[1]));
  FAILS(skerry_world_remove_joint(scene->world, coupling), SKERRY_STALE_HANDLE, "joint");
  FAILS(skerry_world_joint_states(scene->world, hinges, 2, states, sizeof *states),
        SKERRY_STALE_HANDLE, "joints[1]");
  FAILS(skerry_world_add_joint(scene->world, &def, sizeof def, &plain, sizeof plain, hinges),
        SKERRY_STALE_HANDLE, "joint_b");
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
  FAILS(skerry_world_events(scene->world, 99, NULL, 0, 0, &count), SKERRY_INVALID_ARGUMENT,
        "kind: 99");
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
      body_takes_a_centre_of_mass_and_an_inertia,
      drive_holds_a_slider_between_frames,
      general_joint_follows_its_targets,
      rotation_drive_turns_a_ball_joint,
      coupling_gears_two_hinges,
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
