#include "core/testing/view.h"

#include <algorithm>

#include "core/api/simulation.h"
#include "core/base/pool.h"
#include "core/math/vector.h"

namespace skerry::internal::inline test_support {
namespace {

void flood(WorldView& view) {
  std::vector<bool> seen(view.bodies.size());
  for (const BodyView& start : view.bodies) {
    if (!start.is_dynamic() || seen[start.id.index]) continue;
    seen[start.id.index] = true;
    std::vector<std::uint32_t> members{start.id.index};
    for (std::size_t next = 0; next < members.size(); ++next) {
      BodyView& body = view.bodies[members[next]];
      body.component = static_cast<std::uint32_t>(view.components.size());
      for (const std::uint32_t other : body.neighbours) {
        if (!view.bodies[other].is_dynamic() || seen[other]) continue;
        seen[other] = true;
        members.push_back(other);
      }
    }
    view.components.push_back(std::move(members));
  }
}

}  // namespace

WorldView::WorldView(const World& world) : settings(world.settings()), bodies(1) {
  std::vector<Contact> contacts;
  bodies.reserve(world.statistics().bodies + 1);
  for (const BodyId id : world.bodies()) {
    BodyView& body = reach(bodies, id.index);
    body = {id, world.body_def(id).value(), world.body(id).value()};
    body.is_newborn = WorldAccess::state(world).dynamics.is_born_asleep(id.index);
    finite &= is_finite(body.state.position) && is_finite(body.state.linear_velocity) &&
              is_finite(body.state.angular_velocity);
    world.contacts(id, contacts).value();
    body.neighbours.reserve(contacts.size());
    for (const Contact& contact : contacts) {
      body.neighbours.push_back(contact.a == id ? contact.b.index : contact.a.index);
      for (const ContactPoint& point : contact.points) {
        least_separation = min(least_separation, point.separation);
      }
      if (contact.touching && contact.a == id) touching.push_back({contact.a, contact.b});
    }
  }
  std::ranges::sort(touching);
  touching.erase(std::unique(touching.begin(), touching.end()), touching.end());
  for (const JointId id : world.joints()) {
    const JointState joint = world.joint(id).value();
    const bool has_travel = joint.type >= JointType::kSlider;
    const auto arm = [&](BodyId body, Vec3 anchor) {
      return body == BodyId{} ? 0 : length(anchor - bodies[body.index].state.center_of_mass);
    };
    reach(joints, id.index) = {id, joint.tuning,
                               has_travel ? 0 : length(joint.anchor_b - joint.anchor_a),
                               max(arm(joint.a, joint.anchor_a), arm(joint.b, joint.anchor_b))};
    for (const auto [a, b] : {BodyPair{joint.a, joint.b}, BodyPair{joint.b, joint.a}}) {
      bodies[a.index].neighbours.push_back(b.index);
      bodies[a.index].joints.push_back(id);
    }
  }
  flood(*this);
}

}  // namespace skerry::internal::inline test_support
