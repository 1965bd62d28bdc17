// Saving and loading, between random edits.

#include <skerry/world.h>

#include <algorithm>
#include <vector>

#include "core/api/simulation.h"
#include "core/testing/cases.h"
#include "core/testing/edit.h"
#include "core/testing/sample_worlds.h"
#include "core/testing/world_validator.h"

namespace skerry::internal {
namespace {

using samples::bytes_of;
using samples::loaded;

Edit random_edit() {
  const auto bytes = *rc::gen::container<std::vector<std::uint8_t>>(
      sizeof(Edit), rc::gen::resize(100, rc::gen::arbitrary<std::uint8_t>()));
  Edit edit = decode_edits(bytes).front();
  edit.spoiled = bytes[1] < 32 ? bytes[1] % 8 : 0;
  // Crowds are slow, and steps are what make contacts.
  if (edit.action == EditKind::kAddCrowd || bytes[2] % 4 == 0) edit.action = EditKind::kStep;
  return edit;
}

int random_length() { return *rc::gen::inRange(1, 60); }

void assert_sound(const World& world) {
  Verdict verdict;
  validate(WorldAccess::state(world), verdict);
  RC_ASSERT(verdict.fault() == "");
}

TEST(SavedWorldProperty, AWorldThatIsReloadedAfterEveryEditIsTheSameWorld) {
  std::map<std::string_view, int> reach;
  check_cases(60, 100, [&] {
    World original = make_playground();
    World reloaded = make_playground();
    for (int left = random_length(); left > 0; --left) {
      const Edit edit = random_edit();
      RC_LOG() << describe(edit) << "\n";
      apply(original, edit);
      apply(reloaded, edit);
      const samples::Bytes bytes = bytes_of(reloaded);
      const bool same_bytes = bytes == bytes_of(original);
      RC_ASSERT(same_bytes);
      const Result<Snapshot> snapshot = Snapshot::from_bytes(bytes);
      if (!snapshot) RC_FAIL(snapshot.error().message());
      reloaded.restore(snapshot.value()).value();
      const bool saves_alike = bytes_of(reloaded) == bytes;
      RC_ASSERT(saves_alike);
      RC_ASSERT(fingerprint(reloaded) == fingerprint(original));

      const world::WorldState& state = WorldAccess::state(original);
      const dynamics::State& solver = dynamics::DynamicsAccess::state(state.dynamics);
      reach["bounds pending"] += state.space.broad_phase.changed_count() > 0 ? 1 : 0;
      reach["pairs queued"] += state.queue.empty() ? 0 : 1;
      reach["ends due"] += solver.parted.empty() ? 0 : 1;
      reach["free handles"] += solver.bodies.free.empty() ? 0 : 1;
    }
    assert_sound(reloaded);
  });
  expect_reach(
      reach,
      {{"bounds pending", 100}, {"pairs queued", 20}, {"ends due", 10}, {"free handles", 20}});
}

TEST(SavedWorldProperty, RebuiltCachesChangeNoBodyAndLeaveASoundWorld) {
  std::map<std::string_view, int> reach;
  check_cases(100, 100, [&] {
    World original = make_playground();
    for (int left = random_length(); left > 0; --left) apply(original, random_edit());
    auto rebuilt = loaded<World>(samples::with_foreign_caches(bytes_of(original)));
    RC_ASSERT(rebuilt.state_hash() == original.state_hash());
    RC_ASSERT(rebuilt.bodies() == original.bodies());
    RC_ASSERT(rebuilt.joints() == original.joints());
    for (const BodyId body : rebuilt.bodies())
      reach["sleepers"] += rebuilt.body(body).value().asleep ? 1 : 0;
    assert_sound(rebuilt);
    apply(rebuilt, Edit{});
    assert_sound(rebuilt);
  });
  expect_reach(reach, {{"sleepers", 50}});
}

}  // namespace
}  // namespace skerry::internal
