#include "core/world/terrain.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/base/tolerances.h"
#include "core/collision/cast/cast.h"
#include "core/collision/narrowphase/collide.h"
#include "core/collision/shapes/height_field.h"
#include "core/world/lifts.h"
#include "core/world/materials.h"
#include "core/world/pairs.h"
#include "core/world/proxies.h"
#include "core/world/shape_views.h"
#include "core/world/wheels.h"

namespace skerry::internal::world {
namespace {

// In slops. A contact takes up a smaller rise by itself.
constexpr float kLeastLift = 0.2f;

class TerrainChange {
 public:
  TerrainChange(WorldState& state, std::uint32_t ground, const ShapeData& old)
      : state_(state),
        dynamics_(state.dynamics),
        ground_(ground),
        now_(state.proxies[ground].placed),
        before_{&old, now_.pose},
        up_(to_matrix(now_.pose.rotation).y),
        margin_(kContactMargin * dynamics_.settings().length_unit) {}

  void run() {
    now_.shape->height_field->visit_changes(
        *before_.shape->height_field, [&](const Bounds& box, float rise) {
          const Bounds region = inflate(to_world(now_.pose, box), margin_);
          find_near(region, rise);
          outdate_gaps(region);
        });
    Distances lifts;
    for (const auto& [body, rise] : near_) {
      const std::uint32_t pair = dynamics_.find_pair(ground_, body);
      if (pair != kNone) queue_pair(state_, pair);
      if (!stands_on_it(body)) continue;
      if (dynamics_.is_dynamic(body)) {
        dynamics_.wake(body);
        outdate_vehicle(state_, body);
        queue_pairs_of(state_, body);  // The ground may have hidden the edges of other statics.
      }
      const float lift = rise > 0 ? max(lift_of_shape(body, rise), lift_of_wheels(body, rise)) : 0;
      if (lift > kLeastLift * dynamics_.tolerance(body, body)) lifts[body] = lift;
    }
    if (!lifts.empty()) lift_bodies(state_, up_, std::move(lifts));
  }

 private:
  void find_near(const Bounds& region, float rise) {
    const auto add = [&](std::uint32_t body) {
      if (body != ground_) near_[body] = max(near_[body], rise);
    };
    state_.space_of(ground_).broad_phase.query(region, collision::BroadPhase::Among::kAll, add);
    if (state_.vehicles.empty()) return;
    state_.space_of(ground_).broad_phase.query(
        inflate(region, state_.wheel_reach), collision::BroadPhase::Among::kMoving,
        [&](std::uint32_t body) {
          const Vehicle* const vehicle = state_.vehicles.find(body);
          for (std::size_t i = 0; vehicle != nullptr && i < vehicle->wheels.size(); ++i) {
            if (overlaps(region, wheel_bounds(mount(state_, *vehicle, i)))) return add(body);
          }
        });
  }

  // A pair that is apart is skipped until its body has crossed the gap that was proved. The body
  // may be at one side of that room by now, and the change at the other.
  void outdate_gaps(const Bounds& region) {
    const float widest =
        max((1 + collision::kLookAheadMargins) * margin_, now_.shape->height_field->cell());
    state_.space_of(ground_).broad_phase.query(
        inflate(region, 2 * widest), collision::BroadPhase::Among::kAll, [&](std::uint32_t body) {
          const std::uint32_t pair = body == ground_ ? kNone : dynamics_.find_pair(ground_, body);
          if (pair != kNone && !dynamics_.has_contacts(pair)) queue_pair(state_, pair);
        });
  }

  // Whether it is a dynamic body or a character, for which the ground is solid.
  [[nodiscard]] bool stands_on_it(std::uint32_t body) const {
    return (dynamics_.is_dynamic(body) || state_.characters.find(body) != nullptr) &&
           are_solid_to_each_other(state_.colliders[body], state_.colliders[ground_]) &&
           may_collide(state_, body, ground_);
  }

  // The body is lowered onto each surface from above the most that any point rose. One that was
  // deep behind the old surface, as in a cave, is left there.
  [[nodiscard]] float lift_of_shape(std::uint32_t body, float rise) const {
    const ShapeView view = view_of(state_, body, ground_);
    if (view.empty()) return 0;
    const float height = rise + view.shape().inner_radius + margin_;
    collision::PlacedShape raised = view.placed();
    raised.pose.position += height * up_;
    const auto depth_in = [&](const collision::PlacedShape& ground) {
      const std::optional<collision::ShapeHit> hit = cast_shape(raised, -height * up_, ground);
      return hit ? (1 - hit->fraction) * height : 0;
    };
    const float before = depth_in(before_);
    return before > view.shape().inner_radius ? 0 : depth_in(now_) - before;
  }

  // By how much the ground has risen past the bottom of a tyre.
  [[nodiscard]] float lift_of_wheels(std::uint32_t body, float rise) const {
    const Vehicle* const vehicle = state_.vehicles.find(body);
    float lift = 0;
    for (std::size_t i = 0; vehicle != nullptr && i < vehicle->wheels.size(); ++i) {
      const MountedWheel wheel = mount(state_, *vehicle, i);
      const Vec3 hub = wheel.top - vehicle->wheels[i].extension * to_matrix(wheel.frame).y;
      const Ray ray{hub + rise * up_, -(rise + wheel.radius) * up_};
      const auto depth_in = [&](const collision::PlacedShape& ground) {
        const std::optional<collision::ShapeHit> hit = cast_ray(ray, ground);
        return hit ? (1 - hit->fraction) * (rise + wheel.radius) : 0;
      };
      const float before = depth_in(before_);
      if (before <= wheel.radius) lift = max(depth_in(now_) - before, lift);
    }
    return lift;
  }

  WorldState& state_;
  Dynamics& dynamics_;
  std::uint32_t ground_;
  collision::PlacedShape now_;
  collision::PlacedShape before_;
  Vec3 up_;
  float margin_;
  Distances near_;  // The most that the ground near each rose.
};

}  // namespace

void follow_terrain(WorldState& state, std::uint32_t ground, const Shape& old) {
  grow_bounds(state, ground);
  TerrainChange(state, ground, ShapeAccess::data(old)).run();
}

}  // namespace skerry::internal::world
