// The World facade. It checks handles, and hands the work to core/world and core/dynamics.

#include <skerry/world.h>

#include <string>
#include <string_view>

#include "core/api/simulation.h"
#include "core/api/snapshot_lock.h"
#include "core/base/check.h"
#include "core/base/float_mode.h"
#include "core/math/rotation.h"
#include "core/snapshot/snapshot_content.h"
#include "core/world/chunks.h"
#include "core/world/nearness.h"
#include "core/world/origin.h"
#include "core/world/pairs.h"
#include "core/world/queries.h"
#include "core/world/step.h"
#include "core/world/world_edits.h"

namespace skerry {

using namespace internal;

namespace {

using Engine = World;
using Access = WorldAccess;
using Definition = BodyDef;
constexpr std::string_view kNoun = "world";
namespace client = internal::world;

}  // namespace

#include "core/api/shared_calls-inl.h"

World::World() : simulation_(std::make_unique<Simulation>()) {}
World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

Events World::events() const {
  const world::WorldState& state = simulation_->state;
  Events events = state.dynamics.events();
  events.sensor_enters = state.sensor_enters;
  events.sensor_exits = state.sensor_exits;
  return events;
}

Result<void> World::load_chunk(std::span<const BodyDef> defs, std::span<BodyId> bodies) {
  SKERRY_TRY(add_bodies(defs, bodies));
  for (const BodyId body : bodies) simulation_->state.dynamics.add_quietly(body.index);
  return {};
}

Result<void> World::unload_chunk(std::span<const BodyId> bodies) {
  const FloatMode float_mode;
  SKERRY_TRY(world::unload_chunk(simulation_->state, bodies));
  for (const BodyId body : bodies) log_edit_of(*this, body);
  return {};
}

Result<void> World::set_shape(BodyId body, const Shape& shape) {
  return change_def(*this, body, [&](BodyDef& def) { def.shape = shape; });
}

Result<void> World::set_enabled(BodyId body, bool enabled) {
  return change_def(*this, body, [&](BodyDef& def) { def.enabled = enabled; });
}

Result<Hit> World::cast_ray(const Ray& ray, const QueryFilter& filter) const {
  return world::cast_ray(simulation_->state, ray, filter);
}

Result<void> World::cast_ray_all(const Ray& ray, std::vector<Hit>& hits,
                                 const QueryFilter& filter) const {
  return world::cast_ray_all(simulation_->state, ray, hits, filter);
}

Result<void> World::cast_rays(std::span<const Ray> rays, std::span<Hit> hits,
                              const QueryFilter& filter, Executor* executor) const {
  return world::cast_rays(simulation_->state, rays, hits, filter, executor);
}

Result<Hit> World::cast_shape(const ShapeCast& cast, const QueryFilter& filter) const {
  return world::cast_shape(simulation_->state, cast, filter);
}

Result<void> World::cast_shape_all(const ShapeCast& cast, std::vector<Hit>& hits,
                                   const QueryFilter& filter) const {
  return world::cast_shape_all(simulation_->state, cast, hits, filter);
}

Result<void> World::overlap(const Shape& shape, const Pose& pose, std::vector<BodyId>& bodies,
                            const QueryFilter& filter) const {
  return world::overlap(simulation_->state, shape, pose, bodies, filter);
}

Result<void> World::collide(const Shape& shape, const Pose& pose, float margin,
                            std::vector<ShapeContact>& contacts, const QueryFilter& filter) const {
  return world::collide(simulation_->state, shape, pose, margin, contacts, filter);
}

Result<ClosestPoint> World::closest_point(Vec3 point, float max_distance,
                                          const QueryFilter& filter) const {
  return world::closest_point(simulation_->state, point, max_distance, filter);
}

}  // namespace skerry
