#include "core/testing/edit_decoder.h"

#include <array>
#include <limits>
#include <vector>

#include "core/math/vector.h"

namespace skerry::internal::inline test_support {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kNotANumber = std::numeric_limits<float>::quiet_NaN();
// The ends of the ranges that the API takes, and values beyond them.
constexpr std::array kPoisons{
    kNotANumber, kInfinity, -kInfinity, 0.0f,  -0.0f, -1.0f, 1.0f, 1e-42f, 1e-20f, 1e-12f, 1e-6f,
    1e-3f,       50.0f,     1e4f,       -1e4f, 1e6f,  -1e6f, 1e9f, -1e9f,  1e18f,  1e30f,  3e38f};

constexpr float kUsualSize = 0.5f;
constexpr std::size_t kShapeTypes = 8;

Result<Shape> make_field(std::uint32_t count, float cell, float bump) {
  std::vector<float> heights(std::size_t{count} * count);
  heights[count + 1] = bump;
  return Shape::height_field(heights, count, count, cell);
}

Result<Shape> make_sheet(float r, float y) {
  const std::array<Vec3, 4> corners{{{-r, y, -r}, {-r, y, r}, {r, y, r}, {r, y, -r}}};
  return Shape::mesh(corners, std::array<Triangle, 2>{{{0, 1, 2}, {0, 2, 3}}});
}

// Each solid reaches `r` below its origin. The hull's and the compound's mass is off centre.
Result<Shape> make_shape(std::size_t type, float r) {
  switch (static_cast<ShapeType>(type)) {
    case ShapeType::kSphere:
      return Shape::sphere(r);
    case ShapeType::kCapsule:
      return Shape::capsule(r / 2, r / 2);
    case ShapeType::kBox:
      return Shape::box(splat(r));
    case ShapeType::kCylinder:
      return Shape::cylinder(r, r);
    case ShapeType::kHull:
      return Shape::hull(std::array<Vec3, 6>{
          {{-r, -r, -r}, {r, -r, -r}, {r, -r, r}, {-r, -r, r}, {0, r, -r}, {0, r, r}}});
    case ShapeType::kCompound: {
      const Result<Shape> slab = Shape::box({r, r / 2, r});
      const Result<Shape> knob = Shape::sphere(r / 2);
      if (!slab || !knob) return Shape{};
      return Shape::compound(std::array<ChildShape, 2>{
          {{slab.value(), {0, -r / 2, 0}}, {knob.value(), {r / 2, r / 2, 0}}}});
    }
    case ShapeType::kMesh:
      return make_sheet(2 * r, 0);
    case ShapeType::kHeightField:
      break;
  }
  return make_field(4, 2 * r, r);
}

// Shapes compare by identity, so that twin worlds and repeated edits must share them.
const Shape& usual_shape(ShapeType type) {
  static const auto shapes_by_type = [] {
    std::array<Shape, kShapeTypes> shapes;
    for (std::size_t i = 0; i < kShapeTypes; ++i) shapes[i] = make_shape(i, kUsualSize).value();
    return shapes;
  }();
  return shapes_by_type[static_cast<std::size_t>(type)];
}

}  // namespace

std::size_t EditDecoder::below(std::size_t count) {
  return next_ < edit_.choices.size() ? edit_.choices[next_++] % count : 0;
}

float EditDecoder::number(std::initializer_list<float> values) {
  const float value = values.begin()[values.size() == 1 ? 0 : below(values.size())];
  return spoils() ? kPoisons[edit_.poison % kPoisons.size()] : value;
}

// Counts back from the newest, so that a script still means the same when its start is cut.
template <class Id>
Id EditDecoder::choose(const std::vector<Id>& ids) {
  const std::size_t stride = ids.size() / 256 + 1;
  const std::size_t back = stride * below(256);
  Id id = ids.empty() ? Id{} : ids[ids.size() - 1 - back % ids.size()];
  if (spoils())
    (edit_.poison % 3 == 0 ? id.index : id.generation) += edit_.poison % 2 ? 1 : ~0U / 2;
  return id;
}

BodyId EditDecoder::body() {
  std::vector<BodyId> ids = world_.bodies();
  std::erase_if(ids, [&](BodyId id) { return world_.body(id).value().user_data == kBystander; });
  return choose(ids);
}

JointId EditDecoder::joint() { return choose(world_.joints()); }

Vec3 EditDecoder::vector(float size) {
  const auto part = [&] { return number({0, 0, size, -size, size / 100}); };
  return {part(), part(), part()};
}

Vec3 EditDecoder::position() {
  return {number({0, 1, -1, 2, -2, 0.5f, 1.015f}),
          number({0.5f, 0.5f, 0.5f, 1.5f, 1.5f, 2.5f, 0.8f}), number({0, 0, 1, -1, 2})};
}

Quat EditDecoder::rotation() {
  if (!one_in(5)) return {};
  const Vec3 axis = vector(1);
  return {axis.x, axis.y, axis.z, number({1, 3, -1})};
}

Shape EditDecoder::shape() {
  using enum ShapeType;
  constexpr std::array kTypes{kBox,      kBox,  kBox,      kBox,      kSphere, kCapsule,
                              kCylinder, kHull, kCompound, kCompound, kMesh,   kHeightField};
  const std::size_t choice = below(kTypes.size());
  const ShapeType type = kTypes[choice];
  const float size = number({kUsualSize});
  static const Shape die = Shape::box(splat(0.025f)).value();  // Small enough for the fine pace.
  if (size == kUsualSize) return choice == 3 ? die : usual_shape(type);
  const Result<Shape> shape = make_shape(static_cast<std::size_t>(type), size);
  return shape ? shape.value() : Shape{};
}

// Each is level with the top of a box of half height 0.5, but the field, which is with its middle.
Shape EditDecoder::ground() {
  static const std::array grounds{Shape::box({60, 0.5f, 60}).value(), make_sheet(60, 0.5f).value(),
                                  make_field(6, 2, 0.3f).value(), Shape::box({1, 0.5f, 3}).value()};
  return grounds[below(grounds.size())];
}

BodyType EditDecoder::body_type() {
  using enum BodyType;
  return std::array{kDynamic, kDynamic, kDynamic, kDynamic, kKinematic, kStatic}[below(6)];
}

SleepRule EditDecoder::sleep_rule() {
  SleepRule rule;
  if (one_in(2)) rule.time = number({0.1f, 0.03f, 0, 0.3f});
  if (one_in(3)) rule.linear = number({1, 100, 0.2f, 0.01f, 0, -1});
  if (one_in(3)) rule.angular = number({1, 100, 0.2f, 0.01f, 0, -1});
  return rule;
}

BodyDef EditDecoder::body_def() {
  BodyDef def{.shape = shape(), .type = body_type(), .position = position()};
  def.rotation = rotation();
  def.asleep = one_in(5);
  def.sensor = one_in(10);
  if (def.type == BodyType::kKinematic && one_in(2)) def.linear_velocity = vector(1);
  if (one_in(3)) vary(def);
  return def;
}

void EditDecoder::vary(BodyDef& def) {
  const auto bits = [&] { return static_cast<std::uint32_t>(below(4)); };
  switch (below(18)) {
    case 0:
      def.friction = number({0, 0.2f, 1});
      break;
    case 1:
      def.restitution = number({0.5f, 0, 1});
      break;
    case 2:
      def.mass = number({10, 1000, 1e4f});
      break;
    case 3:
      def.density = number({100, 1000, 8000});
      break;
    case 4:
      def.linear_damping = number({5, 0, 100});
      break;
    case 5:
      def.angular_damping = number({5, 0, 100});
      break;
    case 6:
      def.gravity_scale = number({0, 1, -0.1f});
      break;
    case 7:
      def.lock = {one_in(2), one_in(4), one_in(2), one_in(2), one_in(2), one_in(2)};
      break;
    case 8:
      def.filter = {bits(), ~bits(), static_cast<std::int32_t>(below(2))};
      break;
    case 9:
      def.sensor = !def.sensor;
      break;
    case 10:
      def.bullet = !def.bullet;
      break;
    case 11:
      def.can_sleep = !def.can_sleep;
      break;
    case 12:
      def.asleep = !def.asleep;
      break;
    case 13:
      def.sleep_when = sleep_rule();
      break;
    case 14:
      def.linear_velocity = vector(one_in(4) ? 60 : 2);
      break;
    case 15:
      def.angular_velocity = vector(3);
      break;
    case 16:
      def.position = position();
      break;
    default:
      def.user_data = below(256);
  }
}

JointTuning EditDecoder::tuning(JointType type) {
  const bool driven = type == JointType::kHinge || type == JointType::kSlider;
  const bool distance = type == JointType::kDistance;
  JointTuning tuning{.collide = one_in(2)};
  if (type != JointType::kFixed && one_in(3)) {
    tuning.limits = {number({0, distance ? 0.3f : -0.5f}), number({0.5f, 2})};
  }
  if (type == JointType::kBall && one_in(3)) tuning.cone = number({0.5f, 0, 3});
  if (tuning.cone && one_in(2)) tuning.cone_damping = number({0, 50});
  if (driven && one_in(2)) tuning.motor = {number({0, 1, 0.001f}), number({1e5f, 10, 0})};
  if ((driven || distance) && one_in(3)) {
    tuning.spring = {.frequency = number({2, 30}), .damping_ratio = number({1, 0})};
    if (one_in(2)) tuning.spring->target = number({0.5f, 0});
  }
  if (one_in(4)) tuning.break_force = number({100, 2e4f, 0});
  if (one_in(6)) tuning.break_torque = number({100, 2e4f, 0});
  return tuning;
}

JointDef EditDecoder::joint_def() {
  JointDef def{.type = static_cast<JointType>(below(5)), .a = body()};
  if (!one_in(6)) def.b = body();
  if (one_in(2)) std::swap(def.a, def.b);
  def.anchor = position();
  if (def.type == JointType::kDistance) def.anchor_b = position();
  if (one_in(2)) def.axis = vector(1);
  def.tuning = tuning(def.type);
  return def;
}

void EditDecoder::vary_inertia(BodyDef& def) {
  def.center_of_mass = one_in(3) ? std::nullopt : std::optional(vector(0.3f));
  def.inertia.reset();
  if (one_in(2))
    def.inertia = {number({100, 10}), number({100, 300}), number({100}), number({0, 20})};
}

Drive EditDecoder::drive() {
  Drive drive{number({1e4f, 0, 1e9f}), number({1e3f, 0}), number({0, 0.5f})};
  if (one_in(2)) drive.max_force = number({1e4f, 10});
  return drive;
}

std::optional<JointAxis> EditDecoder::axis() {
  switch (below(6)) {
    case 0:
    case 1:
      return std::nullopt;
    case 2:
      return JointAxis{};
    case 3:
      return JointAxis{.limits = Limits{number({-0.5f}), number({0.5f})}};
    case 4:
      return JointAxis{.friction = number({100}), .armature = number({50})};
    default:
      return JointAxis{.drive = drive()};
  }
}

JointTuning EditDecoder::machine_tuning(JointType type) {
  using enum JointType;
  JointTuning tuning;
  if (one_in(8)) tuning.break_force = number({100, 2e4f});
  if (type == kFixed || type == kCoupling) return tuning;
  if (type == kGeneral) {
    for (std::optional<JointAxis>* each :
         {&tuning.x, &tuning.y, &tuning.z, &tuning.rx, &tuning.ry, &tuning.rz})
      *each = axis();
    tuning.order = static_cast<RotationOrder>(below(6));
    if (!one_in(4)) return tuning;
    tuning.rx = tuning.ry = tuning.rz = JointAxis{};
  } else if (one_in(2)) {
    tuning.friction = number({100, 1e6f});
  }
  if (type == kBall || type == kGeneral) {
    const Drive gains = drive();
    tuning.rotation_drive = {
        .stiffness = gains.stiffness, .damping = gains.damping, .max_torque = gains.max_force};
    return tuning;
  }
  if (!one_in(3)) tuning.drive = drive();
  if (type != kDistance && one_in(2)) tuning.armature = number({50});
  if (one_in(3)) tuning.limits = Limits{0, number({5, 8})};
  return tuning;
}

JointDef EditDecoder::machine_joint_def() {
  using enum JointType;
  JointDef def{
      .type = std::array{kGeneral, kHinge, kGeneral, kBall, kSlider, kHinge, kDistance}[below(7)],
      .b = body()};
  if (!one_in(4)) def.a = body();
  if (def.type == kDistance || one_in(4)) {
    def.frame_a = Pose{{0, number({0.5f, 0}), 0}, rotation()};
    def.frame_b = Pose{{0, -0.5f, 0}};
  } else {
    def.anchor = position();
  }
  def.tuning = machine_tuning(def.type);
  return def;
}

Settings EditDecoder::settings() {
  Settings settings = world_.settings();
  switch (below(4)) {
    case 0:
      settings.sleep_when = sleep_rule();
      break;
    case 1:
      settings.optimize_islands = !settings.optimize_islands;
      break;
    case 2:
      settings.substeps = std::array{4, 1, 2, 7, 0, 65}[below(6)];
      break;
    default:
      settings.reduction = static_cast<Reduction>(below(3));
  }
  settings.length_unit = number({settings.length_unit});
  return settings;
}

}  // namespace skerry::internal::inline test_support
