#include <algorithm>
#include <iterator>
#include <limits>
#include <unordered_map>
#include <utility>

#include "core/collision/shapes/recipe.h"
#include "core/math/vector.h"
#include "core/snapshot/save.h"
#include "core/world/pairs.h"

namespace skerry::internal {
namespace {

// Numbers shapes in the order of their first use, children first.
class ShapeTable {
 public:
  explicit ShapeTable(std::vector<SavedShape>& shapes) : shapes_(shapes) {}

  std::uint32_t index_of(const Shape& shape) {
    const ShapeData* data = &ShapeAccess::data(shape);
    if (const auto known = indices_.find(data); known != indices_.end()) return known->second;
    collision::ShapeRecipe recipe = collision::recipe_of(shape);
    SavedShape saved{.type = recipe.type,
                     .radius = recipe.radius,
                     .half_height = recipe.half_height,
                     .half_extents = recipe.half_extents,
                     .points = std::move(recipe.points),
                     .triangles = std::move(recipe.triangles),
                     .heights = std::move(recipe.heights),
                     .count_x = recipe.count_x,
                     .count_z = recipe.count_z,
                     .cell = recipe.cell};
    for (const ChildShape& child : recipe.children) {
      saved.children.push_back({index_of(child.shape), child.position, child.rotation});
    }
    shapes_.push_back(std::move(saved));
    return indices_[data] = static_cast<std::uint32_t>(shapes_.size() - 1);
  }

 private:
  std::vector<SavedShape>& shapes_;
  std::unordered_map<const ShapeData*, std::uint32_t> indices_;
};

SavedCollider save_collider(const WorldState& state, std::uint32_t body, ShapeTable& shapes) {
  const Collider& collider = state.colliders[body];
  return {.shape = shapes.index_of(collider.shape),
          .position = state.proxies[body].placed.pose.position,
          .density = collider.density,
          .mass = collider.mass,
          .friction = collider.friction,
          .restitution = collider.restitution,
          .filter = collider.filter,
          .sensor = collider.sensor,
          .bullet = collider.bullet,
          .user_data = collider.user_data};
}

CachedProxy cache_proxy(const WorldState& state, std::uint32_t body) {
  const Proxy& proxy = state.proxies[body];
  return {.rotation = proxy.placed.pose.rotation,
          .slack = proxy.slack,
          .turned = proxy.turned,
          .bounds = state.broad_phase.bounds(body),
          .committed_bounds = state.broad_phase.committed_bounds(body)};
}

CachedBroadPhasePair cache_broad_phase_pair(const WorldState& state, std::uint32_t pair) {
  const BroadPhasePair& candidate = state.broad_phase_pairs[pair];
  CachedBroadPhasePair cached{candidate.cache, candidate.queued, candidate.overlapping};
  if (candidate.watch == kNone) return cached;
  const Watch& watch = state.watches[candidate.watch];
  cached.watch = {min(watch.allowance, std::numeric_limits<float>::max()), watch.axis, watch.offset,
                  watch.turned};
  return cached;
}

// Undoes the enters and exits that are still to be reported. One pair can have several of each.
std::vector<BodyPair> reported_overlaps(const WorldState& state,
                                        const std::vector<std::uint32_t>& pairs) {
  std::vector<BodyPair> overlaps = state.exited;
  for (const std::uint32_t pair : pairs) {
    if (state.broad_phase_pairs[pair].overlapping) overlaps.push_back(sensor_first(state, pair));
  }
  std::vector<BodyPair> entered = state.entered;
  std::ranges::sort(overlaps);
  std::ranges::sort(entered);
  std::vector<BodyPair> reported;
  std::ranges::set_difference(overlaps, entered, std::back_inserter(reported));
  return reported;
}

std::vector<std::uint32_t> as_set(std::vector<std::uint32_t> indices) {
  std::ranges::sort(indices);
  indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
  return indices;
}

}  // namespace

void save(const WorldState& state, SavedWorld& saved, CachedWorld& cached) {
  const std::vector<std::uint32_t> pairs =
      save_dynamics(state.dynamics, saved.dynamics, cached.dynamics);
  ShapeTable shapes(saved.shapes);
  for (const SavedBody& body : saved.dynamics.bodies) {
    saved.colliders.push_back(save_collider(state, body.id.index, shapes));
    cached.proxies.push_back(cache_proxy(state, body.id.index));
  }
  for (const std::uint32_t pair : pairs)
    cached.broad_phase_pairs.push_back(cache_broad_phase_pair(state, pair));
  saved.overlapping = reported_overlaps(state, pairs);
  cached.activated = as_set(state.dynamics.activated);
  cached.edited_statics = as_set(state.edited_statics);
  cached.sensor_enters = state.sensor_enters;
  cached.sensor_exits = state.sensor_exits;
}

}  // namespace skerry::internal
