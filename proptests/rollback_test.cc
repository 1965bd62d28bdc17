// Snapshots that share what has not changed, beside whole copies: the bytes of the live state.
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <array>
#include <map>
#include <vector>

#include "core/api/simulation.h"
#include "core/snapshot/records.h"
#include "core/snapshot/saved_fields.h"
#include "core/testing/cars.h"
#include "core/testing/cases.h"
#include "core/testing/edit.h"
#include "core/testing/grounds.h"
#include "core/testing/random_source.h"
#include "core/testing/sample_worlds.h"
#include "core/testing/serial_executor.h"
#include "core/testing/world_validator.h"

namespace skerry::internal {
namespace {

using samples::Bytes;

// No snapshot is taken for it, so it neither uses nor disturbs what is tested.
Bytes whole_copy(const World& world) {
  snapshot::WorldRecords records;
  save(WorldAccess::state(world), records.saved, records.cached);
  snapshot::EnvelopeWriter envelope(snapshot::Subject::kWorld);
  envelope.content(records.saved);
  envelope.section("CACH", snapshot::kCacheLayout, records.cached);
  const std::span<const std::byte> bytes = envelope.seal();
  return {bytes.begin(), bytes.end()};
}

// Above the playground: enough sleepers to fill pages, on a height field, with a car and a
// character.
World make_level() {
  World world = make_playground();
  world.add_body({.shape = sheet(40, 1), .type = BodyType::kStatic, .position = 30 * kY}).value();
  const Shape crate = box(splat(0.4f));
  for (int i = 0; i < 196; ++i) {
    const int row = i / 14;
    world
        .add_body({.shape = crate,
                   .position = {static_cast<float>(row), 30.4f, static_cast<float>(i % 14)},
                   .asleep = true})
        .value();
  }
  add_car(world, {-8, 30, 0});
  world.add_character({.position = {-4, 30, 0}}).value();
  return world;
}

void reshape_terrain(World& world, RandomSource& random) {
  const auto below = [&](int count) { return static_cast<std::uint32_t>(random.below(count)); };
  const GridRegion region{8 + below(22), 16 + below(14), 1 + below(8), 1 + below(8)};
  std::vector<float> heights(region.count_x * region.count_z, random.within(2));
  const std::vector<std::uint8_t> holes(heights.size(), below(2));
  const bool digs = random.one_in(4);
  for (const BodyId body : world.bodies()) {
    const Shape shape = world.body_def(body).value().shape;
    const Result<Shape> edited =
        digs ? shape.with_holes(region, holes) : shape.with_heights(region, heights);
    if (edited) world.set_shape(body, edited.value()).value();
  }
}

// Depends on the world and the seed alone.
void random_edit(World& world, std::uint64_t seed, Executor* executor) {
  RandomSource random(seed);
  const int kind = random.below(12);
  if (kind == 0) {
    static_cast<void>(world.shift_origin(random.vector(random.one_in(4) ? 3000 : 3)).ok());
  } else if (kind == 1) {
    reshape_terrain(world, random);
  } else if (kind == 2) {
    std::vector<BodyId> chunk = world.bodies();
    std::erase_if(chunk, [&](BodyId /*body*/) { return !random.one_in(20); });
    std::vector<BodyDef> defs;
    defs.reserve(chunk.size());
    for (const BodyId body : chunk) defs.push_back(world.body_def(body).value());
    world.unload_chunk(chunk).value();
    static_cast<void>(world
                          .load_chunk(std::span(defs).first(defs.size() / 2),
                                      std::span(chunk).first(defs.size() / 2))
                          .ok());
  } else {
    std::array<std::uint8_t, sizeof(Edit)> bytes;
    for (std::uint8_t& byte : bytes) byte = random.below(256);
    Edit edit = decode_edits(bytes).front();
    edit.spoiled = 0;
    if (edit.action == EditKind::kAddCrowd || kind < 6) edit = {};
    apply(world, edit, [](const Call& /*call*/) {}, executor);
  }
}

struct Kept {
  Snapshot snapshot;
  Bytes bytes;
  std::uint64_t hash = 0;
};

TEST(RollbackProperty, AnySnapshotRestoresIntoAnyWorldAsAWholeCopyWould) {
  std::map<std::string_view, int> reach;
  check_cases(25, 100, [&] {
    RandomSource random(any_seed());
    SerialExecutor executor(3, SerialExecutor::kForwards);
    std::array<World, 2> worlds{make_level(), make_playground()};
    std::array<Kept, 5> kept;
    for (int turn = 0; turn < 80; ++turn) {
      World& world = worlds[random.one_in(5) ? 1 : 0];
      Kept& slot = kept[random.below(5)];
      const std::uint64_t seed = random.below(1 << 30);
      if (random.one_in(3)) {
        world.snapshot(slot.snapshot);
        slot = {std::move(slot.snapshot), whole_copy(world), world.state_hash()};
      } else if (random.one_in(3) && !slot.bytes.empty()) {
        world.restore(slot.snapshot).value();
        const bool is_back = whole_copy(world) == slot.bytes && world.state_hash() == slot.hash;
        RC_ASSERT(is_back);
        // What is not saved must have come back too, or this edit may go another way.
        auto loaded = samples::loaded<World>(slot.bytes);
        for (World* each : {&world, &loaded}) {
          random_edit(*each, seed, &executor);
          apply(*each, Edit{});
        }
        const Difference difference = first_difference(world.snapshot(), loaded.snapshot()).value();
        RC_ASSERT(difference.message() == Difference().message());
        Verdict verdict;
        validate(WorldAccess::state(world), verdict);
        RC_ASSERT(verdict.fault() == "");
        ++reach["restores"];
      } else {
        random_edit(world, seed, &executor);
      }
    }
    for (const Kept& slot : kept) {
      if (slot.bytes.empty() || kept[0].bytes.empty()) continue;
      const bool is_intact = slot.snapshot.to_bytes().value() == slot.bytes;
      RC_ASSERT(is_intact);
      const Bytes changes = slot.snapshot.to_bytes_since(kept[0].bytes).value();
      const bool arrives =
          Snapshot::from_bytes_since(kept[0].bytes, changes).value().to_bytes().value() ==
          slot.bytes;
      RC_ASSERT(arrives);
      RC_ASSERT(static_cast<bool>(first_difference(kept[0].snapshot, slot.snapshot).value()) ==
                (slot.bytes != kept[0].bytes));
    }
  });
  expect_reach(reach, {{"restores", 200}});
}

}  // namespace
}  // namespace skerry::internal
