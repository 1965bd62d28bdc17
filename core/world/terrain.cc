#include "core/world/terrain.h"

#include <algorithm>
#include <map>
#include <optional>
#include <queue>
#include <utility>

#include "core/base/check.h"
#include "core/base/tolerances.h"
#include "core/collision/cast/cast.h"
#include "core/collision/shapes/height_field.h"
#include "core/world/continuous_statics.h"
#include "core/world/materials.h"
#include "core/world/pairs.h"
#include "core/world/proxies.h"
#include "core/world/shape_views.h"
#include "core/world/wheels.h"
#include "core/world/world_edits.h"

namespace skerry::internal::world {
namespace {

// In slops. A contact takes up a smaller rise by itself.
constexpr float kLeastLift = 0.2f;
// A body carries those that it pushes along a normal within 75° of the way up.
constexpr float kCarryingCosine = 0.25f;

// By the index of a body.
using Distances = std::map<std::uint32_t, float>;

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
        *before_.shape->height_field, [&](const Bounds& box, float rise) { find_near(box, rise); });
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
    spread(lifts);
    for (const auto& [body, lift] : lifts) raise(body, lift);
  }

 private:
  void find_near(const Bounds& box, float rise) {
    const Bounds region = inflate(to_world(now_.pose, box), margin_);
    const auto add = [&](std::uint32_t body) {
      if (body != ground_) near_[body] = max(near_[body], rise);
    };
    state_.broad_phase.query(region, collision::BroadPhase::Among::kAll, add);
    if (state_.vehicles.empty()) return;
    state_.broad_phase.query(inflate(region, state_.wheel_reach),
                             collision::BroadPhase::Among::kMoving, [&](std::uint32_t body) {
                               const Vehicle* const vehicle = state_.vehicles.find(body);
                               for (std::size_t i = 0;
                                    vehicle != nullptr && i < vehicle->wheels.size(); ++i) {
                                 if (overlaps(region, wheel_bounds(mount(state_, *vehicle, i))))
                                   return add(body);
                               }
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

  [[nodiscard]] bool carries(std::uint32_t body, Adjacency::Link link) const {
    if (dynamics_.is_joint(link)) return true;
    if (dynamics_.is_wheel(link)) return dynamics_.ends_of_contact(link.edge)[0] == body;
    const Contact contact = dynamics_.read_contact(link.edge);
    return (contact.a.index == body ? 1.0f : -1.0f) * dot(contact.normal, up_) > kCarryingCosine;
  }

  // Each body goes up as far as the highest that carries it. That does not depend on any order.
  void spread(Distances& lifts) const {
    std::priority_queue<std::pair<float, std::uint32_t>> pending;
    for (const auto& [body, lift] : lifts) pending.emplace(lift, body);
    while (!pending.empty()) {
      const auto [lift, body] = pending.top();
      pending.pop();
      if (lift < lifts[body] || !dynamics_.is_dynamic(body)) continue;
      for (const Adjacency::Link link : dynamics_.neighbours(body)) {
        if (!dynamics_.is_dynamic(link.other) || !carries(body, link) || lifts[link.other] >= lift)
          continue;
        lifts[link.other] = lift;
        pending.emplace(lift, link.other);
      }
    }
  }

  void raise(std::uint32_t body, float lift) {
    const Vec3 way = along_free_axes(dynamics_.spec(body).lock, lift * up_);
    Pose pose = state_.proxies[body].placed.pose;
    pose.position += way;
    if (!check_coordinates("", pose.position)) return;
    shift_body(state_, body, pose);
    if (Character* const character = state_.characters.edit(body)) character->pose.position += way;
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
