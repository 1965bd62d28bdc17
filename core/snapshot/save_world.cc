// Takes a world apart into records.

#include <algorithm>
#include <iterator>
#include <limits>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>

#include "core/math/vector.h"
#include "core/snapshot/game_records.h"
#include "core/snapshot/save.h"
#include "core/snapshot/saved_fields.h"
#include "core/snapshot/shape_records.h"
#include "core/snapshot/tagged.h"
#include "core/world/pairs.h"

namespace skerry::internal::snapshot {

using namespace world;

namespace {

// Numbers shapes in the order of their first use, children first. Shapes that are built alike get
// one number, so the bytes do not depend on which Shape objects happen to be shared.
class ShapeNumbering {
 public:
  explicit ShapeNumbering(std::vector<SavedShape>& shapes) : shapes_(shapes) {
    for (std::uint32_t i = 0; i < shapes.size(); ++i) by_bytes_.try_emplace(bytes_of(shapes[i]), i);
  }

  std::uint32_t number_of(const Shape& shape) {
    const ShapeData* data = &ShapeAccess::data(shape);
    if (const auto known = by_address_.find(data); known != by_address_.end()) return known->second;
    SavedShape saved = save_shape(shape, [&](const Shape& child) { return number_of(child); });
    const auto [entry, is_new] = by_bytes_.try_emplace(bytes_of(saved), shapes_.size());
    if (is_new) shapes_.push_back(std::move(saved));
    return by_address_[data] = entry->second;
  }

 private:
  static std::string bytes_of(const SavedShape& shape) {
    Writer writer;
    TaggedWriter(writer).put(shape);
    return {reinterpret_cast<const char*>(writer.written().data()), writer.written().size()};
  }

  std::vector<SavedShape>& shapes_;
  std::unordered_map<std::string, std::uint32_t> by_bytes_;
  std::unordered_map<const ShapeData*, std::uint32_t> by_address_;  // Only to save time.
};

SavedCollider save_collider(const WorldState& state, std::uint32_t body, ShapeNumbering& shapes) {
  SavedCollider saved{.shape = shapes.number_of(state.colliders[body].shape),
                      .position = state.proxies[body].placed.pose.position};
  schema::collider_fields(schema::kCopy, saved.collider, state.colliders[body]);
  saved.collider.parked = state.colliders[body].parked;
  return saved;
}

CachedProxy cache_proxy(const WorldState& state, std::uint32_t body) {
  const Proxy& proxy = state.proxies[body];
  return {.rotation = proxy.placed.pose.rotation,
          .slack = proxy.slack,
          .turned = proxy.turned,
          .bounds = state.space.broad_phase.bounds(body),
          .start_position = start_of(state, body).position,
          .start_rotation = start_of(state, body).rotation,
          .moved_in = state.starts[body].moved_in,
          .placed_before = state.starts[body].placed_before};
}

CachedBroadPhasePair cache_broad_phase_pair(const WorldState& state, std::uint32_t pair) {
  const BroadPhasePair& candidate = state.broad_phase_pairs[pair];
  CachedBroadPhasePair cached{
      candidate.cache, candidate.queued, candidate.overlapping, {}, candidate.parts_overlapping};
  if (candidate.separation == kNone) return cached;
  const SeparationCache& separation = state.separations[candidate.separation];
  cached.separation = {min(separation.allowance, std::numeric_limits<float>::max()),
                       separation.axis, separation.offset, separation.turned};
  return cached;
}

// Undoes the enters and exits that are still to be reported. One pair can have several of each.
std::vector<BodyPair> reported_overlaps(const WorldState& state,
                                        const std::vector<std::uint32_t>& pairs) {
  std::vector<BodyPair> overlaps = state.exited;
  for (const std::uint32_t pair : pairs) append_overlaps(state, pair, overlaps);
  std::vector<BodyPair> entered = state.entered;
  std::ranges::sort(overlaps);
  std::ranges::sort(entered);
  std::vector<BodyPair> reported;
  std::ranges::set_difference(overlaps, entered, std::back_inserter(reported));
  return reported;
}

std::vector<std::uint32_t> as_set(std::span<const std::uint32_t> list) {
  std::vector<std::uint32_t> indices(list.begin(), list.end());
  std::ranges::sort(indices);
  indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
  return indices;
}

}  // namespace

void save(const WorldState& state, SavedWorld& saved, CachedWorld& cached) {
  const std::vector<std::uint32_t> pairs = state.dynamics.save(saved.dynamics, cached.dynamics);
  ShapeNumbering shapes(saved.shapes);
  for (const dynamics::SavedBody& body : saved.dynamics.bodies) {
    saved.colliders.push_back(save_collider(state, body.id.index, shapes));
    const Bounds& committed = state.space.broad_phase.committed_bounds(body.id.index);
    if (committed != state.space.broad_phase.bounds(body.id.index)) {
      cached.changes.push_back({static_cast<std::uint32_t>(cached.proxies.size()), committed});
    }
    cached.proxies.push_back(cache_proxy(state, body.id.index));
  }
  for (const std::uint32_t pair : pairs)
    cached.broad_phase_pairs.push_back(cache_broad_phase_pair(state, pair));
  saved.overlapping = reported_overlaps(state, pairs);
  cached.activated = as_set(state.dynamics.activated());
  cached.edited_statics = as_set(state.edited_statics);
  cached.sensor_enters = state.sensor_enters;
  cached.sensor_exits = state.sensor_exits;
  save_game_records(state, saved, cached);
}

}  // namespace skerry::internal::snapshot
