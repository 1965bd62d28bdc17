#include "formats/robot/scene_robot.h"

#include <utility>

#include "core/math/trigonometry.h"
#include "formats/robot/assembly.h"
#include "formats/robot/urdf.h"
#include "formats/scene/read_fields.h"

namespace skerry::robot {

using namespace internal::math;
using scene::Value;

namespace {

// The robot's Z is turned against gravity, or to Y if there is none, and then by its `rotation`.
Placement read_placement(Value robot, const Settings& settings, std::int32_t group) {
  Placement placement{.group = group};
  robot.read("position", placement.pose.position);
  robot.read("rotation", placement.pose.rotation);
  const Vec3 gravity = settings.gravity.value_or(Vec3{});
  const Vec3 up = length(gravity) > 0 ? -normalized(gravity) : Vec3{0, 1, 0};
  placement.pose.rotation = placement.pose.rotation * rotation_between({0, 0, 1}, up);
  if (const std::optional<Value> positions = robot.find("joint_positions")) {
    for (const auto& [joint, position] : positions->fields())
      placement.joint_positions[std::string(joint)] = position.number();
  }
  return placement;
}

Description read_description(Value robot, const RobotFiles& files) {
  const auto options = scene::read_record<UrdfOptions>(
      robot, "a robot", {"name", "file", "position", "rotation", "joint_positions", "packages"});
  Packages packages;
  if (const std::optional<Value> folders = robot.find("packages")) {
    for (const auto& [package, folder] : folders->fields())
      packages[std::string(package)] = folder.name();
  }
  const std::string file(robot["file"].name());
  const Result<std::string> text = files.text(file);
  if (!text) robot["file"].refuse(scene::quote(file) + " " + text.error().message());
  Result<Description> description = parse_urdf(text.value(), options, [&](const std::string& mesh) {
    return files.mesh(file, mesh, packages);
  });
  if (description) return std::move(description).value();
  const Error& error = description.error();
  if (robot.find(error.field)) robot.refuse(error);
  robot["file"].refuse(scene::quote(file) + (error.field.empty() ? " " : ": ") + error.message());
}

scene::RobotParts parts_of(const Rig& rig) {
  const auto unless_world = [](std::uint32_t body) {
    return body == kWorld ? std::nullopt : std::optional(body);
  };
  scene::RobotParts parts{.exclusions = rig.exclusions};
  for (const RigBody& body : rig.bodies) parts.bodies.push_back({body.name, body.def});
  for (const RigJoint& joint : rig.joints) {
    parts.joints.push_back({joint.name, unless_world(joint.a), unless_world(joint.b), joint.coupled,
                            joint.def, [start = joint.start](World& world, JointId added) {
                              count_start_turns(world, added, start);
                            }});
  }
  return parts;
}

}  // namespace

scene::RobotReader robot_reader(RobotFiles files) {
  return [files = std::move(files)](Value robot, const Settings& settings, std::int32_t group) {
    const Description description = read_description(robot, files);
    if (settings.length_unit != 1)
      robot.refuse("is in metres, so the scene's length_unit must be 1");
    const Result<Rig> rig = assemble(description, read_placement(robot, settings, group));
    if (!rig) robot.refuse(rig.error());
    files.report(std::string(robot["name"].name()), rig.value().notes);
    return parts_of(rig.value());
  };
}

}  // namespace skerry::robot
