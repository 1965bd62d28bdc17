// The mass of links that are fixed together, and repairs to what no real body could have.
#pragma once

#include <skerry/body.h>

#include <span>
#include <string>
#include <vector>

#include "formats/robot/description.h"

namespace skerry::robot {

// A link's mass, centre and principal inertia, in its own frame. A mass of zero has no inertia.
MassProperties repaired_mass(const Link& link, std::vector<Note>& notes);
MassProperties placed(MassProperties mass, const Pose& frame);
// By the parallel-axis theorem.
MassProperties combined(std::span<const MassProperties> parts);

// Gives a body whose shape is set this mass, with at least some inertia about every axis.
void set_mass(MassProperties mass, const std::string& name, BodyDef& def, std::vector<Note>& notes);

}  // namespace skerry::robot
