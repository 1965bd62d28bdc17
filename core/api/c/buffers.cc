#include "core/api/c/buffers.h"

#include <algorithm>
#include <cstdint>

namespace skerry::internal::c_api {
namespace {

// Beyond any struct that a release will have.
constexpr std::size_t kMaxStructSize = 4096;
// Beyond what memory holds, yet far from overflow. It catches a negative count.
constexpr bool kIs64Bit = sizeof(std::size_t) == 8;
constexpr std::size_t kMaxBytes = std::size_t{1} << (kIs64Bit ? 40 : 31);

template <class T, class Items>
void write_fixed_events(const Items& list, void* items, std::size_t size, std::size_t capacity,
                        std::size_t* count) {
  if (capacity > 0 && size != sizeof(T)) {
    refuse(SKERRY_INVALID_ARGUMENT, "size",
           "must be " + std::to_string(sizeof(T)) + " for this kind of event, not " +
               std::to_string(size));
  }
  write_plain_list(list, static_cast<T*>(items), capacity, count, "items");
}

}  // namespace

void check_array(const void* items, std::size_t size, std::size_t count, std::string_view field) {
  if (count == 0) return;
  if (items == nullptr) refuse(SKERRY_INVALID_ARGUMENT, field, "is null");
  if (count > kMaxBytes / std::clamp<std::size_t>(size, 1, kMaxStructSize)) {
    refuse(SKERRY_LIMIT_EXCEEDED, field,
           std::to_string(count) + " items are more than " + (kIs64Bit ? "1 TiB" : "2 GiB"));
  }
}

void check_struct_size(std::size_t size, std::string_view field) {
  // The lower bound catches `sizeof pointer`. An older struct may be less strictly aligned than
  // today's, so only the smallest field's size must divide this one.
  if (size <= sizeof(void*) || size > kMaxStructSize || size % sizeof(std::uint32_t) != 0) {
    refuse(SKERRY_INVALID_ARGUMENT, field,
           "needs the size of its struct, which cannot be " + std::to_string(size));
  }
}

void read_bytes(std::span<std::byte> ours, std::span<const std::byte> theirs,
                std::string_view field) {
  const std::size_t shared = std::min(ours.size(), theirs.size());
  std::memcpy(ours.data(), theirs.data(), shared);
  for (std::size_t i = shared; i < theirs.size(); ++i) {
    if (theirs[i] != std::byte{0}) {
      refuse(SKERRY_UNSUPPORTED, field,
             "sets a field at byte " + std::to_string(i) + ", which this release lacks");
    }
  }
}

void write_bytes(std::span<std::byte> theirs, std::span<const std::byte> ours) {
  const std::size_t shared = std::min(ours.size(), theirs.size());
  std::memcpy(theirs.data(), ours.data(), shared);
  std::ranges::fill(theirs.subspan(shared), std::byte{0});
}

bool report_length(std::size_t length, const void* items, std::size_t capacity,
                   std::size_t* count) {
  need(count, "count") = length;
  if (items == nullptr) return false;
  if (length > capacity) {
    refuse(SKERRY_BUFFER_TOO_SMALL, "capacity",
           "must be at least " + std::to_string(length) + ", not " + std::to_string(capacity));
  }
  return true;
}

void write_events(const Events& events, std::int32_t kind, void* items, std::size_t size,
                  std::size_t capacity, std::size_t* count) {
  const auto pairs = [&](std::span<const BodyPair> list) {
    write_list(list, static_cast<skerry_body_pair*>(items), size, capacity, count, "items");
  };
  const auto bodies = [&](std::span<const BodyId> list) {
    write_fixed_events<skerry_body_id>(list, items, size, capacity, count);
  };
  switch (kind) {
    case SKERRY_EVENTS_CONTACT_BEGINS:
      return write_list(events.contact_begins, static_cast<skerry_contact_begin*>(items), size,
                        capacity, count, "items");
    case SKERRY_EVENTS_CONTACT_ENDS:
      return pairs(events.contact_ends);
    case SKERRY_EVENTS_SENSOR_ENTERS:
      return pairs(events.sensor_enters);
    case SKERRY_EVENTS_SENSOR_EXITS:
      return pairs(events.sensor_exits);
    case SKERRY_EVENTS_SLEPT:
      return bodies(events.slept);
    case SKERRY_EVENTS_WOKE:
      return bodies(events.woke);
    case SKERRY_EVENTS_MOVED:
      return bodies(events.moved);
    case SKERRY_EVENTS_LOST:
      return bodies(events.lost);
    case SKERRY_EVENTS_BROKEN_JOINTS:
      return write_fixed_events<skerry_joint_id>(events.broken_joints, items, size, capacity,
                                                 count);
    case SKERRY_EVENTS_CONTACT_HITS:
      return write_list(events.contact_hits, static_cast<skerry_contact_hit*>(items), size,
                        capacity, count, "items");
    default:
      refuse(SKERRY_INVALID_ARGUMENT, "kind", std::to_string(kind) + " is not one of its values");
  }
}

}  // namespace skerry::internal::c_api
