#include "core/base/page_tree.h"

#include <algorithm>
#include <array>

namespace skerry::internal::inline base {
namespace {

using Node = PageTree::Node;

// Each level takes four bits of a page's number. Seven reach 2³¹ lines.
constexpr int kLevelBits = 4;
constexpr int kLevels = 7;
constexpr std::uint32_t kFanOut = 1U << kLevelBits;
using Branch = std::array<Node, kFanOut>;

// Level 1 is that of the branches over the pages.
std::uint32_t slot_at(int level, std::uint32_t page) {
  return page >> kLevelBits * (level - 1) & (kFanOut - 1);
}

const void* child_of(const void* branch, std::uint32_t slot) {
  return branch == nullptr ? nullptr : (*static_cast<const Branch*>(branch))[slot].get();
}

Node rebuild(const void* old, int level, std::span<const std::uint32_t> lines,
             FunctionRef<Node(std::uint32_t)> make, const PoolAllocator<Branch>& allocator) {
  if (level == 0) return make(lines[0] / PageTree::kPageLines);
  const auto branch = std::allocate_shared<Branch>(allocator);
  if (old != nullptr) *branch = *static_cast<const Branch*>(old);
  const auto slot_of = [&](std::uint32_t line) {
    return slot_at(level, line / PageTree::kPageLines);
  };
  while (!lines.empty()) {
    const std::uint32_t slot = slot_of(lines[0]);
    const auto end = std::ranges::upper_bound(lines, slot, {}, slot_of);
    (*branch)[slot] =
        rebuild(child_of(old, slot), level - 1, {lines.begin(), end}, make, allocator);
    lines = {end, lines.end()};
  }
  return branch;
}

void compare(const void* ours, const void* theirs, int level, std::uint32_t first,
             std::uint32_t end, FunctionRef<void(std::uint32_t, const void*)> visit) {
  if (ours == theirs || ours == nullptr || first >= end) return;
  if (level == 0) return visit(first, ours);
  for (std::uint32_t slot = 0; slot < kFanOut; ++slot) {
    compare(child_of(ours, slot), child_of(theirs, slot), level - 1,
            first + (slot << kLevelBits * (level - 1)), end, visit);
  }
}

}  // namespace

const void* PageTree::find(std::uint32_t page) const {
  const void* node = root_.get();
  for (int level = kLevels; level > 0; --level) node = child_of(node, slot_at(level, page));
  return node;
}

PageTree PageTree::with_pages_of(std::span<const std::uint32_t> lines,
                                 FunctionRef<Node(std::uint32_t)> make,
                                 const std::shared_ptr<BlockPool>& branches) const {
  PageTree tree;
  tree.root_ = rebuild(root_.get(), kLevels, lines, make, PoolAllocator<Branch>(branches));
  return tree;
}

void PageTree::visit_unshared(const PageTree& other, std::uint32_t end,
                              FunctionRef<void(std::uint32_t, const void*)> visit) const {
  compare(root_.get(), other.root_.get(), kLevels, 0, end, visit);
}

}  // namespace skerry::internal::inline base
