// Plays a scene file through the package, with the calls that `skerry run` makes. It trusts the
// scene, and knows no model files, robots or lists of time steps.

import { Shape, World } from "skerry";

const camel = (word) => word.replace(/_([a-z])/g, (_, letter) => letter.toUpperCase());

/** The same data, with the package's spelling of its keys, limits and mixing rules. */
function respelt(value) {
  if (Array.isArray(value)) return typeof value[0] === "number" ? value : value.map(respelt);
  if (typeof value !== "object" || value === null) return value;
  const entry = ([key, item]) => {
    if (key === "limits") return [key, { low: item[0], high: item[1] }];
    return [camel(key), key.endsWith("_mixing") ? camel(item) : respelt(item)];
  };
  return Object.fromEntries(Object.entries(value).map(entry));
}

export class ScenePlayer {
  /** Ids by name. */
  bodies = new Map();
  joints = new Map();
  #scene;
  #shapes = new Map();
  #actions = new Map();
  #moves = new Map();
  #stepsDone = 0;

  constructor(scene) {
    const { timeStep = 1 / 60, sleep = true, ...settings } = respelt(scene.settings ?? {});
    this.#scene = scene;
    this.timeStep = timeStep;
    this.world = new World(settings);
    if (!sleep) this.world.updateSettings({ sleepWhen: { linear: -1 } });
    for (const name of Object.keys(scene.shapes ?? {})) this.#shape(name);
    for (const body of scene.bodies) this.#addBody(respelt(body));
    for (const joint of scene.joints ?? []) this.#addJoint(respelt(joint));
    for (const { after, ...action } of scene.actions ?? []) {
      if (!this.#actions.has(after)) this.#actions.set(after, []);
      this.#actions.get(after).push(respelt(action));
    }
  }

  step() {
    for (const action of this.#actions.get(this.#stepsDone++) ?? []) this.#act(action);
    if (this.#scene.fluid) {
      const fluid = respelt(this.#scene.fluid);
      for (const body of this.world.bodies()) this.world.applyBuoyancy(body, fluid, this.timeStep);
    }
    this.world.step(this.timeStep);
    if (this.#moves.size > 0) this.world.moveCharacters([...this.#moves.values()], this.timeStep);
    for (const move of this.#moves.values()) move.jump = 0;
  }

  #shape(given) {
    if (typeof given !== "string") {
      let shape = this.#bareShape(given);
      if (given.materials) shape = shape.withMaterials(given.materials, given.materialIndices);
      for (const [firstX, firstZ] of given.holes ?? []) {
        shape = shape.withHoles({ firstX, firstZ, countX: 1, countZ: 1 }, [1]);
      }
      return shape;
    }
    if (!this.#shapes.has(given)) {
      this.#shapes.set(given, this.#shape(respelt(this.#scene.shapes[given])));
    }
    return this.#shapes.get(given);
  }

  #bareShape(spec) {
    const { heights, scale } = spec;
    switch (spec.type) {
      case "box":
        return Shape.box(spec.halfExtents);
      case "tapered_capsule":
        return Shape.taperedCapsule(spec.bottomRadius, spec.topRadius, spec.halfHeight);
      case "hull":
        return Shape.hull(spec.points);
      case "mesh":
        return Shape.mesh(spec.vertices, spec.triangles);
      case "height_field":
        return Shape.heightField(heights.flat(), heights.length, heights[0].length, spec.cell);
      case "compound":
        return Shape.compound(
          spec.children.map((child) => ({ ...child, shape: this.#shape(child.shape) })),
        );
      case "scaled":
        return this.#shape(spec.shape).scaled(Array.isArray(scale) ? scale : [scale, scale, scale]);
      default:
        return Shape[spec.type](spec.radius, spec.halfHeight);
    }
  }

  #addBody({ name, type, shape, vehicle, layers, mask, group, ...rest }) {
    const def = { ...rest, filter: { layers, mask, group } };
    const isCharacter = type === "character";
    const body = isCharacter
      ? this.world.addCharacter(def)
      : this.world.addBody({ ...def, type, shape: this.#shape(shape) });
    if (isCharacter) this.#moves.set(body, { character: body });
    if (vehicle) this.world.setVehicle(body, vehicle);
    this.bodies.set(name, body);
  }

  #addJoint({ name, a, b, jointA, jointB, anchorA, anchor = anchorA, ...rest }) {
    const ends = { a: this.bodies.get(a), b: this.bodies.get(b) };
    const coupled = { jointA: this.joints.get(jointA), jointB: this.joints.get(jointB) };
    this.joints.set(name, this.world.addJoint({ ...rest, ...ends, ...coupled, anchor }));
  }

  #act({ do: verb, body: bodyName, joint: jointName, a, b, ...rest }) {
    const { world } = this;
    const [body, joint] = [this.bodies.get(bodyName), this.joints.get(jointName)];
    const rotation = () => rest.rotation ?? world.body(body).rotation;
    switch (verb) {
      case "add_body":
        return this.#addBody(bodyName);
      case "add_joint":
        return this.#addJoint(jointName);
      case "remove_body":
        this.bodies.delete(bodyName);
        this.#moves.delete(body);
        return world.removeBody(body);
      case "set_pose":
        return world.setPose(body, rest.position, rotation());
      case "set_velocity": {
        const now = world.body(body);
        return world.setVelocity(
          body,
          rest.linear ?? now.linearVelocity,
          rest.angular ?? now.angularVelocity,
        );
      }
      case "apply_impulse":
        return world.applyImpulse(body, rest.impulse);
      case "set_enabled":
        return world.setEnabled(body, rest.enabled);
      case "move_kinematic":
        return world.moveKinematic(body, rest.position, rotation(), rest.time ?? this.timeStep);
      case "set_pair_rule":
        return world.setPairRule(this.bodies.get(a), this.bodies.get(b), rest);
      case "apply_blast":
        return world.applyBlast(rest);
      case "move_character":
        return this.#moves.set(body, {
          height: this.#moves.get(body).height,
          ...rest,
          character: body,
        });
      case "set_wheel_controls":
        return world.setWheelControls(body, rest.controls);
      case "set_motor":
        return world.updateJoint(joint, { motor: rest });
      case "set_target":
        return world.setJointTargets([{ ...rest, joint }]);
      default:
        throw new Error(`unknown action: ${verb}`);
    }
  }
}
