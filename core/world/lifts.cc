#include "core/world/lifts.h"

#include <limits>
#include <queue>
#include <utility>
#include <vector>

#include "core/base/check.h"
#include "core/world/continuous_statics.h"
#include "core/world/proxies.h"
#include "core/world/world_edits.h"

namespace skerry::internal::world {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();
// A body carries those that it pushes along a normal within 75° of the way up.
constexpr float kCarryingCosine = 0.25f;

class Lift {
 public:
  Lift(WorldState& state, Vec3 up) : state_(state), dynamics_(state.dynamics), up_(up) {}

  void run(Distances lifts) {
    spread(lifts);
    carry_characters(lifts);
    for (const auto& [body, lift] : lifts) raise(body, lift);
  }

 private:
  // How much longer a joint may get: nothing, unless it is a rope or a spring.
  [[nodiscard]] float slack_of(std::uint32_t joint) const {
    const JointState now = dynamics_.joint_state(joint);
    if (now.type != JointType::kDistance) return 0;
    if (now.tuning.limits) return max(now.tuning.limits->high - now.travel, 0);
    return now.tuning.spring || now.tuning.drive ? kInfinity : 0;
  }

  // For each body of the rig that holds this one: over how many joints it hangs from something
  // that cannot be lifted. That is infinite in a free rig.
  void count_joints_to_anchors(std::uint32_t first) {
    if (!joints_to_anchor_.emplace(first, kInfinity).second) return;
    const auto visit_joined = [&](std::uint32_t body, const auto& visit) {
      for (const Adjacency::Link link : dynamics_.neighbours(body)) {
        if (dynamics_.is_joint(link)) visit(link.other);
      }
    };
    std::vector<std::uint32_t> rig{first};
    std::vector<std::uint32_t> reached;
    for (std::size_t i = 0; i < rig.size(); ++i) {
      const std::uint32_t body = rig[i];
      visit_joined(body, [&](std::uint32_t other) {
        if (!dynamics_.is_dynamic(other)) {
          if (std::exchange(joints_to_anchor_[body], 1.0f) != 1) reached.push_back(body);
        } else if (joints_to_anchor_.emplace(other, kInfinity).second) {
          rig.push_back(other);
        }
      });
    }
    for (std::size_t i = 0; i < reached.size(); ++i) {
      const float count = joints_to_anchor_[reached[i]] + 1;
      visit_joined(reached[i], [&](std::uint32_t other) {
        if (!dynamics_.is_dynamic(other) || joints_to_anchor_[other] <= count) return;
        joints_to_anchor_[other] = count;
        reached.push_back(other);
      });
    }
  }

  // How far a body that goes up takes a neighbour. Towards an anchor the lift tapers off, so that
  // each joint on the way opens by an equal share, which the solver then draws back.
  float lift_passed_on(std::uint32_t body, Adjacency::Link link, float lift) {
    if (dynamics_.is_joint(link)) {
      count_joints_to_anchors(body);
      const float ours = joints_to_anchor_[body];
      const float theirs = joints_to_anchor_[link.other];
      return max((theirs < ours ? lift * theirs / ours : lift) - slack_of(dynamics_.joint_of(link)),
                 0);
    }
    if (dynamics_.is_wheel(link)) return dynamics_.ends_of_contact(link.edge)[0] == body ? lift : 0;
    const Contact contact = dynamics_.read_contact(link.edge);
    const float upward = (contact.a.index == body ? 1.0f : -1.0f) * dot(contact.normal, up_);
    return upward > kCarryingCosine ? lift : 0;
  }

  // Each body goes up as far as any takes it. That does not depend on any order.
  void spread(Distances& lifts) {
    std::priority_queue<std::pair<float, std::uint32_t>> pending;
    for (const auto& [body, lift] : lifts) pending.emplace(lift, body);
    while (!pending.empty()) {
      const auto [lift, body] = pending.top();
      pending.pop();
      if (lift < lifts[body] || !dynamics_.is_dynamic(body)) continue;
      for (const Adjacency::Link link : dynamics_.neighbours(body)) {
        if (!dynamics_.is_dynamic(link.other)) continue;
        const float passed = lift_passed_on(body, link, lift);
        if (passed == 0 || lifts[link.other] >= passed) continue;
        lifts[link.other] = passed;
        pending.emplace(passed, link.other);
      }
    }
  }

  // A character goes up with what it stands on. Its footing does too, or its next move would carry
  // it that far again.
  void carry_characters(Distances& lifts) {
    Distances carried;
    for (const Character& character : state_.characters.items()) {
      const BodyId ground = character.report.ground;
      const auto under = lifts.find(ground.index);
      if (under != lifts.end() && dynamics_.id_of(ground.index) == ground)
        carried[character.body] = under->second;
    }
    for (const auto& [body, lift] : carried) {
      Character& character = *state_.characters.edit(body);
      const Vec3 way = way_up(character.report.ground.index, lift);
      character.ground_pose.position += way;
      character.report.ground_point += way;
      lifts[body] = max(lifts[body], dot(way, up_));
    }
  }

  [[nodiscard]] Vec3 way_up(std::uint32_t body, float lift) const {
    return along_free_axes(dynamics_.spec(body).lock, lift * up_);
  }

  void raise(std::uint32_t body, float lift) {
    const Vec3 way = way_up(body, lift);
    Pose pose = state_.proxies[body].placed.pose;
    pose.position += way;
    if (!check_coordinates("", pose.position)) return;
    shift_body(state_, body, pose);
    if (Character* const character = state_.characters.edit(body)) character->pose.position += way;
  }

  WorldState& state_;
  const Dynamics& dynamics_;
  Vec3 up_;
  std::map<std::uint32_t, float> joints_to_anchor_;
};

}  // namespace

void lift_bodies(WorldState& state, Vec3 up, Distances lifts) {
  Lift(state, up).run(std::move(lifts));
}

}  // namespace skerry::internal::world
