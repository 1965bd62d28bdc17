// Tracks which boxes overlap, at a cost that follows the boxes that changed.
#pragma once

#include <skerry/math.h>

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/function_ref.h"

namespace skerry::internal {

struct ProxyPair {
  std::uint32_t low = 0;  // low < high.
  std::uint32_t high = 0;

  friend auto operator<=>(const ProxyPair&, const ProxyPair&) = default;
};

// Callers choose the ids, which should be small. Two static proxies never pair. It is plain data: a
// copy is a snapshot. Changes show in queries at once.
class BroadPhase {
 public:
  // A new proxy has no pairs yet, even if its id was in use since the last `commit`.
  void insert(std::uint32_t id, const Bounds& bounds, bool is_static);
  // The proxy's pairs vanish without a report.
  void remove(std::uint32_t id);
  void move(std::uint32_t id, const Bounds& bounds);
  [[nodiscard]] const Bounds& bounds(std::uint32_t id) const;

  // How many entries have changed since the last `commit`.
  [[nodiscard]] std::uint32_t changed_count() const;
  // Appends the pairs that began or ceased to overlap since the last `commit`, on account of the
  // changed entries from `first` up to `last`. Over all entries, each comes once, in no fixed
  // order. Threads may take different ranges at once.
  void find_changes(std::uint32_t first, std::uint32_t last, std::vector<ProxyPair>& began,
                    std::vector<ProxyPair>& ended) const;
  void commit();

  enum class Among : std::uint8_t { kStatic = 1, kMoving = 2, kAll = 3 };
  void query(const Bounds& bounds, Among among, FunctionRef<void(std::uint32_t)> visit) const;
  // Visits the proxies that `bounds` meets on its way along `translation`, roughly nearest first.
  // `visit` returns the fraction of the way beyond which nothing more is wanted.
  void cast(const Bounds& bounds, Vec3 translation, FunctionRef<float(std::uint32_t)> visit) const;

  // Whether the structure is sound. For tests.
  [[nodiscard]] bool is_valid() const;
};

}  // namespace skerry::internal
