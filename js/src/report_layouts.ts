// The structs of <skerry.h> that the engine fills, member by member in C's order.

import {
  array,
  bool,
  type Codec,
  float,
  int32,
  struct,
  uint8,
  uint32,
  uint64,
  word,
} from "./codec.js";
import {
  bodyId,
  bodyType,
  jointType,
  maybeBody,
  maybeJoint,
  pose,
  quat,
  vec3,
  wheelControl,
} from "./definition_layouts.js";
import type * as R from "./reports.js";
import { textAt } from "./runtime.js";

export const bodyState = struct<R.BodyState>({
  userData: uint64,
  position: vec3,
  rotation: quat,
  linearVelocity: vec3,
  angularVelocity: vec3,
  centerOfMass: vec3,
  mass: float,
  type: bodyType,
  asleep: bool,
  sleepTimer: float,
  island: uint32,
  _reserved: uint32,
});

export const jointState = struct<R.JointState>({
  type: jointType,
  a: maybeBody,
  b: maybeBody,
  anchorA: vec3,
  anchorB: vec3,
  angle: float,
  travel: float,
  force: vec3,
  torque: vec3,
  turns: int32,
  speed: float,
  coordinates: array(float, 6),
  speeds: array(float, 6),
  _reserved: uint32,
  userData: uint64,
});

const pair = { a: bodyId, b: bodyId };
export const bodyPair = struct<R.BodyPair>(pair);

export const contactBegin = struct<R.ContactBegin>({
  ...pair,
  point: vec3,
  normal: vec3,
  approachSpeed: float,
});

export const contactHit = struct<R.ContactHit>({
  ...pair,
  point: vec3,
  normal: vec3,
  speed: float,
  impulse: float,
  partA: uint32,
  partB: uint32,
  materialA: uint32,
  materialB: uint32,
});

const contactPoint = struct<R.ContactPoint>({
  position: vec3,
  separation: float,
  impulse: float,
  feature: uint32,
});

/** A count, and room for four. */
const contactPoints: Codec<R.ContactPoint[]> = {
  ...array(contactPoint, 4),
  size: 4 + 4 * contactPoint.size,
  read: (address) => array(contactPoint, uint32.read(address)).read(address + 4),
};

export const contact = struct<R.Contact>({
  ...pair,
  normal: vec3,
  frictionImpulse: vec3,
  touching: bool,
  points: contactPoints,
  partA: uint32,
  partB: uint32,
});

export const hit = struct<R.Hit>({
  body: bodyId,
  fraction: float,
  point: vec3,
  normal: vec3,
  part: uint32,
});

export const shapeContact = struct<R.ShapeContact>({
  body: bodyId,
  point: vec3,
  normal: vec3,
  depth: float,
  part: uint32,
  ownPart: uint32,
});

export const closestPoint = struct<R.ClosestPoint>({
  body: bodyId,
  point: vec3,
  normal: vec3,
  distance: float,
  part: uint32,
});

export const motion = struct<R.Motion>({ from: pose, to: pose, teleported: bool });

const ground = {
  ground: maybeBody,
  groundPart: uint32,
  groundMaterial: uint32,
  groundPoint: vec3,
  groundNormal: vec3,
};

export const characterState = struct<R.CharacterState>({
  position: vec3,
  velocity: vec3,
  up: vec3,
  height: float,
  turn: quat,
  footing: word("inAir", "onSteepSlope", "onGround"),
  ...ground,
  groundVelocity: vec3,
});

export const wheelState = struct<R.WheelState>({
  pose,
  radius: float,
  extension: float,
  spin: float,
  control: wheelControl,
  ...ground,
  load: float,
  longitudinalForce: float,
  lateralForce: float,
  longitudinalSlip: float,
  lateralSlip: float,
});

export const awakeReport = struct<Omit<R.AwakeReport, "waitsFor">>({
  reason: word(
    "notAwake",
    "mayNotSleep",
    "tooFast",
    "settling",
    "gatheringSpeed",
    "heldByKinematic",
    "driven",
    "waiting",
    "conveyed",
    "wheelDriven",
  ),
  linearSpeed: float,
  linearThreshold: float,
  angularSpeed: float,
  angularThreshold: float,
  sleepTimer: float,
  sleepTime: float,
  body: maybeBody,
  joint: maybeJoint,
});

export const statistics = struct<R.Statistics>({
  bodies: uint32,
  awakeBodies: uint32,
  contacts: uint32,
  joints: uint32,
  islands: uint32,
});

export const shapeInfo = struct<R.ShapeInfo>({
  type: word("sphere", "capsule", "box", "cylinder", "hull", "compound", "mesh", "heightField"),
  radius: float,
  halfHeight: float,
  halfExtents: vec3,
  bounds: struct<R.ShapeInfo["bounds"]>({ min: vec3, max: vec3 }),
  massProperties: struct<R.MassProperties>({
    mass: float,
    center: vec3,
    moments: vec3,
    principalAxes: quat,
  }),
  vertexCount: uint32,
  triangleCount: uint32,
  childCount: uint32,
});

export const difference = struct<R.Difference>({
  kind: word("none", "body", "joint", "contact", "world"),
  a: maybeBody,
  b: maybeBody,
  joint: maybeJoint,
  message: { ...array(uint8, 512), read: textAt },
});
