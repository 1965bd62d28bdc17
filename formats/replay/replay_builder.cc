#include "formats/replay/replay_builder.h"

#include <skerry/version.h>

#include <cmath>
#include <numeric>
#include <set>
#include <string>
#include <vector>

#include "core/base/check.h"
#include "formats/replay/replay_events.h"
#include "formats/scene/text.h"

namespace skerry::replay {
namespace {

std::vector<std::uint32_t> indices_below(std::size_t count) {
  std::vector<std::uint32_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

// The handles that a frame defines, and that may not have stood for the same thing just before.
template <class Defined, class Known>
auto arrivals(const std::vector<Defined>& defined, const Known& before, bool went_back) {
  std::set<decltype(Defined::id)> ids;
  for (const Defined& each : defined) {
    if (went_back || each.id.index >= before.size() || before[each.id.index].def.id != each.id)
      ids.insert(each.id);
  }
  return ids;
}

}  // namespace

ReplayBuilder::ReplayBuilder(std::uint64_t skip, double seconds)
    : to_skip_(skip), seconds_(seconds) {
  for (json::JsonWriter* list : {&frames_, &gravities_, &events_}) list->begin_array();
}

Result<void> ReplayBuilder::add(const recording::Frame& frame) {
  if (frame.elapsed < 0) return internal::invalid("elapsed", "is negative");
  const bool went_back = frame.step < last_step_;
  std::set<BodyId> new_bodies;
  std::set<JointId> new_joints;
  if (!frame.names.empty()) {
    new_bodies = arrivals(frame.bodies, world_.bodies(), went_back);
    new_joints = arrivals(frame.joints, world_.joints(), went_back);
  }
  SKERRY_TRY(world_.apply(frame));
  if (went_back) steps_undone_ += last_step_ - frame.step + (frame.elapsed > 0 ? 1 : 0);
  last_step_ = frame.step;
  seconds_ += frame.elapsed;
  gravity_ = frame.gravity.value_or(gravity_);
  length_unit_ = frame.length_unit.value_or(length_unit_);
  load_period_ = std::max(load_period_, frame.load_period);
  has_contacts_ = frame.has_contacts.value_or(has_contacts_);
  for (const recording::RecordedText& name : frame.names) {
    if (name.body != BodyId{})
      names_.bodies.set_name(name.body, name.text, new_bodies.contains(name.body));
    if (name.joint != JointId{})
      names_.joints.set_name(name.joint, name.text, new_joints.contains(name.joint));
  }
  if (to_skip_ == 0) {
    if (went_back) {
      const std::string text = "the world went back to its step " + std::to_string(frame.step);
      recording::Frame marked;
      marked.marks.push_back({text, {}, {}});
      write_events(events_, marked, frame_count_, names_);
    }
    show(frame);
  } else {
    --to_skip_;
  }
  return {};
}

void ReplayBuilder::show(const recording::Frame& frame) {
  if (frame_count_ == 0) {
    bodies_.add_frame(world_, indices_below(world_.bodies().size()), names_);
    joints_.add_frame(world_, indices_below(world_.joints().size()), names_);
  } else {
    bodies_.add_frame(world_, world_.changed_bodies(), names_);
    joints_.add_frame(world_, world_.changed_joints(), names_);
  }
  if (frame_count_ == 0 || frame.gravity) {
    gravities_.begin_object();
    gravities_.key("frame").value(frame_count_);
    gravities_.key("value").value(gravity_);
    gravities_.end_object();
  }
  frames_.begin_array();
  frames_.value(frame.step + steps_undone_);
  frames_.value(std::round(seconds_ * 1e7) / 1e7);
  frames_.value(world_.awake_count());
  frames_.value(std::round(frame.step_milliseconds * 1e3) / 1e3);
  frames_.end_array();
  write_events(events_, frame, frame_count_++, names_);
}

std::size_t ReplayBuilder::size_in_bytes() const {
  return bodies_.size_in_bytes() + joints_.size_in_bytes() + names_.bodies.size_in_bytes() +
         names_.joints.size_in_bytes() + frames_.size() + gravities_.size() + events_.size();
}

Replay ReplayBuilder::finish(std::string_view title, std::string_view notice) {
  for (json::JsonWriter* list : {&frames_, &gravities_, &events_}) list->end_array();
  Replay replay;
  json::JsonWriter out;
  out.begin_object();
  out.key("title").value(scene::replace_invalid_utf8(title));
  out.key("version").value(version());
  out.key("notice").value(scene::replace_invalid_utf8(notice));
  out.key("lengthUnit").value(length_unit_);
  out.key("loadPeriod").value(load_period_);
  out.key("hasContacts").value(has_contacts_);
  out.key("gravities").raw(gravities_.text());
  out.key("frames").raw(frames_.text());
  out.key("events").raw(events_.text());
  names_.bodies.write(out.key("bodyNames"));
  names_.joints.write(out.key("jointNames"));
  replay.bodies = bodies_.finish(out);
  replay.joints = joints_.finish(out);
  out.end_object();
  replay.header = out.text();
  return replay;
}

}  // namespace skerry::replay
