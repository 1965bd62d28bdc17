// A frame's events, as JSON for tools/viewer/page/events.js.
#pragma once

#include <cstdint>

#include "core/recording/frame.h"
#include "formats/json/json_writer.h"
#include "formats/replay/replay_names.h"

namespace skerry::replay {

// Adds items to an open array. `number` is the frame's in the replay.
void write_events(json::JsonWriter& out, const internal::recording::Frame& frame,
                  std::uint32_t number, Names& names);

}  // namespace skerry::replay
