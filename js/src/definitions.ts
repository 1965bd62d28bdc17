// What a program hands in. Units are SI, and angles are in radians. A field that is null takes the
// engine's default. Each field means what its namesake in C++ does, which the manual explains.

import type { Shape } from "./shape.js";

export interface Vec3 {
  x: number;
  y: number;
  z: number;
}
export interface Quat extends Vec3 {
  w: number;
}
/** Also three.js's Vector3. */
export type Vec3Like = Readonly<Vec3> | ArrayLike<number>;
/** Also three.js's Quaternion. A list is x, y, z, w. */
export type QuatLike = Readonly<Quat> | ArrayLike<number>;

/**
 * Names a body until it is removed. It is C++'s `generation` × 2²⁶ + `index`, so it is the same
 * after a restore, and on a server that made the same calls.
 */
export type BodyId = number & { readonly handleOf: "body" };
export type JointId = number & { readonly handleOf: "joint" };
/** Ids outgrow 32 bits, so of the typed arrays only this one holds them. */
export type BodyIds = readonly BodyId[] | Float64Array;

/** Some of the fields of a record, at any depth. */
export type Some<T> = T extends Quat
  ? QuatLike
  : T extends Vec3
    ? Vec3Like
    : T extends bigint
      ? bigint | number
      : T extends number | string | boolean | null | Shape
        ? T
        : T extends (infer Item)[]
          ? readonly Some<Item>[]
          : { [Name in keyof T]?: Some<T[Name]> | undefined };

export interface Pose {
  position: Vec3;
  rotation: Quat;
}

/** A body may sleep once both its speeds have been this low for so long. Negative means never. */
export interface SleepRule {
  linear: number | null;
  angular: number | null;
  time: number | null;
}

export type Mixing = "geometricMean" | "mean" | "minimum" | "maximum" | "product";

export interface Settings {
  /** Default: 9.81 m/s² down Y. */
  gravity: Vec3 | null;
  /** From 1 to 64. Default: 4. */
  substeps: number;
  /** Your units in one metre. It scales every default and tolerance. */
  lengthUnit: number;
  sleepWhen: SleepRule;
  reduction: "simple" | "scored";
  optimizeIslands: boolean;
  /** Slower impacts do not bounce. Default: 1 m/s. */
  restitutionThreshold: number | null;
  frictionMixing: Mixing | null;
  restitutionMixing: Mixing | null;
  /** Slower impacts make no hit event. Default: 1 m/s. */
  hitThreshold: number | null;
}

/** Two bodies collide if each is on a layer in the other's mask, unless they share a group. */
export interface Filter {
  layers: number;
  mask: number;
  /** Zero is no group. */
  group: number;
}

export interface Material {
  friction: number;
  restitution: number;
  rollingResistance: number;
  surfaceVelocity: Vec3;
  id: number;
}

/** About the centre of mass, in the body's frame. */
export interface Inertia {
  xx: number;
  yy: number;
  zz: number;
  xy: number;
  xz: number;
  yz: number;
}

export type BodyType = "static" | "kinematic" | "dynamic";
export type Axis = "x" | "y" | "z" | "rx" | "ry" | "rz";

export interface BodyProperties extends Pose {
  /** Default: "dynamic". */
  type: BodyType;
  linearVelocity: Vec3;
  angularVelocity: Vec3;
  /** Default: 1000 kg/m³. */
  density: number | null;
  /** Wins over the density. */
  mass: number | null;
  /** Default: 0.6. */
  friction: number;
  /** From 0, the default, to 1. */
  restitution: number;
  linearDamping: number;
  angularDamping: number;
  gravityScale: number;
  /** World axes along or about which it cannot move. ["z", "rx", "ry"] gives 2D. */
  lock: Axis[];
  filter: Filter;
  /** It reports overlaps, and pushes nothing. */
  sensor: boolean;
  /** It is swept against dynamic bodies and sensors too. */
  bullet: boolean;
  canSleep: boolean;
  asleep: boolean;
  sleepWhen: SleepRule;
  userData: bigint;
  centerOfMass: Vec3 | null;
  inertia: Inertia | null;
  rollingResistance: number;
  surfaceVelocity: Vec3;
  materialId: number;
  /** Makes it solid only to what arrives from this side, in its shape's frame. */
  oneWay: Vec3 | null;
  enabled: boolean;
}
export type BodyDef = Some<BodyProperties> & { shape: Shape };

/** A part of a compound. What is null is the body's. */
export interface ChildShape extends Pose {
  shape: Shape;
  material: Material | null;
  filter: Filter | null;
  density: number | null;
  sensor: boolean;
}

/** Some of a height field's points or cells. A list that goes with it runs along Z first. */
export interface GridRegion {
  firstX: number;
  firstZ: number;
  countX: number;
  countZ: number;
}

export interface Limits {
  low: number;
  high: number;
}
export interface Motor {
  speed: number;
  maxForce: number;
}
export interface Spring {
  /** In Hz. */
  frequency: number;
  dampingRatio: number;
  target: number | null;
}
/** Its force is stiffness · (target - x) + damping · (speed - v) + force, within ±maxForce. */
export interface Drive {
  stiffness: number;
  damping: number;
  target: number;
  speed: number;
  force: number;
  maxForce: number | null;
}
export interface RotationDrive {
  stiffness: number;
  damping: number;
  target: Quat;
  spin: Vec3;
  maxTorque: number | null;
}
/** An axis of a general joint. `{}` is free, and null is locked. */
export interface JointAxis {
  limits: Limits | null;
  drive: Drive | null;
  friction: number;
  armature: number;
}

/** What can change after a joint is made. A field that its type lacks is an error. */
export interface JointTuning extends Record<Axis, JointAxis | null> {
  limits: Limits | null;
  /** A ball joint's half-angle of swing. */
  cone: number | null;
  coneDamping: number | null;
  motor: Motor | null;
  spring: Spring | null;
  breakForce: number | null;
  breakTorque: number | null;
  /** Whether the two bodies collide with each other. */
  collide: boolean;
  drive: Drive | null;
  friction: number | null;
  armature: number | null;
  rotationDrive: RotationDrive | null;
  order: "xyz" | "xzy" | "yxz" | "yzx" | "zxy" | "zyx" | null;
}

export type JointType = "fixed" | "ball" | "hinge" | "slider" | "distance" | "general" | "coupling";

/** Anchors and the axis are in the world frame, as the bodies lie when the joint is made. */
export interface JointPlacement {
  type: JointType;
  /** Either body may be null, for the world. */
  a: BodyId | null;
  b: BodyId | null;
  anchor: Vec3;
  /** A distance joint's end on b. */
  anchorB: Vec3 | null;
  axis: Vec3;
  /** In place of the anchors and the axis: a frame in each body, whose Z is the axis. */
  frameA: Pose | null;
  frameB: Pose | null;
  /** A coupling keeps the coordinate of jointB at ratio · that of jointA + offset. */
  jointA: JointId | null;
  jointB: JointId | null;
  ratio: number | null;
  offset: number | null;
  userData: bigint;
}
export type JointDef = Some<JointPlacement & JointTuning> & { type: JointType };

/** What a drive is to aim for from now on. */
export interface JointTarget {
  joint: JointId | null;
  axis: Axis;
  target: number;
  speed: number;
  force: number;
  rotation: Quat;
  spin: Vec3;
}

export interface CharacterDef {
  /** Of its feet. */
  position: Vec3;
  up: Vec3;
  /** Default: 0.3 m. */
  radius: number | null;
  /** Default: 1.8 m. */
  height: number | null;
  /** Default: 0.35 m. */
  stepHeight: number | null;
  maxSlope: number;
  mass: number;
  pushForce: number | null;
  filter: Filter;
  userData: bigint;
}

/** What a character is to do for one step. */
export interface CharacterMove {
  character: BodyId | null;
  /** Over its ground. */
  velocity: Vec3;
  /** A speed to leave with, along its up. */
  jump: number;
  flying: boolean;
  height: number | null;
  up: Vec3 | null;
}

export interface WheelDef {
  /** Of its hub at full compression, in the frame of the body's shape. */
  position: Vec3;
  radius: number | null;
  travel: number | null;
  frequency: number;
  dampingRatio: number;
  /** The number of the other wheel of its axle. */
  opposite: number | null;
  antiRoll: number;
  inertia: number | null;
  friction: number;
  rollingResistance: number;
  longitudinalStiffness: number;
  corneringStiffness: number;
}
export interface VehicleAxes {
  forward: Vec3;
  up: Vec3;
}
export type VehicleDef = Some<VehicleAxes> & { wheels: Some<WheelDef[]> };

export interface WheelControl {
  steer: number;
  driveTorque: number;
  brakeTorque: number;
}

/** Changes the contacts between two given bodies. What is null stays as it is. */
export interface PairRule {
  collide: boolean;
  friction: number | null;
  restitution: number | null;
  rollingResistance: number | null;
  surfaceVelocity: Vec3 | null;
}

export interface Blast {
  center: Vec3;
  radius: number;
  impulsePerArea: number;
}

/** It fills the space under a plane. */
export interface Fluid {
  point: Vec3;
  normal: Vec3;
  density: number | null;
  linearDrag: number;
  angularDrag: number;
  velocity: Vec3;
}

export interface QueryFilter {
  ignore: BodyIds;
  /** The layers to look at. */
  mask: number;
  sensors: boolean;
  /** For casts: pass over the parts that the ray or shape starts in. */
  skipInitialOverlaps: boolean;
  /** For casts that give a list: a hit for each child or triangle, not one for each body. */
  everyPart: boolean;
}
