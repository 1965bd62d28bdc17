// Continuous collision: stops fast bodies where they would first have hit something.
#pragma once

#include <skerry/math.h>

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/function_ref.h"
#include "core/collision/shapes/shape_data.h"
#include "core/world/world_state.h"

namespace skerry::internal::world {

struct Scratch;

// Whether a shape whose surface moved this far in a step could have passed through something, or
// sunk so far into a low kerb that it would be lifted over it.
inline bool is_fast(const ShapeData& shape, float travel, float length_unit) {
  constexpr float kMostUnswept = 0.045f;  // In metres.
  return travel > 0.5f * shape.inner_radius || travel > kMostUnswept * length_unit;
}

struct FastBody {
  std::uint32_t body = kNone;
  Pose from;  // Of its shape, at the start of the step.
  Pose to;
  bool is_slow = false;  // A bullet that is here only because something fast may hit it.
  bool stopped = false;  // Whether `to` has been brought back.
  Vec3 carriage;         // How far a body that it struck has taken it since.

  // The rest is working memory for the sweep, which therefore allocates nothing.
  bool is_flying = false;  // A bullet whose end is not yet known.
  bool has_landed = false;
  float static_time = 1;             // When a static body stops it.
  float impact_time = 1;             // When any other does.
  const FastBody* struck = nullptr;  // Null if that one is slow.
  Pose unhindered;                   // What `to` was at first.
  Pose landing;
  Bounds path;     // Holds it throughout the step.
  Bounds subtree;  // Holds the paths that are sorted around it.

  // As a fraction of the step.
  [[nodiscard]] float stop_time() const { return min(static_time, impact_time); }
};

// Adds the slow bullets that lie in the paths of fast kinematic bodies, so that they are swept too.
void add_bullets_in_the_way(const WorldState& state, std::vector<FastBody>& bodies);

// `bodies` lists, in no fixed order, every dynamic or kinematic body that is fast. All proxies are
// already those at the end of the step. One thread calls `meanwhile`, which may move the fat bounds
// of bodies that are not static.
void sweep_against_statics(const WorldState& state, std::span<FastBody> bodies, Scratch& scratch,
                           FunctionRef<void()> meanwhile);

// This follows, once the fat bounds are those at the end of the step too. It may reorder `bodies`.
void sweep_against_movers(const WorldState& state, std::span<FastBody> bodies, Scratch& scratch);

}  // namespace skerry::internal::world
