// One scene, run two ways. Bullet finds the contacts in both.
#pragma once

#include <skerry/math.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace example {

inline constexpr float kStep = 1.0f / 60;
inline constexpr float kGravity = 9.81f;
inline constexpr float kFriction = 0.6f;

// A cube and a ball are 1 m across. A dumbbell is two such balls 2 m apart along X, and so has two
// manifolds with the ground, whose top is at zero.
enum class Form : std::uint8_t { kGround, kCube, kBall, kDumbbell };

struct Piece {
  Form form = Form::kCube;
  skerry::Vec3 position{};
  skerry::Vec3 velocity{};
  float mass = 1;  // Zero for a static.
};

struct Scene {
  std::vector<Piece> pieces{{.form = Form::kGround, .position = {0, -1, 0}, .mass = 0}};
  bool sleep = true;
};

// A wall of cubes, `base` wide at the bottom, with gaps between neighbours.
inline Scene pyramid(int base) {
  Scene scene;
  for (int row = 0; row < base; ++row) {
    for (int i = 0; i < base - row; ++i) {
      scene.pieces.push_back({.position = {1.1f * (i - 0.5f * (base - row - 1)), 0.5f + row, 0}});
    }
  }
  return scene;
}

class Simulation {
 public:
  Simulation() = default;
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  virtual ~Simulation() = default;

  virtual void step() = 0;
  [[nodiscard]] virtual skerry::Vec3 position(std::size_t piece) const = 0;
  [[nodiscard]] virtual bool is_asleep(std::size_t piece) const = 0;
  // Of all steps so far, the part that Bullet spent finding contacts.
  [[nodiscard]] virtual double collision_seconds() const = 0;
};

std::unique_ptr<Simulation> solved_by_skerry(const Scene& scene, int substeps = 4);
std::unique_ptr<Simulation> solved_by_bullet(const Scene& scene, int iterations = 10);

}  // namespace example
