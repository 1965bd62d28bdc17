// The convex pieces around a character, gathered once for all the casts of one move.
//
// All is in the character's own frame: Y is its up, and the origin is where its capsule's centre
// was. A place is that of the centre.
#pragma once

#include <skerry/math.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/function_ref.h"
#include "core/collision/cast/parts.h"
#include "core/collision/shapes/triangle_search.h"
#include "core/world/world_state.h"

namespace skerry::internal::gameplay {

// How the capsule lies against one obstacle.
struct Touch {
  float distance = 0;          // Negative in overlap.
  Vec3 normal;                 // Towards the capsule.
  Vec3 point;                  // On the obstacle.
  std::uint32_t obstacle = 0;  // It lasts until the next cast or visit.
  std::uint32_t body = kNone;
  std::uint32_t part = 0;
};

struct Blow {
  float fraction = 0;  // Of the way, at which the capsule touches.
  Touch touch;
};

// A character's body is this much thinner than its capsule, so that it presses on nothing.
float skin_of(const world::WorldState& state, const world::Character& character);
// How far its ground has carried it since its last move.
Vec3 carriage_of(const world::WorldState& state, const world::Character& character);

// One for each thread. It holds only scratch memory.
class Obstacles {
 public:
  // `places` holds those that the capsule is likely to visit. Others cost a new search.
  void begin(const world::WorldState& state, const world::Character& character, const Pose& frame,
             Vec3 carriage, const Bounds& places);
  // That of the capsule's straight part.
  void set_half_height(float half_height);
  // While set, its ground and other characters are left out, since they may be carried too.
  void set_carried(bool is_carried) { is_carried_ = is_carried; }

  // An overlap up to this deep is no obstacle. So a flush seam is none.
  [[nodiscard]] float tolerance() const { return tolerance_; }
  // Whether a dynamic body is near.
  [[nodiscard]] bool has_dynamic() const { return has_dynamic_; }

  std::optional<Blow> cast(Vec3 from, Vec3 way);
  // Visits the obstacles that are no farther than `gap`, which may be negative.
  void visit_near(Vec3 place, float gap, FunctionRef<void(const Touch&)> visit);
  // Of the faces that meet at a touch's point, the one that looks most up.
  [[nodiscard]] Vec3 top_face(const Touch& touch) const;

 private:
  enum class Kind : std::uint8_t { kTriangle, kSolid, kCharacter };

  struct Obstacle {
    Bounds places;  // Those in which the capsule may touch it.
    // A triangle's plane, or that which parts two characters. The capsule's centre is `clearance`
    // beyond it when it touches.
    Vec3 normal;
    float offset = 0;
    float clearance = 0;
    Kind kind = Kind::kTriangle;
    std::uint32_t body = kNone;
    std::uint32_t part = 0;
    collision::TriangleCorners corners{};
    const ShapeData* solid = nullptr;
    Pose pose;

    [[nodiscard]] float gap_to_plane(Vec3 place) const {
      return dot(normal, place) - offset - clearance;
    }
  };

  void cover(const Bounds& places);
  void gather();
  void add_body(std::uint32_t body);
  void add_character(const world::Character& other);
  [[nodiscard]] bool is_left_out(const Obstacle& obstacle) const;
  [[nodiscard]] Vec3 extents() const { return {radius_, half_height_ + radius_, radius_}; }
  [[nodiscard]] std::optional<Touch> touch_on_plane(const Obstacle& obstacle, Vec3 place) const;
  [[nodiscard]] std::optional<Touch> measure(const Obstacle& obstacle, Vec3 place) const;
  [[nodiscard]] std::optional<Blow> advance(const Obstacle& obstacle, Vec3 from, Vec3 way,
                                            float start, float limit) const;
  [[nodiscard]] Touch touch_of(const Obstacle& obstacle, float distance, Vec3 normal,
                               Vec3 point) const;

  const world::WorldState* state_ = nullptr;
  const world::Character* character_ = nullptr;
  Pose frame_;
  Vec3 carriage_;
  float radius_ = 0;
  float half_height_ = 0;
  float tolerance_ = 0;
  bool is_carried_ = false;
  bool has_dynamic_ = false;
  Bounds covered_;  // The places for which the list is whole.
  std::vector<Obstacle> obstacles_;
  std::vector<std::uint32_t> bodies_;
  collision::TriangleSearch search_;
  struct Suspect {
    float earliest;
    std::uint32_t obstacle;
  };
  std::vector<Suspect> suspects_;
};

}  // namespace skerry::internal::gameplay
