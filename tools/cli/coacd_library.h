// Calls CoACD (Wei, Liu, Ling and Su, "Approximate Convex Decomposition for 3D Meshes with
// Collision-Aware Concavity and Tree Search", 2022). It is loaded only now, because it and its
// OpenVDB would slow every start of the command, and because not every system has it.
#pragma once

#include <skerry/result.h>

#include "formats/scene/model.h"

namespace skerry::cli {

// The same model gives the same hulls in the same order, on any number of cores. CoACD logs to
// standard output, throws, and stays loaded.
Result<scene::Hulls> run_coacd(const scene::Model& model, float concavity);

}  // namespace skerry::cli
