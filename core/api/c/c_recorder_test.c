#include "core/testing/expect.h"

static skerry_body_id add_ball(skerry_world* world, float height, skerry_bool can_sleep) {
  skerry_shape* shape = NULL;
  skerry_body_def def;
  skerry_body_id ball;
  OK(skerry_shape_sphere(0.5f, &shape));
  OK(skerry_body_def_init(&def, sizeof def));
  def.shape = shape;
  def.position.y = height;
  def.gravity_scale = 0;
  def.can_sleep = can_sleep;
  OK(skerry_world_add_body(world, &def, sizeof def, &ball));
  skerry_shape_destroy(shape);
  return ball;
}

static int file_has(const char* path, const char* text) {
  static char bytes[1 << 16];
  FILE* const file = fopen(path, "rb");
  EXPECT(file != NULL);
  const size_t size = fread(bytes, 1, sizeof bytes, file);
  EXPECT(fclose(file) == 0);
  for (size_t at = 0; at + strlen(text) <= size; ++at) {
    if (memcmp(bytes + at, text, strlen(text)) == 0) return 1;
  }
  return 0;
}

int main(void) {
  char path[1024];
  skerry_world* world = NULL;
  skerry_recorder* recorder = NULL;
  EXPECT(snprintf(path, sizeof path, "%s/c.skr", getenv("TEST_TMPDIR")) < (int)sizeof path);
  FAILS(skerry_recorder_create(NULL, 0, &recorder), SKERRY_INVALID_ARGUMENT, "path: is null");
  FAILS(skerry_recorder_create(path, 2, &recorder), SKERRY_UNSUPPORTED, "flags");
  OK(skerry_recorder_create(path, SKERRY_RECORD_CONTACTS, &recorder));
  OK(skerry_world_create(&world));
  const skerry_body_id still = add_ball(world, 0, 1);
  const skerry_body_id restless = add_ball(world, 1, 0);
  OK(skerry_recorder_name_body(recorder, still, "still ball"));
  OK(skerry_recorder_mark(recorder, "kick-off", still));
  FAILS(skerry_recorder_name_joint(recorder, (skerry_joint_id){0, 0}, "none"),
        SKERRY_INVALID_ARGUMENT, "joint");
  for (int i = 0; i < 60; ++i) {
    OK(skerry_world_step(world, 1.0f / 60, NULL));
    OK(skerry_recorder_record(recorder, world, 1.0f / 60));
  }
  EXPECT(file_has(path, "still ball") && file_has(path, "kick-off"));

  skerry_awake_report report;
  skerry_body_id waits_for;
  size_t count = 0;
  OK(skerry_world_why_awake(world, still, &report, sizeof report, &waits_for, 1, &count));
  EXPECT(report.reason == SKERRY_AWAKE_WAITING && count == 1);
  SAME_ID(waits_for, restless);
  NEAR(report.sleep_timer, 1, 1e-3);
  OK(skerry_world_why_awake(world, restless, &report, sizeof report, NULL, 0, &count));
  EXPECT(report.reason == SKERRY_AWAKE_MAY_NOT_SLEEP && count == 0);

  skerry_recorder_destroy(recorder);
  skerry_world_destroy(world);
  return 0;
}
