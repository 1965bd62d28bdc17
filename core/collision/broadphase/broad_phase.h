// Tracks which boxes overlap, at a cost that follows the boxes that changed.
#pragma once

#include <skerry/math.h>

#include <compare>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/function_ref.h"
#include "core/collision/broadphase/tree.h"

namespace skerry::internal::collision {

struct ProxyPair {
  std::uint32_t low = 0;  // low < high.
  std::uint32_t high = 0;

  friend auto operator<=>(const ProxyPair&, const ProxyPair&) = default;
};

// Callers choose the ids, which should be small. Boxes are finite. Two static proxies never pair.
// Changes show in queries at once.
class BroadPhase {
 public:
  // A new proxy has no pairs yet, even if its id was in use since the last `commit`.
  void insert(std::uint32_t id, const Bounds& bounds, bool is_static);
  // The proxy's pairs vanish without a report.
  void remove(std::uint32_t id);
  void move(std::uint32_t id, const Bounds& bounds);
  [[nodiscard]] const Bounds& bounds(std::uint32_t id) const { return proxies_[id - base_].bounds; }
  // As they were at the last `commit`: kEmptyBounds if the proxy is new since.
  [[nodiscard]] const Bounds& committed_bounds(std::uint32_t id) const {
    const ProxyRecord& proxy = proxies_[id - base_];
    return proxy.change == broad::kNone ? proxy.bounds : changes_[proxy.change].before;
  }

  // How many entries have changed since the last `commit`.
  [[nodiscard]] std::uint32_t changed_count() const { return changes_.size(); }
  // Appends the pairs that began or ceased to overlap since the last `commit`, on account of the
  // changed entries from `first` up to `last`. Over all entries, each comes once, in no fixed
  // order. Threads may take different ranges at once.
  void find_changes(std::uint32_t first, std::uint32_t last, std::vector<ProxyPair>& began,
                    std::vector<ProxyPair>& ended) const;
  // Rounding in `shift_origin` keeps the order of coordinates, but can make unequal ones equal. So
  // two boxes may come to graze with no report. Such a pair is appended here when either next
  // changes, if they still overlap. So are some that were reported, and some come twice.
  void find_grazing(std::vector<ProxyPair>& pairs) const;
  // Whether a proxy may be in such a pair.
  [[nodiscard]] bool may_graze(std::uint32_t id) const { return proxies_[id - base_].may_graze; }
  void suspect_grazing(std::uint32_t id) {
    proxies_.edit(id - base_).may_graze = has_shifted_ = true;
  }
  void commit();

  // A copy whose ids count from `base`, as these do from their own. The default is 0.
  [[nodiscard]] BroadPhase rebased(std::uint32_t base) const;

  // Subtracts `origin` from every box. It is no change.
  void shift_origin(Vec3 origin);
  void release_spare_memory() { changes_.shrink_to_fit(); }

  enum class Among : std::uint8_t { kStatic = 1, kMoving = 2, kAll = 3 };
  void query(const Bounds& bounds, Among among, FunctionRef<void(std::uint32_t)> visit) const;
  // For a region of any form. Visits at least the proxies whose boxes pass the test, which must
  // pass any box around one that does. Which others it visits follows from history.
  void query_region(FunctionRef<bool(const Bounds&)> may_meet,
                    FunctionRef<void(std::uint32_t)> visit) const;
  // Visits the proxies that `bounds` meets on its way along `translation`, roughly nearest first.
  // `visit` returns the fraction of the way beyond which nothing more is wanted.
  void cast(const Bounds& bounds, Vec3 translation, FunctionRef<float(std::uint32_t)> visit,
            Among among = Among::kAll) const;

  // Whether the structure is sound. For tests.
  [[nodiscard]] bool is_valid() const;
  // What a copy takes.
  [[nodiscard]] std::size_t bytes() const;

 private:
  class ChangeFinder;

  enum class ProxyKind : std::uint8_t { kAbsent, kStatic, kMoving };

  struct ProxyRecord {
    Bounds bounds;
    std::uint32_t change = broad::kNone;
    ProxyKind kind = ProxyKind::kAbsent;
    bool may_graze = false;
  };

  struct Change {
    Bounds before;  // At the last commit. Empty for a new proxy.
    std::uint32_t id = 0;
    // How far the old box sticks out of the new one. Infinite once it is in `old_boxes_`.
    float shift = 0;
  };

  Change& change_of(std::uint32_t id);
  broad::Tree& tree_of(const ProxyRecord& proxy) {
    return proxy.kind == ProxyKind::kStatic ? statics_ : movers_;
  }
  [[nodiscard]] bool is_valid(const broad::Tree& tree, ProxyKind kind) const;

  // All that follows holds ids less this.
  std::uint32_t base_ = 0;
  TrackedArray<ProxyRecord> proxies_;
  std::vector<Change> changes_;
  bool has_shifted_ = false;
  // Proxies that have changed are marked in these two. Threads may search the first while one
  // edits the second, so each has a cache line of its own.
  alignas(64) broad::Tree statics_;
  alignas(64) broad::Tree movers_;
  // The old boxes of proxies that have jumped far since the last commit, by index of change.
  broad::Tree old_boxes_;
};

}  // namespace skerry::internal::collision
