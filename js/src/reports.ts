// What the engine hands back. Each is a copy, which later calls leave alone.

import type {
  BodyId,
  BodyType,
  JointId,
  JointType,
  Pose,
  Quat,
  Vec3,
  WheelControl,
} from "./definitions.js";

export interface BodyState extends Pose {
  linearVelocity: Vec3;
  angularVelocity: Vec3;
  centerOfMass: Vec3;
  /** Zero unless the body is dynamic. */
  mass: number;
  type: BodyType;
  asleep: boolean;
  sleepTimer: number;
  /** Equal for the bodies of one island. Any step or edit may renumber islands. */
  island: number;
  userData: bigint;
}

export interface JointState {
  type: JointType;
  a: BodyId | null;
  b: BodyId | null;
  anchorA: Vec3;
  anchorB: Vec3;
  /** From -π to π. A hinge has turned by angle + 2π · turns in all. */
  angle: number;
  turns: number;
  /** Along the axis; a distance joint's length. */
  travel: number;
  speed: number;
  /** What it applied to b, averaged over the last step. */
  force: Vec3;
  torque: Vec3;
  /** Of a general joint: x, y, z, rx, ry and rz. */
  coordinates: number[];
  speeds: number[];
  userData: bigint;
}

export interface BodyPair {
  a: BodyId;
  b: BodyId;
}
export interface ContactBegin extends BodyPair {
  point: Vec3;
  /** From a to b. */
  normal: Vec3;
  approachSpeed: number;
}
export interface ContactHit extends BodyPair {
  point: Vec3;
  normal: Vec3;
  speed: number;
  impulse: number;
  partA: number;
  partB: number;
  materialA: number;
  materialB: number;
}

/** The last step's events. Each list is copied when you read it, and may name bodies that are gone. */
export interface Events {
  readonly contactBegins: ContactBegin[];
  readonly contactEnds: BodyPair[];
  /** Impacts faster than the settings' hitThreshold. */
  readonly contactHits: ContactHit[];
  /** `a` is the sensor. */
  readonly sensorEnters: BodyPair[];
  readonly sensorExits: BodyPair[];
  readonly slept: BodyId[];
  readonly woke: BodyId[];
  /** Every body that the step simulated or an edit moved. */
  readonly moved: BodyId[];
  /** Removed, because their state left the range of the numbers. */
  readonly lost: BodyId[];
  readonly brokenJoints: JointId[];
}

export interface ContactPoint {
  position: Vec3;
  /** Negative in overlap. */
  separation: number;
  impulse: number;
  feature: number;
}
export interface Contact extends BodyPair {
  normal: Vec3;
  frictionImpulse: Vec3;
  /** Otherwise the bodies are only near. */
  touching: boolean;
  points: ContactPoint[];
  partA: number;
  partB: number;
}

/** A place on a body's surface. */
export interface SurfacePoint {
  body: BodyId;
  point: Vec3;
  /** Out of the body. */
  normal: Vec3;
  /** The child or triangle. */
  part: number;
}
export interface Hit extends SurfacePoint {
  /** Of the translation. */
  fraction: number;
}
export interface ShapeContact extends SurfacePoint {
  /** Negative across a gap. */
  depth: number;
  ownPart: number;
}
export interface ClosestPoint extends SurfacePoint {
  /** Negative from inside a solid. */
  distance: number;
}

/** Where a body began and ended the last step, to draw it between the two. */
export interface Motion {
  from: Pose;
  to: Pose;
  teleported: boolean;
}

/** What a character or a wheel stands on. In the air, `ground` is null and the rest is zero. */
export interface Ground {
  ground: BodyId | null;
  groundPart: number;
  groundMaterial: number;
  groundPoint: Vec3;
  groundNormal: Vec3;
}
export interface CharacterState extends Ground {
  /** Of its feet. */
  position: Vec3;
  velocity: Vec3;
  up: Vec3;
  height: number;
  /** How its ground turned under it. */
  turn: Quat;
  footing: "inAir" | "onSteepSlope" | "onGround";
  groundVelocity: Vec3;
}
export interface WheelState extends Ground {
  /** Its Y is the axle, as a cylinder's is. */
  pose: Pose;
  radius: number;
  extension: number;
  spin: number;
  control: WheelControl;
  load: number;
  longitudinalForce: number;
  lateralForce: number;
  longitudinalSlip: number;
  lateralSlip: number;
}

export interface AwakeReport {
  reason:
    | "notAwake"
    | "mayNotSleep"
    | "tooFast"
    | "settling"
    | "gatheringSpeed"
    | "heldByKinematic"
    | "driven"
    | "waiting"
    | "conveyed"
    | "wheelDriven";
  linearSpeed: number;
  linearThreshold: number;
  angularSpeed: number;
  angularThreshold: number;
  sleepTimer: number;
  sleepTime: number;
  /** The body or joint that the reason is about, if there is one. */
  body: BodyId | null;
  joint: JointId | null;
  /** The bodies that are linked to it and are not ready to sleep. */
  waitsFor: BodyId[];
}

export interface Statistics {
  bodies: number;
  awakeBodies: number;
  contacts: number;
  joints: number;
  islands: number;
}

export interface MassProperties {
  mass: number;
  center: Vec3;
  moments: Vec3;
  principalAxes: Quat;
}
/** Fields that its type lacks are zero. */
export interface ShapeInfo {
  type: "sphere" | "capsule" | "box" | "cylinder" | "hull" | "compound" | "mesh" | "heightField";
  radius: number;
  halfHeight: number;
  halfExtents: Vec3;
  bounds: { min: Vec3; max: Vec3 };
  /** At a density of one. */
  massProperties: MassProperties;
  vertexCount: number;
  triangleCount: number;
  childCount: number;
}

export interface Difference {
  kind: "none" | "body" | "joint" | "contact" | "world";
  a: BodyId | null;
  b: BodyId | null;
  joint: JointId | null;
  message: string;
}
