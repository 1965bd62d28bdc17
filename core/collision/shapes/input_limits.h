// What the shape factories accept. Sizes are limited in core/base/check.h.
#pragma once

#include <skerry/math.h>
#include <skerry/result.h>

#include <cstddef>
#include <span>
#include <string_view>

namespace skerry::internal::collision {

inline constexpr std::size_t kMaxHullPoints = 1 << 24;
inline constexpr std::size_t kMaxChildren = 1 << 16;
inline constexpr std::ptrdiff_t kMaxChildClasses = 64;
inline constexpr std::size_t kMaxMaterials = 1 << 16;
inline constexpr std::size_t kMaxTriangles = 1 << 24;
inline constexpr std::size_t kMaxMeshVertices = 3 * kMaxTriangles;
inline constexpr std::size_t kMaxHeights = 8193 * 8193;
// So that a float holds half of any index exactly.
inline constexpr std::size_t kMaxHeightsAlong = 1 << 22;

// Every part of a shape is placed within kMaxSize of its origin, along each axis.
Result<void> check_point(std::string_view field, Vec3 point);
Result<void> check_points(std::string_view field, std::span<const Vec3> points, std::size_t limit);

}  // namespace skerry::internal::collision
