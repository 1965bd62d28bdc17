#include "core/recording/capture.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <utility>

#include "core/dynamics/step_constants.h"
#include "core/gameplay/vehicles.h"
#include "core/recording/frame_fields.h"
#include "core/snapshot/shape_records.h"

namespace skerry::internal::recording {
namespace {

using dynamics::Activity;
using dynamics::Dynamics;
using world::WorldState;

// Positions are kept to at least this, in metres, and to this share of a small body's radius.
constexpr float kCoarsestQuantum = 1e-4f;
constexpr float kQuantumShare = 1.0f / 200;

constexpr std::size_t kLoadsPerFrame = 256;
constexpr std::size_t kMaxLoadPeriod = 16;

std::atomic<std::uint64_t> last_frame_name;

float power_of_two_below(float value) {
  constexpr std::uint32_t kExponentBits = 0x7f800000;
  return std::bit_cast<float>(std::bit_cast<std::uint32_t>(value) & kExponentBits);
}

// All but its shape.
RecordedBody describe_body(const WorldState& state, std::uint32_t body) {
  const Settings& settings = state.dynamics.settings();
  const dynamics::BodySpec& spec = state.dynamics.spec(body);
  const world::Vehicle* const vehicle = state.vehicles.find(body);
  RecordedBody recorded{
      .id = state.dynamics.id_of(body),
      .type = spec.type,
      .sensor = state.colliders[body].sensor,
      .enabled = state.colliders[body].enabled,
      .quantum = power_of_two_below(
          std::min(kCoarsestQuantum * settings.length_unit, kQuantumShare * spec.outer_radius)),
      .wheel_count = vehicle != nullptr ? static_cast<std::uint32_t>(vehicle->wheels.size()) : 0};
  if (spec.type != BodyType::kDynamic) return recorded;
  const dynamics::SleepLimits limits = dynamics::sleep_limits(settings, spec);
  recorded.mass = spec.mass;
  recorded.gravity_scale = spec.gravity_scale;
  recorded.linear_threshold = limits.linear;
  recorded.angular_threshold = limits.angular;
  recorded.sleep_time = limits.time;
  return recorded;
}

RecordedJoint describe_joint(const Dynamics& dynamics, JointId joint) {
  const JointDef def = dynamics.joint_def(joint.index);
  const JointTuning& tuning = def.tuning;
  RecordedJoint recorded{.id = joint,
                         .type = def.type,
                         .a = def.a,
                         .b = def.b,
                         .frame_a = def.frame_a.value_or(Pose{}),
                         .frame_b = def.frame_b.value_or(Pose{}),
                         .limits = tuning.limits,
                         .cone = tuning.cone,
                         .break_force = tuning.break_force,
                         .break_torque = tuning.break_torque,
                         .order = tuning.order.value_or(RotationOrder::kXyz),
                         .joint_a = def.joint_a,
                         .joint_b = def.joint_b,
                         .ratio = def.ratio.value_or(1)};
  const auto axes = schema::axes_of(tuning);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (*axes[i]) recorded.axes.push_back({static_cast<Axis>(i), (*axes[i])->limits});
  }
  return recorded;
}

void take_wheels(const WorldState& state, const world::Vehicle& vehicle, Frame& frame) {
  for (std::size_t i = 0; i < vehicle.wheels.size(); ++i) {
    const WheelState wheel = gameplay::wheel_state(state, vehicle, i);
    frame.wheels.push_back({vehicle.body, wheel.pose, wheel.radius});
  }
}

void take_events(const Events& events, Frame& frame) {
  for (const ContactHit& hit : events.contact_hits)
    frame.hits.push_back({hit.a, hit.b, hit.point, hit.speed, hit.impulse});
  frame.slept.assign(events.slept.begin(), events.slept.end());
  frame.woke.assign(events.woke.begin(), events.woke.end());
  frame.lost.assign(events.lost.begin(), events.lost.end());
  frame.broken_joints.assign(events.broken_joints.begin(), events.broken_joints.end());
}

void clear_all_but_texts(Frame& frame) {
  const auto clear = [&]<class Member>(const schema::Field& /*field*/, Member& member) {
    if constexpr (!requires { member.clear(); }) {
      member = {};
    } else if constexpr (!std::is_same_v<Member, std::vector<RecordedText>>) {
      member.clear();
    }
  };
  schema::Schema<Frame>::fields(clear, frame);
}

}  // namespace

void Capture::take(const WorldState& state, EditLog& log, std::span<const PhaseTime> phases,
                   float elapsed, Frame& frame) {
  const Dynamics& dynamics = state.dynamics;
  const bool follows_on = name_ != 0 && log.since == name_ && dynamics.steps() - step_ <= 1;
  name_ = ++last_frame_name;
  if (!follows_on || dynamics.steps() != step_) has_told_events_ = false;
  clear_all_but_texts(frame);
  frame.step = step_ = dynamics.steps();
  frame.elapsed = elapsed;
  take_settings(dynamics.settings(), frame);
  review_bodies(state, follows_on ? &log : nullptr, frame);
  review_joints(dynamics, follows_on ? &log : nullptr, frame);
  log.restart(name_);
  take_awake(state, frame);
  take_loads(dynamics, frame);
  states_.end_frame(frame.states);
  if (elapsed == 0 || std::exchange(has_told_events_, true)) return;
  for (const PhaseTime& phase : phases)
    frame.step_milliseconds += static_cast<float>(phase.milliseconds);
  take_events(dynamics.events(), frame);
}

void Capture::take_settings(const Settings& settings, Frame& frame) {
  if (!gravity_) frame.has_contacts = with_contacts_;
  const Vec3 gravity = dynamics::gravity_of(settings);
  if (std::exchange(gravity_, gravity) != gravity) frame.gravity = gravity;
  if (std::exchange(length_unit_, settings.length_unit) != settings.length_unit)
    frame.length_unit = settings.length_unit;
}

// With no log, it looks at every one.
void Capture::review_bodies(const WorldState& state, const EditLog* log, Frame& frame) {
  const Dynamics& dynamics = state.dynamics;
  const std::vector<std::uint32_t> were_born_asleep = std::exchange(born_asleep_, {});
  if (bodies_.size() < dynamics.body_extent()) bodies_.resize(dynamics.body_extent());
  // A program that keeps making shapes must not fill memory. One that is forgotten here and then
  // used for another body is only written again.
  constexpr std::size_t kSpareShapes = 64;
  if (shapes_.size() > kSpareShapes + bodies_.size()) shapes_.clear();
  if (log == nullptr) {
    for (std::uint32_t body = 1; body < bodies_.size(); ++body) review_body(state, body, frame);
    return;
  }
  for (const std::uint32_t body : log->bodies) review_body(state, body, frame);
  for (const std::uint32_t body : were_born_asleep) review_body(state, body, frame);
  for (const world::Character& character : state.characters.items())
    review_body(state, character.body, frame);
  const Events events = dynamics.events();
  for (const BodyId body : events.lost) review_body(state, body.index, frame);
  const auto review_if_stopped = [&](std::uint32_t body) {
    if (dynamics.is_moving(body)) return;
    review_body(state, body, frame);
    if (!dynamics.is_live(body) || !dynamics.is_dynamic(body)) return;
    for (const Adjacency::Link link : dynamics.neighbours(body)) {
      if (dynamics.is_joint(link))
        frame.loads.push_back(dynamics.joint_load(dynamics.joint_of(link)));
    }
  };
  for (const std::uint32_t body : awake_) review_if_stopped(body);
  for (const BodyId body : events.moved) review_if_stopped(body.index);
  for (const std::uint32_t body : log->bodies) review_merged_sleepers(state, body, frame);
  for (const std::uint32_t body : were_born_asleep) review_merged_sleepers(state, body, frame);
}

// A body that is added asleep merges the islands that it touches, and wakes none of them. This
// follows its links as far as the sleepers that were last told with another island.
void Capture::review_merged_sleepers(const WorldState& state, std::uint32_t body, Frame& frame) {
  const Dynamics& dynamics = state.dynamics;
  if (!dynamics.is_live(body) || !dynamics.is_dynamic(body) || dynamics.is_moving(body)) return;
  bool has_started = false;
  const auto review_if_stale = [&](std::uint32_t member) {
    if (!std::exchange(has_started, true)) return true;
    if (bodies_[member].reviewed_in == name_ ||
        states_.state(member).island == states_.state(body).island)
      return false;
    review_body(state, member, frame);
    return true;
  };
  dynamics.find_component(body, review_if_stale, component_);
}

// Tells what has become of the index. If a body rests there, that includes its state.
void Capture::review_body(const WorldState& state, std::uint32_t body, Frame& frame) {
  const Dynamics& dynamics = state.dynamics;
  KnownBody& known = bodies_[body];
  if (std::exchange(known.reviewed_in, name_) == name_) return;
  if (!dynamics.is_live(body)) {
    if (known.shape) frame.removed_bodies.push_back(body);
    known = {.reviewed_in = name_};
    return;
  }
  const Shape& shape = state.colliders[body].shape;
  RecordedBody recorded = describe_body(state, body);
  recorded.shape = shape == known.shape ? known.recorded.shape : number_of(shape, frame);
  if (recorded != known.recorded) {
    known.shape = shape;
    frame.bodies.push_back(known.recorded = recorded);
    states_.define(body, recorded.quantum);
  }
  if (dynamics.is_moving(body)) return;
  if (dynamics.is_born_asleep(body)) born_asleep_.push_back(body);
  const Activity activity = dynamics.activity(body);
  take_states(state, {&activity, 1}, frame);
  if (recorded.wheel_count > 0) take_wheels(state, *state.vehicles.find(body), frame);
}

std::uint32_t Capture::number_of(const Shape& shape, Frame& frame) {
  const ShapeData* const data = &ShapeAccess::data(shape);
  if (const auto known = shapes_.find(data); known != shapes_.end()) return known->second.number;
  snapshot::SavedShape saved =
      snapshot::save_shape(shape, [&](const Shape& child) { return number_of(child, frame); });
  frame.shapes.push_back(std::move(saved));
  shapes_[data] = {shape, shape_count_};
  return shape_count_++;
}

void Capture::review_joints(const Dynamics& dynamics, const EditLog* log, Frame& frame) {
  if (joints_.size() < dynamics.joint_extent()) joints_.resize(dynamics.joint_extent());
  if (log == nullptr) {
    for (std::uint32_t joint = 0; joint < joints_.size(); ++joint)
      review_joint(dynamics, joint, frame);
    return;
  }
  for (const std::uint32_t joint : log->joints) review_joint(dynamics, joint, frame);
  // Joints also go with their bodies, with the joints that they couple, and by breaking.
  for (std::uint32_t joint = 0; joint_count_ > dynamics.joint_count(); ++joint) {
    if (dynamics.joint_at(joint) == JointId{}) review_joint(dynamics, joint, frame);
  }
}

void Capture::review_joint(const Dynamics& dynamics, std::uint32_t joint, Frame& frame) {
  RecordedJoint& known = joints_[joint];
  const bool was_there = known.id != JointId{};
  const JointId id = dynamics.joint_at(joint);
  if (id == JointId{}) {
    if (!was_there) return;
    frame.removed_joints.push_back(joint);
    known = {};
    --joint_count_;
    return;
  }
  if (!was_there) ++joint_count_;
  if (RecordedJoint recorded = describe_joint(dynamics, id); recorded != known)
    frame.joints.push_back(known = std::move(recorded));
  frame.loads.push_back(dynamics.joint_load(joint));
}

void Capture::take_awake(const WorldState& state, Frame& frame) {
  awake_.clear();
  state.dynamics.visit_awake([&](std::span<const Activity> bodies) {
    take_states(state, bodies, frame);
    for (const Activity& activity : bodies) awake_.push_back(activity.body);
  });
  for (const world::Vehicle& vehicle : state.vehicles.items()) {
    if (state.dynamics.is_moving(vehicle.body)) take_wheels(state, vehicle, frame);
  }
}

// A load costs about as much as a body's state, and a net has two joints to a body. So where many
// are awake, they take turns.
void Capture::take_loads(const Dynamics& dynamics, Frame& frame) {
  frame.load_period = turn_.period;
  const std::size_t awake = dynamics.read_awake_loads(turn_, frame.loads);
  ++turn_.number;
  if (with_contacts_) return;
  turn_.period = std::clamp<std::size_t>(awake / kLoadsPerFrame, 1, kMaxLoadPeriod);
}

// Of a block of bodies at most.
void Capture::take_states(const WorldState& state, std::span<const Activity> bodies, Frame& frame) {
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const Activity& activity = bodies[i];
    const Pose& pose = state.proxies[activity.body].placed.pose;
    indices_[i] = activity.body;
    states_.prefetch(activity.body);
    packed_[i] = {.position = pose.position,
                  .island = static_cast<float>(activity.island + 1),  // kNone gives zero.
                  .rotation = pose.rotation,
                  .linear_velocity = activity.velocity.linear,
                  .timer_or_cause = activity.cause == kNone ? activity.sleep_timer
                                                            : static_cast<float>(activity.cause),
                  .angular_velocity = activity.velocity.angular,
                  .reason = static_cast<float>(activity.reason)};
    if (!with_contacts_ || activity.island == kNone) continue;
    take_points(state.dynamics, activity.body, frame);
    if (activity.reason != AwakeReason::kNotAwake)
      packed_[i].island = component_of(state.dynamics, activity.body);
  }
  states_.encode(std::span(indices_).first(bodies.size()), packed_);
}

// An awake island may hold several components. These are negative, to differ from the islands that
// sleep.
float Capture::component_of(const Dynamics& dynamics, std::uint32_t body) {
  reach(memberships_, dynamics.body_extent());
  const auto is_new = [&](std::uint32_t member) {
    if (memberships_[member].found_in == name_) return false;
    memberships_[member] = {name_, body};
    return true;
  };
  dynamics.find_component(body, is_new, component_);
  return -static_cast<float>(memberships_[body].first);
}

void Capture::take_points(const Dynamics& dynamics, std::uint32_t body, Frame& frame) {
  for (const Adjacency::Link link : dynamics.neighbours(body)) {
    if (dynamics.is_joint(link) || dynamics.is_wheel(link) || !dynamics.is_touching(link.edge) ||
        (link.other > body && dynamics.is_dynamic(link.other)))
      continue;
    const Contact contact = dynamics.read_contact(link.edge);
    for (const ContactPoint& point : std::span(contact.points).first(contact.point_count))
      frame.points.push_back({body, point.position});
  }
}

}  // namespace skerry::internal::recording
