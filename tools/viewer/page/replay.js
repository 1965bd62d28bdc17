// Unpacks the frames that formats/replay/frame_encoder.h describes, and seeks among them.

import { Quaternion, Vector3 } from "three";

/**
 * @typedef {[number, number, number]} Triple
 * @typedef {{shape: number, position: Triple, rotation: [...Triple, number]}} Child
 * @typedef {{reach: number} & (
 *   {type: "sphere" | "capsule" | "cylinder", radius: number, halfHeight: number} |
 *   {type: "box", halfExtents: Triple} |
 *   {type: "hull" | "mesh" | "height_field", vertices: number[], triangles: number[]} |
 *   {type: "compound", children: Child[]})} Shape
 * @typedef {{body: number, anchor: Triple}} JointEnd In the body's frame; body -1 is the world.
 * @typedef {object} Header
 * @property {string} title
 * @property {string} version
 * @property {number} firstStep
 * @property {number[]} timeSteps Taken in turn, going round.
 * @property {number} lengthUnit
 * @property {number} lengthQuantum
 * @property {number} speedQuantum
 * @property {string[]} names
 * @property {Shape[]} shapes
 * @property {{first: number, last: number, ends: JointEnd[]}[]} joints
 * @property {number[]} awake For each frame, as is the next.
 * @property {number[]} stepMicroseconds
 */

const POSITION = 0;
const ROTATION = 3;
const LINEAR_VELOCITY = 7;
const ANGULAR_VELOCITY = 10;
const SLEEP_TIMER = 13;
const ISLAND = 14;
const STATUS = 15;
const SHAPE = 16;
const MASS_BITS = 17;
const MARKS = 18; // Where the body's latest contact marks lie in the bytes, or zero.
const STRIDE = 19;
const ASLEEP_FLAG = 4;
const SENSOR_FLAG = 8;
const ANGULAR_QUANTUM = 1e-3;
const TIMER_QUANTUM = 1e-3;
const TYPES = /** @type {const} */ (["absent", "static", "kinematic", "dynamic"]);

const scratchPosition = new Vector3();
const scratchRotation = new Quaternion();

export class Replay {
  frame = -1;
  #bytes;
  #offset = 0;
  #fields;
  /** @type {{frame: number, offset: number, fields: Float64Array}[]} */
  #checkpoints = [];

  /**
   * @param {Header} header
   * @param {Uint8Array} bytes
   */
  constructor(header, bytes) {
    this.header = header;
    this.bodyCount = header.names.length;
    this.lastFrame = header.awake.length - 1;
    this.#bytes = bytes;
    this.#fields = new Float64Array(STRIDE * this.bodyCount);
    // Whole states in the file would make sleepers cost bytes, so they are made here, spaced to
    // take no more memory than the frames do.
    const spacing = Math.max(this.#fields.byteLength, 1 << 16);
    for (let due = 0; this.frame < this.lastFrame; ) {
      this.#advance();
      if (this.#offset < due) continue;
      due = this.#offset + spacing;
      this.#checkpoints.push({
        frame: this.frame,
        offset: this.#offset,
        fields: this.#fields.slice(),
      });
    }
    this.seek(0);
  }

  /** @param {number} frame From zero to `lastFrame`. */
  seek(frame) {
    const start = this.#checkpoints.findLast((checkpoint) => checkpoint.frame <= frame);
    if (start && (frame < this.frame || start.frame > this.frame)) {
      this.frame = start.frame;
      this.#offset = start.offset;
      this.#fields.set(start.fields);
    }
    while (this.frame < frame) this.#advance();
  }

  #varint() {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      if (this.#offset >= this.#bytes.length) throw new Error("its frames are cut short");
      const byte = this.#bytes[this.#offset++];
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }

  #advance() {
    for (let gap = this.#varint(), body = -1; gap > 0; gap = this.#varint()) {
      body += gap;
      const mask = this.#varint();
      for (let field = 0; field < MARKS; field++) {
        if (!(mask & (1 << field))) continue;
        const zigzag = this.#varint();
        this.#fields[STRIDE * body + field] += zigzag & 1 ? -(zigzag + 1) / 2 : zigzag / 2;
      }
      if (mask & (1 << MARKS)) {
        this.#fields[STRIDE * body + MARKS] = this.#offset;
        const count = this.#varint();
        this.#offset += 3 * count;
      }
    }
    this.frame++;
  }

  /** @param {number} body */
  type(body) {
    return TYPES[this.#fields[STRIDE * body + STATUS] & 3];
  }

  /** @param {number} body */
  isAsleep(body) {
    return (this.#fields[STRIDE * body + STATUS] & ASLEEP_FLAG) !== 0;
  }

  /** @param {number} body */
  isSensor(body) {
    return (this.#fields[STRIDE * body + STATUS] & SENSOR_FLAG) !== 0;
  }

  /** @param {number} body */
  shapeIndex(body) {
    return this.#fields[STRIDE * body + SHAPE];
  }

  /** @param {number} body */
  shape(body) {
    return this.header.shapes[this.shapeIndex(body)];
  }

  /** @param {number} body */
  island(body) {
    return this.#fields[STRIDE * body + ISLAND];
  }

  /** @param {number} body */
  sleepTimer(body) {
    return this.#fields[STRIDE * body + SLEEP_TIMER] * TIMER_QUANTUM;
  }

  /** @param {number} body */
  mass(body) {
    return new Float32Array(Uint32Array.of(this.#fields[STRIDE * body + MASS_BITS]).buffer)[0];
  }

  /** @param {number} body */
  position(body, out = new Vector3()) {
    return out
      .fromArray(this.#fields, STRIDE * body + POSITION)
      .multiplyScalar(this.header.lengthQuantum);
  }

  /** @param {number} body */
  rotation(body, out = new Quaternion()) {
    return out.fromArray(this.#fields, STRIDE * body + ROTATION).normalize();
  }

  /** @param {number} body */
  linearVelocity(body) {
    return new Vector3()
      .fromArray(this.#fields, STRIDE * body + LINEAR_VELOCITY)
      .multiplyScalar(this.header.speedQuantum);
  }

  /** @param {number} body */
  angularVelocity(body) {
    return new Vector3()
      .fromArray(this.#fields, STRIDE * body + ANGULAR_VELOCITY)
      .multiplyScalar(ANGULAR_QUANTUM);
  }

  /**
   * Moves a point from the body's frame into the world's.
   * @param {number} body
   * @param {Vector3} point
   */
  toWorld(body, point) {
    point.applyQuaternion(this.rotation(body, scratchRotation));
    return point.add(this.position(body, scratchPosition));
  }

  /** The coordinates of every contact point, in the world frame. */
  contactPoints() {
    const resumeAt = this.#offset;
    const signed = new Int8Array(this.#bytes.buffer, this.#bytes.byteOffset, this.#bytes.length);
    const point = new Vector3();
    /** @type {number[]} */
    const points = [];
    for (let body = 0; body < this.bodyCount; body++) {
      this.#offset = this.#fields[STRIDE * body + MARKS];
      if (this.#offset === 0) continue;
      for (let count = this.#varint(), at = this.#offset; count > 0; count--, at += 3) {
        this.toWorld(
          body,
          point.fromArray(signed, at).multiplyScalar(this.shape(body).reach / 127),
        );
        points.push(point.x, point.y, point.z);
      }
    }
    this.#offset = resumeAt;
    return points;
  }
}

/** @param {string} text */
export function decodeBase64(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return bytes;
}
