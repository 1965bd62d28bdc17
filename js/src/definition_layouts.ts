// The structs of <skerry.h> that a program fills, member by member in C's order.

import { putList } from "./calls.js";
import {
  bits,
  bool,
  type Codec,
  flag,
  float,
  floats,
  indexOfWord,
  int32,
  isA,
  isList,
  optional,
  struct,
  uint32,
  uint64,
  word,
} from "./codec.js";
import type * as D from "./definitions.js";
import { refuse, SkerryError } from "./error.js";
import { addressOf } from "./resource.js";
import { check, invoke } from "./runtime.js";

export const vec3 = floats<D.Vec3>("x", "y", "z");
export const quat = floats<D.Quat>("x", "y", "z", "w");
const IDENTITY = { x: 0, y: 0, z: 0, w: 1 };
const maybeFloat = optional(float);

/** The engine has fewer bodies and joints than this, which leaves 27 bits for a generation. */
const INDICES = 2 ** 26;

function handle<Id>(kind: string, mayBeNull: boolean): Codec<Id> {
  return {
    size: 8,
    alignment: 4,
    read(address) {
      const id = uint32.read(address + 4) * INDICES + uint32.read(address);
      if (Number.isSafeInteger(id)) return (id === 0 ? null : id) as Id;
      throw new SkerryError("limitExceeded", kind, "has a generation of 2²⁷ or more");
    },
    write(address, value) {
      const id = value === null && mayBeNull ? 0 : (value as number);
      if (!Number.isSafeInteger(id) || id < 0) refuse(`the id of a ${kind}`, value);
      uint32.write(address, id % INDICES);
      uint32.write(address + 4, Math.floor(id / INDICES));
    },
  };
}
export const bodyId = handle<D.BodyId>("body", false);
export const jointId = handle<D.JointId>("joint", false);
export const maybeBody = handle<D.BodyId | null>("body", true);
export const maybeJoint = handle<D.JointId | null>("joint", true);

/** It reads as undefined, since C gives shapes through calls of their own. */
const shapePointer: Codec<never> = {
  ...uint32,
  read: () => undefined as never,
  write: (address, value) => uint32.write(address, addressOf("shape", value, "")),
};

/** The same struct, which each write first fills with the defaults of `skerry_<name>_init`. */
export function fresh<T>(name: string, codec: Codec<T>): Codec<T> {
  return {
    ...codec,
    write(address, value) {
      check(invoke(`${name}_init`, [address, codec.size]));
      codec.write(address, value);
    },
  };
}

/** The same, for defaults that C leaves to its caller. */
function startingFrom<T>(defaults: Partial<T>, codec: Codec<T>): Codec<T> {
  return {
    ...codec,
    write(address, value) {
      codec.write(address, defaults);
      codec.write(address, value);
    },
  };
}

const poseFields = struct<D.Pose>({ position: vec3, rotation: quat });
export const pose = startingFrom({ rotation: IDENTITY }, poseFields);
const maybePose = optional(poseFields, { rotation: IDENTITY });

const sleepRule = struct<D.SleepRule>({
  linear: maybeFloat,
  angular: maybeFloat,
  time: maybeFloat,
});
const mixing = optional(word("geometricMean", "mean", "minimum", "maximum", "product"));

export const settings = struct<D.Settings>({
  gravity: optional(vec3),
  substeps: int32,
  lengthUnit: float,
  sleepWhen: sleepRule,
  reduction: word("simple", "scored"),
  optimizeIslands: bool,
  restitutionThreshold: maybeFloat,
  frictionMixing: mixing,
  restitutionMixing: mixing,
  hitThreshold: maybeFloat,
});

const AXES: D.Axis[] = ["x", "y", "z", "rx", "ry", "rz"];
const locks: Codec<D.Axis[]> = {
  ...uint32,
  read: (address) => AXES.filter((_, bit) => uint32.read(address) & (1 << bit)),
  write(address, value) {
    if (!isList(value)) refuse("a list of axes", value);
    const each = Array.from(value, (axis) => 1 << indexOfWord(AXES, axis));
    uint32.write(
      address,
      each.reduce((all, bit) => all | bit, 0),
    );
  },
};

const filter = struct<D.Filter>({ layers: bits, mask: bits, group: int32 });
const materialFields = struct<D.Material>({
  friction: float,
  restitution: float,
  rollingResistance: float,
  surfaceVelocity: vec3,
  id: uint32,
});
const USUAL_MATERIAL = { friction: 0.6 };
export const material = startingFrom(USUAL_MATERIAL, materialFields);

export const BODY_TYPES: D.BodyType[] = ["static", "kinematic", "dynamic"];
export const bodyType = word(...BODY_TYPES);
export const bodyDef = struct<D.BodyProperties & { shape?: unknown }>({
  shape: shapePointer,
  userData: uint64,
  type: bodyType,
  position: vec3,
  rotation: quat,
  linearVelocity: vec3,
  angularVelocity: vec3,
  density: maybeFloat,
  mass: maybeFloat,
  friction: float,
  restitution: float,
  linearDamping: float,
  angularDamping: float,
  gravityScale: float,
  lock: locks,
  filter,
  sensor: bool,
  bullet: bool,
  canSleep: bool,
  asleep: bool,
  sleepWhen: sleepRule,
  _reserved: uint32,
  centerOfMass: optional(vec3),
  inertia: optional(
    struct<D.Inertia>({ xx: float, yy: float, zz: float, xy: float, xz: float, yz: float }),
  ),
  _reserved2: uint32,
  rollingResistance: float,
  surfaceVelocity: vec3,
  materialId: uint32,
  oneWay: optional(vec3),
  enabled: flag(0),
});

export const childShape = struct<D.ChildShape>(
  {
    shape: shapePointer,
    position: vec3,
    rotation: quat,
    material: optional(materialFields, USUAL_MATERIAL),
    filter: optional(filter, { layers: 1, mask: ~0 }),
    density: maybeFloat,
    sensor: bool,
  },
  ["shape"],
);

export const gridRegion = struct<D.GridRegion>(
  { firstX: uint32, firstZ: uint32, countX: uint32, countZ: uint32 },
  ["countX", "countZ"],
);

const limits = optional(struct<D.Limits>({ low: float, high: float }), {
  // New limits need both ends, and the engine refuses these.
  low: Number.NaN,
  high: Number.NaN,
});
const drive = optional(
  struct<D.Drive>({
    stiffness: float,
    damping: float,
    target: float,
    speed: float,
    force: float,
    maxForce: maybeFloat,
  }),
);
const jointAxis = optional(
  struct<D.JointAxis>({ limits, drive, friction: float, armature: float }),
);

export const jointTuning = struct<D.JointTuning>({
  limits,
  cone: maybeFloat,
  coneDamping: maybeFloat,
  motor: optional(struct<D.Motor>({ speed: float, maxForce: float })),
  spring: optional(
    struct<D.Spring>({ frequency: float, dampingRatio: float, target: maybeFloat }),
    { frequency: 1, dampingRatio: 1 },
  ),
  breakForce: maybeFloat,
  breakTorque: maybeFloat,
  collide: bool,
  drive,
  friction: maybeFloat,
  armature: maybeFloat,
  rotationDrive: optional(
    struct<D.RotationDrive>({
      stiffness: float,
      damping: float,
      target: quat,
      spin: vec3,
      maxTorque: maybeFloat,
    }),
    { target: IDENTITY },
  ),
  x: jointAxis,
  y: jointAxis,
  z: jointAxis,
  rx: jointAxis,
  ry: jointAxis,
  rz: jointAxis,
  order: optional(word("xyz", "xzy", "yxz", "yzx", "zxy", "zyx")),
});

export const jointType = word(
  "fixed",
  "ball",
  "hinge",
  "slider",
  "distance",
  "general",
  "coupling",
);
export const jointPlacement = struct<D.JointPlacement>({
  type: jointType,
  a: maybeBody,
  b: maybeBody,
  anchor: vec3,
  anchorB: optional(vec3),
  axis: vec3,
  frameA: maybePose,
  frameB: maybePose,
  jointA: maybeJoint,
  jointB: maybeJoint,
  ratio: maybeFloat,
  offset: maybeFloat,
  _reserved: uint32,
  userData: uint64,
});

export const jointTarget = struct<D.JointTarget>(
  {
    joint: maybeJoint,
    axis: word(...AXES),
    target: float,
    speed: float,
    force: float,
    rotation: quat,
    spin: vec3,
  },
  ["joint"],
);

export const characterDef = struct<D.CharacterDef>({
  userData: uint64,
  position: vec3,
  up: vec3,
  radius: maybeFloat,
  height: maybeFloat,
  stepHeight: maybeFloat,
  maxSlope: float,
  mass: float,
  pushForce: maybeFloat,
  filter,
  _reserved: uint32,
});

export const characterMove = struct<D.CharacterMove>(
  {
    character: maybeBody,
    velocity: vec3,
    jump: float,
    flying: bool,
    height: maybeFloat,
    up: optional(vec3),
  },
  ["character"],
);

export const vehicleAxes = struct<D.VehicleAxes>({ forward: vec3, up: vec3 });
export const wheelDef = struct<D.WheelDef>({
  position: vec3,
  radius: maybeFloat,
  travel: maybeFloat,
  frequency: float,
  dampingRatio: float,
  opposite: optional(uint32),
  antiRoll: float,
  inertia: maybeFloat,
  friction: float,
  rollingResistance: float,
  longitudinalStiffness: float,
  corneringStiffness: float,
});
export const wheelControl = struct<D.WheelControl>({
  steer: float,
  driveTorque: float,
  brakeTorque: float,
});

export const pairRule = struct<D.PairRule>({
  collide: bool,
  friction: maybeFloat,
  restitution: maybeFloat,
  rollingResistance: maybeFloat,
  surfaceVelocity: optional(vec3),
});

export const blast = struct<D.Blast>({ center: vec3, radius: float, impulsePerArea: float }, [
  "radius",
  "impulsePerArea",
]);

export const fluid = struct<D.Fluid>({
  point: vec3,
  normal: vec3,
  density: maybeFloat,
  linearDrag: float,
  angularDrag: float,
  velocity: vec3,
});

/** Returns the address and the length of a copy of the list. */
export function putBodies(ids: unknown, field: string): [number, number] {
  if (ArrayBuffer.isView(ids) && !isA(Float64Array, ids)) {
    throw new SkerryError(
      "invalidArgument",
      field,
      "must be an Array or a Float64Array, since ids outgrow 32 bits",
    );
  }
  return putList(bodyId, ids, field);
}

/** A pointer and a count, which are only ever written. */
const bodyList: Codec<D.BodyIds> = {
  size: 8,
  alignment: 4,
  read: () => [],
  write(address, value) {
    const [items, count] = putBodies(value, "");
    uint32.write(address, items);
    uint32.write(address + 4, count);
  },
};

export const queryFilter = struct<D.QueryFilter>({
  ignore: bodyList,
  mask: bits,
  sensors: bool,
  skipInitialOverlaps: bool,
  everyPart: bool,
});
