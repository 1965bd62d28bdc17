// Runs a scene file on Jolt Physics 5.5 or later. It has its default settings, but for these:
//   JOLT_STEPS  collision steps in each step
//   JOLT_SWEEP  1 gives every body continuous collision
//   JOLT_SLOP   the penetration that is left alone, in metres
// lint-needs: Jolt/Jolt.h
// lint-flags: -DNDEBUG -DJPH_SHARED_LIBRARY -DJPH_CROSS_PLATFORM_DETERMINISTIC -DJPH_OBJECT_STREAM
#include <Jolt/Jolt.h>
// Jolt.h has to come first.
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <algorithm>
#include <cstdarg>
#include <memory>
#include <unordered_map>
#include <utility>

#include "bench/race/peers/jolt_contacts.h"
#include "bench/race/peers/jolt_joints.h"
#include "bench/race/peers/jolt_shapes.h"

namespace jolt_runner {
namespace {

const std::map<std::string, EMotionType> kTypes{{"static", EMotionType::Static},
                                                {"kinematic", EMotionType::Kinematic},
                                                {"dynamic", EMotionType::Dynamic}};
const std::map<std::string, EAllowedDOFs> kAxes{
    {"x", EAllowedDOFs::TranslationX}, {"rx", EAllowedDOFs::RotationX},
    {"y", EAllowedDOFs::TranslationY}, {"ry", EAllowedDOFs::RotationY},
    {"z", EAllowedDOFs::TranslationZ}, {"rz", EAllowedDOFs::RotationZ}};

class Jolt {
 public:
  static std::string name() {
    return "Jolt " + std::to_string(JPH_VERSION_MAJOR) + "." + std::to_string(JPH_VERSION_MINOR) +
           "." + std::to_string(JPH_VERSION_PATCH);
  }

  Jolt(const Json& scene, const race::Settings& settings, bool wants_events)
      : time_step_(settings.time_step), shape_specs_(scene.value("shapes", Json::object())) {
    uint bodies = scene.at("bodies").size() + 1024;
    for (const Json& action : scene.value("actions", Json::array())) {
      if (action.at("do") == "add_body") ++bodies;
      if (action["do"] == "set_type") retyped_[action.at("body")] |= action.at("type") == "dynamic";
    }
    const uint contacts = 65536 + 16 * bodies;  // Spare room is address space, not work.
    system_.Init(bodies, 0, 2 * contacts, contacts, layers_, layers_, layers_);
    scratch_ = std::make_unique<TempAllocatorImpl>(size_t{1280} * contacts);
    if (settings.threads > 1) {
      jobs_ = std::make_unique<JobSystemThreadPool>(cMaxPhysicsJobs, cMaxPhysicsBarriers,
                                                    settings.threads - 1);
    } else {
      jobs_ = std::make_unique<JobSystemSingleThreaded>(cMaxPhysicsJobs);
    }
    // Jolt's default rules for combining friction and restitution are already the format's.
    PhysicsSettings physics;
    physics.mAllowSleeping = settings.sleep;
    physics.mPenetrationSlop = race::raised_setting("JOLT_SLOP", physics.mPenetrationSlop);
    system_.SetPhysicsSettings(physics);
    system_.SetGravity(to_vector(settings.gravity));
    if (wants_events) system_.SetContactListener(&listener_);
    for (const auto& item : shape_specs_.items()) shape_for(item.key());
  }

  void add_body(const Json& j) {
    const std::string name = j.at("name");
    const EMotionType type = look_up(kTypes, j.value("type", "dynamic"));
    const auto retyped = retyped_.find(name);
    BodyCreationSettings s;
    s.mAllowDynamicOrKinematic = retyped != retyped_.end();
    Entry entry{.density = j.value("density", 1000.0f),
                .mass = j.value("mass", 0.0f),
                .needs_mass = type == EMotionType::Dynamic ||
                              (s.mAllowDynamicOrKinematic && retyped->second)};
    s.SetShape(fit(entry, j.at("shape"), s.mMassPropertiesOverride));
    s.mOverrideMassProperties = EOverrideMassProperties::MassAndInertiaProvided;
    s.mMotionType = type;
    s.mObjectLayer = layer_of(type);
    s.mPosition = vector_at(j, "position");
    s.mRotation = rotation_of(j);
    s.mLinearVelocity = vector_at(j, "linear_velocity");
    s.mAngularVelocity = vector_at(j, "angular_velocity");
    s.mFriction = j.value("friction", 0.6f);
    s.mRestitution = j.value("restitution", 0.0f);
    s.mLinearDamping = j.value("linear_damping", 0.0f);
    s.mAngularDamping = j.value("angular_damping", 0.0f);
    s.mAllowSleeping = j.value("can_sleep", true);
    s.mIsSensor = j.value("sensor", false);
    if (sweep_all_ || j.value("bullet", false)) s.mMotionQuality = EMotionQuality::LinearCast;
    for (const Json& axis : j.value("lock", Json::array())) s.mAllowedDOFs &= ~look_up(kAxes, axis);
    if (s.mAllowedDOFs == EAllowedDOFs::None && entry.needs_mass)
      throw Unsupported("all six axes locked");
    const int group = j.value("group", 0);
    s.mUserData = names_.size();
    s.mCollisionGroup = CollisionGroup(group ? filter_.GetPtr() : nullptr, group, names_.size());
    names_.push_back(name);
    filter_->joined.emplace_back();
    entry.body = api_.CreateBody(s);
    if (!entry.body) throw std::runtime_error("Jolt ran out of bodies");
    if (!bodies_.emplace(name, entry).second) throw std::runtime_error("name used twice: " + name);
    const BodyID id = entry.body->GetID();
    const bool awake = type != EMotionType::Static && !j.value("asleep", false);
    if (loaded_) return api_.AddBody(id, awake ? EActivation::Activate : EActivation::DontActivate);
    batch_.push_back(id);
    if (awake) batch_awake_.push_back(id);
  }

  void add_joint(const Json& j) {
    Entry &a = look_up(bodies_, j.at("a")), &b = look_up(bodies_, j.at("b"));
    const Ref<TwoBodyConstraint> joint = make_joint(j, *a.body, *b.body);
    if (j.contains("motor")) set_motor(*joint, j["motor"]);
    system_.AddConstraint(joint);
    joints_[j.at("name")] = joint;
    for (auto [self, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
      self->joints.push_back(j["name"]);
      self->body->GetCollisionGroup().SetGroupFilter(filter_);
      filter_->joined[self->body->GetUserData()].push_back(other->body->GetUserData());
    }
  }

  void finish_loading() {
    BodyInterface::AddState state = api_.AddBodiesPrepare(batch_.data(), batch_.size());
    api_.AddBodiesFinalize(batch_.data(), batch_.size(), state, EActivation::DontActivate);
    api_.ActivateBodies(batch_awake_.data(), batch_awake_.size());
    system_.OptimizeBroadPhase();
    loaded_ = true;
  }

  void act(const Json& j) {
    const std::string what = j.at("do");
    if (what == "add_body") return add_body(j.at("body"));
    if (what == "set_gravity") return system_.SetGravity(to_vector(j.at("gravity")));
    if (what == "remove_joint") return remove_joint(j.at("joint"));
    if (what == "set_motor") return set_motor(*look_up(joints_, j.at("joint")), j);
    Entry& entry = look_up(bodies_, j.at("body"));
    const BodyID id = entry.body->GetID();
    if (what == "wake") return api_.ActivateBody(id);
    if (what == "sleep") return api_.DeactivateBody(id);
    if (what == "apply_impulse") return api_.AddImpulse(id, to_vector(j.at("impulse")));
    if (what == "remove_body") {
      for (const std::string& joint : entry.joints) {
        if (joints_.contains(joint)) remove_joint(joint);  // Jolt would leave it dangling.
      }
      api_.RemoveBody(id);
      api_.DestroyBody(id);
      meshes_ -= entry.is_mesh;
      dynamic_meshes_ -= entry.is_mesh && entry.needs_mass;
      bodies_.erase(j["body"]);
    } else if (what == "set_pose") {
      const Quat q = j.contains("rotation") ? rotation_of(j) : entry.body->GetRotation();
      api_.SetPositionAndRotation(id, to_vector(j.at("position")), q, EActivation::Activate);
    } else if (what == "set_velocity") {
      if (j.contains("linear")) api_.SetLinearVelocity(id, to_vector(j["linear"]));
      if (j.contains("angular")) api_.SetAngularVelocity(id, to_vector(j["angular"]));
    } else if (what == "set_type") {
      const EMotionType type = look_up(kTypes, j.at("type"));
      api_.SetMotionType(id, type, EActivation::Activate);
      api_.SetObjectLayer(id, layer_of(type));
    } else if (what == "set_shape") {
      MassProperties mass;
      api_.SetShape(id, fit(entry, j.at("shape"), mass), false, EActivation::Activate);
      MotionProperties* motion = entry.body->GetMotionPropertiesUnchecked();
      if (motion) motion->SetMassProperties(motion->GetAllowedDOFs(), mass);
    } else {
      throw std::runtime_error("unknown action: " + what);
    }
  }

  void step() {
    const EPhysicsUpdateError error =
        system_.Update(time_step_, collision_steps_, scratch_.get(), jobs_.get());
    if (error == EPhysicsUpdateError::None) return;
    throw std::runtime_error("Jolt dropped contacts: update error " + std::to_string(int(error)));
  }

  void collect_events(Json& events) { listener_.collect(names_, events); }

  Json body_states() const {
    Json states = Json::object();
    for (const auto& [name, entry] : bodies_) {
      const Body& body = *entry.body;
      if (body.IsStatic()) continue;
      const Quat q = body.GetRotation();
      states[name] = race::body_state(from_vector(body.GetPosition()),
                                      {q.GetX(), q.GetY(), q.GetZ(), q.GetW()},
                                      from_vector(body.GetLinearVelocity()),
                                      from_vector(body.GetAngularVelocity()), !body.IsActive());
    }
    return states;
  }

 private:
  struct Entry {
    float density, mass;  // A mass of zero means that it follows from the density.
    bool needs_mass;      // Dynamic now or later.
    bool is_mesh = false;
    Body* body = nullptr;
    std::vector<std::string> joints = {};
  };

  ShapeRefC shape_for(const Json& j) {
    if (j.is_string()) {
      ShapeRefC& shared = shapes_[j];
      if (!shared) shared = shape_for(shape_specs_.at(j.get<std::string>()));
      return shared;
    }
    if (j.at("type") != "compound") return make_simple_shape(j);
    StaticCompoundShapeSettings compound;
    for (const Json& child : j.at("children")) {
      compound.AddShape(vector_at(child, "position"), rotation_of(child),
                        shape_for(child.at("shape")));
    }
    return build(compound);
  }

  // Returns a body's shape and sets its mass, so that bodies of any density share one shape.
  ShapeRefC fit(Entry& entry, const Json& j, MassProperties& mass) {
    ShapeRefC shape = shape_for(j);
    const bool is_mesh = shape->GetType() == EShapeType::Mesh;
    const int added = is_mesh - std::exchange(entry.is_mesh, is_mesh);
    meshes_ += added;
    if (entry.needs_mass) dynamic_meshes_ += added;
    if (dynamic_meshes_ > 0 && meshes_ > 1) throw Unsupported("dynamic mesh against mesh");
    if (!entry.needs_mass) {
      mass.SetMassAndInertiaOfSolidBox(Vec3::sOne(), 1);  // Unused, but must be valid.
      return shape;
    }
    const Json& spec = j.is_string() ? shape_specs_.at(j.get<std::string>()) : j;
    mass = is_mesh ? weigh_mesh(spec, shape) : shape->GetMassProperties();
    mass.ScaleToMass(entry.mass > 0 ? entry.mass : mass.mMass * (entry.density / kShapeDensity));
    return shape;
  }

  void remove_joint(const std::string& name) {
    TwoBodyConstraint* joint = look_up(joints_, name);
    const uint32 a = joint->GetBody1()->GetUserData(), b = joint->GetBody2()->GetUserData();
    filter_->joined[a].erase(std::ranges::find(filter_->joined[a], b));
    filter_->joined[b].erase(std::ranges::find(filter_->joined[b], a));
    system_.RemoveConstraint(joint);
    joints_.erase(name);
  }

  const float time_step_;
  const int collision_steps_ = std::max(1, race::raised_setting("JOLT_STEPS", 1));
  const bool sweep_all_ = race::raised_setting("JOLT_SWEEP", 0) != 0;
  const Json shape_specs_;
  Layers layers_;
  Listener listener_;
  Ref<PairFilter> filter_ = new PairFilter;
  PhysicsSystem system_;
  BodyInterface& api_ = system_.GetBodyInterface();
  std::unique_ptr<TempAllocator> scratch_;
  std::unique_ptr<JobSystem> jobs_;
  std::unordered_map<std::string, ShapeRefC> shapes_;
  std::unordered_map<std::string, Entry> bodies_;
  std::unordered_map<std::string, Ref<TwoBodyConstraint>> joints_;
  std::unordered_map<std::string, bool> retyped_;  // Targets of set_type: true if ever to dynamic.
  std::vector<std::string> names_;                 // By serial number.
  std::vector<BodyID> batch_, batch_awake_;        // Added at once when loading ends.
  int meshes_ = 0, dynamic_meshes_ = 0;
  bool loaded_ = false;
};

// Jolt explains a fatal error here before it aborts.
void print_trace(const char* format, ...) {
  va_list args;
  va_start(args, format);
  std::vfprintf(stderr, format, args);
  va_end(args);
  std::fputc('\n', stderr);
}

}  // namespace
}  // namespace jolt_runner

int main(int argc, char** argv) {
  JPH::RegisterDefaultAllocator();
  JPH::Trace = jolt_runner::print_trace;
  JPH::Factory::sInstance = new JPH::Factory;
  JPH::RegisterTypes();
  return race::run_scene<jolt_runner::Jolt>(argc, argv);
}
