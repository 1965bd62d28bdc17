// Runs a scene file on Rapier's WebAssembly build.
// NODE_PATH must name a node_modules folder that holds @dimforge/rapier3d-simd-compat.
//
// Where the JS API falls short of the format:
//   - A ball joint's cone is one limit on each of the two swing axes, so it is wider diagonally.
//   - A distance joint is a spring as stiff as Rapier's other joints.
import { createRequire } from "node:module";
import { need, race, Unsupported } from "./runner.mjs";

const R = createRequire(import.meta.url)("@dimforge/rapier3d-simd-compat");

const ZERO = [0, 0, 0];
const IDENTITY = [0, 0, 0, 1];
const RIGID_MOTOR_GAIN = 1e9; // Leaves max_force as a motor's only bound.
const RIGID_SPRING_RATE = 2 * Math.PI * 1e6; // Rapier's default for joints, in rad/s.

function lookUp(map, name, what) {
  if (!map.has(name)) throw new Error(`unknown ${what}: ${name}`);
  return map.get(name);
}

const vec = ([x, y, z]) => ({ x, y, z });
const quat = ([x, y, z, w]) => ({ x, y, z, w });
const xyz = (v) => [v.x, v.y, v.z];
const conjugate = (q) => ({ x: -q.x, y: -q.y, z: -q.z, w: q.w });

function multiply(a, b) {
  return {
    x: a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
    y: a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
    z: a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
    w: a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
  };
}

function localPoint(body, [x, y, z]) {
  const p = body.translation();
  const q = body.rotation();
  const offset = { x: x - p.x, y: y - p.y, z: z - p.z, w: 0 };
  return vec(xyz(multiply(multiply(conjugate(q), offset), q)));
}

// A rotation that takes X, which is the free axis of Rapier's joints, to the given axis.
function frameAlong([x, y, z]) {
  const w = Math.hypot(x, y, z) + x;
  const norm = Math.hypot(w, y, z);
  return norm < 1e-9 ? quat([0, 1, 0, 0]) : quat([0, -z / norm, y / norm, w / norm]);
}

// Each group is a member of a different 8 of the 16 bits and accepts the other 8. Two such sets
// never contain each other, so only equal groups are filtered out, and no JS hook is needed.
class GroupMasks {
  #masks = new Map([[0, 0xffffffff]]);
  #bits = 0;

  of(group) {
    if (!this.#masks.has(group)) {
      do {
        if (++this.#bits > 0xffff) throw new Unsupported("more than 12870 groups");
      } while (this.#bits.toString(2).replaceAll("0", "").length !== 8);
      this.#masks.set(group, ((this.#bits << 16) | (~this.#bits & 0xffff)) >>> 0);
    }
    return this.#masks.get(group);
  }
}

function bodyType(name) {
  if (name === "dynamic") return R.RigidBodyType.Dynamic;
  if (name === "static") return R.RigidBodyType.Fixed;
  if (name === "kinematic") return R.RigidBodyType.KinematicVelocityBased;
  throw new Error(`unknown body type: ${name}`);
}

function setMotor(joint, motor) {
  joint.configureMotorVelocity(need(motor, "speed"), RIGID_MOTOR_GAIN);
  joint.setMotorMaxForce(need(motor, "max_force"));
}

class Engine {
  #world;
  #canSleep;
  #events;
  #shapeSpecs;
  #sharedShapes = new Map();
  #groups = new GroupMasks();
  #bodies = new Map();
  #joints = new Map();
  #owners = new Map(); // By collider handle. Outlives the body, whose last events come later.

  constructor(scene, settings, wantsEvents) {
    this.#world = new R.World(vec(settings.gravity));
    this.#world.timestep = settings.time_step;
    this.#world.numSolverIterations = settings.substeps;
    this.#canSleep = settings.sleep;
    this.#events = wantsEvents ? new R.EventQueue(true) : undefined;
    this.#shapeSpecs = new Map(Object.entries(scene.shapes ?? {}));
    for (const name of this.#shapeSpecs.keys()) this.#shape(name);
  }

  #newShape(given) {
    const spec = typeof given === "string" ? lookUp(this.#shapeSpecs, given, "shape") : given;
    switch (spec.type) {
      case "sphere":
        return new R.Ball(need(spec, "radius"));
      case "box":
        return new R.Cuboid(...need(spec, "half_extents"));
      case "capsule":
        return new R.Capsule(need(spec, "half_height"), need(spec, "radius"));
      case "cylinder":
        return new R.Cylinder(need(spec, "half_height"), need(spec, "radius"));
      case "hull":
        return new R.ConvexPolyhedron(new Float32Array(need(spec, "points").flat()), null);
      case "mesh":
        return new R.TriMesh(
          new Float32Array(need(spec, "vertices").flat()),
          new Uint32Array(need(spec, "triangles").flat()),
          R.TriMeshFlags.FIX_INTERNAL_EDGES,
        );
      case "compound":
        return new R.Compound(
          need(spec, "children").map((child) => this.#newShape(need(child, "shape"))),
          spec.children.map((child) => vec(child.position ?? ZERO)),
          spec.children.map((child) => quat(child.rotation ?? IDENTITY)),
        );
      default:
        throw new Error(`unknown shape type: ${spec.type}`);
    }
  }

  // The bindings rebuild a shape for each collider and then free it. Pinning a named shape lets
  // colliders share it, as they would in Rust.
  #shape(given) {
    if (this.#sharedShapes.has(given)) return this.#sharedShapes.get(given);
    const shape = this.#newShape(given);
    const raw = shape.intoRaw();
    if (!raw) throw new Error(`invalid shape: ${given.type ?? given}`);
    shape.intoRaw = () => raw;
    if (typeof given === "string") {
      raw.free = () => {};
      this.#sharedShapes.set(given, shape);
    }
    return shape;
  }

  addBody(spec) {
    const name = need(spec, "name");
    if (this.#bodies.has(name)) throw new Error(`duplicate body: ${name}`);
    const free = (axis) => !spec.lock?.includes(axis);
    const body = this.#world.createRigidBody(
      new R.RigidBodyDesc(bodyType(spec.type ?? "dynamic"))
        .setTranslation(...(spec.position ?? ZERO))
        .setRotation(quat(spec.rotation ?? IDENTITY))
        .setLinvel(...(spec.linear_velocity ?? ZERO))
        .setAngvel(vec(spec.angular_velocity ?? ZERO))
        .setLinearDamping(spec.linear_damping ?? 0)
        .setAngularDamping(spec.angular_damping ?? 0)
        .setCanSleep(this.#canSleep && (spec.can_sleep ?? true))
        .setSleeping(spec.asleep ?? false)
        .setCcdEnabled(spec.bullet ?? false)
        .enabledTranslations(free("x"), free("y"), free("z"))
        .enabledRotations(free("rx"), free("ry"), free("rz")),
    );

    const sensor = spec.sensor ?? false;
    const collider = new R.ColliderDesc(this.#shape(need(spec, "shape")))
      .setFriction(Math.sqrt(spec.friction ?? 0.6)) // The product is then the geometric mean.
      .setFrictionCombineRule(R.CoefficientCombineRule.Multiply)
      .setRestitution(spec.restitution ?? 0)
      .setRestitutionCombineRule(R.CoefficientCombineRule.Max)
      .setCollisionGroups(this.#groups.of(spec.group ?? 0))
      .setSensor(sensor);
    if (spec.mass === undefined) collider.setDensity(spec.density ?? 1000);
    else collider.setMass(spec.mass);
    if (sensor) {
      const { DEFAULT, KINEMATIC_FIXED, KINEMATIC_KINEMATIC } = R.ActiveCollisionTypes;
      collider.setActiveCollisionTypes(DEFAULT | KINEMATIC_FIXED | KINEMATIC_KINEMATIC);
    }
    if (this.#events) collider.setActiveEvents(R.ActiveEvents.COLLISION_EVENTS);
    const { handle } = this.#world.createCollider(collider, body);
    if (this.#events) this.#owners.set(handle, { name, sensor });
    this.#bodies.set(name, body);
  }

  addJoint(spec) {
    const a = lookUp(this.#bodies, need(spec, "a"), "body");
    const b = lookUp(this.#bodies, need(spec, "b"), "body");
    const joint =
      spec.type === "distance" ? this.#distanceJoint(spec, a, b) : this.#framedJoint(spec, a, b);
    joint.setContactsEnabled(false);
    this.#joints.set(need(spec, "name"), joint);
  }

  #distanceJoint(spec, a, b) {
    const [from, to] = [need(spec, "anchor_a"), need(spec, "anchor_b")];
    const data = R.JointData.spring(
      Math.hypot(...from.map((value, i) => value - to[i])),
      RIGID_SPRING_RATE ** 2,
      2 * RIGID_SPRING_RATE,
      localPoint(a, from),
      localPoint(b, to),
    );
    const joint = this.#world.createImpulseJoint(data, a, b, false);
    const { raw } = this.#world.impulseJoints;
    raw.jointConfigureMotorModel(joint.handle, R.JointAxis.LinX, R.MotorModel.AccelerationBased);
    return joint;
  }

  #framedJoint(spec, a, b) {
    const [origin, x, identity] = [vec(ZERO), vec([1, 0, 0]), quat(IDENTITY)];
    let data;
    if (spec.type === "fixed") data = R.JointData.fixed(origin, identity, origin, identity);
    else if (spec.type === "ball") data = R.JointData.spherical(origin, origin);
    else if (spec.type === "hinge") data = R.JointData.revolute(origin, origin, x);
    else if (spec.type === "slider") data = R.JointData.prismatic(origin, origin, x);
    else throw new Error(`unknown joint type: ${spec.type}`);

    const joint = this.#world.createImpulseJoint(data, a, b, false);
    const anchor = need(spec, "anchor");
    const frame = spec.axis ? frameAlong(spec.axis) : identity;
    joint.setLocalFrame1(localPoint(a, anchor), multiply(conjugate(a.rotation()), frame));
    joint.setLocalFrame2(localPoint(b, anchor), multiply(conjugate(b.rotation()), frame));
    if (spec.limits) joint.setLimits(...spec.limits);
    if (spec.motor) setMotor(joint, spec.motor);
    if (spec.cone !== undefined) {
      for (const axis of [R.JointAxis.AngY, R.JointAxis.AngZ]) {
        this.#world.impulseJoints.raw.jointSetLimits(joint.handle, axis, -spec.cone, spec.cone);
      }
    }
    return joint;
  }

  #joint(name) {
    const joint = lookUp(this.#joints, name, "joint");
    if (!joint.isValid()) throw new Error(`removed joint: ${name}`);
    return joint;
  }

  act(action) {
    const body = () => lookUp(this.#bodies, need(action, "body"), "body");
    switch (action.do) {
      case "add_body":
        return this.addBody(need(action, "body"));
      case "remove_body":
        this.#world.removeRigidBody(body());
        return this.#bodies.delete(action.body);
      case "wake":
        return body().wakeUp();
      case "sleep":
        return body().sleep();
      case "set_pose":
        body().setTranslation(vec(need(action, "position")), true);
        if (action.rotation) body().setRotation(quat(action.rotation), true);
        return;
      case "set_velocity":
        if (action.linear) body().setLinvel(vec(action.linear), true);
        if (action.angular) body().setAngvel(vec(action.angular), true);
        return;
      case "apply_impulse":
        return body().applyImpulse(vec(need(action, "impulse")), true);
      case "set_type":
        return body().setBodyType(bodyType(action.type), true);
      case "set_shape":
        return body()
          .collider(0)
          .setShape(this.#shape(need(action, "shape")));
      case "set_gravity":
        this.#world.gravity = vec(need(action, "gravity"));
        return;
      case "remove_joint":
        return this.#world.removeImpulseJoint(this.#joint(action.joint), true);
      case "set_motor":
        return setMotor(this.#joint(action.joint), action);
      default:
        throw new Error(`unknown action: ${action.do}`);
    }
  }

  // World.step makes this same call, then walks every body, collider and joint in JS to find the
  // ones that soft bodies added or removed. Scenes have no soft bodies.
  step() {
    const w = this.#world;
    w.physicsPipeline.step(
      w.gravity,
      w.integrationParameters,
      w.islands,
      w.broadPhase,
      w.narrowPhase,
      w.bodies,
      w.colliders,
      w.softBodies,
      w.impulseJoints,
      w.multibodyJoints,
      w.ccdSolver,
      this.#events,
    );
  }

  collectEvents(events) {
    this.#events.drainCollisionEvents((first, second, started) => {
      let [a, b] = [this.#owners.get(first), this.#owners.get(second)];
      if (b.sensor && !a.sensor) [a, b] = [b, a];
      const types = a.sensor ? ["sensor_enter", "sensor_exit"] : ["contact_begin", "contact_end"];
      events.push({ type: types[started ? 0 : 1], a: a.name, b: b.name });
    });
  }

  bodies() {
    const states = Object.create(null);
    for (const [name, body] of this.#bodies) {
      if (body.isFixed()) continue;
      const q = body.rotation();
      states[name] = {
        p: xyz(body.translation()),
        q: [...xyz(q), q.w],
        v: xyz(body.linvel()),
        w: xyz(body.angvel()),
        asleep: body.isSleeping(),
      };
    }
    return states;
  }
}

await race(async (scene, settings, tracing) => {
  await R.init();
  const engine = new Engine(scene, settings, tracing);
  for (const body of need(scene, "bodies")) engine.addBody(body);
  for (const joint of scene.joints ?? []) engine.addJoint(joint);
  const actions = Array.from({ length: scene.steps + 1 }, () => []);
  for (const action of scene.actions ?? []) {
    if (!actions[action.after]) throw new Error(`action outside the run: ${action.after}`);
    actions[action.after].push(action);
  }
  return {
    name: `Rapier JS ${R.version()}`,
    step(step) {
      for (const action of actions[step]) engine.act(action);
      engine.step();
    },
    bodies: () => engine.bodies(),
    collectEvents: (events) => engine.collectEvents(events),
  };
});
