// A Snapshot as bytes, and back.

#include <skerry/snapshot.h>

#include <utility>

#include "core/backend/backend_state.h"
#include "core/base/check.h"
#include "core/base/float_mode.h"
#include "core/snapshot/envelope.h"
#include "core/snapshot/load.h"
#include "core/snapshot/save.h"
#include "core/world/world_state.h"

namespace skerry {

using namespace internal;

namespace {

constexpr std::string_view kCachesTag = "CACH";

template <class Saved, class Cached, class State>
std::vector<std::byte> write(Subject subject, const State& state) {
  Saved saved;
  Cached cached;
  save(state, saved, cached);
  EnvelopeWriter envelope(subject);
  const auto section = [&](std::string_view tag, auto&... values) {
    envelope.section(tag, values...);
    return true;
  };
  sections(section, saved);
  envelope.section(kCachesTag, kCacheLayout, cached);
  return envelope.seal();
}

template <class Saved, class Cached, class State>
Result<void> read(EnvelopeReader& envelope, State& state) {
  Saved saved;
  Result<void> last;
  const auto section = [&](std::string_view tag, auto&... values) {
    last = envelope.section(tag, values...);
    return last.ok();
  };
  if (!sections(section, saved)) return last;
  Cached cached;
  const Result<bool> known = envelope.caches(kCachesTag, kCacheLayout, cached);
  SKERRY_TRY(known);
  const Result<void> loaded = load(saved, known.value() ? &cached : nullptr, state);
  if (loaded) return {};
  return Error{ErrorCode::kCorruptData, "bytes", "are not consistent: " + loaded.error().message()};
}

}  // namespace

Result<std::vector<std::byte>> Snapshot::to_bytes() const {
  const FloatMode float_mode;
  if (const auto* world = SnapshotAccess::find<WorldState>(*this)) {
    return write<SavedWorld, CachedWorld>(Subject::kWorld, *world);
  }
  if (const auto* solver = SnapshotAccess::find<BackendState>(*this)) {
    return write<SavedSolver, CachedSolver>(Subject::kSolver, *solver);
  }
  return invalid("snapshot", "holds nothing");
}

Result<Snapshot> Snapshot::from_bytes(std::span<const std::byte> bytes) {
  const FloatMode float_mode;
  Result<EnvelopeReader> envelope = EnvelopeReader::open(bytes);
  SKERRY_TRY(envelope);
  Snapshot snapshot;
  if (envelope.value().subject() == Subject::kWorld) {
    auto& world = SnapshotAccess::to_fill<WorldState>(snapshot);
    SKERRY_TRY((read<SavedWorld, CachedWorld>(envelope.value(), world)));
  } else {
    auto& solver = SnapshotAccess::to_fill<BackendState>(snapshot);
    SKERRY_TRY((read<SavedSolver, CachedSolver>(envelope.value(), solver)));
  }
  return snapshot;
}

}  // namespace skerry
