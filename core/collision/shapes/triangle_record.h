// A triangle as the kernels read it: all that they need of it and its neighbours, in one cache
// line.
#pragma once

#include <skerry/math.h>

#include <array>
#include <vector>

namespace skerry::internal::collision {

struct Mesh;

// An edge's bend is tan(θ/2), for the angle θ by which the surface turns away past it. It is
// positive at a ridge, and negative in a valley.
//
// A ridge that bends less than this is flat but for rounding.
inline constexpr float kLeastBend = 1e-5f;
// About 45°. Other ground may abut or cover a ridge this sharp, as it may an open edge.
inline constexpr float kSharpBend = 0.42f;
// An open edge counts as a ridge that folds right back.
inline constexpr float kOpenBend = 1e4f;

// Past 172°, the faces are folded together, and the sine's sign is not to be trusted.
inline constexpr float kFoldedCosine = -0.99f;

struct alignas(64) TriangleRecord {
  std::array<Vec3, 3> corners{};
  Vec3 normal;
  std::array<float, 3> bends{};
  // A whole number. Triangles share ridges and their ends, and each is tested from one that owns
  // it. Bit i is set if this one owns edge i, and bit 3 + i if it owns corner i.
  float owned = 0;

  friend bool operator==(const TriangleRecord&, const TriangleRecord&) = default;
};

// One for each triangle of a mesh whose neighbours are linked.
std::vector<TriangleRecord> make_records(const Mesh& mesh);

}  // namespace skerry::internal::collision
