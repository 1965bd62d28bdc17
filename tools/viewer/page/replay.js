// A replay at one of its frames, and the state of its bodies there. formats/replay writes it.

import { Box3, Quaternion, Vector3 } from "three";
import { Joints } from "./joints.js";
import { Track } from "./track.js";

/**
 * @typedef {[number, number, number]} Triple
 * @typedef {[number, number, number, number]} Quadruple
 * @typedef {{shape: number, position: Triple, rotation: Quadruple, sensor?: boolean}} Child
 * @typedef {{reach: number, min: Triple, max: Triple} & (
 *   {type: "sphere" | "capsule" | "cylinder", radius: number, halfHeight: number} |
 *   {type: "box", halfExtents: Triple} |
 *   {type: "hull" | "mesh" | "height_field", vertices: number[], triangles: number[]} |
 *   {type: "compound", children: Child[]})} Shape
 * @typedef {{mass: number, center: Triple, moments: Triple, axes: Quadruple, gravityScale: number,
 *   linearThreshold: number, angularThreshold: number, sleepTime: number}} Dynamics
 * @typedef {{type: "static" | "kinematic" | "dynamic", shape: number, quantum: number,
 *   sensor?: boolean, wheel?: boolean, dynamics?: Dynamics}} BodyKind
 * @typedef {{body: number} | {joint: number}} Subject
 * @typedef {object} Header
 * @property {string} title
 * @property {string} version
 * @property {string} notice Why the replay ends early, or nothing.
 * @property {number} lengthUnit
 * @property {boolean} hasContacts
 * @property {number} loadPeriod A joint's load may be recorded only once in so many steps.
 * @property {{frame: number, value: Triple}[]} gravities
 * @property {[step: number, seconds: number, awake: number, milliseconds: number][]} frames
 * @property {import("./events.js").ReplayEvent[]} events In the order of their frames.
 * @property {string[]} bodyNames
 * @property {string[]} jointNames
 * @property {Shape[]} shapes
 * @property {BodyKind[]} bodyKinds
 * @property {import("./joints.js").JointKind[]} jointKinds
 */

// The channels of formats/replay/body_track.h, and the quanta of core/recording/state_codec.h.
const POSITION = 0;
const ROTATION = 3;
const LINEAR_VELOCITY = 7;
const ANGULAR_VELOCITY = 10;
const SLEEP_TIMER = 13;
const REASON = 14;
const ISLAND = 15;
const CAUSE = 16;
const KIND = 17;
const CHANNELS = 18;
export const SPEED_QUANTA = 4;
export const SPIN_QUANTUM = 2 ** -11;
const TIMER_QUANTUM = 2 ** -10;
const REASONS = /** @type {const} */ ([
  "not awake",
  "may not sleep",
  "too fast",
  "settling",
  "gathering speed",
  "held by kinematic",
  "driven",
  "waiting",
  "conveyed",
  "wheel driven",
]);

const scratch = { position: new Vector3(), rotation: new Quaternion() };
const ahead = { position: new Vector3(), rotation: new Quaternion(), velocity: new Vector3() };

export class Replay {
  /** How far poses are blended towards the next frame's, from 0 to 1. */
  #blend = 0;

  /**
   * @param {Header} header
   * @param {{bodies: Uint8Array, joints: Uint8Array}} bytes
   */
  constructor(header, bytes) {
    this.header = header;
    this.bodyCount = header.bodyNames.length;
    this.lastFrame = header.frames.length - 1;
    this.track = new Track(bytes.bodies, {
      channels: CHANNELS,
      items: this.bodyCount,
      lastFrame: this.lastFrame,
    });
    /** @type {Joints} */
    this.joints = new Joints(this, bytes.joints);
  }

  get frame() {
    return this.track.frame;
  }

  /** @param {number} place From zero to `lastFrame`. A fraction blends the poses, and no more. */
  seek(place) {
    this.track.seek(Math.floor(place));
    this.joints.track.seek(Math.floor(place));
    this.#blend = place % 1;
  }

  stepAt(frame = this.frame) {
    return this.header.frames[frame][0];
  }

  secondsAt(frame = this.frame) {
    return this.header.frames[frame][1];
  }

  /** The axis that is most nearly against the first gravity. */
  up() {
    const pull = this.header.gravities[0].value;
    const [x, y, z] = pull.map(Math.abs);
    const axis = y >= Math.max(x, z) ? 1 : x > z ? 0 : 2;
    return new Vector3().setComponent(axis, axis !== 1 && pull[axis] > 0 ? -1 : 1);
  }

  /** @param {Subject} subject */
  nameOf(subject) {
    const { bodyNames, jointNames } = this.header;
    return "body" in subject ? bodyNames[subject.body] : jointNames[subject.joint];
  }

  /**
   * @param {number} body
   * @param {number} channel
   */
  #field(body, channel) {
    return this.track.fields[this.track.stride * body + channel];
  }

  /**
   * None while the body is absent. The calls on its pose and its shape need one.
   * @param {number} body
   * @returns {BodyKind | undefined}
   */
  kind(body) {
    const place = this.#field(body, KIND);
    return place === 0 ? undefined : this.header.bodyKinds[place - 1];
  }

  /** @param {number} body */
  shape(body) {
    return this.header.shapes[this.kind(body)?.shape ?? 0];
  }

  /** @param {number} body */
  reason(body) {
    return REASONS[this.#field(body, REASON)];
  }

  /** @param {number} body */
  isAwake(body) {
    return this.#field(body, REASON) !== 0;
  }

  /**
   * The body or the joint that keeps it awake, for the reasons that name one.
   * @param {number} body
   */
  cause(body) {
    return this.#field(body, CAUSE);
  }

  /** @param {number} body */
  island(body) {
    return this.#field(body, ISLAND);
  }

  /**
   * The bodies of a dynamic one's island, itself among them.
   * @param {number} body
   */
  islandMembers(body) {
    const members = [];
    for (let other = 0; other < this.bodyCount; other++) {
      if (this.kind(other)?.dynamics && this.island(other) === this.island(body))
        members.push(other);
    }
    return members;
  }

  /** @param {number} body */
  sleepTimer(body) {
    return this.#field(body, SLEEP_TIMER) * TIMER_QUANTUM;
  }

  /**
   * @param {number} body
   * @param {number} channel
   * @param {number} quanta In the body's own quantum.
   */
  #vector(body, channel, quanta, out = new Vector3(), fields = this.track.fields) {
    const first = this.track.stride * body;
    const quantum = this.header.bodyKinds[fields[first + KIND] - 1]?.quantum ?? 0;
    return out.fromArray(fields, first + channel).multiplyScalar(quanta * quantum);
  }

  /** @param {number} body */
  position(body, out = new Vector3()) {
    return this.#vector(body, POSITION, 1, out);
  }

  /** @param {number} body */
  rotation(body, out = new Quaternion(), fields = this.track.fields) {
    return out.fromArray(fields, this.track.stride * body + ROTATION).normalize();
  }

  /** @param {number} body */
  linearVelocity(body, out = new Vector3()) {
    return this.#vector(body, LINEAR_VELOCITY, SPEED_QUANTA, out);
  }

  /** @param {number} body */
  angularVelocity(body, out = new Vector3()) {
    return out
      .fromArray(this.track.fields, this.track.stride * body + ANGULAR_VELOCITY)
      .multiplyScalar(SPIN_QUANTUM);
  }

  /**
   * Where it is drawn: between this frame and the next, unless it is about to be teleported.
   * @param {number} body
   */
  drawnPose(body, out = { position: new Vector3(), rotation: new Quaternion() }) {
    this.position(body, out.position);
    this.rotation(body, out.rotation);
    if (this.#blend === 0) return out;
    const next = this.track.nextFields();
    if (next[this.track.stride * body + KIND] === 0) return out;
    this.#vector(body, POSITION, 1, ahead.position, next);
    const speed =
      this.linearVelocity(body, ahead.velocity).length() +
      this.#vector(body, LINEAR_VELOCITY, SPEED_QUANTA, ahead.velocity, next).length();
    const seconds = this.secondsAt(this.frame + 1) - this.secondsAt();
    const slack = this.kind(body)?.type === "static" ? 0 : this.shape(body).reach;
    if (ahead.position.distanceTo(out.position) > 2 * speed * seconds + slack) return out;
    out.position.lerp(ahead.position, this.#blend);
    out.rotation.slerp(this.rotation(body, ahead.rotation, next), this.#blend);
    return out;
  }

  /**
   * Moves a point from the body's frame into the world's, as the body is drawn.
   * @param {number} body
   * @param {Vector3} point
   */
  toWorld(body, point) {
    const { position, rotation } = this.drawnPose(body, scratch);
    return point.applyQuaternion(rotation).add(position);
  }

  /**
   * Those of its shape's bounds, in the world. Bit i of a corner's number picks the side on axis i.
   * @param {number} body
   */
  corners(body) {
    const { min, max } = this.shape(body);
    return Array.from({ length: 8 }, (_, corner) => {
      const [x, y, z] = [0, 1, 2].map((axis) => (corner & (1 << axis) ? max : min)[axis]);
      return this.toWorld(body, new Vector3(x, y, z));
    });
  }

  /**
   * A box around it. It is empty while it has no place in the world.
   * @param {Subject} subject
   * @returns {Box3}
   */
  bounds(subject) {
    if ("joint" in subject) return this.joints.bounds(subject.joint);
    return new Box3().setFromPoints(this.kind(subject.body) ? this.corners(subject.body) : []);
  }

  /** The coordinates of every contact point, in the world frame. */
  contactPoints() {
    const point = new Vector3();
    /** @type {number[]} */
    const points = [];
    for (let body = 0; body < this.bodyCount; body++) {
      const marks = this.track.marks(body);
      for (let at = 0; at < marks.length; at += 3) {
        this.toWorld(body, point.fromArray(marks, at).multiplyScalar(this.shape(body).reach / 127));
        points.push(point.x, point.y, point.z);
      }
    }
    return points;
  }
}
