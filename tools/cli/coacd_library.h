// Calls CoACD (Wei, Liu, Ling and Su, "Approximate Convex Decomposition for 3D Meshes with
// Collision-Aware Concavity and Tree Search", 2022). It is loaded only now, because it and its
// OpenVDB would slow every start of the command, and because not every system has it.
#pragma once

#include <skerry/result.h>

#include <string_view>

#include "formats/scene/model.h"

namespace skerry::cli {

enum class CoacdLog { kOff, kToStandardOutput };

// The same model gives the same hulls in the same order, on any number of cores. CoACD stays
// loaded.
Result<scene::Hulls> run_coacd(const scene::Model& model, float concavity, CoacdLog log);

Error not_decomposed(std::string_view why);

}  // namespace skerry::cli
