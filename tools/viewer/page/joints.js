// The state of a replay's joints. Their coordinates are worked out from their bodies' poses.

import { Box3, Euler, Quaternion, Vector3 } from "three";
import { Track } from "./track.js";

/**
 * @typedef {[number, number]} Limits
 * @typedef {object} JointEnd Its frame, whose Z is the axis, in its body's.
 * @property {number} body -1 for the world.
 * @property {import("./replay.js").Triple} anchor
 * @property {import("./replay.js").Quadruple} rotation
 * @typedef {object} JointKind
 * @property {"fixed" | "ball" | "hinge" | "slider" | "distance" | "general" | "coupling"} type
 * @property {JointEnd[]} [ends] A coupling has the next two instead.
 * @property {number[]} [coupled]
 * @property {number} [ratio]
 * @property {Limits} [limits]
 * @property {number} [cone]
 * @property {number} [breakForce]
 * @property {number} [breakTorque]
 * @property {string} [order] Of a general joint, as is the next: its axes that are not locked.
 * @property {{name: string, limits?: Limits}[]} [axes]
 * @typedef {{position: Vector3, rotation: Quaternion}} Frame
 * @typedef {object} Coordinate
 * @property {string} label
 * @property {"turn" | "slide" | "length" | "swing"} motion
 * @property {Vector3} axis In the world.
 * @property {Vector3} zero Of a turn: where it points at an angle of zero.
 * @property {number} value An angle is within half a turn of the middle of its limits.
 * @property {Limits} [limits]
 */

// The channels of formats/replay/joint_track.h.
const FORCE = 0;
const TORQUE = 1;
const KIND = 2;
const PRESENT = 3;
const CHANNELS = 4;
const DROPPED_BITS = 11;

/** @param {number} bits */
const toLoad = (bits) => new Float32Array(Uint32Array.of(bits << DROPPED_BITS).buffer)[0];

/**
 * @param {Quaternion} rotation
 * @param {number} axis
 */
const axisOf = (rotation, axis) => new Vector3().setComponent(axis, 1).applyQuaternion(rotation);

/**
 * @param {number} angle
 * @param {Limits} [limits]
 */
function nearLimits(angle, limits = [0, 0]) {
  const turn = 2 * Math.PI;
  return angle + turn * Math.round(((limits[0] + limits[1]) / 2 - angle) / turn);
}

/**
 * A general joint's rotations are hinges in a row, each of which turns the axes of those after it.
 * @param {JointKind} kind
 * @param {Frame[]} frames
 * @returns {Coordinate[]}
 */
function generalCoordinates({ axes = [], order = "xyz" }, [a, b]) {
  const relative = a.rotation.clone().invert().multiply(b.rotation);
  const eulerOrder = /** @type {import("three").EulerOrder} */ (order.toUpperCase());
  const angles = new Vector3().setFromEuler(new Euler().setFromQuaternion(relative, eulerOrder));
  return axes.map(({ name, limits }) => {
    const letter = name.slice(-1);
    const index = "xyz".indexOf(letter);
    const base = a.rotation.clone();
    for (const earlier of name === letter ? "" : order.slice(0, order.indexOf(letter))) {
      const about = "xyz".indexOf(earlier);
      const unit = new Vector3().setComponent(about, 1);
      base.multiply(new Quaternion().setFromAxisAngle(unit, angles.getComponent(about)));
    }
    const common = { axis: axisOf(base, index), zero: axisOf(base, (index + 1) % 3), limits };
    if (name === letter) {
      const value = b.position.clone().sub(a.position).dot(common.axis);
      return { label: `Along ${letter}`, motion: "slide", value, ...common };
    }
    const value = nearLimits(angles.getComponent(index), limits);
    return { label: `About ${letter}`, motion: "turn", value, ...common };
  });
}

export class Joints {
  #replay;

  /**
   * @param {import("./replay.js").Replay} replay
   * @param {Uint8Array} bytes
   */
  constructor(replay, bytes) {
    this.#replay = replay;
    this.count = replay.header.jointNames.length;
    this.track = new Track(bytes, {
      channels: CHANNELS,
      items: this.count,
      lastFrame: replay.lastFrame,
    });
  }

  /**
   * @param {number} joint
   * @param {number} channel
   */
  #field(joint, channel) {
    return this.track.fields[this.track.stride * joint + channel];
  }

  /**
   * None before it is made. One that is gone keeps its last, and its last load.
   * @param {number} joint
   * @returns {JointKind | undefined}
   */
  kind(joint) {
    const place = this.#field(joint, KIND);
    return place === 0 ? undefined : this.#replay.header.jointKinds[place - 1];
  }

  /** @param {number} joint */
  isPresent(joint) {
    return this.#field(joint, PRESENT) === 1;
  }

  /** @param {number} joint */
  load(joint) {
    return { force: toLoad(this.#field(joint, FORCE)), torque: toLoad(this.#field(joint, TORQUE)) };
  }

  /**
   * The share that it bears of what would break it. None if nothing would.
   * @param {number} joint
   */
  strain(joint) {
    const { breakForce, breakTorque } = this.kind(joint) ?? {};
    if (breakForce === undefined && breakTorque === undefined) return undefined;
    const { force, torque } = this.load(joint);
    return Math.max(force / (breakForce ?? Infinity) || 0, torque / (breakTorque ?? Infinity) || 0);
  }

  /** @param {number} body */
  around(body) {
    const found = [];
    for (let joint = 0; joint < this.count; joint++) {
      if (this.kind(joint)?.ends?.some((end) => end.body === body)) found.push(joint);
    }
    return found;
  }

  /**
   * Its two frames in the world. None for a coupling, or while one of its bodies is absent.
   * @param {number} joint
   * @returns {Frame[]}
   */
  frames(joint) {
    const ends = this.kind(joint)?.ends ?? [];
    if (ends.some(({ body }) => body >= 0 && !this.#replay.kind(body))) return [];
    return ends.map(({ body, anchor, rotation }) => {
      const frame = { position: new Vector3(...anchor), rotation: new Quaternion(...rotation) };
      if (body < 0) return frame;
      const pose = this.#replay.drawnPose(body);
      frame.position.applyQuaternion(pose.rotation).add(pose.position);
      frame.rotation.premultiply(pose.rotation);
      return frame;
    });
  }

  /**
   * A length to draw it by: that of the smaller of its bodies.
   * @param {number} joint
   */
  size(joint) {
    const bodies = (this.kind(joint)?.ends ?? []).filter(({ body }) => body >= 0);
    return Math.min(...bodies.map(({ body }) => this.#replay.shape(body).reach));
  }

  /**
   * @param {number} joint
   * @returns {Box3}
   */
  bounds(joint) {
    const box = new Box3();
    for (const coupled of this.kind(joint)?.coupled ?? []) {
      if (this.kind(coupled)?.ends) box.union(this.bounds(coupled));
    }
    const anchors = this.frames(joint).map(({ position }) => position);
    return anchors.length === 0 ? box : box.setFromPoints(anchors).expandByScalar(this.size(joint));
  }

  /**
   * The ways in which it can move.
   * @param {number} joint
   * @returns {Coordinate[]}
   */
  coordinates(joint) {
    const kind = this.kind(joint);
    const frames = this.frames(joint);
    if (!kind || frames.length === 0 || kind.type === "fixed") return [];
    if (kind.type === "general") return generalCoordinates(kind, frames);
    const [a, b] = frames;
    const gap = b.position.clone().sub(a.position);
    const common = {
      axis: axisOf(a.rotation, 2),
      zero: axisOf(a.rotation, 0),
      limits: kind.limits,
    };
    if (kind.type === "slider")
      return [{ label: "Travel", motion: "slide", value: gap.dot(common.axis), ...common }];
    if (kind.type === "distance") {
      const axis = gap.clone().normalize();
      return [{ label: "Length", motion: "length", value: gap.length(), ...common, axis }];
    }
    const { z, w } = a.rotation.clone().invert().multiply(b.rotation);
    const value = nearLimits(2 * Math.atan2(z, w), kind.limits);
    if (kind.type === "hinge") return [{ label: "Angle", motion: "turn", value, ...common }];
    const swing = common.axis.angleTo(axisOf(b.rotation, 2));
    /** @type {Limits | undefined} */
    const cone = kind.cone === undefined ? undefined : [0, kind.cone];
    return [
      { label: "Swing", motion: "swing", value: swing, ...common, limits: cone },
      { label: "Twist", motion: "turn", value, ...common },
    ];
  }
}
