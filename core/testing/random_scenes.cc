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

namespace {

JointDef random_tree_joint(RandomSource& random) {
  using enum JointType;
  constexpr std::array kTypes{kFixed, kBall, kHinge, kHinge, kGeneral};
  JointDef joint{.type = kTypes[random.below(kTypes.size())]};
  if (joint.type != kGeneral) {
    joint.axis = random.direction();
    return joint;
  }
  joint.tuning.rx = JointAxis{};
  joint.tuning.ry = JointAxis{.limits = Limits{-1, 1}};
  if (random.one_in(2)) joint.tuning.rz = JointAxis{};
  return joint;
}

}  // namespace

void RandomScene::add_tree(RandomSource& random, int count, float heaviest, int loops) {
  const auto first = static_cast<std::uint32_t>(bodies.size());
  const auto any_before = [&](int end) { return first + random.below(end); };
  std::vector<Vec3> tips;
  for (int i = 0; i < count; ++i) {
    const std::uint32_t parent = i == 0 ? first : any_before(i);
    const Vec3 root = i == 0 ? Vec3{} : tips[parent - first];
    const float half = random.between(0.15f, 0.4f);
    const Quat rotation = random.rotation();
    const Vec3 along = half * rotate(rotation, kY);
    tips.push_back(root + 2 * along);
    bodies.push_back({{ShapeType::kBox, {0.25f * half, half, 0.2f * half}},
                      {.position = root + along,
                       .rotation = rotation,
                       .mass = log_between(random, 1, heaviest),
                       .filter = {.group = static_cast<std::int32_t>(first) + 1}}});
    if (i == 0) continue;
    JointDef joint = random_tree_joint(random);
    joint.a = {parent};
    joint.b = {first + i};
    joint.anchor = root;
    joints.push_back(joint);
  }
  for (int loop = 0; loop < loops; ++loop) {
    const int last = 1 + random.below(count - 1);
    const std::uint32_t other = any_before(last);
    joints.push_back({.type = JointType::kDistance,
                      .a = {other},
                      .b = {first + last},
                      .anchor = bodies[other].def.position,
                      .anchor_b = tips[last]});
  }
}

void RandomScene::tune_joints(RandomSource& random) {
  for (JointDef& joint : joints) {
    JointTuning& tuning = joint.tuning;
    if (joint.type == JointType::kFixed || joint.type == JointType::kGeneral) continue;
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
