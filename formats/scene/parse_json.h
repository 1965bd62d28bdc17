// Parses a scene's text with RapidJSON, within the limits of scene_limits.h.
#pragma once

#include <rapidjson/document.h>

#include <string_view>

#include "formats/json/json_allocator.h"

namespace skerry::scene {

// Every number in it is a double. An object keeps its keys in order, repeated ones too.
using JsonDocument = rapidjson::GenericDocument<
    rapidjson::UTF8<>, rapidjson::MemoryPoolAllocator<json::JsonAllocator>, json::JsonAllocator>;
using JsonNode = JsonDocument::ValueType;

// Takes UTF-8, UTF-16 or UTF-32, with comments. Throws a Refusal that gives the line and column.
JsonDocument parse_json(std::string_view bytes);

}  // namespace skerry::scene
