// The whole state of a World or a Solver at one moment. See docs/snapshots.md.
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
struct BackendState;
struct BackendAccess;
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
  friend struct internal::WorldAccess;
  friend struct internal::BackendAccess;
  std::unique_ptr<internal::WorldState> state_;
  // Counts only while `state_` is null. It is never shared: this pointer carries its own deleter.
  std::shared_ptr<internal::BackendState> backend_state_;
};

}  // namespace skerry
