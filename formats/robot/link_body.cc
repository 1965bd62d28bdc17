#include "formats/robot/link_body.h"

#include <utility>

#include "core/base/check.h"
#include "core/base/tolerances.h"
#include "core/math/rotation.h"
#include "formats/robot/joint_space.h"
#include "formats/robot/link_mass.h"

namespace skerry::robot {

using namespace internal;

namespace {

Filter filter_of(const Geometry& geometry, std::int32_t group) {
  return {geometry.filter.layers, geometry.filter.mask, geometry.filter.group == 0 ? 0 : group};
}

// Sets the body's shape, friction, filter and pose. A lone geometry needs no compound if the body
// takes its frame, and the engine has quicker ways with such a body.
Result<void> set_shapes(std::vector<ChildShape> parts, BodyDef& def) {
  def.friction = 0;
  for (const ChildShape& part : parts) def.friction = max(part.material->friction, def.friction);
  def.filter = *parts[0].filter;
  if (parts.size() == 1) {
    def.shape = parts[0].shape;
    def.position = parts[0].position;
    def.rotation = parts[0].rotation;
    return {};
  }
  for (ChildShape& part : parts) {
    if (part.filter == def.filter) part.filter.reset();
    if (part.material->friction == def.friction) part.material.reset();
  }
  const Result<Shape> whole = Shape::compound(parts);
  SKERRY_TRY(whole);
  def.shape = whole.value();
  return {};
}

}  // namespace

Result<RigBody> merge_links(const Description& description, std::span<const FixedLink> links,
                            float spare_mass, std::int32_t group, std::vector<Note>& notes) {
  const Link& first = description.links[links[0].link];
  RigBody body = bare_body(first.name, spare_mass);
  std::vector<ChildShape> parts;
  std::vector<MassProperties> masses;
  for (const auto& [index, pose] : links) {
    const Link& link = description.links[index];
    masses.push_back(placed(repaired_mass(link, notes), pose));
    if (link.mass > 0 && link.gravity_scale != first.gravity_scale)
      notes.push_back({link.name, "its gravity is that of the link to which it is fixed"});
    for (const Geometry& geometry : link.geometries) {
      const auto [position, rotation] = to_world(pose, geometry.pose);
      parts.push_back({geometry.shape, position, normalized(rotation),
                       Material{.friction = geometry.friction}, filter_of(geometry, group)});
      body.link_of_part.push_back(index);
    }
  }
  const MassProperties mass = combined(masses);
  if (parts.empty()) {
    body.def.position = mass.center;
  } else {
    SKERRY_TRY(set_shapes(std::move(parts), body.def));
  }
  body.def.gravity_scale = first.gravity_scale;
  if (mass.mass > 0) {
    set_mass(placed(mass, inverse({body.def.position, body.def.rotation})), body.name, body.def,
             notes);
  } else {
    notes.push_back(
        {body.name, "it moves but has no mass, so it is given " + to_text(spare_mass) + " kg"});
  }
  return body;
}

RigBody bare_body(const std::string& name, float mass) {
  // A smaller one would double the substeps of its whole robot.
  const Shape ball = Shape::sphere(kSmallRadius).value();
  return {name, {.shape = ball, .mass = mass, .filter = {.layers = 0, .mask = 0}}};
}

RigBody static_body(const Geometry& geometry, std::uint32_t link, const Pose& link_pose,
                    std::int32_t group) {
  const auto [position, rotation] = to_world(link_pose, geometry.pose);
  return {geometry.name,
          {.shape = geometry.shape,
           .type = BodyType::kStatic,
           .position = position,
           .rotation = normalized(rotation),
           .friction = geometry.friction,
           .filter = filter_of(geometry, group)},
          {link}};
}

}  // namespace skerry::robot
