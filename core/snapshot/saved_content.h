// The content that every later release must open, whatever the format that it was saved in.
#pragma once

#include <skerry/events.h>
#include <skerry/solver.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "core/collision/shapes/recipe.h"
#include "core/dynamics/saved_dynamics.h"
#include "core/world/world_state.h"

namespace skerry::internal::snapshot {

struct SavedChild {
  std::uint32_t shape = 0;  // An earlier one.
  Vec3 position;
  Quat rotation;
  std::optional<Material> material;
  std::optional<Filter> filter;
  std::optional<float> density;
  bool sensor = false;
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

// These three name bodies by index.
struct SavedRule {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  PairRule rule;
};

using SavedCharacter = world::Character;

struct SavedWheel {
  WheelControl control;
  float spin = 0;
  float angle = 0;
  float extension = 0;
};

struct SavedVehicle {
  std::uint32_t body = 0;
  VehicleDef def;
  std::vector<SavedWheel> wheels;
};

struct SavedWorld {
  dynamics::SavedDynamics dynamics;
  std::vector<SavedShape> shapes;
  std::vector<SavedCollider> colliders;  // One for each body.
  std::vector<BodyPair> overlapping;     // With sensors, as events have reported, in rising order.
  // Each in the order of its bodies in `dynamics`.
  std::vector<SavedRule> rules;
  std::vector<SavedCharacter> characters;
  std::vector<SavedVehicle> vehicles;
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
