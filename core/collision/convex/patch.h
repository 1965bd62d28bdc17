// The candidate points of one contact, before reduction.
#pragma once

#include <cstdint>
#include <span>

#include "core/contact/manifold.h"

namespace skerry::internal::collision {

class CandidatePatch {
 public:
  // Enough for two faces of the largest hulls.
  static constexpr std::uint32_t kCapacity = 400;

  // The points stay uninitialised: clearing them would cost more than a collision.
  CandidatePatch() {}  // NOLINT(modernize-use-equals-default)

  void clear() {
    size_ = 0;
    is_nonplanar_ = false;
  }
  // Notes that the points come from more than one face of a hull, and so are not coplanar.
  void mark_nonplanar() { is_nonplanar_ = true; }
  void add(const ManifoldPoint& point) { storage[size_++] = point; }

  [[nodiscard]] bool is_nonplanar() const { return is_nonplanar_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] std::span<ManifoldPoint> points() { return {storage, size_}; }
  [[nodiscard]] std::span<const ManifoldPoint> points() const { return {storage, size_}; }

 private:
  std::uint32_t size_ = 0;
  bool is_nonplanar_ = false;
  union {
    ManifoldPoint storage[kCapacity];
  };
};

}  // namespace skerry::internal::collision
