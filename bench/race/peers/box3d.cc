// Runs a scene file on an installed Box3D, with its default settings.
// lint-needs: box3d/box3d.h
#include <box3d/box3d.h>

#include <cstdio>
#include <unordered_map>

#include "bench/race/peers/runner.h"

namespace race {
namespace {

b3Vec3 vector_at(const Json& from, const char* key) {
  const Vec3 v = from.value(key, kZero);
  return {v[0], v[1], v[2]};
}

b3Quat rotation_of(const Json& from) {
  const Quat q = from.value("rotation", kIdentity);
  return b3NormalizeQuat({{q[0], q[1], q[2]}, q[3]});
}

std::vector<b3Vec3> points_of(const Json& list) {
  std::vector<b3Vec3> points;
  for (const Json& p : list) points.push_back({p[0], p[1], p[2]});
  return points;
}

b3BodyType body_type(const std::string& name) {
  return name == "static" ? b3_staticBody : name == "kinematic" ? b3_kinematicBody : b3_dynamicBody;
}

class Box3d {
 public:
  static std::string name() {
    const b3Version version = b3GetVersion();
    return "Box3D " + std::to_string(version.major) + "." + std::to_string(version.minor) + "." +
           std::to_string(version.revision);
  }

  Box3d(const Json& scene, const Settings& settings, bool wants_events)
      : shapes_(scene.value("shapes", Json::object())), settings_(settings), events_(wants_events) {
    b3WorldDef def = b3DefaultWorldDef();
    def.gravity = {settings.gravity[0], settings.gravity[1], settings.gravity[2]};
    def.enableSleep = settings.sleep;
    def.workerCount = settings.threads;
    world_ = b3CreateWorld(&def);
  }
  ~Box3d() { b3DestroyWorld(world_); }

  void add_body(const Json& from) {
    b3BodyDef def = b3DefaultBodyDef();
    def.type = body_type(from.value("type", "dynamic"));
    def.position = vector_at(from, "position");
    def.rotation = rotation_of(from);
    def.linearDamping = from.value("linear_damping", 0.0f);
    def.angularDamping = from.value("angular_damping", 0.0f);
    def.enableSleep = from.value("can_sleep", true);
    def.isAwake = !from.value("asleep", false);
    def.isBullet = from.value("bullet", false);
    for (const Json& axis : from.value("lock", Json::array())) {
      b3MotionLocks& locks = def.motionLocks;
      locks.linearX |= axis == "x", locks.linearY |= axis == "y", locks.linearZ |= axis == "z";
      locks.angularX |= axis == "rx", locks.angularY |= axis == "ry",
          locks.angularZ |= axis == "rz";
    }
    Body& body = bodies_[from.at("name")];
    body = {b3CreateBody(world_, &def), b3DefaultShapeDef(), from.value("mass", 0.0f)};
    body.material.density = from.value("density", 1000.0f);
    body.material.baseMaterial.friction = from.value("friction", 0.6f);
    body.material.baseMaterial.restitution = from.value("restitution", 0.0f);
    body.material.filter.groupIndex = -from.value("group", 0);
    body.material.isSensor = from.value("sensor", false);
    body.material.enableSensorEvents = body.material.enableContactEvents = events_;
    set_shape(from.at("name"), from.at("shape"));
    b3Body_SetLinearVelocity(body.id, vector_at(from, "linear_velocity"));
    b3Body_SetAngularVelocity(body.id, vector_at(from, "angular_velocity"));
  }

  void add_joint(const Json& from) {
    const std::string type = from.at("type");
    const Json motor = from.value("motor", Json::object());
    const auto limits = from.value("limits", std::array<float, 2>{});
    b3JointId& id = joints_[from.at("name")];
    if (type == "fixed") {
      b3WeldJointDef def = b3DefaultWeldJointDef();
      attach(from, b3Vec3_axisZ, def.base);
      id = b3CreateWeldJoint(world_, &def);
    } else if (type == "ball") {
      b3SphericalJointDef def = b3DefaultSphericalJointDef();
      attach(from, b3Vec3_axisZ, def.base);
      def.enableConeLimit = from.contains("cone");
      def.coneAngle = from.value("cone", 0.0f);
      id = b3CreateSphericalJoint(world_, &def);
    } else if (type == "hinge") {
      b3RevoluteJointDef def = b3DefaultRevoluteJointDef();
      attach(from, b3Vec3_axisZ, def.base);
      def.enableLimit = from.contains("limits");
      def.lowerAngle = limits[0], def.upperAngle = limits[1];
      def.enableMotor = !motor.empty();
      def.motorSpeed = motor.value("speed", 0.0f);
      def.maxMotorTorque = motor.value("max_force", 0.0f);
      id = b3CreateRevoluteJoint(world_, &def);
    } else if (type == "slider") {
      b3PrismaticJointDef def = b3DefaultPrismaticJointDef();
      attach(from, b3Vec3_axisX, def.base);
      def.enableLimit = from.contains("limits");
      def.lowerTranslation = limits[0], def.upperTranslation = limits[1];
      def.enableMotor = !motor.empty();
      def.motorSpeed = motor.value("speed", 0.0f);
      def.maxMotorForce = motor.value("max_force", 0.0f);
      id = b3CreatePrismaticJoint(world_, &def);
    } else {
      b3DistanceJointDef def = b3DefaultDistanceJointDef();
      attach(from, b3Vec3_axisZ, def.base);
      def.length = b3Distance(vector_at(from, "anchor_a"), vector_at(from, "anchor_b"));
      id = b3CreateDistanceJoint(world_, &def);
    }
  }

  void finish_loading() { b3World_RebuildStaticTree(world_); }

  void act(const Json& action) {
    const std::string what = action.at("do");
    if (what == "add_body") return add_body(action.at("body"));
    if (what == "set_gravity") return b3World_SetGravity(world_, vector_at(action, "gravity"));
    if (what == "remove_joint") return b3DestroyJoint(joints_.at(action.at("joint")), true);
    if (what == "set_motor") return set_motor(joints_.at(action.at("joint")), action);
    const std::string name = action.at("body");
    const b3BodyId id = bodies_.at(name).id;
    if (what == "remove_body") {
      b3DestroyBody(id);
      bodies_.erase(name);
    } else if (what == "wake" || what == "sleep") {
      b3Body_SetAwake(id, what == "wake");
    } else if (what == "set_pose") {
      b3Body_SetTransform(
          id, vector_at(action, "position"),
          action.contains("rotation") ? rotation_of(action) : b3Body_GetRotation(id));
    } else if (what == "set_velocity") {
      if (action.contains("linear")) b3Body_SetLinearVelocity(id, vector_at(action, "linear"));
      if (action.contains("angular")) b3Body_SetAngularVelocity(id, vector_at(action, "angular"));
    } else if (what == "apply_impulse") {
      b3Body_ApplyLinearImpulseToCenter(id, vector_at(action, "impulse"), true);
    } else if (what == "set_type") {
      b3Body_SetType(id, body_type(action.at("type")));
    } else if (what == "set_shape") {
      std::vector<b3ShapeId> old(b3Body_GetShapeCount(id));
      b3Body_GetShapes(id, old.data(), old.size());
      for (b3ShapeId shape : old) b3DestroyShape(shape, false);
      set_shape(name, action.at("shape"));
    } else {
      throw Unsupported(what);
    }
  }

  void step() { b3World_Step(world_, settings_.time_step, settings_.substeps); }

  void collect_events(Json& out) {
    const b3ContactEvents contacts = b3World_GetContactEvents(world_);
    for (int i = 0; i < contacts.beginCount; ++i) {
      count_touch(out, "contact_begin", contacts.beginEvents[i].shapeIdA,
                  contacts.beginEvents[i].shapeIdB, 1);
    }
    for (int i = 0; i < contacts.endCount; ++i) {
      count_touch(out, "contact_end", contacts.endEvents[i].shapeIdA,
                  contacts.endEvents[i].shapeIdB, -1);
    }
    const b3SensorEvents sensors = b3World_GetSensorEvents(world_);
    for (int i = 0; i < sensors.beginCount; ++i) {
      const auto& event = sensors.beginEvents[i];
      count_touch(out, "sensor_enter", event.sensorShapeId, event.visitorShapeId, 1);
    }
    for (int i = 0; i < sensors.endCount; ++i) {
      const auto& event = sensors.endEvents[i];
      count_touch(out, "sensor_exit", event.sensorShapeId, event.visitorShapeId, -1);
    }
  }

  Json body_states() const {
    const auto plain = [](b3Vec3 v) { return Vec3{v.x, v.y, v.z}; };
    Json out = Json::object();
    for (const auto& [name, body] : bodies_) {
      if (b3Body_GetType(body.id) == b3_staticBody) continue;
      const b3Quat q = b3Body_GetRotation(body.id);
      out[name] = body_state(plain(b3Body_GetPosition(body.id)), {q.v.x, q.v.y, q.v.z, q.s},
                             plain(b3Body_GetLinearVelocity(body.id)),
                             plain(b3Body_GetAngularVelocity(body.id)), !b3Body_IsAwake(body.id));
    }
    return out;
  }

 private:
  struct Body {
    b3BodyId id;
    b3ShapeDef material;
    float mass;
  };

  void set_shape(const std::string& name, const Json& shape) {
    const Body& body = bodies_.at(name);
    add_shape(name, shape, b3Transform_identity);
    b3MassData data = b3Body_GetMassData(body.id);
    if (body.mass == 0 || data.mass == 0) return;
    data.inertia = b3MulSM(body.mass / data.mass, data.inertia);
    data.mass = body.mass;
    b3Body_SetMassData(body.id, data);
  }

  void add_shape(const std::string& name, const Json& given, b3Transform at) {
    const Json& shape = given.is_string() ? shapes_.at(given) : given;
    const Body& body = bodies_.at(name);
    const std::string type = shape.at("type");
    b3ShapeId id;
    if (type == "compound") {
      for (const Json& child : shape.at("children")) {
        add_shape(name, child.at("shape"), {vector_at(child, "position"), rotation_of(child)});
      }
      return;
    }
    if (type == "sphere") {
      const b3Sphere sphere{at.p, shape.at("radius")};
      id = b3CreateSphereShape(body.id, &body.material, &sphere);
    } else if (type == "capsule") {
      const float half = shape.at("half_height");
      const b3Capsule capsule{b3TransformPoint(at, {0, -half, 0}),
                              b3TransformPoint(at, {0, half, 0}), shape.at("radius")};
      id = b3CreateCapsuleShape(body.id, &body.material, &capsule);
    } else if (type == "box") {
      const b3Vec3 half = vector_at(shape, "half_extents");
      const b3BoxHull box = b3MakeTransformedBoxHull(half.x, half.y, half.z, at);
      id = b3CreateHullShape(body.id, &body.material, &box.base);
    } else if (type == "mesh") {
      id = b3CreateMeshShape(body.id, &body.material, build_mesh(shape), b3Vec3_one);
    } else {
      id = b3CreateTransformedHullShape(body.id, &body.material, hull_for(shape), at, b3Vec3_one);
    }
    if (events_) owner_[b3StoreShapeId(id)] = name;
  }

  const b3HullData* hull_for(const Json& shape) {
    b3HullData*& hull = hulls_[shape.dump()];
    if (hull) return hull;
    if (shape.at("type") == "cylinder") {
      const float half = shape.at("half_height");
      hull = b3CreateCylinder(2 * half, shape.at("radius"), -half, 32);
    } else {
      const std::vector<b3Vec3> points = points_of(shape.at("points"));
      hull = b3CreateHull(points.data(), points.size(), 40);
    }
    if (!hull) throw std::runtime_error("the hull could not be built");
    return hull;
  }

  static const b3MeshData* build_mesh(const Json& shape) {
    std::vector<b3Vec3> vertices = points_of(shape.at("vertices"));
    std::vector<int32_t> indices;
    for (const Json& corners : shape.at("triangles")) {
      indices.insert(indices.end(), corners.begin(), corners.end());
    }
    b3MeshDef def{};
    def.vertices = vertices.data(), def.vertexCount = vertices.size();
    def.indices = indices.data(), def.triangleCount = indices.size() / 3;
    def.weldVertices = def.identifyEdges = true;
    def.weldTolerance = 1e-4f;
    const b3MeshData* mesh = b3CreateMesh(&def, nullptr, 0);
    if (!mesh) throw std::runtime_error("the mesh could not be built");
    return mesh;
  }

  // Gives both bodies a frame at the anchor whose `joint_axis` lies along the scene's axis.
  void attach(const Json& from, b3Vec3 joint_axis, b3JointDef& def) const {
    const b3Vec3 axis = from.contains("axis") ? b3Normalize(vector_at(from, "axis")) : joint_axis;
    const b3Quat turn = b3ComputeQuatBetweenUnitVectors(joint_axis, axis);
    const auto frame = [&](b3BodyId body, const char* key) {
      const b3Transform world{vector_at(from, from.contains(key) ? key : "anchor"), turn};
      return b3InvMulTransforms(b3Body_GetTransform(body), world);
    };
    def.bodyIdA = bodies_.at(from.at("a")).id;
    def.bodyIdB = bodies_.at(from.at("b")).id;
    def.localFrameA = frame(def.bodyIdA, "anchor_a");
    def.localFrameB = frame(def.bodyIdB, "anchor_b");
  }

  static void set_motor(b3JointId id, const Json& action) {
    if (b3Joint_GetType(id) == b3_revoluteJoint) {
      b3RevoluteJoint_EnableMotor(id, true);
      b3RevoluteJoint_SetMotorSpeed(id, action.at("speed"));
      b3RevoluteJoint_SetMaxMotorTorque(id, action.at("max_force"));
    } else {
      b3PrismaticJoint_EnableMotor(id, true);
      b3PrismaticJoint_SetMotorSpeed(id, action.at("speed"));
      b3PrismaticJoint_SetMaxMotorForce(id, action.at("max_force"));
    }
  }

  // Box3D reports pairs of shapes; the trace wants pairs of bodies.
  void count_touch(Json& out, const char* type, b3ShapeId a, b3ShapeId b, int change) {
    const std::string &first = owner_.at(b3StoreShapeId(a)), &second = owner_.at(b3StoreShapeId(b));
    int& touching = touching_[std::minmax(first, second)];
    touching += change;
    if (touching == (change > 0 ? 1 : 0)) out.push_back(make_event(type, first, second));
  }

  const Json shapes_;
  const Settings settings_;
  const bool events_;
  b3WorldId world_;
  std::unordered_map<std::string, Body> bodies_;
  std::unordered_map<std::string, b3JointId> joints_;
  std::unordered_map<std::string, b3HullData*> hulls_;
  std::unordered_map<uint64_t, std::string> owner_;
  std::map<std::pair<std::string, std::string>, int> touching_;
};

}  // namespace
}  // namespace race

int main(int argc, char** argv) {
  // Its warnings would otherwise go in front of the summary.
  b3SetLogFcn([](const char* message) { std::fprintf(stderr, "%s\n", message); });
  return race::run_scene<race::Box3d>(argc, argv);
}
