// An immutable table of pages. A changed copy shares all but the paths to its new pages (Driscoll,
// Sarnak, Sleator and Tarjan, "Making Data Structures Persistent", 1989).
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "core/base/block_pool.h"
#include "core/base/function_ref.h"

namespace skerry::internal::inline base {

// It knows nothing of what a page holds.
class PageTree {
 public:
  static constexpr std::uint32_t kPageLines = 8;
  using Node = std::shared_ptr<const void>;

  // Null if there is no such page.
  [[nodiscard]] const void* find(std::uint32_t page) const;

  // A copy with `make(page)` for each page that holds one of the lines, which are in rising order.
  [[nodiscard]] PageTree with_pages_of(std::span<const std::uint32_t> lines,
                                       FunctionRef<Node(std::uint32_t page)> make,
                                       const std::shared_ptr<BlockPool>& branches) const;

  // Visits its pages, below `end`, that the other does not share.
  void visit_unshared(const PageTree& other, std::uint32_t end,
                      FunctionRef<void(std::uint32_t page, const void* content)> visit) const;

  friend bool operator==(const PageTree&, const PageTree&) = default;

 private:
  Node root_;
};

}  // namespace skerry::internal::inline base
