#include "core/testing/world_validator.h"

#include <algorithm>
#include <vector>

#include "core/base/tolerances.h"
#include "core/collision/narrowphase/collide.h"
#include "core/math/bounds.h"
#include "core/world/shape_views.h"

namespace skerry::internal {
namespace {

using namespace collision;
using namespace world;

// Geometry is judged only where floats resolve a small part of the slop.
constexpr float kFarthestJudged = 200;
constexpr float kSmallestJudged = 0.05f;
constexpr float kRounding = 1e-6f;  // Relative: some units in the last place.

class WorldValidator {
 public:
  WorldValidator(const WorldState& state, Verdict& verdict)
      : state_(state),
        dynamics_(dynamics::DynamicsAccess::state(state.dynamics)),
        verdict_(verdict) {}

  void run() {
    for (std::uint32_t body = 1; body < dynamics_.bodies.extent(); ++body) {
      if (dynamics_.bodies[body].creation_index != 0) check_proxy(body);
    }
    verdict_.require(state_.space.broad_phase.is_valid(), "the broad phase is sound");
    for (std::uint32_t i = 0; i < state_.separations.size(); ++i) {
      const SeparationCache& separation = state_.separations[i];
      verdict_.require(
          dynamics_.pairs[separation.pair].alive &&
              state_.broad_phase_pairs[separation.pair].separation == i &&
              dynamics_.pair_links.ends(separation.pair) == std::array{separation.a, separation.b},
          "a separation cache and its pair agree", separation.pair);
    }
    for (const std::uint32_t body : dynamics_.activated) {
      if (!state_.colliders[body].sensor) reach(activated_, body) = 1;
    }
    activated_.resize(dynamics_.bodies.extent());
    for (std::uint32_t pair = 0; pair < dynamics_.pairs.extent() && verdict_.ok(); ++pair) {
      if (dynamics_.pairs[pair].alive) check_pair(pair);
    }
    verdict_.require(sensing_count_ == state_.sensing_pairs.size(), "only sensing pairs have keys");
    // Until the next step, edits leave pairs to be found.
    if (state_.space.broad_phase.changed_count() == 0) check_against_brute_force();
  }

 private:
  [[nodiscard]] bool is_static(std::uint32_t body) const {
    return dynamics_.specs[body].type == BodyType::kStatic;
  }

  void check_proxy(std::uint32_t body) {
    const Proxy& proxy = state_.proxies[body];
    const simd::PoseRecord& pose = dynamics_.poses[body];
    verdict_.require(proxy.placed.shape == &ShapeAccess::data(state_.colliders[body].shape),
                     "a proxy has its body's shape", body);
    verdict_.require(proxy.center == pose.center && proxy.placed.pose.rotation == pose.rotation,
                     "a proxy is where the solver has the body", body);
    verdict_.require(
        is_finite(pose.center) && std::abs(dot(pose.rotation, pose.rotation) - 1) < 1e-4f,
        "a pose is finite, with a unit rotation", body);
    const Bounds& fat = state_.space.broad_phase.bounds(body);
    const float rounding = kRounding * largest(max(abs(fat.min), abs(fat.max)));
    verdict_.require(clearance(fat, world_bounds(proxy.placed)) >= -rounding,
                     "fat bounds hold their shape", body);
    bodies_.push_back({body, fat});
  }

  [[nodiscard]] bool should_pair(std::uint32_t a, std::uint32_t b) const {
    const Collider& first = state_.colliders[a];
    const Collider& second = state_.colliders[b];
    if (!first.enabled || !second.enabled || (is_static(a) && is_static(b)) ||
        !filters_agree(first.outer_filter, second.outer_filter))
      return false;
    if (is_surface(state_.proxies[a].placed.shape->type) &&
        is_surface(state_.proxies[b].placed.shape->type))
      return false;
    if (first.sensor || second.sensor) return first.sensor != second.sensor;
    return dynamics_.is_dynamic(a) || dynamics_.is_dynamic(b) || first.has_sensor_parts ||
           second.has_sensor_parts;
  }

  void check_against_brute_force() {
    std::ranges::sort(bodies_, {}, [](const FatBody& body) { return body.bounds.min.x; });
    std::uint32_t count = 0;
    for (auto a = bodies_.begin(); a != bodies_.end(); ++a) {
      for (auto b = a + 1; b != bodies_.end() && b->bounds.min.x <= a->bounds.max.x; ++b) {
        if (!overlaps(a->bounds, b->bounds) || !should_pair(a->index, b->index)) continue;
        const bool has_pair = state_.dynamics.find_pair(a->index, b->index) != kNone;
        count += has_pair ? 1 : 0;
        verdict_.require(has_pair || (state_.space.broad_phase.may_graze(a->index) &&
                                      state_.space.broad_phase.may_graze(b->index) &&
                                      grazes(a->bounds, b->bounds)),
                         "bodies whose fat bounds overlap have a pair", a->index);
      }
    }
    verdict_.require(count == dynamics_.pairs.count(), "no other bodies have a pair");
  }

  [[nodiscard]] bool joint_mutes(std::uint32_t a, std::uint32_t b) const {
    return dynamics_.graph.edges().find(a, b, [&](std::uint32_t edge) {
      const dynamics::Constraint& constraint = dynamics_.constraints[edge];
      return holds_bodies_together(constraint.kind) &&
             !dynamics_.tuning_of(dynamics_.joints[constraint.owner]).collide;
    }) != kNone;
  }

  void check_pair(std::uint32_t pair) {
    const auto [a, b] = dynamics_.pair_links.ends(pair);
    const BroadPhasePair& candidate = state_.broad_phase_pairs[pair];
    const bool has_manifold = dynamics_.pairs[pair].first_contact != kNone;
    verdict_.require(should_pair(a, b), "a pair's bodies can meet", pair);
    verdict_.require(
        candidate.sensing == (state_.colliders[a].sensor || state_.colliders[b].sensor),
        "a pair senses if it has a sensor", pair);
    verdict_.require(candidate.muted == (!candidate.sensing &&
                                         (joint_mutes(a, b) || !state_.rules.find(a, b).collide)),
                     "a pair is muted if a joint or a rule says so", pair);
    verdict_.require(
        !has_manifold || (!candidate.sensing && !candidate.muted && candidate.separation == kNone),
        "a pair with a manifold is solid, and has no separation cache", pair);
    sensing_count_ += candidate.sensing ? 1 : 0;
    verdict_.require(
        state_.sensing_pairs.find(sensing_key(a, b)) == (candidate.sensing ? pair : kNone),
        "a sensing pair is under its key", pair);
    if (candidate.queued) {
      verdict_.require(!state_.queue.empty(), "a queued pair is in the queue", pair);
      return;
    }
    verdict_.require(state_.queued_rounds[a] != state_.queue_round &&
                         state_.queued_rounds[b] != state_.queue_round,
                     "a body that counts as queued has all its pairs queued", pair);
    if (has_manifold || candidate.muted) return;
    verdict_.require(candidate.separation != kNone || activated_[a] + activated_[b] > 0 ||
                         (!dynamics_.is_moving(a) && !dynamics_.is_moving(b)) ||
                         senses_resting_body(state_, pair),
                     "a moving pair with no manifold has a separation cache", pair);
    if (is_judged(a) && is_judged(b) && state_.queue.empty() &&
        state_.space.broad_phase.changed_count() == 0)
      check_geometry(pair, a, b);
  }

  [[nodiscard]] bool is_judged(std::uint32_t body) const {
    const float radius = state_.proxies[body].placed.shape->outer_radius;
    return radius > kSmallestJudged && dynamics_.settings.length_unit == 1 &&
           largest(abs(state_.proxies[body].center)) + radius < kFarthestJudged;
  }

  // The back of a surface, and what a static's neighbour buries, make no manifold however deep.
  [[nodiscard]] bool may_be_hidden(std::uint32_t a, std::uint32_t b) const {
    bool hidden = is_surface(state_.proxies[a].placed.shape->type);
    if (!is_static(a)) return hidden;
    state_.space.broad_phase.query(state_.space.broad_phase.bounds(b), BroadPhase::Among::kStatic,
                                   [&](std::uint32_t other) { hidden |= other != a; });
    return hidden;
  }

  // Collides afresh a pair that has no manifold.
  void check_geometry(std::uint32_t pair, std::uint32_t a, std::uint32_t b) {
    const BroadPhasePair& candidate = state_.broad_phase_pairs[pair];
    const auto role_of = [&](std::uint32_t body) {
      return state_.colliders[body].sensor ? Role::kSensor : Role::kSolid;
    };
    const ShapeView view_a = view_of(state_, a, b, role_of(a), role_of(b));
    const ShapeView view_b = view_of(state_, b, a, role_of(b), role_of(a));
    const bool may_pass = state_.colliders[a].one_way || state_.colliders[b].one_way ||
                          (!dynamics_.is_dynamic(a) && !dynamics_.is_dynamic(b));
    if (view_a.empty() || view_b.empty() || (may_pass && !candidate.sensing)) return;
    const PlacedShape first = view_a.placed();
    const PlacedShape second = view_b.placed();
    PairCache cache;
    Gap gap;
    const bool overlapping = NarrowPhase::overlap(first, second, cache, gap);
    if (candidate.overlapping) {
      verdict_.require(overlapping || gap.distance < kSlop, "what a sensor holds overlaps it",
                       pair);
      return;
    }
    if (!overlapping) return;
    const bool proved_apart = candidate.separation != kNone &&
                              state_.separations[candidate.separation].allowance > 2 * kSlop;
    if (!candidate.sensing && !proved_apart && may_be_hidden(a, b)) return;
    cache = {};
    narrow_phase_.collide(first, second, {.margin = kContactMargin, .slop = kSlop}, {}, cache,
                          manifolds_);
    for (const Manifold& manifold : manifolds_) {
      for (std::uint32_t i = 0; i < manifold.point_count; ++i) {
        verdict_.require(manifold.points[i].separation > -kSlop,
                         candidate.sensing ? "a sensor holds what overlaps it"
                                           : "shapes that overlap have a manifold",
                         pair);
      }
    }
  }

  struct FatBody {
    std::uint32_t index;
    Bounds bounds;
  };

  const WorldState& state_;
  const dynamics::State& dynamics_;
  Verdict& verdict_;
  std::vector<FatBody> bodies_;
  std::vector<int> activated_;
  std::size_t sensing_count_ = 0;
  NarrowPhase narrow_phase_;
  std::vector<Manifold> manifolds_;
};

}  // namespace

void validate(const world::WorldState& state, Verdict& verdict) {
  validate(state.dynamics, verdict);
  if (verdict.ok()) WorldValidator(state, verdict).run();
}

}  // namespace skerry::internal
