// Lines and triangles that show a world. See docs/games.md.
#pragma once

#include <skerry/math.h>

#include <cstdint>
#include <optional>
#include <vector>

namespace skerry {

struct DrawOptions {
  bool edges = true;   // Of shapes, as lines.
  bool faces = false;  // Of shapes, as triangles.
  bool contacts = false;
  bool joints = false;             // And wheels.
  std::optional<Bounds> region{};  // Only the bodies, children and triangles that reach into it.
};

// Colours are 0xRRGGBB. A shape's tells whether its body is static, kinematic, awake or asleep.
struct DrawnLine {
  Vec3 from{};
  Vec3 to{};
  std::uint32_t color = 0;
};

// Counter-clockwise, seen from outside.
struct DrawnTriangle {
  Vec3 a{};
  Vec3 b{};
  Vec3 c{};
  std::uint32_t color = 0;
};

struct Drawing {
  std::vector<DrawnLine> lines{};
  std::vector<DrawnTriangle> triangles{};
};

}  // namespace skerry
