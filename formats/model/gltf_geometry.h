// The triangles of a glTF 2.0 document.
#pragma once

#include "formats/model/gltf_buffers.h"
#include "formats/scene/model.h"
#include "formats/scene/value.h"

namespace skerry::model {

// Every mesh of the default scene, once for each node and instance. Throws a Refusal.
scene::Model read_gltf_geometry(scene::Value root, GltfBuffers& buffers);

}  // namespace skerry::model
