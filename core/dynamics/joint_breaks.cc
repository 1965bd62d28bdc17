#include "core/dynamics/joint_breaks.h"

#include <algorithm>
#include <span>
#include <tuple>
#include <unordered_map>

#include "core/math/vector.h"

namespace skerry::internal::dynamics {
namespace {

constexpr float kFuseShare = 0.5f;

// Names the sets of dynamic bodies that joints link.
class Structures {
 public:
  explicit Structures(const State& state) : state_(state) {}

  std::uint32_t of_joint(std::uint32_t constraint) {
    const auto [a, b] = state_.graph.edges().ends(constraint);
    const std::uint32_t first = state_.is_dynamic(a) ? a : b;
    if (!names_.try_emplace(first, first).second) return names_[first];
    for (std::vector<std::uint32_t> pending{first}; !pending.empty();) {
      const std::uint32_t body = pending.back();
      pending.pop_back();
      for (const Adjacency::Link link : state_.graph.edges().links(body)) {
        if (is_joint(state_.constraints[link.edge].kind) && state_.is_dynamic(link.other) &&
            names_.try_emplace(link.other, first).second)
          pending.push_back(link.other);
      }
    }
    return first;
  }

 private:
  const State& state_;
  std::unordered_map<std::uint32_t, std::uint32_t> names_;  // By body.
};

// A force or a torque that is past its limit.
struct Overload {
  std::uint32_t constraint = 0;
  bool is_torque = false;
  float limit = 0;
  float load = 0;
  std::uint32_t structure = 0;
};

// They are sorted, so that each one's possible fuses come before it.
void keep_unspared(std::span<const Overload> overloads, std::vector<std::uint32_t>& kept) {
  std::size_t fuse = 0;
  float fuse_load = 0;  // The greatest among those before `fuse`.
  for (std::size_t i = 0; i < overloads.size(); ++i) {
    const Overload& own = overloads[i];
    if (own.structure != overloads[fuse].structure || own.is_torque != overloads[fuse].is_torque) {
      fuse = i;
      fuse_load = 0;
    }
    for (; overloads[fuse].limit < kFuseShare * own.limit; ++fuse)
      fuse_load = max(fuse_load, overloads[fuse].load);
    if (fuse_load < kFuseShare * own.load) kept.push_back(own.constraint);
  }
}

}  // namespace

void spare_joints_behind_fuses(const State& state, std::vector<std::uint32_t>& overloaded) {
  if (overloaded.size() < 2) return;
  Structures structures(state);
  std::vector<Overload> overloads;
  for (const std::uint32_t constraint : overloaded) {
    const auto row = state.storage.read<simd::JointRow>(constraint);
    const std::uint32_t structure = structures.of_joint(constraint);
    const auto add_if_over = [&](bool is_torque, float limit, float load) {
      if (load > limit) overloads.push_back({constraint, is_torque, limit, load, structure});
    };
    add_if_over(false, row.break_force, length(row.reaction.linear));
    add_if_over(true, row.break_torque, length(row.reaction.angular));
  }
  std::ranges::sort(overloads, {}, [](const Overload& each) {
    return std::tie(each.structure, each.is_torque, each.limit);
  });
  overloaded.clear();
  keep_unspared(overloads, overloaded);
}

}  // namespace skerry::internal::dynamics
