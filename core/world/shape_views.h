// A body's shape as something else meets it. Of a compound whose children have their own filters or
// are sensors, that is only some of them.
#pragma once

#include <skerry/filter.h>
#include <skerry/query.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/collision/shapes/compound.h"
#include "core/world/world_state.h"

namespace skerry::internal::world {

// It must not be moved while what it gave is in use.
class ShapeView {
 public:
  // Shows the parts for which shows(filter, is_sensor) holds.
  template <class Shows>
  ShapeView(const WorldState& state, std::uint32_t body, const Shows& shows)
      : whole_(state.proxies[body].placed) {
    const Collider& collider = state.colliders[body];
    if (!has_classes(*whole_.shape)) {
      is_empty_ = !shows(collider.filter, collider.sensor);
      return;
    }
    const std::vector<collision::ChildClass>& classes = whole_.shape->compound->classes;
    std::uint64_t hidden = 0;
    for (std::size_t i = 0; i < classes.size(); ++i) {
      if (shows(classes[i].filter.value_or(collider.filter),
                classes[i].sensor || collider.sensor)) {
        is_empty_ = false;
      } else {
        hidden |= std::uint64_t{1} << i;
      }
    }
    if (hidden != whole_.shape->hidden) copy_.emplace(*whole_.shape).hidden = hidden;
  }

  static bool has_classes(const ShapeData& shape) {
    return shape.is_mixed && shape.type == ShapeType::kCompound;
  }

  [[nodiscard]] bool empty() const { return is_empty_; }
  [[nodiscard]] const ShapeData& shape() const { return copy_ ? *copy_ : *whole_.shape; }
  [[nodiscard]] collision::PlacedShape placed() const { return {&shape(), whole_.pose}; }

 private:
  collision::PlacedShape whole_;
  std::optional<ShapeData> copy_;
  bool is_empty_ = true;
};

enum class Role : std::uint8_t { kSolid, kSensor };

// Whether some part of a body has a role, and agrees with a filter.
inline bool has_part_for(const WorldState& state, std::uint32_t body, Role role,
                         const Filter& filter) {
  const Collider& collider = state.colliders[body];
  const auto fits = [&](const collision::ChildClass& kind) {
    return (kind.sensor || collider.sensor) == (role == Role::kSensor) &&
           filters_agree(kind.filter.value_or(collider.filter), filter);
  };
  const ShapeData& shape = *state.proxies[body].placed.shape;
  return ShapeView::has_classes(shape) ? std::ranges::any_of(shape.compound->classes, fits)
                                       : fits({});
}

// The parts of a body that have one role, and agree with some part of another that has another.
inline ShapeView view_of(const WorldState& state, std::uint32_t body, std::uint32_t other,
                         Role role = Role::kSolid, Role other_role = Role::kSolid) {
  return {state, body, [&](const Filter& filter, bool is_sensor) {
            return is_sensor == (role == Role::kSensor) &&
                   has_part_for(state, other, other_role, filter);
          }};
}

inline ShapeView view_of(const WorldState& state, std::uint32_t body, const QueryFilter& query) {
  return {state, body, [&](const Filter& filter, bool is_sensor) {
            return (filter.layers & query.mask) != 0 && (query.sensors || !is_sensor);
          }};
}

inline Filter filter_of_part(const WorldState& state, std::uint32_t body, std::uint32_t part) {
  const ShapeData& shape = *state.proxies[body].placed.shape;
  const Filter& usual = state.colliders[body].filter;
  if (!ShapeView::has_classes(shape)) return usual;
  return shape.compound->classes[shape.compound->children[part].kind].filter.value_or(usual);
}

}  // namespace skerry::internal::world
