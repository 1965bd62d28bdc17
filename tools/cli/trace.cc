#include "tools/cli/trace.h"

#include <vector>

#include "core/schema/game_fields.h"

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
  for (const ContactHit& hit : events.contact_hits) add_hit(hit);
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
    const scene::Body& source = player_.scene().bodies[player_.number(body)];
    if (source.character) write_character(player_.world().character(body).value());
    if (source.vehicle) write_wheels(body);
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

void Trace::write_character(const CharacterState& state) {
  using Words = internal::schema::Vocabulary<Footing>;
  line_.key("character").begin_object();
  line_.key("feet").value(state.position);
  line_.key("velocity").value(state.velocity);
  line_.key("height").value(state.height);
  line_.key("footing").value(Words::kWords[static_cast<std::size_t>(state.footing)]);
  write_ground(state.ground, state.ground_material);
  line_.end_object();
}

void Trace::write_wheels(BodyId vehicle) {
  std::vector<WheelState> wheels;
  player_.world().wheels(vehicle, wheels).value();
  line_.key("wheels").begin_array();
  for (const WheelState& wheel : wheels) {
    line_.begin_object();
    line_.key("extension").value(wheel.extension);
    line_.key("spin").value(wheel.spin);
    line_.key("load").value(wheel.load);
    write_ground(wheel.ground, wheel.ground_material);
    line_.end_object();
  }
  line_.end_array();
}

void Trace::write_ground(BodyId ground, std::uint32_t material) {
  if (ground == BodyId{}) return;
  line_.key("ground").value(name(ground));
  line_.key("material").value(material);
}

void Trace::add_hit(const ContactHit& hit) {
  begin_event("contact_hit", "a", name(hit.a));
  events_.key("b").value(name(hit.b));
  events_.key("point").value(hit.point);
  events_.key("normal").value(hit.normal);
  events_.key("speed").value(hit.speed);
  events_.key("impulse").value(hit.impulse);
  events_.key("part_a").value(hit.part_a);
  events_.key("part_b").value(hit.part_b);
  events_.key("material_a").value(hit.material_a);
  events_.key("material_b").value(hit.material_b);
  events_.end_object();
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
