// Contact between two boxes.
#pragma once

#include "core/collision/convex/contact_pair.h"
#include "core/collision/convex/general.h"
#include "core/collision/convex/patch.h"

namespace skerry::internal::collision {

// Adds points unless the separation is beyond the margin, or the boxes are square to each other and
// only graze along an edge: neighbours across a corner of a stack bear no load.
ContactAxis collide_boxes(const ContactPair& pair, ContactCache& cache, CandidatePatch& patch);

}  // namespace skerry::internal::collision
