// Finds the triangles in many boxes at once. It is how contacts and sweeps read a surface: they see
// records and indices, and not how the surface stores them.
#pragma once

#include <skerry/math.h>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/collision/shapes/height_field.h"
#include "core/collision/shapes/mesh.h"
#include "core/collision/shapes/shape_data.h"
#include "core/collision/shapes/triangle_record.h"

namespace skerry::internal::collision {

// Both lists are in one order, which depends on the surface and the box alone.
struct FoundTriangles {
  std::span<const TriangleRecord* const> records;
  std::span<const std::uint32_t> indices;
};

// It holds only scratch memory. The searches descend their trees side by side, so that their cache
// misses overlap.
class TriangleSearch {
 public:
  void clear() {
    searches_.clear();
    runs_.clear();
  }

  // The box is in the surface's frame. Returns the search's number.
  std::uint32_t add(const ShapeData& surface, const Bounds& box);

  void run();
  // The triangles that may overlap the box. They last until the next run.
  [[nodiscard]] FoundTriangles found(std::uint32_t search) const {
    const Search& done = searches_[search];
    return {{records_.data() + done.first, done.count}, {indices_.data() + done.first, done.count}};
  }

 private:
  struct Search {
    std::array<Float4, 3> low, high;
    const BvhNode* nodes = nullptr;
    const TriangleRecord* records = nullptr;
    // In place of those two.
    const HeightField* field = nullptr;
    std::uint32_t end_run = 0;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };
  // A search's number in the low half, and a child as a BvhNode has it in the high half.
  using Visit = std::uint64_t;

  std::uint32_t descend();
  void make_records(std::uint32_t first);

  std::vector<Search> searches_;
  std::vector<Visit> branches_;
  std::vector<Visit> leaves_;
  std::vector<CellRun> runs_;
  std::vector<TriangleRecord> made_;  // Of height fields.
  std::vector<const TriangleRecord*> records_;
  std::vector<std::uint32_t> indices_;
};

}  // namespace skerry::internal::collision
