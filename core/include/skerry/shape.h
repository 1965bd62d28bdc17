// Collision shapes. See docs/shapes.md.
#pragma once

#include <skerry/filter.h>
#include <skerry/material.h>
#include <skerry/math.h>
#include <skerry/result.h>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace skerry {

namespace internal {
struct ShapeData;
struct ShapeAccess;
}  // namespace internal

enum class ShapeType : std::uint8_t {
  kSphere,
  kCapsule,
  kBox,
  kCylinder,
  kHull,
  kCompound,
  kMesh,
  kHeightField,
};

// Three indices of vertices, counter-clockwise seen from outside.
using Triangle = std::array<std::uint32_t, 3>;

// Some of a height field's points or cells. Entry `i * count_z + k` of a list that goes with it is
// for the one at (first_x + i, first_z + k).
struct GridRegion {
  std::uint32_t first_x = 0;
  std::uint32_t first_z = 0;
  std::uint32_t count_x = 0;
  std::uint32_t count_z = 0;
};

struct ChildShape;
struct ShapeGeometry;

// An immutable shape. Copies share one geometry, between bodies, worlds and threads.
class Shape {
 public:
  // No shape. Calls that need one refuse it.
  Shape() = default;

  static Result<Shape> sphere(float radius);
  static Result<Shape> box(Vec3 half_extents);
  // Capsules and cylinders lie along Y. `half_height` is that of the straight part.
  static Result<Shape> capsule(float radius, float half_height);
  static Result<Shape> cylinder(float radius, float half_height);
  // The convex hull of any cloud of points that has a volume.
  static Result<Shape> hull(std::span<const Vec3> points);
  // Both are hulls that lie along Y. The cone's tip is at the top, and the capsule's ends are
  // centred at ±half_height.
  static Result<Shape> cone(float radius, float half_height);
  static Result<Shape> tapered_capsule(float bottom_radius, float top_radius, float half_height);
  // Convex children, fixed together.
  static Result<Shape> compound(std::span<const ChildShape> children);
  // Meshes and height fields are surfaces, for static and kinematic bodies.
  static Result<Shape> mesh(std::span<const Vec3> vertices, std::span<const Triangle> triangles);
  // `heights[i * count_z + k]` stands i cells along X and k along Z. The grid is centred.
  static Result<Shape> height_field(std::span<const float> heights, std::uint32_t count_x,
                                    std::uint32_t count_z, float cell);

  // A copy that is stretched along its own axes. A negative factor mirrors it. A round shape that
  // does not stay round becomes a hull.
  Result<Shape> scaled(Vec3 factors) const;
  // A copy of a mesh or height field, with an index into `materials` for each triangle or cell.
  // Cell (i, k) is number i * (count_z - 1) + k.
  Result<Shape> with_materials(std::span<const Material> materials,
                               std::span<const std::uint16_t> indices) const;

  // Copies of a height field, at a cost in proportion to the region: other heights at its points,
  // or holes in those of its cells whose entry is not zero, and in no other of them.
  Result<Shape> with_heights(const GridRegion& region, std::span<const float> heights) const;
  Result<Shape> with_holes(const GridRegion& region, std::span<const std::uint8_t> holes) const;
  Result<void> read_heights(const GridRegion& region, std::span<float> heights) const;

  explicit operator bool() const { return data_ != nullptr; }
  // Whether both are copies of one shape.
  friend bool operator==(const Shape&, const Shape&) = default;

  // These three abort on no shape.
  [[nodiscard]] Bounds bounds() const;
  [[nodiscard]] ShapeGeometry geometry() const;
  // At a density of one. A surface has no mass.
  [[nodiscard]] MassProperties mass_properties() const;

 private:
  friend struct internal::ShapeAccess;
  std::shared_ptr<const internal::ShapeData> data_;
};

struct ChildShape {
  Shape shape{};
  Vec3 position{};
  Quat rotation{};
  // Each of these three defaults to the body's.
  std::optional<Material> material{};
  std::optional<Filter> filter{};
  std::optional<float> density{};
  bool sensor = false;  // Reports overlaps, pushes nothing, and has no mass.
};

// What a shape was built into, for drawing. Fields that its type lacks are zero or empty.
struct ShapeGeometry {
  ShapeType type = ShapeType::kSphere;
  float radius = 0;
  float half_height = 0;
  Vec3 half_extents{};
  std::vector<Vec3> vertices{};       // Of a hull, mesh or height field.
  std::vector<Triangle> triangles{};  // Those of a hole have one vertex three times.
  std::vector<ChildShape> children{};
  std::vector<Material> materials{};  // As given to `with_materials`.
  std::vector<std::uint16_t> material_indices{};
};

}  // namespace skerry
