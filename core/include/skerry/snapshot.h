// The whole state of a World or a Solver at one moment. See docs/snapshots.md.
#pragma once

#include <skerry/result.h>

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace skerry {

namespace internal {
struct SnapshotContent;
struct SnapshotAccess;
}  // namespace internal

class Snapshot {
 public:
  // Holds nothing, until a call of `snapshot` fills it.
  Snapshot();
  Snapshot(Snapshot&& other) noexcept;
  Snapshot& operator=(Snapshot&& other) noexcept;
  ~Snapshot();

  // Portable bytes, shapes included, that every later release opens.
  [[nodiscard]] Result<std::vector<std::byte>> to_bytes() const;
  static Result<Snapshot> from_bytes(std::span<const std::byte> bytes);

 private:
  friend struct internal::SnapshotAccess;
  std::unique_ptr<internal::SnapshotContent> content_;
};

}  // namespace skerry
