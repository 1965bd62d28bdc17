// Makes each allocation in turn the one that fails.

#include <gtest/gtest.h>
#include <skerry.h>

#include <cfenv>
#include <cstdlib>
#include <new>

namespace {

long allocations_left = -1;  // Negative for no limit.

void* allocate(std::size_t size, std::size_t alignment) {
  if (allocations_left == 0) throw std::bad_alloc();
  if (allocations_left > 0) --allocations_left;
  return std::aligned_alloc(alignment, (size / alignment + 1) * alignment);
}

skerry_status add_and_step(skerry_world* world, const skerry_shape* shape) {
  skerry_body_def def;
  skerry_body_id body;
  skerry_status status = skerry_body_def_init(&def, sizeof def);
  def.shape = shape;
  for (int i = 0; i < 3 && status == SKERRY_OK; ++i) {
    def.position.y = static_cast<float>(i);
    status = skerry_world_add_body(world, &def, sizeof def, &body);
  }
  return status == SKERRY_OK ? skerry_world_step(world, 0.01f, nullptr) : status;
}

TEST(OutOfMemory, BreaksOnlyTheWorldThatWasChanging) {
  skerry_shape* shape = nullptr;
  ASSERT_EQ(skerry_shape_box({0.5f, 0.5f, 0.5f}, &shape), SKERRY_OK);
  std::fesetround(FE_UPWARD);
  long failures = 0;
  for (skerry_status status = SKERRY_BROKEN; status != SKERRY_OK;) {
    skerry_world* world = nullptr;
    ASSERT_EQ(skerry_world_create(&world), SKERRY_OK);
    allocations_left = failures;
    status = add_and_step(world, shape);
    allocations_left = -1;
    if (status != SKERRY_OK) {
      ++failures;
      ASSERT_EQ(status, SKERRY_OUT_OF_RESOURCES);
      EXPECT_STREQ(skerry_last_error(), "out of memory");
      EXPECT_EQ(skerry_world_step(world, 0.01f, nullptr), SKERRY_BROKEN);
    }
    skerry_world_destroy(world);
  }
  const volatile float tiny = 1e-10f;
  EXPECT_GT(1 + tiny, 1) << "the caller's rounding mode was lost";
  std::fesetround(FE_TONEAREST);
  EXPECT_GT(failures, 10);
  skerry_shape_destroy(shape);
}

TEST(OutOfMemory, InASnapshotEmptiesItAndSparesTheWorld) {
  skerry_shape* shape = nullptr;
  skerry_world* world = nullptr;
  skerry_snapshot* snapshot = nullptr;
  ASSERT_EQ(skerry_shape_sphere(0.5f, &shape), SKERRY_OK);
  ASSERT_EQ(skerry_world_create(&world), SKERRY_OK);
  ASSERT_EQ(skerry_snapshot_create(&snapshot), SKERRY_OK);
  ASSERT_EQ(add_and_step(world, shape), SKERRY_OK);
  allocations_left = 3;
  const skerry_status status = skerry_world_snapshot(world, snapshot);
  allocations_left = -1;
  EXPECT_EQ(status, SKERRY_OUT_OF_RESOURCES);
  EXPECT_EQ(skerry_world_restore(world, snapshot), SKERRY_INVALID_ARGUMENT);
  EXPECT_EQ(skerry_world_step(world, 0.01f, nullptr), SKERRY_OK);
  EXPECT_EQ(skerry_world_snapshot(world, snapshot), SKERRY_OK);
  EXPECT_EQ(skerry_world_restore(world, snapshot), SKERRY_OK);
  skerry_snapshot_destroy(snapshot);
  skerry_world_destroy(world);
  skerry_shape_destroy(shape);
}

}  // namespace

// The library's own `delete` calls free().
void* operator new(std::size_t size) { return allocate(size, alignof(std::max_align_t)); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  return allocate(size, static_cast<std::size_t>(alignment));
}
