#include "formats/replay/body_track.h"

#include <algorithm>
#include <cmath>

#include "core/base/check.h"
#include "core/base/pool.h"
#include "core/math/rotation.h"
#include "core/schema/body_fields.h"
#include "formats/replay/replay_shapes.h"

namespace skerry::replay {
namespace {

using namespace internal;

constexpr float kWheelWidthShare = 0.35f;  // Half of a wheel's width, in radii.

// The page sums differences in doubles, which is exact below 2^53. With |result| <= 2^50, a zigzag
// difference is at most 2^52.
std::int64_t quantize(double value, double quantum) {
  return std::llround(std::clamp(value / quantum, -0x1p50, 0x1p50));
}

void put(std::int64_t* channels, Vec3 v, double quantum) {
  channels[0] = quantize(v.x, quantum);
  channels[1] = quantize(v.y, quantum);
  channels[2] = quantize(v.z, quantum);
}

void put(std::int64_t* channels, Quat q) {
  put(channels, {q.x, q.y, q.z}, recording::kRotationQuantum);
  channels[3] = quantize(q.w, recording::kRotationQuantum);
}

ContactMark to_mark(Vec3 local, float bounding_radius) {
  const auto byte = [&](float c) {
    return static_cast<std::int8_t>(
        std::lround(std::fmin(std::fmax(c / bounding_radius, -1.0f), 1.0f) * 127));
  };
  return {byte(local.x), byte(local.y), byte(local.z)};
}

}  // namespace

void BodyTrack::add_frame(const RecordedWorld& world, std::span<const std::uint32_t> indices,
                          Names& names) {
  for (const std::uint32_t index : indices) {
    if (reach(shown_, index).def != world.bodies()[index].def) redefine(world, index, names);
  }
  first_of_island_.clear();
  for (const std::uint32_t index : indices) {
    if (shown_[index].kind != 0) add_body(world, index, names);
  }
  encoder_.end_frame();
}

void BodyTrack::redefine(const RecordedWorld& world, std::uint32_t index, Names& names) {
  Shown& shown = shown_[index];
  if (shown.kind != 0) encoder_.set(shown.number, kKind, 0);
  for (const ShownWheel& wheel : shown.wheels) encoder_.set(wheel.number, kKind, 0);
  const recording::RecordedBody& def = world.bodies()[index].def;
  shown = {def};
  if (!world.has_body(index)) return;
  shown.number = names.bodies.number_of(def.id);
  if (!def.enabled) return;
  const Shape& shape = world.shape(def.shape);
  const auto [place, is_new] = shape_places_.try_emplace(def.shape);
  if (is_new) place->second = add_shape(shape, shapes_);
  shown.kind = kind_of(def, place->second, false);
  shown.bounding_radius = bounding_radius_of(shape);
}

void BodyTrack::add_body(const RecordedWorld& world, std::uint32_t index, Names& names) {
  const RecordedWorld::Body& body = world.bodies()[index];
  const recording::PackedState& state = world.state(index);
  Shown& shown = shown_[index];
  Channels channels{};
  put(&channels[kPosition], state.position, body.def.quantum);
  put(&channels[kRotation], state.rotation);
  put(&channels[kLinearVelocity], state.linear_velocity,
      double{recording::kSpeedQuanta} * body.def.quantum);
  put(&channels[kAngularVelocity], state.angular_velocity, recording::kSpinQuantum);
  channels[kReason] = quantize(state.reason, 1);
  const auto reason = static_cast<AwakeReason>(channels[kReason]);
  const auto cause = static_cast<std::uint32_t>(quantize(state.timer_or_cause, 1));
  if (dynamics::is_caused_by_body(reason) && world.has_body(cause)) {
    channels[kCause] = names.bodies.number_of(world.bodies()[cause].def.id);
  } else if (reason == AwakeReason::kDriven && world.has_joint(cause)) {
    channels[kCause] = names.joints.number_of(world.joints()[cause].def.id);
  } else {
    channels[kSleepTimer] = quantize(state.timer_or_cause, recording::kTimerQuantum);
  }
  if (body.def.type == BodyType::kDynamic) channels[kIsland] = island_of(state, shown.number);
  channels[kKind] = shown.kind;

  marks_.clear();
  for (const Vec3 point : body.points)
    marks_.push_back(
        to_mark(unrotate(state.rotation, point - state.position), shown.bounding_radius));
  encoder_.add(shown.number, channels, marks_);
  add_wheels(body, channels, shown, names);
}

// An awake island has an odd number, after its first body. The engine's numbers may change on any
// step, which would cost bytes and make the colours flicker. A sleeping island has an even one,
// after the engine's, since a frame may hold only some of its bodies.
std::int64_t BodyTrack::island_of(const recording::PackedState& state, std::uint32_t number) {
  if (state.reason == 0) return quantize(2.0 * state.island, 1);
  return 2 * std::int64_t{first_of_island_.try_emplace(state.island, number).first->second} + 1;
}

// The page draws each wheel as a body, which takes all but its pose and its kind from its vehicle.
void BodyTrack::add_wheels(const RecordedWorld::Body& body, Channels channels, Shown& shown,
                           Names& names) {
  for (std::uint32_t i = 0; i < body.wheels.size(); ++i) {
    const auto& [index, pose, radius] = body.wheels[i];
    ShownWheel& wheel = reach(shown.wheels, i);
    if (wheel.radius != radius) {
      const Shape tyre =
          Shape::cylinder(radius, std::max(kWheelWidthShare * radius, kMinSize)).value();
      wheel = {names.bodies.number_of(body.def.id, i + 1), radius,
               kind_of(body.def, add_shape(tyre, shapes_), true)};
    }
    put(&channels[kPosition], pose.position, body.def.quantum);
    put(&channels[kRotation], pose.rotation);
    channels[kKind] = wheel.kind;
    encoder_.add(wheel.number, channels);
  }
}

std::uint32_t BodyTrack::kind_of(const recording::RecordedBody& def, std::uint32_t shape,
                                 bool is_wheel) {
  json::JsonWriter out;
  out.begin_object();
  out.key("type").value(schema::Vocabulary<BodyType>::kWords[static_cast<int>(def.type)]);
  out.key("shape").value(shape);
  out.key("quantum").value(double{def.quantum});
  if (def.sensor) out.key("sensor").value(true);
  if (is_wheel) out.key("wheel").value(true);
  if (def.type == BodyType::kDynamic && !is_wheel) {
    out.key("dynamics").begin_object();
    out.key("mass").value(def.mass.mass);
    out.key("center").value(def.mass.center);
    out.key("moments").value(def.mass.moments);
    out.key("axes").value(def.mass.principal_axes);
    out.key("gravityScale").value(def.gravity_scale);
    out.key("linearThreshold").value(def.linear_threshold);
    out.key("angularThreshold").value(def.angular_threshold);
    out.key("sleepTime").value(def.sleep_time);
    out.end_object();
  }
  out.end_object();
  return 1 + kinds_.index_of(out);
}

std::size_t BodyTrack::size_in_bytes() const {
  return encoder_.size_in_bytes() + shapes_.size_in_bytes() + kinds_.size_in_bytes();
}

std::string BodyTrack::finish(json::JsonWriter& header) {
  shapes_.write(header.key("shapes"));
  kinds_.write(header.key("bodyKinds"));
  return encoder_.finish();
}

}  // namespace skerry::replay
