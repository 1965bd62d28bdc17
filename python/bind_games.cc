// The calls behind skerry.World's characters and vehicles.

#include <vector>

#include "python/world_methods.h"

namespace skerry::python {

void bind_games(WorldClass& type) {
  define<CharacterDef>(type, "add_character", {""}, &World::add_character);
  define<BodyId>(type, "character", {"character"}, &World::character);
  define<BodyId>(type, "character_def", {"character"}, &World::character_def);
  type.def("move_characters", [](Guarded<World>& self, nb::handle given, nb::handle time_step) {
    const auto moves = read<std::vector<CharacterMove>>(given, "moves");
    const auto seconds = read<float>(time_step, "time_step");
    take(self.run(
        [&](World& world, Executor* pool) { return world.move_characters(moves, seconds, pool); }));
  });

  define<BodyId, VehicleDef>(type, "set_vehicle", {"body", ""}, &World::set_vehicle);
  define<BodyId>(type, "vehicle_def", {"body"}, &World::vehicle_def);
  define<BodyId, std::vector<WheelControl>>(type, "set_wheel_controls", {"body", "controls"},
                                            &World::set_wheel_controls);
  define<BodyId>(type, "wheels", {"body"}, [](World& world, BodyId body) {
    return filled<WheelState>([&](auto& found) { return world.wheels(body, found); });
  });
}

}  // namespace skerry::python
