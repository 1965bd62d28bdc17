// Works out which pairs began and ended from the old and new boxes alone, with no set of pairs.
//
// Against a proxy that stayed, both boxes are simply tested. When both proxies changed, one of them
// must report the pair:
// - if it began, the inner one does: that whose new box has the higher least x;
// - if it ended, the inner one does too if the box around its old and new ones meets the other;
// - if not, the one with the larger shift does. The other's new box is within that shift of its old
//   one, so a search that much wider finds it;
// - if it ended and one jumped too far for that, the other finds its old box in `old_boxes_`.
//
// So a large box need not look at what lies in its core, and its cost follows its border.
#include <algorithm>
#include <span>

#include "core/collision/broadphase/broad_phase.h"
#include "core/collision/broadphase/search.h"
#include "core/collision/broadphase/short_list.h"
#include "core/math/bounds.h"

namespace skerry::internal::collision {

using broad::kInfinity;
using broad::LaneSet;
using broad::TreeNode;
using broad::WideBounds;

namespace {

// a && b, without a branch.
bool all(bool a, bool b) { return (static_cast<int>(a) & static_cast<int>(b)) != 0; }

}  // namespace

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
    if (proxy_.kind == ProxyKind::kAbsent) return;
    if (change_.before == kEmptyBounds) {
      compare_within(proxy_.bounds, Wanted::kBegan);
      return;
    }
    if (change_.shift == kInfinity) {
      compare_within(proxy_.bounds, Wanted::kBegan);
      compare_within(change_.before, Wanted::kEnded);
    } else {
      constexpr float kRoundUp = 1.000001f;  // Covers the rounding of the shift.
      compare_within(merge(inflate(change_.before, kRoundUp * change_.shift), proxy_.bounds),
                     Wanted::kBoth);
    }
    search(owner_.old_boxes_, change_.before,
           [&](std::uint32_t change) { compare_with_old_box(owner_.changes_[change]); });
  }

 private:
  enum class Wanted : std::uint8_t { kBegan, kEnded, kBoth };

  // Those lanes of a node whose pairs have changed, or may have if they are marked.
  struct Suspects {
    const TreeNode* node;
    LaneSet lanes;
    LaneSet now;
  };
  struct Suspect {
    std::uint32_t id;
    bool overlaps_now;
  };
  template <class Item>
  using List = broad::ShortList<Item, broad::kBatch * broad::kWidth>;

  void compare_within(const Bounds& bounds, Wanted wanted) const {
    const WideBounds region(bounds);
    for (const broad::Tree* tree : {&owner_.statics_, &owner_.movers_}) {
      if (tree == &owner_.statics_ && proxy_.kind == ProxyKind::kStatic) continue;
      const auto compare = [&](std::span<const std::uint32_t> batch) {
        broad::ShortList<Suspects, broad::kBatch> found;
        for (const std::uint32_t index : batch) {
          const Suspects suspects = suspects_in(tree->node(index), region, wanted);
          found.add_if(suspects.lanes != 0, suspects);
        }
        report(found.items());
      };
      search_nodes(*tree, region, compare,
                   [&](const TreeNode& node) { return lying_inside(node, WideBounds(core())); });
    }
  }

  // What is within each side that moved, both before and now, and always within the side of least
  // x. A proxy in there that stayed overlaps both boxes or neither. One that changed is the inner
  // one of its pair, and if it overlapped before, the box around its own two still does.
  [[nodiscard]] Bounds core() const {
    const Bounds& before = change_.before;
    const Bounds& now = proxy_.bounds;
    const auto low = [](float a, float b) { return a == b ? -kInfinity : max(a, b); };
    const auto high = [](float a, float b) { return a == b ? kInfinity : min(a, b); };
    return {
        {max(before.min.x, now.min.x), low(before.min.y, now.min.y), low(before.min.z, now.min.z)},
        {high(before.max.x, now.max.x), high(before.max.y, now.max.y),
         high(before.max.z, now.max.z)}};
  }

  [[nodiscard]] Suspects suspects_in(const TreeNode& node, const WideBounds& region,
                                     Wanted wanted) const {
    const LaneSet near = overlapping(node, region) & ~node.branches;
    const LaneSet before = overlapping(node, before_);
    const LaneSet now = overlapping(node, now_);
    const LaneSet marked = node.marked();
    LaneSet lanes = near & (marked | (before ^ now));
    if (wanted == Wanted::kBegan) lanes &= now;
    if (wanted == Wanted::kEnded) lanes &= ~now & ~marked;
    return {&node, lanes, now};
  }

  void report(std::span<Suspects> nodes) const {
    List<std::uint32_t> began;
    List<std::uint32_t> ended;
    List<Suspect> marked;
    const auto add_if = [&](bool changed, Suspect suspect) {
      began.add_if(all(changed, suspect.overlaps_now), suspect.id);
      ended.add_if(all(changed, !suspect.overlaps_now), suspect.id);
    };
    // One flat loop over every node's lanes, so that it ends only once.
    for (std::size_t i = 0; i < nodes.size(); i += nodes[i].lanes == 0 ? 1 : 0) {
      auto& [node, lanes, now] = nodes[i];
      const unsigned lane = broad::first_lane(lanes);
      lanes = broad::without_first(lanes);
      const Suspect suspect{node->id(lane), (now >> lane & 1) != 0};
      const bool is_marked = (node->children[lane] & broad::kMark) != 0;
      marked.add_if(is_marked, suspect);
      add_if(!is_marked, suspect);
    }
    List<Suspect> changed;
    for (const Suspect suspect : marked.items()) {
      changed.add_if(overlaps(change_.before, change_of(suspect).before) != suspect.overlaps_now,
                     suspect);
    }
    for (const Suspect suspect : changed.items()) add_if(is_ours_to_report(suspect), suspect);
    for (const std::uint32_t id : began.items()) began_.push_back(pair_with(id));
    for (const std::uint32_t id : ended.items()) ended_.push_back(pair_with(id));
  }

  [[nodiscard]] const Change& change_of(Suspect marked) const {
    return owner_.changes_[owner_.proxies_[marked.id].change];
  }

  // For a pair that began or ended, with a proxy that has changed too.
  [[nodiscard]] bool is_ours_to_report(Suspect suspect) const {
    const Change& other = change_of(suspect);
    const Bounds& ours = proxy_.bounds;
    const Bounds& theirs = owner_.proxies_[suspect.id].bounds;
    const bool is_lower_id = change_.id < suspect.id;
    const bool is_inner = ours.min.x == theirs.min.x ? is_lower_id : ours.min.x > theirs.min.x;
    if (suspect.overlaps_now) return is_inner;
    if (other.shift == kInfinity) return false;
    if (is_inner ? overlaps(merge(change_.before, ours), theirs)
                 : overlaps(merge(other.before, theirs), ours)) {
      return is_inner;
    }
    return other.shift == change_.shift ? is_lower_id : other.shift < change_.shift;
  }

  void compare_with_old_box(const Change& jumped) const {
    if (jumped.shift != kInfinity) return;  // Its proxy has been removed since.
    if (change_.shift == kInfinity && jumped.id <= change_.id) return;
    const ProxyRecord& other = owner_.proxies_[jumped.id];
    if (other.kind == ProxyKind::kStatic && proxy_.kind == ProxyKind::kStatic) return;
    if (!overlaps(proxy_.bounds, other.bounds)) ended_.push_back(pair_with(jumped.id));
  }

  [[nodiscard]] ProxyPair pair_with(std::uint32_t id) const {
    return {owner_.base_ + std::min(id, change_.id), owner_.base_ + std::max(id, change_.id)};
  }

  const BroadPhase& owner_;
  const Change& change_;
  const ProxyRecord& proxy_;
  WideBounds before_;
  WideBounds now_;
  std::vector<ProxyPair>& began_;
  std::vector<ProxyPair>& ended_;
};

void BroadPhase::find_changes(std::uint32_t first, std::uint32_t last,
                              std::vector<ProxyPair>& began, std::vector<ProxyPair>& ended) const {
  for (std::uint32_t i = first; i < last; ++i) ChangeFinder(*this, changes_[i], began, ended).run();
}

}  // namespace skerry::internal::collision
