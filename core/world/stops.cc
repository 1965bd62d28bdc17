#include "core/world/stops.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/collision/cast/sweep.h"
#include "core/math/rotation.h"
#include "core/world/continuous_statics.h"
#include "core/world/pairs.h"
#include "core/world/proxies.h"

namespace skerry::internal::world {
namespace {

// Sums over the bodies that go back together.
struct LostFall {
  double mass = 0;
  double momentum = 0;  // Along gravity.
  double work = 0;      // Of gravity, over the motion that is taken back.
};

// Its spin turns back with it. Left as it was, a rod's spin about its length would become tumbling,
// with far more energy.
void bring_back(WorldState& state, std::uint32_t body, const Pose& pose, LostFall& fall) {
  Dynamics& dynamics = state.dynamics;
  const Quat end = state.proxies[body].placed.pose.rotation;
  const Vec3 end_center = state.proxies[body].center;
  const BodySpec& spec = dynamics.spec(body);
  dynamics::Twist velocity = dynamics.velocity(body);
  if (pose.rotation != end && smallest(spec.mass.moments) < largest(spec.mass.moments)) {
    velocity.angular = rotate(pose.rotation, unrotate(end, velocity.angular));
    dynamics.set_velocity(body, velocity);
  }
  dynamics.correct_pose(body, pose);
  place_shape(state, body, pose);
  update_bounds(state, body);
  queue_pairs_of(state, body);

  const double mass = spec.mass.mass;
  fall.mass += mass;
  fall.momentum += mass * dot(dynamics.gravity_at(body), velocity.linear);
  fall.work += mass * spec.gravity_scale *
               dot(dynamics.gravity_at(body), end_center - state.proxies[body].center);
}

// The bodies have the speed of a fall that they no longer made. Their common speed u along gravity
// becomes ±√(u² - 2 work / mass).
void undo_fall(Dynamics& dynamics, std::span<const std::uint32_t> bodies, const LostFall& fall) {
  if (fall.work == 0) return;
  const float gravity = length(dynamics.gravity_at(bodies[0]));
  const double speed = fall.momentum / (fall.mass * gravity);
  if (fall.work < 0 && speed * dynamics.spec(bodies[0]).gravity_scale >= 0) return;
  const double left = std::sqrt(std::max(speed * speed - 2 * fall.work / fall.mass, 0.0));
  const auto change = static_cast<float>((std::copysign(left, speed) - speed) / gravity);
  for (const std::uint32_t body : bodies) {
    dynamics::Twist velocity = dynamics.velocity(body);
    velocity.linear += change * dynamics.gravity_at(body);
    dynamics.set_velocity(body, velocity);
  }
}

// Appends the dynamic bodies that are joined to the last of `scratch.mechanism`, oldest first.
// Returns the oldest moving kinematic body that they are joined to, or kNone.
std::uint32_t gather_mechanism(const Dynamics& dynamics, Scratch& scratch) {
  const auto age = [&](std::uint32_t body) { return dynamics.creation_index(body); };
  std::vector<std::uint32_t>& members = scratch.mechanism;
  const std::size_t first = members.size();
  std::uint32_t tug = kNone;
  for (std::size_t next = first - 1; next < members.size(); ++next) {
    for (const Adjacency::Link link : dynamics.neighbours(members[next])) {
      const std::uint32_t body = link.other;
      if (!dynamics.is_joint(link) || scratch.held_back[body]) continue;
      if (dynamics.is_dynamic(body)) {
        members.push_back(body);
        scratch.held_back[body] = true;
      } else if (dynamics.is_moving(body) && (tug == kNone || age(body) < age(tug))) {
        tug = body;
      }
    }
  }
  std::ranges::sort(std::span(members).subspan(first), {}, age);
  return tug;
}

void stop(WorldState& state, const FastBody& fast, Scratch& scratch) {
  Dynamics& dynamics = state.dynamics;
  const std::size_t first = scratch.mechanism.size();
  scratch.mechanism.push_back(fast.body);
  scratch.held_back[fast.body] = true;
  // A kinematic body cannot be held back, so what hangs from it goes on with it.
  Vec3 towing;
  if (fast.stop_time() < 1 && dynamics.has_joints(fast.body)) {
    const std::uint32_t tug = gather_mechanism(dynamics, scratch);
    if (tug != kNone && fast.carriage == Vec3{})
      towing = (1 - fast.stop_time()) * scratch.travels[tug];
  }
  const std::span<const std::uint32_t> members = std::span(scratch.mechanism).subspan(first);
  LostFall fall;
  for (const std::uint32_t body : members) {
    Pose pose = fast.to;
    Vec3 shift = towing;
    if (body != fast.body) {
      const auto& [shape, end] = state.proxies[body].placed;
      pose = fast.is_slow
                 ? end
                 : collision::Sweep(*shape, start_of(state, body), end).at(fast.stop_time());
      shift += fast.carriage;
    }
    if (shift != Vec3{}) pose.position += along_free_axes(dynamics.spec(body).lock, shift);
    if (fast.is_slow) dynamics.wake_as_moved(body);
    const Vec3 end_center = state.proxies[body].center;
    bring_back(state, body, pose, fall);
    if (!fast.is_slow) scratch.travels[body] += state.proxies[body].center - end_center;
  }
  if (fast.carriage == Vec3{}) undo_fall(dynamics, members, fall);
}

}  // namespace

// The earliest stop in a mechanism is the one that counts. The others would not have been reached.
void apply_stops(WorldState& state, std::span<FastBody> bodies, Scratch& scratch) {
  Dynamics& dynamics = state.dynamics;
  const auto stopped =
      std::ranges::partition(bodies, [](const FastBody& fast) { return !fast.stopped; });
  std::ranges::sort(stopped, {}, [&](const FastBody& fast) {
    return std::pair(fast.stop_time(), dynamics.creation_index(fast.body));
  });
  scratch.held_back.resize(dynamics.body_extent());
  for (const FastBody& fast : stopped) {
    if (!scratch.held_back[fast.body]) stop(state, fast, scratch);
  }
  for (const std::uint32_t body : scratch.mechanism) scratch.held_back[body] = false;
  scratch.mechanism.clear();
}

}  // namespace skerry::internal::world
