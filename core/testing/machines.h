// A test world for jointed machines, whose parts do not collide with each other.
#pragma once

#include <vector>

#include "core/testing/test_world.h"

namespace skerry::internal::inline test_support {

class Machine : public TestWorld {
 public:
  using TestWorld::TestWorld;

  BodyId add_part(BodyDef def) {
    def.filter.group = 1;
    return add(def);
  }

  // About Z.
  JointId hinge(BodyId a, BodyId b, Vec3 anchor, const JointTuning& tuning = {}) {
    return join({.type = JointType::kHinge,
                 .a = a,
                 .b = b,
                 .anchor = anchor,
                 .axis = kZ,
                 .tuning = tuning});
  }

  // Links of 1 kg along X or Y, joined to `first` and to each other.
  std::vector<BodyId> add_chain(BodyId first, Vec3 from, Vec3 to, int count,
                                JointType type = JointType::kBall) {
    const Vec3 along = (to - from) / static_cast<float>(count);
    const Shape shape = box(max(0.5f * abs(along), splat(0.03f)));
    std::vector<BodyId> links;
    for (int i = 0; i < count; ++i) {
      const Vec3 anchor = from + static_cast<float>(i) * along;
      links.push_back(add_part({.shape = shape, .position = anchor + 0.5f * along, .mass = 1}));
      join({.type = type,
            .a = i == 0 ? first : links[i - 1],
            .b = links[i],
            .anchor = anchor,
            .axis = kZ});
    }
    return links;
  }

  // Between the anchors of any joint but a distance joint. The rest must keep those together.
  [[nodiscard]] float widest_gap() const {
    float widest = 0;
    for (const JointId id : joints()) {
      const JointState joint = (*this)[id];
      if (joint.type == JointType::kDistance) continue;
      widest = max(widest, length(joint.anchor_b - joint.anchor_a));
    }
    return widest;
  }

  // With its whole turns.
  [[nodiscard]] float angle(JointId id) const {
    const JointState joint = (*this)[id];
    return joint.angle + 2 * kPi * static_cast<float>(joint.turns);
  }
};

}  // namespace skerry::internal::inline test_support
