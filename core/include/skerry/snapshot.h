// The whole state of a World or a Solver at one moment. See docs/snapshots.md.
#pragma once

#include <skerry/body.h>
#include <skerry/joint.h>
#include <skerry/result.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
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

  // Bytes that leave out what is in `base`: the result of an earlier `to_bytes`, which the receiver
  // has too. Any other base is refused.
  [[nodiscard]] Result<std::vector<std::byte>> to_bytes_since(
      std::span<const std::byte> base) const;
  static Result<Snapshot> from_bytes_since(std::span<const std::byte> base,
                                           std::span<const std::byte> bytes);

  // Of everything that can change the future. It costs as much as `to_bytes`.
  [[nodiscard]] Result<std::uint64_t> full_hash() const;

 private:
  friend struct internal::SnapshotAccess;
  std::unique_ptr<internal::SnapshotContent> content_;
};

enum class DifferenceKind : std::uint8_t {
  kNone,
  kBody,     // In `a`.
  kJoint,    // In `joint`.
  kContact,  // Between `a` and `b`.
  kWorld,    // In something else, such as the settings.
};

struct Difference {
  DifferenceKind kind = DifferenceKind::kNone;
  BodyId a{};
  BodyId b{};
  JointId joint{};
  std::string detail{};  // Such as "center: (0, 1, 0) against (0, 2, 0)". It is for people to read.

  explicit operator bool() const { return kind != DifferenceKind::kNone; }
  [[nodiscard]] std::string message() const;
};

// Looks at the settings, then at bodies and joints, oldest first, and then at contacts. It finds
// one whenever the snapshots' bytes differ.
Result<Difference> first_difference(const Snapshot& first, const Snapshot& second);

}  // namespace skerry
