// Reads the engine's definition structs. The engine judges their values when it is given them.
#pragma once

#include "formats/scene/scene.h"
#include "formats/scene/shape_reader.h"
#include "formats/scene/value.h"

namespace skerry::scene {

void read_settings(Value value, Scene& scene);
BodyType read_body_type(Value value);
// These two know of the fields that hold names, and leave them to the caller.
Body read_body(Value value, ShapeReader& shapes);
JointDef read_joint_def(Value value);

}  // namespace skerry::scene
