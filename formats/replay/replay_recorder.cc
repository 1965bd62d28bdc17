#include "formats/replay/replay_recorder.h"

#include <skerry/version.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/schema/field.h"
#include "formats/scene/text.h"

namespace skerry::replay {
namespace {

// tools/viewer/page/replay.js assumes these two.
constexpr double kAngularQuantum = 1e-3;
constexpr double kTimerQuantum = 1e-3;
constexpr double kRotationQuantum = 1.0 / 8192;
// speed quantum = kSpeedFactor * length quantum, in 1/s.
constexpr double kSpeedFactor = 10;

// A tenth of a millimetre, or less where the bodies are tiny.
double choose_length_quantum(const scene::Scene& scene) {
  double quantum = 1e-4 * scene.settings.length_unit;
  for (const scene::Body& body : scene.bodies) {
    if (!body.character) quantum = std::min(quantum, bounding_radius_of(body.def.shape) / 200.0);
  }
  return quantum;
}

// The page draws each wheel as a body. They are numbered after the scene's own.
std::size_t count_with_wheels(const scene::Scene& scene) {
  std::size_t count = scene.bodies.size();
  for (const scene::Body& body : scene.bodies)
    count += body.vehicle ? body.vehicle->wheels.size() : 0;
  return count;
}

// The page sums differences in doubles, which is exact below 2^53. With |result| <= 2^50, a zigzag
// difference is at most 2^52.
std::int64_t quantize(double value, double quantum) {
  return std::llround(std::clamp(value / quantum, -0x1p50, 0x1p50));
}

void put(Channels& channels, Channel first, Vec3 v, double quantum) {
  channels[first] = quantize(v.x, quantum);
  channels[first + 1] = quantize(v.y, quantum);
  channels[first + 2] = quantize(v.z, quantum);
}

void put(Channels& channels, const Pose& pose, double length_quantum) {
  const Quat q = pose.rotation;
  put(channels, kPosition, pose.position, length_quantum);
  put(channels, kRotation, {q.x, q.y, q.z}, kRotationQuantum);
  channels[kRotation + 3] = quantize(q.w, kRotationQuantum);
}

Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

Vec3 in_frame_of(const BodyState& body, Vec3 point) {
  const Quat q = body.rotation;
  const Vec3 v = {point.x - body.position.x, point.y - body.position.y, point.z - body.position.z};
  const Vec3 t = cross(v, {2 * q.x, 2 * q.y, 2 * q.z});
  const Vec3 u = cross(t, {q.x, q.y, q.z});
  return {v.x + q.w * t.x + u.x, v.y + q.w * t.y + u.y, v.z + q.w * t.z + u.z};
}

ContactMark to_mark(Vec3 local, float bounding_radius) {
  const auto byte = [&](float c) {
    return static_cast<std::int8_t>(
        std::lround(std::clamp(c / bounding_radius, -1.0f, 1.0f) * 127));
  };
  return {byte(local.x), byte(local.y), byte(local.z)};
}

}  // namespace

ReplayRecorder::ReplayRecorder(const scene::Player& player)
    : player_(player),
      first_step_(player.steps_done()),
      length_quantum_(choose_length_quantum(player.scene())),
      encoder_(count_with_wheels(player.scene())),
      joints_(player.scene().joints.size()) {
  awake_counts_.begin_array();
  step_times_.begin_array();
  add_frame(0);
}

void ReplayRecorder::add_frame(float step_ms) {
  const bool edited = frame_ == 0 || player_.actions_left() != actions_left_;
  actions_left_ = player_.actions_left();
  first_of_island_.clear();
  for (scene::BodyNumber body = 0; body < player_.stage().bodies.size(); ++body) {
    // A character's shape changes when it finds room to stand.
    record_body(body, edited || player_.scene().bodies[body].character);
  }
  record_wheels();
  encoder_.end_frame();
  for (scene::JointNumber joint = 0; joint < joints_.size(); ++joint) record_joint(joint);
  awake_counts_.value(player_.world().statistics().awake_bodies);
  step_times_.value(std::lround(step_ms * 1000));
  ++frame_;
}

void ReplayRecorder::record_body(scene::BodyNumber body, bool edited) {
  const BodyId id = player_.stage().bodies[body];
  Channels channels = encoder_.channels(body);
  if (id == BodyId{} || (channels[kStatus] == 0 && !edited)) return;
  const Result<BodyState> found = player_.world().body(id);
  if (!found || (edited && !player_.world().body_def(id).value().enabled)) {
    channels[kStatus] = 0;
    encoder_.add(body, channels, {});
    return;
  }
  const BodyState& state = found.value();
  put(channels, {state.position, state.rotation}, length_quantum_);
  put(channels, kLinearVelocity, state.linear_velocity, kSpeedFactor * length_quantum_);
  put(channels, kAngularVelocity, state.angular_velocity, kAngularQuantum);
  channels[kSleepTimer] = quantize(state.sleep_timer, kTimerQuantum);
  // An island is named after its first body. The engine's island ids may change on any step, which
  // would cost bytes and make the colours flicker.
  const bool dynamic = state.type == BodyType::kDynamic;
  channels[kIsland] =
      dynamic ? 1 + first_of_island_.try_emplace(state.island, body).first->second : 0;
  channels[kStatus] = 1 + static_cast<int>(state.type) + (state.asleep ? kAsleepFlag : 0) +
                      (player_.scene().bodies[body].def.sensor ? kSensorFlag : 0);
  channels[kMassBits] = std::bit_cast<std::uint32_t>(state.mass);
  if (edited) channels[kShape] = shapes_.index_of(player_.world().body_def(id).value().shape);
  if (state.asleep && channels == encoder_.channels(body)) return;

  marks_.clear();
  if (dynamic) find_marks(body, state, shapes_.bounding_radius(channels[kShape]));
  encoder_.add(body, channels, marks_);
}

// A wheel takes all but its pose and its shape from its vehicle.
void ReplayRecorder::record_wheels() {
  constexpr float kWidthShare = 0.35f;  // Half of a wheel's width, in radii.
  const std::vector<scene::Body>& bodies = player_.scene().bodies;
  auto number = static_cast<std::uint32_t>(bodies.size());
  for (scene::BodyNumber body = 0; body < bodies.size(); ++body) {
    if (!bodies[body].vehicle) continue;
    Channels channels = encoder_.channels(body);
    const bool is_there =
        channels[kStatus] != 0 && player_.world().wheels(player_.stage().bodies[body], wheels_);
    if (!is_there) channels[kStatus] = 0;
    for (std::size_t i = 0; i < bodies[body].vehicle->wheels.size(); ++i) {
      if (is_there) {
        const float radius = wheels_[i].radius;
        Shape& tyre = tyres_[radius];
        if (!tyre)
          tyre =
              Shape::cylinder(radius, std::max(kWidthShare * radius, internal::kMinSize)).value();
        put(channels, wheels_[i].pose, length_quantum_);
        channels[kShape] = shapes_.index_of(tyre);
      }
      encoder_.add(number++, channels, {});
    }
  }
}

// A contact between two dynamic bodies is marked on the later one.
void ReplayRecorder::find_marks(scene::BodyNumber body, const BodyState& state,
                                float bounding_radius) {
  const BodyId id = player_.stage().bodies[body];
  player_.world().contacts(id, contacts_).value();
  for (const Contact& contact : contacts_) {
    if (!contact.touching) continue;
    const BodyId other = contact.a == id ? contact.b : contact.a;
    if (player_.number(other) > body &&
        player_.world().body(other).value().type == BodyType::kDynamic) {
      continue;
    }
    for (const ContactPoint& point : std::span(contact.points).first(contact.point_count)) {
      marks_.push_back(to_mark(in_frame_of(state, point.position), bounding_radius));
    }
  }
}

void ReplayRecorder::record_joint(scene::JointNumber joint) {
  if (player_.scene().joints[joint].coupled) return;  // It has no anchors of its own to draw.
  const JointId id = player_.stage().joints[joint];
  JointTrack& track = joints_[joint];
  if (id == JointId{} || (track.ends && track.last_frame + 1 != frame_)) return;
  const Result<JointState> found = player_.world().joint(id);
  if (!found) return;
  track.last_frame = frame_;
  if (track.ends) return;

  const auto end = [&](BodyId body, Vec3 anchor) -> JointEnd {
    if (body == BodyId{}) return {.anchor = anchor};
    return {player_.number(body), in_frame_of(player_.world().body(body).value(), anchor)};
  };
  const JointState& state = found.value();
  track.first_frame = frame_;
  track.ends = std::array{end(state.a, state.anchor_a), end(state.b, state.anchor_b)};
}

std::size_t ReplayRecorder::size_in_bytes() const {
  return encoder_.size_in_bytes() + shapes_.size_in_bytes() + awake_counts_.size() +
         step_times_.size();
}

void ReplayRecorder::write_joints(json::JsonWriter& out) const {
  out.begin_array();
  for (const JointTrack& track : joints_) {
    if (!track.ends) continue;
    out.begin_object();
    out.key("first").value(track.first_frame);
    out.key("last").value(track.last_frame);
    out.key("ends").begin_array();
    for (const JointEnd& end : *track.ends) {
      out.begin_object();
      out.key("body").value(end.body);
      out.key("anchor").value(end.anchor);
      out.end_object();
    }
    out.end_array();
    out.end_object();
  }
  out.end_array();
}

Replay ReplayRecorder::finish(std::string_view title) {
  const scene::Scene& scene = player_.scene();
  awake_counts_.end_array();
  step_times_.end_array();

  json::JsonWriter out;
  out.begin_object();
  out.key("title").value(scene::replace_invalid_utf8(title));
  out.key("version").value(version());
  out.key("firstStep").value(first_step_);
  out.key("timeSteps").begin_array();
  for (const float time_step : scene.time_steps) out.value(time_step);
  out.end_array();
  out.key("lengthUnit").value(scene.settings.length_unit);
  out.key("lengthQuantum").value(length_quantum_);
  out.key("speedQuantum").value(kSpeedFactor * length_quantum_);
  out.key("names").begin_array();
  for (const scene::Body& body : scene.bodies) out.value(body.name);
  for (const scene::Body& body : scene.bodies) {
    for (std::size_t i = 0; body.vehicle && i < body.vehicle->wheels.size(); ++i)
      out.value(body.name + ", wheel " + std::to_string(i));
  }
  out.end_array();
  out.key("shapes").raw(shapes_.finish());
  write_joints(out.key("joints"));
  out.key("awake").raw(awake_counts_.text());
  out.key("stepMicroseconds").raw(step_times_.text());
  out.end_object();
  return {std::string(out.text()), encoder_.finish()};
}

}  // namespace skerry::replay
