// A move is: ride with the ground, leave any overlap, change height, and then walk, fall or fly.
// Each part goes by casts, so the capsule never passes through anything.
#include "core/gameplay/walker.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <utility>

#include "core/collision/shapes/part_materials.h"
#include "core/math/bounds.h"
#include "core/math/trigonometry.h"
#include "core/world/materials.h"

namespace skerry::internal::gameplay {
namespace {

constexpr Vec3 kUp{0, 1, 0};
constexpr int kMaxSlides = 6;
constexpr int kMaxEscapes = 4;
// In tolerances: how near an obstacle must be to bear the character.
constexpr float kBearingGap = 2;
// The edge of walkable ground bears it while the normal rises by this sine. On foot it may be all
// but level, as when a stair is first stepped onto.
constexpr float kLeastEdgeOnFoot = 0.02f;
constexpr float kLeastEdgeOnLanding = 0.3f;
// In tolerances. A character that stands is left where it is, and so wakes nothing.
constexpr float kLeastShift = 0.1f;
// In radii: the longest way over which it tries to climb. A longer one could span two stairs.
constexpr float kLongestClimb = 0.5f;
// In heights: the longest fall in one move.
constexpr float kLongestFall = 50;

Vec3 level_part(Vec3 a) { return {a.x, 0, a.z}; }

// The same way over the ground, raised or lowered onto a plane.
Vec3 onto_slope(Vec3 way, Vec3 normal) {
  return {way.x, -dot(level_part(way), normal) / normal.y, way.z};
}

// The planes that a motion may not go into.
class Planes {
 public:
  void add(Vec3 normal) {
    if (count_ < normals_.size()) normals_[count_++] = normal;
  }

  // The nearest vector that goes into none: it lies in one of them, or in two, or is zero.
  [[nodiscard]] Vec3 clip(Vec3 wish) const {
    constexpr float kRounding = 1e-5f;
    constexpr float kParallelSineSquared = 1e-8f;
    const std::span<const Vec3> normals(normals_.data(), count_);
    const float least = -kRounding * length(wish);
    Vec3 best;
    const auto offer = [&](Vec3 way) {
      const bool is_free =
          std::ranges::all_of(normals, [&](Vec3 normal) { return dot(normal, way) >= least; });
      if (is_free && length_squared(way) > length_squared(best)) best = way;
      return is_free;
    };
    if (offer(wish)) return wish;
    for (std::size_t i = 0; i < count_; ++i) {
      if (const float into = dot(normals[i], wish); into < 0) offer(wish - into * normals[i]);
      for (std::size_t k = 0; k < i; ++k) {
        const Vec3 crease = cross(normals[i], normals[k]);
        if (length_squared(crease) > kParallelSineSquared)
          offer((dot(crease, wish) / length_squared(crease)) * crease);
      }
    }
    return best;
  }

 private:
  std::array<Vec3, 2 * kMaxSlides> normals_;
  std::size_t count_ = 0;
};

struct Slide {
  Vec3 end;
  Planes planes;
  bool met_wall = false;
};

struct Stance {
  Vec3 place;
  Footing footing = Footing::kInAir;
  Touch touch;
  Vec3 normal;  // Of the ground.
};

class Walker {
 public:
  Walker(const world::WorldState& state, const world::Character& character,
         const CharacterMove& move, float time_step, Obstacles& obstacles)
      : state_(state),
        before_(character),
        move_(move),
        time_step_(time_step),
        obstacles_(obstacles),
        stride_{.character = character},
        frame_(character.pose),
        slope_(sine_and_cosine(character.max_slope)),
        step_height_(*character.step_height),
        half_height_(0.5f * *character.height - *character.radius) {
    if (move.up && *move.up != to_matrix(frame_.rotation).y) {
      frame_.rotation = normalized(
          rotation_between(to_matrix(frame_.rotation).y, normalized(*move.up)) * frame_.rotation);
    }
  }

  Stride run() {
    const CharacterState& last = before_.report;
    const bool stands =
        last.footing == Footing::kOnGround && state_.dynamics.check_body(last.ground).ok();
    const Vec3 carriage = to_own(carriage_of(state_, before_));
    Vec3 wish = time_step_ * to_own(move_.velocity);
    if (!move_.flying) wish.y = 0;
    Vec3 free =
        to_own(last.footing == Footing::kOnGround ? last.ground_velocity : before_.free_velocity);
    if (move_.jump > 0) free.y = move_.jump + (stands ? max(free.y, 0) : 0);
    const bool walks = stands && move_.jump == 0 && !move_.flying;
    if (walks)
      wish += time_step_ * level_part(to_own(belt_of(last.ground.index, last.ground_part)));
    begin(carriage, wish, walks, free);

    Vec3 place;
    if (carriage != Vec3{}) {
      obstacles_.set_carried(true);
      place = slide(place, carriage, false).end;
      obstacles_.set_carried(false);
    }
    place = resize(escape(place));
    // The ground has taken it this step's way already.
    const Vec3 spent = stands && !move_.flying ? carriage / time_step_ : Vec3{};
    Stance stance;
    if (walks) {
      stance = walk(place, wish, to_own(last.ground_normal),
                    to_own(last.ground_point - frame_.position).y + carriage.y);
    } else if (move_.flying) {
      stance = fly(place, wish);
      free = {};
    } else {
      stance = fall(place, wish, spent, free);
    }
    if (obstacles_.has_dynamic() && move_.velocity != Vec3{}) note_pushes(stance);
    finish(stance, free);
    return stride_;
  }

 private:
  [[nodiscard]] Vec3 to_own(Vec3 vector) const { return unrotate(frame_.rotation, vector); }
  [[nodiscard]] Vec3 from_own(Vec3 vector) const { return rotate(frame_.rotation, vector); }
  [[nodiscard]] bool is_walkable(Vec3 normal) const { return normal.y >= slope_.cosine; }
  [[nodiscard]] float tolerance() const { return obstacles_.tolerance(); }
  [[nodiscard]] Vec3 belt_of(std::uint32_t body, std::uint32_t part) const {
    if (state_.colliders[body].is_plain ||
        part >= collision::part_count(*state_.proxies[body].placed.shape))
      return {};
    return rotate(state_.proxies[body].placed.pose.rotation,
                  material_of(state_, body, part).surface_velocity);
  }

  void begin(Vec3 carriage, Vec3 wish, bool walks, Vec3 free) {
    Bounds places = extrude(extrude({}, carriage), wish);
    if (walks) {
      const float rise = length(wish);
      places = {places.min - (step_height_ + rise) * kUp, places.max + rise * kUp};
    } else {
      places = extrude(places, time_step_ * free - time_step_ * time_step_ * gravity() * kUp);
    }
    obstacles_.begin(state_, before_, frame_, carriage, places);
  }

  // It falls along its own up, whichever way the world's gravity points.
  [[nodiscard]] float gravity() const { return length(state_.dynamics.gravity_at(before_.body)); }

  // On foot, it keeps its heading over walkable slopes, and takes steeper ones for walls.
  Slide slide(Vec3 from, Vec3 wish, bool is_on_foot) {
    Slide slide{.end = from};
    Vec3 way = wish;
    for (int i = 0; i < kMaxSlides && way != Vec3{}; ++i) {
      const std::optional<Blow> blow = obstacles_.cast(slide.end, way);
      slide.end += (blow ? blow->fraction : 1) * way;
      if (!blow) break;
      const Vec3 normal = blow->touch.normal;
      wish = (1 - blow->fraction) * wish;
      slide.planes.add(normal);
      if (is_walkable(normal)) {
        if (is_on_foot) wish = onto_slope(wish, normal);
      } else {
        if (is_on_foot && normal.y > 0) slide.planes.add(normalized(level_part(normal)));
        slide.met_wall = true;
      }
      way = slide.planes.clip(wish);
    }
    return slide;
  }

  // A dynamic body may lean on the character's own body, inside the capsule, without shoving it.
  Vec3 escape(Vec3 place) {
    const float skin = skin_of(state_, before_);
    for (int i = 0; i < kMaxEscapes; ++i) {
      Vec3 way;
      obstacles_.visit_near(place, -0.5f * tolerance(), [&](const Touch& touch) {
        const float depth =
            -touch.distance - (state_.dynamics.is_dynamic(touch.body) ? 2 * skin : 0);
        if (depth > length(way)) way = depth * touch.normal;
      });
      const Vec3 end = slide(place, way, false).end;
      if (length(end - place) < kLeastShift * tolerance()) break;
      place = end;
    }
    return place;
  }

  // Its feet stay where they are.
  Vec3 resize(Vec3 place) {
    const float growth = move_.height.value_or(*before_.height) - *before_.height;
    if (growth == 0 || (growth > 0 && obstacles_.cast(place, growth * kUp))) return place;
    stride_.character.height = move_.height;
    half_height_ += 0.5f * growth;
    obstacles_.set_half_height(half_height_);
    return place + 0.5f * growth * kUp;
  }

  // Steep slopes that meet bear it too, if their crease is walkable.
  Stance survey(Vec3 place, float least_edge) {
    Stance stance{.place = place};
    Planes planes;
    obstacles_.visit_near(place, kBearingGap * tolerance(), [&](const Touch& touch) {
      planes.add(touch.normal);
      if (touch.normal.y < kLeastEdgeOnFoot) return;
      const Vec3 face = obstacles_.top_face(touch);
      const bool bears =
          is_walkable(touch.normal) || (is_walkable(face) && touch.normal.y >= least_edge);
      const Footing footing = bears ? Footing::kOnGround : Footing::kOnSteepSlope;
      if (std::pair(footing, touch.normal.y) > std::pair(stance.footing, stance.touch.normal.y)) {
        stance = {place, footing, touch, is_walkable(face) ? face : touch.normal};
      }
    });
    if (stance.footing == Footing::kOnSteepSlope && length(planes.clip(-kUp)) <= slope_.sine) {
      stance = {place, Footing::kOnGround, stance.touch, kUp};
    }
    return stance;
  }

  // Lowers it onto ground, if there is any within the depth.
  std::optional<Stance> settle(Vec3 place, float depth) {
    const Vec3 way = -(depth + kBearingGap * tolerance()) * kUp;
    const std::optional<Blow> blow = obstacles_.cast(place, way);
    if (!blow) return {};
    place += blow->fraction * way;
    if (is_walkable(blow->touch.normal)) {
      const Vec3 face = obstacles_.top_face(blow->touch);
      return Stance{place, Footing::kOnGround, blow->touch,
                    is_walkable(face) ? face : blow->touch.normal};
    }
    const Stance stance = survey(place, kLeastEdgeOnFoot);
    return stance.footing == Footing::kOnGround ? std::optional(stance) : std::nullopt;
  }

  // If a wall is in the way, it tries again from a step higher. `floor` is the height of the point
  // that it stands on.
  Stance walk(Vec3 place, Vec3 wish, Vec3 ground_normal, float floor) {
    const Vec3 way = is_walkable(ground_normal) ? onto_slope(wish, ground_normal) : wish;
    const Slide low = slide(place, way, true);
    if (low.met_wall && step_height_ > 0) {
      if (length(wish) > kLongestClimb * *before_.radius)
        return walk_in_halves(place, wish, ground_normal, floor);
      const std::optional<Blow> ceiling = obstacles_.cast(place, step_height_ * kUp);
      const float rise = (ceiling ? ceiling->fraction : 1) * step_height_;
      const Slide high = slide(place + rise * kUp, wish, true);
      if (dot(high.end - low.end, wish) > kLeastShift * tolerance() * length(wish)) {
        const std::optional<Stance> landing = settle(high.end, high.end.y - place.y + step_height_);
        // A slope rises on its own account.
        const float highest = floor + step_height_ + max(way.y, 0) + kBearingGap * tolerance();
        if (landing && landing->touch.point.y <= highest) return *landing;
      }
    }
    // Over a crest, the ground falls away by as much as the steepest slope does.
    const float drop =
        max(low.end.y - place.y, 0) + max(step_height_, length(wish) * slope_.sine / slope_.cosine);
    if (const std::optional<Stance> landing = settle(low.end, drop)) return *landing;
    return survey(low.end, kLeastEdgeOnFoot);
  }

  Stance walk_in_halves(Vec3 place, Vec3 wish, Vec3 ground_normal, float floor) {
    const Vec3 half = 0.5f * wish;
    const Stance midway = walk(place, half, ground_normal, floor);
    if (length(midway.place - place) < kLeastShift * tolerance()) return midway;
    if (midway.footing == Footing::kOnGround)
      return walk(midway.place, half, midway.normal, midway.touch.point.y);
    return survey(slide(midway.place, half, true).end, kLeastEdgeOnFoot);
  }

  Stance fly(Vec3 place, Vec3 wish) {
    return survey(slide(place, wish, false).end, kLeastEdgeOnLanding);
  }

  // Steering cannot climb a steep slope, so it goes apart from the fall.
  Stance fall(Vec3 place, Vec3 wish, Vec3 spent, Vec3& velocity) {
    const Slide across = slide(place, wish, true);
    const Vec3 gain = -time_step_ * gravity() * kUp;
    const float fastest = kLongestFall * *before_.height / time_step_;
    if (length(velocity) > fastest) velocity = fastest * normalized(velocity);
    const Vec3 way = time_step_ * (velocity - spent + 0.5f * gain);
    const Slide down = slide_to_ground(across.end, way);
    velocity = down.planes.clip(velocity + gain);
    Stance stance = survey(down.end, kLeastEdgeOnLanding);
    if (stance.footing == Footing::kOnGround && dot(way, stance.touch.normal) > 0 && way.y > 0) {
      stance = {.place = down.end};  // It is only just leaving.
    }
    return stance;
  }

  // It does not slide down ground that it lands on.
  Slide slide_to_ground(Vec3 from, Vec3 way) {
    const std::optional<Blow> blow = obstacles_.cast(from, way);
    if (!blow) return {.end = from + way};
    const Vec3 place = from + blow->fraction * way;
    if (way.y < 0 && survey(place, kLeastEdgeOnLanding).footing == Footing::kOnGround)
      return {.end = place};
    return slide(from, way, false);
  }

  // It pushes what it touches, and not only what stopped it: else a body that kept pace would be
  // let go. Against an upright face, it pushes at the height of the body's centre of mass if it
  // can.
  void note_pushes(const Stance& stance) {
    constexpr float kUprightSine = 0.1f;
    obstacles_.visit_near(stance.place, kBearingGap * tolerance(), [&](const Touch& wall) {
      const std::span<const Push> noted(stride_.pushes.data(), stride_.push_count);
      if (!state_.dynamics.is_dynamic(wall.body) || noted.size() == stride_.pushes.size() ||
          std::ranges::find(noted, wall.body, &Push::body) != noted.end() ||
          length(level_part(wall.normal)) < kUprightSine || is_walkable(wall.normal) ||
          (stance.footing == Footing::kOnGround && wall.body == stance.touch.body)) {
        return;
      }
      Vec3 point = wall.point;
      if (std::abs(wall.normal.y) < kUprightSine) {
        point.y = clamp(to_local(frame_, state_.proxies[wall.body].center).y,
                        stance.place.y - half_height_, stance.place.y + half_height_);
      }
      const Vec3 direction = from_own(-normalized(level_part(wall.normal)));
      if (dot(direction, move_.velocity) <= 0) return;
      stride_.pushes[stride_.push_count++] = {
          wall.body, to_world(frame_, point), direction,
          dot(direction, move_.velocity + before_.report.ground_velocity)};
    });
  }

  // The part of its old ground's turn that is about its up.
  [[nodiscard]] Quat turn_of_ground() const {
    const BodyId ground = before_.report.ground;
    if (before_.report.footing != Footing::kOnGround || !state_.dynamics.check_body(ground))
      return {};
    const Quat now = state_.proxies[ground.index].placed.pose.rotation;
    if (now == before_.ground_pose.rotation) return {};
    const Vec3 up = from_own(kUp);
    return rotation_about(up,
                          dot(up, rotation_vector(now * conjugate(before_.ground_pose.rotation))));
  }

  void finish(const Stance& stance, Vec3 free) {
    world::Character& after = stride_.character;
    const bool stays = move_.velocity == Vec3{} && stance.footing == Footing::kOnGround &&
                       after.height == before_.height &&
                       length(stance.place) < kLeastShift * tolerance();
    after.pose = {stays ? frame_.position : to_world(frame_, stance.place), frame_.rotation};
    after.free_velocity = stance.footing == Footing::kOnGround ? Vec3{} : from_own(free);
    after.ground_pose = {};
    const Vec3 growth = 0.5f * (*after.height - *before_.height) * kUp;
    after.report = {.velocity = stays ? Vec3{} : from_own(stance.place - growth) / time_step_,
                    .turn = turn_of_ground(),
                    .footing = stance.footing};
    if (stance.footing == Footing::kInAir) return;
    const std::uint32_t ground = stance.touch.body;
    const dynamics::Twist motion = state_.dynamics.velocity(ground);
    CharacterState& report = after.report;
    after.ground_pose = state_.proxies[ground].placed.pose;
    report.ground = state_.dynamics.id_of(ground);
    report.ground_part = stance.touch.part;
    report.ground_material = material_of(state_, ground, stance.touch.part).id;
    report.ground_point = to_world(frame_, stance.touch.point);
    report.ground_normal = from_own(stance.normal);
    report.ground_velocity =
        motion.linear + cross(motion.angular, report.ground_point - state_.proxies[ground].center) +
        belt_of(ground, stance.touch.part);
  }

  const world::WorldState& state_;
  const world::Character& before_;
  const CharacterMove& move_;
  float time_step_;
  Obstacles& obstacles_;
  Stride stride_;
  Pose frame_;
  SineAndCosine slope_;  // The steepest that is walkable.
  float step_height_;
  float half_height_;
};

}  // namespace

Stride take_stride(const world::WorldState& state, const world::Character& character,
                   const CharacterMove& move, float time_step, Obstacles& obstacles) {
  return Walker(state, character, move, time_step, obstacles).run();
}

}  // namespace skerry::internal::gameplay
