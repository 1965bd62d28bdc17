// What each kind of shape is. The values of ShapeType are fixed by the file formats, and their
// order means nothing: ask for a trait, and never compare two types with < or >.
#pragma once

#include <skerry/shape.h>

#include <bit>
#include <cstdint>

namespace skerry::internal::collision {

enum class ShapeCategory : std::uint8_t {
  kInvalid,   // The value is no ShapeType.
  kConvex,    // One convex solid, which `convex_of` describes to GJK and EPA.
  kCompound,  // Convex children, in ShapeData::compound.
  kSurface,   // One-sided triangles with no inside and no mass, which TriangleSource reads.
};

// Each flag opts in to a special case. A convex kind with none takes the general path.
struct ShapeTraits {
  ShapeCategory category = ShapeCategory::kInvalid;
  // All points within `radius` of the segment |y| <= half_height, which may be a point.
  bool swept_sphere = false;
  // ShapeData::hull holds its vertices and faces.
  bool polyhedron = false;
  // Where |y| < half_height, its surface is x² + z² = radius².
  bool cylindrical_side = false;
};

// The table. It is a switch so that a kind without a row does not compile (-Wswitch).
constexpr ShapeTraits traits_of(ShapeType type) {
  switch (type) {
    case ShapeType::kSphere:
      return {.category = ShapeCategory::kConvex, .swept_sphere = true};
    case ShapeType::kCapsule:
      return {.category = ShapeCategory::kConvex, .swept_sphere = true, .cylindrical_side = true};
    case ShapeType::kBox:
      return {.category = ShapeCategory::kConvex, .polyhedron = true};
    case ShapeType::kCylinder:
      return {.category = ShapeCategory::kConvex, .cylindrical_side = true};
    case ShapeType::kHull:
      return {.category = ShapeCategory::kConvex, .polyhedron = true};
    case ShapeType::kCompound:
      return {.category = ShapeCategory::kCompound};
    case ShapeType::kMesh:
    case ShapeType::kHeightField:
      return {.category = ShapeCategory::kSurface};
  }
  return {};
}

// One column of the table as a bit mask, so that asking for a trait loads nothing.
class ShapeTypeSet {
 public:
  template <class Test>
  explicit constexpr ShapeTypeSet(Test test) {
    for (unsigned value = 0; value < kCapacity; ++value) {
      if (test(traits_of(static_cast<ShapeType>(value)))) bits_ |= 1U << value;
    }
  }

  // Any byte is safe, even one from a corrupt file.
  [[nodiscard]] constexpr bool contains(ShapeType type) const {
    const auto value = static_cast<unsigned>(type);
    return value < kCapacity && (bits_ >> value & 1) != 0;
  }
  [[nodiscard]] constexpr std::uint32_t bits() const { return bits_; }

 private:
  static constexpr unsigned kCapacity = 32;
  std::uint32_t bits_ = 0;
};

inline constexpr ShapeTypeSet kAllShapeTypes([](ShapeTraits row) {
  return row.category != ShapeCategory::kInvalid;
});
inline constexpr int kShapeTypeCount = std::popcount(kAllShapeTypes.bits());
static_assert(std::has_single_bit(kAllShapeTypes.bits() + 1),
              "the rows must be numbered from 0 without a gap, and fit a ShapeTypeSet");

constexpr bool is_convex(ShapeType type) {
  constexpr ShapeTypeSet kSet(
      [](ShapeTraits row) { return row.category == ShapeCategory::kConvex; });
  return kSet.contains(type);
}

constexpr bool is_surface(ShapeType type) {
  constexpr ShapeTypeSet kSet(
      [](ShapeTraits row) { return row.category == ShapeCategory::kSurface; });
  return kSet.contains(type);
}

constexpr bool is_swept_sphere(ShapeType type) {
  constexpr ShapeTypeSet kSet([](ShapeTraits row) { return row.swept_sphere; });
  return kSet.contains(type);
}

constexpr bool is_polyhedron(ShapeType type) {
  constexpr ShapeTypeSet kSet([](ShapeTraits row) { return row.polyhedron; });
  return kSet.contains(type);
}

constexpr bool has_cylindrical_side(ShapeType type) {
  constexpr ShapeTypeSet kSet([](ShapeTraits row) { return row.cylindrical_side; });
  return kSet.contains(type);
}

}  // namespace skerry::internal::collision
