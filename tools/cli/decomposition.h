// Cuts a model into convex hulls.
#pragma once

#include <skerry/result.h>

#include <string>

#include "formats/scene/model.h"

namespace skerry::cli {

// A terminal shows how far it is, under `name`. Call it before any thread is started.
Result<scene::Hulls> decompose(const scene::Model& model, float concavity, const std::string& name);

}  // namespace skerry::cli
