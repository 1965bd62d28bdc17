#include "core/collision/broadphase/broad_phase.h"

#include <algorithm>

#include "core/collision/broadphase/search.h"
#include "core/math/bounds.h"

namespace skerry::internal::collision {

using broad::kInfinity;
using broad::kNone;
using broad::LaneSet;

namespace {

// The search for lost pairs widens by a box's shift. Past its own half extent, it usually costs
// less to keep the old box in a tree of its own. Where boxes are sparse a wide search meets few,
// so the limit is the room around the box in its node, up to this many half extents.
constexpr float kLongestShift = 4;

bool is_jump(const broad::Tree& tree, std::uint32_t id, const Bounds& before, float shift) {
  const Vec3 half = half_extents(before);
  if (shift <= largest(half)) return false;
  const broad::TreeSlot above = tree.node(tree.place(id) / broad::kWidth).parent;
  if (above == kNone || shift > kLongestShift * largest(half)) return true;
  return shift > 2 * smallest(half_extents(tree.entry(above).bounds) - half);
}

}  // namespace

void BroadPhase::insert(std::uint32_t id, const Bounds& bounds, bool is_static) {
  id -= base_;
  if (id >= proxies_.size()) proxies_.resize(id + 1);
  ProxyRecord& proxy = proxies_.edit(id);
  proxy.bounds = bounds;
  proxy.kind = is_static ? ProxyKind::kStatic : ProxyKind::kMoving;
  change_of(id) = {kEmptyBounds, id};
  tree_of(proxy).insert(id, bounds);
}

void BroadPhase::remove(std::uint32_t id) {
  id -= base_;
  ProxyRecord& proxy = proxies_.edit(id);
  tree_of(proxy).remove(id);
  proxy.kind = ProxyKind::kAbsent;
  if (proxy.change != kNone) changes_[proxy.change] = {kEmptyBounds, id};
}

void BroadPhase::move(std::uint32_t id, const Bounds& bounds) {
  id -= base_;
  ProxyRecord& proxy = proxies_.edit(id);
  Change& change = change_of(id);
  if (change.shift != kInfinity && change.before != kEmptyBounds) {
    change.shift = max(-clearance(bounds, change.before), 0);
    if (is_jump(tree_of(proxy), id, change.before, change.shift)) {
      change.shift = kInfinity;
      old_boxes_.insert(proxy.change, change.before);
    }
  }
  proxy.bounds = bounds;
  tree_of(proxy).move(id, bounds);
}

BroadPhase::Change& BroadPhase::change_of(std::uint32_t id) {
  ProxyRecord& proxy = proxies_.edit(id);
  if (proxy.change == kNone) {
    proxy.change = changes_.size();
    changes_.push_back({proxy.bounds, id});
  }
  return changes_[proxy.change];
}

void BroadPhase::commit() {
  for (const Change& change : changes_) {
    ProxyRecord& proxy = proxies_.edit(change.id);
    proxy.change = kNone;
    if (proxy.may_graze) proxy.may_graze = proxy.bounds == change.before;
    if (proxy.kind != ProxyKind::kAbsent) tree_of(proxy).unmark(change.id);
  }
  changes_.clear();
  old_boxes_.clear();
}

void BroadPhase::find_grazing(std::vector<ProxyPair>& pairs) const {
  if (!has_shifted_) return;
  for (const Change& change : changes_) {
    const ProxyRecord& proxy = proxies_[change.id];
    if (!proxy.may_graze || change.before == kEmptyBounds || change.before == proxy.bounds)
      continue;
    const std::uint32_t id = base_ + change.id;
    query(proxy.bounds, proxy.kind == ProxyKind::kStatic ? Among::kMoving : Among::kAll,
          [&](std::uint32_t other) {
            if (other == id || !grazes(change.before, committed_bounds(other))) return;
            pairs.push_back({std::min(other, id), std::max(other, id)});
          });
  }
}

BroadPhase BroadPhase::rebased(std::uint32_t base) const {
  BroadPhase copy;
  copy.base_ = base;
  copy.has_shifted_ = has_shifted_;
  for (std::uint32_t id = 0; id < proxies_.size(); ++id) {
    const ProxyRecord& proxy = proxies_[id];
    const Bounds& committed = committed_bounds(base_ + id);
    if (proxy.kind == ProxyKind::kAbsent || committed == kEmptyBounds) continue;
    copy.insert(base + id, committed, proxy.kind == ProxyKind::kStatic);
    copy.proxies_.edit(id).may_graze = proxy.may_graze;
  }
  // Each entry's `before` is empty as yet, which would clear that flag.
  for (Change& change : copy.changes_) change.before = copy.proxies_[change.id].bounds;
  copy.commit();
  for (const Change& change : changes_) {
    const ProxyRecord& proxy = proxies_[change.id];
    if (proxy.kind == ProxyKind::kAbsent) continue;
    if (change.before == kEmptyBounds) {
      copy.insert(base + change.id, proxy.bounds, proxy.kind == ProxyKind::kStatic);
    } else {
      copy.move(base + change.id, proxy.bounds);
    }
  }
  return copy;
}

void BroadPhase::shift_origin(Vec3 origin) {
  for (ProxyRecord& proxy : proxies_.edit_all()) {
    if (proxy.kind == ProxyKind::kAbsent) continue;
    proxy.bounds = shifted(proxy.bounds, origin);
    proxy.may_graze = true;
  }
  for (Change& change : changes_) {
    if (change.before == kEmptyBounds) continue;
    change.before = shifted(change.before, origin);
    if (change.shift != kInfinity)
      change.shift = max(-clearance(proxies_[change.id].bounds, change.before), 0);
  }
  for (broad::Tree* tree : {&statics_, &movers_, &old_boxes_}) tree->shift_origin(origin);
  has_shifted_ = true;
}

void BroadPhase::query(const Bounds& bounds, Among among,
                       FunctionRef<void(std::uint32_t)> visit) const {
  const auto visit_own = [&](std::uint32_t id) { visit(base_ + id); };
  if (among != Among::kMoving) search(statics_, bounds, visit_own);
  if (among != Among::kStatic) search(movers_, bounds, visit_own);
}

void BroadPhase::query_region(FunctionRef<bool(const Bounds&)> may_meet,
                              FunctionRef<void(std::uint32_t)> visit) const {
  const auto visit_own = [&](std::uint32_t id) { visit(base_ + id); };
  search_region(statics_, may_meet, visit_own);
  search_region(movers_, may_meet, visit_own);
}

void BroadPhase::cast(const Bounds& bounds, Vec3 translation,
                      FunctionRef<float(std::uint32_t)> visit, Among among) const {
  const broad::MovingBox box(bounds, translation);
  float limit = 1;
  const auto visit_own = [&](std::uint32_t id) { return visit(base_ + id); };
  if (among != Among::kMoving) sweep(statics_, box, limit, visit_own);
  if (among != Among::kStatic) sweep(movers_, box, limit, visit_own);
}

std::size_t BroadPhase::bytes() const {
  return proxies_.size() * sizeof(ProxyRecord) + changes_.size() * sizeof(Change) +
         statics_.bytes() + movers_.bytes() + old_boxes_.bytes();
}

bool BroadPhase::is_valid() const {
  return is_valid(statics_, ProxyKind::kStatic) && is_valid(movers_, ProxyKind::kMoving);
}

bool BroadPhase::is_valid(const broad::Tree& tree, ProxyKind kind) const {
  auto unseen = std::ranges::count(proxies_, kind, &ProxyRecord::kind);
  std::vector<std::uint32_t> pending;
  if (!tree.empty()) pending.push_back(tree.root());
  while (!pending.empty()) {
    const std::uint32_t index = pending.back();
    pending.pop_back();
    const broad::TreeNode& node = tree.node(index);
    if (index != tree.root() && std::popcount(node.used) < 2) return false;
    for (LaneSet rest = node.used; rest != 0; rest = broad::without_first(rest)) {
      const unsigned lane = broad::first_lane(rest);
      const broad::TreeSlot place = index * broad::kWidth + lane;
      const broad::TreeEntry entry = node.entry(lane);
      if ((node.branches >> lane & 1) != 0) {
        if (tree.node(entry.child).parent != place) return false;
        if (tree.summary(entry.child) != entry) return false;
        pending.push_back(entry.child);
        continue;
      }
      const std::uint32_t id = node.id(lane);
      const ProxyRecord& proxy = proxies_[id];
      const broad::TreeEntry expected{proxy.bounds, proxy.change == kNone ? id : id | broad::kMark};
      if (proxy.kind != kind || entry != expected || tree.place(id) != place) return false;
      --unseen;
    }
  }
  return unseen == 0;
}

}  // namespace skerry::internal::collision
