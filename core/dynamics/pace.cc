#include "core/dynamics/pace.h"

#include "core/base/tolerances.h"
#include "core/dynamics/optimizer.h"
#include "core/dynamics/sleep.h"

namespace skerry::internal::dynamics {
namespace {

void release_from(State& state, std::uint32_t group) {
  IslandGraph& graph = state.graph;
  const auto bodies = [&]() -> const simd::LaneTable& { return state.storage.group(group).bodies; };
  // From the back, since a lane that is freed takes the last body, which has then been seen.
  for (std::uint32_t lane = bodies().size(); lane-- > 0;) {
    if (lane >= bodies().size()) continue;
    const auto body = bodies().read<std::uint32_t>(lane);
    if (graph.is_small(body)) continue;
    graph.split(graph.island_of(body));
    if (graph.has_small(graph.island_of(body))) continue;
    move_island(state, graph.island_of(body), open_group(state, Pace::kPlain));
  }
}

}  // namespace

bool is_small(const State& state, const BodySpec& spec) {
  return spec.outer_radius < kSmallRadius * state.settings.length_unit;
}

Pace pace_of(const State& state, std::uint32_t island) {
  return state.graph.has_small(island) ? Pace::kFine : Pace::kPlain;
}

void renew_pace(State& state, std::uint32_t body) {
  if (!state.is_dynamic(body)) return;
  state.graph.set_small(body, is_small(state, state.specs[body]));
  const Group& group = state.storage.group(state.storage.group_of_body(body));
  if (state.graph.is_small(body) && group.pace == Pace::kPlain) {
    move_island(state, state.graph.island_of(body), open_group(state, Pace::kFine));
  }
}

void release_plain_components(State& state) {
  // Groups that are opened meanwhile are plain.
  for (std::size_t i = 0, count = state.storage.groups().size(); i < count; ++i) {
    const std::uint32_t group = state.storage.groups()[i];
    if (state.storage.group(group).pace == Pace::kFine) release_from(state, group);
  }
}

}  // namespace skerry::internal::dynamics
