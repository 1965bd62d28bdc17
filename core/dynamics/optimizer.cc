#include "core/dynamics/optimizer.h"

#include <algorithm>

#include "core/dynamics/sleep.h"

namespace skerry::internal::dynamics {
namespace {

// Each step earns credit for this many bodies, and a share of those awake. An island is never left
// half done: a large one runs up a debt that later steps pay off.
constexpr std::int64_t kBaseCredit = 32;
constexpr std::int64_t kSplitShare = 64;
constexpr std::int64_t kMoveShare = 32;
constexpr std::uint32_t kLooksPerCredit = 16;

// Bodies that have no constraints yet will mostly get about two each.
std::uint32_t expected_weight(const Group& group) {
  return std::max(group.weight(), 3 * group.bodies.size());
}

void earn(std::int64_t& credit, std::int64_t income) { credit = std::min(credit + income, income); }

void move_island_at(State& state, const Group& from, std::uint32_t lane, std::uint32_t to) {
  const std::uint32_t island = state.graph.island_of(from.bodies.read<std::uint32_t>(lane));
  state.optimizer.move_credit -= state.graph.size_of(island);
  move_island(state, island, to);
}

// Sheds islands until the group is of a good size, or only its largest island is left.
void shrink(State& state, std::uint32_t index) {
  OptimizerState& optimizer = state.optimizer;
  const auto group = [&]() -> const Group& { return state.storage.group(index); };
  for (std::uint32_t looks = 1; optimizer.move_credit > 0 && group().weight() > kFullWeight;
       ++looks) {
    const std::uint32_t count = group().bodies.size();
    const std::uint32_t lane = optimizer.cursor % count;
    const auto body = group().bodies.read<std::uint32_t>(lane);
    const std::uint32_t size = state.graph.size_of(state.graph.island_of(body));
    if (size == count) return;
    if (2 * size <= count) {
      const std::uint32_t target = open_group(state, group().pace);
      move_island_at(state, group(), lane, target);
    } else {
      ++optimizer.cursor;
      if (looks % kLooksPerCredit == 0) --optimizer.move_credit;
    }
  }
}

// Pours the lightest group into the next lightest, if it is too light and there is room.
void merge_lightest(State& state, Pace pace) {
  const Storage& storage = state.storage;
  std::uint32_t lightest = kNone;
  std::uint32_t next = kNone;
  const auto weight = [&](std::uint32_t index) {
    return index == kNone ? kNone : storage.group(index).weight();
  };
  for (const std::uint32_t index : storage.groups()) {
    if (weight(index) == 0 || storage.group(index).pace != pace) continue;
    if (weight(index) < weight(next)) next = index;
    if (weight(next) < weight(lightest)) std::swap(next, lightest);
  }
  if (next == kNone || weight(lightest) >= kMinWeight) return;
  if (weight(lightest) + weight(next) > kFullWeight + kMinWeight) return;
  const Group& from = storage.group(lightest);
  while (state.optimizer.move_credit > 0 && !from.bodies.empty()) {
    move_island_at(state, from, from.bodies.size() - 1, next);
  }
}

}  // namespace

std::uint32_t open_group(State& state, Pace pace) {
  Storage& storage = state.storage;
  std::uint32_t& open = state.optimizer.open_groups[static_cast<std::size_t>(pace)];
  if (!storage.is_live_group(open) || storage.group(open).pace != pace ||
      (state.settings.optimize_islands && expected_weight(storage.group(open)) >= kFullWeight)) {
    open = storage.new_group(pace);
  }
  return open;
}

void optimize(State& state) {
  if (!state.settings.optimize_islands) return;
  OptimizerState& optimizer = state.optimizer;
  const auto awake = static_cast<std::int64_t>(state.moving.size());
  earn(optimizer.split_credit, kBaseCredit + awake / kSplitShare);
  earn(optimizer.move_credit, kBaseCredit + awake / kMoveShare);

  while (optimizer.split_credit > 0) {
    const std::uint32_t visited = state.graph.split_one();
    if (visited == 0) break;
    optimizer.split_credit -= visited;
  }
  for (const Pace pace : kPaces) merge_lightest(state, pace);
  // Starting at another group each step keeps one giant from using up all the credit.
  const std::size_t count = state.storage.groups().size();
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t index = state.storage.groups()[(state.steps + i) % count];
    if (state.storage.group(index).weight() > kMaxWeight) shrink(state, index);
  }
}

}  // namespace skerry::internal::dynamics
