// Where the scene is seen from: the orbit, focusing, following, and keeping the subject in view.

import { PerspectiveCamera, Quaternion, Raycaster, Vector2, Vector3 } from "three";
import { OrbitControls } from "three/examples/jsm/controls/OrbitControls.js";

/** @typedef {import("three").Box3} Box3 */

const FIELD_OF_VIEW = 32;
const HOME_DIRECTION = new Vector3(0.42, 0.4, 1).normalize(); // Where Y is up.
const FOCUS_MARGIN = 1; // Around what is focused on, in its own radii.

export class Camera {
  lens = new PerspectiveCamera(FIELD_OF_VIEW);
  /** Turns Y to the world's up. */
  upright;
  /** @type {Box3 | undefined} What is framed, until the user moves the camera. */
  #framed;
  #framedAspect = 1;
  #canvas;
  #controls;
  #home;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {{home: Box3, up: Vector3, onChange: () => void}} options
   */
  constructor(canvas, { home, up, onChange }) {
    this.#canvas = canvas;
    this.#home = home;
    this.upright = new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), up);
    this.lens.up.copy(up);
    this.#controls = new OrbitControls(this.lens, canvas);
    this.#controls.zoomToCursor = true;
    this.reset();
    let isDragged = false;
    this.#controls.addEventListener("start", () => (isDragged = true));
    this.#controls.addEventListener("end", () => (isDragged = false));
    this.#controls.addEventListener("change", () => {
      if (isDragged) this.#framed = undefined;
      onChange();
    });
  }

  get target() {
    return this.#controls.target;
  }

  get distance() {
    return this.#controls.getDistance();
  }

  reset() {
    this.#frame(this.#home, HOME_DIRECTION.clone().applyQuaternion(this.upright));
  }

  /** @param {Box3} box Nothing happens if it is empty. */
  focus(box) {
    if (box.isEmpty()) return;
    const radius = box.getSize(new Vector3()).length() / 2;
    this.#frame(box.clone().expandByScalar(FOCUS_MARGIN * radius), this.#direction());
  }

  /**
   * Keeps its distance and its direction.
   * @param {Box3} box
   */
  centerOn(box) {
    if (box.isEmpty()) return;
    const shift = box.getCenter(new Vector3()).sub(this.target);
    this.target.add(shift);
    this.lens.position.add(shift);
    this.#framed = this.#framed?.clone().translate(shift);
  }

  /** After the canvas has changed its shape. All that was in view stays in view. */
  fit() {
    if (this.#framed) return this.#frame(this.#framed, this.#direction());
    this.lens.aspect = this.#aspect();
    const halfAngle = (FIELD_OF_VIEW * Math.PI) / 360;
    const widening = Math.max(this.#framedAspect / this.lens.aspect, 1);
    this.lens.fov = (Math.atan(widening * Math.tan(halfAngle)) * 360) / Math.PI;
  }

  /**
   * Where a point is on the canvas, in pixels. None if it is out of view.
   * @param {Vector3} point
   */
  project(point) {
    this.lens.updateMatrixWorld();
    const { x, y, z } = point.clone().project(this.lens);
    if (Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) > 1) return undefined;
    return new Vector2(
      (1 + x) * this.#canvas.clientWidth,
      (1 - y) * this.#canvas.clientHeight,
    ).divideScalar(2);
  }

  /** @param {MouseEvent} event On the canvas. */
  rayThrough({ offsetX, offsetY }) {
    const { clientWidth, clientHeight } = this.#canvas;
    const raycaster = new Raycaster();
    raycaster.setFromCamera(
      new Vector2((2 * offsetX) / clientWidth - 1, 1 - (2 * offsetY) / clientHeight),
      this.lens,
    );
    return raycaster;
  }

  #aspect() {
    return Math.max(this.#canvas.clientWidth, 1) / Math.max(this.#canvas.clientHeight, 1);
  }

  #direction() {
    return this.lens.position.clone().sub(this.target).normalize();
  }

  /**
   * Backs away until every corner of the box is in view.
   * @param {Box3} box
   * @param {Vector3} direction From the box to the camera.
   */
  #frame(box, direction) {
    this.lens.fov = FIELD_OF_VIEW;
    this.lens.aspect = this.#framedAspect = this.#aspect();
    const center = box.getCenter(this.target);
    const right = this.lens.up.clone().cross(direction).normalize();
    const up = direction.clone().cross(right);
    const slope = 0.95 * Math.tan((FIELD_OF_VIEW * Math.PI) / 360);
    let distance = 0;
    for (let i = 0; i < 8; i++) {
      const [x, y, z] = [1, 2, 4].map((bit) => (i & bit ? box.max : box.min));
      const corner = new Vector3(x.x, y.y, z.z).sub(center);
      const offCenter = Math.max(
        Math.abs(corner.dot(up)),
        Math.abs(corner.dot(right)) / this.lens.aspect,
      );
      distance = Math.max(distance, corner.dot(direction) + offCenter / slope);
    }
    this.lens.position.copy(center).addScaledVector(direction, distance);
    this.#controls.update();
    this.#framed = box;
  }
}
