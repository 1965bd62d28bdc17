#include "core/testing/edit.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>
#include <string_view>

#include "core/math/vector.h"
#include "core/testing/edit_decoder.h"

namespace skerry::internal::inline test_support {
namespace {

// Past these, hubs and crowds are not added, so that no script takes long.
constexpr std::uint32_t kRoomForHub = 60;
constexpr std::uint32_t kRoomForCrowd = 700;

// Carries out one edit that is not a step.
class Editor {
 public:
  Editor(World& world, const Edit& edit)
      : world_(world), decoder_(world, edit), call_{edit.action} {}

  Call run() {
    call_.ok = dispatch().ok();
    return call_;
  }

 private:
  Result<void> dispatch() {
    switch (call_.action) {
      case EditKind::kAddBody:
        return add(decoder_.body_def());
      case EditKind::kWake:
        return on_bodies(false);
      case EditKind::kSleep:
        return on_bodies(true);
      case EditKind::kAddJoint:
        return add(decoder_.joint_def());
      case EditKind::kRemoveJoint:
        return world_.remove_joint(name(decoder_.joint()));
      case EditKind::kTuneJoint:
        return tune(name(decoder_.joint()));
      case EditKind::kSetGravity:
        return world_.set_gravity(
            {decoder_.number({0, 0, 2}), decoder_.number({-5, -9.81f, -20, 0}), 0});
      case EditKind::kSetSettings:
        return world_.set_settings(decoder_.settings());
      case EditKind::kAddGround:
        return add_ground();
      case EditKind::kAddStack:
        return add_stack();
      case EditKind::kAddHub:
        return add_hub();
      case EditKind::kAddCrowd:
        return add_crowd();
      case EditKind::kAddMachineJoint:
        return add(decoder_.machine_joint_def());
      case EditKind::kAddCoupling:
        return add_coupling();
      case EditKind::kSetTarget:
        return set_target();
      case EditKind::kAddMechanism:
        return add_mechanism();
      default:
        return on_body(name(decoder_.body()));
    }
  }

  Result<void> on_body(BodyId body) {
    switch (call_.action) {
      case EditKind::kRemoveBody:
        return world_.remove_body(body);
      case EditKind::kSetPose:
        return world_.set_pose(body, new_pose(body));
      case EditKind::kSetVelocity: {
        if (decoder_.one_in(4)) return world_.set_velocity(body, {}, {});
        const Vec3 linear = decoder_.vector(2);
        return world_.set_velocity(body, linear, decoder_.one_in(3) ? decoder_.vector(2) : Vec3{});
      }
      case EditKind::kPush:
        return push(body);
      case EditKind::kSetShape:
        return world_.set_shape(body, decoder_.shape());
      case EditKind::kSetType:
        return world_.set_type(body, decoder_.body_type());
      case EditKind::kRedefine:
        return redefine(body);
      case EditKind::kSetInertia: {
        BodyDef def = def_of(body);
        decoder_.vary_inertia(def);
        return world_.set_body_def(body, def);
      }
      default:
        return change_nothing(body);
    }
  }

  BodyId name(BodyId body) {
    call_.bodies.push_back(body);
    return body;
  }

  JointId name(JointId joint) {
    if (const Result<JointState> state = world_.joint(joint)) {
      call_.bodies.insert(call_.bodies.end(), {state.value().a, state.value().b});
    }
    return joint;
  }

  [[nodiscard]] BodyDef def_of(BodyId body) const {
    const Result<BodyDef> def = world_.body_def(body);
    return def ? def.value() : BodyDef{};
  }

  Result<void> add(const BodyDef& def) {
    const Result<BodyId> body = world_.add_body(def);
    if (!body) return body.error();
    name(body.value());
    return {};
  }

  Result<void> add(const JointDef& def) {
    call_.bodies = {def.a, def.b};
    call_.starts_strained = def.frame_a.has_value();
    const Result<JointId> joint = world_.add_joint(def);
    return joint ? Result<void>{} : joint.error();
  }

  Pose new_pose(BodyId body) {
    if (decoder_.one_in(2)) return {decoder_.position(), decoder_.rotation()};
    const BodyDef def = def_of(body);
    return {def.position + decoder_.vector(0.1f), def.rotation};
  }

  Result<void> push(BodyId body) {
    const std::size_t kind = decoder_.below(4);
    const Vec3 amount = decoder_.vector(kind < 2 ? 2000 : 1e5f);
    const auto point = decoder_.one_in(2) ? std::optional(decoder_.position()) : std::nullopt;
    if (kind == 0) return world_.apply_impulse(body, amount, point);
    if (kind == 1) return world_.apply_angular_impulse(body, amount);
    return kind == 2 ? world_.apply_force(body, amount, point) : world_.apply_torque(body, amount);
  }

  Result<void> redefine(BodyId body) {
    BodyDef def = def_of(body);
    const bool was_asleep = def.asleep;
    if (decoder_.one_in(8)) {
      def = decoder_.body_def();
    } else {
      decoder_.vary(def);
      if (decoder_.one_in(3)) decoder_.vary(def);
    }
    call_.forces_sleep = def.asleep && !was_asleep;
    return world_.set_body_def(body, def);
  }

  Result<void> on_bodies(bool sleep) {
    call_.forces_sleep = sleep;
    for (std::size_t left = 1 + decoder_.below(3); left > 0; --left) name(decoder_.body());
    if (call_.bodies.size() > 1)
      return sleep ? world_.sleep(call_.bodies) : world_.wake(call_.bodies);
    return sleep ? world_.sleep(call_.bodies[0]) : world_.wake(call_.bodies[0]);
  }

  Result<void> tune(JointId joint) {
    const Result<JointState> state = world_.joint(joint);
    call_.starts_strained = state && state.value().type == JointType::kGeneral;
    const JointType type = state ? state.value().type : JointType::kFixed;
    return world_.tune_joint(
        joint, type < JointType::kGeneral ? decoder_.tuning(type) : decoder_.machine_tuning(type));
  }

  // The newest joint that passes the test, at or before one that the edit chooses.
  template <class Test>
  JointId joint_that(const Test& test) {
    const JointId chosen = decoder_.joint();
    const std::vector<JointId> all = world_.joints();
    const auto found = std::find_if(std::ranges::find(all.rbegin(), all.rend(), chosen), all.rend(),
                                    [&](JointId id) { return test(world_.joint(id).value()); });
    return name(found == all.rend() ? chosen : *found);
  }

  Result<void> add_coupling() {
    const auto has_coordinate = [](const JointState& joint) {
      return joint.type >= JointType::kHinge && joint.type <= JointType::kDistance;
    };
    JointDef def{.type = JointType::kCoupling,
                 .joint_a = joint_that(has_coordinate),
                 .joint_b = joint_that(has_coordinate),
                 .ratio = decoder_.number({1, -2, 0.1f, 0})};
    if (decoder_.one_in(4)) def.offset = decoder_.number({0, 1});
    call_.starts_strained = def.offset.has_value();
    def.tuning = decoder_.machine_tuning(def.type);
    const Result<JointId> joint = world_.add_joint(def);
    return joint ? Result<void>{} : joint.error();
  }

  Result<void> set_target() {
    JointTarget target{.joint = joint_that([](const JointState& joint) {
                         return joint.tuning.drive || joint.tuning.rotation_drive ||
                                joint.type == JointType::kGeneral;
                       })};
    const Result<JointState> state = world_.joint(target.joint);
    if (state && state.value().type == JointType::kGeneral)
      target.axis = static_cast<Axis>(decoder_.below(6));
    if (state && state.value().tuning.rotation_drive) {
      target.rotation = decoder_.rotation();
    } else {
      target.target = decoder_.number({0.5f, 0, -7});
      target.speed = decoder_.number({0, 1});
    }
    return world_.set_joint_targets({&target, 1});
  }

  // Links in a square, row by row. The rows are joined at one end, at both, or all along.
  Result<void> add_mechanism() {
    if (world_.statistics().bodies > kRoomForHub) return {};
    const int side = std::array{2, 3, 7}[decoder_.below(3)];
    const int crossings = std::array{1, 2, side}[decoder_.below(3)];
    const std::size_t first_type = decoder_.below(4);
    const std::size_t type_count = 1 + decoder_.below(3);
    const bool is_hung = decoder_.one_in(2);
    const float heavy = decoder_.number({1, 1000});
    BodyDef def{.shape = Shape::box({0.2f, 0.1f, 0.1f}).value(), .asleep = decoder_.one_in(4)};
    std::vector<BodyId> links;
    std::size_t made = 0;
    const auto join = [&](BodyId other, Vec3 anchor) {
      const auto type = static_cast<JointType>((first_type + made++ % type_count) % 4);
      world_
          .add_joint(
              {.type = type, .a = other, .b = links.back(), .anchor = anchor, .axis = {0, 0, 1}})
          .value();
    };
    for (int i = 0; i < side * side; ++i) {
      def.position = Vec3{-1, 1.2f, -6} + 0.5f * cell(i, side);
      def.mass = i == 0 ? heavy : 1;
      if (Result<void> added = add(def); !added) return added;
      links.push_back(call_.bodies.back());
      const int column = i % side;
      const int end = i / side % 2 * (side - 1);
      if (column > 0) join(links[i - 1], def.position - Vec3{0.25f, 0, 0});
      if (i >= side &&
          (column == end || crossings == side || (crossings == 2 && column == side - 1 - end))) {
        join(links[i - side], def.position - Vec3{0, 0, 0.25f});
      }
    }
    if (is_hung) join({}, def.position);
    return {};
  }

  Result<void> change_nothing(BodyId body) {
    const BodyDef def = def_of(body);
    switch (decoder_.below(9)) {
      case 0:
        return world_.set_body_def(body, def);
      case 1:
        return world_.set_pose(body, {def.position, def.rotation});
      case 2:
        return world_.set_velocity(body, def.linear_velocity, def.angular_velocity);
      case 3:
        return world_.set_shape(body, def.shape);
      case 4:
        return world_.set_type(body, def.type);
      case 5:
        return world_.apply_force(body, {}, decoder_.position());
      case 6:
        return world_.apply_impulse(body, {}, decoder_.position());
      case 7:
        return world_.set_settings(world_.settings());
      default:
        break;
    }
    const JointId joint = decoder_.joint();
    const Result<JointState> state = world_.joint(joint);
    return state ? world_.tune_joint(joint, state.value().tuning) : state.error();
  }

  Result<void> add_ground() {
    return add(BodyDef{.shape = decoder_.ground(),
                       .type = decoder_.one_in(4) ? BodyType::kKinematic : BodyType::kStatic,
                       .position = {decoder_.number({0, 2, -2}), -0.5f, 0}});
  }

  Result<void> add_stack() {
    BodyDef def{
        .shape = decoder_.shape(), .position = decoder_.position(), .asleep = decoder_.one_in(4)};
    def.position.y = 0.5f;
    for (std::size_t left = 2 + decoder_.below(3); left > 0; --left, def.position.y += 1) {
      if (Result<void> added = add(def); !added) return added;
    }
    return {};
  }

  // A tray of 36 balls, which lie on it or hang from it.
  Result<void> add_hub() {
    if (world_.statistics().bodies > kRoomForHub) return {};
    const bool jointed = decoder_.one_in(2);
    const bool asleep = decoder_.one_in(4);
    const BodyId tray = name(world_
                                 .add_body({.shape = Shape::box({1.5f, 0.25f, 1.5f}).value(),
                                            .position = {-4, 0.25f, 0},
                                            .asleep = asleep})
                                 .value());
    const Shape ball = Shape::sphere(0.2f).value();
    for (int i = 0; i < 36; ++i) {
      const Vec3 at = Vec3{-5.25f, jointed ? 1 : 0.7f, -1.25f} + 0.5f * cell(i, 6);
      const BodyId body =
          name(world_.add_body({.shape = ball, .position = at, .asleep = asleep}).value());
      if (!jointed) continue;
      world_.add_joint({.type = static_cast<JointType>(i % 2), .a = tray, .b = body, .anchor = at})
          .value();
    }
    return {};
  }

  // A carpet of balls that touch, or as many separate piles of two boxes.
  Result<void> add_crowd() {
    const std::size_t count = world_.statistics().bodies;
    if (count > kRoomForCrowd) return {};
    const bool carpet = !decoder_.one_in(2);
    const int side = 14 + static_cast<int>(decoder_.below(carpet ? 14 : 8));
    BodyDef def{.shape = (carpet ? Shape::sphere(0.5f) : Shape::box(splat(0.5f))).value(),
                .asleep = decoder_.one_in(4)};
    const Vec3 corner{3, 0.5f, count > 14 * 14 ? -34.0f : 0};
    for (int i = 0; i < side * side; ++i) {
      def.position = corner + (carpet ? 1 : 1.5f) * cell(i, side);
      add(def).value();
      def.position.y += 1;
      if (!carpet) add(def).value();
    }
    return {};
  }

  static Vec3 cell(int index, int side) {
    const int row = index / side;
    return {static_cast<float>(index % side), 0, static_cast<float>(row)};
  }

  World& world_;
  EditDecoder decoder_;
  Call call_;
};

}  // namespace

World make_playground() {
  World world;
  world.set_settings({.sleep_when = {.time = 0.1f}}).value();
  apply(world, {.action = EditKind::kAddGround});
  return world;
}

void apply(World& world, const Edit& edit, FunctionRef<void(const Call&)> after,
           Executor* executor) {
  if (edit.action != EditKind::kStep) return after(Editor(world, edit).run());
  EditDecoder decoder(world, edit);
  const int steps = std::array{1, 1, 2, 4, 8, 12, 20}[decoder.below(7)];
  const float time_step = decoder.number({1 / 60.0f, 1 / 60.0f, 1 / 60.0f, 1 / 30.0f, 1 / 144.0f});
  for (int i = 0; i < steps; ++i) {
    const bool ok = world.step(time_step, executor).ok();
    after({.ok = ok, .time_step = time_step});
  }
}

void apply(World& world, const Edit& edit) {
  apply(world, edit, [](const Call& /*call*/) {});
}

std::vector<Edit> decode_edits(std::span<const std::uint8_t> bytes) {
  std::vector<Edit> edits;
  while (!bytes.empty()) {
    std::array<std::uint8_t, sizeof(Edit)> some{};
    const std::size_t count = std::min(bytes.size(), some.size());
    std::memcpy(some.data(), bytes.data(), count);
    bytes = bytes.subspan(count);
    some[0] %= kActionCount;
    edits.push_back(std::bit_cast<Edit>(some));
  }
  return edits;
}

std::string describe(const Edit& edit) {
  constexpr std::array<std::string_view, kActionCount> kNames{
      "step",         "add_body",          "remove_body",  "set_pose",   "set_velocity",
      "push",         "set_shape",         "set_type",     "redefine",   "wake",
      "sleep",        "add_joint",         "remove_joint", "tune_joint", "set_gravity",
      "set_settings", "change_nothing",    "add_ground",   "add_stack",  "add_hub",
      "add_crowd",    "add_machine_joint", "add_coupling", "set_target", "add_mechanism",
      "set_inertia"};
  const auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof(Edit)>>(edit);
  std::size_t count = bytes.size();
  while (count > 1 && bytes[count - 1] == 0) --count;
  std::string text(kNames[bytes[0]]);
  for (std::size_t i = 0; i < count; ++i) text += " " + std::to_string(bytes[i]);
  return text;
}

}  // namespace skerry::internal::inline test_support
