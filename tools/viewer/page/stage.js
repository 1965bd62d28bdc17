// The camera, the lights and the renderer.

import {
  Box3,
  Color,
  DirectionalLight,
  Fog,
  HemisphereLight,
  PerspectiveCamera,
  Raycaster,
  Scene,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/examples/jsm/controls/OrbitControls.js";
import { themeColor } from "./dom.js";

const FIELD_OF_VIEW = 32;
const VIEW_DIRECTION = new Vector3(0.42, 0.4, 1).normalize();
const SUN_DIRECTION = new Vector3(-0.45, 1, 0.55).normalize();

/**
 * Where the action is: around the bodies that move, over the whole run, but for a few strays.
 * @param {import("./replay.js").Replay} replay
 */
export function findAction(replay) {
  /** @type {Box3[]} */
  const moving = [];
  /** @type {Box3[]} */
  const fixed = [];
  const samples = 8;
  for (let sample = 0; sample <= samples; sample++) {
    replay.seek(Math.round((replay.lastFrame * sample) / samples));
    for (let body = 0; body < replay.bodyCount; body += Math.ceil(replay.bodyCount / 5000)) {
      if (replay.type(body) === "absent") continue;
      const box = new Box3().expandByPoint(replay.position(body));
      (replay.type(body) === "static" ? fixed : moving).push(
        box.expandByScalar(0.7 * replay.shape(body).reach),
      );
    }
  }
  replay.seek(0);
  const boxes = moving.length > 0 ? moving : fixed;
  const action = new Box3(new Vector3(-1, -1, -1), new Vector3(1, 1, 1));
  if (boxes.length === 0) return action;
  const strays = Math.floor(0.01 * boxes.length);
  for (const axis of /** @type {const} */ (["x", "y", "z"])) {
    action.min[axis] = Float64Array.from(boxes, (box) => box.min[axis]).sort()[strays];
    action.max[axis] = Float64Array.from(boxes, (box) => box.max[axis]).sort()[
      boxes.length - 1 - strays
    ];
  }
  return action;
}

export class Stage {
  scene = new Scene();
  #camera = new PerspectiveCamera(FIELD_OF_VIEW);
  #fog = new Fog(themeColor("sky"));
  #renderer;
  #controls;
  #radius;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Box3} action What to look at.
   * @param {() => void} onChange Called when the picture is out of date.
   */
  constructor(canvas, action, onChange) {
    this.#radius = action.getSize(new Vector3()).length() / 2;
    this.#renderer = new WebGLRenderer({ canvas, antialias: true });
    this.#renderer.shadowMap.enabled = true;
    this.scene.background = new Color(themeColor("sky"));
    this.scene.fog = this.#fog;
    this.#addLights(action.getCenter(new Vector3()));

    this.#resize();
    this.#controls = new OrbitControls(this.#camera, canvas);
    this.#controls.zoomToCursor = true;
    this.#frame(action);
    this.#controls.addEventListener("change", onChange);
    new ResizeObserver(() => {
      this.#resize();
      onChange();
    }).observe(canvas);
  }

  render() {
    const distance = this.#controls.getDistance();
    this.#camera.near = distance / 50;
    this.#fog.near = distance + 1.5 * this.#radius;
    this.#fog.far = this.#camera.far = 3 * distance + 5 * this.#radius;
    this.#camera.updateProjectionMatrix();
    this.#renderer.render(this.scene, this.#camera);
  }

  /** @param {MouseEvent} event On the canvas. */
  rayThrough({ offsetX, offsetY }) {
    const { clientWidth, clientHeight } = this.#renderer.domElement;
    const raycaster = new Raycaster();
    raycaster.setFromCamera(
      new Vector2((2 * offsetX) / clientWidth - 1, 1 - (2 * offsetY) / clientHeight),
      this.#camera,
    );
    return raycaster;
  }

  /** @param {Vector3} center */
  #addLights(center) {
    const sun = new DirectionalLight("#fff6ea", 1.75);
    const reach = 1.4 * this.#radius;
    sun.position.copy(center).addScaledVector(SUN_DIRECTION, 2 * reach);
    sun.target.position.copy(center);
    sun.castShadow = true;
    sun.shadow.mapSize.setScalar(2048);
    sun.shadow.normalBias = reach / 400;
    sun.shadow.radius = 2;
    Object.assign(sun.shadow.camera, {
      left: -reach,
      right: reach,
      top: reach,
      bottom: -reach,
      near: 0,
      far: 6 * reach,
    });
    this.scene.add(sun, sun.target, new HemisphereLight("#f2f7ff", "#aab2be", 2.1));
  }

  #resize() {
    const { clientWidth, clientHeight } = this.#renderer.domElement;
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.#renderer.setSize(clientWidth, clientHeight, false);
    this.#camera.aspect = Math.max(clientWidth, 1) / Math.max(clientHeight, 1);
  }

  /**
   * Backs away until every corner of the box is in view.
   * @param {Box3} box
   */
  #frame(box) {
    const center = box.getCenter(this.#controls.target);
    const right = new Vector3(0, 1, 0).cross(VIEW_DIRECTION).normalize();
    const up = VIEW_DIRECTION.clone().cross(right);
    const slope = 0.95 * Math.tan((FIELD_OF_VIEW * Math.PI) / 360);
    let distance = 0;
    for (let i = 0; i < 8; i++) {
      const [x, y, z] = [1, 2, 4].map((bit) => (i & bit ? box.max : box.min));
      const corner = new Vector3(x.x, y.y, z.z).sub(center);
      const offCenter = Math.max(
        Math.abs(corner.dot(up)),
        Math.abs(corner.dot(right)) / this.#camera.aspect,
      );
      distance = Math.max(distance, corner.dot(VIEW_DIRECTION) + offCenter / slope);
    }
    this.#camera.position.copy(center).addScaledVector(VIEW_DIRECTION, distance);
    this.#controls.update();
  }
}
