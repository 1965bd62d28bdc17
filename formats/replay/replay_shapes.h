// A replay's shapes, as JSON for tools/viewer/page/geometry.js.
#pragma once

#include <skerry/shape.h>

#include <cstdint>

#include "formats/replay/json_table.h"

namespace skerry::replay {

// Returns its place in the table. A compound's children come before it.
std::uint32_t add_shape(const Shape& shape, JsonTable& shapes);

// No point of the shape is farther than this from its origin.
float bounding_radius_of(const Shape& shape);

}  // namespace skerry::replay
