#include "core/testing/random_scenes.h"

#include <array>
#include <cmath>

#include "core/testing/shape_builders.h"

namespace skerry::internal::inline test_support {

float log_between(RandomSource& random, float low, float high) {
  return low * std::pow(high / low, random.between(0, 1));
}

SolidRecipe SolidRecipe::random(RandomSource& random, float slenderness) {
  using enum ShapeType;
  constexpr std::array kTypes{kSphere, kCapsule, kCylinder, kHull, kBox, kCompound};
  const auto size = [&] { return log_between(random, 0.25f / slenderness, 0.25f); };
  return {kTypes[random.below(kTypes.size())], {size(), size(), size()}};
}

Shape SolidRecipe::make(float scale) const {
  const Vec3 h = scale * half;
  switch (type) {
    case ShapeType::kSphere:
      return ball(h.x);
    case ShapeType::kCapsule:
      return Shape::capsule(h.x, h.y).value();
    case ShapeType::kCylinder:
      return Shape::cylinder(h.x, h.y).value();
    case ShapeType::kHull:
      return prism(5, h.x, h.y);
    case ShapeType::kCompound:
      return Shape::compound(std::array<ChildShape, 2>{{{box(h)}, {ball(h.z / 2), h.y * kY}}})
          .value();
    default:
      return box(h);
  }
}

void RandomScene::add_chain(RandomSource& random, Vec3 center, float spin) {
  const float half = random.between(0.1f, 0.45f);
  const Quat rotation = random.rotation();
  const Vec3 along = half * rotate(rotation, kY);
  const auto group = static_cast<std::int32_t>(bodies.size()) + 1;
  for (int i = 0, count = 2 + random.below(2); i < count; ++i) {
    const Vec3 position = center + static_cast<float>(2 * i - count + 1) * along;
    bodies.push_back(
        {{random.one_in(2) ? ShapeType::kBox : ShapeType::kCylinder,
          {half * random.between(0.1f, 0.5f), half, half * random.between(0.1f, 0.5f)}},
         {.position = position,
          .rotation = rotation,
          .angular_velocity = random.vector(spin),
          .mass = random.between(1, 3),
          .filter = {.group = group}}});
    if (i == 0) continue;
    const auto last = static_cast<std::uint32_t>(bodies.size()) - 1;
    JointDef joint{.type = static_cast<JointType>(random.below(5)),
                   .a = {last - 1},
                   .b = {last},
                   .anchor = position - along,
                   .axis = random.direction()};
    if (joint.type == JointType::kDistance) {
      joint.anchor = position - 1.5f * along;
      joint.anchor_b = position - 0.5f * along;
    }
    joints.push_back(joint);
  }
}

void RandomScene::tune_joints(RandomSource& random) {
  for (JointDef& joint : joints) {
    JointTuning& tuning = joint.tuning;
    if (joint.type == JointType::kFixed) continue;
    if (joint.type == JointType::kDistance) {
      if (random.one_in(2)) tuning.limits = Limits{0, length(*joint.anchor_b - joint.anchor)};
    } else if (joint.type == JointType::kSlider || random.one_in(2)) {
      tuning.limits = Limits{-random.between(0, 0.5f), random.between(0, 0.5f)};
    }
    if (joint.type == JointType::kBall) {
      if (tuning.limits) tuning.cone = random.between(0.2f, 1.5f);
    } else if (random.one_in(2)) {
      tuning.spring = Spring{log_between(random, 0.5f, 500), random.between(0, 1)};
    }
  }
}

std::vector<BodyId> RandomScene::build(World& world, float scale) const {
  std::vector<BodyId> ids;
  for (auto [solid, def] : bodies) {
    def.shape = solid.make(scale);
    def.position = scale * def.position;
    def.linear_velocity = scale * def.linear_velocity;
    ids.push_back(world.add_body(def).value());
  }
  for (JointDef joint : joints) {
    joint.a = ids[joint.a.index];
    joint.b = ids[joint.b.index];
    joint.anchor = scale * joint.anchor;
    if (joint.anchor_b) joint.anchor_b = scale * *joint.anchor_b;
    std::optional<Limits>& limits = joint.tuning.limits;
    if (limits && (joint.type == JointType::kSlider || joint.type == JointType::kDistance)) {
      limits = Limits{scale * limits->low, scale * limits->high};
    }
    world.add_joint(joint).value();
  }
  return ids;
}

}  // namespace skerry::internal::inline test_support
