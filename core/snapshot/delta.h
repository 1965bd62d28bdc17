// One string of bytes as edits of another: runs that are copied from it, and bytes that are new.
// docs/snapshots.md has the layout. It knows nothing of what the bytes mean, so edits that were
// stored apply in any later release.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace skerry::internal::snapshot {

// The same on every CPU, and in every release.
std::uint64_t hash_bytes(std::span<const std::byte> bytes);

std::vector<std::byte> find_edits(std::span<const std::byte> base,
                                  std::span<const std::byte> target);
// Nothing, if the edits are malformed.
std::optional<std::vector<std::byte>> apply_edits(std::span<const std::byte> base,
                                                  std::span<const std::byte> edits);

}  // namespace skerry::internal::snapshot
