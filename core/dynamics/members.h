// Several worlds in one state, so that they share its lanes. Each is a *member*, with a range of
// the indices of bodies and of joints. Nothing links two members, and no result depends on an index
// or on another island, so each gets the bits that it would get alone.
//
// A state with no members is one world, which the calls on members know as member 0.
#pragma once

#include <skerry/body.h>
#include <skerry/events.h>
#include <skerry/joint.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "simd/layout.h"

namespace skerry::internal::dynamics {

// What a member has in place of the state's own.
struct Member {
  std::optional<Vec3> gravity;
  std::uint64_t step_offset = 0;  // Its count of steps less the state's. It may wrap round.
  std::uint64_t last_creation_index = 0;
  std::uint32_t body_extent = 1;  // Of the indices that it has used, as it would count them alone.
  std::uint32_t joint_extent = 0;
};

struct Membership {
  std::vector<Member> members;
  std::uint32_t bodies_each = 0;
  std::uint32_t joints_each = 0;
};

// Where a world lies in a state. The body that it alone would call i is at body_base + i, but for
// index 0, which all share.
struct MemberRange {
  std::uint32_t body_base = 0;
  std::uint32_t body_extent = 1;
  std::uint32_t joint_base = 0;
  std::uint32_t joint_extent = 0;

  [[nodiscard]] std::uint32_t first_body() const { return body_base + 1; }
  [[nodiscard]] std::uint32_t end_body() const { return body_base + body_extent; }
  [[nodiscard]] std::uint32_t end_joint() const { return joint_base + joint_extent; }
  [[nodiscard]] bool holds_joint(std::uint32_t joint) const {
    return joint >= joint_base && joint < end_joint();
  }

  // Each takes an entry of one of a state's lists. A bare index is a body's.
  [[nodiscard]] bool holds(std::uint32_t body) const {
    return body > body_base && body < end_body();
  }
  [[nodiscard]] bool holds(BodyId body) const { return holds(body.index); }
  [[nodiscard]] bool holds(JointId joint) const { return holds_joint(joint.index); }
  template <class TwoBodies>
  [[nodiscard]] bool holds(const TwoBodies& pair) const {
    return holds(pair.a);
  }
};

// Takes a world's indices from where it lies in one state to where it lies in another.
struct Rebase {
  MemberRange from;
  MemberRange to;

  [[nodiscard]] std::uint32_t joint(std::uint32_t index) const {
    return index - from.joint_base + to.joint_base;
  }

  std::uint32_t operator()(std::uint32_t body) const {
    return body == simd::kWorldBody ? body : body - from.body_base + to.body_base;
  }
  BodyId operator()(BodyId body) const { return {(*this)(body.index), body.generation}; }
  JointId operator()(JointId id) const { return {joint(id.index), id.generation}; }
  template <class TwoBodies>
  TwoBodies operator()(TwoBodies pair) const {
    pair.a = (*this)(pair.a);
    pair.b = (*this)(pair.b);
    return pair;
  }

  // Appends the world's entries of a list, in their order.
  template <class List, class Item>
  void append(const List& source, std::vector<Item>& target) const {
    for (const Item& item : source) {
      if (from.holds(item)) target.push_back((*this)(item));
    }
  }
};

template <class Item>
void erase_entries(std::vector<Item>& list, const MemberRange& range) {
  std::erase_if(list, [&](const Item& item) { return range.holds(item); });
}

}  // namespace skerry::internal::dynamics
