#include "formats/robot/urdf.h"

#include <console_bridge/console.h>
#include <urdf_parser/urdf_parser.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "core/base/check.h"
#include "core/base/float_mode.h"
#include "core/math/trigonometry.h"
#include "core/schema/check_fields.h"
#include "formats/robot/check_description.h"
#include "formats/scene/refusal.h"
#include "formats/scene/text.h"
#include "formats/scene/transcode.h"

namespace urdf {
class Capsule;  // Older releases of urdfdom have none.
}

namespace skerry::robot {

using namespace internal;

namespace {

// A default servo has its full effort this far from its target, in radians or metres, and lags by
// so many seconds. Where the file gives no effort, it is taken to be the last of these.
constexpr float kFullEffortAngle = 0.1f;
constexpr float kFullEffortTravel = 0.01f;
constexpr float kServoLag = 0.05f;
constexpr float kUsualEffort = 100;

constexpr std::uint32_t kRobotLayer = 2;

// urdfdom tells only its log what is wrong, even when it then leaves out a part of the file.
class ParserLog : console_bridge::OutputHandler {
 public:
  ParserLog() { console_bridge::useOutputHandler(this); }
  ParserLog(const ParserLog&) = delete;
  ParserLog& operator=(const ParserLog&) = delete;
  ~ParserLog() override { console_bridge::restorePreviousOutputHandler(); }

  std::vector<std::string> errors;

 private:
  void log(const std::string& text, console_bridge::LogLevel level, const char* /*file*/,
           int /*line*/) override {
    // Materials only colour a robot.
    const bool is_of_material = text.find("aterial") != std::string::npos;
    if (level >= console_bridge::CONSOLE_BRIDGE_LOG_ERROR && !is_of_material)
      errors.push_back(text);
  }
};

Result<urdf::ModelInterfaceSharedPtr> parse_model(const std::string& text) {
  static std::mutex log_mutex;  // The log is the whole process's.
  const std::scoped_lock lock(log_mutex);
  ParserLog log;
  const urdf::ModelInterfaceSharedPtr model = urdf::parseURDF(text);
  if (model && log.errors.empty()) return model;
  std::string cause = "is not valid URDF";
  for (std::size_t i = 0; i < std::min<std::size_t>(log.errors.size(), 3); ++i)
    cause += (i == 0 ? ": " : "; ") + scene::printable(log.errors[i]);
  if (text.find("<xacro:") != std::string::npos)
    cause += ". It has xacro macros: expand them first";
  return Error{.cause = cause};
}

float real(double value) { return static_cast<float>(value); }
Vec3 vector_of(const urdf::Vector3& v) { return {real(v.x), real(v.y), real(v.z)}; }
Pose pose_of(const urdf::Pose& pose) {
  const urdf::Rotation& q = pose.rotation;
  return {vector_of(pose.position), {real(q.x), real(q.y), real(q.z), real(q.w)}};
}

template <class Capsule = urdf::Capsule>
Result<Shape> capsule_of(const urdf::Geometry& geometry) {
  if constexpr (requires { sizeof(Capsule); }) {
    if (const auto* capsule = dynamic_cast<const Capsule*>(&geometry))
      return Shape::capsule(real(capsule->radius), real(capsule->length / 2));
  }
  return Error{.cause = "is of an unknown type"};
}

class UrdfReader {
 public:
  UrdfReader(const urdf::ModelInterface& model, const UrdfOptions& options,
             const scene::ModelLoader& load_mesh)
      : model_(model), options_(options), load_mesh_(load_mesh) {}

  // Depth first, with each link's children in the order of their joints' names.
  Result<Description> read() && {
    if (model_.links_.size() > kMaxLinks)
      return over_limit("links", model_.links_.size(), kMaxLinks);
    std::vector<std::pair<const urdf::Link*, std::optional<std::uint32_t>>> pending{
        {model_.getRoot().get(), std::nullopt}};
    std::set<const urdf::Link*> seen;
    while (!pending.empty()) {
      const auto [link, parent] = pending.back();
      pending.pop_back();
      if (!seen.insert(link).second)
        return invalid("link " + scene::quote(link->name), "is the child of two joints");
      const auto index = static_cast<std::uint32_t>(result_.links.size());
      SKERRY_TRY(add_link(*link, parent));
      for (std::size_t i = link->child_links.size(); i-- > 0;)
        pending.emplace_back(link->child_links[i].get(), index);
    }
    for (const auto& [name, link] : model_.links_) {
      if (!seen.contains(link.get()))
        return invalid("link " + scene::quote(name), "is in a loop of joints");
    }
    if (std::ranges::all_of(result_.links,
                            [](const Link& link) { return link.geometries.empty(); }))
      note(model_.getName(), "no link has a collision shape, so it touches nothing");
    result_.excludes_overlaps = options_.self_collision;
    return std::move(result_);
  }

 private:
  void note(const std::string& name, std::string text) {
    result_.notes.push_back({name, std::move(text)});
  }

  Result<void> add_link(const urdf::Link& source, std::optional<std::uint32_t> parent) {
    Link link{.name = source.name, .parent = parent};
    if (const urdf::Inertial* inertial = source.inertial.get()) {
      link.mass = real(inertial->mass);
      link.inertial_frame = pose_of(inertial->origin);
      link.inertia = {real(inertial->ixx), real(inertial->iyy), real(inertial->izz),
                      real(inertial->ixy), real(inertial->ixz), real(inertial->iyz)};
    }
    for (const urdf::CollisionSharedPtr& collision : source.collision_array) {
      if (const Result<void> added = add_geometry(*collision, link); !added)
        return inside("link " + scene::quote(link.name), added.error());
    }
    if (parent) {
      add_joints(*source.parent_joint, link);
      if (options_.self_collision)
        result_.exclusions.push_back({*parent, static_cast<std::uint32_t>(result_.links.size())});
    } else if (!options_.fixed_base.value_or(link.name == "world")) {
      link.joints.push_back({.name = link.name + " base", .type = Freedom::kFree});
    }
    result_.links.push_back(std::move(link));
    return {};
  }

  // The outer error is that of a file, and the inner one that of a shape.
  Result<Result<Shape>> hull_of(const urdf::Mesh& mesh) {
    auto found = meshes_.find(mesh.filename);
    if (found == meshes_.end()) {
      Result<scene::Model> model = load_mesh_(mesh.filename);
      if (!model) return invalid("mesh " + scene::quote(mesh.filename), model.error().message());
      found = meshes_.emplace(mesh.filename, std::move(model.value().vertices)).first;
    }
    std::vector<Vec3> points = found->second;
    for (Vec3& point : points) point = scale(vector_of(mesh.scale), point);
    return Shape::hull(points);
  }

  Result<void> add_geometry(const urdf::Collision& collision, Link& link) {
    const urdf::Geometry* source = collision.geometry.get();
    Pose pose = pose_of(collision.origin);
    Result<Shape> shape = Shape();
    if (const auto* mesh = dynamic_cast<const urdf::Mesh*>(source)) {
      const Result<Result<Shape>> hull = hull_of(*mesh);
      SKERRY_TRY(hull);
      shape = hull.value();
      if (shape) note(link.name, "its mesh collides as its convex hull");
    } else if (const auto* sphere = dynamic_cast<const urdf::Sphere*>(source)) {
      shape = Shape::sphere(real(sphere->radius));
    } else if (const auto* box = dynamic_cast<const urdf::Box*>(source)) {
      shape = Shape::box(vector_of(box->dim) / 2);
    } else {
      const auto* cylinder = dynamic_cast<const urdf::Cylinder*>(source);
      shape = cylinder != nullptr
                  ? Shape::cylinder(real(cylinder->radius), real(cylinder->length / 2))
                  : capsule_of(*source);
      pose.rotation = pose.rotation * rotation_between({0, 1, 0}, {0, 0, 1});
    }
    if (!shape) {
      note(link.name, "a collision shape is left out: " + shape.error().message());
      return {};
    }
    const std::string suffix =
        link.geometries.empty() ? "" : " " + std::to_string(link.geometries.size());
    link.geometries.push_back({link.name + suffix,
                               shape.value(),
                               pose,
                               options_.friction,
                               {.layers = kRobotLayer, .group = options_.self_collision ? 0 : 1}});
    return {};
  }

  void add_joints(const urdf::Joint& source, Link& link) {
    link.pose = pose_of(source.parent_to_joint_origin_transform);
    if (source.type == urdf::Joint::FIXED) return;
    LinkJoint joint{.name = source.name};
    if (source.dynamics) {
      joint.damping = real(source.dynamics->damping);
      joint.friction = real(source.dynamics->friction);
    }
    if (source.type == urdf::Joint::FLOATING) {
      joint.type = Freedom::kFree;
      return link.joints.push_back(joint);
    }
    joint.axis = vector_of(source.axis);
    if (source.type == urdf::Joint::PLANAR) return add_planar_joints(joint, link);
    joint.type = source.type == urdf::Joint::PRISMATIC ? Freedom::kSlider : Freedom::kHinge;
    joint.armature = options_.armature;
    if (source.limits && source.type != urdf::Joint::CONTINUOUS) {
      joint.limits = {real(source.limits->lower), real(source.limits->upper)};
      if (joint.limits->low == joint.limits->high)
        note(joint.name, "its limits are equal, which locks it");
    }
    if (source.limits && source.limits->velocity > 0)
      note(joint.name, "its velocity limit is not enforced");
    if (source.safety) note(joint.name, "its safety controller is left out");
    link.joints.push_back(joint);
    if (!source.mimic || !add_mimic(source))
      add_actuator(joint, source.limits ? real(source.limits->effort) : 0);
  }

  // It slides across its axis, and turns about it.
  static void add_planar_joints(const LinkJoint& planar, Link& link) {
    const Vec3 normal = length(planar.axis) > 0 ? normalized(planar.axis) : Vec3{0, 0, 1};
    const Mat3 axes = to_matrix(rotation_between({0, 0, 1}, normal));
    for (const auto& [part, axis] :
         {std::pair(".x", axes.x), {".y", axes.y}, {".angle", planar.axis}}) {
      LinkJoint& joint = link.joints.emplace_back(planar);
      joint.name += part;
      joint.axis = axis;
      joint.type = link.joints.size() < 3 ? Freedom::kSlider : Freedom::kHinge;
    }
  }

  bool add_mimic(const urdf::Joint& joint) {
    const urdf::JointMimic& mimic = *joint.mimic;
    const urdf::JointConstSharedPtr leader = model_.getJoint(mimic.joint_name);
    const bool has_leader =
        leader && leader.get() != &joint &&
        (leader->type == urdf::Joint::REVOLUTE || leader->type == urdf::Joint::CONTINUOUS ||
         leader->type == urdf::Joint::PRISMATIC);
    if (!has_leader) {
      note(joint.name, "it mimics " + scene::quote(mimic.joint_name) +
                           ", which is no other hinge or slider, so it gets an actuator instead");
      return false;
    }
    result_.mimics.push_back(
        {joint.name, mimic.joint_name, real(mimic.multiplier), real(mimic.offset)});
    return true;
  }

  void add_actuator(const LinkJoint& joint, float effort) {
    Actuator actuator{.name = joint.name, .joint = joint.name, .setpoint = options_.control};
    if (effort > 0) {
      actuator.force_limits = {-effort, effort};
    } else {
      note(joint.name, "it has no positive effort, so its force is not limited");
    }
    const float stiffness = (effort > 0 ? effort : kUsualEffort) /
                            (joint.type == Freedom::kHinge ? kFullEffortAngle : kFullEffortTravel);
    if (options_.control == Setpoint::kPosition)
      actuator.stiffness = options_.stiffness.value_or(stiffness);
    const float usual_damping =
        kServoLag * (options_.control == Setpoint::kVelocity ? stiffness : actuator.stiffness);
    actuator.damping = options_.damping.value_or(usual_damping);
    result_.actuators.push_back(std::move(actuator));
  }

  const urdf::ModelInterface& model_;
  const UrdfOptions& options_;
  const scene::ModelLoader& load_mesh_;
  std::map<std::string, std::vector<Vec3>> meshes_;
  Description result_;
};

}  // namespace

Result<Description> parse_urdf(std::string_view text, const UrdfOptions& options,
                               const scene::ModelLoader& load_mesh) {
  const FloatMode float_mode;
  SKERRY_TRY(schema::check_fields(options));
  if (options.stiffness && options.control != Setpoint::kPosition)
    return invalid("stiffness", "is only for the control \"position\"");
  if (text.size() > kMaxUrdfBytes) return over_limit("bytes", text.size(), kMaxUrdfBytes);
  std::string utf8;
  try {
    utf8 = scene::transcode_to_utf8(text).value_or(std::string(text));
  } catch (const scene::Refusal& refusal) {
    return refusal.error;
  }
  const Result<urdf::ModelInterfaceSharedPtr> model = parse_model(utf8);
  SKERRY_TRY(model);
  Result<Description> description = UrdfReader(*model.value(), options, load_mesh).read();
  // Links own their children, so a loop would never be freed, and a long chain only recursively.
  for (const auto& [name, link] : model.value()->links_) link->child_links.clear();
  return description;
}

}  // namespace skerry::robot
