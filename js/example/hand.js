// Lets the pointer drag a body. A joint's drives pull the point that was grabbed after it.

import { Plane, Vector3 } from "three";

/** Of the drives' spring, in radians a second. It is critically damped. */
const RATE = 20;
/** The strongest pull along an axis, over the body's mass, in m/s². */
const MAX_ACCELERATION = 400;
const REACH = 500;
const AXES = /** @type {const} */ (["x", "y", "z"]);

export class Hand {
  /** @type {{joint: import("skerry").JointId, anchor: Vector3, plane: Plane} | null} */
  #grip = null;
  #world;
  #view;

  /**
   * @param {import("skerry").World} world
   * @param {import("./view.js").View} view
   */
  constructor(world, view) {
    this.#world = world;
    this.#view = view;
    // It must hear of a press before the camera's controls do.
    view.canvas.addEventListener("pointerdown", (event) => this.#grab(event), { capture: true });
    view.canvas.addEventListener("pointermove", (event) => this.#move(event));
    view.canvas.addEventListener("lostpointercapture", () => this.release());
  }

  /** The body keeps its velocity, and so is thrown. */
  release() {
    if (this.#grip) this.#world.removeJoint(this.#grip.joint);
    this.#grip = null;
  }

  /** @param {PointerEvent} event */
  #rayOf(event) {
    return this.#view.rayAt((2 * event.x) / innerWidth - 1, 1 - (2 * event.y) / innerHeight);
  }

  /** @param {PointerEvent} event */
  #grab(event) {
    if (!event.isPrimary || event.button !== 0) return;
    const { origin, direction } = this.#rayOf(event);
    const hit = this.#world.castRay(origin, direction.clone().multiplyScalar(REACH));
    const mass = hit ? this.#world.body(hit.body).mass : 0;
    if (!hit || mass === 0) return;
    event.stopImmediatePropagation();
    this.#view.canvas.setPointerCapture(event.pointerId);
    this.release();

    const drive = {
      stiffness: mass * RATE ** 2,
      damping: 2 * mass * RATE,
      maxForce: mass * MAX_ACCELERATION,
    };
    const joint = this.#world.addJoint({
      type: "general",
      b: hit.body,
      anchor: hit.point,
      x: { drive },
      y: { drive },
      z: { drive },
      rx: {},
      ry: {},
      rz: {},
      rotationDrive: { damping: mass },
    });
    const anchor = new Vector3().copy(hit.point);
    this.#grip = {
      joint,
      anchor,
      plane: new Plane().setFromNormalAndCoplanarPoint(direction, anchor),
    };
  }

  /** @param {PointerEvent} event */
  #move(event) {
    if (!this.#grip || !event.isPrimary) return;
    const { joint, anchor, plane } = this.#grip;
    const offset = this.#rayOf(event).intersectPlane(plane, new Vector3())?.sub(anchor);
    if (offset)
      this.#world.setJointTargets(AXES.map((axis) => ({ joint, axis, target: offset[axis] })));
  }
}
