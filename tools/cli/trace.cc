#include "tools/cli/trace.h"

namespace skerry::cli {

Trace::Trace(const std::string& path, const scene::Player& player)
    : player_(player), file_(path, OutputFile::Mode::kInPlace) {
  events_.begin_array();
}

void Trace::collect_events() {
  const Events events = player_.world().events();
  // Where one step ends and begins a pair's contact, the end came first.
  for (const BodyPair& pair : events.contact_ends) add_event("contact_end", pair.a, pair.b);
  for (const ContactBegin& pair : events.contact_begins) add_event("contact_begin", pair.a, pair.b);
  for (const BodyPair& pair : events.sensor_exits) add_event("sensor_exit", pair.a, pair.b);
  for (const BodyPair& pair : events.sensor_enters) add_event("sensor_enter", pair.a, pair.b);
  for (const BodyId body : events.woke) add_event("woke", body);
  for (const BodyId body : events.slept) add_event("slept", body);
  for (const BodyId body : events.lost) add_event("lost", body);
  for (const JointId joint : events.broken_joints) {
    begin_event("joint_broken", "joint", player_.scene().joints[player_.number(joint)].name);
    events_.end_object();
  }
}

void Trace::write_line() {
  line_.begin_object();
  line_.key("step").value(player_.steps_done());
  line_.key("bodies").begin_object();
  for (const BodyId body : player_.world().bodies()) {
    const BodyState state = player_.world().body(body).value();
    if (state.type == BodyType::kStatic) continue;
    line_.key(name(body)).begin_object();
    line_.key("p").value(state.position);
    line_.key("q").value(state.rotation);
    line_.key("v").value(state.linear_velocity);
    line_.key("w").value(state.angular_velocity);
    line_.key("asleep").value(state.asleep);
    line_.end_object();
  }
  line_.end_object();
  events_.end_array();
  line_.key("events").raw(events_.text());
  line_.end_object();
  line_.end_line();
  file_.write(line_.text());

  line_.clear();
  events_.clear();
  events_.begin_array();
}

void Trace::begin_event(std::string_view type, std::string_view key, std::string_view name) {
  events_.begin_object();
  events_.key("type").value(type);
  events_.key(key).value(name);
}

void Trace::add_event(std::string_view type, BodyId body) {
  begin_event(type, "body", name(body));
  events_.end_object();
}

void Trace::add_event(std::string_view type, BodyId a, BodyId b) {
  begin_event(type, "a", name(a));
  events_.key("b").value(name(b));
  events_.end_object();
}

std::string_view Trace::name(BodyId body) const {
  return player_.scene().bodies[player_.number(body)].name;
}

}  // namespace skerry::cli
