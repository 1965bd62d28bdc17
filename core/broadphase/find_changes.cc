// Works out which pairs began and ended from the old and new boxes alone, with no set of pairs.
//
// Against a proxy that stayed, both boxes are simply tested. When both proxies changed, one of them
// must report the pair:
// - if it began, the lower id does;
// - if it ended, the one with the larger shift does. The other's new box is within that shift of
//   its old one, so a search that much wider finds it;
// - if it ended and one jumped too far for that, the other finds its ghost.
#include <algorithm>

#include "core/broadphase/broad_phase.h"
#include "core/broadphase/search.h"
#include "core/math/bounds.h"

namespace skerry::internal {

using broad::first_lane;
using broad::kInfinity;
using broad::LaneSet;
using broad::Node;
using broad::without_first;

// Finds the pairs that one change accounts for.
class BroadPhase::ChangeFinder {
 public:
  ChangeFinder(const BroadPhase& owner, const Change& change, std::vector<ProxyPair>& began,
               std::vector<ProxyPair>& ended)
      : owner_(owner),
        change_(change),
        proxy_(owner.proxies_[change.id]),
        before_(change.before),
        now_(proxy_.bounds),
        began_(began),
        ended_(ended) {}

  void run() const {
    if (proxy_.kind == Kind::kAbsent) return;
    if (change_.before == kEmptyBounds) {
      compare_within(proxy_.bounds, Wanted::kBegan);
      return;
    }
    if (change_.shift == kInfinity) {
      compare_within(proxy_.bounds, Wanted::kBegan);
      compare_within(change_.before, Wanted::kEnded);
    } else {
      constexpr float kRoundUp = 1.000001f;
      compare_within(merge(inflate(change_.before, kRoundUp * change_.shift), proxy_.bounds),
                     Wanted::kBoth);
    }
    search(owner_.ghosts_, change_.before, [&](const Node& node, LaneSet lanes) {
      for (; lanes != 0; lanes = without_first(lanes)) {
        compare_with_ghost(owner_.changes_[node.id(first_lane(lanes))]);
      }
    });
  }

 private:
  enum class Wanted : std::uint8_t { kBegan, kEnded, kBoth };

  void compare_within(const Bounds& region, Wanted wanted) const {
    const LaneSet may_begin = wanted == Wanted::kEnded ? 0 : broad::kAllLanes;
    const LaneSet may_end = wanted == Wanted::kBegan ? 0 : broad::kAllLanes;
    const LaneSet may_end_marked = wanted == Wanted::kBoth ? broad::kAllLanes : 0;
    const auto compare = [&](const Node& node, LaneSet lanes) {
      const LaneSet before = overlapping(node, before_);
      const LaneSet now = overlapping(node, now_);
      const LaneSet marked = node.marked();
      const LaneSet begin = now & may_begin & (marked | ~before);
      const LaneSet end = ~now & ((marked & may_end_marked) | (~marked & before & may_end));
      for (lanes &= begin | end; lanes != 0; lanes = without_first(lanes)) {
        const unsigned lane = first_lane(lanes);
        const bool overlaps_now = (now >> lane & 1) != 0;
        if ((marked >> lane & 1) == 0 || reports(node.id(lane), overlaps_now)) {
          (overlaps_now ? began_ : ended_).push_back(pair_with(node.id(lane)));
        }
      }
    };
    if (proxy_.kind == Kind::kMoving) search(owner_.statics_, region, compare);
    search(owner_.movers_, region, compare);
  }

  // Whether the pair with another changed proxy has changed, and is this one's to report.
  [[nodiscard]] bool reports(std::uint32_t id, bool overlaps_now) const {
    const Change& other = owner_.changes_[owner_.proxies_[id].change];
    const bool by_shift = !overlaps_now && other.shift != change_.shift;
    const bool is_ours = by_shift ? other.shift < change_.shift : change_.id < id;
    return is_ours && overlaps(change_.before, other.before) != overlaps_now;
  }

  void compare_with_ghost(const Change& ghost) const {
    if (ghost.shift != kInfinity) return;  // Its proxy has been removed since.
    if (change_.shift == kInfinity && ghost.id <= change_.id) return;
    const Proxy& other = owner_.proxies_[ghost.id];
    if (other.kind == Kind::kStatic && proxy_.kind == Kind::kStatic) return;
    if (!overlaps(proxy_.bounds, other.bounds)) ended_.push_back(pair_with(ghost.id));
  }

  [[nodiscard]] ProxyPair pair_with(std::uint32_t id) const {
    return {std::min(id, change_.id), std::max(id, change_.id)};
  }

  const BroadPhase& owner_;
  const Change& change_;
  const Proxy& proxy_;
  broad::WideBounds before_;
  broad::WideBounds now_;
  std::vector<ProxyPair>& began_;
  std::vector<ProxyPair>& ended_;
};

void BroadPhase::find_changes(std::uint32_t first, std::uint32_t last,
                              std::vector<ProxyPair>& began, std::vector<ProxyPair>& ended) const {
  for (std::uint32_t i = first; i < last; ++i) ChangeFinder(*this, changes_[i], began, ended).run();
}

}  // namespace skerry::internal
