#include "tools/cli/trace.h"

#include <array>
#include <charconv>
#include <initializer_list>

#include "formats/scene/text.h"

namespace skerry::cli {
namespace {

using scene::append_json_string;

// Nine significant digits tell any two floats apart.
void append_floats(std::string& out, std::string_view key, std::initializer_list<float> values) {
  out += key;
  char separator = '[';
  for (const float value : values) {
    std::array<char, 24> text{separator};
    char* const last = text.data() + text.size();
    out.append(text.data(),
               std::to_chars(text.data() + 1, last, value, std::chars_format::general, 9).ptr);
    separator = ',';
  }
  out += ']';
}

void append_state(std::string& out, const BodyState& body) {
  const auto [p, v, w] = std::array{body.position, body.linear_velocity, body.angular_velocity};
  const Quat q = body.rotation;
  append_floats(out, R"(:{"p":)", {p.x, p.y, p.z});
  append_floats(out, R"(,"q":)", {q.x, q.y, q.z, q.w});
  append_floats(out, R"(,"v":)", {v.x, v.y, v.z});
  append_floats(out, R"(,"w":)", {w.x, w.y, w.z});
  out += body.asleep ? R"(,"asleep":true})" : R"(,"asleep":false})";
}

}  // namespace

Trace::Trace(const std::string& path, const scene::Player& player)
    : player_(player), file_(path, OutputFile::Mode::kInPlace) {}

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
    events_ += '}';
  }
}

void Trace::write_line() {
  line_ = R"({"step":)" + std::to_string(player_.steps_done()) + R"(,"bodies":{)";
  for (const BodyId body : player_.world().bodies()) {
    const BodyState state = player_.world().body(body).value();
    if (state.type == BodyType::kStatic) continue;
    if (line_.back() != '{') line_ += ',';
    append_json_string(line_, name(body));
    append_state(line_, state);
  }
  line_ += R"(},"events":[)";
  line_ += events_;
  line_ += "]}\n";
  file_.write(line_);
  events_.clear();
}

void Trace::begin_event(std::string_view type, std::string_view key, std::string_view name) {
  if (!events_.empty()) events_ += ',';
  events_.append(R"({"type":")").append(type).append(R"(",")").append(key).append(R"(":)");
  append_json_string(events_, name);
}

void Trace::add_event(std::string_view type, BodyId body) {
  begin_event(type, "body", name(body));
  events_ += '}';
}

void Trace::add_event(std::string_view type, BodyId a, BodyId b) {
  begin_event(type, "a", name(a));
  events_ += R"(,"b":)";
  append_json_string(events_, name(b));
  events_ += '}';
}

std::string_view Trace::name(BodyId body) const {
  return player_.scene().bodies[player_.number(body)].name;
}

}  // namespace skerry::cli
