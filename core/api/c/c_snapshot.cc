#include "core/api/c/buffers.h"
#include "core/api/c/handles.h"

using namespace skerry;
using namespace skerry::internal::c_api;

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
    const auto all = plain_span(static_cast<const std::byte*>(bytes), count, "bytes");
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

void skerry_snapshot_destroy(skerry_snapshot* snapshot) { delete snapshot; }
