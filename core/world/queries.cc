#include "core/world/queries.h"

#include <algorithm>
#include <optional>
#include <ranges>
#include <tuple>
#include <utility>

#include "core/base/check.h"
#include "core/base/float_mode.h"
#include "core/base/scheduler.h"
#include "core/collision/cast/cast.h"
#include "core/math/bounds.h"
#include "core/world/query_input.h"

namespace skerry::internal::world {
namespace {

constexpr std::uint32_t kRaysPerItem = 64;

Result<void> check_path(const Ray& ray) {
  SKERRY_TRY(check_coordinates("origin", ray.origin));
  return check_coordinates("translation", ray.translation);
}

Result<void> check_path(const ShapeCast& cast) {
  SKERRY_TRY(check_probe(cast.shape, cast.pose));
  return check_coordinates("translation", cast.translation);
}

// A ray or a shape on its way.
class Probe {
 public:
  explicit Probe(const Ray& ray) : placed_{nullptr, {ray.origin}}, translation_(ray.translation) {}
  explicit Probe(const ShapeCast& cast)
      : placed_(place_probe(cast.shape, cast.pose)), translation_(cast.translation) {}

  [[nodiscard]] Vec3 translation() const { return translation_; }

  [[nodiscard]] Bounds bounds() const {
    if (placed_.shape == nullptr) return {placed_.pose.position, placed_.pose.position};
    return inflate(world_bounds(placed_), collision::cast_tolerance(*placed_.shape));
  }

  [[nodiscard]] std::optional<collision::ShapeHit> cast(
      const collision::PlacedShape& target, float limit,
      const collision::CastOptions& options) const {
    if (placed_.shape != nullptr)
      return collision::cast_shape(placed_, translation_, target, limit, options);
    return collision::cast_ray({placed_.pose.position, translation_}, target, limit, options);
  }

 private:
  collision::PlacedShape placed_;  // A ray has no shape.
  Vec3 translation_;
};

// A world, as a filter shows it.
class FilteredWorld {
 public:
  FilteredWorld(const world::WorldState& state, const QueryFilter& filter)
      : state_(state), filter_(filter) {}

  [[nodiscard]] Hit first_hit(const Probe& probe) const {
    Hit first;
    state_.space.broad_phase.cast(probe.bounds(), probe.translation(), [&](std::uint32_t body) {
      const Hit hit = hit_on(body, probe, first.fraction);
      if (hit && (!first || rank(hit) < rank(first))) first = hit;
      return first.fraction;
    });
    return first;
  }

  void all_hits(const Probe& probe, std::vector<Hit>& hits) const {
    hits.clear();
    state_.space.broad_phase.cast(probe.bounds(), probe.translation(), [&](std::uint32_t body) {
      if (filter_.every_part) {
        add_each_part(body, probe, hits);
      } else if (const Hit hit = hit_on(body, probe, 1)) {
        hits.push_back(hit);
      }
      return 1.0f;
    });
    std::ranges::sort(hits, {}, [&](const Hit& hit) { return rank(hit); });
  }

  void all_overlaps(const collision::PlacedShape& probe, std::vector<BodyId>& bodies) const {
    bodies.clear();
    state_.space.broad_phase.query(
        world_bounds(probe), collision::BroadPhase::Among::kAll, [&](std::uint32_t body) {
          visit_admitted(state_, body, filter_, [&](const collision::PlacedShape& shape) {
            if (overlaps(probe, shape)) bodies.push_back(state_.dynamics.id_of(body));
          });
        });
    std::ranges::sort(bodies, {}, [&](BodyId body) { return creation_index(body); });
  }

 private:
  [[nodiscard]] std::uint64_t creation_index(BodyId body) const {
    return state_.dynamics.creation_index(body.index);
  }
  [[nodiscard]] std::tuple<float, std::uint64_t, std::uint32_t> rank(const Hit& hit) const {
    return {hit.fraction, creation_index(hit.body), hit.part};
  }
  [[nodiscard]] Hit named(std::uint32_t body, const collision::ShapeHit& hit) const {
    return {state_.dynamics.id_of(body), hit.fraction, hit.point, hit.normal, hit.part};
  }

  [[nodiscard]] Hit hit_on(std::uint32_t body, const Probe& probe, float limit) const {
    std::optional<collision::ShapeHit> hit;
    visit_admitted(state_, body, filter_, [&](const collision::PlacedShape& shape) {
      hit = probe.cast(shape, limit, {filter_.skip_initial_overlaps});
    });
    return hit ? named(body, *hit) : Hit{};
  }

  // Several children of a compound that is cast may hit one part. The first counts.
  void add_each_part(std::uint32_t body, const Probe& probe, std::vector<Hit>& hits) const {
    const auto first = std::ssize(hits);
    const auto add = [&](const collision::ShapeHit& hit) { hits.push_back(named(body, hit)); };
    visit_admitted(state_, body, filter_, [&](const collision::PlacedShape& shape) {
      std::ignore = probe.cast(shape, 1, {filter_.skip_initial_overlaps, add});
    });
    const std::ranges::subrange own(hits.begin() + first, hits.end());
    std::ranges::stable_sort(own, {},
                             [](const Hit& hit) { return std::pair(hit.part, hit.fraction); });
    hits.erase(std::ranges::unique(own, {}, &Hit::part).begin(), hits.end());
  }

  const world::WorldState& state_;
  const QueryFilter& filter_;
};

template <class Path>
Result<Hit> find_first(const world::WorldState& state, const Path& path,
                       const QueryFilter& filter) {
  const FloatMode float_mode;
  SKERRY_TRY(check_path(path));
  SKERRY_TRY(check_filter(state, filter));
  return FilteredWorld(state, filter).first_hit(Probe(path));
}

template <class Path>
Result<void> find_all(const world::WorldState& state, const Path& path, const QueryFilter& filter,
                      std::vector<Hit>& hits) {
  const FloatMode float_mode;
  SKERRY_TRY(check_path(path));
  SKERRY_TRY(check_filter(state, filter));
  FilteredWorld(state, filter).all_hits(Probe(path), hits);
  return {};
}

}  // namespace

Result<Hit> cast_ray(const WorldState& state, const Ray& ray, const QueryFilter& filter) {
  return find_first(state, ray, filter);
}

Result<void> cast_ray_all(const WorldState& state, const Ray& ray, std::vector<Hit>& hits,
                          const QueryFilter& filter) {
  return find_all(state, ray, filter, hits);
}

Result<void> cast_rays(const WorldState& state, std::span<const Ray> rays, std::span<Hit> hits,
                       const QueryFilter& filter, Executor* executor) {
  const FloatMode float_mode;
  constexpr std::size_t kMaxRays = 1U << 31;
  if (rays.size() > kMaxRays) return over_limit("rays", rays.size(), kMaxRays);
  SKERRY_TRY(check_same_size("hits", hits.size(), "rays", rays.size()));
  SKERRY_TRY(check_filter(state, filter));
  for (std::size_t i = 0; i < rays.size(); ++i) {
    if (const Result<void> checked = check_path(rays[i]); !checked) {
      return inside(indexed("rays", i), checked.error());
    }
  }
  const FilteredWorld view(state, filter);
  Scheduler scheduler;  // Not the world's own, which other threads may be using.
  scheduler.bind(executor);
  scheduler.for_ranges(rays.size(), kRaysPerItem,
                       [&](std::uint32_t first, std::uint32_t last, std::uint32_t /*worker*/) {
                         for (std::uint32_t i = first; i < last; ++i) {
                           hits[i] = view.first_hit(Probe(rays[i]));
                         }
                       });
  return {};
}

Result<Hit> cast_shape(const WorldState& state, const ShapeCast& cast, const QueryFilter& filter) {
  return find_first(state, cast, filter);
}

Result<void> cast_shape_all(const WorldState& state, const ShapeCast& cast, std::vector<Hit>& hits,
                            const QueryFilter& filter) {
  return find_all(state, cast, filter, hits);
}

Result<void> overlap(const WorldState& state, const Shape& shape, const Pose& pose,
                     std::vector<BodyId>& bodies, const QueryFilter& filter) {
  const FloatMode float_mode;
  SKERRY_TRY(check_probe(shape, pose));
  SKERRY_TRY(check_filter(state, filter));
  FilteredWorld(state, filter).all_overlaps(place_probe(shape, pose), bodies);
  return {};
}

}  // namespace skerry::internal::world
