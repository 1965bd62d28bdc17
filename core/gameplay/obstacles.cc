#include "core/gameplay/obstacles.h"

#include <algorithm>
#include <cmath>

#include "core/collision/distance/distance.h"
#include "core/collision/shapes/hull.h"
#include "core/math/bounds.h"
#include "core/world/materials.h"
#include "core/world/shape_views.h"

namespace skerry::internal::gameplay {
namespace {

using world::Character;
using world::WorldState;

// In radii: 1 mm for the usual character.
constexpr float kToleranceShare = 1.0f / 300;
constexpr float kPositionRounding = 4e-7f;  // As a share of the largest coordinate.
// In tolerances: how precisely a cast finds its depth.
constexpr float kPrecision = 0.05f;
constexpr int kMaxIterations = 24;
// In radii, and at most so many metres.
constexpr float kSkinShare = 0.05f;
constexpr float kMostSkin = 0.01f;

float half_height_of(const Character& character) {
  return 0.5f * *character.height - *character.radius;
}

collision::Convex capsule_of(float radius, float half_height) {
  return {collision::Core::kSegment, radius, {0, half_height, 0}};
}

bool is_over(const collision::TriangleCorners& corners, Vec3 normal, Vec3 point) {
  const auto& [a, b, c] = corners;
  return min(min(dot(cross(b - a, point - a), normal), dot(cross(c - b, point - b), normal)),
             dot(cross(a - c, point - c), normal)) >= 0;
}

Vec3 nearest_on_rim(const collision::TriangleCorners& corners, Vec3 point) {
  Vec3 nearest = corners[0];
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3 edge = corners[(i + 1) % 3] - corners[i];
    const Vec3 foot =
        corners[i] + clamp(dot(point - corners[i], edge) / length_squared(edge), 0, 1) * edge;
    if (length_squared(foot - point) < length_squared(nearest - point)) nearest = foot;
  }
  return nearest;
}

}  // namespace

float skin_of(const WorldState& state, const Character& character) {
  return min(kSkinShare * *character.radius, kMostSkin * state.dynamics.settings().length_unit);
}

// Ground that has gone farther than the character's height was put somewhere else, unless it has
// the speed for that.
Vec3 carriage_of(const WorldState& state, const Character& character) {
  const BodyId ground = character.report.ground;
  if (character.report.footing != Footing::kOnGround || !state.dynamics.is_live(ground.index) ||
      state.dynamics.id_of(ground.index) != ground || !state.colliders[ground.index].enabled) {
    return {};
  }
  const Pose& now = state.proxies[ground.index].placed.pose;
  if (now == character.ground_pose) return {};
  const Vec3 point = character.report.ground_point;
  const Vec3 way = to_world(now, to_local(character.ground_pose, point)) - point;
  return length(way) > *character.height && !state.dynamics.is_moving(ground.index) ? Vec3{} : way;
}

void Obstacles::begin(const WorldState& state, const Character& character, const Pose& frame,
                      Vec3 carriage, const Bounds& places) {
  state_ = &state;
  character_ = &character;
  frame_ = frame;
  carriage_ = carriage;
  radius_ = *character.radius;
  half_height_ = half_height_of(character);
  tolerance_ = kToleranceShare * radius_ + kPositionRounding * largest(abs(frame.position));
  is_carried_ = false;
  covered_ = inflate(places, 4 * tolerance_);
  gather();
}

void Obstacles::set_half_height(float half_height) {
  half_height_ = half_height;
  gather();
}

void Obstacles::cover(const Bounds& places) {
  if (clearance(covered_, places) >= 0) return;
  covered_ = merge(covered_, inflate(places, 0.25f * radius_));
  gather();
}

// Each of two characters may use half of the gap between them, so they must see each other from
// twice as far.
void Obstacles::gather() {
  const Bounds region{covered_.min - extents(), covered_.max + extents()};
  const Bounds in_world = to_world(frame_, region);
  const Vec3 reach = max(-covered_.min, covered_.max);
  const float sight = length({reach.x, 0, reach.z}) + length(carriage_) + radius_ * kSkinShare;
  const collision::BroadPhase& broad_phase = state_->space.broad_phase;
  const auto add = [&](std::uint32_t body) { bodies_.push_back(body); };
  bodies_.clear();
  broad_phase.query(in_world, collision::BroadPhase::Among::kStatic, add);
  broad_phase.query(inflate(in_world, sight), collision::BroadPhase::Among::kMoving, add);
  std::ranges::sort(bodies_, {},
                    [&](std::uint32_t body) { return state_->dynamics.creation_index(body); });
  obstacles_.clear();
  has_dynamic_ = false;
  const std::uint32_t self = character_->body;
  for (const std::uint32_t body : bodies_) {
    if (body == self ||
        !are_solid_to_each_other(state_->colliders[self], state_->colliders[body]) ||
        !may_collide(*state_, self, body)) {
      continue;
    }
    if (const Character* other = state_->characters.find(body)) {
      add_character(*other);
    } else {
      add_body(body);
      has_dynamic_ |= state_->dynamics.is_dynamic(body);
    }
  }
}

void Obstacles::add_body(std::uint32_t body) {
  const WorldState& state = *state_;
  const collision::PlacedShape& whole = state.proxies[body].placed;
  if (state.colliders[body].one_way && body != character_->report.ground.index) {
    // It is judged where the two were before the platform's last move.
    const collision::PlacedShape own{state.proxies[character_->body].placed.shape, frame_};
    if (!is_above(state, own, body, start_of(state, body))) return;
  }
  const world::ShapeView view = view_of(state, body, character_->body);
  if (view.empty()) return;
  const ShapeData& shape = view.shape();
  const Pose pose = to_local(frame_, whole.pose);
  const Bounds region{covered_.min - extents(), covered_.max + extents()};
  const Bounds in_shape = to_world(to_local(whole.pose, frame_), region);
  const auto add_solid = [&](const ShapeData& solid, const Pose& place, std::uint32_t part) {
    const Bounds bounds = collision::world_bounds({&solid, place});
    if (!overlaps(bounds, region)) return;
    obstacles_.push_back({.places = {bounds.min - extents(), bounds.max + extents()},
                          .kind = Kind::kSolid,
                          .body = body,
                          .part = part,
                          .solid = &solid,
                          .pose = place});
  };
  if (collision::is_convex(shape.type)) return add_solid(*whole.shape, pose, 0);
  if (!collision::is_surface(shape.type)) {
    return visit_overlaps(shape.compound->bvh, in_shape, [&](std::uint32_t part) {
      const auto [solid, place] = place_child(pose, shape.compound->children[part]);
      if (collision::is_shown(shape, part)) add_solid(*solid, place, part);
    });
  }
  const Mat3 turn = to_matrix(pose.rotation);
  const Vec3 origin = to_local(whole.pose, frame_.position);
  search_.clear();
  search_.add(shape, in_shape);
  search_.run();
  const collision::FoundTriangles found = search_.found(0);
  for (std::size_t i = 0; i < found.indices.size(); ++i) {
    const collision::TriangleRecord& record = *found.records[i];
    const Vec3 a = rotate(turn, record.corners[0] - origin);
    const Vec3 b = rotate(turn, record.corners[1] - origin);
    const Vec3 c = rotate(turn, record.corners[2] - origin);
    const Vec3 normal = rotate(turn, record.normal);
    const Bounds places{min(min(a, b), c) - extents(), max(max(a, b), c) + extents()};
    if (!overlaps(places, covered_)) continue;
    obstacles_.push_back({.places = places,
                          .normal = normal,
                          .offset = dot(normal, a),
                          .clearance = radius_ + half_height_ * std::abs(normal.y),
                          .body = body,
                          .part = found.indices[i],
                          .corners = {a, b, c}});
  }
}

// A plane halfway between the two, once their grounds have carried them. Neither passes it, so they
// cannot meet, though each moves without knowing how the other will.
void Obstacles::add_character(const Character& other) {
  const Vec3 apart = unrotate(frame_.rotation,
                              other.pose.position - frame_.position + carriage_of(*state_, other)) -
                     carriage_;
  const Pose pose{apart, conjugate(frame_.rotation) * other.pose.rotation};
  collision::DistanceCache cache;
  const collision::Separation gap =
      distance(capsule_of(radius_, half_height_), capsule_of(*other.radius, half_height_of(other)),
               pose, cache);
  Vec3 normal = -gap.normal;
  if (gap.distance <= tolerance_ - radius_ - *other.radius) {
    const bool is_older = state_->dynamics.creation_index(character_->body) <
                          state_->dynamics.creation_index(other.body);
    normal = {is_older ? -1.0f : 1.0f, 0, 0};
  }
  const float clearance = radius_ + half_height_ * std::abs(normal.y);
  obstacles_.push_back({.places = {splat(-kMaxCoordinate), splat(kMaxCoordinate)},
                        .normal = normal,
                        .offset = dot(normal, carriage_) - clearance - 0.5f * gap.distance,
                        .clearance = clearance,
                        .kind = Kind::kCharacter,
                        .body = other.body});
}

bool Obstacles::is_left_out(const Obstacle& obstacle) const {
  return is_carried_ &&
         (obstacle.kind == Kind::kCharacter || obstacle.body == character_->report.ground.index);
}

Touch Obstacles::touch_of(const Obstacle& obstacle, float distance, Vec3 normal, Vec3 point) const {
  return {distance,      normal,
          point,         static_cast<std::uint32_t>(&obstacle - obstacles_.data()),
          obstacle.body, obstacle.part};
}

// If the end of the capsule that is nearer to the plane is over the face, and in front of it.
std::optional<Touch> Obstacles::touch_on_plane(const Obstacle& obstacle, Vec3 place) const {
  const float gap = obstacle.gap_to_plane(place);
  const Vec3 end = place + Vec3{0, obstacle.normal.y < 0 ? half_height_ : -half_height_, 0};
  if (obstacle.kind == Kind::kTriangle &&
      (gap <= -radius_ || !is_over(obstacle.corners, obstacle.normal, end)))
    return {};
  return touch_of(obstacle, gap, obstacle.normal, end - (radius_ + gap) * obstacle.normal);
}

// Nothing for a triangle that it is passing through from behind.
std::optional<Touch> Obstacles::measure(const Obstacle& obstacle, Vec3 place) const {
  const collision::Convex capsule = capsule_of(radius_, half_height_);
  collision::DistanceCache cache;
  if (obstacle.kind == Kind::kSolid) {
    const collision::Separation gap =
        signed_distance(collision::convex_of(*obstacle.solid), capsule,
                        to_local(obstacle.pose, Pose{place}), cache);
    return touch_of(obstacle, gap.distance, rotate(obstacle.pose.rotation, gap.normal),
                    to_world(obstacle.pose, gap.point_a));
  }
  if (const std::optional<Touch> touch = touch_on_plane(obstacle, place)) return touch;
  // If the triangle's nearest point to the capsule's lower end is below that, no other is nearer.
  if (const Vec3 end = place - Vec3{0, half_height_, 0};
      !is_over(obstacle.corners, obstacle.normal, end)) {
    const Vec3 point = nearest_on_rim(obstacle.corners, end);
    const Vec3 away = end - point;
    if (away.y > 0 && dot(away, obstacle.normal) > tolerance_) {
      const float reach = length(away);
      return touch_of(obstacle, reach - radius_, away / reach, point);
    }
  }
  const collision::Separation gap =
      distance(collision::convex_of(obstacle.corners), capsule, Pose{place}, cache);
  if (gap.distance > kPrecision * tolerance_ - radius_) {
    // From behind, only the rim of a triangle counts.
    constexpr float kBackCosine = -0.999f;
    if (dot(gap.normal, obstacle.normal) < kBackCosine) return {};
    return touch_of(obstacle, gap.distance, gap.normal, gap.point_a);
  }
  if (dot(obstacle.normal, place) <= obstacle.offset) return {};
  return touch_of(obstacle, obstacle.gap_to_plane(place), obstacle.normal, gap.point_a);
}

// The distance is a convex function of the fraction, so Newton's method never steps past the point
// at which the overlap is too deep. From there the capsule goes back to where it only touched.
std::optional<Blow> Obstacles::advance(const Obstacle& obstacle, Vec3 from, Vec3 way, float start,
                                       float limit) const {
  const float precision = kPrecision * tolerance_;
  float deepest = -tolerance_;
  float fraction = start;
  for (int iteration = 1;; ++iteration) {
    const std::optional<Touch> touch = measure(obstacle, from + fraction * way);
    if (!touch) return {};
    if (fraction == 0) deepest = min(touch->distance, deepest);
    const float closing = -dot(touch->normal, way);
    const float room = touch->distance - deepest;
    if (closing * (1 - fraction) <= max(room, 0) + precision) return {};
    const float touching = max(fraction + touch->distance / closing, 0);
    if (touch->distance > 0 && touching >= limit) return {};
    if (room <= precision || iteration == kMaxIterations) {
      return touching < limit ? std::optional(Blow{min(touching, fraction), *touch}) : std::nullopt;
    }
    fraction += room / closing;
  }
}

// Planes settle most triangles, either way. What is left is searched only if it could come first.
std::optional<Blow> Obstacles::cast(Vec3 from, Vec3 way) {
  const Bounds path = extrude({from, from}, way);
  cover(path);
  std::optional<Blow> first;
  suspects_.clear();
  for (const Obstacle& obstacle : obstacles_) {
    if (!overlaps(obstacle.places, path) || is_left_out(obstacle)) continue;
    float earliest = 0;
    if (obstacle.kind != Kind::kSolid) {
      const float gap = obstacle.gap_to_plane(from);
      const float closing = -dot(obstacle.normal, way);
      if (min(gap, gap - closing) >= -tolerance_ ||
          (obstacle.kind == Kind::kTriangle && gap < -2 * obstacle.clearance + radius_))
        continue;
      earliest = gap > 0 ? gap / closing : 0;
      if (first && earliest >= first->fraction) continue;
      if (const std::optional<Touch> touch = touch_on_plane(obstacle, from + earliest * way)) {
        if (closing > kPrecision * tolerance_) first = {earliest, *touch};
        continue;
      }
    }
    suspects_.push_back({earliest, static_cast<std::uint32_t>(&obstacle - obstacles_.data())});
  }
  const float tie = kPrecision * tolerance_ / max(length(way), tolerance_);
  for (const auto [earliest, number] : suspects_) {
    const float limit = first ? first->fraction - tie : 1;
    if (earliest >= limit) continue;
    if (const std::optional<Blow> blow = advance(obstacles_[number], from, way, earliest, limit))
      first = blow;
  }
  return first;
}

void Obstacles::visit_near(Vec3 place, float gap, FunctionRef<void(const Touch&)> visit) {
  const Bounds around = inflate({place, place}, max(gap, 0));
  cover(around);
  for (const Obstacle& obstacle : obstacles_) {
    if (!overlaps(obstacle.places, around)) continue;
    if (obstacle.kind != Kind::kSolid) {
      const float plane = obstacle.gap_to_plane(place);
      if (plane > gap ||
          (obstacle.kind == Kind::kTriangle && plane < -2 * obstacle.clearance + radius_))
        continue;
    }
    const std::optional<Touch> touch = measure(obstacle, place);
    if (touch && touch->distance <= gap) visit(*touch);
  }
}

Vec3 Obstacles::top_face(const Touch& touch) const {
  const Obstacle& obstacle = obstacles_[touch.obstacle];
  if (obstacle.kind != Kind::kSolid) return obstacle.normal;
  const ShapeData& solid = *obstacle.solid;
  const Vec3 point = to_local(obstacle.pose, touch.point);
  const Vec3 up = unrotate(obstacle.pose.rotation, {0, 1, 0});
  std::optional<Vec3> top;
  const auto offer = [&](const collision::HullPlane& face) {
    if (dot(face.normal, point) < face.offset - tolerance_) return;
    if (!top || dot(face.normal, up) > dot(*top, up)) top = face.normal;
  };
  if (collision::is_polyhedron(solid.type)) std::ranges::for_each(solid.hull->planes, offer);
  if (solid.type == ShapeType::kCylinder)
    offer({{0, up.y < 0 ? -1.0f : 1.0f, 0}, solid.half_height});
  return top ? rotate(obstacle.pose.rotation, *top) : touch.normal;
}

}  // namespace skerry::internal::gameplay
