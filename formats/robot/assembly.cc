#include "formats/robot/assembly.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/base/check.h"
#include "core/base/float_mode.h"
#include "core/math/rotation.h"
#include "formats/robot/check_description.h"
#include "formats/robot/joint_space.h"
#include "formats/robot/link_body.h"
#include "formats/robot/stages.h"
#include "formats/scene/text.h"

namespace skerry::robot {

using namespace internal;

namespace {

// A body that moves but was given no mass gets this share of the median of all links that have one.
// The mean will not do, since a file may pin a link down with a huge mass.
constexpr float kSpareMassShare = 1e-3f;

float spare_mass_of(const Description& description) {
  std::vector<float> masses;
  for (const Link& link : description.links) {
    if (link.mass > 0) masses.push_back(link.mass);
  }
  std::ranges::sort(masses);
  return masses.empty() ? 1 : kSpareMassShare * masses[masses.size() / 2];
}

class Assembler {
 public:
  Assembler(Description description, const Placement& placement)
      : description_(std::move(description)),
        placement_(placement),
        spare_mass_(spare_mass_of(description_)) {
    rig_.notes = description_.notes;
    rig_.links.resize(description_.links.size());
    bodies_of_link_.resize(description_.links.size());
  }

  Result<Rig> run() && {
    const std::vector<std::vector<FixedLink>> clusters = cluster_links();
    for (std::uint32_t link = 0; link < clusters.size(); ++link) {
      if (!clusters[link].empty()) {
        SKERRY_TRY(add_moving_links(clusters[link]));
      } else if (rig_.links[link].body == kWorld) {
        add_static_link(link);
      }
    }
    for (const Actuator& actuator : description_.actuators) SKERRY_TRY(add_actuator(actuator));
    SKERRY_TRY(choose_start());
    for (const Mimic& mimic : description_.mimics) SKERRY_TRY(add_mimic(mimic));
    for (const Connection& connection : description_.connections) add_connection(connection);
    start_followers();
    stand_at_start();
    for (const auto [a, b] : description_.exclusions) exclude(a, b);
    rig_.exclusions.assign(excluded_.begin(), excluded_.end());
    SKERRY_TRY(try_in_world());
    return std::move(rig_);
  }

 private:
  void note(const std::string& name, std::string text) {
    rig_.notes.push_back({name, std::move(text)});
  }

  // For each link that has joints: itself, and then all that are fixed to it.
  [[nodiscard]] std::vector<std::vector<FixedLink>> cluster_links() const {
    std::vector<std::vector<FixedLink>> clusters(description_.links.size());
    std::vector<std::pair<std::uint32_t, Pose>> places;  // The first of its cluster, and its pose.
    for (std::uint32_t i = 0; i < clusters.size(); ++i) {
      const Link& link = description_.links[i];
      auto [first, pose] = link.parent ? places[*link.parent] : std::pair(kWorld, Pose{});
      pose = link.joints.empty() ? to_world(pose, link.pose) : Pose{};
      if (!link.joints.empty()) first = i;
      if (first != kWorld) clusters[first].push_back({i, pose});
      places.emplace_back(first, pose);
    }
    return clusters;
  }

  // Where a link is with its joints at their references, in the body of its parent.
  [[nodiscard]] LinkFrame mount_of(const Link& link) const {
    const LinkFrame parent =
        link.parent ? rig_.links[*link.parent] : LinkFrame{kWorld, placement_.pose};
    return {parent.body, to_world(parent.pose, link.pose)};
  }

  std::uint32_t add_body(RigBody body) {
    // In MJCF, a geom and a body may have one name.
    while (!body_names_.insert(body.name).second) body.name += "'";
    rig_.bodies.push_back(std::move(body));
    return static_cast<std::uint32_t>(rig_.bodies.size()) - 1;
  }

  void add_static_link(std::uint32_t index) {
    const Link& link = description_.links[index];
    rig_.links[index] = mount_of(link);
    for (const Geometry& geometry : link.geometries) {
      bodies_of_link_[index].push_back(
          add_body(static_body(geometry, index, rig_.links[index].pose, placement_.group)));
    }
  }

  // Joins the body that was added last to its parent. Both frames are where they hold the link.
  void add_stage(Stage stage, const LinkFrame& mount, const Pose& in_body) {
    const auto joint = static_cast<std::uint32_t>(rig_.joints.size());
    std::string name = stage.coordinates[0].source.name;
    if (stage.def.type == JointType::kBall) name.resize(name.rfind('.'));
    stage.def.frame_a = to_world(mount.pose, stage.frame);
    stage.def.frame_b = to_world(in_body, stage.frame);
    rig_.joints.push_back(
        {.name = name,
         .a = mount.body,
         .b = static_cast<std::uint32_t>(rig_.bodies.size()) - 1,
         .def = stage.def,
         .first_coordinate = static_cast<std::uint32_t>(rig_.coordinates.size()),
         .coordinate_count = static_cast<std::uint32_t>(stage.coordinates.size())});
    rig_.bodies.back().joint = joint;
    for (Coordinate& coordinate : stage.coordinates) {
      coordinate.joint = joint;
      coordinate_named_[coordinate.source.name] = rig_.coordinates.size();
      rig_.coordinates.push_back(std::move(coordinate));
    }
  }

  Result<void> add_moving_links(std::span<const FixedLink> links) {
    const std::uint32_t first = links[0].link;
    const Link& link = description_.links[first];
    const bool is_free = link.joints[0].type == Freedom::kFree;
    std::vector<Stage> stages = is_free ? std::vector<Stage>() : stages_of(link.joints, rig_.notes);
    LinkFrame mount = mount_of(link);
    const std::uint32_t parent = mount.body;
    for (std::size_t i = 0; i + 1 < stages.size(); ++i) {
      const std::string joint = stages[i].coordinates.back().source.name;
      note(joint, "it cannot be one joint with the next, so a body of " + to_text(spare_mass_) +
                      " kg goes between them");
      const std::uint32_t between = add_body(bare_body(link.name + " after " + joint, spare_mass_));
      const Pose in_body{-stages[i].frame.position};
      add_stage(std::move(stages[i]), mount, in_body);
      mount = {between, in_body};
    }
    Result<RigBody> merged =
        merge_links(description_, links, spare_mass_, placement_.group, rig_.notes);
    if (!merged) return inside("link " + scene::quote(link.name), merged.error());
    const Pose in_body = inverse({merged.value().def.position, merged.value().def.rotation});
    const std::uint32_t body = add_body(std::move(merged).value());
    for (const auto& [index, pose] : links) {
      rig_.links[index] = {body, to_world(in_body, pose)};
      bodies_of_link_[index] = {body};
    }
    if (is_free) return add_root(first, mount);
    add_stage(std::move(stages.back()), mount, in_body);
    if (parent != mount.body && parent != kWorld) excluded_.insert({parent, body});
    return {};
  }

  Result<void> add_root(std::uint32_t link, const LinkFrame& mount) {
    const LinkJoint& joint = description_.links[link].joints[0];
    if (mount.body != kWorld) {
      return invalid("joint " + scene::quote(joint.name), "is free, so its parent may not move");
    }
    if (joint.stiffness != 0 || joint.damping != 0 || joint.friction != 0 || joint.armature != 0)
      note(joint.name, "a free joint's spring, damping, friction and armature are left out");
    rig_.roots.push_back(link);
    root_frames_.push_back({{mount.pose.position, normalized(mount.pose.rotation)}});
    return {};
  }

  // Of a hinge or a slider.
  Result<std::uint32_t> find_coordinate(std::string_view field, const std::string& name) const {
    const auto found = coordinate_named_.find(name);
    if (found != coordinate_named_.end() &&
        rig_.coordinates[found->second].source.type != Freedom::kBall)
      return found->second;
    scene::Speller speller(name);
    for (const Coordinate& coordinate : rig_.coordinates) speller.consider(coordinate.source.name);
    return invalid(field, "no hinge or slider is named " + scene::quote(name) + speller.hint());
  }

  Result<void> add_actuator(const Actuator& actuator) {
    const Result<std::uint32_t> found =
        find_coordinate("actuator " + scene::quote(actuator.name), actuator.joint);
    SKERRY_TRY(found);
    Coordinate& coordinate = rig_.coordinates[found.value()];
    coordinate.actuators.push_back(rig_.actuators.size());
    rig_.actuators.push_back(actuator);
    rig_.driven.push_back(found.value());
    const auto is_limited_servo = [&](std::uint32_t i) {
      return rig_.actuators[i].setpoint != Setpoint::kForce && rig_.actuators[i].force_limits;
    };
    if (coordinate.actuators.size() > 1 &&
        std::ranges::any_of(coordinate.actuators, is_limited_servo)) {
      note(actuator.joint,
           "its actuators share one force limit: the sum of theirs, or none if one has none");
    }
    if (!is_limited_servo(coordinate.actuators.back())) return {};
    if (coordinate.source.stiffness != 0 || coordinate.source.damping != 0)
      note(actuator.name, "its force limit holds for its joint's own spring and damping too");
    if (actuator.force_limits->low != -actuator.force_limits->high)
      note(actuator.name, "the greater of its force limits holds both ways");
    return {};
  }

  Result<void> choose_start() {
    for (Coordinate& coordinate : rig_.coordinates) {
      const LinkJoint& joint = coordinate.source;
      coordinate.start = joint.limits
                             ? clamp(joint.reference, joint.limits->low, joint.limits->high)
                             : joint.reference;
    }
    for (const auto& [name, position] : placement_.joint_positions) {
      const Result<std::uint32_t> found = find_coordinate("joint_positions", name);
      SKERRY_TRY(found);
      SKERRY_TRY(check_range("joint_positions", position, -kMaxSize, kMaxSize));
      rig_.coordinates[found.value()].start = position;
    }
    return {};
  }

  Result<void> add_mimic(const Mimic& mimic) {
    const std::string field = "joint " + scene::quote(mimic.joint);
    const Result<std::uint32_t> first = find_coordinate(field, mimic.leader);
    const Result<std::uint32_t> second = find_coordinate(field, mimic.joint);
    SKERRY_TRY(first);
    SKERRY_TRY(second);
    const Coordinate& leader = rig_.coordinates[first.value()];
    const Coordinate& follower = rig_.coordinates[second.value()];
    if (rig_.joints[leader.joint].coordinate_count + rig_.joints[follower.joint].coordinate_count >
        2) {
      note(mimic.joint, "it does not follow " + scene::quote(mimic.leader) +
                            ", since one of the two shares a link with other joints");
      return {};
    }
    if (placement_.joint_positions.contains(mimic.joint)) {
      return invalid("joint_positions", scene::quote(mimic.joint) + " follows " +
                                            scene::quote(mimic.leader) +
                                            ", so give that one's instead");
    }
    followers_.emplace(first.value(), std::pair(second.value(), &mimic));
    const float offset =
        mimic.ratio * leader.source.reference + mimic.offset - follower.source.reference;
    rig_.joints.push_back(
        {.name = mimic.joint + " mimic",
         .coupled = {{leader.joint, follower.joint}},
         .def = {.type = JointType::kCoupling, .ratio = mimic.ratio, .offset = offset}});
    return {};
  }

  // From each coordinate that follows none, down its chains of followers.
  void start_followers() {
    std::vector<bool> follows(rig_.coordinates.size());
    for (const auto& [leader, follower] : followers_) follows[follower.first] = true;
    std::vector<std::uint32_t> started;
    for (std::uint32_t i = 0; i < follows.size(); ++i) {
      if (!follows[i]) started.push_back(i);
    }
    for (std::size_t next = 0; next < started.size(); ++next) {
      for (auto [at, end] = followers_.equal_range(started[next]); at != end; ++at) {
        const auto [follower, mimic] = at->second;
        if (!follows[follower]) continue;
        follows[follower] = false;
        rig_.coordinates[follower].start =
            mimic->ratio * rig_.coordinates[at->first].start + mimic->offset;
        started.push_back(follower);
      }
    }
  }

  void add_connection(const Connection& connection) {
    const LinkFrame& a = rig_.links[connection.a];
    const LinkFrame& b = rig_.links[connection.b];
    if (a.body == b.body)
      return note(connection.name, "it is left out, since its links are fixed together");
    rig_.joints.push_back(
        {.name = connection.name,
         .a = a.body,
         .b = b.body,
         .def = {.type = connection.is_weld ? JointType::kFixed : JointType::kBall,
                 .tuning = {.collide = true},
                 .frame_a = to_world(a.pose, connection.frame_a),
                 .frame_b = to_world(b.pose, connection.frame_b)}});
  }

  // Places the bodies, with drives that hold them there.
  void stand_at_start() {
    std::vector<float> positions;
    positions.reserve(rig_.coordinates.size());
    for (const Coordinate& coordinate : rig_.coordinates) positions.push_back(coordinate.start);
    std::vector<MovingFrame> frames(rig_.bodies.size());
    place_bodies(rig_, positions, std::vector<float>(positions.size()), root_frames_, frames);
    for (std::size_t i = 0; i < frames.size(); ++i) {
      rig_.bodies[i].def.position = frames[i].pose.position;
      rig_.bodies[i].def.rotation = frames[i].pose.rotation;
    }
    std::vector<float> controls;
    std::vector<float> stiffnesses;
    std::vector<float> dampings;
    for (std::size_t i = 0; i < rig_.actuators.size(); ++i) {
      controls.push_back(idle_control(rig_.actuators[i], positions[rig_.driven[i]]));
      stiffnesses.push_back(rig_.actuators[i].stiffness);
      dampings.push_back(rig_.actuators[i].damping);
    }
    for (RigJoint& joint : rig_.joints) {
      joint.start = engine_coordinates(rig_, joint, positions);
      set_drives(rig_, joint, {controls, stiffnesses, dampings}, joint.def.tuning);
    }
  }

  // Whether something keeps them apart already. The first has the lower index.
  [[nodiscard]] bool cannot_meet(std::uint32_t a, std::uint32_t b) const {
    const BodyDef& first = rig_.bodies[a].def;
    const BodyDef& second = rig_.bodies[b].def;
    const std::optional<std::uint32_t> joint = rig_.bodies[b].joint;
    return a == b || (first.type == BodyType::kStatic && second.type == BodyType::kStatic) ||
           (joint && rig_.joints[*joint].a == a) || excluded_.contains({a, b});
  }

  void note_wider_exclusion(std::uint32_t link, std::uint32_t body, std::uint32_t other) {
    const std::vector<std::uint32_t>& parts = rig_.bodies[body].link_of_part;
    if (std::ranges::all_of(parts, [&](std::uint32_t owner) { return owner == link; })) return;
    note(description_.links[link].name, "the links that are fixed to it do not collide with " +
                                            scene::quote(description_.links[other].name) +
                                            " either");
  }

  void exclude(std::uint32_t link_a, std::uint32_t link_b) {
    for (const std::uint32_t a : bodies_of_link_[link_a]) {
      for (const std::uint32_t b : bodies_of_link_[link_b]) {
        const auto [low, high] = std::minmax(a, b);
        if (cannot_meet(low, high)) continue;
        excluded_.insert({low, high});
        note_wider_exclusion(link_a, a, link_b);
        note_wider_exclusion(link_b, b, link_a);
      }
    }
  }

  Result<void> try_in_world() {
    World world;
    const Result<RigHandles> handles = add_rig(rig_, world);
    SKERRY_TRY(handles);
    std::vector<BodyId> found;
    for (std::uint32_t b = 0; description_.excludes_overlaps && b < rig_.bodies.size(); ++b) {
      const BodyDef& def = rig_.bodies[b].def;
      if (def.type == BodyType::kStatic) continue;
      SKERRY_TRY(
          world.overlap(def.shape, {def.position, def.rotation}, found, {.mask = def.filter.mask}));
      for (const BodyId other : found)
        exclude_overlap(other.index - handles.value().bodies[0].index, b);
    }
    return {};
  }

  // The robot's own links share a layer, which nothing else has.
  void exclude_overlap(std::uint32_t first, std::uint32_t second) {
    const auto [a, b] = std::minmax(first, second);
    if (cannot_meet(a, b) || rig_.bodies[a].def.filter != rig_.bodies[b].def.filter) return;
    excluded_.insert({a, b});
    rig_.exclusions.push_back({a, b});
    note(rig_.bodies[b].name,
         "it starts inside " + scene::quote(rig_.bodies[a].name) + ", so the two never collide");
  }

  Description description_;
  const Placement& placement_;
  float spare_mass_;
  Rig rig_;
  std::vector<std::vector<std::uint32_t>> bodies_of_link_;
  std::map<std::string, std::uint32_t> coordinate_named_;
  std::multimap<std::uint32_t, std::pair<std::uint32_t, const Mimic*>> followers_;  // By leader.
  std::set<std::string> body_names_;
  std::vector<MovingFrame> root_frames_;
  std::set<std::array<std::uint32_t, 2>> excluded_;
};

}  // namespace

Result<Rig> assemble(const Description& description, const Placement& placement) {
  const FloatMode float_mode;
  SKERRY_TRY(check_pose(placement.pose));
  Result<Description> sound = checked(description);
  SKERRY_TRY(sound);
  Placement unit = placement;
  unit.pose.rotation = unit_rotation(unit.pose.rotation);
  return Assembler(std::move(sound).value(), unit).run();
}

}  // namespace skerry::robot
