// The same scene in Bullet alone, for comparison. All but the iterations are at their defaults.

#include <btBulletDynamicsCommon.h>

#include <cmath>
#include <deque>

#include "examples/bullet_collision/bullet_parts.h"
#include "examples/bullet_collision/simulation.h"

namespace example {
namespace {

class SolvedByBullet : public Simulation {
 public:
  SolvedByBullet(const Scene& scene, int iterations) {
    world_.setGravity({0, -kGravity, 0});
    world_.setForceUpdateAllAabbs(false);
    world_.getSolverInfo().m_numIterations = iterations;
    for (const Piece& piece : scene.pieces) {
      btRigidBody& body = bodies_.emplace_back(piece.mass, nullptr, &shapes_.of(piece.form),
                                               shapes_.inertia_of(piece));
      body.setCenterOfMassTransform(to_bullet({.position = piece.position}));
      body.setLinearVelocity(to_bullet(piece.velocity));
      body.setFriction(std::sqrt(kFriction));  // A pair takes the product.
      if (!scene.sleep && piece.mass > 0) body.setActivationState(DISABLE_DEACTIVATION);
      world_.addRigidBody(&body);
    }
  }

  void step() override { world_.stepSimulation(kStep, 0); }

  [[nodiscard]] skerry::Vec3 position(std::size_t piece) const override {
    return to_skerry(bodies_[piece].getCenterOfMassPosition());
  }
  [[nodiscard]] bool is_asleep(std::size_t piece) const override {
    return !bodies_[piece].isActive();
  }
  [[nodiscard]] double collision_seconds() const override { return world_.collision_time.count(); }

 private:
  Shapes shapes_;
  std::deque<btRigidBody> bodies_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broad_phase_;
  btSequentialImpulseConstraintSolver solver_;
  Timed<btDiscreteDynamicsWorld> world_{&dispatcher_, &broad_phase_, &solver_, &configuration_};
};

}  // namespace

std::unique_ptr<Simulation> solved_by_bullet(const Scene& scene, int iterations) {
  return std::make_unique<SolvedByBullet>(scene, iterations);
}

}  // namespace example
