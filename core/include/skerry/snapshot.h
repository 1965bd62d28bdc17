// A world's whole state at one moment. See docs/snapshots.md.
#pragma once

#include <skerry/result.h>

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace skerry {

namespace internal {
struct WorldState;
struct WorldAccess;
}  // namespace internal

class Snapshot {
 public:
  // Holds nothing, until World::snapshot fills it.
  Snapshot();
  Snapshot(Snapshot&& other) noexcept;
  Snapshot& operator=(Snapshot&& other) noexcept;
  ~Snapshot();

  // Portable bytes, shapes included, that every later release opens.
  [[nodiscard]] Result<std::vector<std::byte>> to_bytes() const;
  static Result<Snapshot> from_bytes(std::span<const std::byte> bytes);

 private:
  friend struct internal::WorldAccess;
  std::unique_ptr<internal::WorldState> state_;
};

}  // namespace skerry
