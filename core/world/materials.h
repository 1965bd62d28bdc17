// What a contact is made of, and whether it counts: materials, pair rules and one-way bodies.
#pragma once

#include <skerry/material.h>

#include <cstdint>
#include <vector>

#include "core/contact/manifold.h"
#include "core/world/world_state.h"

namespace skerry::internal::world {

float mix(Mixing rule, float a, float b);
Material material_of(const WorldState& state, std::uint32_t body, std::uint32_t part);
// The materials of two parts, mixed and then changed by the bodies' rule.
dynamics::SurfaceMaterial material_between(const WorldState& state, std::uint32_t a,
                                           std::uint32_t b, Parts parts);

// Whether no joint and no rule keeps two bodies from colliding.
inline bool may_collide(const WorldState& state, std::uint32_t a, std::uint32_t b) {
  return !state.dynamics.joint_forbids_contact(a, b) &&
         (state.rules.empty() || state.rules.find(a, b).collide);
}

// Whether a shape lies beyond a one-way body's solid side, with that body at the given pose.
bool is_above(const WorldState& state, const collision::PlacedShape& shape, std::uint32_t platform,
              const Pose& platform_pose);

// For a pair that is not plain: drops the manifolds that its children's filters or a one-way body
// forbid. `travel` is how far b has moved against a in this step.
void drop_forbidden(const WorldState& state, std::uint32_t pair, Vec3 travel,
                    std::vector<Manifold>& manifolds);

void name_hit_materials(WorldState& state);

}  // namespace skerry::internal::world
