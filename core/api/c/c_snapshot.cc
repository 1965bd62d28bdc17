#include "core/api/c/buffers.h"
#include "core/api/c/handles.h"

using namespace skerry;
using namespace skerry::internal::c_api;

namespace {

static_assert(static_cast<int>(DifferenceKind::kWorld) == SKERRY_DIFFERENCE_WORLD);

std::span<const std::byte> bytes_at(const void* bytes, size_t count, std::string_view field) {
  return plain_span(static_cast<const std::byte*>(bytes), count, field);
}

}  // namespace

skerry_status skerry_snapshot_create(skerry_snapshot** snapshot) {
  return call([&] {
    skerry_snapshot*& made = need(snapshot, "snapshot");
    made = new skerry_snapshot;
  });
}

skerry_status skerry_snapshot_from_bytes(const void* bytes, size_t count,
                                         skerry_snapshot** snapshot) {
  return call([&] {
    skerry_snapshot*& made = need(snapshot, "snapshot");
    const auto all = bytes_at(bytes, count, "bytes");
    made = new skerry_snapshot{take(Snapshot::from_bytes(all))};
  });
}

skerry_status skerry_snapshot_to_bytes(const skerry_snapshot* snapshot, void* bytes,
                                       size_t capacity, size_t* count) {
  return call([&] {
    write_plain_list(take(need(snapshot, "snapshot").snapshot.to_bytes()),
                     static_cast<std::byte*>(bytes), capacity, count, "bytes");
  });
}

skerry_status skerry_snapshot_from_bytes_since(const void* base, size_t base_count,
                                               const void* bytes, size_t count,
                                               skerry_snapshot** snapshot) {
  return call([&] {
    skerry_snapshot*& made = need(snapshot, "snapshot");
    const auto known = bytes_at(base, base_count, "base");
    made = new skerry_snapshot{
        take(Snapshot::from_bytes_since(known, bytes_at(bytes, count, "bytes")))};
  });
}

skerry_status skerry_snapshot_to_bytes_since(const skerry_snapshot* snapshot, const void* base,
                                             size_t base_count, void* bytes, size_t capacity,
                                             size_t* count) {
  return call([&] {
    const Snapshot& taken = need(snapshot, "snapshot").snapshot;
    check_array(bytes, 1, capacity, "bytes");
    need(count, "count");
    write_plain_list(take(taken.to_bytes_since(bytes_at(base, base_count, "base"))),
                     static_cast<std::byte*>(bytes), capacity, count, "bytes");
  });
}

skerry_status skerry_snapshot_full_hash(const skerry_snapshot* snapshot, uint64_t* hash) {
  return call([&] { need(hash, "hash") = take(need(snapshot, "snapshot").snapshot.full_hash()); });
}

skerry_status skerry_first_difference(const skerry_snapshot* first, const skerry_snapshot* second,
                                      skerry_difference* difference, size_t size) {
  return call([&] {
    const Snapshot& ours = need(first, "first").snapshot;
    const Difference found = take(first_difference(ours, need(second, "second").snapshot));
    skerry_difference told{.kind = static_cast<std::int32_t>(found.kind),
                           .a = to_c(found.a),
                           .b = to_c(found.b),
                           .joint = to_c(found.joint)};
    found.message().copy(told.message, sizeof told.message - 1);
    write_one(difference, size, "difference", told);
  });
}

void skerry_snapshot_destroy(skerry_snapshot* snapshot) { delete snapshot; }
