// A client of skerry::Solver. Bullet finds the contacts, and none of its dynamics is used.

#include <skerry/solver.h>

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "examples/bullet_collision/bullet_parts.h"
#include "examples/bullet_collision/simulation.h"

namespace example {
namespace {

// Gives each of Bullet's manifolds a key, in a field that Bullet leaves to its solver.
class KeyedDispatcher : public btCollisionDispatcher {
 public:
  using btCollisionDispatcher::btCollisionDispatcher;

  btPersistentManifold* getNewManifold(const btCollisionObject* a,
                                       const btCollisionObject* b) override {
    btPersistentManifold* manifold = btCollisionDispatcher::getNewManifold(a, b);
    manifold->m_companionIdA = static_cast<int>(++last_key_);
    return manifold;
  }

  void releaseManifold(btPersistentManifold* manifold) override {
    released.push_back(key_of(*manifold));
    btCollisionDispatcher::releaseManifold(manifold);
  }

  static std::uint64_t key_of(const btPersistentManifold& manifold) {
    return static_cast<std::uint32_t>(manifold.m_companionIdA);
  }

  std::vector<std::uint64_t> released;

 private:
  std::uint32_t last_key_ = 0;
};

class SolvedBySkerry : public Simulation {
 public:
  SolvedBySkerry(const Scene& scene, int substeps) {
    solver_.set_settings({.gravity = skerry::Vec3{0, -kGravity, 0}, .substeps = substeps}).value();
    world_.setForceUpdateAllAabbs(false);
    for (const Piece& piece : scene.pieces) add(piece, scene.sleep);
  }

  void step() override {
    world_.performDiscreteCollisionDetection();
    send_contacts();
    solver_.step(kStep).value();
    follow_bodies();
  }

  [[nodiscard]] skerry::Vec3 position(std::size_t piece) const override {
    return solver_.body(objects_[piece].body).value().position;
  }
  [[nodiscard]] bool is_asleep(std::size_t piece) const override {
    return solver_.body(objects_[piece].body).value().asleep;
  }
  [[nodiscard]] double collision_seconds() const override { return world_.collision_time.count(); }

 private:
  struct Object : btCollisionObject {
    skerry::BodyId body;
  };

  void add(const Piece& piece, bool can_sleep) {
    const bool dynamic = piece.mass > 0;
    btCollisionShape& shape = shapes_.of(piece.form);
    const skerry::SolverBodyDef def{
        .type = dynamic ? skerry::BodyType::kDynamic : skerry::BodyType::kStatic,
        .position = piece.position,
        .linear_velocity = piece.velocity,
        .mass = {.mass = piece.mass, .moments = to_skerry(shapes_.inertia_of(piece))},
        .radius = shape.getAngularMotionDisc(),
        .can_sleep = can_sleep};
    Object& object = objects_.emplace_back();
    object.body = solver_.add_body(def).value();
    object.setCollisionShape(&shape);
    object.setWorldTransform(to_bullet({.position = piece.position}));
    object.setCollisionFlags(dynamic ? 0 : btCollisionObject::CF_STATIC_OBJECT);
    object.setActivationState(dynamic ? ACTIVE_TAG : ISLAND_SLEEPING);
    by_index_.resize(object.body.index + 1);
    by_index_[object.body.index] = &object;
    world_.addCollisionObject(&object);
  }

  // Bullet does not look at pairs whose bodies both rest, and the solver keeps those as they are.
  void send_contacts() {
    const std::span manifolds(dispatcher_.getInternalManifoldPointer(),
                              dispatcher_.getNumManifolds());
    pairs_.clear();
    points_.clear();
    points_.reserve(MANIFOLD_CACHE_SIZE * manifolds.size());  // So that spans into it stay valid.
    for (const btPersistentManifold* manifold : manifolds) {
      if (manifold->getBody0()->isActive() || manifold->getBody1()->isActive()) {
        pairs_.push_back(describe(*manifold));
      }
    }
    for (const std::uint64_t key : dispatcher_.released) pairs_.push_back({.key = key});
    dispatcher_.released.clear();
    solver_.set_pairs(pairs_).value();
  }

  // Each of Bullet's points has its own normal, from body 1 to body 0. The deepest speaks for all.
  skerry::PairDef describe(const btPersistentManifold& manifold) {
    const int count = manifold.getNumContacts();
    if (count == 0) return {.key = KeyedDispatcher::key_of(manifold)};
    const btManifoldPoint* deepest = &manifold.getContactPoint(0);
    for (int i = 0; i < count; ++i) {
      const btManifoldPoint& point = manifold.getContactPoint(i);
      if (point.getDistance() < deepest->getDistance()) deepest = &point;
      points_.push_back({to_skerry(point.m_positionWorldOnA.lerp(point.m_positionWorldOnB, 0.5f)),
                         point.getDistance()});
    }
    return {.key = KeyedDispatcher::key_of(manifold),
            .a = static_cast<const Object*>(manifold.getBody1())->body,
            .b = static_cast<const Object*>(manifold.getBody0())->body,
            .normal = to_skerry(deepest->m_normalWorldOnB),
            .friction = kFriction,
            .points = std::span(points_).last(count)};
  }

  void follow_bodies() {
    const skerry::Events events = solver_.events();
    poses_.resize(events.moved.size());
    solver_.poses(events.moved, poses_).value();
    for (std::size_t i = 0; i < poses_.size(); ++i) {
      by_index_[events.moved[i].index]->setWorldTransform(to_bullet(poses_[i]));
    }
    for (const skerry::BodyId body : events.slept)
      by_index_[body.index]->setActivationState(ISLAND_SLEEPING);
    for (const skerry::BodyId body : events.woke)
      by_index_[body.index]->setActivationState(ACTIVE_TAG);
  }

  skerry::Solver solver_;
  std::vector<skerry::PairDef> pairs_;
  std::vector<skerry::PairPoint> points_;
  std::vector<skerry::Pose> poses_;

  Shapes shapes_;
  std::deque<Object> objects_;  // By piece. Bullet holds their addresses.
  std::vector<Object*> by_index_;
  btDefaultCollisionConfiguration configuration_;
  KeyedDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broad_phase_;
  Timed<btCollisionWorld> world_{&dispatcher_, &broad_phase_, &configuration_};
};

}  // namespace

std::unique_ptr<Simulation> solved_by_skerry(const Scene& scene, int substeps) {
  return std::make_unique<SolvedBySkerry>(scene, substeps);
}

}  // namespace example
