// A Snapshot, as bytes and back.

#include <skerry/snapshot.h>

#include <string>
#include <utility>

#include "core/base/check.h"
#include "core/base/float_mode.h"
#include "core/snapshot/delta.h"
#include "core/snapshot/envelope.h"
#include "core/snapshot/format_1.h"
#include "core/snapshot/load.h"
#include "core/snapshot/records.h"
#include "core/snapshot/save.h"
#include "core/snapshot/saved_fields.h"
#include "core/snapshot/snapshot_content.h"

namespace skerry {

using namespace internal;
using namespace internal::snapshot;

namespace {

using Bytes = std::span<const std::byte>;

constexpr std::string_view kCaches = "CACH";

// Here, the cause of an error completes "The bytes are ...".
Error corrupt(std::string cause) { return {ErrorCode::kCorruptData, "bytes", std::move(cause)}; }

std::vector<std::byte> seal(EnvelopeWriter& envelope) {
  const Bytes bytes = envelope.seal();
  return {bytes.begin(), bytes.end()};
}

template <class Records>
std::vector<std::byte> write(Records& records) {
  EnvelopeWriter envelope(Records::kSubject);
  envelope.content(records.saved);
  envelope.section(kCaches, kCacheLayout, records.cached);
  return seal(envelope);
}

// A world numbers its shapes from `shapes` on.
Result<std::vector<std::byte>> write(const Snapshot& snapshot, std::vector<SavedShape> shapes) {
  const FloatMode float_mode;
  if (WorldRecords records{{.shapes = std::move(shapes)}}; take_apart(snapshot, records))
    return write(records);
  if (SolverRecords records; take_apart(snapshot, records)) return write(records);
  return invalid("snapshot", "holds nothing");
}

template <class Saved>
Result<void> read_content(EnvelopeReader& envelope, Saved& saved) {
  return envelope.format() == 1 ? read_format_1(envelope, saved) : envelope.content(saved);
}

template <class Records>
Result<Snapshot> read_as(EnvelopeReader& envelope) {
  Records records;
  SKERRY_TRY(read_content(envelope, records.saved));
  const Result<bool> known = envelope.caches(kCaches, kCacheLayout, records.cached);
  SKERRY_TRY(known);
  SKERRY_TRY(envelope.finish());
  typename Records::State state;
  const Result<void> loaded = load(records.saved, known.value() ? &records.cached : nullptr, state);
  if (!loaded) return corrupt("not consistent: " + loaded.error().message());
  Snapshot snapshot;
  SnapshotAccess::fill(snapshot, state);
  return snapshot;
}

Result<EnvelopeReader> open_whole(Bytes bytes) {
  Result<EnvelopeReader> opened = EnvelopeReader::open(bytes);
  SKERRY_TRY(opened);
  switch (opened.value().subject()) {
    case Subject::kWorld:
    case Subject::kSolver:
      return opened;
    case Subject::kRun:
      return corrupt("a saved run, which only `skerry run` opens");
    case Subject::kChanges:
      return corrupt("only the changes since a base, which `from_bytes_since` opens");
  }
  return corrupt("neither a world nor a solver");
}

Result<Snapshot> read(Bytes bytes) {
  const FloatMode float_mode;
  Result<EnvelopeReader> opened = open_whole(bytes);
  SKERRY_TRY(opened);
  EnvelopeReader& envelope = opened.value();
  if (envelope.subject() == Subject::kWorld) return read_as<WorldRecords>(envelope);
  return read_as<SolverRecords>(envelope);
}

Result<std::vector<SavedShape>> shapes_in(Bytes base) {
  Result<EnvelopeReader> opened = open_whole(base);
  SKERRY_TRY(opened);
  SavedWorld saved;
  if (opened.value().subject() == Subject::kWorld) SKERRY_TRY(read_content(opened.value(), saved));
  return std::move(saved.shapes);
}

struct BaseName {
  std::uint64_t size = 0;
  std::uint64_t hash = 0;

  friend bool operator==(const BaseName&, const BaseName&) = default;
  [[nodiscard]] std::string text() const {
    return std::to_string(size) + " bytes with the hash " + std::to_string(hash);
  }
};

Result<Bytes> open_changes(Bytes bytes, BaseName& base) {
  Result<EnvelopeReader> opened = EnvelopeReader::open(bytes);
  SKERRY_TRY(opened);
  EnvelopeReader& envelope = opened.value();
  if (envelope.subject() != Subject::kChanges) {
    return corrupt("not changes since a base: `from_bytes` opens a whole world");
  }
  SKERRY_TRY(envelope.section("BASE", base.size, base.hash));
  Result<Bytes> edits = envelope.raw_section("EDIT");
  SKERRY_TRY(edits);
  SKERRY_TRY(envelope.finish());
  return edits;
}

Error about_bytes(const Error& error) { return {error.code, "bytes", "are " + error.cause}; }

}  // namespace

Snapshot::Snapshot() = default;
Snapshot::Snapshot(Snapshot&& other) noexcept = default;
Snapshot& Snapshot::operator=(Snapshot&& other) noexcept = default;
Snapshot::~Snapshot() = default;

Result<std::vector<std::byte>> Snapshot::to_bytes() const { return write(*this, {}); }

Result<Snapshot> Snapshot::from_bytes(Bytes bytes) {
  Result<Snapshot> snapshot = read(bytes);
  if (snapshot) return snapshot;
  return about_bytes(snapshot.error());
}

// Shapes keep the base's numbers. Else the loss of one would change every later body's record.
Result<std::vector<std::byte>> Snapshot::to_bytes_since(Bytes base) const {
  Result<std::vector<SavedShape>> shapes = shapes_in(base);
  if (!shapes) return Error{shapes.error().code, "base", "is " + shapes.error().cause};
  const Result<std::vector<std::byte>> whole = write(*this, std::move(shapes).value());
  SKERRY_TRY(whole);
  const BaseName name{base.size(), hash_bytes(base)};
  EnvelopeWriter envelope(Subject::kChanges);
  envelope.section("BASE", name.size, name.hash);
  envelope.raw_section("EDIT", find_edits(base, whole.value()));
  return seal(envelope);
}

Result<Snapshot> Snapshot::from_bytes_since(Bytes base, Bytes bytes) {
  BaseName wanted;
  const Result<Bytes> edits = open_changes(bytes, wanted);
  if (!edits) return about_bytes(edits.error());
  if (const BaseName given{base.size(), hash_bytes(base)}; given != wanted) {
    return invalid("base", "is not the one that these changes were taken against: it is " +
                               given.text() + ", and they need " + wanted.text());
  }
  const std::optional<std::vector<std::byte>> whole = apply_edits(base, edits.value());
  if (!whole)
    return about_bytes(corrupt("malformed: an edit is cut short, or copies what it may not"));
  return from_bytes(*whole);
}

Result<std::uint64_t> Snapshot::full_hash() const {
  const Result<std::vector<std::byte>> bytes = to_bytes();
  SKERRY_TRY(bytes);
  return hash_bytes(bytes.value());
}

}  // namespace skerry
