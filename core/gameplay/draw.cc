#include "core/gameplay/draw.h"

#include <algorithm>
#include <span>
#include <vector>

#include "core/collision/shapes/mesh.h"
#include "core/collision/shapes/tessellation.h"
#include "core/collision/shapes/triangle_source.h"
#include "core/gameplay/vehicles.h"
#include "core/math/bounds.h"
#include "core/world/wheels.h"

namespace skerry::internal::gameplay {
namespace {

// docs/games.md lists these.
constexpr std::uint32_t kStaticColor = 0x808080;
constexpr std::uint32_t kKinematicColor = 0x4080e0;
constexpr std::uint32_t kAwakeColor = 0xf0a030;
constexpr std::uint32_t kAsleepColor = 0x607060;
constexpr std::uint32_t kSensorColor = 0x40d0d0;
constexpr std::uint32_t kTouchingColor = 0xe03030;
constexpr std::uint32_t kNearColor = 0xe0e060;
constexpr std::uint32_t kJointColor = 0xc060e0;
constexpr float kNormalLength = 0.1f;  // In metres.

class Painter {
 public:
  Painter(const world::WorldState& state, const DrawOptions& options, Drawing& drawing)
      : state_(state), dynamics_(state.dynamics), options_(options), drawing_(drawing) {}

  void run() {
    if (options_.region) {
      state_.space.broad_phase.query(*options_.region, collision::BroadPhase::Among::kAll,
                                     [&](std::uint32_t body) {
                                       if (is_in_region(state_.proxies[body].placed))
                                         bodies_.push_back(body);
                                     });
    } else {
      for (const BodyId body : dynamics_.bodies()) bodies_.push_back(body.index);
    }
    std::erase_if(bodies_, [&](std::uint32_t body) { return !state_.colliders[body].enabled; });
    std::ranges::sort(bodies_);
    for (const std::uint32_t body : bodies_) {
      if (options_.edges || options_.faces) draw_shape(body);
      if (options_.contacts) draw_contacts(body);
      if (options_.joints) draw_wheels(body);
    }
    if (options_.joints) draw_joints();
  }

 private:
  [[nodiscard]] bool is_in_region(const collision::PlacedShape& placed) const {
    return !options_.region || overlaps(*options_.region, world_bounds(placed));
  }
  [[nodiscard]] bool is_drawn(std::uint32_t body) const {
    return std::ranges::binary_search(bodies_, body);
  }

  [[nodiscard]] std::uint32_t color_of(std::uint32_t body) const {
    if (state_.colliders[body].sensor) return kSensorColor;
    if (dynamics_.is_dynamic(body)) return dynamics_.is_moving(body) ? kAwakeColor : kAsleepColor;
    return dynamics_.spec(body).type == BodyType::kStatic ? kStaticColor : kKinematicColor;
  }

  void draw_outline(const collision::PlacedShape& convex, std::uint32_t color) {
    collision::visit_outline(*convex.shape, [&](Vec3 from, Vec3 to) {
      drawing_.lines.push_back({to_world(convex.pose, from), to_world(convex.pose, to), color});
    });
  }

  void draw_convex(const collision::PlacedShape& convex, std::uint32_t color) {
    if (options_.edges) draw_outline(convex, color);
    if (!options_.faces) return;
    const Pose& pose = convex.pose;
    collision::visit_facets(*convex.shape, [&](Vec3 a, Vec3 b, Vec3 c) {
      drawing_.triangles.push_back(
          {to_world(pose, a), to_world(pose, b), to_world(pose, c), color});
    });
  }

  // Without a region, an edge that two triangles share is drawn once.
  void draw_surface(const collision::PlacedShape& surface, std::uint32_t color) {
    const collision::TriangleSource mesh(*surface.shape);
    const Bounds bounds = options_.region
                              ? to_world(to_local(surface.pose, Pose{}), *options_.region)
                              : surface.shape->bounds;
    mesh.visit_overlaps(bounds, [&](std::uint32_t triangle, std::array<Vec3, 3> corners) {
      for (Vec3& corner : corners) corner = to_world(surface.pose, corner);
      if (options_.faces) drawing_.triangles.push_back({corners[0], corners[1], corners[2], color});
      if (!options_.edges) return true;
      const collision::MeshTriangle own = mesh.triangle(triangle);
      for (std::size_t edge = 0; edge < 3; ++edge) {
        const std::uint32_t other = own.neighbors[edge];
        if (!options_.region && other < triangle &&
            mesh.triangle(other).neighbors[own.neighbor_edges[edge]] == triangle)
          continue;
        drawing_.lines.push_back({corners[edge], corners[(edge + 1) % 3], color});
      }
      return true;
    });
  }

  void draw_shape(std::uint32_t body) {
    const collision::PlacedShape& placed = state_.proxies[body].placed;
    if (collision::is_convex(placed.shape->type)) return draw_convex(placed, color_of(body));
    if (collision::is_surface(placed.shape->type)) return draw_surface(placed, color_of(body));
    const collision::Compound& compound = *placed.shape->compound;
    for (const collision::CompoundChild& child : compound.children) {
      const collision::PlacedShape part = place_child(placed.pose, child);
      if (is_in_region(part))
        draw_convex(part, compound.classes[child.kind].sensor ? kSensorColor : color_of(body));
    }
  }

  // Each point shows its normal.
  void draw_contacts(std::uint32_t body) {
    const float size = kNormalLength * dynamics_.settings().length_unit;
    if (!dynamics_.is_dynamic(body)) return;
    dynamics_.read_contacts(body, contacts_);
    for (const Contact& contact : contacts_) {
      const std::uint32_t other = contact.a.index == body ? contact.b.index : contact.a.index;
      if (other < body && dynamics_.is_dynamic(other) && is_drawn(other)) continue;
      for (const ContactPoint& point : std::span(contact.points).first(contact.point_count)) {
        drawing_.lines.push_back({point.position, point.position + size * contact.normal,
                                  contact.touching ? kTouchingColor : kNearColor});
      }
    }
  }

  // From each body's centre of mass to its anchor, and between the anchors.
  void draw_joints() {
    for (const JointId id : dynamics_.joints()) {
      const JointState joint = dynamics_.joint_state(id.index);
      if (joint.type == JointType::kCoupling ||
          (!is_drawn(joint.a.index) && !is_drawn(joint.b.index)))
        continue;
      drawing_.lines.push_back({joint.anchor_a, joint.anchor_b, kJointColor});
      for (const auto& [body, anchor] :
           {std::pair(joint.a, joint.anchor_a), std::pair(joint.b, joint.anchor_b)}) {
        if (body != BodyId{})
          drawing_.lines.push_back({state_.proxies[body.index].center, anchor, kJointColor});
      }
    }
  }

  void draw_wheels(std::uint32_t body) {
    const world::Vehicle* const vehicle = state_.vehicles.find(body);
    for (std::size_t i = 0; vehicle != nullptr && i < vehicle->wheels.size(); ++i) {
      const WheelState wheel = wheel_state(state_, *vehicle, i);
      const ShapeData disc{.type = ShapeType::kCylinder, .radius = wheel.radius};
      draw_outline({&disc, wheel.pose}, kJointColor);
      drawing_.lines.push_back({mount(state_, *vehicle, i).top, wheel.pose.position, kJointColor});
    }
  }

  const world::WorldState& state_;
  const dynamics::Dynamics& dynamics_;
  const DrawOptions& options_;
  Drawing& drawing_;
  std::vector<std::uint32_t> bodies_;  // In rising order.
  std::vector<Contact> contacts_;
};

}  // namespace

Result<void> draw(const world::WorldState& state, const DrawOptions& options, Drawing& drawing) {
  if (const std::optional<Bounds>& region = options.region) {
    SKERRY_TRY(check_coordinates("region.min", region->min));
    SKERRY_TRY(check_coordinates("region.max", region->max));
    if (smallest(region->max - region->min) < 0)
      return invalid("region", "has a min that is over its max");
  }
  drawing.lines.clear();
  drawing.triangles.clear();
  Painter(state, options, drawing).run();
  return {};
}

}  // namespace skerry::internal::gameplay
