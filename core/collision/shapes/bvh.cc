// Built from the top by the binned surface area heuristic (Wald, 2007), on a sample of each range.
#include "core/collision/shapes/bvh.h"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace skerry::internal::collision {
namespace {

constexpr int kBins = 16;
constexpr std::size_t kSamples = 128;
// Ranges this small are cut at multiples of four, which fills the lanes of the lowest nodes.
constexpr std::size_t kSmallRange = 16;
// Below this depth ranges are halved, so 2^24 items need at most 12 levels more.
constexpr int kMaxHeuristicDepth = kMaxBvhDepth - 14;

// An item keeps its number in the spare lane of `low`, where a float holds it exactly up to 2^24.
struct ItemBox {
  Float4 low = splat4(kEmptyBounds.min.x);
  Float4 high = splat4(kEmptyBounds.max.x);

  void include(const ItemBox& other) {
    low = min(low, other.low);
    high = max(high, other.high);
  }
  [[nodiscard]] float half_area() const {
    const Float4 size = high - low;
    return size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
  }
  // Twice the centre.
  [[nodiscard]] float key(int axis) const { return low[axis] + high[axis]; }
  [[nodiscard]] float item() const { return low[3]; }
};

using ItemSpan = std::span<ItemBox>;

// The axis along which the items' keys spread most.
struct Spread {
  int axis = 0;
  float start = 0;
  float width = 0;
};

std::size_t sample_stride(ItemSpan items) { return (items.size() / kSamples) | 1; }

Spread widest_spread(ItemSpan items) {
  ItemBox keys;
  for (std::size_t i = 0; i < items.size(); i += sample_stride(items)) {
    const Float4 key = items[i].low + items[i].high;
    keys.include({key, key});
  }
  const Float4 size = keys.high - keys.low;
  int axis = size[1] > size[0] ? 1 : 0;
  if (size[2] > size[axis]) axis = 2;
  return {axis, keys.low[axis], size[axis]};
}

// The key at which a cut gives the least sum, over both sides, of area times count.
float cheapest_cut(ItemSpan items, const Spread& spread) {
  std::array<ItemBox, kBins> boxes;
  std::array<float, kBins> counts{};
  const float density = kBins / spread.width;
  for (std::size_t i = 0; i < items.size(); i += sample_stride(items)) {
    const auto bin =
        static_cast<int>(min((items[i].key(spread.axis) - spread.start) * density, kBins - 1));
    boxes[bin].include(items[i]);
    ++counts[bin];
  }
  std::array<float, kBins> costs{};
  ItemBox below;
  ItemBox above;
  float count_below = 0;
  float count_above = 0;
  for (int cut = 1; cut < kBins; ++cut) {
    below.include(boxes[cut - 1]);
    count_below += counts[cut - 1];
    costs[cut] += count_below * below.half_area();
    above.include(boxes[kBins - cut]);
    count_above += counts[kBins - cut];
    costs[kBins - cut] += count_above * above.half_area();
  }
  const auto best = std::min_element(costs.begin() + 1, costs.end()) - costs.begin();
  return spread.start + static_cast<float>(best) / density;
}

// Unlike std::partition, this leaves the same order with every standard library.
std::size_t partition_below(ItemSpan items, int axis, float cut) {
  std::size_t count = 0;
  for (ItemBox& item : items) {
    const bool is_below = item.key(axis) < cut;
    std::swap(item, items[count]);
    count += is_below;
  }
  return count;
}

// In metres. Dividing the bins by a narrower spread could overflow.
constexpr float kLeastSpread = 1e-20f;

// Reorders more than four items into two parts, and returns the size of the first.
std::size_t split(ItemSpan items, int depth) {
  const Spread spread = widest_spread(items);
  if (items.size() > kSmallRange && depth < kMaxHeuristicDepth && spread.width > kLeastSpread) {
    const std::size_t count = partition_below(items, spread.axis, cheapest_cut(items, spread));
    if (count > 0 && count < items.size()) return count;
  }
  std::sort(items.begin(), items.end(), [axis = spread.axis](const ItemBox& a, const ItemBox& b) {
    return a.key(axis) != b.key(axis) ? a.key(axis) < b.key(axis) : a.item() < b.item();
  });
  return (items.size() + 7) / 8 * 4;
}

// Some parts may be empty.
std::array<ItemSpan, 4> split_in_four(ItemSpan items, int depth) {
  std::array<ItemSpan, 4> parts{};
  if (items.size() <= 4) {
    for (std::size_t i = 0; i < items.size(); ++i) parts[i] = items.subspan(i, 1);
    return parts;
  }
  parts[0] = items;
  for (int count = 1; count < 4; ++count) {
    ItemSpan& longest =
        *std::ranges::max_element(parts, {}, [](ItemSpan part) { return part.size(); });
    if (longest.size() <= 4) break;
    const std::size_t cut = split(longest, depth);
    parts[count] = longest.subspan(cut);
    longest = longest.first(cut);
  }
  return parts;
}

// Appends a node and its descendants, and returns their bounds.
ItemBox add_node(std::vector<BvhNode>& nodes, ItemSpan items, int depth) {
  const std::size_t index = nodes.size();
  nodes.emplace_back();
  const std::array<ItemSpan, 4> parts = split_in_four(items, depth);
  ItemBox whole;
  for (int lane = 0; lane < 4; ++lane) {
    ItemBox box;
    if (parts[lane].size() == 1) {
      box = parts[lane][0];
      nodes[index].children[lane] = ~static_cast<std::int32_t>(box.item());
    } else if (!parts[lane].empty()) {
      nodes[index].children[lane] = static_cast<std::int32_t>(nodes.size());
      box = add_node(nodes, parts[lane], depth + 1);
    }
    for (int axis = 0; axis < 3; ++axis) {
      nodes[index].min[axis][lane] = box.low[axis];
      nodes[index].max[axis][lane] = box.high[axis];
    }
    whole.include(box);
  }
  return whole;
}

}  // namespace

Bvh build_bvh(std::span<const Bounds> bounds) {
  std::vector<ItemBox> items;
  items.reserve(bounds.size());
  for (std::size_t i = 0; i < bounds.size(); ++i) {
    const auto& [low, high] = bounds[i];
    if (low.x > high.x) continue;
    items.push_back(
        {Float4{low.x, low.y, low.z, static_cast<float>(i)}, Float4{high.x, high.y, high.z, 0}});
  }
  Bvh bvh;
  bvh.nodes.reserve(items.size() / 2 + 1);
  add_node(bvh.nodes, items, 1);
  return bvh;
}

}  // namespace skerry::internal::collision
