// Cuts a model's polygons into triangles.
#pragma once

#include <skerry/shape.h>

#include <cstdint>
#include <span>
#include <vector>

namespace skerry::model {

// Appends triangles that face as the polygon does. It has at least three corners, may be concave,
// and need not be flat. Throws a Refusal for a concave one with too many corners.
void triangulate(std::span<const Vec3> vertices, std::span<const std::uint32_t> corners,
                 std::vector<Triangle>& triangles);

}  // namespace skerry::model
