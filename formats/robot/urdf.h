// Reads URDF, through urdfdom. See docs/robots.md.
#pragma once

#include <skerry/result.h>

#include <string>
#include <string_view>

#include "formats/robot/description.h"
#include "formats/robot/urdf_options.h"
#include "formats/scene/model.h"

namespace skerry::robot {

// `load_mesh` takes a mesh's `filename` as the file spells it.
Result<Description> parse_urdf(std::string_view text, const UrdfOptions& options,
                               const scene::ModelLoader& load_mesh);

}  // namespace skerry::robot
