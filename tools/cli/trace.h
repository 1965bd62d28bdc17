// Writes `--trace`: one JSON line of bodies and events for each chosen step. See docs/cli.md.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "formats/json/json_writer.h"
#include "formats/scene/player.h"
#include "tools/cli/output_file.h"

namespace skerry::cli {

class Trace {
 public:
  Trace(const std::string& path, const scene::Player& player);

  // Keeps the last step's events for the next line.
  void collect_events();
  void write_line();
  void finish() { file_.finish(); }

 private:
  void write_character(const CharacterState& state);
  void write_wheels(BodyId vehicle);
  void write_ground(BodyId ground, std::uint32_t material);
  void add_hit(const ContactHit& hit);
  void begin_event(std::string_view type, std::string_view key, std::string_view name);
  void add_event(std::string_view type, BodyId body);
  void add_event(std::string_view type, BodyId a, BodyId b);
  [[nodiscard]] std::string_view name(BodyId body) const;

  const scene::Player& player_;
  OutputFile file_;
  json::JsonWriter events_{json::FloatDigits::kNine};  // An open array.
  json::JsonWriter line_{json::FloatDigits::kNine};
};

}  // namespace skerry::cli
