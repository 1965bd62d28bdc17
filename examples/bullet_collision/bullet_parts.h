// What both ways of running a scene take from Bullet.
#pragma once

#include <btBulletCollisionCommon.h>

#include <array>
#include <chrono>
#include <cstddef>

#include "examples/bullet_collision/simulation.h"

namespace example {

inline btVector3 to_bullet(skerry::Vec3 v) { return {v.x, v.y, v.z}; }
inline skerry::Vec3 to_skerry(const btVector3& v) { return {v.x(), v.y(), v.z()}; }

inline btTransform to_bullet(const skerry::Pose& pose) {
  const auto [x, y, z, w] = pose.rotation;
  return btTransform(btQuaternion(x, y, z, w), to_bullet(pose.position));
}

class Shapes {
 public:
  Shapes() {
    for (const float x : {-1.0f, 1.0f})
      dumbbell_.addChildShape(to_bullet({.position = {x, 0, 0}}), &ball_);
  }

  btCollisionShape& of(Form form) {
    const std::array<btCollisionShape*, 4> shapes{&ground_, &cube_, &ball_, &dumbbell_};
    return *shapes[static_cast<std::size_t>(form)];
  }

  btVector3 inertia_of(const Piece& piece) {
    btVector3 inertia(0, 0, 0);
    of(piece.form).calculateLocalInertia(piece.mass, inertia);
    return inertia;
  }

 private:
  btBoxShape ground_{{100, 1, 100}};
  btBoxShape cube_{{0.5f, 0.5f, 0.5f}};
  btSphereShape ball_{0.5f};
  btCompoundShape dumbbell_;
};

// One of Bullet's worlds, with a clock on its collision detection.
template <class World>
class Timed : public World {
 public:
  using World::World;

  void performDiscreteCollisionDetection() override {
    const auto start = std::chrono::steady_clock::now();
    World::performDiscreteCollisionDetection();
    collision_time += std::chrono::steady_clock::now() - start;
  }

  std::chrono::duration<double> collision_time{};
};

}  // namespace example
