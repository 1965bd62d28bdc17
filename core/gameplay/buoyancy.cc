#include "core/gameplay/buoyancy.h"

#include <array>
#include <cmath>
#include <utility>

#include "core/collision/cast/parts.h"
#include "core/collision/shapes/tessellation.h"
#include "core/math/trigonometry.h"
#include "core/schema/check_fields.h"
#include "core/schema/game_fields.h"

namespace skerry::internal::gameplay {
namespace {

using dynamics::Twist;
using world::WorldState;

constexpr float kLiftTolerance = 1e-3f;  // As a share of the lift.
constexpr int kMaxDescents = 6;
constexpr int kMaxProbes = 24;

Twist plus(const Twist& a, float factor, const Twist& b) {
  return {a.linear + factor * b.linear, a.angular + factor * b.angular};
}

struct Displacement {
  float volume = 0;
  Vec3 moment;  // The volume times its centre.
};

// A cap of height h has the volume π h² (3r - h) / 3, and its centre is 3 (2r - h)² / (4 (3r - h))
// from the sphere's.
Displacement displacement_of_sphere(float radius, Vec3 normal, float level) {
  const float height = clamp(level + radius, 0, 2 * radius);
  const float volume = kPi * square(height) * (3 * radius - height) / 3;
  return {volume, (-0.75f * volume * square(2 * radius - height) / (3 * radius - height)) * normal};
}

// What lies under the plane dot(normal, x) = level, in the shape's frame. It sums tetrahedra from a
// point of that plane, so the cut itself adds none. Facets are scaled up to the true volume.
Displacement displacement_of(const ShapeData& shape, Vec3 normal, float level) {
  const collision::Convex convex = collision::convex_of(shape);
  if (level <= -collision::support_extent(convex, -normal)) return {};
  if (level >= collision::support_extent(convex, normal))
    return {shape.mass.mass, shape.mass.mass * shape.mass.center};
  if (shape.type == ShapeType::kSphere) return displacement_of_sphere(shape.radius, normal, level);
  const Vec3 apex = shape.mass.center + (level - dot(normal, shape.mass.center)) * normal;
  const auto volume_of = [&](Vec3 a, Vec3 b, Vec3 c) {
    return dot(a - apex, cross(b - apex, c - apex)) / 6;
  };
  Displacement under;
  float whole = 0;
  collision::visit_facets(shape, [&](Vec3 a, Vec3 b, Vec3 c) {
    whole += volume_of(a, b, c);
    std::array<Vec3, 4> loop;
    std::size_t count = 0;
    for (const auto& [from, to] : {std::pair(a, b), std::pair(b, c), std::pair(c, a)}) {
      const float start = dot(normal, from) - level;
      const float end = dot(normal, to) - level;
      if (start < 0) loop[count++] = from;
      if ((start < 0) != (end < 0)) loop[count++] = lerp(from, to, start / (start - end));
    }
    for (std::size_t i = 2; i < count; ++i) {
      const float volume = volume_of(loop[0], loop[i - 1], loop[i]);
      under.volume += volume;
      under.moment += (0.25f * volume) * (apex + loop[0] + loop[i - 1] + loop[i]);
    }
  });
  const float correction = shape.mass.mass / whole;
  return {correction * under.volume, correction * under.moment};
}

// The moment is about the origin.
Displacement displacement_of(const collision::PlacedShape& placed, Vec3 point, Vec3 normal) {
  Displacement sum;
  collision::visit_all_parts(*placed.shape, [&](const collision::Part& part) {
    const Pose pose = to_world(placed.pose, part.pose);
    const auto [volume, moment] = displacement_of(*part.solid, unrotate(pose.rotation, normal),
                                                  dot(normal, point - pose.position));
    sum.volume += volume;
    sum.moment += rotate(pose.rotation, moment) + volume * pose.position;
  });
  return sum;
}

// A flat or light body is a stiff spring on the surface, and would gain energy if it took the lift
// that it has now. So it takes that of the pose in which the step would end, by backward Euler:
//   G = lift(x + h v(G)),   v(G) = (v + h M⁻¹ (G + weight)) / (1 + h drag).
// That is the minimum of an energy, which steepest descent finds.
class Floater {
 public:
  Floater(const WorldState& state, std::uint32_t body, const Fluid& fluid, float time_step)
      : dynamics_(state.dynamics),
        proxy_(state.proxies[body]),
        mass_(dynamics_.spec(body).mass),
        fluid_(fluid),
        body_(body),
        time_step_(time_step) {
    const float unit = dynamics_.settings().length_unit;
    const float density = fluid.density.value_or(world::water_density(unit));
    const Vec3 gravity = dynamics_.spec(body).gravity_scale * dynamics_.gravity_at(body);
    lift_per_volume_ = -density * gravity;
    unlifted_ = plus(dynamics_.velocity(body), time_step,
                     dynamics_.response(body, {mass_.mass * gravity, {}}));
    volume_ = displacement_after(unlifted_).volume;
    const float displaced = density * volume_ / mass_.mass;
    linear_drag_ = fluid.linear_drag * displaced;
    angular_drag_ = fluid.angular_drag * displaced;
    unlifted_.linear += time_step * linear_drag_ * fluid.velocity;
    unlifted_ = dragged(unlifted_);
  }

  [[nodiscard]] bool is_wet() const { return volume_ > 0; }

  // Lift and drag.
  [[nodiscard]] Twist load() const {
    Twist lift;
    Twist lack = lack_of(lift);
    for (int i = 0; i < kMaxDescents && norm(lack) > kLiftTolerance * norm(lift); ++i)
      descend(lift, lack);
    const Twist velocity = plus(unlifted_, 1, gain_from(lift));
    const Quat axes = proxy_.placed.pose.rotation * mass_.principal_axes;
    const Vec3 momentum = rotate(axes, scale(mass_.moments, unrotate(axes, velocity.angular)));
    return {lift.linear + linear_drag_ * mass_.mass * (fluid_.velocity - velocity.linear),
            lift.angular - angular_drag_ * momentum};
  }

 private:
  [[nodiscard]] Twist dragged(const Twist& velocity) const {
    return {velocity.linear / (1 + time_step_ * linear_drag_),
            velocity.angular / (1 + time_step_ * angular_drag_)};
  }
  [[nodiscard]] Twist gain_from(const Twist& load) const {
    return dragged(dynamics_.response(body_, plus({}, time_step_, load)));
  }
  // An inner product of loads: the power of one, at the velocity that the other gives.
  [[nodiscard]] float power(const Twist& a, const Twist& b) const {
    const Twist gain = gain_from(b);
    return dot(a.linear, gain.linear) + dot(a.angular, gain.angular);
  }
  [[nodiscard]] float norm(const Twist& load) const { return std::sqrt(max(power(load, load), 0)); }

  [[nodiscard]] Displacement displacement_after(const Twist& velocity) const {
    const Vec3 half_turn = 0.5f * time_step_ * velocity.angular;
    const Quat turn = normalized(Quat{half_turn.x, half_turn.y, half_turn.z, 1});
    const Pose& now = proxy_.placed.pose;
    const Pose about_center{rotate(turn, now.position - proxy_.center), turn * now.rotation};
    return displacement_of({proxy_.placed.shape, about_center},
                           fluid_.point - proxy_.center - time_step_ * velocity.linear,
                           normalized(fluid_.normal));
  }
  // The lift that the body would have after a step under the given one, less that one.
  [[nodiscard]] Twist lack_of(const Twist& lift) const {
    const auto [volume, moment] = displacement_after(plus(unlifted_, 1, gain_from(lift)));
    return plus({volume * lift_per_volume_, cross(moment, lift_per_volume_)}, -1, lift);
  }

  // Adds the share of the lack that leaves none along it. The search takes turns at false position,
  // which is exact where the lift is linear, and at halving.
  void descend(Twist& lift, Twist& lack) const {
    const Twist start = lift;
    const Twist way = lack;
    struct Probe {
      float share, lack;
    };
    Probe low{0, power(way, way)};
    Probe high{1, 0};
    float share = 1;
    for (int i = 0; i < kMaxProbes; ++i) {
      lift = plus(start, share, way);
      lack = lack_of(lift);
      const float along = power(lack, way);
      if (along > 0 && i == 0) return;
      if (std::abs(along) <= kLiftTolerance * norm(lift) * norm(way)) return;
      (along > 0 ? low : high) = {share, along};
      share = low.share +
              (high.share - low.share) * (i % 2 == 0 ? low.lack / (low.lack - high.lack) : 0.5f);
    }
  }

  const dynamics::Dynamics& dynamics_;
  const world::Proxy& proxy_;
  const MassProperties& mass_;
  const Fluid& fluid_;
  std::uint32_t body_;
  float time_step_;
  Vec3 lift_per_volume_;
  Twist unlifted_;  // The velocity after the step, with drag and with no lift.
  float volume_ = 0;
  float linear_drag_ = 0;  // Per second, as is the next.
  float angular_drag_ = 0;
};

}  // namespace

Result<void> apply_buoyancy(WorldState& state, BodyId body, const Fluid& fluid, float time_step) {
  dynamics::Dynamics& dynamics = state.dynamics;
  SKERRY_TRY(dynamics.check_body(body));
  SKERRY_TRY(schema::check_fields(fluid));
  SKERRY_TRY(check_direction("normal", fluid.normal));
  SKERRY_TRY(check_time_step(time_step));
  if (!dynamics.is_dynamic(body.index)) return {};
  const bool flows = fluid.velocity != Vec3{} && fluid.linear_drag > 0;
  if (!dynamics.is_moving(body.index) && !flows) return {};
  const Floater floater(state, body.index, fluid, time_step);
  if (!floater.is_wet()) return {};
  const Twist load = floater.load();
  if (!is_finite(load.linear) || !is_finite(load.angular))
    return invalid("density", "is too large for so light a body");
  if (flows) dynamics.wake(body.index);
  dynamics.add_steady_load(body.index, load);
  return {};
}

}  // namespace skerry::internal::gameplay
