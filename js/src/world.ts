import { call, callFor, callForList, put } from "./calls.js";
import {
  array,
  bool,
  type Codec,
  fieldsOf,
  indexOfWord,
  integer,
  isA,
  isList,
  number,
  uint32,
  uint64,
} from "./codec.js";
import * as layout from "./definition_layouts.js";
import type * as D from "./definitions.js";
import { refuse, refuseField, SkerryError } from "./error.js";
import { eventsOf } from "./events.js";
import {
  bodies,
  body,
  cast,
  filter,
  fullPose,
  joint,
  maybePoint,
  oneOrMore,
  placed,
  ray,
  sized,
  sizedList,
  vector,
} from "./parameters.js";
import * as report from "./report_layouts.js";
import type * as R from "./reports.js";
import { addressOf, Owned, Resource } from "./resource.js";
import { engine } from "./runtime.js";
import { scratch, withScratch } from "./scratch.js";
import { adoptShape, type Shape } from "./shape.js";
import { emptySnapshot, type Snapshot } from "./snapshot.js";

/** The numbers of one pose in `World.poses`: x, y, z, and then the rotation's x, y, z, w. */
export const POSE_LENGTH = 7;

type Filter = Partial<D.QueryFilter>;
type Bodies = D.BodyIds;

const NO_EXECUTOR = 0;
const newBody = layout.fresh("body_def", layout.bodyDef);

function unlessMiss<T extends R.SurfacePoint>(found: T): T | null {
  return found.body ? found : null;
}

/** A world of rigid bodies. An edit wakes whatever it could set moving. */
export class World extends Resource {
  readonly events: R.Events = eventsOf(() => this.#address);

  constructor(settings?: D.Some<D.Settings>) {
    super(
      new Owned(
        "world",
        callFor("world_create", uint32, (at) => [at]),
      ),
    );
    try {
      if (settings !== undefined) this.updateSettings(settings);
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  get #address(): number {
    return addressOf("world", this);
  }

  // The world's address is taken last, since a getter in a parameter could dispose of it.
  #with(parameters: number[]): number[] {
    return [this.#address, ...parameters];
  }

  #call(name: string, parameters: () => number[]): void {
    call(`world_${name}`, () => this.#with(parameters()));
  }

  /** The last parameter is the result's address. */
  #get<T>(name: string, codec: Codec<T>, parameters: () => number[] = () => []): T {
    return callFor(`world_${name}`, codec, (at) => this.#with([...parameters(), at]));
  }

  /** The last parameters are the result's address and size. */
  #getSized<T>(name: string, codec: Codec<T>, parameters: () => number[] = () => []): T {
    return callFor(`world_${name}`, codec, (at) => this.#with([...parameters(), at, codec.size]));
  }

  #getIds<T>(name: string, codec: Codec<T>, parameters: () => number[] = () => []): T[] {
    return callForList(`world_${name}`, codec, (...list) => this.#with([...parameters(), ...list]));
  }

  #getList<T>(name: string, codec: Codec<T>, parameters: () => number[]): T[] {
    return callForList(`world_${name}`, codec, (items, ...rest) =>
      this.#with([...parameters(), items, codec.size, ...rest]),
    );
  }

  /** A call that gives one struct for each of some bodies. */
  #getEach<T>(name: string, codec: Codec<T>, ids: Bodies): T[] {
    if (!isList(ids)) refuse("a list", ids, "bodies");
    const all = array(codec, ids.length);
    return callFor(`world_${name}`, all, (at) => this.#with([...bodies(ids), at, codec.size]));
  }

  /** Reads a struct, changes the given fields, and hands it back. */
  #update(
    getter: string,
    setter: string,
    codec: Codec<unknown>,
    changes: unknown,
    owner: () => number[],
  ): void {
    this.#call(setter, () => {
      const parameters = [...owner(), scratch(codec.size), codec.size];
      this.#call(getter, () => parameters);
      codec.write(parameters.at(-2) as number, fieldsOf(changes, "changes"));
      return parameters;
    });
  }

  // The whole world.

  /** Advances by so many seconds. */
  step(timeStep: number): void {
    this.#call("step", () => [number(timeStep, "timeStep"), NO_EXECUTOR]);
  }

  settings(): D.Settings {
    return this.#getSized("settings", layout.settings);
  }

  updateSettings(changes: D.Some<D.Settings>): void {
    this.#update("settings", "set_settings", layout.settings, changes, () => []);
  }

  /** Subtracts `origin` from every position. */
  shiftOrigin(origin: D.Vec3Like): void {
    this.#call("shift_origin", () => [vector(origin, "origin")]);
  }

  statistics(): R.Statistics {
    return this.#getSized("statistics", report.statistics);
  }

  /** Pass an old snapshot to reuse its memory. */
  snapshot(into: Snapshot = emptySnapshot()): Snapshot {
    this.#call("snapshot", () => [addressOf("snapshot", into, "into")]);
    return into;
  }

  /** After this, the same calls give the same bits, ids and events. */
  restore(snapshot: Snapshot): void {
    this.#call("restore", () => [addressOf("snapshot", snapshot)]);
  }

  /** Of every body's id, pose, velocity and sleep state. It equals C++'s `state_hash()`. */
  stateHash(): bigint {
    return this.#get("state_hash", uint64);
  }

  // Bodies.

  addBody(def: D.BodyDef): D.BodyId {
    return this.#get("add_body", layout.bodyId, () => sized(newBody, fieldsOf(def, "def")));
  }

  /** Adds all or none. */
  addBodies(defs: readonly D.BodyDef[]): D.BodyId[] {
    return this.#addAll("add_bodies", defs);
  }

  /** As `addBodies`, but contacts that these have at rest make no event. */
  loadChunk(defs: readonly D.BodyDef[]): D.BodyId[] {
    return this.#addAll("load_chunk", defs);
  }

  #addAll(name: string, defs: readonly D.BodyDef[]): D.BodyId[] {
    if (!isList(defs)) refuse("a list", defs, "defs");
    return this.#get(name, array(layout.bodyId, defs.length), () =>
      sizedList(newBody, defs, "defs"),
    );
  }

  /** With its joints. */
  removeBody(id: D.BodyId): void {
    this.#call("remove_body", () => [body(id)]);
  }

  /** Removes all or none. */
  unloadChunk(ids: Bodies): void {
    this.#call("unload_chunk", () => bodies(ids));
  }

  /** Oldest first. */
  bodies(): D.BodyId[] {
    return this.#getIds("bodies", layout.bodyId);
  }

  body(id: D.BodyId): R.BodyState {
    return this.#getSized("body", report.bodyState, () => [body(id)]);
  }

  states(ids: Bodies): R.BodyState[] {
    return this.#getEach("states", report.bodyState, ids);
  }

  /** POSE_LENGTH numbers for each body. They go at the start of `into`, if that is given. */
  poses(ids: Bodies, into?: Float32Array): Float32Array {
    return withScratch(() => {
      const [items, count] = bodies(ids);
      const length = POSE_LENGTH * count;
      const result = into ?? new Float32Array(length);
      if (!isA(Float32Array, result) || result.length < length) {
        refuse(`a Float32Array of at least ${length}`, into, "into");
      }
      const poses = scratch(layout.pose.size * count);
      this.#call("poses", () => [items, count, poses]);
      result.set(new Float32Array(engine().HEAPU8.buffer, poses, length));
      return result;
    });
  }

  motions(ids: Bodies): R.Motion[] {
    return this.#getEach("motions", report.motion, ids);
  }

  /** Of the body, at a point in the world frame. */
  velocityAt(id: D.BodyId, point: D.Vec3Like): D.Vec3 {
    return this.#get("velocity_at", layout.vec3, () => [body(id), vector(point, "point")]);
  }

  material(id: D.BodyId, part = 0): D.Material {
    return this.#get("material", layout.material, () => [
      body(id),
      integer(part, 0, 2 ** 32 - 1, "part"),
    ]);
  }

  contacts(id: D.BodyId): R.Contact[] {
    return this.#getList("contacts", report.contact, () => [body(id)]);
  }

  /** The definition of the body as it is now. */
  bodyDef(id: D.BodyId): D.BodyProperties & { shape: Shape } {
    const def = this.#getSized("get_body_def", layout.bodyDef, () => [body(id)]);
    return { ...def, shape: adoptShape(this.#get("body_shape", uint32, () => [body(id)])) };
  }

  /** Changes the fields that are given. */
  updateBody(id: D.BodyId, changes: Partial<D.BodyDef>): void {
    this.#update("get_body_def", "set_body_def", layout.bodyDef, changes, () => [body(id)]);
  }

  setPose(id: D.BodyId, position: D.Vec3Like, rotation: D.QuatLike): void {
    this.#call("set_pose", () => [body(id), fullPose(position, rotation)]);
  }

  setVelocity(id: D.BodyId, linear: D.Vec3Like, angular: D.Vec3Like): void {
    this.#call("set_velocity", () => [
      body(id),
      vector(linear, "linear"),
      vector(angular, "angular"),
    ]);
  }

  /** Keeps a given mass, and else the density. */
  setShape(id: D.BodyId, shape: Shape): void {
    this.#call("set_shape", () => [body(id), addressOf("shape", shape)]);
  }

  setType(id: D.BodyId, type: D.BodyType): void {
    this.#call("set_type", () => [body(id), indexOfWord(layout.BODY_TYPES, type, "type")]);
  }

  /** A body that is switched off takes no part in steps or queries. */
  setEnabled(id: D.BodyId, enabled: boolean): void {
    this.#call("set_enabled", () => [body(id), uint32.read(put(bool, enabled, "enabled"))]);
  }

  /** Gives a kinematic body the velocity that takes it there in that time. It keeps it. */
  moveKinematic(id: D.BodyId, position: D.Vec3Like, rotation: D.QuatLike, timeStep: number): void {
    this.#call("move_kinematic", () => [
      body(id),
      fullPose(position, rotation),
      number(timeStep, "timeStep"),
    ]);
  }

  /** Replaces the rule of the pair. `{}` removes it. */
  setPairRule(a: D.BodyId, b: D.BodyId, rule: D.Some<D.PairRule>): void {
    const codec = layout.fresh("pair_rule", layout.pairRule);
    this.#call("set_pair_rule", () => [body(a, "a"), body(b, "b"), ...sized(codec, rule, "rule")]);
  }

  pairRule(a: D.BodyId, b: D.BodyId): D.PairRule {
    return this.#getSized("get_pair_rule", layout.pairRule, () => [body(a, "a"), body(b, "b")]);
  }

  // Forces act through the next step. `point` is in the world frame, and defaults to the centre of mass.

  applyForce(id: D.BodyId, force: D.Vec3Like, point?: D.Vec3Like): void {
    this.#call("apply_force", () => [body(id), vector(force, "force"), maybePoint(point)]);
  }

  applyTorque(id: D.BodyId, torque: D.Vec3Like): void {
    this.#call("apply_torque", () => [body(id), vector(torque, "torque")]);
  }

  applyImpulse(id: D.BodyId, impulse: D.Vec3Like, point?: D.Vec3Like): void {
    this.#call("apply_impulse", () => [body(id), vector(impulse, "impulse"), maybePoint(point)]);
  }

  applyAngularImpulse(id: D.BodyId, impulse: D.Vec3Like): void {
    this.#call("apply_angular_impulse", () => [body(id), vector(impulse, "impulse")]);
  }

  applyBlast(blast: D.Some<D.Blast> & Omit<D.Blast, "center">, only?: Filter): void {
    this.#call("apply_blast", () => [...sized(layout.blast, blast, "blast"), ...filter(only)]);
  }

  /** Lift and drag, through the next step, which has that length. */
  applyBuoyancy(id: D.BodyId, fluid: D.Some<D.Fluid>, timeStep: number): void {
    const codec = layout.fresh("fluid", layout.fluid);
    this.#call("apply_buoyancy", () => [
      body(id),
      ...sized(codec, fluid, "fluid"),
      number(timeStep, "timeStep"),
    ]);
  }

  // Sleep. Each call takes along every body that is linked to the ones named.

  wake(ids: D.BodyId | Bodies): void {
    this.#call("wake", () => oneOrMore(ids));
  }

  sleep(ids: D.BodyId | Bodies): void {
    this.#call("sleep", () => oneOrMore(ids));
  }

  whyAwake(id: D.BodyId): R.AwakeReport {
    return withScratch(() => {
      const at = scratch(report.awakeReport.size);
      const waitsFor = this.#getIds("why_awake", layout.bodyId, () => [
        body(id),
        at,
        report.awakeReport.size,
      ]);
      return { ...report.awakeReport.read(at), waitsFor };
    });
  }

  // Joints.

  addJoint(def: D.JointDef): D.JointId {
    const known = [...layout.jointPlacement.names, ...layout.jointTuning.names];
    const placement: Record<string, unknown> = {};
    const tuning: Record<string, unknown> = {};
    for (const [name, value] of Object.entries(fieldsOf(def, "def"))) {
      if (!known.includes(name)) refuseField(name, known);
      (layout.jointPlacement.names.includes(name) ? placement : tuning)[name] = value;
    }
    if (def.type === undefined) throw new SkerryError("invalidArgument", "type", "is missing");
    return this.#get("add_joint", layout.jointId, () => [
      ...sized(layout.fresh("joint_def", layout.jointPlacement), placement),
      ...sized(layout.fresh("joint_tuning", layout.jointTuning), tuning),
    ]);
  }

  removeJoint(id: D.JointId): void {
    this.#call("remove_joint", () => [joint(id)]);
  }

  /** Oldest first. */
  joints(): D.JointId[] {
    return this.#getIds("joints", layout.jointId);
  }

  joint(id: D.JointId): R.JointState {
    return this.#getSized("joint", report.jointState, () => [joint(id)]);
  }

  /** As it is now, with a frame in each body. */
  jointDef(id: D.JointId): D.JointPlacement & D.JointTuning {
    return {
      ...this.#getSized("get_joint_def", layout.jointPlacement, () => [joint(id)]),
      ...this.#getSized("joint_tuning", layout.jointTuning, () => [joint(id)]),
    };
  }

  /** Changes the fields that are given. Null takes a limit, motor or the like away. */
  updateJoint(id: D.JointId, changes: D.Some<D.JointTuning>): void {
    this.#update("joint_tuning", "tune_joint", layout.jointTuning, changes, () => [joint(id)]);
  }

  /** Sets all or none. */
  setJointTargets(targets: readonly (D.Some<D.JointTarget> & { joint: D.JointId })[]): void {
    const codec = layout.fresh("joint_target", layout.jointTarget);
    this.#call("set_joint_targets", () => sizedList(codec, targets, "targets"));
  }

  // Characters and vehicles.

  /** An upright capsule that walks. It is a kinematic body. */
  addCharacter(def: D.Some<D.CharacterDef> = {}): D.BodyId {
    const codec = layout.fresh("character_def", layout.characterDef);
    return this.#get("add_character", layout.bodyId, () => sized(codec, fieldsOf(def, "def")));
  }

  character(id: D.BodyId): R.CharacterState {
    return this.#getSized("character", report.characterState, () => [body(id, "character")]);
  }

  characterDef(id: D.BodyId): D.CharacterDef {
    return this.#getSized("get_character_def", layout.characterDef, () => [body(id, "character")]);
  }

  /** Call it after each step. It moves all or none. */
  moveCharacters(
    moves: readonly (D.Some<D.CharacterMove> & { character: D.BodyId })[],
    timeStep: number,
  ): void {
    this.#call("move_characters", () => [
      ...sizedList(layout.characterMove, moves, "moves"),
      number(timeStep, "timeStep"),
      NO_EXECUTOR,
    ]);
  }

  /** Puts a body on wheels, in place of any that it has. */
  setVehicle(id: D.BodyId, def: D.VehicleDef): void {
    const { wheels, ...axes } = fieldsOf(def, "def");
    this.#call("set_vehicle", () => [
      body(id),
      ...sized(layout.fresh("vehicle_def", layout.vehicleAxes), axes),
      ...sizedList(layout.fresh("wheel_def", layout.wheelDef), wheels, "wheels"),
    ]);
  }

  /** One for each wheel. They hold until they are changed. */
  setWheelControls(id: D.BodyId, controls: D.Some<D.WheelControl[]>): void {
    this.#call("set_wheel_controls", () => [
      body(id),
      ...sizedList(layout.wheelControl, controls, "controls"),
    ]);
  }

  wheels(id: D.BodyId): R.WheelState[] {
    return this.#getList("wheels", report.wheelState, () => [body(id)]);
  }

  // Queries. They see sleepers and every edit so far, and wake nothing.

  /** The first hit on the segment from `origin` to `origin + translation`, or null. */
  castRay(origin: D.Vec3Like, translation: D.Vec3Like, only?: Filter): R.Hit | null {
    return unlessMiss(
      this.#getSized("cast_ray", report.hit, () => [ray(origin, translation), ...filter(only)]),
    );
  }

  /** One hit for each body, nearest first. */
  castRayAll(origin: D.Vec3Like, translation: D.Vec3Like, only?: Filter): R.Hit[] {
    return this.#getList("cast_ray_all", report.hit, () => [
      ray(origin, translation),
      ...filter(only),
    ]);
  }

  /** The first hit of a convex or compound shape that moves without turning, or null. */
  castShape(
    shape: Shape,
    pose: D.Some<D.Pose>,
    translation: D.Vec3Like,
    only?: Filter,
  ): R.Hit | null {
    return unlessMiss(
      this.#getSized("cast_shape", report.hit, () => cast(shape, pose, translation, only)),
    );
  }

  castShapeAll(
    shape: Shape,
    pose: D.Some<D.Pose>,
    translation: D.Vec3Like,
    only?: Filter,
  ): R.Hit[] {
    return this.#getList("cast_shape_all", report.hit, () => cast(shape, pose, translation, only));
  }

  /** Oldest first. */
  overlap(shape: Shape, pose: D.Some<D.Pose>, only?: Filter): D.BodyId[] {
    return this.#getIds("overlap", layout.bodyId, () => [...placed(shape, pose), ...filter(only)]);
  }

  /** Every contact of a shape, and those across a gap up to `margin`. The deepest comes first. */
  collide(shape: Shape, pose: D.Some<D.Pose>, margin = 0, only?: Filter): R.ShapeContact[] {
    return this.#getList("collide", report.shapeContact, () => [
      ...placed(shape, pose),
      number(margin, "margin"),
      ...filter(only),
    ]);
  }

  closestPoint(point: D.Vec3Like, maxDistance: number, only?: Filter): R.ClosestPoint | null {
    return unlessMiss(
      this.#getSized("closest_point", report.closestPoint, () => [
        vector(point, "point"),
        number(maxDistance, "maxDistance"),
        ...filter(only),
      ]),
    );
  }
}
