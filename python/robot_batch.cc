#include "python/robot_batch.h"

#include <algorithm>
#include <string>
#include <utility>

#include "core/api/batch_state.h"
#include "core/base/check.h"
#include "core/base/float_mode.h"
#include "core/collision/shapes/recipe.h"
#include "core/math/trigonometry.h"
#include "core/schema/joint_fields.h"

namespace skerry::python {

using namespace internal;
using robot::Commands;
using robot::Coordinate;
using robot::Rig;
using robot::RigJoint;

namespace {

template <class Item>
std::span<Item> row_of(std::span<Item> all, std::size_t row, std::size_t width) {
  return all.subspan(row * width, width);
}

Commands row_of(const Commands& all, std::size_t row, const Rig& rig) {
  const std::size_t width = rig.actuators.size();
  return {row_of(all.controls, row, width), row_of(all.stiffnesses, row, width),
          row_of(all.dampings, row, width)};
}

// Parts that have a friction of their own keep their share of the body's.
Shape with_friction(const BodyDef& body, float friction) {
  if (friction == body.friction || !ShapeAccess::data(body.shape).is_mixed) return body.shape;
  std::vector<ChildShape> parts = body.shape.geometry().children;
  for (ChildShape& part : parts) {
    if (part.material)
      part.material->friction = friction * (part.material->friction / body.friction);
  }
  return Shape::compound(parts).value();
}

// Calls work(member, the world's number).
template <class Work>
void for_members(const Shard& shard, const Work& work) {
  for (std::uint32_t member = 0; member < shard.spaces.size(); ++member)
    work(member, shard.first_world + member);
}

}  // namespace

// One world, read in its shard. The rig's bodies and joints were added in order, and so have
// consecutive indices.
class RobotBatch::Member {
 public:
  Member(const Rig& rig, const world::WorldState& state, std::uint32_t member)
      : rig_(rig), state_(state), solver_(state.dynamics), range_(solver_.range_of(member)) {}

  [[nodiscard]] std::uint32_t body(std::size_t index) const { return range_.first_body() + index; }
  [[nodiscard]] std::uint32_t joint(std::size_t index) const { return range_.joint_base + index; }

  [[nodiscard]] bool is_whole() const {
    for (std::size_t i = 0; i < rig_.bodies.size(); ++i) {
      if (!solver_.is_live(body(i))) return false;
    }
    return true;
  }

  [[nodiscard]] MovingFrame frame_of(std::uint32_t index, const Pose& local) const {
    if (index == robot::kWorld) return {local};
    const world::Proxy& proxy = state_.proxies[body(index)];
    const Pose pose = to_world(proxy.placed.pose, local);
    const auto [linear, angular] = solver_.velocity(body(index));
    return {pose, linear + cross(angular, pose.position - proxy.center), angular};
  }

  void read(const Readings& readings, std::size_t row) const {
    readings.lost[row] = is_whole() ? 0 : 1;
    if (readings.lost[row] != 0) return;
    const std::size_t width = rig_.coordinates.size();
    for (std::size_t i = 0; i < rig_.joints.size(); ++i) {
      const std::size_t first = row * width + rig_.joints[i].first_coordinate;
      read_joint(i, readings.positions.subspan(first), readings.speeds.subspan(first));
    }
    for (std::size_t i = 0; i < rig_.roots.size(); ++i) {
      const auto& [body, pose] = rig_.links[rig_.roots[i]];
      readings.roots[row * rig_.roots.size() + i] = frame_of(body, pose);
    }
  }

  void read_contacts(std::span<Vec3> impulses, std::vector<Contact>& contacts) const {
    for (std::size_t i = 0; i < rig_.bodies.size(); ++i) {
      const std::vector<std::uint32_t>& links = rig_.bodies[i].link_of_part;
      if (links.empty()) continue;
      // They come in an order that is the same in every run, as the sums need.
      solver_.read_contacts(body(i), contacts);
      for (const Contact& contact : contacts) {
        Vec3 impulse = contact.friction_impulse;
        for (const ContactPoint& point : contact.points) impulse += point.impulse * contact.normal;
        const bool is_b = contact.b.index == body(i);
        const std::uint32_t part = is_b ? contact.part_b : contact.part_a;
        // A mesh's parts are its triangles.
        impulses[links[links.size() > 1 ? part : 0]] += is_b ? impulse : -impulse;
      }
    }
  }

 private:
  void read_joint(std::size_t index, std::span<float> positions, std::span<float> speeds) const {
    const RigJoint& own = rig_.joints[index];
    if (own.coordinate_count == 0) return;
    if (own.def.type == JointType::kBall) return read_ball(own, positions, speeds);
    const dynamics::JointCoordinates found = solver_.coordinates(joint(index));
    for (std::uint32_t k = 0; k < own.coordinate_count; ++k) {
      const Coordinate& coordinate = rig_.coordinates[own.first_coordinate + k];
      const auto axis = static_cast<std::size_t>(coordinate.axis);
      positions[k] = coordinate.sign * found.values[axis] + coordinate.source.reference;
      speeds[k] = coordinate.sign * found.speeds[axis];
    }
  }

  void read_ball(const RigJoint& ball, std::span<float> positions, std::span<float> speeds) const {
    const MovingFrame a = frame_of(ball.a, *ball.def.frame_a);
    const MovingFrame b = frame_of(ball.b, *ball.def.frame_b);
    const Vec3 turn = rotation_vector(conjugate(a.pose.rotation) * b.pose.rotation);
    const Vec3 spin = unrotate(b.pose.rotation, b.angular - a.angular);
    for (int k = 0; k < 3; ++k) {
      positions[k] = component(turn, k);
      speeds[k] = component(spin, k);
    }
  }

  const Rig& rig_;
  const world::WorldState& state_;
  const dynamics::Dynamics& solver_;
  dynamics::MemberRange range_;
};

RobotBatch::RobotBatch(Rig rig, robot::RigHandles handles, Batch batch)
    : rig_(std::move(rig)), handles_(std::move(handles)), batch_(std::move(batch)) {}

Result<RobotBatch> RobotBatch::create(Rig rig, const Settings& settings, std::size_t count) {
  World world;
  SKERRY_TRY(world.set_settings(settings));
  Result<robot::RigHandles> handles = add_rig(rig, world);
  SKERRY_TRY(handles);
  Result<Batch> batch = Batch::copies_of(world, count);
  SKERRY_TRY(batch);
  return RobotBatch(std::move(rig), std::move(handles).value(), std::move(batch).value());
}

Result<void> RobotBatch::step(const Commands& commands, float time_step, std::uint32_t steps,
                              const Readings& readings, Executor* executor) {
  const FloatMode float_mode;
  SKERRY_TRY(check_time_step(time_step));
  SKERRY_TRY(simd::chosen_kernels());
  BatchAccess::state(batch_).for_each_shard(executor, [&](Shard& shard, world::Scratch& scratch) {
    for_members(shard, [&](std::uint32_t number, std::size_t world) {
      const Member member(rig_, shard.state(), number);
      if (!member.is_whole()) return;
      const Commands own = row_of(commands, world, rig_);
      for (const Coordinate& coordinate : rig_.coordinates) {
        if (coordinate.actuators.empty()) continue;
        const Drive drive = drive_of(rig_, coordinate, own);
        shard.state().dynamics.set_joint_target({{member.joint(coordinate.joint)},
                                                 coordinate.axis,
                                                 drive.target,
                                                 drive.speed,
                                                 drive.force});
      }
    });
    for (std::uint32_t i = 0; i < steps; ++i) shard.step(time_step, scratch);
    for_members(shard, [&](std::uint32_t number, std::size_t world) {
      Member(rig_, shard.state(), number).read(readings, world);
    });
  });
  return {};
}

void RobotBatch::read(std::span<const std::uint32_t> worlds, const Readings& readings) const {
  const FloatMode float_mode;
  const BatchState& batch = BatchAccess::state(batch_);
  for (const std::uint32_t world : worlds) {
    const Shard& shard = batch.shards[world / batch.worlds_per_shard];
    Member(rig_, shard.state(), world - shard.first_world).read(readings, world);
  }
}

void RobotBatch::read_links(std::span<MovingFrame> links, Executor* executor) {
  const FloatMode float_mode;
  BatchAccess::state(batch_).for_each_shard(
      executor, [&](Shard& shard, world::Scratch& /*scratch*/) {
        for_members(shard, [&](std::uint32_t number, std::size_t world) {
          const Member member(rig_, shard.state(), number);
          if (!member.is_whole()) return;
          std::ranges::transform(
              rig_.links, row_of(links, world, rig_.links.size()).begin(),
              [&](const robot::LinkFrame& link) { return member.frame_of(link.body, link.pose); });
        });
      });
}

void RobotBatch::read_contacts(std::span<Vec3> impulses, Executor* executor) {
  const FloatMode float_mode;
  BatchAccess::state(batch_).for_each_shard(
      executor, [&](Shard& shard, world::Scratch& /*scratch*/) {
        std::vector<Contact> contacts;
        for_members(shard, [&](std::uint32_t number, std::size_t world) {
          const Member member(rig_, shard.state(), number);
          if (member.is_whole())
            member.read_contacts(row_of(impulses, world, rig_.links.size()), contacts);
        });
      });
}

Result<void> RobotBatch::place(std::span<const std::uint32_t> worlds, const GivenState& state,
                               bool anew) {
  const FloatMode float_mode;
  const std::size_t bodies = rig_.bodies.size();
  const std::size_t width = rig_.coordinates.size();
  std::vector<MovingFrame> frames(worlds.size() * bodies);
  std::vector<MovingFrame> roots;
  for (std::size_t row = 0; row < worlds.size(); ++row) {
    const std::span<const MovingFrame> given = row_of(state.roots, row, rig_.roots.size());
    roots.assign(given.begin(), given.end());
    for (MovingFrame& root : roots) root.pose.rotation = unit_rotation(root.pose.rotation);
    const std::span<MovingFrame> own = row_of(std::span(frames), row, bodies);
    place_bodies(rig_, row_of(state.positions, row, width), row_of(state.speeds, row, width), roots,
                 own);
    const auto is_in_range = [](const MovingFrame& frame) {
      // That leaves room for the arm from a body's frame to its centre of mass.
      return check_pose(frame.pose) && check_coordinates("", frame.linear, kMaxCoordinate / 2) &&
             check_coordinates("", frame.angular, kMaxSize);
    };
    if (!std::ranges::all_of(own, is_in_range))
      return invalid("world " + std::to_string(worlds[row]),
                     "would have a link that is too far out or too fast");
  }

  BatchState& batch = BatchAccess::state(batch_);
  for (std::size_t row = 0; row < worlds.size(); ++row) {
    const std::size_t world = worlds[row];
    if (anew) SKERRY_TRY(batch_.reset(world));
    Shard& shard = batch.shards[world / batch.worlds_per_shard];
    const Member member(rig_, shard.state(), world - shard.first_world);
    dynamics::Dynamics& solver = shard.state().dynamics;
    for (std::size_t i = 0; i < bodies; ++i) {
      if (rig_.bodies[i].def.type == BodyType::kStatic) continue;
      const MovingFrame& frame = frames[row * bodies + i];
      SKERRY_TRY(batch_.set_pose(world, handles_.bodies[i], frame.pose));
      const Vec3 center = solver.spec(member.body(i)).mass.center;
      SKERRY_TRY(batch_.set_velocity(world, handles_.bodies[i], frame.carry({center}).linear,
                                     frame.angular));
    }
    for (std::size_t i = 0; i < rig_.joints.size(); ++i) {
      solver.expect_coordinates(
          member.joint(i),
          engine_coordinates(rig_, rig_.joints[i], row_of(state.positions, row, width)));
    }
  }
  return {};
}

// Its inertia changes in proportion to its mass.
Result<void> RobotBatch::set_body(std::size_t world, std::size_t body, float mass, float friction) {
  const robot::RigBody& original = rig_.bodies[body];
  Result<BodyDef> found = batch_.body_def(world, handles_.bodies[body]);
  SKERRY_TRY(found);
  BodyDef& def = found.value();
  if (def.friction == friction && def.mass.value_or(mass) == mass) return {};
  if (def.friction != friction) def.shape = with_friction(original.def, friction);
  def.friction = friction;
  if (original.def.mass) def.mass = mass;
  if (const std::optional<Inertia>& inertia = original.def.inertia) {
    const float ratio = mass / *original.def.mass;
    def.inertia = {ratio * inertia->xx, ratio * inertia->yy, ratio * inertia->zz,
                   ratio * inertia->xy, ratio * inertia->xz, ratio * inertia->yz};
  }
  return batch_.set_body_def(world, handles_.bodies[body], def);
}

Result<void> RobotBatch::set_parameters(std::span<const std::uint32_t> worlds,
                                        const Parameters& parameters) {
  const FloatMode float_mode;
  const std::size_t bodies = rig_.bodies.size();
  for (std::size_t row = 0; row < worlds.size(); ++row) {
    const std::size_t world = worlds[row];
    SKERRY_TRY(batch_.set_gravity(world, parameters.gravities[row]));
    for (std::size_t i = 0; i < bodies; ++i) {
      SKERRY_TRY(set_body(world, i, parameters.masses[row * bodies + i],
                          parameters.frictions[row * bodies + i]));
    }
    for (std::size_t i = 0; i < rig_.joints.size(); ++i) {
      JointTuning tuning = rig_.joints[i].def.tuning;
      set_drives(rig_, rig_.joints[i], row_of(parameters.commands, row, rig_), tuning);
      SKERRY_TRY(batch_.tune_joint(world, handles_.joints[i], tuning));
    }
  }
  return {};
}

Result<void> RobotBatch::push(std::span<const std::uint32_t> worlds, std::uint32_t link,
                              std::span<const Vec3> impulses) {
  const FloatMode float_mode;
  if (link >= rig_.links.size() || rig_.links[link].body == robot::kWorld)
    return invalid("link", "must be one that moves");
  const BodyId body = handles_.bodies[rig_.links[link].body];
  for (std::size_t row = 0; row < worlds.size(); ++row) {
    const Result<BodyState> state = batch_.body(worlds[row], body);
    SKERRY_TRY(state);
    const Vec3 point =
        to_world({state.value().position, state.value().rotation}, rig_.links[link].pose.position);
    SKERRY_TRY(batch_.apply_impulse(worlds[row], body, impulses[row], point));
  }
  return {};
}

// Whether all that `Member` trusts holds: each body and joint is there and of its kind, unless a
// body has been lost.
bool RobotBatch::is_of_rig(const World& world) const {
  const dynamics::MemberRange range = WorldAccess::state(world).dynamics.range_of(0);
  if (range.body_extent != rig_.bodies.size() + 1 || range.joint_extent != rig_.joints.size())
    return false;
  if (world.statistics().bodies < rig_.bodies.size()) return true;
  if (world.bodies() != handles_.bodies || world.joints() != handles_.joints) return false;
  for (std::size_t i = 0; i < rig_.bodies.size(); ++i) {
    const Shape shape = world.body_def(handles_.bodies[i]).value().shape;
    if (!collision::same_geometry(shape, rig_.bodies[i].def.shape)) return false;
  }
  return std::ranges::all_of(rig_.coordinates, [&](const Coordinate& coordinate) {
    const JointState joint = world.joint(handles_.joints[coordinate.joint]).value();
    return joint.type == rig_.joints[coordinate.joint].def.type &&
           (coordinate.actuators.empty() ||
            schema::drive_of(joint.type, joint.tuning, coordinate.axis) != nullptr);
  });
}

Result<void> RobotBatch::restore(std::span<const std::uint32_t> worlds,
                                 std::span<const Snapshot* const> snapshots) {
  SKERRY_TRY(check_same_size("snapshots", snapshots.size(), "worlds", worlds.size()));
  World opened;
  for (const Snapshot* snapshot : snapshots) {
    SKERRY_TRY(opened.restore(*snapshot));
    Settings settings = batch_.settings(0).value();
    settings.gravity = opened.settings().gravity;
    if (settings != opened.settings() || !is_of_rig(opened))
      return invalid("snapshot", "is of another robot, or of a batch with other settings");
  }
  for (std::size_t row = 0; row < worlds.size(); ++row)
    SKERRY_TRY(batch_.restore(worlds[row], *snapshots[row]));
  return {};
}

}  // namespace skerry::python
