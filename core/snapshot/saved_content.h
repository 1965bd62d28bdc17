// The content that every later release must open, whatever the format that it was saved in.
#pragma once

#include <skerry/events.h>
#include <skerry/solver.h>

#include <cstdint>
#include <vector>

#include "core/collision/shapes/recipe.h"
#include "core/dynamics/saved_dynamics.h"
#include "core/world/world_state.h"

namespace skerry::internal::snapshot {

struct SavedChild {
  std::uint32_t shape = 0;  // An earlier one.
  Vec3 position;
  Quat rotation;
};

struct SavedShape {
  collision::ShapeRecipe recipe;  // Without its children.
  std::vector<SavedChild> children;
};

struct SavedCollider {
  std::uint32_t shape = 0;
  Vec3 position;                                             // Of the shape's frame.
  world::Collider collider = world::collider_of(BodyDef{});  // Without its shape.
};

struct SavedWorld {
  dynamics::SavedDynamics dynamics;
  std::vector<SavedShape> shapes;
  std::vector<SavedCollider> colliders;  // One for each body.
  std::vector<BodyPair> overlapping;     // With sensors, as events have reported, in rising order.
};

// What a Solver's body has in place of a shape.
struct SavedExtent {
  MassProperties mass;
  float radius = SolverBodyDef{}.radius;
};

// A Solver cannot find its pairs again, so they are not mere caches.
struct SavedPair {
  PairDef def;  // Without its points.
  std::vector<PairPoint> points;
};

struct SavedSolver {
  dynamics::SavedDynamics dynamics;
  std::vector<SavedExtent> extents;  // One for each body.
  std::vector<SavedPair> pairs;
};

}  // namespace skerry::internal::snapshot
