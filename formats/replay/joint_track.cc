#include "formats/replay/joint_track.h"

#include <array>
#include <bit>
#include <cmath>
#include <optional>
#include <string_view>

#include "core/base/pool.h"
#include "core/schema/joint_fields.h"

namespace skerry::replay {
namespace {

using namespace internal;

// Four digits are left.
std::int64_t high_bits(float load) {
  constexpr int kDropped = 11;
  return (std::bit_cast<std::uint32_t>(std::abs(load)) + (1 << (kDropped - 1))) >> kDropped;
}

template <schema::Named Enum>
std::string_view word_of(Enum value) {
  return schema::Vocabulary<Enum>::kWords[static_cast<std::size_t>(value)];
}

void write_limits(json::JsonWriter& out, const std::optional<Limits>& limits) {
  if (limits) out.key("limits").array(std::array{limits->low, limits->high});
}

void write_end(json::JsonWriter& out, std::int64_t body, const Pose& frame) {
  out.begin_object();
  out.key("body").value(body);
  out.key("anchor").value(frame.position);
  out.key("rotation").value(frame.rotation);
  out.end_object();
}

void write_joint(json::JsonWriter& out, const recording::RecordedJoint& joint, Names& names) {
  out.begin_object();
  out.key("type").value(word_of(joint.type));
  if (joint.type == JointType::kCoupling) {
    out.key("coupled").array(
        std::array{names.joints.number_of(joint.joint_a), names.joints.number_of(joint.joint_b)});
    out.key("ratio").value(joint.ratio);
  } else {
    out.key("ends").begin_array();
    write_end(out, names.bodies.number_or_none(joint.a), joint.frame_a);
    write_end(out, names.bodies.number_or_none(joint.b), joint.frame_b);
    out.end_array();
  }
  write_limits(out, joint.limits);
  if (joint.cone) out.key("cone").value(*joint.cone);
  if (joint.break_force) out.key("breakForce").value(*joint.break_force);
  if (joint.break_torque) out.key("breakTorque").value(*joint.break_torque);
  if (joint.type == JointType::kGeneral) {
    out.key("order").value(word_of(joint.order));
    out.key("axes").begin_array();
    for (const recording::RecordedAxis& axis : joint.axes) {
      out.begin_object();
      out.key("name").value(word_of(axis.axis));
      write_limits(out, axis.limits);
      out.end_object();
    }
    out.end_array();
  }
  out.end_object();
}

}  // namespace

void JointTrack::add_frame(const RecordedWorld& world, std::span<const std::uint32_t> indices,
                           Names& names) {
  for (const std::uint32_t index : indices) {
    const RecordedWorld::Joint& joint = world.joints()[index];
    Shown& shown = reach(shown_, index);
    if (shown.def != joint.def) {
      if (shown.kind != 0) encoder_.set(shown.number, kPresent, 0);
      shown = {joint.def};
    }
    if (!world.has_joint(index)) continue;
    if (shown.kind == 0) {
      shown.number = names.joints.number_of(joint.def.id);
      json::JsonWriter out;
      write_joint(out, joint.def, names);
      shown.kind = 1 + kinds_.index_of(out);
    }
    encoder_.add(shown.number, std::array<std::int64_t, kChannelCount>{
                                   high_bits(joint.force), high_bits(joint.torque), shown.kind, 1});
  }
  encoder_.end_frame();
}

std::string JointTrack::finish(json::JsonWriter& header) {
  kinds_.write(header.key("jointKinds"));
  return encoder_.finish();
}

}  // namespace skerry::replay
