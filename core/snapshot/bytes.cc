// A Snapshot, as bytes and back.

#include <skerry/snapshot.h>

#include <string>
#include <utility>

#include "core/base/check.h"
#include "core/base/float_mode.h"
#include "core/snapshot/envelope.h"
#include "core/snapshot/format_1.h"
#include "core/snapshot/load.h"
#include "core/snapshot/save.h"
#include "core/snapshot/saved_fields.h"
#include "core/snapshot/snapshot_content.h"

namespace skerry {

using namespace internal;
using namespace internal::snapshot;

namespace {

constexpr std::string_view kCaches = "CACH";

template <class Saved, class Cached, class State>
std::vector<std::byte> write(Subject subject, const State& state) {
  Saved saved;
  Cached cached;
  save(state, saved, cached);
  EnvelopeWriter envelope(subject);
  envelope.content(saved);
  envelope.section(kCaches, kCacheLayout, cached);
  const std::span<const std::byte> bytes = envelope.seal();
  return {bytes.begin(), bytes.end()};
}

template <class Saved, class Cached, class State>
Result<void> read(EnvelopeReader& envelope, Snapshot& snapshot) {
  Saved saved;
  SKERRY_TRY(envelope.format() == 1 ? read_format_1(envelope, saved) : envelope.content(saved));
  Cached cached;
  const Result<bool> known = envelope.caches(kCaches, kCacheLayout, cached);
  SKERRY_TRY(known);
  SKERRY_TRY(envelope.finish());
  const Result<void> loaded =
      load(saved, known.value() ? &cached : nullptr, SnapshotAccess::to_fill<State>(snapshot));
  if (loaded) return {};
  return Error{ErrorCode::kCorruptData, "bytes", "not consistent: " + loaded.error().message()};
}

// The cause of an error completes "The bytes are ...".
Result<void> read(std::span<const std::byte> bytes, Snapshot& snapshot) {
  Result<EnvelopeReader> opened = EnvelopeReader::open(bytes);
  SKERRY_TRY(opened);
  EnvelopeReader& envelope = opened.value();
  switch (envelope.subject()) {
    case Subject::kWorld:
      return read<SavedWorld, CachedWorld, world::WorldState>(envelope, snapshot);
    case Subject::kSolver:
      return read<SavedSolver, CachedSolver, backend::BackendState>(envelope, snapshot);
    case Subject::kRun:
      return Error{ErrorCode::kCorruptData, "bytes", "a saved run, which only `skerry run` opens"};
  }
  return Error{ErrorCode::kCorruptData, "bytes", "neither a world nor a solver"};
}

}  // namespace

Snapshot::Snapshot() = default;
Snapshot::Snapshot(Snapshot&& other) noexcept = default;
Snapshot& Snapshot::operator=(Snapshot&& other) noexcept = default;
Snapshot::~Snapshot() = default;

Result<std::vector<std::byte>> Snapshot::to_bytes() const {
  const FloatMode float_mode;
  if (const auto* state = SnapshotAccess::find<world::WorldState>(*this)) {
    return write<SavedWorld, CachedWorld>(Subject::kWorld, *state);
  }
  if (const auto* state = SnapshotAccess::find<backend::BackendState>(*this)) {
    return write<SavedSolver, CachedSolver>(Subject::kSolver, *state);
  }
  return invalid("snapshot", "holds nothing");
}

Result<Snapshot> Snapshot::from_bytes(std::span<const std::byte> bytes) {
  const FloatMode float_mode;
  Snapshot snapshot;
  const Result<void> outcome = read(bytes, snapshot);
  if (outcome) return snapshot;
  return Error{outcome.error().code, "bytes", "are " + outcome.error().cause};
}

}  // namespace skerry
