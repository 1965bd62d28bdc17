// Makes one body of links that are fixed together.
#pragma once

#include <skerry/result.h>

#include <cstdint>
#include <span>
#include <vector>

#include "formats/robot/rig.h"

namespace skerry::robot {

struct FixedLink {
  std::uint32_t link = 0;
  Pose pose{};  // In the frame of the first link of its body.
};

// The body's pose is given in that frame too. If the links have no mass, it has `spare_mass`.
Result<RigBody> merge_links(const Description& description, std::span<const FixedLink> links,
                            float spare_mass, std::int32_t group, std::vector<Note>& notes);

// One that collides with nothing, between two joints.
RigBody bare_body(const std::string& name, float mass);

RigBody static_body(const Geometry& geometry, std::uint32_t link, const Pose& link_pose,
                    std::int32_t group);

}  // namespace skerry::robot
